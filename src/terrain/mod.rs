//! The map as walkers know it: heights, ramps, bridges, fences, and what is blocked.
//!
//! ```text
//!   ROM   LZ77( packed records )              CellDetail × cells, if any cell needs one
//!            │ the BIOS, then expanded in place        │ read where it lies
//!   RAM   (h, p) × cells │ a byte a cell for blocked sub-cells, if the buffer has room
//! ```
//!
//! `h` is the ground's height in steps, and 0 where there is no ground. `p` holds flags.

#[cfg(gba)]
mod bios;
pub(crate) mod cell;
mod error;
mod floor;
pub(crate) mod lz77;
pub(crate) mod records;

pub(crate) use cell::CellDetail;
pub(crate) use cell::bits;
pub use cell::{CellInfo, Deck, Level, Ramp, Side, Surface};
pub use error::TerrainError;
pub(crate) use floor::{CELL, CELL_SHIFT, Floor, LevelSpot, SKY, SUB_CELL_SHIFT, limit, offset};

use crate::kernel::Held;
use crate::space::{Cell, SubCell};
use lz77::Window;
use records::{Body, Container};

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
        self.has_sub_cells = false;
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

    /// Everything about a cell. Outside the map there is neither ground nor deck.
    pub fn cell(&self, cell: Cell) -> CellInfo {
        let (x, y) = (cell.x.into(), cell.y.into());
        let ground = self.floor(x, y, false).map(|floor| {
            let mut ground = floor.surface();
            ground.fences[Side::West as usize] = self.raw(x - 1, y) & bits::FENCE_EAST != 0;
            ground.fences[Side::North as usize] = self.raw(x, y - 1) & bits::FENCE_SOUTH != 0;
            ground
        });
        let mut deck = None;
        self.floor_where(x, y, |floor, underside| {
            let surface = floor.surface();
            deck = Some(Deck { surface, underside });
            true
        });
        CellInfo {
            ground,
            water: self.raw(x, y) & bits::WATER != 0,
            deck,
            tags: self.tags(cell),
        }
    }

    /// A cell's tag bits.
    pub fn tags(&self, cell: Cell) -> u16 {
        self.index(cell.x.into(), cell.y.into())
            .and_then(|index| self.details.get(index))
            .map_or(0, |detail| detail.tags)
    }

    /// Closes or opens a surface. A cell that was baked as blocked can be opened too, like a door.
    pub fn set_blocked(
        &mut self,
        cell: Cell,
        level: Level,
        blocked: bool,
    ) -> Result<(), TerrainError> {
        self.mark(cell, level, [bits::BLOCKED, bits::DECK_BLOCKED], blocked)
    }

    /// Marks a surface as taken, or frees it. Only a walker that is already there may walk on it.
    pub fn set_occupied(
        &mut self,
        cell: Cell,
        level: Level,
        occupied: bool,
    ) -> Result<(), TerrainError> {
        self.mark(cell, level, [bits::OCCUPIED, bits::DECK_OCCUPIED], occupied)
    }

    fn mark(
        &mut self,
        cell: Cell,
        level: Level,
        bit: [u32; 2],
        set: bool,
    ) -> Result<(), TerrainError> {
        let index = self.surface_index(cell, level)?;
        let bit = bit[level as usize] as u16;
        self.buffer[index] = self.buffer[index] & !bit | if set { bit } else { 0 };
        Ok(())
    }

    pub(crate) fn surface_index(&self, cell: Cell, level: Level) -> Result<usize, TerrainError> {
        self.index(cell.x.into(), cell.y.into())
            .filter(|&index| match level {
                Level::Ground => u32::from(self.buffer[index]) & bits::HEIGHT != 0,
                Level::Deck => self.details.get(index).is_some_and(CellDetail::has_deck),
            })
            .ok_or(TerrainError::NoSurface)
    }

    /// Closes or opens a quarter of a cell. Needs a buffer of [`Self::words_with_sub_cells`].
    pub fn set_sub_cell_blocked(
        &mut self,
        sub_cell: SubCell,
        level: Level,
        blocked: bool,
    ) -> Result<(), TerrainError> {
        let index = self.surface_index(sub_cell.cell(), level)?;
        self.has_room(Self::words_with_sub_cells(self.width(), self.height()))?;
        let cells = (self.width * self.height) as usize;
        let quarters: &mut [u8] = &mut bytemuck::cast_slice_mut(&mut self.buffer[cells..])[..cells];
        if !core::mem::replace(&mut self.has_sub_cells, true) {
            quarters.fill(0);
        }
        let bit = quarter_bit(sub_cell.x.into(), sub_cell.y.into(), level);
        quarters[index] = quarters[index] & !bit | if blocked { bit } else { 0 };
        Ok(())
    }

    /// Whether [`Self::set_sub_cell_blocked`] has closed this quarter of a cell.
    pub fn is_sub_cell_blocked(&self, sub_cell: SubCell, level: Level) -> bool {
        let (x, y) = (i32::from(sub_cell.x), i32::from(sub_cell.y));
        self.index(x >> 1, y >> 1)
            .and_then(|index| self.quarters().get(index))
            .is_some_and(|quarters| quarters & quarter_bit(x, y, level) != 0)
    }

    #[inline(always)]
    pub(crate) fn has_blocked_quarter(&self, x: i32, y: i32) -> bool {
        self.index(x, y)
            .and_then(|index| self.quarters().get(index))
            .is_some_and(|&bits| bits != 0)
    }

    /// A byte for each cell, with a bit for each blocked quarter; empty until one is blocked.
    #[inline(always)]
    pub(crate) fn quarters(&self) -> &[u8] {
        if !self.has_sub_cells {
            return &[];
        }
        let cells = (self.width * self.height) as usize;
        &bytemuck::cast_slice(&self.buffer[cells..])[..cells]
    }
}

/// The ground's quarters are the low four bits, in reading order; the deck's are the high four.
const fn quarter_bit(x: i32, y: i32, level: Level) -> u8 {
    1 << ((x & 1) + (y & 1) * 2 + level as i32 * 4)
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
