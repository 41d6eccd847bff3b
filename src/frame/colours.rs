//! The palettes and the sky, darkened for a fade.
//!
//! Fading through the palettes leaves the blend unit, and the game's own layers, to the game.

use crate::Map;
use crate::map::format::{PALETTE_LEN, SKY_LEN};

/// Full brightness.
pub(crate) const BRIGHT: u8 = 16;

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
        if self.background_changed {
            let (header, level) = (map.header(), brightness.into());
            let sky: &[u16] = map.array(header.sky);
            darken(map.array(header.palette), level, &mut self.background);
            darken(sky, level, &mut self.sky);
            self.has_sky = !sky.is_empty();
        }
        self.background_changed |= core::mem::take(&mut self.highlights_changed);
        if self.background_changed {
            let words = &mut self.background[PALETTE_LEN / 2..];
            darken(&self.highlights, brightness.into(), words);
        }
        if self.sprites_changed {
            for (colours, words) in banks.iter().zip(&mut self.sprites) {
                darken(*colours, brightness.into(), words);
            }
        }
    }
}

/// Multiplies each channel by `level / 16`, rounding down.
fn darken(colours: &[u16], level: u32, words: &mut [u32]) {
    // Alternate channels of the pair, so that each has four spare bits above it.
    const OUTER: u32 = 0x03E0_7C1F;
    const INNER: u32 = 0x7C1F_03E0 >> 5;
    for (&[first, second], word) in colours.as_chunks().0.iter().zip(words) {
        let pair = u32::from(first) | u32::from(second) << 16;
        *word = ((pair & OUTER) * level) >> 4 & OUTER
            | (((pair >> 5 & INNER) * level) >> 4 & INNER) << 5;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_colour_darkens_channel_by_channel() {
        for level in 0..=16 {
            for colour in 0..0x8000_u16 {
                let scaled = |colour: u16| {
                    [0, 5, 10]
                        .map(|at| (u32::from(colour >> at & 31) * level / 16) << at)
                        .iter()
                        .sum::<u32>()
                };
                let (other, mut word) = (colour ^ 0x5AD3, [0]);
                super::darken(&[colour, other], level, &mut word);
                assert_eq!(word[0], scaled(colour) | scaled(other) << 16);
            }
        }
    }
}
