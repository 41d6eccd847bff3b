//! Mask arbitration: of two overlapping sprites on opposite sides of a wall, the one behind it
//! is drawn first, whatever their keys say.
//!
//! ```text
//!     \        b is in front of the wall, yet higher on screen than a,
//!   b  \       so the key alone would draw a over it.
//!       \  a
//!        \
//! ```
//!
//! As a comparison this would not be transitive, so it is a separate pass over the sorted keys.

use super::sprite::{Sprite, flag};
use crate::map::View;
use crate::order::DEPTH_SHIFT;
use crate::space::round;

hot! {
    /// Reorders `keys`, the sorted sprites in sight, and returns how many it moved.
    /// `widest` is no less than the width of any of them.
    pub(crate) fn arbitrate(sprites: &[Sprite], keys: &mut [u32], view: &View, widest: u32) -> u16 {
        let (mut index, mut moved) = (1, 0);
        while index < keys.len() {
            let key = keys[index];
            let behind = &sprites[key as u8 as usize];
            if behind.flags & (flag::MASKED | flag::LYING | flag::ABSENT) == flag::MASKED {
                // A wall can only come between two feet that are further apart across the screen
                // than in depth, and pictures that far apart no longer overlap.
                let furthest = key.wrapping_sub((behind.size[0] as u32 + widest) << (DEPTH_SHIFT - 1));
                let (mut other, mut under) = (index, index);
                while other > 0 && keys[other - 1] >= furthest {
                    other -= 1;
                    let front = &sprites[keys[other] as u8 as usize];
                    let (apart, deeper) = (behind.foot()[0] - front.foot()[0], (key as i32).wrapping_sub(keys[other] as i32) >> DEPTH_SHIFT);
                    if (apart > deeper || -apart > deeper) && behind.overlaps(front) && separated(behind, front, view) {
                        under = other;
                    }
                }
                if under < index {
                    sink(sprites, keys, view, under, index);
                    moved += 1;
                }
            }
            index += 1;
        }
        moved
    }
}

#[inline(always)]
fn separated(behind: &Sprite, front: &Sprite, view: &View) -> bool {
    let [width, height] = behind.size;
    let head = round(behind.position.z) + height as i32;
    behind
        .card([0, 0, width - 1, height - 1])
        .mask_between(view, behind.foot(), front.foot(), head)
}

/// Moves the sprite at `from` under the one at `to`, along with those between that it must still cover.
#[inline(never)]
fn sink(sprites: &[Sprite], keys: &mut [u32], view: &View, to: usize, from: usize) {
    let sprite = |key: u32| &sprites[key as u8 as usize];
    // `first..=last` is the sinking group.
    let (mut first, mut last) = (from, from);
    while first > to {
        first -= 1;
        let next = sprite(keys[first]);
        let same_side = |member: &Sprite| member.overlaps(next) && !separated(member, next, view);
        if first == to
            || !keys[first + 1..=last]
                .iter()
                .any(|&key| same_side(sprite(key)))
        {
            keys[first..=last].rotate_left(1);
            last -= 1;
        }
    }
}
