//! The tiles of a [`TileSet`], a word at a time. On the console `unpack.s` writes whole bands of
//! them; this is its readable twin, and the ROM tests compare the two.

use crate::map::format::{Group, Quad, TileSet};

/// A [`TileSet`] with its arrays found and checked. What they point to is checked at each use.
#[derive(Clone, Copy)]
pub(crate) struct Tiles<'a> {
    pub groups: &'a [Group],
    pub own: &'a [u32],
    pub common: &'a [u8],
    pub quads: &'a [[u32; 2]],
    pub blocks: &'a [u32],
    pub quad_length: usize,
}

impl<'a> Tiles<'a> {
    pub fn open(set: &TileSet, blob: &'a [u8]) -> Option<Self> {
        let (own, common): (&[u32], &[u8]) = (set.own.get(blob)?, set.common.get(blob)?);
        let (quads, blocks): (&[[u32; 2]], &[u32]) = (set.quads.get(blob)?, set.blocks.get(blob)?);
        let quad_length = set.quad_length as usize;
        let sound = matches!(quad_length, 1 | 2)
            && own.len() >= TileSet::PADDING * quad_length
            && common.len() >= TileSet::PADDING
            && quads.len() == TileSet::COMMON_QUADS
            && (4..=TileSet::MAX_WORDS).contains(&blocks.len());
        if !sound {
            return None;
        }
        Some(Self {
            groups: set.groups.get(blob)?,
            own,
            common,
            quads,
            blocks,
            quad_length,
        })
    }

    /// The quad of tile `index`, unless the set is damaged there.
    pub fn quad(&self, index: usize) -> Option<Quad> {
        let (group, bit) = (self.groups.get(index / 32)?, 1 << (index % 32));
        let own_before = (group.own_before).wrapping_add((group.own & (bit - 1)).count_ones());
        let (own_before, is_short) = (own_before as usize, self.quad_length == 1);
        let byte = || {
            self.common
                .get(index.checked_sub(if is_short { 0 } else { own_before })?)
        };
        Some(if group.own & bit == 0 {
            bytemuck::cast(self.quads[usize::from(*byte()?)])
        } else if is_short {
            TileSet::short_quad(*self.own.get(own_before)?, *byte()?)
        } else {
            bytemuck::cast(*self.own.as_chunks::<2>().0.get(own_before)?)
        })
    }

    /// The word of a tile that has quad `quad`: four pixels, of which there are two to a row.
    pub fn word(&self, quad: Quad, word: usize) -> Option<u32> {
        let (block, row) = (word / 8 * 2 + word % 2, word / 2 % 4);
        self.blocks
            .get(usize::from(*quad.get(block)?) + row)
            .copied()
    }
}
