//! Sprite memory, handed out in aligned blocks of 1 to 64 tiles.
//!
//! Nothing is ever freed. Now and then the pool is rebuilt from the tiles that OAM shows, so it
//! cannot leak, and a block on screen is never written before vblank.

use crate::kernel::part_mut;
use crate::sprites::sprite::tiles_of_entry;
use core::ops::Range;

/// The shape and the size in attributes 0 and 1.
const SHAPE_BITS: u32 = 0xC000_C000;

/// One bit for each 4bpp tile of sprite memory.
#[derive(Clone, Copy)]
pub(crate) struct TileSet(pub(super) [u32; 32]);

impl TileSet {
    pub const FULL: Self = Self([!0; 32]);

    /// Every tile but those in `range`.
    pub fn all_but(range: Range<u16>) -> Self {
        let below = |end: u16, word: usize| {
            1_u32
                .unbounded_shl(u32::from(end).saturating_sub(word as u32 * 32))
                .wrapping_sub(1)
        };
        Self(core::array::from_fn(|word| {
            below(range.start, word) | !below(range.end, word)
        }))
    }

    #[inline(always)]
    pub fn contains(&self, tile: u32) -> bool {
        self.0[(tile >> 5) as usize & 31] >> (tile & 31) & 1 != 0
    }

    /// Adds an aligned block.
    #[inline(always)]
    pub fn add(&mut self, first: u32, tiles: u32) {
        let word = (first >> 5) as usize & 31;
        if tiles < 32 {
            self.0[word] |= ((1 << tiles) - 1) << (first & 31);
        } else {
            self.0[word] = !0;
            self.0[(word + (tiles >> 6) as usize) & 31] = !0;
        }
    }

    hot!(
        /// Adds the tiles of OAM entries, and returns how many tiles are then not in the set.
        pub fn add_shown(&mut self, entries: &[[u32; 2]]) -> u32 {
            let (mut rest, mut shape, mut tiles, mut block) = (entries, 0, 1, 1);
            while let [[attributes, first], others @ ..] = rest {
                // A crowd is mostly of one size.
                if (*attributes ^ shape) & SHAPE_BITS != 0 {
                    (shape, tiles) = (*attributes, tiles_of_entry(*attributes));
                    block = if tiles < 32 { (1 << tiles) - 1 } else { 0 };
                }
                if block == 0 {
                    self.add(*first & 0x3FF, tiles);
                }
                self.0[(*first >> 5) as usize & 31] |= block << (*first & 31);
                rest = others;
            }
            let (mut word, mut free) = (0, 0);
            while word < 32 {
                if self.0[word] != !0 {
                    free += self.0[word].count_zeros();
                }
                word += 1;
            }
            free
        }
    );

    /// The first tile of an aligned block that is not in the set. Small blocks come from the
    /// bottom and large ones from the top, so that small ones do not break up the room for large.
    /// Words before `open` are known to be full, and it is moved past any more that are.
    #[inline(always)]
    pub fn find_gap(&self, tiles: u32, open: &mut usize) -> Option<u32> {
        if tiles >= 32 {
            return self.find_large_gap(tiles);
        }
        let mut word = *open;
        while word < 32 {
            let taken = self.0[word];
            if taken == !0 && word == *open {
                *open += 1;
            } else {
                let (mut block, mut first) = ((1_u32 << tiles) - 1, word as u32 * 32);
                while block != 0 {
                    if taken & block == 0 {
                        return Some(first);
                    }
                    block <<= tiles;
                    first += tiles;
                }
            }
            word += 1;
        }
        None
    }

    #[inline(never)]
    fn find_large_gap(&self, tiles: u32) -> Option<u32> {
        // `chunks` would divide at every step, and the console has no instruction for that.
        let (words, mut end) = ((tiles >> 5) as usize, 32);
        while end >= words {
            if self.0[(end - words) & 31] | self.0[(end - 1) & 31] == 0 {
                return Some((end - words) as u32 * 32);
            }
            end -= words;
        }
        None
    }
}

/// Where uncut pictures are in sprite memory, by their address in ROM.
///
/// It is only a cache: a picture that falls out of it is uploaded again.
#[repr(C)]
pub(crate) struct SharedPictures {
    entries: [Picture; Self::ENTRIES],
}

/// Its address in ROM, or 0 for none, and its first tile. The assembly knows this layout.
#[derive(Clone, Copy)]
#[repr(C)]
struct Picture(usize, u32);

impl SharedPictures {
    const ENTRIES: usize = 64;
    pub(super) const SCATTER: u32 = 0x9E37_79B9;
    pub const EMPTY: Self = Self {
        entries: [Picture(0, 0); Self::ENTRIES],
    };

    /// The first of the two entries that may hold a picture. `offset` is its place in its sheet:
    /// unlike the address, that is the same on the host, so both evict alike.
    #[inline(always)]
    const fn pair(offset: u32, sheet_words: usize) -> usize {
        ((offset >> 5)
            .wrapping_add(sheet_words as u32)
            .wrapping_mul(Self::SCATTER)
            >> 27) as usize
            * 2
    }

    #[inline(always)]
    pub fn get(&self, sheet: &[u32], offset: u32) -> Option<u32> {
        let (pair, address) = (
            Self::pair(offset, sheet.len()),
            sheet.as_ptr() as usize + offset as usize,
        );
        if self.entries[pair].0 == address {
            Some(self.entries[pair].1)
        } else if self.entries[pair + 1].0 == address {
            Some(self.entries[pair + 1].1)
        } else {
            None
        }
    }

    pub fn insert(&mut self, sheet: &[u32], offset: u32, tile: u32) {
        let pair = Self::pair(offset, sheet.len());
        if self.entries[pair].0 != 0 {
            self.entries[pair + 1] = self.entries[pair];
        }
        self.entries[pair] = Picture(sheet.as_ptr() as usize + offset as usize, tile);
    }

    hot!(
        /// Forgets the pictures whose tiles are not in `kept`.
        pub fn retain(&mut self, kept: &TileSet) {
            let mut index = 0;
            while index < Self::ENTRIES {
                let entry = &mut self.entries[index];
                if entry.0 != 0 && !kept.contains(entry.1) {
                    entry.0 = 0;
                }
                index += 1;
            }
        }
    );
}

/// Words in the buffer of [`LateUploads`]: 36 sprites of 16×32.
pub(super) const LATE_WORDS: usize = 36 * 65;

/// Sprite pixels whose tiles are still on screen, held back until vblank.
#[repr(C)] // The assembly knows this layout.
pub(crate) struct LateUploads {
    pub(super) used: usize,
    /// Each upload is a word of its target above its length, then its pixels.
    pub(super) words: [u32; LATE_WORDS],
}

impl LateUploads {
    pub const fn new() -> Self {
        Self {
            words: [0; LATE_WORDS],
            used: 0,
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.used == 0
    }

    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Drops the uploads, and lends their memory.
    pub fn scratch<const BYTES: usize>(&mut self) -> &mut [u8; BYTES] {
        const { assert!(BYTES <= 4 * LATE_WORDS) };
        self.clear();
        &mut bytemuck::must_cast_slice_mut(&mut self.words)
            .as_chunks_mut()
            .0[0]
    }

    pub fn has_room_for(&self, tiles: u32) -> bool {
        self.used + (tiles as usize * 8) < LATE_WORDS
    }

    /// Room for the pixels of `tiles` tiles from `first`, if there is any.
    #[inline(always)]
    pub fn push(&mut self, first: u32, tiles: u32) -> Option<&mut [u32]> {
        let words = tiles as usize * 8;
        let Some([header, room @ ..]) = part_mut(&mut self.words, self.used, 1 + words) else {
            return None;
        };
        *header = first << 19 | words as u32;
        self.used += 1 + words;
        Some(room)
    }

    /// The word of sprite memory that each upload starts at, and its pixels.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let mut rest = &self.words[..self.used];
        core::iter::from_fn(move || {
            let header = *rest.split_off_first()? as usize;
            Some((header >> 16, rest.split_off(..header & 0xFFFF)?))
        })
    }
}
