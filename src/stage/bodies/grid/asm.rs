//! The console's passes over all members, which call `grid.s`.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::{Grid, MOST_NEAR, Member, SQUARE_SHIFT, TOUCH};
use crate::sprites::sprite::Sprite;
use crate::stage::actors::ActorState;
use core::mem::offset_of;

type Empty = Grid<[Member; 0]>;
const MEMBERS: isize = offset_of!(Empty, members) as isize;

// The grid's own fields are reached backwards from its first member.
assembly!(
    "grid.s",
    BODIES_WIDEST = offset_of!(Empty, widest) as isize - MEMBERS,
    BODIES_END = offset_of!(Empty, end) as isize - MEMBERS,
    BODIES_NEAR_COUNT = offset_of!(Empty, near_count) as isize - MEMBERS,
    BODIES_NEAR = offset_of!(Empty, near) as isize - MEMBERS,
    BODIES_MOST_NEAR = MOST_NEAR,
    BODIES_TOUCH = TOUCH,
    MEMBER_BYTES = size_of::<Member>(),
    MEMBER_RADIUS = offset_of!(Member, radius),
    MEMBER_NEXT = offset_of!(Member, next),
    MEMBER_TOUCHED = offset_of!(Member, touched),
    ACTOR_BYTES = size_of::<ActorState>(),
);

// What the routines load with one instruction, or reach by a shift.
const _: () = {
    assert!(words_at!(Member: at.x, at.y, at.z, number, is_new) == 0);
    assert!(offset_of!(Member, radius) == 13 && offset_of!(Member, next) == 15);
    assert!(offset_of!(Member, is_busy) == 17 && SQUARE_SHIFT == 13);
    assert!(offset_of!(Empty, first) + 256 == offset_of!(Empty, members));
    assert!(offset_of!(Sprite, position) == 0 && size_of::<Sprite>() == 32);
};

unsafe extern "C" {
    fn dimetric_next_due(
        members: *mut u8,
        sprites: *const u8,
        slot: usize,
        coasts: *const u8,
    ) -> usize;
    fn dimetric_accept_free_moves(members: *mut u8, sprites: *const u8, slot: usize) -> usize;
}

impl Grid {
    /// The first member, by a pointer that may reach the whole grid.
    #[inline(always)]
    fn first_member(&mut self) -> *mut u8 {
        (&raw mut *self).cast::<u8>().wrapping_offset(MEMBERS)
    }

    /// See the twin in `scans.rs`.
    #[inline(always)]
    pub fn next_due(&mut self, sprites: &[Sprite], states: &[ActorState], slot: usize) -> usize {
        let coasts = states
            .as_ptr()
            .cast::<u8>()
            .wrapping_add(ActorState::COAST_OFFSET);
        // SAFETY: `end` is within the members, and each holds the number of a sprite and an actor of
        // the one stage that has this grid.
        unsafe { dimetric_next_due(self.first_member(), sprites.as_ptr().cast(), slot, coasts) }
    }

    /// See the twin in `scans.rs`.
    #[inline(always)]
    pub fn accept_free_moves(&mut self, sprites: &[Sprite], slot: usize) -> usize {
        // SAFETY: as above. A member that has a radius is on the list of its square, and no list has
        // any other. The routine checks `near_count` before it adds to `near`.
        unsafe { dimetric_accept_free_moves(self.first_member(), sprites.as_ptr().cast(), slot) }
    }
}
