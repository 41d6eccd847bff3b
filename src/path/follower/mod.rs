//! Walks a route at an even speed.
//!
//! The way is a chain of short straight legs. Within a leg a tick is two additions; the terrain is
//! looked at only when a leg begins. Distances here are the bits of an [`Fx`].
//!
//! That holds while the actor is where the route thinks it is. Once it has jumped, or something has
//! moved it aside, the follower *steers*: it walks the body after its place on the route by the
//! rules of collision, until the two are together again.

mod steering;
mod straights;

use super::area::Area;
use super::route::{MAX_RUNS, Route};
use crate::motion::{Body, Stance};
use crate::space::{Facing, Fx, SubCell, WorldPos, WorldVec};
use crate::terrain::{CELL_SHIFT, SUB_CELL_SHIFT, Terrain, bits, limit, swept_cells};

const STEP: i32 = 1 << SUB_CELL_SHIFT;
/// 1/√2 and 1, with eight bits of fraction.
const DIAGONAL: i32 = 181;
const UNIT: i32 = 256;
/// The speed that an actor has at first, in the bits of an [`Fx`].
pub(crate) const USUAL_SPEED: i32 = 192;

/// What a [`Follower`] has done in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// It is on its way.
    Walking,
    /// The foot is exactly on the goal.
    Arrived,
    /// The way ahead has been closed. Search again, or keep advancing to wait until it opens.
    Blocked,
    /// It has walked all of a [partial](Route::is_partial) route.
    NeedsRest,
}

/// The next leg to begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Next {
    First,
    Step,
    End,
}

mod mode {
    /// It steers.
    pub const STEERS: u8 = 1;
    /// It may be on another level than the route is, so it tries each leg before it walks it.
    pub const TRIES_LEGS: u8 = 2;
    /// Someone else has made this tick's move for it.
    pub const MOVED: u8 = 4;
    /// The stage has found the route itself, and will look for another if this one fails.
    pub const ERRAND: u8 = 8;
    /// This leg is a short cut back to the route, so the next has another heading.
    pub const CUTS_ACROSS: u8 = 16;
    /// This leg may be several steps of a run.
    pub const LONG_LEG: u8 = 32;
}

/// An actor's place along a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Follower {
    /// What is left of this leg, and what a tick covers.
    left: u16,
    speed: u16,
    velocity: [i16; 2],
    /// The bits of [`mode`].
    mode: u8,
    next: Next,
    run: u8,
    steps_taken: u8,
    target: [i32; 2],
    heading: [i16; 2],
    facing: Option<Facing>,
    /// Ticks of steering since its place on the route last moved on.
    stalled: u8,
    /// Just under 65,536 over `speed`, since dividing is slow.
    slowness: u16,
    route: Route,
}

impl Follower {
    /// Sets out along `route` at `speed` world units a tick, which is kept within 0 to 8.
    pub fn new(route: Route, speed: Fx) -> Self {
        Self {
            left: 0,
            speed: limit(speed.to_bits(), 0, STEP) as u16,
            mode: 0,
            stalled: 0,
            velocity: [0; 2],
            target: [0; 2],
            heading: [0; 2],
            facing: None,
            next: Next::First,
            run: 0,
            steps_taken: 0,
            slowness: slowness(speed),
            route,
        }
    }

    /// Changes the speed, at once.
    pub fn set_speed(&mut self, speed: Fx) {
        self.speed = limit(speed.to_bits(), 0, STEP) as u16;
        self.slowness = slowness(speed);
        self.velocity = self.along(self.speed);
    }

    /// The same, marked as one that the stage has set going for `walk_to`.
    pub(crate) const fn on_errand(self) -> Self {
        Self {
            mode: self.mode | mode::ERRAND,
            ..self
        }
    }

    pub(crate) const fn is_on_errand(&self) -> bool {
        self.mode & mode::ERRAND != 0
    }

    /// The route that it was given.
    pub const fn route(&self) -> &Route {
        &self.route
    }

    /// The way that it is going, once it has moved.
    #[inline(always)]
    pub const fn facing(&self) -> Option<Facing> {
        self.facing
    }

    /// Moves the x and y of `pos` by one tick. Call [`Body::tick`] afterwards, for its height.
    ///
    /// Nothing else should move the actor along the ground meanwhile: search again if it has been.
    /// In a jump it is stopped by whatever would stop [`Body::walk`], and goes on once it can.
    #[inline(always)]
    pub fn advance(&mut self, pos: &mut WorldPos, body: &Body, terrain: &Terrain<'_>) -> Progress {
        if self.mode & mode::STEERS != 0 || matches!(body.stance, Stance::Jumping) {
            core::hint::cold_path();
            return self.steer(pos, body, terrain);
        }
        self.glide(pos, body, terrain)
    }

    /// Moves a point along the route by a tick.
    #[inline(always)]
    fn glide(&mut self, pos: &mut WorldPos, body: &Body, terrain: &Terrain<'_>) -> Progress {
        if self.left <= self.speed {
            return self.turn(pos, body, terrain);
        }
        self.left -= self.speed;
        shift(pos, self.velocity);
        Progress::Walking
    }

    /// Takes, in advance, up to `most` ticks that would only go straight on within the cell of
    /// `pos`. Returns how many, and the movement that the caller owes `pos` for each.
    pub(crate) fn coast(&mut self, pos: &WorldPos, most: u8) -> (u8, [i16; 2]) {
        let mut room = if self.is_steering() {
            0
        } else {
            i32::from(self.left) - 1
        };
        for (at, velocity) in [pos.x, pos.y].into_iter().zip(self.velocity) {
            if velocity != 0 {
                room = room.min(
                    if velocity < 0 {
                        at.to_bits()
                    } else {
                        !at.to_bits()
                    } & 0xFFF,
                );
            }
        }
        // Rounding down, and taking a diagonal for a straight line, can only stop it early.
        let ticks = ((room.max(0) * i32::from(self.slowness)) >> 16).min(most.into());
        self.left -= ticks as u16 * self.speed;
        (ticks as u8, self.velocity)
    }

    /// Takes back ticks of coasting that were not used, and any steps after the one that it is on.
    pub(crate) fn give_back(&mut self, ticks: u8) {
        // One that steers has been coasting beside the route, and its place there has not moved.
        if !self.is_steering() {
            self.left += u16::from(ticks) * self.speed;
        }
        if self.mode & mode::LONG_LEG != 0 {
            self.shorten_leg();
        }
    }

    /// Ends this leg, and spends the rest of the tick on the next.
    #[inline(never)]
    fn turn(&mut self, pos: &mut WorldPos, body: &Body, terrain: &Terrain<'_>) -> Progress {
        let mut spare = self.speed - self.left;
        // A drop is finished before the next leg, which might lead under something.
        let waits =
            matches!(body.stance, Stance::Falling | Stance::Perched) && self.waits_aloft(body);
        loop {
            if self.next != Next::First {
                [pos.x, pos.y] = [Fx::from_bits(self.target[0]), Fx::from_bits(self.target[1])];
            }
            self.left = 0;
            if waits {
                return Progress::Walking;
            }
            if let Err(stop) = self.begin_leg(pos, body, terrain) {
                return stop;
            }

            if self.left > spare {
                self.left -= spare;
                shift(pos, self.along(spare));
                return Progress::Walking;
            }
            spare -= self.left;
        }
    }

    #[cold]
    fn waits_aloft(&mut self, body: &Body) -> bool {
        // A route from a ledge or from the air may start on another storey than the body comes to.
        if self.next == Next::First {
            self.mode |= mode::TRIES_LEGS;
        }
        body.stance == Stance::Falling || self.left != 0
    }

    #[inline(always)]
    fn begin_leg(
        &mut self,
        pos: &WorldPos,
        body: &Body,
        terrain: &Terrain<'_>,
    ) -> Result<(), Progress> {
        while self.next == Next::Step && usize::from(self.run) < MAX_RUNS {
            let run = self.route.runs[usize::from(self.run)];
            if self.steps_taken == run.steps() {
                // Only the first run can be empty and yet have others after it.
                self.run = if run.steps() == 0 && self.run != 0 {
                    MAX_RUNS as u8
                } else {
                    self.run + 1
                };
                self.steps_taken = 0;
                continue;
            }
            let (x, y) = run.direction().step();
            let target = [
                self.target[0] + i32::from(x) * STEP,
                self.target[1] + i32::from(y) * STEP,
            ];
            self.aim(target, pos, body, terrain)?;
            let (unit, length) = if x != 0 && y != 0 {
                (DIAGONAL, STEP * UNIT / DIAGONAL)
            } else {
                (UNIT, STEP)
            };
            if self.steps_taken == 0 || self.mode & mode::CUTS_ACROSS != 0 {
                self.mode &= !mode::CUTS_ACROSS;
                self.heading = [x * unit as i16, y * unit as i16];
                self.velocity = self.along(self.speed);
                self.facing = Some(run.direction());
            }
            self.left = length as u16;
            self.steps_taken += 1;
            return Ok(());
        }
        self.begin_end_leg(pos, body, terrain)
    }

    /// The legs to the first node and from the last, which may lie at any angle.
    #[inline(never)]
    fn begin_end_leg(
        &mut self,
        pos: &WorldPos,
        body: &Body,
        terrain: &Terrain<'_>,
    ) -> Result<(), Progress> {
        let Route {
            first,
            goal,
            direct,
            partial,
            ..
        } = self.route;
        let (target, next) = match self.next {
            // Having left the route, it may have come to the goal's place on another storey.
            Next::End
                if self.mode & mode::TRIES_LEGS != 0
                    && goal.z.to_bits().abs_diff(body.floor().to_bits()) >> 8
                        > u32::from(body.walker().height)
                    && body.stance == Stance::Standing
                    && !self.is_steering() =>
            {
                return Err(Progress::Blocked);
            }
            Next::End => return Err(Progress::Arrived),
            Next::Step if partial => return Err(Progress::NeedsRest),
            Next::First if !direct => (first.map(|at| i32::from(at) << 8), Next::Step),
            _ => ([goal.x.to_bits(), goal.y.to_bits()], Next::End),
        };
        let from = [pos.x.to_bits(), pos.y.to_bits()];
        let [x, y] = [0, 1].map(|axis| target[axis].saturating_sub(from[axis]));
        // The actor is not where the route began.
        if x.unsigned_abs().max(y.unsigned_abs()) > 4 * STEP as u32 {
            return Err(Progress::Blocked);
        }

        // Most routes start and end on a node, and standing still is never blocked.
        if x | y == 0 && self.mode & mode::TRIES_LEGS == 0 && !terrain.stacks.has_switches {
            self.target = target;
        } else {
            self.aim(target, pos, body, terrain)?;
        }
        self.next = next;
        self.mode &= !mode::CUTS_ACROSS;
        if x | y != 0 {
            self.head_along([x, y]);
            // A last shuffle onto the goal is no reason to turn.
            if self.left > STEP as u16 || self.facing.is_none() {
                self.facing = Facing::along(WorldVec {
                    x: Fx::from_bits(x),
                    y: Fx::from_bits(y),
                    z: Fx::ZERO,
                });
            }
        }
        Ok(())
    }

    /// Makes a leg of a vector that is not zero.
    #[inline(never)]
    fn head_along(&mut self, [x, y]: [i32; 2]) {
        // Roots and division are slow, and most of these legs are along an axis.
        if x == 0 || y == 0 {
            self.left = (x + y).unsigned_abs() as u16;
            self.heading = [x, y].map(|part| (part.signum() * UNIT) as i16);
            self.velocity = self.along(self.speed);
            return;
        }
        self.left = ((x * x + y * y) as u32).isqrt() as u16;
        let length = i32::from(self.left);
        self.heading = [(x * UNIT / length) as i16, (y * UNIT / length) as i16];
        self.velocity = self.along(self.speed);
    }

    /// A movement of `distance` along this leg. It rounds towards zero, so it never overshoots.
    #[inline(always)]
    fn along(&self, distance: u16) -> [i16; 2] {
        let ([x, y], distance) = (self.heading, i32::from(distance));
        [
            (i32::from(x) * distance / UNIT) as i16,
            (i32::from(y) * distance / UNIT) as i16,
        ]
    }

    /// Takes `target` as the leg's end, unless something now stands in the way.
    #[inline(always)]
    fn aim(
        &mut self,
        target: [i32; 2],
        pos: &WorldPos,
        body: &Body,
        terrain: &Terrain<'_>,
    ) -> Result<(), Progress> {
        const MARKS: u32 =
            bits::BLOCKED | bits::OCCUPIED | bits::DECK_BLOCKED | bits::DECK_OCCUPIED;
        let reach = body.walker().reach();
        let cells = |from: Fx, to| swept_cells(from.to_bits(), to, reach);
        let seen = terrain.raw_of_all(cells(pos.x, target[0]), cells(pos.y, target[1]));
        if (seen & MARKS != 0 || terrain.has_sub_cells)
            && self.is_blocked(target, pos, body, terrain)
        {
            return Err(Progress::Blocked);
        }
        // Where no cell has details there is one level, and a step between nodes is as it was found.
        let is_doubtful = match seen & bits::DETAIL {
            0 => {
                self.mode & mode::TRIES_LEGS != 0
                    && (self.next != Next::Step || body.stance != Stance::Standing)
            }
            _ => self.mode & mode::TRIES_LEGS != 0 || terrain.stacks.has_switches,
        };
        if is_doubtful {
            self.try_leg(target, pos, body, terrain)?;
        }
        self.target = target;
        Ok(())
    }

    /// Whether the leg newly covers anything closed, or takes the foot into a closed cell.
    #[inline(never)]
    fn is_blocked(
        &self,
        target: [i32; 2],
        pos: &WorldPos,
        body: &Body,
        terrain: &Terrain<'_>,
    ) -> bool {
        let (from, reach) = ([pos.x.to_bits(), pos.y.to_bits()], body.walker().reach());
        let here = Area::around(from, reach);
        let swept = here.joined(Area::around(target, reach));
        let cell_of = |point: [i32; 2]| [point[0] >> CELL_SHIFT, point[1] >> CELL_SHIFT];
        let is_own = |cell| cell == cell_of(from) || cell == self.route.home.map(i32::from);
        let covered = here.cells();
        for y in swept.first[1] >> 1..(swept.last[1] >> 1) + 1 {
            for x in swept.first[0] >> 1..(swept.last[0] >> 1) + 1 {
                let is_new =
                    !is_own([x, y]) && (!covered.contains(x, y) || [x, y] == cell_of(target));
                let has_quarters = terrain.has_blocked_quarter(x, y);
                if !has_quarters && (!is_new || terrain.raw(x, y) <= bits::HEIGHT) {
                    continue;
                }
                let Some(floor) = body.floor_beside([x, y], body.standing_height(*pos), terrain)
                else {
                    continue;
                };
                let closes = |quarter: i32| {
                    let (x, y) = (x * 2 + (quarter & 1), y * 2 + (quarter >> 1));
                    swept.contains(x, y)
                        && !here.contains(x, y)
                        && terrain
                            .is_sub_cell_blocked(SubCell::new(x as i16, y as i16), floor.level)
                };
                if is_new && floor.flags & (bits::BLOCKED | bits::OCCUPIED) != 0
                    || has_quarters && (0..4).any(closes)
                {
                    return true;
                }
            }
        }
        false
    }
}

#[inline(always)]
const fn shift(pos: &mut WorldPos, [x, y]: [i16; 2]) {
    pos.x = Fx::from_bits(pos.x.to_bits().wrapping_add(x as i32));
    pos.y = Fx::from_bits(pos.y.to_bits().wrapping_add(y as i32));
}

fn slowness(speed: Fx) -> u16 {
    const fn of(speed: i32) -> u16 {
        (0xFFFF / (limit(speed, 0, STEP) as u32 + 1)) as u16
    }
    match speed.to_bits() {
        USUAL_SPEED => const { of(USUAL_SPEED) },
        speed => of(speed),
    }
}
