//! A 16-colour picture in memory, to draw windows on.
//!
//! Pixels are kept in strips, each eight wide and the picture's whole height. A word is one row
//! of a strip, so a glyph is a run of consecutive words, and eight words are a tile.

use super::{Ink, Picture};
use alloc::vec::Vec;

#[derive(Default)]
pub struct Canvas {
    words: Vec<u32>,
    strips: usize,
    /// Rows in a strip: a whole number of tiles.
    rows: usize,
}

impl Canvas {
    /// Starts a new picture. Each strip must be [`Self::clear`]ed before it is drawn on.
    pub fn resize(&mut self, width: i32, height: i32) {
        (self.strips, self.rows) = (
            (width as usize).div_ceil(8),
            (height as usize).next_multiple_of(8),
        );
        if self.words.len() < self.strips * self.rows {
            self.words.resize(self.strips * self.rows, 0);
        }
    }

    pub const fn strips(&self) -> usize {
        self.strips
    }

    /// One strip; empty if it is outside the picture.
    pub fn strip(&mut self, index: usize) -> &mut [u32] {
        if index < self.strips {
            &mut self.words[index * self.rows..][..self.rows]
        } else {
            &mut []
        }
    }

    /// Empties a strip, or fills it with its part of a window `height` tall. The window's picture
    /// is 3×3 tiles, and its middle is stretched.
    pub fn clear(&mut self, index: usize, window: Option<&Picture>, height: i32) {
        let part = usize::from(index > 0) + usize::from(index + 1 == self.strips);
        let (strip, height) = (self.strip(index), height as usize);
        let Some(source) = window
            .map(|window| window.strip(part))
            .filter(|it| it.len() == 24)
        else {
            return strip.fill(0);
        };
        strip[..8].copy_from_slice(&source[..8]);
        strip[8..height - 8].fill(source[8]);
        strip[height - 8..height].copy_from_slice(&source[16..]);
        strip[height..].fill(0);
    }

    /// Paints the pixels that `mask`, a strip, has set.
    pub fn stencil(&mut self, x: i32, y: i32, mask: &[u32], ink: Ink) {
        let ink = ink.word();
        self.blend(x, y, mask, |word, mask| word ^ (word ^ ink) & mask);
    }

    /// Draws a strip of a picture. Colour 0 is transparent.
    pub fn stamp(&mut self, x: i32, y: i32, pixels: &[u32]) {
        self.blend(x, y, pixels, |word, pixels| {
            let pairs = pixels | pixels >> 2;
            word & !(((pairs | pairs >> 1) & 0x1111_1111) * 0xF) | pixels
        });
    }

    pub fn fill(&mut self, x: i32, y: i32, width: i32, height: i32, ink: Ink) {
        let (mut left, right, ink) = (x.max(0), x.saturating_add(width).min(240), ink.word());
        let (y, height) = (y.max(0), height.saturating_add(y.min(0)).max(0));
        while left < right {
            let count = (8 - (left & 7)).min(right - left);
            let mask = u32::MAX >> (32 - 4 * count) << (4 * (left & 7));
            for word in self
                .strip((left >> 3) as usize)
                .iter_mut()
                .skip(y as usize)
                .take(height as usize)
            {
                *word ^= (*word ^ ink) & mask;
            }
            left += count;
        }
    }

    /// Combines a strip with the one or two that it lies over. What is outside is dropped.
    #[inline(always)]
    fn blend(&mut self, x: i32, y: i32, source: &[u32], combine: impl Fn(u32, u32) -> u32) {
        let (index, shift) = ((x >> 3) as usize, 4 * (x & 7));
        let (source, y) = (
            source
                .get(y.min(0).unsigned_abs() as usize..)
                .unwrap_or_default(),
            y.max(0),
        );
        let spill = source.iter().fold(0, |all, row| all | row);
        for (word, &row) in self
            .strip(index)
            .get_mut(y as usize..)
            .unwrap_or_default()
            .iter_mut()
            .zip(source)
        {
            *word = combine(*word, row << shift);
        }
        if shift != 0 && spill >> (32 - shift) != 0 {
            for (word, &row) in self
                .strip(index.wrapping_add(1))
                .get_mut(y as usize..)
                .unwrap_or_default()
                .iter_mut()
                .zip(source)
            {
                *word = combine(*word, row >> (32 - shift));
            }
        }
    }
}
