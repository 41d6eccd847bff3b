//! The console's passes over all actors, which call `passes.s`.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::state::{ActorState, Playing};
use super::table::Actors;
use crate::sheet::format::Step;
use crate::sprites::sprite::{Appearance, Sprite, flag};
use core::mem::offset_of;

assembly!(
    "passes.s",
    ACTORS_STATE_BYTES = size_of::<ActorState>(),
    ACTORS_SPRITE_BYTES = size_of::<Sprite>(),
    ACTORS_SIZE = offset_of!(Sprite, size),
    ACTORS_FLAGS = Sprite::FLAGS_OFFSET,
    ACTORS_STALE = flag::STALE,
    ACTORS_STEP = offset_of!(Appearance, step),
);

// What the routines load with one instruction, or reach by a shift. The cut pass checks that a slice
// starts with its address.
const _: () = {
    assert!(words_at!(Playing: first, index) == 8 && offset_of!(Playing, steps) == 0);
    assert!(offset_of!(Playing, length) == 10 && offset_of!(Playing, still) == 11);
    assert!(offset_of!(Playing, looping) == 13 && offset_of!(Playing, offset) == 14);
    assert!(words_at!(Step: corner, opaque, ticks) == 4 && offset_of!(Step, event) == 13);
    assert!(size_of::<Step>() == 16 && size_of::<Appearance>() == 32 && size_of::<Sprite>() == 32);
    assert!(words_at!(AnimateJob: due, count, now, playing, sprites, appearances) == 0);
};

#[repr(C)]
struct AnimateJob {
    due: *mut u32,
    count: usize,
    /// The clock's low byte, in each byte.
    now: u32,
    /// That of the first actor.
    playing: *mut (),
    sprites: *mut Sprite,
    appearances: *mut Appearance,
}

unsafe extern "C" {
    /// Both return the slot that they have stopped at, or at least the count.
    fn dimetric_animate(job: *const (), first: usize) -> usize;
    fn dimetric_coast(coast: *mut (), sprite: *mut (), first: usize, job: &[usize; 2]) -> usize;
}

impl Actors {
    /// See the twins, this and `next_step` in `animation.rs`.
    #[inline(always)]
    pub(super) fn next_to_animate(&mut self, first: usize) -> Option<usize> {
        let (sprites, appearances, _) = self.sprites.for_frame();
        let count = self.states.len();
        if first >= count {
            return None;
        }
        let job = AnimateJob {
            due: self.due.as_mut_ptr(),
            count,
            now: (self.clock & 0xFF) * 0x0101_0101,
            playing: self
                .states
                .as_mut_ptr()
                .wrapping_byte_add(offset_of!(ActorState, playing))
                .cast(),
            sprites: sprites.as_mut_ptr(),
            appearances: appearances.as_mut_ptr(),
        };
        // SAFETY: each of the tables has an entry for each slot, and an animation that is not still has
        // `length` steps from its `first`.
        let stop = unsafe { dimetric_animate((&raw const job).cast(), first) };
        (stop < count).then_some(stop)
    }

    /// See the twin in `movement.rs`.
    #[inline(always)]
    pub(super) fn coast_from(&mut self, first: usize) -> Option<usize> {
        let (states, sprites) = (&mut *self.states, self.sprites.all_mut());
        let count = states.len().min(sprites.len());
        if first >= count {
            return None;
        }
        let coast = states
            .as_mut_ptr()
            .wrapping_add(first)
            .wrapping_byte_add(ActorState::COAST_OFFSET);
        let job = [count, (&raw const self.moving).expose_provenance()];
        // SAFETY: it keeps to the slots from `first` to `count`, and a set has a bit for each of those.
        let stop = unsafe {
            dimetric_coast(
                coast.cast(),
                sprites.as_mut_ptr().add(first).cast(),
                first,
                &job,
            )
        };
        (stop < count).then_some(stop)
    }
}
