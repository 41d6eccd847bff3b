//! The pieces of windows, as pixels that a test can look at.

use crate::ui::canvas::Canvas;
use crate::ui::{Theme, Ui};
use alloc::vec::Vec;

pub type Bank = &'static [u16; 16];

pub struct Sprite {
    /// Four strips of 32 rows.
    strips: [[u32; 32]; 4],
    bank: Bank,
    position: (i32, i32),
}

impl Sprite {
    pub fn set_position(&mut self, position: (i32, i32)) {
        self.position = position;
    }
}

pub struct Uploader;

impl Uploader {
    pub fn new() -> Self {
        Self
    }

    pub fn bank(&mut self, theme: &Theme, own: Option<Bank>) -> Option<Bank> {
        Some(own.unwrap_or(theme.palette))
    }

    pub fn upload(
        &mut self,
        canvas: &mut Canvas,
        (x, y): (i32, i32),
        _: i32,
        bank: &Bank,
    ) -> Option<Sprite> {
        let strips = core::array::from_fn(|column| {
            let strip = canvas.strip(x as usize / 8 + column);
            core::array::from_fn(|row| strip.get(y as usize + row).copied().unwrap_or(0))
        });
        Some(Sprite {
            strips,
            bank,
            position: (0, 0),
        })
    }
}

impl Ui {
    /// Draws the panels over a picture of 240×160 pixels, such as `dimetric::host::Renderer`'s.
    pub fn draw(&self, pixels: &mut [u16]) {
        for sprite in Vec::from_iter(self.sprites()).into_iter().rev() {
            for (x, y) in (0..32 * 32).map(|at| (at % 32, at / 32)) {
                let ink = sprite.strips[x / 8][y] >> (x % 8 * 4) & 15;
                let (x, y) = (sprite.position.0 + x as i32, sprite.position.1 + y as i32);
                if let Some(pixel) = pixels
                    .get_mut((y * 240 + x) as usize)
                    .filter(|_| ink != 0 && (0..240).contains(&x))
                {
                    *pixel = sprite.bank[ink as usize];
                }
            }
        }
    }
}
