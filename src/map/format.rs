//! The layout of a `.dmap`, defined once: the engine reads these types in place from ROM and the
//! baker writes them. Everything is little-endian and aligned to 4 bytes.
//!
//! Not for games: the types here change with the format's version.

use bytemuck::{Pod, Zeroable};

pub use super::mask::Mask;
pub use super::packing::{Group, Packing, Quad, TileNumber, TileSet};
pub use super::split::{Split, TileBits};
pub use super::storeys::{Cutaway, RegionHeights, Storeys, Strip};
pub use crate::terrain::switches::MAX_SWITCHES;

/// The first four bytes of a map.
pub const MAGIC: [u8; 4] = *b"DMAP";
/// The version that the baker writes. The engine reads this and every earlier one.
pub const VERSION: u32 = 3;
/// Cells along a side of the largest map.
pub const MAX_CELLS: usize = 128;
/// The highest scenery, in pixels.
pub const MAX_HEIGHT: u32 = 1023;
/// Palette entries that a map owns. Entry 0 is the backdrop, which pixels use for "nothing".
/// The next eight belong to cell highlights, and banks 13 to 15 to the game.
pub const PALETTE_LEN: usize = 200;
/// Set in a colour of a map's or a sheet's palette that a tint leaves as it is.
pub const GLOWS: u16 = 1 << 15;
/// The most views between one dock and the next, counting one of the two.
pub const MAX_TURN_STEPS: u8 = 16;

/// Entries in a sky gradient: one for each scanline.
pub const SKY_LEN: usize = 160;
/// Pixels along the side of a square of the mask index.
pub const BUCKET_SIZE: i32 = 32;

/// An array elsewhere in the blob. Two spans may name the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    /// Bytes from the start of the blob; a multiple of 4, except for text.
    pub offset: u32,
    /// Elements in the array.
    pub count: u32,
}

impl Span {
    /// The array, or `None` if it is misaligned or leaves the blob.
    pub fn get<T: Pod>(self, blob: &[u8]) -> Option<&[T]> {
        // A checked multiplication is a long one, which the console's Thumb code lacks.
        let count = Some(self.count as usize)
            .filter(|&count| count <= const { usize::MAX / size_of::<T>() })?;
        let length = count * size_of::<T>();
        let bytes = blob.get(self.offset as usize..)?.get(..length)?;
        bytemuck::try_cast_slice(bytes).ok()
    }

    /// Whether the array is this text. It is quicker than reading it as text.
    pub fn is(self, text: &str, blob: &[u8]) -> bool {
        self.count as usize == text.len() && self.get(blob) == Some(text.as_bytes())
    }

    /// The array as UTF-8 text.
    pub fn text(self, blob: &[u8]) -> Option<&str> {
        core::str::from_utf8(self.get(blob)?).ok()
    }
}

/// The start of the blob. From version 2, a [`Packing`] follows it, and from version 3,
/// [`Storeys`] follows that.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// [`MAGIC`].
    pub magic: [u8; 4],
    /// [`VERSION`].
    pub version: u32,
    /// Bytes in the whole blob.
    pub length: u32,
    /// CRC-32 of the bytes after this field. The tools check it; the console has no time to.
    pub checksum: u32,
    /// Cells along x.
    pub width: u16,
    /// Cells along y.
    pub height: u16,
    /// Pixels in one step of height.
    pub step_height: u8,
    /// Views in a quarter turn; 1 when only the docks are baked.
    pub turn_steps: u8,
    /// Phases of the animated tiles; 1 when there are none.
    pub phases: u8,
    /// Ticks that each phase lasts; at least 1.
    pub phase_ticks: u8,
    /// Text: the map's name.
    pub name: Span,
    /// [`PALETTE_LEN`] × RGB555 `u16`, some with [`GLOWS`].
    pub palette: Span,
    /// [`SKY_LEN`] × RGB555 `u16`, or nothing for a plain backdrop.
    pub sky: Span,
    /// Bytes: the (height, permission) map as packed records in an LZ77 container.
    pub heights: Span,
    /// A `CellDetail` for each cell, row by row, or nothing if no cell has one.
    pub details: Span,
    /// `4 × turn_steps` × [`ViewHeader`], from dock 0 round through docks 1, 2 and 3.
    pub views: Span,
    /// [`Place`]s that are points.
    pub markers: Span,
    /// [`Place`]s that are rectangles of cells.
    pub regions: Span,
    /// [`Span`]s of text: the name of each bit of a cell's tags.
    pub tags: Span,
    /// [`Switch`]es.
    pub switches: Span,
    /// [`Obstacle`]s.
    pub obstacles: Span,
    /// `u32` for each cell, row by row, and one more: where its run of `obstacles` starts.
    pub obstacle_starts: Span,
}

/// The picture, relief and masks for one camera angle. Its grid of 8×8 tiles covers everything.
///
/// A view with no `relief` is *packed*: its heights are in the [`Packing`], and it has no masks.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct ViewHeader {
    /// `Projection::coefficients`.
    pub projection: [i32; 2],
    /// The grid's top-left corner, in view pixels; multiples of 8.
    pub origin: [i16; 2],
    /// Tiles across.
    pub columns: u16,
    /// Tiles down.
    pub rows: u16,
    /// The greatest height in the relief.
    pub top: u32,
    /// A [`TileRow`] for each row, and then for each row of its [`Strip`]s.
    pub tile_rows: Span,
    /// In version 1, `u32` numbers of `tiles`, if the view is deduplicated. From version 3, a
    /// [`Split`] for each of the first `patterns`.
    pub indices_or_splits: Span,
    /// Only in version 1: [`Tile`]s.
    pub tiles: Span,
    /// A [`Relief`] for each column of each of `tile_rows`, row by row.
    pub relief: Span,
    /// [`Pattern`]s.
    pub patterns: Span,
    /// A [`Bucket`] for each 32×32 px square from `origin`, row by row, rounding the size up.
    pub buckets: Span,
    /// [`Mask`]s, in runs that the buckets point to.
    pub masks: Span,
    /// [`LiveTile`]s, sorted by row and then column.
    pub live_tiles: Span,
    /// [`Variant`]s.
    pub variants: Span,
}

/// 8×8 palette indices, as the hardware takes them.
pub type Tile = [u32; 16];

/// The stretch of a row that has anything in it. It includes the row's live tiles.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TileRow {
    /// Its first column.
    pub first: u16,
    /// Its length.
    pub count: u16,
    /// The [`TileNumber`] of its first tile. In version 1, where it starts in the view's indices or, if
    /// there are none, in `tiles`.
    pub start: u32,
}

/// Heights above a tile's lowest, a byte a pixel. Each row is two words, the even pixels and
/// then the odd ones, so that two additions compare eight pixels and give a 4bpp mask.
pub type Pattern = [u32; 16];

/// The heights seen in one tile, rounded to pixels with halves up; 0 where there is nothing.
///
/// Bits 0–9 are the lowest height, bits 10–15 a code and bits 16–31 an index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Relief(pub u32);

impl Relief {
    /// The greatest range of heights that a [`Pattern`] holds. Codes up to half of this give half
    /// the range, rounded up.
    pub const MAX_RANGE: u32 = 120;
    /// The code of a tile whose index is that of a [`LiveTile`].
    pub const LIVE: u32 = 62;
    /// The code of a tile whose index names two patterns holding 64 whole `u16` heights.
    pub const TALL: u32 = 63;

    /// A tile with heights from `base` to `base + range`. A flat one needs no pattern.
    pub const fn new(base: u32, range: u32, pattern: u16) -> Self {
        let code = if range > Self::MAX_RANGE {
            Self::TALL
        } else {
            range.div_ceil(2)
        };
        Self(base | code << 10 | (pattern as u32) << 16)
    }

    /// A tile whose heights depend on a switch.
    pub const fn live(live_tile: u16) -> Self {
        Self(Self::LIVE << 10 | (live_tile as u32) << 16)
    }

    /// The lowest height.
    #[inline(always)]
    pub const fn base(self) -> i32 {
        (self.0 & 0x3FF) as i32
    }

    /// Half the range, [`Self::LIVE`] or [`Self::TALL`].
    #[inline(always)]
    pub const fn code(self) -> u32 {
        self.0 >> 10 & 63
    }

    /// The number of the pattern or the live tile.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 >> 16) as usize
    }
}

/// One square of the mask index: its first mask, and that mask's top, or 0 if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bucket(pub u32);

impl Bucket {
    /// A square whose masks, sorted by falling top, start at `first`.
    pub const fn new(first: u32, top: u32) -> Self {
        Self(first << 10 | top)
    }

    /// The greatest height seen in the square.
    #[inline(always)]
    pub const fn top(self) -> i32 {
        (self.0 & 0x3FF) as i32
    }

    /// The number of its first mask.
    #[inline(always)]
    pub const fn first(self) -> usize {
        (self.0 >> 10) as usize
    }
}

/// A tile that changes with the map's clock or its switches. The grid holds its first variant.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct LiveTile {
    /// Its column.
    pub column: u16,
    /// Its row.
    pub row: u16,
    /// Bit `n` for each switch `n` below 15, and [`Self::CLOCK`]. If it has any later switch, the
    /// upper half is 1 + the place of all its switches in [`Storeys::switch_sets`].
    pub depends: u32,
    /// Its first variant. The rest count in mixed radix, with a digit for each switch and then the
    /// clock; the lowest switch is the most significant digit.
    pub first: u32,
}

impl LiveTile {
    /// The bit of `depends` for animation.
    pub const CLOCK: u32 = 1 << 15;
    /// Where the number of a set of switches starts in `depends`.
    pub const SET_SHIFT: u32 = 16;
}

/// One look of a [`LiveTile`].
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Variant {
    /// Its [`TileNumber`]. In version 1, its number in the view's `tiles`.
    pub tile: u32,
    /// Its heights; never itself live.
    pub relief: Relief,
}

/// A marker or a region.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Place {
    /// Text.
    pub name: Span,
    /// A marker's x, y and z as `Fx` bits, and 0; or a region's first column, first row, width
    /// and height.
    pub extent: [i32; 4],
    /// [`Property`]s.
    pub properties: Span,
}

/// A named value of a [`Place`].
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Property {
    /// Text.
    pub name: Span,
    /// [`Self::INTEGER`], [`Self::BOOLEAN`] or [`Self::TEXT`].
    pub kind: u32,
    /// The integer, or 0 or 1.
    pub number: i32,
    /// The text.
    pub text: Span,
}

impl Property {
    /// The kind of a whole number.
    pub const INTEGER: u32 = 0;
    /// The kind of a truth value.
    pub const BOOLEAN: u32 = 1;
    /// The kind of text.
    pub const TEXT: u32 = 2;
}

/// Scenery with several baked states. It starts in the first.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Switch {
    /// Text.
    pub name: Span,
    /// [`SwitchState`]s.
    pub states: Span,
}

/// One state of a [`Switch`].
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SwitchState {
    /// Text.
    pub name: Span,
    /// `[u16; 2]` column and row of each cell whose ground this state blocks. `heights` leaves
    /// them open; the engine applies the first state when it loads the map.
    pub blocks: Span,
}

/// A box within one cell that stops sight and missiles. The ground itself is not listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Obstacle {
    /// Least x, least y, greatest x and greatest y, 0 to 16 from the cell's corner.
    pub area: [u8; 4],
    /// Its underside, in pixels.
    pub bottom: u16,
    /// Its top, in pixels.
    pub top: u16,
    /// 0 for fixed scenery, or 1 + the number of the switch that it belongs to.
    pub switch: u16,
    /// The state of that switch in which it is there.
    pub state: u16,
}
