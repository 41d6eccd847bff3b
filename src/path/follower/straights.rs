//! Coasting along several steps of a route at once, where they are straight and the ground is plain.
//!
//! The follower then goes exactly where it would a step at a time, but does not look at the terrain on
//! the way. So whoever changes that must first take the ticks back.

use super::{Follower, Next, STEP, UNIT, mode};
use crate::motion::Body;
use crate::space::{Fx, WorldPos};
use crate::terrain::{Terrain, bits, swept_cells};

/// The most steps that are added to a leg. More would mostly be taken back in a crowd.
const MOST_STEPS: u8 = 6;

impl Follower {
    /// As [`Self::coast`], if there are such steps ahead.
    #[inline(always)]
    pub(crate) fn coast_far(
        &mut self,
        pos: &WorldPos,
        body: &Body,
        terrain: &Terrain<'_>,
    ) -> Option<(u8, [i16; 2])> {
        if self.next != Next::Step
            || self.steps_taken == 0
            || self.mode & !(mode::ERRAND | mode::LONG_LEG) != 0
        {
            return None;
        }
        match self.route.runs.get(usize::from(self.run))?.steps() - self.steps_taken {
            0 => None,
            steps => self.lengthen_leg(steps.min(MOST_STEPS), pos, body.walker().reach(), terrain),
        }
    }

    #[inline(never)]
    fn lengthen_leg(
        &mut self,
        steps: u8,
        pos: &WorldPos,
        reach: i32,
        terrain: &Terrain<'_>,
    ) -> Option<(u8, [i16; 2])> {
        if !self.is_along_an_axis() || i32::from(self.left) > STEP || terrain.has_sub_cells {
            return None;
        }
        let target = self.moved_on(steps.into());
        let cells = |from: Fx, to| swept_cells(from.to_bits(), to, reach);
        if !terrain.is_bare_at(
            cells(pos.x, target[0]),
            cells(pos.y, target[1]),
            pos.z.to_bits() >> 8,
            // The search has seen to it that the route crosses none.
            bits::FENCE_EAST | bits::FENCE_SOUTH,
        ) {
            return None;
        }
        self.target = target;
        (self.steps_taken, self.mode) = (self.steps_taken + steps, self.mode | mode::LONG_LEG);
        self.left += STEP as u16 * u16::from(steps);
        let ticks = (((u32::from(self.left) - 1) * u32::from(self.slowness)) >> 16).min(255) as u16;
        self.left -= ticks * self.speed;
        Some((ticks as u8, self.velocity))
    }

    /// Has the leg end with the step that it is on.
    #[inline(never)]
    pub(super) fn shorten_leg(&mut self) {
        self.mode &= !mode::LONG_LEG;
        while self.is_along_an_axis() && self.next == Next::Step && i32::from(self.left) > STEP {
            self.left -= STEP as u16;
            self.target = self.moved_on(-1);
            self.steps_taken -= 1;
        }
    }

    #[inline(always)]
    const fn is_along_an_axis(&self) -> bool {
        self.heading[0] == 0 || self.heading[1] == 0
    }

    /// The leg's end, so many steps further along that axis.
    #[inline(always)]
    fn moved_on(&self, steps: i32) -> [i32; 2] {
        let by = |part: i16| i32::from(part) * steps * (STEP / UNIT);
        [
            self.target[0] + by(self.heading[0]),
            self.target[1] + by(self.heading[1]),
        ]
    }
}
