//! One actor's errand, and what each tick makes of how it is going.

use super::Routes;
use crate::Event;
use crate::path::Progress;
use crate::space::{Facing, WorldPos};
use crate::stage::actors::{ActorId, Command, Goal};
use crate::tactics::Hitbox;
use crate::terrain::bits;

/// Routes in a row that may be blocked before it gives up.
const MOST_TRIES: u8 = 4;
/// It is next to an actor with this many world units between their bodies.
const NEXT_TO: u16 = 3;
/// It looks for a new route when an actor that it is after is this far from the old one's end, but
/// not more often than every so many ticks.
const STRAYED: u16 = 12;
const RETHINK_TICKS: u8 = 20;
/// It looks for the route to the next stop of a journey when it is this near to the present one.
const NEAR_A_STOP: u16 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Free,
    /// It waits for the near finder, has it, waits for the long-range one, or has that.
    Due,
    Searching,
    DueFar,
    SearchingFar,
    Walking,
}

#[derive(Clone, Copy)]
pub(super) struct Errand {
    pub goal: Goal,
    /// Where the present route was asked to end.
    pub aim: WorldPos,
    /// The least distance from its goal at which it has failed, in world units.
    nearest: u16,
    /// Its actor's slot.
    pub number: u8,
    pub state: State,
    /// The stop of its journey that it is making for, if it has one.
    pub stop: Option<u8>,
    /// Routes that have failed since it last got much nearer.
    pub tries: u8,
    /// The next search goes round solid actors too.
    pub avoids_actors: bool,
    /// Ticks on the present route.
    pub age: u8,
}

impl Errand {
    pub const NONE: Self = Self {
        state: State::Free,
        ..Self::new(0, Goal::Point(WorldPos::new(0, 0, 0)))
    };

    pub const fn new(number: usize, goal: Goal) -> Self {
        Self {
            goal,
            aim: WorldPos::new(0, 0, 0),
            nearest: u16::MAX,
            number: number as u8,
            state: State::Due,
            stop: None,
            tries: 0,
            avoids_actors: false,
            age: 0,
        }
    }

    /// Counts a failure at `position`. Returns whether to try again.
    pub fn fail(&mut self, position: WorldPos, goal: WorldPos) -> bool {
        let away = position.distance(goal).saturating_to_num::<u16>();
        if away.saturating_add(64) < self.nearest {
            (self.tries, self.nearest) = (0, away);
        }
        self.tries += 1;
        self.tries <= MOST_TRIES
    }
}

impl Routes<'_> {
    /// Ends the errands that are over, and marks those that need a new route.
    pub(super) fn review(&mut self) {
        for slot in 0..self.errands.len() {
            let errand = &mut self.errands[slot];
            let Some(actor) = self
                .actors
                .states
                .get(usize::from(errand.number))
                .filter(|_| errand.state != State::Free)
            else {
                continue;
            };
            // Most are simply walking to a point.
            let is_walking = matches!(actor.motion.command(), Command::Route(follower) if follower.is_on_errand() && !follower.is_steering());
            if !(is_walking
                && errand.state == State::Walking
                && errand.stop.is_none()
                && matches!(errand.goal, Goal::Point(_)))
            {
                self.review_one(slot);
            }
        }
    }

    /// The end of an errand, or `None` if that is an actor who has gone.
    pub(super) fn goal_of(&self, slot: usize) -> Option<WorldPos> {
        match self.errands[slot].goal {
            Goal::Point(point) => Some(point),
            Goal::Actor(other) => self.actors.position(other),
        }
    }

    pub(super) fn finish(&mut self, slot: usize, event: fn(ActorId) -> Event) {
        let number = usize::from(core::mem::replace(&mut self.errands[slot], Errand::NONE).number);
        self.actors.states[number].motion.set_command(Command::None);
        self.actors.report(number, event);
    }

    #[inline(never)]
    fn review_one(&mut self, slot: usize) {
        let Errand {
            number,
            state,
            aim,
            stop,
            ..
        } = self.errands[slot];
        let number = usize::from(number);
        let (position, motion) = (
            self.actors.sprites[number].position,
            &self.actors.states[number].motion,
        );
        if !motion.is_on_errand() {
            self.errands[slot] = Errand::NONE;
            return;
        } else if motion.is_knocked_back() {
            self.errands[slot].state = State::Walking;
            return;
        }
        let Some(goal) = self.goal_of(slot) else {
            return self.finish(slot, Event::Stopped);
        };
        if self.is_next_to_its_actor(slot) {
            if let Some(facing) = Facing::along(goal - position) {
                self.actors.face(number, facing);
            }
            return self.finish(slot, Event::Arrived);
        }
        let is_last_leg = !stop.is_some_and(|stop| self.has_stop_after(slot, stop));
        let is_after_an_actor = matches!(self.errands[slot].goal, Goal::Actor(_));
        let ended = match *motion.command() {
            Command::Waiting(ended) if state == State::Walking => ended,
            Command::Waiting(_) => return,
            // Its next route will start from where it is now.
            _ if state != State::Walking => {
                return self.actors.states[number]
                    .motion
                    .set_command(Command::Waiting(None));
            }
            Command::Route(ref follower)
                if is_last_leg
                    && follower.stalled() > 1
                    && self.is_beside_a_taken_goal(number, goal) =>
            {
                Some(Progress::Blocked)
            }
            _ => {
                let errand = &mut self.errands[slot];
                errand.age = errand.age.saturating_add(1);
                if !is_last_leg && is_near(position, aim, NEAR_A_STOP) {
                    self.next_leg(slot);
                } else if is_last_leg && errand.age >= RETHINK_TICKS && !is_near(goal, aim, STRAYED)
                {
                    self.make_due(slot);
                }
                return;
            }
        };
        match ended {
            Some(Progress::Arrived) if !is_last_leg => self.next_leg(slot),
            Some(Progress::Arrived) if !is_after_an_actor => self.finish(slot, Event::Arrived),
            Some(Progress::Blocked) if is_last_leg && self.is_beside_a_taken_goal(number, goal) => {
                self.finish(slot, Event::Arrived);
            }
            // It is as near as it can get to where the actor still is.
            Some(Progress::Arrived) if is_near(goal, aim, NEXT_TO) => {
                self.finish(slot, Event::Arrived)
            }
            Some(Progress::Blocked) if !self.errands[slot].fail(position, goal) => {
                self.finish(slot, Event::Stopped)
            }
            _ => {
                self.errands[slot].avoids_actors = ended == Some(Progress::Blocked);
                self.make_due(slot);
            }
        }
    }

    fn make_due(&mut self, slot: usize) {
        (self.errands[slot].state, self.shared.has_work) = (State::Due, true);
    }

    /// Whether its journey goes on after a stop, or is yet to be found from there.
    pub(super) fn has_stop_after(&self, slot: usize, stop: u8) -> bool {
        let journey = &self.journeys[slot];
        journey.is_partial() || journey.stop(usize::from(stop) + 1).is_some()
    }

    fn next_leg(&mut self, slot: usize) {
        self.make_due(slot);
        let errand = &mut self.errands[slot];
        errand.stop = errand
            .stop
            .map(|stop| stop + 1)
            .filter(|&stop| self.journeys[slot].stop(stop.into()).is_some());
    }

    fn is_next_to_its_actor(&self, slot: usize) -> bool {
        let Errand {
            goal: Goal::Actor(other),
            number,
            ..
        } = self.errands[slot]
        else {
            return false;
        };
        self.actors.number_of(other).is_some_and(|other| {
            let (own, theirs) = (self.actors.hitbox(number.into()), self.actors.hitbox(other));
            // On the two sides of a thin wall, they can be as close.
            own.is_level_with(&theirs)
                && own.foot.is_within(
                    theirs.foot,
                    u16::from(own.radius) + u16::from(theirs.radius) + NEXT_TO,
                )
                && !self.terrain.is_fenced_between(own.foot, theirs.foot)
        })
    }

    /// Whether an actor has been stopped by whoever or whatever stands on its goal.
    fn is_beside_a_taken_goal(&self, number: usize, goal: WorldPos) -> bool {
        let (own, cell) = (self.actors.hitbox(number), goal.cell());
        let floor = self.terrain.floor_near(cell.x.into(), cell.y.into(), goal);
        let mut is_taken = floor.is_some_and(|floor| floor.flags & bits::OCCUPIED != 0);
        let boxes = self.actors.boxes;
        boxes.for_each(|other| {
            is_taken |= self
                .actors
                .hitbox(other.into())
                .overlaps(&Hitbox { foot: goal, ..own })
        });
        is_taken && is_near(own.foot, goal, u16::from(own.radius) + 22)
    }
}

/// Whether two points are on one storey, and within `range` world units.
fn is_near(a: WorldPos, b: WorldPos, range: u16) -> bool {
    a.is_within(b, range) && a.z.to_bits().abs_diff(b.z.to_bits()) <= 20 << 8
}
