//! The layer's tiles. Each is kept once, and serves for its mirror images too.

use super::canvas::{FIRST_TILE, TILES};
use crate::kernel::{clear_words, copy_words};
use crate::map::format::PALETTE_LEN;

/// 8×8 pixels of four bits, a word a row.
pub(super) type Tile = [u32; 8];

/// The palette bank, as a tile map has it.
pub(super) const BANK: u32 = (PALETTE_LEN as u32 / 16) << 12;
pub(super) const FLIP_SHIFT: u32 = 10;

pub(super) struct Tiles {
    /// The first stays blank.
    tiles: [Tile; TILES],
    count: usize,
    /// A hash table with chains: the first tile with each hash, four in a word, and each tile's
    /// next. 0 ends a chain.
    heads: [u32; 64],
    next: [u8; TILES],
    /// The [`sign`] of each tile's upper half, which spares most comparisons.
    signs: [u32; TILES],
}

impl Tiles {
    /// The entry for a tile with nothing in it.
    pub const BLANK: u32 = FIRST_TILE as u32;
    /// The entry for a tile that there was no room for. It shows the blank tile.
    pub const NO_ROOM: u32 = Self::BLANK | 1 << FLIP_SHIFT;

    pub const fn new() -> Self {
        Self {
            tiles: [[0; 8]; _],
            count: 1,
            heads: [0; _],
            next: [0; _],
            signs: [0; _],
        }
    }

    pub fn clear(&mut self) {
        self.count = 1;
        clear_words(&mut self.heads);
    }

    pub fn all(&self) -> &[Tile] {
        &self.tiles[..self.count]
    }

    hot!(
        /// Gives the tile map's entry for `source`, and blanks it.
        pub fn take(&mut self, source: &mut Tile) -> u32 {
            let rows = [
                source[0], source[1], source[2], source[3], source[4], source[5], source[6],
                source[7],
            ];
            let any = rows[0] | rows[1] | rows[2] | rows[3] | rows[4] | rows[5] | rows[6] | rows[7];
            if any == 0 {
                return Self::BLANK;
            }
            (source[0], source[1], source[2], source[3]) = (0, 0, 0, 0);
            (source[4], source[5], source[6], source[7]) = (0, 0, 0, 0);
            // The sign of the tile in each of its four flips.
            let (top, bottom) = (
                sign(rows[0], rows[1], rows[2], rows[3]),
                sign(rows[7], rows[6], rows[5], rows[4]),
            );
            let signs = [top, mirrored(top), bottom, mirrored(bottom)];
            let hash = signs[0]
                .wrapping_add(signs[1])
                .wrapping_add(signs[2])
                .wrapping_add(signs[3]);
            let hash = (hash ^ hash >> 15).wrapping_mul(0x9E37_79B9) >> 24;
            let (slot, shift) = (hash as usize / 4, hash % 4 * 8);
            let first = (self.heads[slot] >> shift) as u8;
            let mut number = first as usize;
            while number != 0 && number < TILES {
                let (mut flips, held) = (0, self.signs[number]);
                while flips < 4 {
                    if signs[flips] != held {
                        flips += 1;
                        continue;
                    }
                    let (upended, mut row) = ((flips >> 1) * 7, 0);
                    while row < 8 {
                        let wanted = rows[(row ^ upended) & 7];
                        if self.tiles[number][row]
                            != if flips & 1 == 0 {
                                wanted
                            } else {
                                mirrored(wanted)
                            }
                        {
                            break;
                        }
                        row += 1;
                    }
                    if row == 8 {
                        return BANK | (flips as u32) << FLIP_SHIFT | (FIRST_TILE + number) as u32;
                    }
                    flips += 1;
                }
                number = self.next[number] as usize;
            }
            let number = self.count;
            if number >= TILES {
                return Self::NO_ROOM;
            }
            (self.tiles[number], self.next[number], self.count) = (rows, first, number + 1);
            self.signs[number] = top;
            self.heads[slot] ^= (first as u32 ^ number as u32) << shift;
            BANK | (FIRST_TILE + number) as u32
        }
    );
}

/// Copies tiles to video memory in pieces, so that the mixer's interrupt does not wait long.
pub(super) fn write_tiles(tiles: &[Tile], memory: &mut [u32]) {
    for (piece, place) in tiles.as_flattened().chunks(256).zip(memory.chunks_mut(256)) {
        copy_words(piece, place);
    }
}

/// A row of pixels from right to left.
#[inline(always)]
const fn mirrored(row: u32) -> u32 {
    let row = row.swap_bytes();
    (row & 0x0F0F_0F0F) << 4 | row >> 4 & 0x0F0F_0F0F
}

/// Four rows folded into one, pixel by pixel, so that mirroring the rows mirrors the result.
#[inline(always)]
const fn sign(first: u32, second: u32, third: u32, fourth: u32) -> u32 {
    const TOP_BITS: u32 = 0x8888_8888;
    ((first & TOP_BITS) >> 3) ^ ((second & TOP_BITS) >> 2) ^ ((third & TOP_BITS) >> 1) ^ fourth
}
