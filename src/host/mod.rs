//! Draws a stage on a PC, for tests and previews.
//!
//! It takes the same frame data as the console, into its own copy of video memory, and then
//! reads that memory as the console's video hardware would.

use crate::frame::{BLENDED, Display, Limits};
use crate::highlight;
use crate::space::{SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::sprites::sprite::{FLIP, size_of_entry};
use crate::{Error, Reserve, Stage};

const WIDTH: usize = SCREEN_WIDTH as usize;
const HEIGHT: usize = SCREEN_HEIGHT as usize;
/// The first screenblock that agb hands out.
const SCREENBLOCK: u8 = 16;

/// The screen's pixels in RGB555, row by row.
pub type Pixels = [u16; WIDTH * HEIGHT];

/// The host's stand-in for `gba::Screen`. It is about 170 KB.
///
/// ```
/// use dimetric::{Reserve, host::Renderer};
///
/// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
/// # let kid = dimetric_bake::bake_sheet("gfx/kid.toml")?.leak();
/// let mut stage = dimetric::stage!(&yard, sprites: 4)?;
/// let mut renderer = Box::new(Renderer::new(Reserve::NONE)?);
/// let empty = *renderer.draw(&mut stage);
///
/// stage.spawn(&kid, yard.marker("start")?)?;
/// assert!(*renderer.draw(&mut stage) != empty);
/// assert_eq!(stage.stats().drawn, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renderer {
    display: Display,
    background: [u32; 0x4000],
    sprites: [u32; 0x2000],
    oam: heapless::Vec<[u32; 2], 128>,
    pixels: Pixels,
}

impl Renderer {
    /// A renderer with the budget that the console has after `reserve`.
    pub fn new(reserve: Reserve) -> Result<Self, Error> {
        Ok(Self {
            display: Display::new(Limits::new(reserve)?, SCREENBLOCK),
            // Not zeros: a cartridge may start with anything in memory.
            background: [0x5AA5_C33C; _],
            sprites: [0x5AA5_C33C; _],
            oam: heapless::Vec::new(),
            pixels: [0; _],
        })
    }

    /// Does what the console's `commit` does, and returns the picture.
    pub fn draw(&mut self, stage: &mut Stage) -> &Pixels {
        self.commit(stage);
        self.draw_background(stage);
        self.draw_highlights(stage);
        self.draw_sprites(stage);
        &self.pixels
    }

    /// Takes a frame without drawing it, which is much faster and still updates the statistics.
    pub fn commit(&mut self, stage: &mut Stage) {
        stage.compose(
            &mut self.display,
            self.oam.iter().copied(),
            &mut self.sprites,
        );
        stage.finish(
            &self.display.layout,
            &mut self.background,
            &mut self.sprites,
        );
        let frame = stage.frame();
        self.oam = frame
            .hot
            .entries
            .iter()
            .copied()
            .take(frame.entry_count)
            .collect();
    }

    fn draw_background(&mut self, stage: &Stage) {
        let frame = stage.frame();
        let colours = &frame.cold.colours;
        let (palette, sky): (&[u16], &[u16]) = (
            bytemuck::cast_slice(&colours.background),
            bytemuck::cast_slice(&colours.sky),
        );
        let tiles: &[u8] = bytemuck::cast_slice(&self.background);
        let map: &[u16] =
            bytemuck::cast_slice(&self.background[usize::from(SCREENBLOCK) * 512..][..512]);
        let scroll = frame.background.scroll.map(usize::from);
        for (line, pixels) in self.pixels.chunks_mut(WIDTH).enumerate() {
            let backdrop = if colours.has_sky && self.display.limits.sky {
                sky[line]
            } else {
                palette[0]
            };
            let y = (line + scroll[1]) % 256;
            for (column, pixel) in pixels.iter_mut().enumerate() {
                let x = (column + scroll[0]) % 256;
                let tile = usize::from(map[y / 8 * 32 + x / 8] & 0x3FF);
                *pixel = match tiles[tile * 64 + y % 8 * 8 + x % 8] {
                    0 => backdrop,
                    index => palette.get(usize::from(index)).copied().unwrap_or(0),
                };
            }
        }
    }

    fn draw_highlights(&mut self, stage: &Stage) {
        let Some(scroll) = stage.frame().highlight_scroll() else {
            return;
        };
        let palette: &[u16] = bytemuck::cast_slice(&stage.frame().cold.colours.background);
        let tiles = &self.background[highlight::CHARACTER_BLOCK * 0x1000..];
        let map: &[u16] = bytemuck::cast_slice(&self.background[highlight::SCREENBLOCK * 512..]);
        for (index, pixel) in self.pixels.iter_mut().enumerate() {
            let x = (index % WIDTH + usize::from(scroll[0])) % 256;
            let y = (index / WIDTH + usize::from(scroll[1])) % 256;
            let entry = usize::from(map[y / 8 * 32 + x / 8]);
            let (column, row) = (
                (x % 8) ^ (7 * (entry >> 10 & 1)),
                (y % 8) ^ (7 * (entry >> 11 & 1)),
            );
            let ink = tiles[(entry & 0x3FF) * 8 + row] as usize >> (4 * column) & 15;
            if ink != 0 {
                *pixel = palette.get((entry >> 12) * 16 + ink).copied().unwrap_or(0);
            }
        }
    }

    fn draw_sprites(&mut self, stage: &Stage) {
        let palettes: &[[u16; 16]] = bytemuck::cast_slice(&stage.frame().cold.colours.sprites);
        // Only the nearest sprite counts at each pixel, so a translucent one shows no other.
        let mut is_taken = [[false; WIDTH]; HEIGHT];
        for &[shape, tiles] in &self.oam {
            let [width, height] = size_of_entry(shape).map(|side| side as usize);
            let (left, top) = (shape as usize >> 16 & 0x1FF, shape as usize & 0xFF);
            let (first, palette) = (tiles as usize & 0x3FF, &palettes[tiles as usize >> 12 & 15]);
            for (row, column) in
                (0..height).flat_map(|row| (0..width).map(move |column| (row, column)))
            {
                let (x, y) = ((left + column) % 512, (top + row) % 256);
                let source = if shape & FLIP == 0 {
                    column
                } else {
                    width - 1 - column
                };
                let tile = first + row / 8 * (width / 8) + source / 8;
                let index = self.sprites[tile * 8 + row % 8] >> (source % 8 * 4) & 15;
                if index != 0 && x < WIDTH && y < HEIGHT && !is_taken[y][x] {
                    is_taken[y][x] = true;
                    let (pixel, colour) =
                        (&mut self.pixels[y * WIDTH + x], palette[index as usize]);
                    *pixel = match shape & BLENDED {
                        0 => colour,
                        _ => blend(colour, *pixel),
                    };
                }
            }
        }
    }
}

/// Half of each colour. It rounds as mGBA does, which mixes in eight bits.
fn blend(front: u16, back: u16) -> u16 {
    let channel = |at: u16| {
        let wide = |colour: u16| ((colour >> at & 31) * 33) >> 2;
        (wide(front) + wide(back)) >> 4 << at
    };
    channel(0) | channel(5) | channel(10)
}
