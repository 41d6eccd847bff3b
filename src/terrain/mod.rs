//! The map as walkers know it: heights, ramps, bridges, fences, and what is blocked.
//!
//! ```text
//!   ROM   LZ77( packed records )              CellDetail × cells, if any cell needs one
//!            │ the BIOS, then expanded in place        │ read where it lies
//!   RAM   (h, p) × cells │ the marks that those have no bits for, if the buffer has room
//! ```
//!
//! `h` is the ground's height in steps, and 0 where there is no ground. `p` holds flags.

#[cfg(gba)]
mod bios;
pub(crate) mod cell;
mod error;
mod floor;
pub(crate) mod lz77;
mod marks;
pub(crate) mod records;
pub(crate) mod stack;
pub(crate) mod switches;

pub(crate) use cell::bits;
pub(crate) use cell::{CellDetail, MAX_Z};
pub use cell::{CellInfo, Deck, Level, Ramp, Side, Surface};
pub use error::TerrainError;
pub(crate) use floor::{
    ABYSS, CELL, CELL_SHIFT, Floor, LevelSpot, SKY, SUB_CELL_SHIFT, limit, offset, swept_cells,
};
pub(crate) use stack::StackEntry;
pub(crate) use switches::SwitchStates;

use crate::kernel::Held;
use crate::space::Cell;
use lz77::Window;
use records::{Body, Container};
use stack::Stacks;

/// The most cells along a map's side.
pub(crate) const MAX_SIDE: u16 = 128;

/// Bytes beyond the grid for the records' first header and end mark, while they are expanded.
const SLACK: usize = 16;

/// A terrain as it is stored, from [`Map::terrain`](crate::Map::terrain).
#[derive(Clone, Copy, Debug)]
pub struct TerrainSource<'a> {
    /// Cells along x.
    pub(crate) width: u16,
    /// Cells along y.
    pub(crate) height: u16,
    /// Pixels in one unit of `h`.
    pub(crate) step_height: u8,
    /// The `(h, p)` pairs, as packed records in an LZ77 container. Best aligned to 4 bytes: the
    /// BIOS can unpack it only then.
    pub(crate) heights: &'a [u8],
    /// An entry for every cell, row by row, or none at all.
    pub(crate) details: &'a [CellDetail],
    /// The entries of the stacked cells.
    pub(crate) stacks: &'a [StackEntry],
}

impl<'a> TerrainSource<'a> {
    /// Finds any fault that [`Terrain::new`] would, other than a short buffer.
    pub(crate) fn validate(&self) -> Result<(), TerrainError> {
        self.check(&mut [0; _])
    }

    fn check(&self, window: &mut Window) -> Result<(), TerrainError> {
        let (stream, base) = self.open()?;
        records::check(stream, base, self.cells() * 2, window)
    }

    fn cells(&self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// The checked stream, and where in the buffer it must be unpacked so as to end on the slack.
    fn open(&self) -> Result<(lz77::Stream<'a>, usize), TerrainError> {
        let sides = 1..=MAX_SIDE;
        if !sides.contains(&self.width) || !sides.contains(&self.height) || self.step_height == 0 {
            return Err(TerrainError::BadSize);
        }
        if !self.details.is_empty() && self.details.len() != self.cells() {
            return Err(TerrainError::BadDetails);
        }
        let container = Container::new(self.heights)?;
        if container.parent.is_some() {
            return Err(TerrainError::HasParent);
        }
        let Body::Compressed(stream) = container.body else {
            return Err(TerrainError::UnknownContainer(records::PLAIN));
        };
        let base = (self.cells() * 2 + SLACK).checked_sub(stream.size());
        Ok((stream, base.ok_or(TerrainError::TooLong)?))
    }
}

/// A map's heights and permissions, unpacked in a buffer that the caller owns.
///
/// ```
/// use dimetric::space::Cell;
/// use dimetric::terrain::{Level, Terrain};
///
/// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
/// let mut buffer = [0; Terrain::words(4, 3)];
/// let mut terrain = Terrain::new(yard.terrain()?, &mut buffer)?;
/// assert!(terrain.cell(Cell::new(1, 2)).water);
///
/// terrain.set_blocked(Cell::new(0, 0), Level::Ground, true)?;
/// assert!(terrain.cell(Cell::new(0, 0)).ground.is_some_and(|ground| ground.blocked));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Terrain<'a> {
    pub(crate) buffer: Held<'a, [u16]>,
    pub(crate) details: &'a [CellDetail],
    pub(crate) width: i32,
    pub(crate) height: i32,
    pub(crate) step_height: i32,
    /// The bytes after the cells are in use, for blocked sub-cells.
    pub(crate) has_sub_cells: bool,
    /// So are those after them, for the floors above level 1.
    has_upper_marks: bool,
    pub(crate) stacks: Stacks<'a>,
    /// They decide which of the stacks' floors and fences are there.
    pub(crate) switches: SwitchStates,
}

impl<'a> Terrain<'a> {
    /// The length of buffer that a map of this size needs.
    pub const fn words(width: u16, height: u16) -> usize {
        (width as usize * height as usize * 2 + SLACK).div_ceil(4)
    }

    /// The length of buffer that also allows [`Self::set_sub_cell_blocked`].
    pub const fn words_with_sub_cells(width: u16, height: u16) -> usize {
        (width as usize * height as usize * 3 + SLACK).div_ceil(4)
    }

    /// The length of buffer that also allows every floor to be blocked or occupied, where cells
    /// have up to this many `levels`, the ground included.
    pub const fn words_with_levels(width: u16, height: u16, levels: u8) -> usize {
        let bytes = 3 + levels.saturating_sub(2) as usize;
        (width as usize * height as usize * bytes + SLACK).div_ceil(4)
    }

    /// Unpacks `source` into `buffer`, which may hold anything.
    pub fn new(source: TerrainSource<'a>, buffer: &'a mut [u32]) -> Result<Self, TerrainError> {
        Self::in_memory(source, Held::Borrowed(bytemuck::cast_slice_mut(buffer)))
    }

    pub(crate) fn in_memory(
        source: TerrainSource<'a>,
        buffer: Held<'a, [u16]>,
    ) -> Result<Self, TerrainError> {
        let mut terrain = Self {
            buffer,
            details: &[],
            width: 0,
            height: 0,
            step_height: 1,
            has_sub_cells: false,
            has_upper_marks: false,
            stacks: Stacks::NONE,
            switches: SwitchStates::FIRST,
        };
        terrain.unpack(source)?;
        Ok(terrain)
    }

    /// Finds any fault that [`Self::load`] would, and changes nothing.
    pub(crate) fn can_load(
        &self,
        source: &TerrainSource<'_>,
        window: &mut Window,
    ) -> Result<(), TerrainError> {
        source.check(window)?;
        self.has_room(Self::words(source.width, source.height))
    }

    /// Changes to another map, in the same buffer. After an error the old one is still there.
    ///
    /// It takes 4 KB of stack.
    #[inline(never)]
    pub fn load(&mut self, source: TerrainSource<'a>) -> Result<(), TerrainError> {
        self.can_load(&source, &mut [0; _])?;
        self.unpack(source)
    }

    fn has_room(&self, words: usize) -> Result<(), TerrainError> {
        let (needed, given) = (words * 4, self.buffer.len() * 2);
        if given < needed {
            return Err(TerrainError::BufferTooSmall { needed, given });
        }
        Ok(())
    }

    /// Changes map. After an error the old one may be gone.
    pub(crate) fn unpack(&mut self, source: TerrainSource<'a>) -> Result<(), TerrainError> {
        let (stream, base) = source.open()?;
        self.has_room(Self::words(source.width, source.height))?;
        let grid = source.cells() * 2;
        let bytes: &mut [u8] = &mut bytemuck::cast_slice_mut(&mut self.buffer)[..grid + SLACK];
        stream.unpack(&mut bytes[base..])?;
        records::expand(bytes, base, grid)?;
        self.details = source.details;
        self.width = source.width.into();
        self.height = source.height.into();
        self.step_height = source.step_height.into();
        (self.has_sub_cells, self.has_upper_marks) = (false, false);
        (self.stacks, self.switches) = (Stacks::new(source.stacks), SwitchStates::FIRST);
        Ok(())
    }

    /// Cells along x.
    pub fn width(&self) -> u16 {
        self.width as u16
    }

    /// Cells along y.
    pub fn height(&self) -> u16 {
        self.height as u16
    }

    /// Pixels in one step of height.
    pub fn step_height(&self) -> u8 {
        self.step_height as u8
    }

    #[inline(always)]
    pub(crate) const fn index(&self, x: i32, y: i32) -> Option<usize> {
        if (x as u32) < self.width as u32 && (y as u32) < self.height as u32 {
            Some((y * self.width + x) as usize)
        } else {
            None
        }
    }

    /// A cell's [`bits`]; 0 outside the map.
    #[inline(always)]
    pub(crate) const fn raw(&self, x: i32, y: i32) -> u32 {
        match self.index(x, y) {
            Some(index) => self.buffer.as_ref()[index] as u32,
            None => 0,
        }
    }

    /// The bits that any cell has in these columns and rows, each given as its first and its last.
    #[inline(always)]
    pub(crate) fn raw_of_all(&self, [left, right]: [i32; 2], [top, bottom]: [i32; 2]) -> u32 {
        let (left, right, mut seen) = (left.max(0), right.min(self.width - 1), 0);
        for y in top.max(0)..bottom.min(self.height - 1) + 1 {
            let row = self
                .buffer
                .get((y * self.width + left) as usize..(y * self.width + right + 1) as usize);
            for &cell in row.unwrap_or_default() {
                seen |= u32::from(cell);
            }
        }
        seen
    }

    /// Whether all of those are on the map, and are flat ground at height `z` with no bits but `allowed`.
    #[inline(always)]
    pub(crate) fn is_bare_at(
        &self,
        [left, right]: [i32; 2],
        [top, bottom]: [i32; 2],
        z: i32,
        allowed: u32,
    ) -> bool {
        if self.has_sub_cells || left | top < 0 || right >= self.width {
            return false;
        }
        let (cells, width) = (&*self.buffer, self.width as usize);
        let (mut first, last) = (
            top as usize * width + left as usize,
            bottom as usize * width + right as usize,
        );
        let (true, Some(cells)) = (bottom < self.height, cells.get(..=last)) else {
            return false;
        };
        let matters = !allowed as u16;
        let sample = cells[last] & matters;
        while let Some(row) = cells.get(first..=first + (right - left) as usize) {
            if row.iter().any(|&cell| cell & matters != sample) {
                return false;
            }
            first += width;
        }
        (1..=bits::HEIGHT).contains(&u32::from(sample)) && i32::from(sample) * self.step_height == z
    }

    /// A cell's ground and its first deck; [`Self::surface`] has every level. Outside the map there
    /// is neither.
    pub fn cell(&self, cell: Cell) -> CellInfo {
        CellInfo {
            ground: self.surface(cell, Level::Ground),
            water: self.raw(cell.x.into(), cell.y.into()) & bits::WATER != 0,
            deck: self.deck(cell, Level::Deck),
            tags: self.tags(cell),
        }
    }

    /// What there is to stand on at one level of a cell, as the switches stand.
    pub fn surface(&self, cell: Cell, level: Level) -> Option<Surface> {
        let (x, y) = (cell.x.into(), cell.y.into());
        let mut surface = self.floor_on(x, y, level)?.surface();
        if level == Level::Ground {
            surface.fences[Side::West as usize] |= self.raw(x - 1, y) & bits::FENCE_EAST != 0;
            surface.fences[Side::North as usize] |= self.raw(x, y - 1) & bits::FENCE_SOUTH != 0;
        }
        Some(surface)
    }

    /// The same with its underside, for a level above the ground.
    pub fn deck(&self, cell: Cell, level: Level) -> Option<Deck> {
        let mut deck = None;
        self.floor_where(cell.x.into(), cell.y.into(), |floor, underside| {
            let surface = floor.surface();
            deck = (floor.level == level).then_some(Deck { surface, underside });
            deck.is_some()
        });
        deck
    }

    /// A cell's tag bits.
    pub fn tags(&self, cell: Cell) -> u16 {
        self.index(cell.x.into(), cell.y.into())
            .and_then(|index| self.details.get(index))
            .map_or(0, |detail| detail.tags)
    }
}

impl core::fmt::Debug for Terrain<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Terrain")
            .field("width", &self.width)
            .field("height", &self.height)
            .field("step_height", &self.step_height)
            .finish_non_exhaustive()
    }
}
