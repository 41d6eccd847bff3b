//! What version 2 of the `.dmap` format adds: tiles made of shared blocks, and packed heights.
//!
//! ```text
//! tile number ─▶ its bit in a Group ─┬─ 1 ─▶ a quad of its own ──────┬─▶ four blocks of 4×4 px
//!                                    └─ 0 ─▶ one of 256 common quads ┘
//! ```
//!
//! The docks' blocks are exactly those of their pictures. Between docks a block is the nearest that
//! a codebook has. Both are read in place, by the same routine.

use super::format::Span;
use bytemuck::{Pod, Zeroable};

/// The second part of a map's header.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Packing {
    /// 0, or 1 + the dock if only that one is baked. All four views are then that dock's.
    pub only_dock: u8,
    /// How finely the turn was baked. Only the tools read it.
    pub quality: u8,
    /// How many of the low bits of a rare height count in `shapes`.
    pub shape_bits: u16,
    /// How much smaller the map would be with only its docks. Only the tools read it.
    pub turn_bytes: u32,
    /// [`TileSet`]s.
    pub tile_sets: Span,
    /// A byte for each tile of the packed views, by [`TileNumber::index`]: its place in
    /// `common_heights` or, counting on past those, among its group's `rare_heights`. No pixel of
    /// a tile comes out lower than it really is.
    pub height_numbers: Span,
    /// [`Self::COMMON_HEIGHTS`] × `Relief`. The first is flat at 0, and none is live.
    pub common_heights: Span,
    /// A `u32` for each group of 32 tiles: where its `rare_heights` start.
    pub height_starts: Span,
    /// A height to add to a shape, above the shape's number: `u16`s, or `u32`s if `shape_bits` is 16.
    pub rare_heights: Span,
    /// `Relief`s whose lowest height is 0. A live one stands for the live tile in that place.
    pub shapes: Span,
}

impl Packing {
    /// The heights that one byte names. That leaves a group a number for each of its tiles.
    pub const COMMON_HEIGHTS: usize = 256 - 32;
}

/// Names a tile: its [`TileSet`], and its place in that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileNumber(pub u32);

impl TileNumber {
    /// The most tile sets in a map.
    pub const MAX_SETS: usize = 1 << 8;

    /// Tile `index` of set `set`.
    pub const fn new(set: usize, index: usize) -> Self {
        Self((set << 24 | index) as u32)
    }

    /// Its place in [`Packing::tile_sets`].
    #[inline(always)]
    pub const fn set(self) -> usize {
        (self.0 >> 24) as usize
    }

    /// Its place in the set.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 0xFF_FFFF) as usize
    }
}

/// Where in [`TileSet::blocks`] a tile's four blocks start, in reading order.
pub type Quad = [u16; 4];

/// A sequence of tiles that share their blocks.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct TileSet {
    /// A [`Group`] for each 32 tiles, and one more.
    pub groups: Span,
    /// `u32`s: in order, the quads of the tiles that have their own, and [`Self::PADDING`] more.
    pub own: Span,
    /// `u8`s: in order, the places in `quads` of the other tiles, and [`Self::PADDING`] more.
    /// Where quads are short, the tiles that have their own have a byte here too.
    pub common: Span,
    /// [`Self::COMMON_QUADS`] × [`Quad`].
    pub quads: Span,
    /// `u32`s of four pixels each. Any four in a row are a block, so blocks may overlap.
    pub blocks: Span,
    /// The words in one of `own`'s quads: 2, or 1 for [short ones](Self::short_quad).
    pub quad_length: u32,
}

impl TileSet {
    /// The quads that a tile can name with one byte.
    pub const COMMON_QUADS: usize = 256;
    /// The longest run of tiles that is unpacked at once. With as many spare entries in each list,
    /// one check at its start covers the whole run.
    pub const PADDING: usize = 31;
    /// The most words in `blocks`.
    pub const MAX_WORDS: usize = 1 << 16;
    /// The most blocks that short quads reach.
    pub const SHORT_BLOCKS: usize = 1 << 10;

    /// A codebook's blocks do not overlap, and need only ten bits each, so a word and a byte hold
    /// four. The word has the upper two as a [`Quad`] does. In the gaps between those, turned left
    /// by ten bits, it has the low six bits of the lower two. The byte has their top four.
    pub fn short_quad(word: u32, byte: u8) -> Quad {
        let tops = u32::from(byte & 15) << 8 | u32::from(byte >> 4) << 24;
        bytemuck::cast([
            word & 0x0FFC_0FFC,
            word.rotate_right(10) & 0x00FC_00FC | tops,
        ])
    }
}

/// Says which of 32 tiles have a quad of their own.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Group {
    /// A bit for each, the first tile's lowest.
    pub own: u32,
    /// How many of the set's earlier tiles have.
    pub own_before: u32,
}
