//! Where the camera looks.

use super::actors::{ActorId, Actors};
use crate::space::{Fx, Projection, ScreenPos, ViewPos, WorldPos, WorldVec};

/// Where on screen the camera holds its focus: low enough to centre someone standing there.
const FOCUS: ScreenPos = ScreenPos::new(120, 92);

/// The camera looks at `target + lag`, and the lag dies away. So it glides to a new target, yet
/// holds a walker exactly still on screen, without the shimmer of two roundings.
#[derive(Default)]
pub(super) struct Camera {
    followed: Option<ActorId>,
    target: WorldPos,
    lag: WorldVec,
    /// The view pixel at the screen's top-left corner.
    corner: ViewPos,
}

impl Camera {
    #[inline(always)]
    pub fn corner(&self) -> ViewPos {
        self.corner
    }

    /// Starts a glide to `target`, where the actor that it is to follow, if any, now is.
    pub fn glide_to(&mut self, target: WorldPos, followed: Option<ActorId>) {
        self.lag = self.target + self.lag - target;
        (self.target, self.followed) = (target, followed);
    }

    /// Ends a glide at once.
    pub fn snap(&mut self, actors: &Actors, projection: Projection) {
        self.track_followed(actors);
        self.lag = WorldVec::ZERO;
        self.aim(projection);
    }

    #[inline(always)]
    pub fn tick(&mut self, actors: &Actors, projection: &Projection) {
        if self.followed.is_none() && self.lag == WorldVec::ZERO {
            return;
        }
        self.track_followed(actors);
        let lag = &mut self.lag;
        for part in [&mut lag.x, &mut lag.y, &mut lag.z] {
            // An eighth in each tick, but no less than a third of a pixel, so that it ends.
            let left = part.to_bits();
            let step = (left.saturating_abs() >> 3)
                .max(85)
                .min(left.saturating_abs());
            *part = Fx::from_bits(left - step * left.signum());
        }
        self.aim(*projection);
    }

    fn track_followed(&mut self, actors: &Actors) {
        let Some(actor) = self.followed else {
            return;
        };
        let Some(mut position) = actors.position(actor) else {
            return;
        };
        // The camera stays down during a jump, and takes changes of height gently.
        let before = self.target.z;
        if actors.is_airborne(actor.number() as u8) {
            position.z = position.z.min(before);
        }
        self.lag.z = self.lag.z.wrapping_add(before.wrapping_sub(position.z));
        self.target = position;
    }

    /// Finds the screen's corner in the view that `projection` gives.
    pub fn aim(&mut self, projection: Projection) {
        let mut at = projection.project(self.target);
        if self.lag != WorldVec::ZERO {
            let lag = projection.project(WorldPos::default() + self.lag);
            at = ViewPos::new(at.x + lag.x, at.y + lag.y);
        }
        // Far beyond any map, but within the sixteen bits that a sprite's place has.
        let within = |pixel: i32| pixel.clamp(-30_000, 30_000);
        self.corner = ViewPos::new(within(at.x - FOCUS.x), within(at.y - FOCUS.y));
    }
}
