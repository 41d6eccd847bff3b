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

use crate::map::View;
use crate::order::DEPTH_SHIFT;
use crate::space::round;
use crate::sprites::Extremes;
use crate::sprites::sprite::{Sprite, flag};

/// Reorders `keys`, the sorted sprites in sight, and returns how many it moved.
#[inline(never)]
pub(crate) fn arbitrate(
    sprites: &[Sprite],
    keys: &mut [u32],
    view: &View,
    extremes: Extremes,
) -> u16 {
    let mut moved = 0;
    for index in 1..keys.len() {
        let key = keys[index];
        let behind = &sprites[key as u8 as usize];
        if behind.flags() & (flag::MASKED | flag::LYING | flag::ABSENT) != flag::MASKED {
            continue;
        }
        let deeper_than = |other: u32| (key >> DEPTH_SHIFT) as i32 - (other >> DEPTH_SHIFT) as i32;
        // Any deeper, and the two would be too far apart to overlap.
        let window =
            (i32::from(behind.size[0]) + i32::from(extremes.width)) / 2 - extremes.clearance();
        let mut under = index;
        for (place, &other) in keys[..index]
            .iter()
            .enumerate()
            .rev()
            .take_while(|&(_, &other)| deeper_than(other) < window)
        {
            let front = &sprites[other as u8 as usize];
            let apart = (behind.foot()[0] - front.foot()[0]).abs();
            if apart > deeper_than(other) + extremes.clearance()
                && behind.overlaps(front)
                && separated(behind, front, view)
            {
                under = place;
            }
        }
        if under < index {
            sink(sprites, keys, view, under, index);
            moved += 1;
        }
    }
    moved
}

#[inline(never)]
fn separated(behind: &Sprite, front: &Sprite, view: &View) -> bool {
    let [width, height] = behind.size;
    let head = round(behind.position.z) + height as i32;
    // A box is not where its foot is, and its own sorter has ordered it.
    (behind.flags() | front.flags()) & flag::BOX == 0
        && behind.card([0, 0, width - 1, height - 1]).mask_between(
            view,
            behind.foot(),
            front.foot(),
            head,
        )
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
