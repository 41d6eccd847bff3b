//! What a game, or a switch, marks on a terrain: floors that are blocked or taken, and quarters of
//! floors that are blocked.
//!
//! ```text
//!   the buffer │ two bytes a cell │ a byte a cell: quarters │ a byte for each floor above level 1 │
//! ```
//!
//! The last two parts are used only once something is marked in them.

use super::{CellDetail, Level, StackEntry, Terrain, TerrainError, bits};
use crate::space::{Cell, SubCell};

/// The bits of the byte for a floor above level 1. The low four are its quarters.
pub(super) mod upper {
    use super::bits;

    pub const BLOCKED: u8 = 16;
    pub const OCCUPIED: u8 = 32;

    /// Its marks as the flags of a floor.
    #[inline(always)]
    pub const fn flags(mark: u8) -> u32 {
        ((mark & BLOCKED != 0) as u32 * bits::BLOCKED)
            | ((mark & OCCUPIED != 0) as u32 * bits::OCCUPIED)
    }
}

impl<'a> Terrain<'a> {
    /// Closes or opens a surface. A cell that was baked as blocked can be opened too, like a door.
    /// What a game has closed stays closed, whatever the switches do.
    ///
    /// Above [`Level::Deck`] it needs a buffer of [`Self::words_with_levels`].
    pub fn set_blocked(
        &mut self,
        cell: Cell,
        level: Level,
        blocked: bool,
    ) -> Result<(), TerrainError> {
        let index = self.surface_index(cell, level)?;
        match level {
            Level::Ground => {
                self.mark(index, bits::BLOCKED, blocked);
                self.remember_block(index, blocked);
            }
            Level::Deck => self.mark(index, bits::DECK_BLOCKED, blocked),
            _ => return self.mark_upper(index, level, upper::BLOCKED, blocked),
        }
        Ok(())
    }

    /// Marks a surface as taken, or frees it. Only a walker that is already there may walk on it.
    ///
    /// Above [`Level::Deck`] it needs a buffer of [`Self::words_with_levels`].
    pub fn set_occupied(
        &mut self,
        cell: Cell,
        level: Level,
        occupied: bool,
    ) -> Result<(), TerrainError> {
        let index = self.surface_index(cell, level)?;
        match level {
            Level::Ground => self.mark(index, bits::OCCUPIED, occupied),
            Level::Deck => self.mark(index, bits::DECK_OCCUPIED, occupied),
            _ => return self.mark_upper(index, level, upper::OCCUPIED, occupied),
        }
        Ok(())
    }

    /// Closes or opens a quarter of a cell. Needs a buffer of [`Self::words_with_sub_cells`], or
    /// above [`Level::Deck`] of [`Self::words_with_levels`].
    pub fn set_sub_cell_blocked(
        &mut self,
        sub_cell: SubCell,
        level: Level,
        blocked: bool,
    ) -> Result<(), TerrainError> {
        let index = self.surface_index(sub_cell.cell(), level)?;
        let bit = quarter_bit(sub_cell.x.into(), sub_cell.y.into(), level);
        if level.index() > 1 {
            self.mark_upper(index, level, bit, blocked)?;
        }
        self.has_room(Self::words_with_sub_cells(self.width(), self.height()))?;
        let (cells, is_first) = (
            self.cells(),
            !core::mem::replace(&mut self.has_sub_cells, true),
        );
        let quarters = &mut self.tail_mut()[..cells];
        if is_first {
            quarters.fill(0);
        }
        if level.index() <= 1 {
            put(&mut quarters[index], bit, blocked);
        }
        Ok(())
    }

    /// Whether [`Self::set_sub_cell_blocked`] has closed this quarter of a cell.
    pub fn is_sub_cell_blocked(&self, sub_cell: SubCell, level: Level) -> bool {
        let (x, y) = (i32::from(sub_cell.x), i32::from(sub_cell.y));
        let byte = |index| match level {
            Level::Ground | Level::Deck => self.quarters().get(index).copied(),
            _ => self.upper_mark(self.stacked_floor(index, level)?),
        };
        self.index(x >> 1, y >> 1)
            .and_then(byte)
            .is_some_and(|quarters| quarters & quarter_bit(x, y, level) != 0)
    }

    /// Whether any level of a cell may have a blocked quarter.
    #[inline(always)]
    pub(crate) fn has_blocked_quarter(&self, x: i32, y: i32) -> bool {
        self.index(x, y)
            .and_then(|index| self.quarters().get(index))
            .is_some_and(|&byte| {
                byte != 0 || self.has_upper_marks && self.raw(x, y) & bits::DETAIL != 0
            })
    }

    /// A byte for each cell, with a bit for each blocked quarter; empty until one is blocked.
    #[inline(always)]
    pub(crate) fn quarters(&self) -> &[u8] {
        if !self.has_sub_cells {
            return &[];
        }
        &self.tail()[..self.cells()]
    }

    /// A switch closes a cell's ground, or leaves it as the game has set it.
    pub(crate) fn block_by_switch(&mut self, cell: Cell, blocked: bool) {
        // A cell with no ground is closed already.
        if let Ok(index) = self.surface_index(cell, Level::Ground) {
            let raw = u32::from(self.buffer[index]);
            self.mark(
                index,
                bits::BLOCKED,
                blocked || raw & bits::game_block(raw) != 0,
            );
        }
    }

    /// Readies a cell of a new map for [`Self::block_by_switch`].
    pub(crate) fn give_to_switch(&mut self, cell: Cell) {
        if let Ok(index) = self.surface_index(cell, Level::Ground) {
            self.remember_block(index, false);
        }
    }

    fn remember_block(&mut self, index: usize, blocked: bool) {
        let raw = u32::from(self.buffer[index]);
        // With details, the height's byte need only say that there is ground.
        self.mark(index, u32::from(raw & bits::DETAIL != 0), true);
        self.mark(index, bits::game_block(raw), blocked);
    }

    /// The index of a cell that has this level, in any state of the switches.
    pub(crate) fn surface_index(&self, cell: Cell, level: Level) -> Result<usize, TerrainError> {
        let has_level = |&index: &usize| match level {
            Level::Ground => u32::from(self.buffer[index]) & bits::HEIGHT != 0,
            Level::Deck if self.details.get(index).is_some_and(CellDetail::has_deck) => true,
            _ => self.stacked_floor(index, level).is_some(),
        };
        self.index(cell.x.into(), cell.y.into())
            .filter(has_level)
            .ok_or(TerrainError::NoSurface)
    }

    fn stacked_floor(&self, index: usize, level: Level) -> Option<&'a StackEntry> {
        let mut entries = self.stacks.of(self.details.get(index)?);
        entries.find(|entry| entry.is_floor() && entry.level == level as u8)
    }

    fn mark(&mut self, index: usize, bit: u32, set: bool) {
        let bit = bit as u16;
        self.buffer[index] = self.buffer[index] & !bit | if set { bit } else { 0 };
    }

    /// The game's marks on a floor above level 1, once it has made any.
    #[inline(always)]
    pub(super) fn upper_mark(&self, floor: &StackEntry) -> Option<u8> {
        let place = self
            .has_upper_marks
            .then(|| self.cells() + usize::from(floor.mark))?;
        self.tail().get(place).copied()
    }

    fn mark_upper(
        &mut self,
        index: usize,
        level: Level,
        bit: u8,
        set: bool,
    ) -> Result<(), TerrainError> {
        let floor = self
            .stacked_floor(index, level)
            .ok_or(TerrainError::NoSurface)?;
        let (cells, stacks) = (self.cells(), self.stacks);
        self.has_room((3 * cells + usize::from(stacks.upper_floors)).div_ceil(4))?;
        let is_first = !core::mem::replace(&mut self.has_upper_marks, true);
        let marks = &mut self.tail_mut()[cells..];
        let baked = stacks.entries.iter().take_while(|_| is_first);
        for entry in baked.filter(|entry| entry.is_upper_floor()) {
            if let Some(mark) = marks.get_mut(usize::from(entry.mark)) {
                *mark = u8::from(entry.flags & StackEntry::BLOCKED != 0) * upper::BLOCKED;
            }
        }
        let mark = marks.get_mut(usize::from(floor.mark));
        put(mark.ok_or(TerrainError::BadDetails)?, bit, set);
        Ok(())
    }

    #[inline(always)]
    fn cells(&self) -> usize {
        (self.width * self.height) as usize
    }

    /// The bytes after the cells.
    #[inline(always)]
    fn tail(&self) -> &[u8] {
        bytemuck::cast_slice(&self.buffer[self.cells()..])
    }

    fn tail_mut(&mut self) -> &mut [u8] {
        let cells = self.cells();
        bytemuck::cast_slice_mut(&mut self.buffer[cells..])
    }
}

const fn put(byte: &mut u8, bit: u8, set: bool) {
    *byte = *byte & !bit | if set { bit } else { 0 };
}

/// A floor's quarters are four bits, in reading order. Level 1 has the high four of the ground's byte.
const fn quarter_bit(x: i32, y: i32, level: Level) -> u8 {
    1 << ((x & 1) + (y & 1) * 2 + matches!(level, Level::Deck) as i32 * 4)
}
