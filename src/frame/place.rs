//! The first pass of a frame: project, cull, key and sort, and note who needs new tiles.

#[cfg(not(gba))]
use {
    super::lists::{Camera, Changed},
    crate::map::View,
    crate::space::ViewPos,
};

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
    sprites: &mut [crate::sprites::sprite::Sprite],
    keys: &mut [u32],
    camera: &Camera,
    changed: &mut Changed,
) {
    use crate::order::{self, HEIGHT_BITS};
    use crate::space::{SCREEN_HEIGHT, SCREEN_WIDTH, round};
    use crate::sprites::sprite::flag;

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
            && sprite.flags() & flag::INVISIBLE == 0;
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
                || sprite.flags() & flag::MASKED != 0;
            if sprite.flags() & flag::STALE != 0 || moved && exposed {
                changed.push(sprite.number);
            }
        } else {
            sprite.cull();
        }
        order::insert(keys, index, key);
    }
}

/// Places a sprite in slot 0 as a frame would, with the camera on it.
#[cfg(not(gba))]
pub(crate) fn place_one(sprite: &mut crate::sprites::sprite::Sprite, view: &View) {
    let foot = view.projection.project(sprite.position);
    let camera = Camera::new(view, ViewPos::new(foot.x - 120, foot.y - 80));
    let mut changed = Changed::EMPTY;
    place(
        core::slice::from_mut(sprite),
        &mut [0],
        &camera,
        &mut changed,
    );
}
