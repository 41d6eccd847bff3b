//! What sprite memory and the sprite palettes hold.

use super::tile_pool::TileSet;
use crate::sprites::sprite::{Appearance, Sprite};

#[repr(C)] // The small fields come first, where short offsets reach them.
pub(crate) struct SpriteAllocator {
    /// Tiles that are not taken.
    pub(super) free: i32,
    /// The pool is rebuilt when `free` falls below this.
    pub(super) low_water: i32,
    /// The first word of `taken` that may have a gap.
    pub(super) open: usize,
    pub banks_changed: bool,
    pub banks: [&'static [u16; 16]; 16],
    /// Tiles that are on screen, or have been handed out, or are not the engine's.
    pub(super) taken: TileSet,
}

/// Not a palette of any sheet.
pub(super) static NO_PALETTE: [u16; 16] = [0xFFFF; 16];

impl SpriteAllocator {
    pub const fn new() -> Self {
        Self {
            taken: TileSet::FULL,
            open: 0,
            free: 0,
            low_water: i32::MAX,
            banks: [&NO_PALETTE; 16],
            banks_changed: true,
        }
    }

    #[inline(always)]
    pub(super) fn holds_palette(&self, sprite: &Sprite, appearance: &Appearance) -> bool {
        core::ptr::eq(self.banks[sprite.tiles as usize >> 12], appearance.palette)
    }

    hot!(
        /// The first tile of a block that is not on screen, or −1.
        pub(super) extern "C" fn take(&mut self, tiles: u32) -> i32 {
            let Some(tile) = self.taken.find_gap(tiles, &mut self.open) else {
                return -1;
            };
            self.taken.add(tile, tiles);
            self.free -= tiles as i32;
            tile as i32
        }
    );
}
