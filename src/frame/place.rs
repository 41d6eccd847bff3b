//! The first pass of a frame: project, cull, key and sort, and note who needs new tiles.

use super::sprite::{Sprite, flag};
use crate::map::View;
use crate::order::{self, HEIGHT_BITS};
use crate::space::{Fx, Projection, SCREEN_HEIGHT, SCREEN_WIDTH, ViewPos, round};

/// The numbers of the sprites in sight that have changed since the last frame.
#[repr(C)]
pub(crate) struct Changed {
    pub count: usize,
    pub numbers: [u8; 256],
}

impl Changed {
    #[inline(always)]
    pub fn push(&mut self, number: u8) {
        self.numbers[self.count & 255] = number;
        self.count += 1;
    }
}

/// What placing a sprite depends on.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Camera {
    pub projection: Projection,
    /// The view pixel at the screen's top-left corner.
    pub corner: ViewPos,
    /// No scenery is higher, so a foot at this height or above is never hidden.
    pub top: i32,
}

impl Camera {
    pub fn new(view: &View, corner: ViewPos) -> Self {
        Self {
            projection: view.projection,
            corner,
            top: view.top,
        }
    }
}

hot! {
    /// Gives every sprite in `keys` a fresh key and sorts them, furthest first, after the culled.
    ///
    /// Nothing is carried over from the last frame but the order to start from, so a key is
    /// never out of date. A sprite has changed if it is stale, or has moved where masks can be.
    pub(crate) fn place(sprites: &mut [Sprite], keys: &mut [u32], camera: &Camera, changed: &mut Changed) {
        let mut index = 0;
        while index < keys.len() {
            let old_key = keys[index];
            let number = old_key as u8;
            let sprite = &mut sprites[number as usize];
            let (across, twice_depth) = camera.projection.rotate(sprite.position);
            let down = Fx::from_bits((twice_depth.to_bits() >> 1).wrapping_sub(sprite.position.z.to_bits()));
            let (x, y) = (round(across) + sprite.corner[0] as i32, round(down) + sprite.corner[1] as i32);
            let (width, height) = (sprite.size[0] as i32, sprite.size[1] as i32);
            let in_sight = ((x - camera.corner.x + width - 1) as u32) < (SCREEN_WIDTH + width - 1) as u32
                && ((y - camera.corner.y + height - 1) as u32) < (SCREEN_HEIGHT + height - 1) as u32
                && sprite.flags & flag::INVISIBLE == 0;
            let mut key = number as u32;
            if in_sight {
                let z = round(sprite.position.z);
                key = order::key(sprite.base_key, (twice_depth.to_bits() >> 8) - 2 * camera.corner.y, z);
                let placed = (x as u32) << 16 | y as u16 as u32;
                let moved = placed != sprite.placed || (key ^ old_key) & HEIGHT_BITS != 0;
                sprite.placed = placed;
                if sprite.flags & flag::STALE != 0 || moved && (z < camera.top || sprite.flags & flag::MASKED != 0) {
                    changed.push(number);
                }
            } else {
                // Its tiles will be given to others.
                sprite.flags |= flag::STALE;
            }
            order::insert(keys, index, key);
            index += 1;
        }
    }
}
