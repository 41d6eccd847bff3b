//! Following a route by the rules of collision, for a body that has left it.

use super::{Follower, Next, Progress, mode, shift};
use crate::motion::{Body, Stance};
use crate::space::{Fx, WorldPos, WorldVec, approximate_length};
use crate::terrain::Terrain;

impl Follower {
    /// Whether the body is apart from its place on the route.
    #[inline(always)]
    pub(crate) const fn is_steering(&self) -> bool {
        self.mode & mode::STEERS != 0
    }

    /// The body has been moved aside or held back, or the floor may have changed under the route.
    pub(crate) const fn stray(&mut self) {
        self.mode |= mode::STEERS | mode::TRIES_LEGS;
        // Going along a short cut again is not getting further.
        if self.mode & mode::CUTS_ACROSS != 0 {
            self.left = 0;
        }
    }

    /// Ticks since it last got any further.
    pub(crate) const fn stalled(&self) -> u8 {
        self.stalled
    }

    /// It has made a move that was not towards the route.
    pub(crate) const fn step_aside(&mut self) {
        self.stalled = self.stalled.saturating_add(1);
    }

    /// Starts counting those afresh.
    pub(crate) const fn forgive(&mut self) {
        self.stalled = 0;
    }

    /// The caller has made this tick's move, from [`Self::wanted_step`].
    pub(crate) const fn has_moved(&mut self) {
        self.mode |= mode::MOVED;
    }

    #[inline(never)]
    pub(super) fn steer(
        &mut self,
        pos: &mut WorldPos,
        body: &Body,
        terrain: &Terrain<'_>,
    ) -> Progress {
        self.stray();
        if self.mode & mode::MOVED != 0 {
            self.mode &= !mode::MOVED;
            return Progress::Walking;
        }
        let by = match self.wanted_step(*pos, 0, body, terrain) {
            Ok(by) => by,
            Err(end) => return end,
        };
        // The walk of a copy leaves the body to find its floor in its own tick.
        let mut walked = *pos;
        { *body }.walk(&mut walked, by, terrain);
        (pos.x, pos.y) = (walked.x, walked.y);
        // The rest of the leg is then walked blindly, so it must be clear at this height.
        if self.place(*pos) == *pos
            && body.stance != Stance::Jumping
            && try_walk(self.target, pos, body, terrain).is_ok()
        {
            self.mode &= !mode::STEERS;
        }
        Progress::Walking
    }

    /// This tick's step towards its place on the route, or how the route has ended. That place
    /// moves on only while it is at most `lead` ahead, in the bits of an [`Fx`].
    #[inline(never)]
    pub(crate) fn wanted_step(
        &mut self,
        pos: WorldPos,
        lead: i32,
        body: &Body,
        terrain: &Terrain<'_>,
    ) -> Result<WorldVec, Progress> {
        let mut place = self.place(pos);
        let length = |to: WorldVec| approximate_length(to.x.to_bits(), to.y.to_bits());
        let apart = length(place - pos);
        let progress = (apart <= lead).then(|| self.glide(&mut place, body, terrain));
        match progress {
            Some(Progress::Walking) => {
                (self.stalled, place) = (0, self.place(pos));
            }
            // In the air, the end of the route waits for the landing.
            _ if body.is_airborne() => {}
            Some(end) if apart == 0 => {
                self.mode &= !mode::STEERS;
                // Asked again with both feet on the route, it can tell a wrong storey.
                return Err(match self.glide(&mut place, body, terrain) {
                    Progress::Walking => end,
                    end => end,
                });
            }
            _ if self.stalled >= self.patience() => return Err(Progress::Blocked),
            _ => self.stalled += 1,
        }
        let (to, speed) = (place - pos, i32::from(self.speed));
        // A step along the route may be a little longer than that measure makes a tick's.
        Ok(match length(to) {
            far if far > speed + (speed >> 3) + 2 => {
                let share = (speed << 12) / far;
                let [x, y] = [to.x, to.y].map(|part| Fx::from_bits((part.to_bits() * share) >> 12));
                WorldVec { x, y, ..to }
            }
            _ => to,
        })
    }

    /// Moves its place to the end of the leg, and then along the route until that is `lead` from
    /// `pos` or has turned a corner. Returns the way there, unless it has yet to set out.
    #[inline(always)]
    pub(crate) fn look_ahead(
        &mut self,
        pos: &WorldPos,
        lead: i32,
        body: &Body,
        terrain: &Terrain<'_>,
    ) -> Option<[i32; 2]> {
        if self.next == Next::First {
            return None;
        }
        // Many strides are cut short, so each counts as one tick.
        self.stalled = self.stalled.saturating_add(1);
        let facing = self.facing;
        loop {
            self.left = 0;
            let [x, y] = self.target;
            let way = [x - pos.x.to_bits(), y - pos.y.to_bits()];
            let place = WorldPos {
                x: Fx::from_bits(x),
                y: Fx::from_bits(y),
                z: pos.z,
            };
            if approximate_length(way[0], way[1]) >= lead
                || self.facing != facing
                || self.begin_leg(&place, body, terrain).is_err()
            {
                return Some(way);
            }
            self.stalled = 0;
        }
    }

    /// Stops steering, and walks straight along the `way` that [`Self::look_ahead`] gave. The caller
    /// has found it open.
    pub(crate) fn cut_across(&mut self, way: [i32; 2]) {
        self.mode = self.mode & !(mode::STEERS | mode::MOVED) | mode::CUTS_ACROSS;
        if way != [0; 2] {
            self.head_along(way);
        }
    }

    /// Ticks of getting no further after which it gives up: time to go six cells.
    fn patience(&self) -> u8 {
        (u32::from(self.slowness) * 3 / 8).clamp(90, 255) as u8
    }

    /// Where on the route it should be, at the height of `pos`.
    fn place(&self, pos: WorldPos) -> WorldPos {
        if self.next == Next::First {
            return pos;
        }
        let [x, y] = self.target.map(Fx::from_bits);
        let mut place = WorldPos { x, y, z: pos.z };
        shift(&mut place, self.along(self.left).map(|part| -part));
        place
    }

    /// Tries a leg on a copy of the body. One that is not standing has to steer along it instead,
    /// from the next tick.
    #[inline(never)]
    pub(super) fn try_leg(
        &mut self,
        target: [i32; 2],
        pos: &WorldPos,
        body: &Body,
        terrain: &Terrain<'_>,
    ) -> Result<(), Progress> {
        if self.is_steering() {
            return Ok(());
        }
        try_walk(target, pos, body, terrain).map_err(|stance| match stance {
            Stance::Standing => Progress::Blocked,
            _ => {
                self.stray();
                Progress::Walking
            }
        })
    }
}

/// Walks a copy of the body straight to `target`. If something stops it, the error is its stance.
fn try_walk(
    target: [i32; 2],
    pos: &WorldPos,
    body: &Body,
    terrain: &Terrain<'_>,
) -> Result<(), Stance> {
    let [x, y] = target.map(Fx::from_bits);
    let by = [target[0] - pos.x.to_bits(), target[1] - pos.y.to_bits()];
    if body.has_level_way(pos, by, terrain) {
        return Ok(());
    }
    let (mut copy, mut at) = (*body, *pos);
    // The last leg's end may have taken it into a cell that it has not yet stood in.
    if !copy.is_airborne() {
        copy.tick(&mut at, terrain);
    }
    let by = WorldPos { x, y, ..at } - at;
    if copy.walk(&mut at, by, terrain) {
        Err(copy.stance)
    } else {
        Ok(())
    }
}
