//! The long-range finder: a search from cell to cell over a whole map, which yields stops that are
//! near enough to each other for a [`PathFinder`](super::PathFinder).

use super::area::{Area, Plane, Traveller};
use super::cost::Budget;
use super::lattice::{Lattice, Moves, Node, PAGE, Remembered, Shape, Step, Tables};
use super::site::Site;
use super::{PathError, Search};
use crate::motion::Walker;
use crate::space::{CELL_UNITS, WorldPos};
use crate::terrain::{CELL, Terrain};
use core::fmt;

/// The ground of the largest map, and a quarter as many floors again.
const SHAPE: Shape = Shape {
    side: 16,
    pages: 320,
};
const QUEUE_ROOM: usize = 1024;
/// The cost from one stop to the next. Any way of 20 cells stays in the window round its ends.
const SPACING: u16 = 80;
const MAX_STOPS: usize = 32;

/// A way across a map, as stops about 20 cells apart. Find a route to each in turn.
///
/// It holds 32 stops. A longer way is cut short there and [is partial](Self::is_partial).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Journey {
    goal: WorldPos,
    cost: u16,
    /// The world units from the corner of a stop's cell to the foot, along x and y.
    inset: u8,
    count: u8,
    /// Each stop's cell, and its height.
    stops: [([u8; 2], u16); MAX_STOPS],
}

impl Journey {
    pub(crate) const EMPTY: Self = Self {
        goal: WorldPos::new(0, 0, 0),
        cost: 0,
        inset: 0,
        count: 0,
        stops: [([0; 2], 0); _],
    };

    /// The points to walk to. The last is the goal, unless the journey is partial.
    pub fn stops(&self) -> impl Iterator<Item = WorldPos> + '_ {
        (0..).map_while(|index| self.stop(index))
    }

    /// One of [`Self::stops`].
    pub(crate) fn stop(&self, index: usize) -> Option<WorldPos> {
        if index >= usize::from(self.count) {
            return (index == usize::from(self.count) && !self.is_partial()).then_some(self.goal);
        }
        let (cell, z) = self.stops[index];
        let [x, y] = cell.map(|at| i32::from(at) * CELL_UNITS + i32::from(self.inset));
        Some(WorldPos::new(x, y, z.into()))
    }

    /// The cost of the whole way from the middle of one cell to the middle of the next, in the
    /// units of [`Route::cost`](super::Route::cost). The routes between its stops may cost less.
    pub const fn cost(&self) -> u16 {
        self.cost
    }

    /// Whether it stops short of the goal. Search again from its last stop.
    pub const fn is_partial(&self) -> bool {
        self.cost > SPACING * (MAX_STOPS as u16 + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Expand,
    Trace,
    Done,
    Failed(PathError),
}

/// The memory for one search across a whole map. It is 47 KB, so keep it in a `static`.
///
/// It goes by whole cells: a cell with a blocked quarter is closed to it, and a walker's width is
/// rounded up to cells.
///
/// ```
/// use dimetric::motion::Walker;
/// use dimetric::path::{LongFinder, PathFinder};
/// use dimetric::space::Cell;
///
/// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
/// # let mut buffer = [0; dimetric::terrain::Terrain::words(4, 3)];
/// # let terrain = dimetric::terrain::Terrain::new(yard.terrain()?, &mut buffer)?;
/// let (mut far, mut near) = (LongFinder::new(), PathFinder::new());
/// let (mut at, goal) = (Cell::new(0, 0).centre(6), Cell::new(2, 0).centre(12));
/// for stop in far.find(&terrain, Walker::DEFAULT, at, goal)?.stops() {
///     // A game has an actor follow each route before it asks for the next.
///     at = near.find(&terrain, Walker::DEFAULT, at, stop)?.goal();
/// }
/// assert_eq!(at, goal);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LongFinder {
    phase: Phase,
    lattice: Lattice,
    traveller: Traveller,
    traced: Step,
    journey: Journey,
    remembered: [Remembered; 128],
    lists: [u16; SHAPE.lists(QUEUE_ROOM)],
    costs: [u16; SHAPE.pages * PAGE],
}

impl LongFinder {
    /// A finder with no search.
    pub const fn new() -> Self {
        Self {
            phase: Phase::Failed(PathError::NoSearch),
            lattice: Lattice::EMPTY,
            traveller: Traveller::NOBODY,
            traced: Step::NONE,
            journey: Journey::EMPTY,
            remembered: [[0; 3]; _],
            lists: [0; _],
            costs: [0; _],
        }
    }

    /// Finds a journey in one call, however long that takes.
    pub fn find(
        &mut self,
        terrain: &Terrain<'_>,
        walker: Walker,
        from: WorldPos,
        to: WorldPos,
    ) -> Result<Journey, PathError> {
        self.start(terrain, walker, from, to)?;
        while self.resume(terrain, u32::MAX)? == Search::Pending {}
        self.journey()
    }

    /// Begins a search, and drops any other. The heights of `from` and `to` choose their levels.
    /// The goal may be occupied.
    pub fn start(
        &mut self,
        terrain: &Terrain<'_>,
        walker: Walker,
        from: WorldPos,
        to: WorldPos,
    ) -> Result<(), PathError> {
        let result = self.begin(terrain, walker, from, to);
        self.phase = result.map_or_else(Phase::Failed, |()| Phase::Expand);
        result
    }

    fn begin(
        &mut self,
        terrain: &Terrain<'_>,
        walker: Walker,
        from: WorldPos,
        to: WorldPos,
    ) -> Result<(), PathError> {
        let mut traveller = Traveller::new(terrain, walker, from).ok_or(PathError::StartBlocked)?;
        traveller.size += traveller.size & 1;
        traveller.approach(terrain, to);
        let start = node_near(terrain, &traveller, from).ok_or(PathError::StartBlocked)?;
        let goal = node_near(terrain, &traveller, to).ok_or(PathError::GoalBlocked)?;
        (self.traveller, self.lattice) = (traveller, Lattice::new([0; 2], 254, 2));
        self.journey = Journey {
            goal: to,
            inset: (4 * traveller.size) as u8,
            ..Journey::EMPTY
        };
        self.remembered.fill([0; 3]);
        let mut tables = Tables {
            shape: SHAPE,
            costs: &mut self.costs[..],
            lists: &mut self.lists[..],
        };
        self.lattice.start(&mut tables, start, Some(goal), u16::MAX);
        Ok(())
    }

    /// Works on the search for about `budget` cycles of the console, as
    /// [`PathFinder::resume`](super::PathFinder::resume) does near storeys.
    pub fn resume(&mut self, terrain: &Terrain<'_>, budget: u32) -> Result<Search, PathError> {
        let mut budget = Budget::of_call(budget);
        loop {
            match self.phase {
                Phase::Failed(error) => return Err(error),
                Phase::Done => return Ok(Search::Done),
                _ => match self.work(terrain, &mut budget) {
                    Some(phase) => self.phase = phase.unwrap_or_else(Phase::Failed),
                    None => return Ok(Search::Pending),
                },
            }
        }
    }

    fn work(
        &mut self,
        terrain: &Terrain<'_>,
        budget: &mut Budget,
    ) -> Option<Result<Phase, PathError>> {
        let (site, goal, journey) = (Site::bare(terrain), self.lattice.goal()?, &mut self.journey);
        let moves = Moves::new(&site, &self.traveller, &mut self.remembered)
            .by_cells([goal.x >> 1, goal.y >> 1]);
        let mut tables = Tables {
            shape: SHAPE,
            costs: &mut self.costs[..],
            lists: &mut self.lists[..],
        };
        if self.phase == Phase::Expand {
            let found = self.lattice.run(&mut tables, &moves, budget)?;
            journey.cost = self.lattice.cost(&tables, goal).unwrap_or(0);
            journey.count = (journey.cost.saturating_sub(1) / SPACING).min(MAX_STOPS as u16) as u8;
            self.traced = Step::after(goal, journey.cost);
            return Some(found.map(|()| Phase::Trace));
        }
        // Stop `n` is the last node that costs at most `n + 1` spacings.
        let note = |step: &Step, next: &Step| {
            let Node { x, y, level } = step.from;
            for stop in step.cost.div_ceil(SPACING).max(1)..next.cost.div_ceil(SPACING) {
                if let Some(slot) = journey.stops.get_mut(usize::from(stop - 1)) {
                    let floor = terrain.floor_on(x >> 1, y >> 1, level);
                    *slot = (
                        [x, y].map(|at| (at >> 1) as u8),
                        floor.map_or(0, |it| it.top() as u16),
                    );
                }
            }
        };
        let traced = self
            .lattice
            .trace(&tables, &moves, &mut self.traced, budget, note)?;
        Some(traced.map(|()| Phase::Done))
    }

    /// The journey that [`Self::start`] asked for, once the search is done.
    pub fn journey(&self) -> Result<Journey, PathError> {
        match self.phase {
            Phase::Done => Ok(self.journey),
            Phase::Failed(error) => Err(error),
            _ => Err(PathError::NoSearch),
        }
    }
}

/// A block of whole cells that holds `pos`, and that the walker fits.
fn node_near(terrain: &Terrain<'_>, traveller: &Traveller, pos: WorldPos) -> Option<Node> {
    let ([x, y], side) = (
        [pos.cell().x, pos.cell().y].map(i32::from),
        traveller.size / 2,
    );
    let floor = terrain.floor_near(x, y, pos)?;
    if side == 1 {
        return traveller.may_stand_on([x, y], &floor).then_some(Node {
            x: 2 * x,
            y: 2 * y,
            level: floor.level,
        });
    }
    let mut corners = (0..side * side).map(|n| [x - n % side, y - n / side]);
    corners.find_map(|[x, y]| {
        let area = Area::around(
            [x, y].map(|at| at * CELL + side * CELL / 2),
            side * CELL / 2,
        );
        let mut planes = Plane::through(&floor, &traveller.walker).into_iter();
        let plane = planes.find(|&plane| traveller.fits(&Site::bare(terrain), area, plane))?;
        Some(Node {
            x: 2 * x,
            y: 2 * y,
            level: plane.floor(terrain, x, y)?.level,
        })
    })
}

impl Default for LongFinder {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for LongFinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LongFinder")
            .field("phase", &self.phase)
            .finish_non_exhaustive()
    }
}
