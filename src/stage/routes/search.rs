//! Sharing the finders out among the errands, in slices of time.

use super::Routes;
use super::errand::{Errand, State};
use crate::Event;
use crate::path::{Follower, MIN_BUDGET, Obstruction, PathError, STOREYS_OVERRUN, Search, Site};
use crate::space::WorldPos;
use crate::stage::actors::{Command, Goal};
use crate::tactics::Hitbox;

/// Cycles that are left for handing a route over, and for the rest of the frame's commit.
const MARGIN: u32 = 8_000;
/// The most that it takes to begin a search, and what each box or solid actor adds to that.
const BEGIN: u32 = 48_000;
const EACH_OBSTRUCTION: u32 = 900;
/// The host has no frame to measure, so each tick gives the searches what a light one would spare.
#[cfg(not(gba))]
const HOST_SPARE: u32 = 160_000;
/// After this many ticks with no time to spare, the searches take a slice all the same.
#[cfg(gba)]
const LONGEST_WAIT: u8 = 30;

impl Routes<'_> {
    /// What a tick does for the searches, which is all that they get on the host.
    #[inline(always)]
    pub(super) fn search_in_tick(&mut self) {
        #[cfg(not(gba))]
        for _ in 0..4 {
            // A beginning and a slice for each of two errands.
            if self.shared.has_work {
                self.search(HOST_SPARE / 2 + self.cost_of_beginning());
            }
        }
        #[cfg(gba)]
        if self.shared.has_work {
            self.shared.starved += 1;
            if self.shared.starved >= LONGEST_WAIT {
                self.shared.starved = 0;
                self.search(MIN_BUDGET + STOREYS_OVERRUN + self.cost_of_beginning());
            }
        }
    }

    fn cost_of_beginning(&self) -> u32 {
        let mut boxes = 0;
        self.actors.boxes.for_each(|_| boxes += 1);
        BEGIN + MARGIN + boxes * EACH_OBSTRUCTION
    }

    /// Does one piece of work that fits in `cycles`. Returns whether there may be another.
    #[inline(never)]
    pub(super) fn search(&mut self, cycles: u32) -> bool {
        // The near finder comes first, so that one long search holds nobody else up.
        let order = [
            State::Searching,
            State::Due,
            State::SearchingFar,
            State::DueFar,
        ];
        let Some(slot) = order.into_iter().find_map(|state| self.next_in(state)) else {
            self.shared.has_work = self
                .errands
                .iter()
                .any(|it| !matches!(it.state, State::Free | State::Walking));
            return false;
        };
        let state = self.errands[slot].state;
        let may_overrun = state == State::SearchingFar || self.shared.finder.may_overrun();
        let budget = cycles.saturating_sub(MARGIN + if may_overrun { STOREYS_OVERRUN } else { 0 });
        // Such a search only estimates its time, so it goes in short slices, with a look at the clock between.
        #[cfg(gba)]
        let budget = if may_overrun {
            budget.min(MIN_BUDGET)
        } else {
            budget
        };
        let is_a_beginning = matches!(state, State::Due | State::DueFar);
        if if is_a_beginning {
            cycles < self.cost_of_beginning()
        } else {
            budget < MIN_BUDGET
        } {
            return false;
        }
        self.shared.starved = 0;
        let result = match state {
            State::Due => self.begin(slot),
            State::Searching => self.resume(slot, budget),
            _ => self.search_far(slot, budget),
        };
        if let Err(error) = result {
            self.recover(slot, error);
        }
        true
    }

    /// The next errand in a state whose actor is ready for a route, taking them in turn.
    fn next_in(&self, state: State) -> Option<usize> {
        let (count, turn) = (self.errands.len(), self.shared.turn + 1);
        (turn..count).chain(0..turn.min(count)).find(|&slot| {
            let errand = &self.errands[slot];
            errand.state == state && {
                let motion = &self.actors.states[usize::from(errand.number)].motion;
                let has_begun = matches!(state, State::Searching | State::SearchingFar);
                motion.is_on_errand()
                    && !motion.is_knocked_back()
                    && (has_begun || !motion.body.is_airborne())
            }
        })
    }

    /// Gives a finder to an errand. One that has lost its claim to it meanwhile is due again.
    fn claim(&mut self, slot: usize, [due, searching]: [State; 2]) {
        let others = self.errands.iter_mut().filter(|it| it.state == searching);
        others.for_each(|it| it.state = due);
        self.errands[slot].state = searching;
    }

    fn begin(&mut self, slot: usize) -> Result<(), PathError> {
        self.claim(slot, [State::Due, State::Searching]);
        self.shared.turn = slot;
        let Errand { number, stop, .. } = self.errands[slot];
        let stop = stop.filter(|&stop| self.has_stop_after(slot, stop));
        let aim = stop
            .and_then(|stop| self.journeys[slot].stop(stop.into()))
            .or(self.goal_of(slot));
        let aim = aim.ok_or(PathError::GoalBlocked)?;
        self.errands[slot].aim = aim;
        self.gather_obstructions(slot);
        let (number, shared) = (usize::from(number), &mut *self.shared);
        let site = Site {
            terrain: self.terrain,
            obstructions: &shared.obstructions,
        };
        let walker = self.actors.states[number].motion.body.walker();
        shared
            .finder
            .start_on(&site, walker, self.actors.sprites[number].position, aim)
    }

    /// Lists the boxes, and perhaps the solid actors, that a search may meet. Whatever is on its goal
    /// is left out, so that the route leads up to that.
    fn gather_obstructions(&mut self, slot: usize) {
        let Errand {
            number,
            aim,
            avoids_actors,
            goal,
            ..
        } = self.errands[slot];
        let (actors, list) = (&*self.actors, &mut self.shared.obstructions);
        let (own, walker) = (
            actors.hitbox(number.into()),
            actors.states[usize::from(number)].motion.body.walker(),
        );
        list.clear();
        let candidates = if avoids_actors {
            actors.live
        } else {
            actors.boxes
        };
        candidates.for_each(|other| {
            let (is_box, slot) = (actors.boxes.contains(other), usize::from(other));
            if other == number || !(is_box || actors.is_solid(slot)) {
                return;
            }
            let theirs = actors.hitbox(slot);
            let is_the_goal = theirs.overlaps(&Hitbox {
                foot: aim,
                radius: 1,
                ..own
            }) || goal == Goal::Actor(actors.id_of(slot));
            if is_the_goal || !theirs.foot.is_within(own.foot, 46 * 16) {
                return;
            }
            let half = match is_box {
                true => [0, 1]
                    .map(|axis| i32::from(actors.states[slot].playing.header.box_size[axis]) << 7),
                false => [i32::from(theirs.radius) << 8; 2],
            };
            let WorldPos { x, y, z } = theirs.foot;
            // With no room left, the route goes through it, and is searched again when it is blocked.
            let _ = list.push(Obstruction::new(
                [x, y, z].map(|at| at.to_bits()),
                half,
                theirs.height,
                walker,
            ));
        });
    }

    fn resume(&mut self, slot: usize, budget: u32) -> Result<(), PathError> {
        let shared = &mut *self.shared;
        let site = Site {
            terrain: self.terrain,
            obstructions: &shared.obstructions,
        };
        if shared.finder.resume_on(&site, budget)? == Search::Done {
            let errand = &mut self.errands[slot];
            (errand.state, errand.age, errand.avoids_actors) = (State::Walking, 0, false);
            let motion = &mut self.actors.states[usize::from(errand.number)].motion;
            let follower = Follower::new(shared.finder.route()?, motion.speed());
            motion.set_command(Command::Route(follower.on_errand()));
        }
        Ok(())
    }

    fn search_far(&mut self, slot: usize, budget: u32) -> Result<(), PathError> {
        let (number, goal) = (usize::from(self.errands[slot].number), self.goal_of(slot));
        let has_begun = self.errands[slot].state == State::SearchingFar;
        self.claim(slot, [State::DueFar, State::SearchingFar]);
        let finder = self.long_finder.as_deref_mut().ok_or(PathError::NoSearch)?;
        if !has_begun {
            let (walker, from) = (
                self.actors.states[number].motion.body.walker(),
                self.actors.sprites[number].position,
            );
            finder.start(
                self.terrain,
                walker,
                from,
                goal.ok_or(PathError::GoalBlocked)?,
            )?;
        } else if finder.resume(self.terrain, budget)? == Search::Done {
            self.journeys[slot] = finder.journey()?;
            (self.errands[slot].stop, self.errands[slot].state) = (Some(0), State::Due);
        }
        Ok(())
    }

    /// Tries whatever else there is to try after a search has failed.
    fn recover(&mut self, slot: usize, error: PathError) {
        let goal = self.goal_of(slot).unwrap_or_default();
        let errand = &mut self.errands[slot];
        let position = self.actors.sprites[errand.number.into()].position;
        let may_be_further = matches!(
            error,
            PathError::OutsideWindow
                | PathError::Unreachable
                | PathError::TooFar
                | PathError::TooManyFloors
        );
        if errand.state == State::SearchingFar {
            self.finish(slot, Event::Stopped);
        } else if core::mem::take(&mut errand.avoids_actors) {
            // They may yet move, or give way.
            errand.state = State::Due;
        } else if may_be_further
            && self.long_finder.is_some()
            && (errand.stop.is_none() || errand.fail(position, goal))
        {
            (errand.state, errand.stop) = (State::DueFar, None);
        } else {
            self.finish(slot, Event::Stopped);
        }
    }
}
