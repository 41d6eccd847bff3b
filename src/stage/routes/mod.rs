//! `walk_to`: the errands that actors are on, and the searches that they share.
//!
//! ```text
//!   Due ──► Searching ──► Walking ──► arrived
//!    ▲          │            │
//!    │          ▼            │ the way is blocked, the goal has moved, or a stop is near
//!    │      DueFar ──► SearchingFar
//!    └───────────────────────┘
//! ```
//!
//! A tick only decides which errands need a route. The searches run in the frame's spare time, one
//! near and one far at a time, and the errands take turns.

mod errand;
mod search;

use super::actors::{Actors, Command, Goal};
use super::extensions::Extension;
use crate::Error;
use crate::path::{Journey, LongFinder, Obstruction, PathFinder};
use crate::terrain::Terrain;
use errand::{Errand, State};

/// The most boxes and solid actors that one search goes round.
const OBSTRUCTIONS: usize = 160;

/// Room for `WALKERS` actors to [`walk_to`](crate::Actor::walk_to) somewhere at once: 22 KB, and 44
/// bytes each. With a `LONG` of 1 they also find ways across a whole map, for 47 KB and 144 bytes each
/// more. See [`Stage::enable_routes`](crate::Stage::enable_routes).
pub struct RouteMemory<const WALKERS: usize, const LONG: usize = 0> {
    shared: Shared,
    errands: [Errand; WALKERS],
    far: [(LongFinder, [Journey; WALKERS]); LONG],
}

struct Shared {
    /// The errand whose search began last.
    turn: usize,
    /// Ticks in which a search has waited and had no time.
    starved: u8,
    /// Some errand may be due or searching.
    has_work: bool,
    /// What the near search goes round, as it stood when that began.
    obstructions: heapless::Vec<Obstruction, OBSTRUCTIONS>,
    finder: PathFinder,
}

/// The tables, with the rest of what their work needs.
struct Routes<'a> {
    shared: &'a mut Shared,
    errands: &'a mut [Errand],
    long_finder: Option<&'a mut LongFinder>,
    journeys: &'a mut [Journey],
    actors: &'a mut Actors,
    terrain: &'a Terrain<'static>,
}

impl<const WALKERS: usize, const LONG: usize> RouteMemory<WALKERS, LONG> {
    /// With nobody on their way.
    pub const fn new() -> Self {
        const { assert!(LONG <= 1, "a stage has at most one long-range finder") };
        Self {
            shared: Shared {
                turn: 0,
                starved: 0,
                has_work: false,
                obstructions: heapless::Vec::new(),
                finder: PathFinder::new(),
            },
            errands: [Errand::NONE; _],
            far: [const { (LongFinder::new(), [Journey::EMPTY; _]) }; _],
        }
    }

    fn with<'a>(&'a mut self, actors: &'a mut Actors, terrain: &'a Terrain<'static>) -> Routes<'a> {
        let (long_finder, journeys) = match self.far.first_mut() {
            Some((finder, journeys)) => (Some(finder), &mut journeys[..]),
            None => (None, &mut [][..]),
        };
        Routes {
            shared: &mut self.shared,
            errands: &mut self.errands,
            long_finder,
            journeys,
            actors,
            terrain,
        }
    }
}

impl<const WALKERS: usize, const LONG: usize> Default for RouteMemory<WALKERS, LONG> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const WALKERS: usize, const LONG: usize> Extension for RouteMemory<WALKERS, LONG> {
    fn before_move(&mut self, actors: &mut Actors, terrain: &Terrain<'static>) {
        let mut routes = self.with(actors, terrain);
        routes.review();
        routes.search_in_tick();
    }

    #[cfg(gba)]
    fn use_spare_time(
        &mut self,
        actors: &mut Actors,
        terrain: &Terrain<'static>,
        cycles: u32,
    ) -> bool {
        self.shared.has_work && self.with(actors, terrain).search(cycles)
    }

    fn send(&mut self, actors: &mut Actors, number: usize, goal: Goal) -> Result<(), Error> {
        let is_active = |it: &Errand| {
            it.state != State::Free && actors.states[usize::from(it.number)].motion.is_on_errand()
        };
        let own = self
            .errands
            .iter()
            .position(|it| it.state != State::Free && usize::from(it.number) == number);
        if own.is_some_and(|own| is_active(&self.errands[own]) && self.errands[own].goal == goal) {
            return Ok(());
        }
        let slot = own.or_else(|| self.errands.iter().position(|it| !is_active(it)));
        let slot = slot.ok_or(Error::Full {
            what: "routes",
            capacity: WALKERS,
        })?;
        let motion = actors
            .set_moving(number)
            .ok_or(Error::Invalid("a corpse or an attached sprite cannot walk"))?;
        motion.set_command(match *motion.command() {
            Command::Knocked { left, .. } => Command::Knocked {
                left,
                on_errand: true,
            },
            _ => Command::Waiting(None),
        });
        (self.errands[slot], self.shared.has_work) = (Errand::new(number, goal), true);
        Ok(())
    }

    fn forget(&mut self, _: &mut Actors, _: &Terrain<'static>, number: usize) {
        let own = self
            .errands
            .iter_mut()
            .filter(|it| usize::from(it.number) == number);
        own.for_each(|it| *it = Errand::NONE);
    }

    fn forget_map(&mut self) {
        self.errands.fill(Errand::NONE);
    }
}
