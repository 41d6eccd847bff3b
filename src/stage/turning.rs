//! Going from dock to dock: by the baked views between, or through black.

use crate::space::{Dock, Turn};

/// The most ticks in a quarter turn of up to 12 views.
const TURN_TICKS: u32 = 24;
/// A new view is written in one frame and its sprites are cut in the one before, so views that
/// lasted a single tick would bring both costs together.
const SHORTEST_HOLD: u32 = 2;
/// With fewer views in a quarter turn, a fade looks better.
const FEWEST_STEPS: u8 = 4;
/// The most turns that can wait.
const QUEUE: i8 = 4;

/// What a tick of a turn asks of the stage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// Nothing.
    Holding,
    /// To fade towards black, since the map has no views to turn by.
    Darkening,
    /// To show the next view.
    Stepped,
    /// To show the next dock, and say so.
    Arrived(Dock),
}

/// The turn under way, and those that wait.
pub(super) struct Turning {
    /// The dock that the camera is at, or is leaving.
    from: Dock,
    /// Turns to make after the present one; negative to the left.
    queued: i8,
    /// The turn under way, and its steps so far.
    current: Option<(Turn, u8)>,
    /// The stage's clock when a turn last moved on by a view.
    stepped_at: u32,
}

impl Turning {
    pub const AT_REST: Self = Self {
        from: Dock::new(0),
        queued: 0,
        current: None,
        stepped_at: u32::MAX / 2,
    };

    /// Opposite turns cancel.
    pub fn queue(&mut self, turn: Turn) {
        let change = if turn == Turn::Left { -1 } else { 1 };
        self.queued = (self.queued + change).clamp(-QUEUE, QUEUE);
    }

    #[inline(always)]
    pub fn is_busy(&self) -> bool {
        self.current.is_some() || self.queued != 0
    }

    /// Goes to a dock at once, and forgets every turn.
    pub fn jump_to(&mut self, dock: Dock) {
        (self.from, self.queued, self.current) = (dock, 0, None);
    }

    /// The view to show of a map that has `steps` in a quarter turn.
    pub fn view_number(&self, steps: u8) -> u8 {
        let dock = self.from.index() * steps;
        match self.current {
            // The map may have changed, in the middle of the turn, to one with fewer steps.
            Some((_, step)) if step == 0 || step >= steps => dock,
            Some((Turn::Left, step)) if dock == 0 => 4 * steps - step,
            Some((Turn::Left, step)) => dock - step,
            Some((Turn::Right, step)) => dock + step,
            None => dock,
        }
    }

    /// Every view is held equally long, and so is a dock between two turns.
    pub fn tick(&mut self, clock: u32, steps: u8, is_black: bool) -> Progress {
        if self.current.is_none() && self.queued != 0 {
            self.current = Some((
                if self.queued < 0 {
                    Turn::Left
                } else {
                    Turn::Right
                },
                0,
            ));
            self.queued -= self.queued.signum();
        }
        let Some((turn, step)) = self.current else {
            return Progress::Holding;
        };
        if steps >= FEWEST_STEPS {
            // A view is held for `TURN_TICKS / steps`, rounded down; this spares a division.
            let held = clock.wrapping_sub(self.stepped_at).min(TURN_TICKS);
            if held < SHORTEST_HOLD || (held + 1) * u32::from(steps) <= TURN_TICKS {
                return Progress::Holding;
            }
            self.stepped_at = clock;
            if step + 1 < steps {
                self.current = Some((turn, step + 1));
                return Progress::Stepped;
            }
        } else if !is_black {
            return Progress::Darkening;
        }
        (self.from, self.current) = (self.from.turned(turn), None);
        Progress::Arrived(self.from)
    }
}
