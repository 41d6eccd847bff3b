//! The relief of a packed view. It takes a byte or three a tile, and is unpacked a few tiles at a
//! time, just where a sprite is.

use super::format::{Packing, Relief, TileNumber, TileRow};

/// The arrays of a [`Packing`].
#[derive(Clone, Copy)]
pub(crate) struct PackedRelief<'a> {
    pub numbers: &'a [u8],
    pub common: &'a [Relief; Packing::COMMON_HEIGHTS],
    /// There is one for every 32 of `numbers`.
    pub starts: &'a [u32],
    pub rare: &'a [u16],
    pub shapes: &'a [Relief],
    pub shape_bits: u32,
}

impl<'a> PackedRelief<'a> {
    pub fn open(packing: &Packing, blob: &'a [u8]) -> Option<Self> {
        let numbers: &[u8] = packing.height_numbers.get(blob)?;
        let starts: &[u32] = packing.height_starts.get(blob)?;
        Some(Self {
            numbers,
            common: packing.common_heights.get(blob)?.first_chunk()?,
            starts: starts.get(..numbers.len().div_ceil(32))?,
            rare: packing.rare_heights.get(blob)?,
            shapes: packing.shapes.get(blob)?,
            shape_bits: packing.shape_bits.min(16).into(),
        })
    }

    /// The heights of tile `along` of a row's stretch; all 0 outside that, or if the map is damaged.
    #[inline(always)]
    pub fn tile(&self, row: &TileRow, along: i32) -> Relief {
        let index = TileNumber(row.start).index().wrapping_add(along as usize);
        let number = match at!(self.numbers, index) {
            Some(&number) if (along as u32) < row.count as u32 => number as usize,
            _ => return Relief(0),
        };
        if number < Packing::COMMON_HEIGHTS {
            return self.common[number];
        }
        let place = (self.starts[index / 32] as usize).wrapping_add(number - Packing::COMMON_HEIGHTS);
        let Some(&rare) = at!(self.rare, place) else {
            return Relief(0);
        };
        let (rare, bits) = (rare as u32, self.shape_bits & 31);
        match at!(self.shapes, (rare & !(!0 << bits)) as usize) {
            Some(shape) => Relief(shape.0.wrapping_add(rare >> bits)),
            None => Relief(0),
        }
    }
}
