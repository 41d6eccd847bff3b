//! Where the camera looks.

mod framing;

pub use framing::CameraBounds;
use framing::Framing;

use super::actors::{ActorId, Actors, Event};
use crate::space::{Fx, Projection, ScreenPos, ViewPos, WorldPos, WorldVec, approximate_length};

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
    /// The bits of an [`Fx`] that a glide covers in a tick, or 0 for one that slows as it ends.
    pub speed: u16,
    /// The end of this glide is to be reported.
    pub reports_arrival: bool,
    /// The game has not yet said where to look.
    pub is_adrift: bool,
    pub framing: Framing,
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
        (self.reports_arrival, self.is_adrift) = (false, false);
    }

    /// The point that it looks at or is gliding to, and the actor that is there.
    pub fn target(&self) -> (WorldPos, Option<ActorId>) {
        (self.target, self.followed)
    }

    #[inline(always)]
    pub fn followed(&self) -> Option<ActorId> {
        self.followed
    }

    pub fn is_gliding(&self) -> bool {
        self.lag.x != 0 || self.lag.y != 0
    }

    /// Ends a glide at once.
    pub fn snap(&mut self, actors: &Actors, projection: Projection) {
        self.track_followed(actors);
        self.lag = WorldVec::ZERO;
        self.framing.centre();
        self.aim(projection);
    }

    #[inline(always)]
    pub fn tick(&mut self, actors: &mut Actors, projection: &Projection) {
        if self.followed.is_none()
            && self.lag == WorldVec::ZERO
            && !self.reports_arrival
            && !self.framing.is_on()
        {
            return;
        }
        self.track_followed(actors);
        if self.speed != 0 && self.is_gliding() {
            self.glide_evenly();
        } else {
            self.glide_gently();
        }
        if self.reports_arrival
            && self.lag.x == 0
            && self.lag.y == 0
            && (self.followed.is_some() || self.lag.z == 0)
        {
            self.reports_arrival = false;
            actors.events.push(Event::CameraArrived);
        }
        if self.framing.is_on() {
            self.framing
                .tick(self.followed.is_some() && !self.is_gliding());
        }
        self.aim(*projection);
    }

    #[inline(never)]
    fn glide_evenly(&mut self) {
        let far = i64::from(approximate_length(
            self.lag.x.to_bits() >> 1,
            self.lag.y.to_bits() >> 1,
        )) * 2
            + 1;
        let left = (far - i64::from(self.speed)).max(0);
        for part in [&mut self.lag.x, &mut self.lag.y, &mut self.lag.z] {
            *part = Fx::from_bits((i64::from(part.to_bits()) * left / far) as i32);
        }
    }

    #[inline(always)]
    fn glide_gently(&mut self) {
        let lag = &mut self.lag;
        for part in [&mut lag.x, &mut lag.y, &mut lag.z] {
            // An eighth in each tick, but no less than a third of a pixel, so that it ends.
            let left = part.to_bits();
            let step = (left.saturating_abs() >> 3)
                .max(85)
                .min(left.saturating_abs());
            *part = Fx::from_bits(left - step * left.signum());
        }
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
        let mut at = projection.project_quickly(self.target);
        if self.lag != WorldVec::ZERO {
            let lag = projection.project(WorldPos::default() + self.lag);
            at = ViewPos::new(at.x + lag.x, at.y + lag.y);
        }
        if self.framing.is_on() {
            at = self.framing.frame(at, self.target + self.lag, projection);
        }
        // Far beyond any map, but within the sixteen bits that a sprite's place has.
        let within = |pixel: i32| pixel.clamp(-30_000, 30_000);
        self.corner = ViewPos::new(within(at.x - FOCUS.x), within(at.y - FOCUS.y));
    }
}
