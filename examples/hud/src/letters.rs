//! Draws letters with an outline, so that they can be read over anything. agb's renderer has only a shadow.

use crate::{BANK, Ink};
use agb::display::font::LetterGroup;
use agb::display::tiled::{DynamicTile16, RegularBackground, TileEffect};
use alloc::{vec, vec::Vec};

/// The top-left corner of the outline's room, in pixels.
const ORIGIN: (i32, i32) = (3, 1);
const COLUMNS: usize = 32;
const ROWS: usize = 20;

// Inks are combined with `|`, so that no outline covers a letter.
const _: () = assert!(Ink::Dark as u8 == 2 && Ink::White as u8 == 3);

pub struct Letters {
    tiles: Vec<DynamicTile16>,
    /// For each place on the screen, one more than the index of its tile; or 0.
    places: Vec<u8>,
}

impl Letters {
    pub fn new() -> Self {
        Self {
            tiles: Vec::new(),
            places: vec![0; COLUMNS * ROWS],
        }
    }

    /// The group must have been laid out in palette index 1.
    pub fn draw(&mut self, layer: &mut RegularBackground, group: &LetterGroup) {
        for (offset, pixels) in group.pixels_packed().filter(|&(_, pixels)| pixels != 0) {
            let at = group.position() + offset;
            let (x, y) = ((at.x + ORIGIN.0) as usize, (at.y + ORIGIN.1) as usize);
            let letter = u64::from(pixels) << (4 * (x % 8 + 1));
            let outline = (letter >> 4 | letter | letter << 4) << 1;
            for (y, row) in [(y, outline), (y + 1, outline | letter), (y + 2, outline)] {
                self.add(layer, x / 8, y, row as u32);
                self.add(layer, x / 8 + 1, y, (row >> 32) as u32);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, layer: &mut RegularBackground, column: usize, y: usize, pixels: u32) {
        if pixels == 0 || column >= COLUMNS || y >= 8 * ROWS {
            return;
        }
        let place = y / 8 * COLUMNS + column;
        if self.places[place] == 0 {
            self.add_tile(layer, place);
        }
        if let Some(tile) = self
            .tiles
            .get_mut(usize::from(self.places[place]).wrapping_sub(1))
        {
            tile.data_mut()[y % 8] |= pixels;
        }
    }

    #[inline(never)]
    fn add_tile(&mut self, layer: &mut RegularBackground, place: usize) {
        if let Ok(number) = u8::try_from(self.tiles.len() + 1) {
            let tile = DynamicTile16::new().fill_with(0);
            let at = ((place % COLUMNS) as i32, (place / COLUMNS) as i32);
            layer.set_tile_dynamic16(at, &tile, TileEffect::default().palette(BANK));
            self.tiles.push(tile);
            self.places[place] = number;
        }
    }
}
