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
        // Gaps of 32 come from the top down. Gather them until enough are side by side.
        let (mut rest, mut first, mut length) = (*self, 0, 0);
        while length < tiles {
            let gap = rest.find_gap(32, &mut 0)?;
            rest.add(gap, 32);
            length = if gap + 32 == first { length + 32 } else { 32 };
            first = gap;
        }
        Some(first)
    }
}
