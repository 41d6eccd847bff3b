//! Timing a game's long jobs, so that it need not know what a step costs or what the engine will need.
//!
//! Time is told in scanlines.

use crate::frame::{Longest, MARGIN};

/// Any step is given this long. Out of doors, a step of a range or a throw's arc takes up to half of it,
/// and so does a piece of the kit's painting.
const USUAL_STEP: u32 = 36;
/// What is left after the last step: the lines that stay idle, and those that the commit takes.
const KEPT: u32 = MARGIN as u32 + 3;
/// After so many frames running with no time for a step, one is taken all the same.
const LONGEST_WAIT: u8 = 30;

#[derive(Default)]
pub(super) struct Steps {
    step: Longest,
    /// From the start of a tick until its frame is ready: at rest, and in a turn.
    frame: [Longest; 2],
    was_turning: bool,
    waited: u8,
}

impl Steps {
    /// Whether `left` is enough for a step, with the rest of a frame still to do.
    pub fn fits_before_a_frame(&self, left: u32, is_turning: bool) -> bool {
        self.fits(left.saturating_sub(self.frame[usize::from(is_turning)].lines()))
    }

    fn fits(&self, left: u32) -> bool {
        left >= self.step.lines().max(USUAL_STEP) + KEPT
    }

    pub fn note_frame(&mut self, lines: u32, is_turning: bool) {
        // The frame that comes to the dock is as dear as the turn's others.
        let was_turning = core::mem::replace(&mut self.was_turning, is_turning);
        self.frame[usize::from(was_turning || is_turning)].note(lines);
    }

    /// Calls `step` until it returns `false`, or the lines that are `left` will not do for another.
    #[inline(always)]
    pub fn take(&mut self, left: impl Fn() -> u32, mut step: impl FnMut() -> bool) {
        let (mut before, mut longest) = (left(), 0);
        self.waited += 1;
        if self.waited > LONGEST_WAIT {
            // One step that no frame can hold must not keep the short ones waiting for long.
            self.step = Longest::default();
        }
        while self.fits(before) || self.waited > LONGEST_WAIT {
            self.waited = 0;
            let has_more = step();
            let after = left();
            longest = longest.max(before.saturating_sub(after));
            before = after;
            if !has_more || before < longest + KEPT {
                break;
            }
        }
        self.step.note(longest);
    }
}
