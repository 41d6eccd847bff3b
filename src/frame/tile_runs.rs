//! Blocks of sprite memory for pictures of several pieces: up to 256 tiles, aligned to 32.
//!
//! These take any size of picture. The hot code keeps to [`TileSet`]'s own methods, which are
//! quicker and take only the hardware's sizes.

use super::tile_pool::TileSet;

impl TileSet {
    /// Adds a block that [`Self::find_run`] gave.
    pub fn add_run(&mut self, mut first: u32, mut tiles: u32) {
        while tiles > 32 {
            self.add(first, 32);
            (first, tiles) = (first + 32, tiles - 32);
        }
        self.add(first, tiles);
    }

    /// The first tile of a block that is not in the set.
    pub fn find_run(&self, tiles: u32) -> Option<u32> {
        if tiles <= 64 && tiles.is_power_of_two() {
            return self.find_gap(tiles, &mut 0);
        }
        // From the top down, as for the hardware's larger sizes.
        let mut length = 0;
        let completes_run = |&word: &u32| {
            length = if word == 0 { length + 32 } else { 0 };
            length >= tiles
        };
        Some(self.0.iter().rposition(completes_run)? as u32 * 32)
    }
}
