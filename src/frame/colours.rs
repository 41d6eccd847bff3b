//! The palettes and the sky, as the stage's [`Filter`] leaves them.
//!
//! Fading through the palettes reaches any colour, and leaves the blend unit to the game.

use super::allocator::NO_PALETTE;
use super::filter::Filter;
use crate::map::format::{PALETTE_LEN, SKY_LEN};
use crate::{Colour, Map};

/// Colours as they go to the hardware, two in a word.
pub(crate) struct Colours {
    /// The map's palette, then eight entries for highlights.
    pub background: [u32; PALETTE_LEN / 2 + 4],
    /// The backdrop of each scanline.
    pub sky: [u32; SKY_LEN / 2],
    pub has_sky: bool,
    pub sprites: [[u32; 8]; 16],
    pub background_changed: bool,
    pub sprites_changed: bool,
    /// After changing it, call [`Self::forget`].
    pub filter: Filter,
    highlights: [u16; 8],
    highlights_changed: bool,
    /// The brightness that they were made at, unless they must be made again.
    brightness: Option<u8>,
}

impl Colours {
    pub const fn new() -> Self {
        Self {
            background: [0; _],
            sky: [0; _],
            has_sky: false,
            sprites: [[0; 8]; 16],
            background_changed: false,
            sprites_changed: false,
            filter: Filter::NONE,
            highlights: crate::highlight::COLOURS,
            highlights_changed: false,
            brightness: None,
        }
    }

    /// Makes the next update write everything.
    pub fn forget(&mut self) {
        self.brightness = None;
    }

    /// Changes the rim and the fill of one colour of highlight.
    pub fn set_highlight(&mut self, colour: usize, pair: [u16; 2]) {
        let held = &mut self.highlights.as_chunks_mut().0[colour];
        self.highlights_changed |= core::mem::replace(held, pair) != pair;
    }

    /// The fades that the last update applied.
    pub fn fades(&self) -> super::Wash {
        let brightness = self.brightness.unwrap_or(super::BRIGHT);
        self.filter.wash(brightness).without_tint()
    }

    #[inline]
    pub fn update(
        &mut self,
        map: &Map,
        brightness: u8,
        banks: &[&[u16; 16]; 16],
        banks_changed: bool,
    ) {
        self.background_changed = self.brightness.replace(brightness) != Some(brightness);
        self.sprites_changed = self.background_changed || banks_changed;
        if self.sprites_changed || self.highlights_changed {
            self.remake(map, brightness, banks);
        }
    }

    #[inline(never)]
    fn remake(&mut self, map: &Map, brightness: u8, banks: &[&[u16; 16]; 16]) {
        let wash = self.filter.wash(brightness);
        if self.background_changed {
            let sky: &[u16] = map.array(map.header().sky);
            wash.apply(map.array(map.header().palette), &mut self.background);
            wash.apply(sky, &mut self.sky);
            self.has_sky = !sky.is_empty();
        }
        self.background_changed |= core::mem::take(&mut self.highlights_changed);
        if self.background_changed {
            let words = &mut self.background[PALETTE_LEN / 2..];
            wash.without_tint().apply(&self.highlights, words);
        }
        if self.sprites_changed {
            for (colours, words) in banks.iter().zip(&mut self.sprites) {
                if !core::ptr::eq(*colours, &NO_PALETTE) {
                    wash.apply(*colours, words);
                }
            }
        }
    }

    /// Fills a sprite bank with one colour, which fades but takes no tint. It follows an update.
    pub fn fill_bank(&mut self, bank: usize, colour: Colour) {
        let mut word = [0];
        self.fades().apply(&[colour.into(); 2], &mut word);
        let words = &mut self.sprites[bank & 15];
        self.sprites_changed |= core::mem::replace(words, [word[0]; 8]) != [word[0]; 8];
    }
}
