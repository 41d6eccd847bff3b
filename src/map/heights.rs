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
    /// Where `shape_bits` is 16, each takes two of these.
    pub rare: &'a [u16],
    pub shapes: &'a [Relief],
    pub shape_bits: u32,
}

impl<'a> PackedRelief<'a> {
    pub fn open(packing: &Packing, blob: &'a [u8]) -> Option<Self> {
        let numbers: &[u8] = packing.height_numbers.get(blob)?;
        let starts: &[u32] = packing.height_starts.get(blob)?;
        let shape_bits = packing.shape_bits.min(16).into();
        Some(Self {
            numbers,
            common: match numbers {
                // A map with no packed view has none.
                [] => &[Relief(0); _],
                _ => packing.common_heights.get(blob)?.first_chunk()?,
            },
            starts: starts.get(..numbers.len().div_ceil(32))?,
            rare: match shape_bits {
                16 => bytemuck::must_cast_slice(packing.rare_heights.get::<u32>(blob)?),
                _ => packing.rare_heights.get(blob)?,
            },
            shapes: packing.shapes.get(blob)?,
            shape_bits,
        })
    }

    /// The heights of tile `along` of a row's stretch; all 0 outside that, or if the map is damaged.
    #[inline(never)]
    pub fn tile(&self, row: &TileRow, along: i32) -> Relief {
        let index = TileNumber(row.start).index().wrapping_add(along as usize);
        match self
            .numbers
            .get(index)
            .filter(|_| (along as u32) < u32::from(row.count))
        {
            Some(&number) => match self.common.get(usize::from(number)) {
                Some(&relief) => relief,
                None => self.rare_tile(index, number).unwrap_or_default(),
            },
            None => Relief(0),
        }
    }

    fn rare_tile(&self, index: usize, number: u8) -> Option<Relief> {
        let start = *self.starts.get(index / 32)? as usize;
        let place = start.wrapping_add(usize::from(number) - Packing::COMMON_HEIGHTS);
        let [shape, base] = match self.shape_bits {
            16 => *self.rare.as_chunks().0.get(place)?,
            bits => self
                .rare
                .get(place)
                .map(|rare| [rare & !(!0 << bits), rare >> bits])?,
        };
        Some(Relief(
            self.shapes
                .get(usize::from(shape))?
                .0
                .wrapping_add(base.into()),
        ))
    }
}
