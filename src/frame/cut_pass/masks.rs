//! Stage 1 for each changed sprite: those that no mask is in front of get a shared picture.

use crate::frame::allocator::SpriteAllocator;
use crate::frame::budget::Stats;
use crate::frame::lists::Changed;
use crate::frame::tile_pool::SharedPictures;
use crate::map::View;
use crate::sprites::sprite::{Appearance, FLIP, Sprite};

/// What stage 1 reads and writes.
pub(crate) struct Changes<'a> {
    pub sprites: &'a mut [Sprite],
    pub appearances: &'a mut [Appearance],
    pub changed: &'a mut Changed,
    pub shared: &'a SharedPictures,
    pub allocator: &'a SpriteAllocator,
    pub view: &'a View<'static>,
    /// The slot of the actor that the camera follows.
    pub followed: Option<usize>,
    pub stats: &'a mut Stats,
}

/// Gives a sprite its whole picture, if that and its palette are in video memory.
pub(super) fn share(
    sprite: &mut Sprite,
    appearance: &Appearance,
    shared: &SharedPictures,
    allocator: &SpriteAllocator,
) -> bool {
    let step = appearance.step;
    let tile = shared
        .get(appearance.sheet, step.pixels)
        .filter(|_| allocator.holds_palette(sprite, appearance));
    if let Some(tile) = tile {
        sprite.set_tiles(
            step.attributes() | (u32::from(step.flipped) * FLIP),
            tile,
            0,
        );
    }
    tile.is_some()
}

/// Sprites that need nothing new get their tiles at once, and leave the list. Returns a bit for each
/// urgency among the rest.
///
/// This is the readable twin of the first routine of the console's `pass.s`.
#[cfg(not(gba))]
pub(crate) fn find_masks(changes: Changes) -> u32 {
    use crate::frame::lists::Due;
    use crate::sprites::sprite::flag;

    let Changes { changed, view, .. } = changes;
    let mut urgencies = 0;
    for place in 0..core::mem::take(&mut changed.count) {
        let number = changed.number_at(place);
        let (sprite, appearance) = (
            &mut changes.sprites[number],
            &mut changes.appearances[number],
        );
        let flags = sprite.flags();
        if flags & (flag::ABSENT | flag::MASKED) == flag::ABSENT {
            if let Some(lack) = sprite.stay_shed() {
                changes.stats.count_shed(lack, 1);
                continue;
            }
            sprite.enter();
        }
        let is_low = crate::space::round(sprite.position.z) < view.top;
        // What scenery hid in part, it mostly still does, and the trace will tell if not.
        let was_hidden = flags & flag::MASKED != 0 && flags & (flag::CUT | flag::ABSENT) != 0;
        if was_hidden || is_low && sprite.card(appearance.step.opaque).mask_in_front(view) {
            sprite.set_masked();
            if sprite.is_important() || flags & flag::LARGE != 0 || changes.followed == Some(number)
            {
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
        let urgency = sprite.urgency() as u8;
        urgencies |= 1 << urgency;
        changed.list[changed.count] = Due {
            number: number as u8,
            urgency,
        };
        changed.count += 1;
    }
    urgencies
}
