//! The second pass: tiles and a palette for each sprite that has changed.
//!
//! A sprite with no mask in front shares its picture with others. Otherwise it gets a cut copy.
//!
//! ```text
//! changed ─▶ find_masks ─▶ those that need more ─▶ queue ─▶ update, by the deadline ─▶ the rest wait
//! ```

#[cfg(gba)]
mod asm;
mod large;
mod memory;
mod queue;
mod update;
mod waiting;

use super::allocator::SpriteAllocator;
use super::budget::{Limits, Stats};
use super::lists::Changed;
use super::pace::Pace;
use super::tile_pool::{LateUploads, SharedPictures, TileSet};
use crate::map::{MapState, View};
use crate::occlusion::{Coverage, Stencil};
use crate::space::round;
use crate::sprites::sprite::{Appearance, FLIP, Sprite, flag};
use crate::terrain::Terrain;

/// Stage 2 of the cut for a box. Only enabling boxes supplies it.
pub(crate) type TraceBox = fn(&mut Stencil, &View, &MapState, &Sprite, &Appearance) -> Coverage;

/// One frame's work on the sprites that [`find_masks`] has left.
pub(crate) struct CutPass<'a> {
    pub sprites: &'a mut [Sprite],
    pub appearances: &'a mut [Appearance],
    /// The sprites in sight.
    pub keys: &'a [u32],
    pub changed: &'a mut Changed,
    pub allocator: &'a mut SpriteAllocator,
    pub shared: &'a mut SharedPictures,
    pub late: &'a mut LateUploads,
    /// All 32 KB of sprite memory.
    pub memory: &'a mut [u32],
    /// The last frame's OAM entries.
    pub shown: &'a [[u32; 2]],
    pub limits: &'a Limits,
    pub view: &'a View<'static>,
    pub state: &'a MapState,
    pub terrain: &'a Terrain<'static>,
    pub trace_box: Option<TraceBox>,
    pub stats: &'a mut Stats,
    pub pace: &'a mut Pace,
    /// The slot of the actor that the camera follows.
    pub followed: Option<usize>,
    pub has_silhouettes: bool,
}

/// What one pass changes as it goes, beside the sprites.
struct Work<'a, 'pass> {
    pass: &'a mut CutPass<'pass>,
    queue: queue::Queue,
    waiting: waiting::Waiting,
    /// Once memory has run short: the tiles that this frame's sprites use.
    kept: Option<TileSet>,
}

hot!(
    /// Gives a sprite its whole picture, if that and its palette are in video memory.
    extern "C" fn share(
        sprite: &mut Sprite,
        appearance: &Appearance,
        shared: &SharedPictures,
        allocator: &SpriteAllocator,
    ) -> bool {
        let [pixels, .., timing] = appearance.step.words();
        if allocator.holds_palette(sprite, appearance)
            && let Some(tile) = shared.get(appearance.sheet, pixels)
        {
            // `flipped` is the third byte of the last word, and is 0 or 1.
            sprite.set_tiles(appearance.step.attributes() | timing << 12 & FLIP, tile, 0);
            return true;
        }
        false
    }
);

/// What [`find_masks`] reads and writes.
pub(crate) struct Changes<'a> {
    pub sprites: &'a mut [Sprite],
    pub appearances: &'a mut [Appearance],
    pub changed: &'a mut Changed,
    pub shared: &'a SharedPictures,
    pub allocator: &'a SpriteAllocator,
    pub view: &'a View<'static>,
    pub stats: &'a mut Stats,
}

hot!(
    /// Stage 1 for each changed sprite. Those that need nothing new get their tiles at once, and leave
    /// the list. Returns a bit for each urgency among the rest.
    pub(crate) fn find_masks(changes: &mut Changes) -> u32 {
        let (mut index, mut left, mut urgencies) = (0, 0, 0);
        let (changed, view) = (&mut *changes.changed, changes.view);
        while index < changed.count {
            let number = changed.numbers[index & 255] as usize;
            index += 1;
            if number >= changes.sprites.len() || number >= changes.appearances.len() {
                break;
            }
            let (sprite, appearance) = (
                &mut changes.sprites[number],
                &mut changes.appearances[number],
            );
            let flags = sprite.flags();
            if flags & (flag::ABSENT | flag::MASKED) == flag::ABSENT {
                if sprite.is_held() {
                    stay_shed(sprite, changes.stats);
                    continue;
                }
                sprite.enter();
            }
            let is_low = round(sprite.position.z) < view.top;
            // What scenery hid in part, it mostly still does, and the trace will tell if not.
            if flags & flag::MASKED != 0 && flags & (flag::CUT | flag::ABSENT) != 0
                || is_low && (view.is_packed() || is_masked(sprite, appearance, view))
            {
                sprite.set_masked();
                if sprite.is_important() || flags & flag::LARGE != 0 {
                    sprite.hurry();
                }
            } else {
                sprite.set_unmasked();
                if sprite.flags() & flag::STALE == 0
                    || share(sprite, appearance, changes.shared, changes.allocator)
                {
                    if is_low {
                        appearance.shown = sprite.as_shown();
                    }
                    continue;
                }
                sprite.hurry();
            }
            urgencies |= 1 << (sprite.urgency() & 31);
            changed.numbers[left & 255] = number as u8;
            left += 1;
        }
        changed.count = left;
        urgencies
    }
);

#[inline(always)]
fn is_masked(sprite: &Sprite, appearance: &Appearance, view: &View) -> bool {
    sprite
        .card(appearance.step.words()[2].to_le_bytes())
        .mask_in_front(view)
}

#[cold]
#[inline(never)]
fn stay_shed(sprite: &mut Sprite, stats: &mut Stats) {
    stats.count_shed(sprite.stay_shed());
}
