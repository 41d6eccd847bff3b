//! Ordering many boxes through a turn, where a new angle takes more than a frame has.
//!
//! The sorter then takes up only every second or third angle, a part in each frame. Meanwhile each
//! member is moved from its key's depth by as much as it last was, which is right for piles and all but
//! right for neighbours.
//!
//! ```text
//!   frame    a step         its tiles     a step     its tiles     a step
//!   sorter   turn, relink   relink        sort       rest          turn, relink …
//! ```

use super::memory::Boxes;
use crate::frame::is_before;
use crate::space::Projection;

/// So many members can be ordered from a new angle within a frame.
const FEW: u32 = 20;
/// The members whose neighbours are looked up in a frame, beside whatever else it does.
const A_FRAMES_WORTH: usize = 42;
/// The same in a frame that also turns the sorter, and in one that also sorts.
const WITH_THE_TURN: usize = 7;
const WITH_THE_SORT: usize = 15;

/// So many are looked up between two looks at the beam.
const AT_A_TIME: usize = 7;
/// From this scanline on, the rest of the frame is for its sprites.
const LAST_LINE: i32 = 96;
/// And from this one, there is no time for the sort itself.
const LAST_LINE_TO_SORT: i32 = 36;

/// How far behind the camera the order is.
#[derive(Clone, Copy)]
pub(super) struct Lag {
    /// The angle of the last frame, and whether a turn had just come to it.
    view: Option<Projection>,
    has_stepped: bool,
    /// The frames for which the sorter has been at work on its angle.
    frames: Option<u8>,
}

impl Boxes<'_> {
    /// Whether the order must start to lag.
    #[inline(always)]
    pub(super) fn lag_for(&self, is_a_step: bool) -> Option<Lag> {
        (is_a_step && self.memory.boxes.len() + self.memory.actors.len() > FEW).then_some(Lag {
            view: None,
            has_stepped: false,
            frames: None,
        })
    }

    /// Does a frame's part. If it leaves no lag, the rest must be done in this frame.
    #[inline(never)]
    pub(super) fn follow_the_turn(
        &mut self,
        projection: Projection,
        mut lag: Lag,
        is_a_step: bool,
    ) {
        // The camera has jumped.
        if !is_a_step && lag.view != Some(projection) {
            self.memory.changed = true;
            return self.find_all_depths(projection);
        }
        // The frame after a step begins by writing a whole screen of tiles.
        let has_time = is_a_step || !lag.has_stepped;
        if lag.frames.is_none() && has_time {
            self.turn_sorter(projection);
            lag.frames = Some(0);
        }
        (lag.view, lag.has_stepped) = (Some(projection), is_a_step);
        self.memory.lag = Some(lag);
        self.take_in_changes();
        let Some(frames) = lag.frames else {
            return;
        };
        // If very many are moving, it would never get ahead of them.
        let is_ready = self.memory.sorter.unlinked() <= WITH_THE_SORT || frames >= 8;
        let is_due = has_time && frames > 0 && is_ready;
        self.relink_in_time(match frames {
            0 => WITH_THE_TURN,
            _ => A_FRAMES_WORTH,
        });
        if is_due && (frames >= 8 || is_before(LAST_LINE_TO_SORT)) {
            self.find_all_depths(projection);
            self.memory.changed = true;
            self.sort();
            let is_behind = self.memory.sorter.projection() != projection;
            self.memory.lag = is_behind.then_some(Lag {
                frames: None,
                ..lag
            });
        } else {
            self.memory.lag = Some(Lag {
                frames: Some(frames + 1),
                ..lag
            });
        }
    }

    /// On the console it stops sooner if the frame is short of time, and the order lags a step longer.
    fn relink_in_time(&mut self, mut most: usize) {
        while most > 0 && self.memory.sorter.unlinked() > 0 && is_before(LAST_LINE) {
            let done = self.memory.sorter.relink_some(most.min(AT_A_TIME));
            self.memory.count(done);
            most = most.saturating_sub(AT_A_TIME);
        }
    }
}
