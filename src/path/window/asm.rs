//! The search's inner loop on the console. Its readable twin is `expand.rs`, and a ROM test compares
//! the two.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::{BUCKET_ROOM, Stop, Window};
use crate::path::cost::cycles;
use core::ffi::c_void;
use core::mem::offset_of;

assembly!(
    "search.s",
    SEARCH_OVERFLOWED = words_at!(Window: queue.total, queue.range, queue.overflowed) + 8,
    SEARCH_GOAL =
        words_at!(Window: queue.overflowed, queue.goal, surveyed, bridged, recovered, portals) + 4,
    SEARCH_SURVEYED = offset_of!(Window, surveyed),
    SEARCH_BRIDGED = offset_of!(Window, bridged),
    SEARCH_RECOVERED = offset_of!(Window, recovered),
    SEARCH_HEADER = offset_of!(Window, portals),
    // These two count back from the nodes.
    SEARCH_PORTALS = offset_of!(Window, nodes) - offset_of!(Window, portals),
    SEARCH_BUCKETS = offset_of!(Window, nodes) - offset_of!(Window, buckets),
    SEARCH_BUCKET_ROOM = BUCKET_ROOM,
    SEARCH_NODE_CYCLES = cycles::NODE,
    SEARCH_OFFER_CYCLES = cycles::OFFER,
);

// The routine copies the nine words before the portals with one instruction.
const _: () = assert!(words_at!(Window: queue.lengths) == 0 && words_at!(Window: portals) == 36);

unsafe extern "C" {
    /// Returns a bit for each tile that it lacks, or else 0 with the reason in `stop`.
    fn dimetric_expand(window: *mut c_void, budget: &mut i32, stop: &mut u32) -> u32;
}

#[inline(always)]
pub(super) fn expand(window: &mut Window, budget: &mut i32) -> Stop {
    let mut stop = 0;
    // SAFETY: the routine takes its offsets from `Window`. It follows only the exits of
    // surveyed nodes, and a survey makes everything outside the window solid.
    let missing = unsafe { dimetric_expand((&raw mut *window).cast(), budget, &mut stop) };
    match (missing, stop) {
        (1.., _) => Stop::NeedsTile(missing.trailing_zeros() as u8),
        (_, 0) => Stop::OutOfBudget,
        (_, 1) => Stop::Overflowed,
        (_, 2) => Stop::AtGoal,
        _ => Stop::Exhausted,
    }
}
