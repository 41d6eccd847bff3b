//! A small picture to draw lines on, pinned to the map and shown as an agb background.

use agb::display::tiled::{
    DynamicTile16, RegularBackground, RegularBackgroundSize, TileEffect, TileFormat,
};
use agb::display::{GraphicsFrame, Priority};
use alloc::{vec, vec::Vec};
use dimetric::space::ViewPos;
use hud::Ink;

/// In tiles. A whole screen would not fit in the tiles that the engine leaves.
const COLUMNS: usize = 14;
const ROWS: usize = 11;

pub struct Canvas {
    layer: RegularBackground,
    tiles: Vec<DynamicTile16>,
    /// The picture being drawn, which goes to `tiles` in vblank.
    pixels: Vec<[u32; 8]>,
    changed: bool,
    corner: ViewPos,
}

impl Canvas {
    pub fn new() -> Self {
        let layer = RegularBackground::new(
            Priority::P1,
            RegularBackgroundSize::Background64x32,
            TileFormat::FourBpp,
        );
        Self {
            layer,
            tiles: Vec::new(),
            pixels: vec![[0; 8]; COLUMNS * ROWS],
            changed: false,
            corner: ViewPos::default(),
        }
    }

    /// Takes another row of tiles from agb, which is slow. Returns whether it has them all.
    pub fn grow(&mut self) -> bool {
        let row = self.tiles.len() / COLUMNS;
        if row < ROWS {
            for column in 0..COLUMNS {
                let tile = DynamicTile16::new().fill_with(0);
                self.layer.set_tile_dynamic16(
                    (column as i32, row as i32),
                    &tile,
                    TileEffect::default().palette(hud::BANK),
                );
                self.tiles.push(tile);
            }
        }
        row == ROWS
    }

    /// Gives a row of tiles back, which is slower still. Returns whether that was the last.
    pub fn shrink(&mut self) -> bool {
        let row = self.tiles.len().saturating_sub(1) / COLUMNS;
        for column in 0..if row > 0 { COLUMNS } else { 0 } {
            self.layer.set_tile_dynamic16(
                (column as i32, row as i32),
                &self.tiles[0],
                TileEffect::default(),
            );
        }
        self.tiles.truncate(row * COLUMNS);
        row == 0
    }

    /// Starts an empty picture around `centre`.
    pub fn clear(&mut self, centre: ViewPos) {
        self.corner = ViewPos::new(centre.x - COLUMNS as i32 * 4, centre.y - ROWS as i32 * 4);
        self.pixels.fill([0; 8]);
        self.changed = true;
    }

    #[inline]
    pub fn plot(&mut self, x: i32, y: i32, ink: Ink) {
        let (x, y) = ((x - self.corner.x) as usize, (y - self.corner.y) as usize);
        if x < COLUMNS * 8 && y < ROWS * 8 {
            let (word, shift) = (&mut self.pixels[y / 8 * COLUMNS + x / 8][y % 8], x % 8 * 4);
            *word = *word & !(15 << shift) | (ink as u32) << shift;
        }
    }

    /// A dotted line.
    pub fn line(&mut self, from: ViewPos, to: ViewPos, ink: Ink) {
        let (across, down) = (to.x - from.x, to.y - from.y);
        let dots = (across.abs().max(down.abs()) / 2).max(1);
        let (step_x, step_y) = ((across << 8) / dots, (down << 8) / dots);
        for dot in 0..=dots {
            self.plot(
                from.x + ((dot * step_x + 128) >> 8),
                from.y + ((dot * step_y + 128) >> 8),
                ink,
            );
        }
    }

    /// `camera` is the view pixel at the screen's top-left corner.
    pub fn show(&mut self, camera: ViewPos, frame: &mut GraphicsFrame) {
        self.layer
            .set_scroll_pos((camera.x - self.corner.x, camera.y - self.corner.y))
            .show(frame);
    }

    /// Copies a new picture to video memory.
    pub fn flush(&mut self) {
        if core::mem::take(&mut self.changed) {
            for (tile, pixels) in self.tiles.iter_mut().zip(&self.pixels) {
                tile.data_mut().copy_from_slice(pixels);
            }
        }
    }
}
