//! The highlights' place in video memory, and the canvas that their tile map is cut from.

use core::ops::Range;

/// The first of the layer's four screenblocks: the one after the map's.
pub(crate) const SCREENBLOCK: usize = 17;

/// The character block that the layer's tile numbers count from.
pub(crate) const CHARACTER_BLOCK: usize = 2;

/// The rows of the tile map that the screen can touch. Tiles start where they end.
pub(super) const MAP_ROWS: usize = 21;

/// The number of the layer's first tile, which is blank.
pub(super) const FIRST_TILE: usize = (SCREENBLOCK - 8 * CHARACTER_BLOCK) * 64 + 2 * MAP_ROWS;

pub(super) const TILES: usize = 4 * 64 - 2 * MAP_ROWS;

/// The canvas, in tiles: twice the screen each way, and more.
pub(super) const COLUMNS: usize = 64;

pub(super) const ROWS: usize = 48;

pub(super) static BLANK_ROW: [u32; COLUMNS / 2] = [FIRST_TILE as u32 * 0x1_0001; _];

/// The tile numbers of a part of a view, two in a word.
pub(super) struct Canvas {
    /// The view's tile at its top-left. The column is even.
    pub origin: [i32; 2],
    /// The rows that have been written; the others are blank.
    pub rows: Range<usize>,
    /// Some highlight lies outside it.
    pub clipped: bool,
    /// Tiles that there was no room for.
    pub dropped: u16,
    pub entries: [[u32; COLUMNS / 2]; ROWS],
}
