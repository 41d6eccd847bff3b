//! A view's tiles, in either version of the format, and their way into video memory.

#[cfg(gba)]
mod asm;
mod band;
mod set;

pub(crate) use band::{Band, VideoTiles};
pub(super) use set::Tiles;

use super::format::{Tile, TileNumber, TileSet};
use crate::kernel::{clear_words, copy_words};

/// Where a view keeps its tiles.
#[derive(Clone, Copy)]
pub(crate) enum Picture<'a> {
    /// Version 1: whole tiles, in order or else through a list of their numbers.
    Plain {
        indices: &'a [u32],
        tiles: &'a [Tile],
    },
    /// Version 2.
    Packed { sets: &'a [TileSet], blob: &'a [u8] },
}

impl Picture<'_> {
    /// The number of the tile at a place in a row's stretch, counting from `TileRow::start`.
    pub fn number(&self, place: u32) -> Option<u32> {
        match self {
            Self::Plain { indices, .. } if !indices.is_empty() => {
                indices.get(place as usize).copied()
            }
            _ => Some(place),
        }
    }

    /// The palette index of pixel `x`, `y` of a tile; both are under 8.
    pub fn pixel(&self, number: u32, x: usize, y: usize) -> Option<u8> {
        let word = y * 2 + x / 4;
        let pixels = match *self {
            Self::Plain { tiles, .. } => tiles.get(number as usize)?[word],
            Self::Packed { sets, blob } => {
                let number = TileNumber(number);
                let tiles = Tiles::open(sets.get(number.set())?, blob)?;
                tiles.word(tiles.quad(number.index())?, word)?
            }
        };
        Some(pixels.to_le_bytes()[x % 4])
    }
}

/// Writes a picture's tiles to video memory. Where the map is damaged, it leaves what was there.
pub(crate) struct TileWriter<'a> {
    picture: Picture<'a>,
    memory: &'a mut VideoTiles,
    #[cfg(gba)]
    unpacker: asm::Unpacker,
}

impl<'a> TileWriter<'a> {
    #[inline(always)]
    pub fn new(picture: Picture<'a>, memory: &'a mut VideoTiles) -> Self {
        Self {
            picture,
            memory,
            #[cfg(gba)]
            unpacker: asm::Unpacker::new(),
        }
    }

    /// The memory that it writes to.
    pub fn memory(&mut self) -> &mut VideoTiles {
        self.memory
    }

    #[inline(never)]
    pub fn write_band(&mut self, band: &Band) {
        self.write(band);
    }

    #[inline(always)]
    fn write(&mut self, band: &Band) {
        match self.picture {
            Picture::Plain { indices, tiles } => copy(indices, tiles, band, self.memory),
            #[cfg(gba)]
            Picture::Packed { sets, blob } => self.unpacker.unpack(sets, blob, band, self.memory),
            #[cfg(not(gba))]
            Picture::Packed { sets, blob } => unpack(sets, blob, band, self.memory),
        }
    }

    /// Writes one tile to slot `slot` of the row of 32 that starts at `first_slot`.
    pub fn write_tile(&mut self, number: u32, first_slot: u16, slot: i32) {
        if let Picture::Plain { tiles, .. } = self.picture {
            let slot = usize::from(first_slot & 0x3E0) + (slot & 31) as usize;
            let tile = tiles.get(number as usize);
            return copy_words(tile.map_or(&[], |tile| &tile[..]), &mut self.memory[slot]);
        }
        self.write(&Band {
            rows: &[super::format::TileRow {
                first: 0,
                count: 1,
                start: number,
            }],
            first_row: 0,
            slots: &[first_slot],
            columns: 0..1,
            base: -slot,
        });
    }
}

#[inline(never)]
fn copy(indices: &[u32], tiles: &[Tile], band: &Band, memory: &mut VideoTiles) {
    band.for_each_run(memory, |place, slots| match place {
        None => clear_words(slots),
        Some(first) if indices.is_empty() => {
            copy_words(tiles.get(first as usize..).unwrap_or(&[]), slots);
        }
        Some(first) => copy_each(indices.get(first as usize..).unwrap_or(&[]), tiles, slots),
    });
}

#[inline(never)]
fn copy_each(numbers: &[u32], tiles: &[Tile], slots: &mut [Tile]) {
    for (&number, slot) in numbers.iter().zip(slots) {
        if let Some(tile) = tiles.get(number as usize) {
            copy_words(tile, slot);
        }
    }
}

/// The readable twin of the console's `unpack.s`.
#[cfg(not(gba))]
fn unpack(sets: &[TileSet], blob: &[u8], band: &Band, memory: &mut VideoTiles) {
    band.for_each_run(memory, |first, slots| {
        let Some(first) = first.map(TileNumber) else {
            return clear_words(slots);
        };
        let Some(tiles) = sets.get(first.set()).and_then(|set| Tiles::open(set, blob)) else {
            return;
        };
        for (index, slot) in (first.index()..).zip(slots) {
            if let Some(quad) = tiles.quad(index) {
                *slot = core::array::from_fn(|word| tiles.word(quad, word).unwrap_or(0));
            }
        }
    });
}
