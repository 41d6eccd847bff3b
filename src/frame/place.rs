//! The first pass of a frame: project, cull, key and sort, and note who needs new tiles.

use crate::map::View;
use crate::space::{Projection, ViewPos};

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

#[cfg(gba)]
pub(crate) use super::asm::place;

/// Gives every sprite in `keys` a fresh key and sorts them, furthest first, after the culled.
///
/// Nothing is carried over from the last frame but the order to start from, so a key is never out
/// of date. A sprite has changed if it is stale, or has moved where masks can be.
///
/// This is the readable twin of the console's `sprites.s`.
#[cfg(not(gba))]
pub(crate) fn place(
    sprites: &mut [super::sprite::Sprite],
    keys: &mut [u32],
    camera: &Camera,
    changed: &mut Changed,
) {
    use super::sprite::flag;
    use crate::order::{self, HEIGHT_BITS};
    use crate::space::{SCREEN_HEIGHT, SCREEN_WIDTH, round};

    changed.count = 0;
    for index in 0..keys.len() {
        let old_key = keys[index];
        let sprite = &mut sprites[old_key as u8 as usize];
        let anchor = camera.projection.project(sprite.position);
        let (x, y) = (
            anchor.x + i32::from(sprite.corner_x),
            anchor.y + i32::from(sprite.corner_y),
        );
        let [width, height] = sprite.size.map(i32::from);
        let in_sight = (1 - width..SCREEN_WIDTH).contains(&(x - camera.corner.x))
            && (1 - height..SCREEN_HEIGHT).contains(&(y - camera.corner.y))
            && sprite.flags & flag::INVISIBLE == 0;
        let mut key = u32::from(sprite.number);
        if in_sight {
            let depth =
                (camera.projection.rotate(sprite.position).1.to_bits() >> 8) - 2 * camera.corner.y;
            key = order::key(
                key | u32::from(sprite.first_depth) << 16,
                depth,
                round(sprite.position.z),
            );
            let placed = (x << 16).wrapping_add(y);
            let moved = core::mem::replace(&mut sprite.placed, placed) != placed
                || (key ^ old_key) & HEIGHT_BITS != 0;
            let exposed = (((key & HEIGHT_BITS) >> 8) as i32) < camera.top
                || sprite.flags & flag::MASKED != 0;
            if sprite.flags & flag::STALE != 0 || moved && exposed {
                changed.push(sprite.number);
            }
        } else {
            // Its tiles will be given to others.
            sprite.flags = sprite.flags & !flag::CUT | flag::STALE;
        }
        order::insert(keys, index, key);
    }
}
