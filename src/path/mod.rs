//! Paths: A* and distance fields on the sub-cell grid, and a follower that walks the result.
//!
//! ```text
//!   start ──► resume, resume, … ──► Route ──► Follower::advance, every tick
//!               │ survey a tile of the window when the search first reaches it
//!               │ expand nodes, cheapest first
//!               └ trace back from the goal
//! ```
//!
//! A walker covers a square block of sub-cells: one up to radius 4, two by two up to 8, and so
//! on. A *node* is a place for that block, and the foot walks through its middle. So at radius 6
//! a node is a corner of sub-cells, and a path runs down the middle of a one-cell bridge.
//!
//! A search for such a walker to the middle of a cell is several times quicker than any other.

mod area;
mod cells;
mod cost;
mod follower;
mod lattice;
mod long;
mod route;
mod site;
mod survey;
mod trace;
mod window;

use cost::{Budget, MAX_COST, WINDOW_CELLS, cycles};
pub(crate) use follower::USUAL_SPEED;
pub use follower::{Follower, Progress};
use lattice::{Lattice, Moves, Node, Step};
pub use long::{Journey, LongFinder};
pub use route::Route;
pub(crate) use site::{Obstruction, Site};

use core::fmt;

use crate::motion::Walker;
use crate::space::WorldPos;
use crate::terrain::{Level, Terrain, limit};
use area::{Place, Traveller};
use cells::{Cells, Outcome};
use survey::Survey;
use trace::Trace;
use window::{Stop, Window};

/// The least budget that [`PathFinder::resume`] keeps to, in cycles. A smaller one counts as this.
pub const MIN_BUDGET: u32 = 24_000;
/// How many cycles a search near three or more storeys, or a long one, may go over its budget with a
/// walker of radius 8 or less.
pub const STOREYS_OVERRUN: u32 = 48_000;

/// Why there is no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PathError {
    /// The walker does not fit anywhere near where it starts.
    StartBlocked,
    /// The walker cannot stand at the goal, or near it.
    GoalBlocked,
    /// The start and the goal do not fit in one window.
    OutsideWindow,
    /// No way leads to the goal within the window, or within a field's range.
    Unreachable,
    /// Any way to the goal costs more than 4,094.
    TooFar,
    /// No search has been started, or it has not finished.
    NoSearch,
    /// The search reached more floors above the ground than it has room for: about a thousand.
    TooManyFloors,
}

impl fmt::Display for PathError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StartBlocked => "the walker does not fit where it starts",
            Self::GoalBlocked => "the walker cannot stand at the goal",
            Self::OutsideWindow => "the goal is outside the search window",
            Self::Unreachable => "no way leads to the goal",
            Self::TooFar => "the way to the goal is too long to count",
            Self::NoSearch => "there is no finished search",
            Self::TooManyFloors => "the search has no room for so many floors",
        })
    }
}

impl core::error::Error for PathError {}

/// How a search stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// The budget ran out: resume it.
    Pending,
    /// The route or the field is ready.
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Idle,
    Expand,
    Survey,
    Mend,
    Recover,
    Trace,
    ExpandCells,
    TraceCells,
    ExpandStoreys,
    TraceStoreys,
    Straighten,
    Done,
    Failed(PathError),
}

/// What a search is for.
#[derive(Clone, Copy)]
enum Aim {
    Goal(WorldPos),
    /// A goal that may be occupied.
    Approach(WorldPos),
    /// Everywhere within a range.
    Field(u16),
}

/// The memory for one search at a time. It is about 20 KB, so keep it in a `static`.
///
/// ```
/// use dimetric::motion::Walker;
/// use dimetric::path::{PathFinder, Search};
/// use dimetric::space::Cell;
///
/// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
/// # let mut buffer = [0; dimetric::terrain::Terrain::words(4, 3)];
/// # let terrain = dimetric::terrain::Terrain::new(yard.terrain()?, &mut buffer)?;
/// let mut finder = PathFinder::new();
/// let (from, to) = (Cell::new(0, 0).centre(6), Cell::new(2, 0).centre(12));
/// finder.start(&terrain, Walker::DEFAULT, from, to)?;
/// while finder.resume(&terrain, 50_000)? == Search::Pending {
///     // A game shows a frame here.
/// }
/// // For `Actor::follow`, or a `Follower`.
/// assert_eq!(finder.route()?.goal(), to);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PathFinder {
    window: Window,
    survey: Survey,
    trace: Trace,
    /// Is tried before the survey and the window, where it can serve.
    cells: Cells,
    /// Takes the place of the survey and the window among three or more storeys.
    lattice: Lattice,
    traced: Step,
    traveller: Traveller,
    start: Place,
    /// `None` for a distance field.
    goal: Option<Place>,
    phase: Phase,
}

impl PathFinder {
    /// A finder with no search.
    pub const fn new() -> Self {
        Self {
            window: Window::EMPTY,
            survey: Survey::EMPTY,
            trace: Trace::EMPTY,
            cells: Cells::EMPTY,
            lattice: Lattice::EMPTY,
            traced: Step::NONE,
            traveller: Traveller::NOBODY,
            start: Place::NOWHERE,
            goal: None,
            phase: Phase::Idle,
        }
    }

    /// Finds the cheapest route in one call, however long that takes.
    pub fn find(
        &mut self,
        terrain: &Terrain<'_>,
        walker: Walker,
        from: WorldPos,
        to: WorldPos,
    ) -> Result<Route, PathError> {
        self.start(terrain, walker, from, to)?;
        while self.resume(terrain, u32::MAX)? == Search::Pending {}
        self.route()
    }

    /// Begins a search for the cheapest route, and drops any other. The heights of `from` and `to`
    /// choose between a bridge and the ground under it.
    pub fn start(
        &mut self,
        terrain: &Terrain<'_>,
        walker: Walker,
        from: WorldPos,
        to: WorldPos,
    ) -> Result<(), PathError> {
        self.begin(&Site::bare(terrain), walker, from, Aim::Goal(to), None)
    }

    /// Begins a search for the rest of a [partial](Route::is_partial) route, in the same window.
    pub fn start_rest(
        &mut self,
        terrain: &Terrain<'_>,
        walker: Walker,
        from: WorldPos,
        route: &Route,
    ) -> Result<(), PathError> {
        let corner = Some(route.window.map(i32::from));
        self.begin(
            &Site::bare(terrain),
            walker,
            from,
            Aim::Goal(route.goal()),
            corner,
        )
    }

    /// Begins a field of the costs from `from` to everywhere within `range`, and drops any other
    /// search. Crossing a cell costs 4, or 6 diagonally.
    pub fn start_field(
        &mut self,
        terrain: &Terrain<'_>,
        walker: Walker,
        from: WorldPos,
        range: u16,
    ) -> Result<(), PathError> {
        self.begin(&Site::bare(terrain), walker, from, Aim::Field(range), None)
    }

    /// As [`Self::start`], but the goal may be [occupied](Terrain::set_occupied). A [`Follower`] then
    /// stops next to it, with [`Progress::Blocked`].
    pub fn start_approach(
        &mut self,
        terrain: &Terrain<'_>,
        walker: Walker,
        from: WorldPos,
        to: WorldPos,
    ) -> Result<(), PathError> {
        self.start_on(&Site::bare(terrain), walker, from, to)
    }

    /// The same round obstructions, which [`Self::resume_on`] must be given too.
    pub(crate) fn start_on(
        &mut self,
        site: &Site<'_>,
        walker: Walker,
        from: WorldPos,
        to: WorldPos,
    ) -> Result<(), PathError> {
        self.begin(site, walker, from, Aim::Approach(to), None)
    }

    /// Whether a call may take up to [`STOREYS_OVERRUN`] more than its budget.
    pub(crate) fn may_overrun(&self) -> bool {
        self.traveller.is_among_storeys
    }

    #[inline(never)]
    fn begin(
        &mut self,
        site: &Site<'_>,
        walker: Walker,
        from: WorldPos,
        aim: Aim,
        corner: Option<[i32; 2]>,
    ) -> Result<(), PathError> {
        let terrain = site.terrain;
        let (to, range) = match aim {
            Aim::Goal(to) | Aim::Approach(to) => (Some(to), MAX_COST),
            Aim::Field(range) => (None, range.min(MAX_COST)),
        };
        let reach = if to.is_some() {
            0
        } else {
            i32::from(range) / 4
        };
        let mut attempt = || {
            let mut traveller =
                Traveller::new(terrain, walker, from).ok_or(PathError::StartBlocked)?;
            if let Aim::Approach(to) = aim {
                traveller.approach(terrain, to);
            }
            if terrain.stacks.upper_floors != 0 {
                // The true window is within a few cells of that round the points themselves.
                let blocks = [from, to.unwrap_or(from)]
                    .map(|at| [at.sub_cell().x, at.sub_cell().y].map(i32::from));
                let near = corner.unwrap_or_else(|| window_corner(terrain, 1, blocks, reach));
                traveller.is_among_storeys = terrain
                    .stacks
                    .may_be_tall(near.map(|at| at - 6), WINDOW_CELLS + 12);
            }
            let start = traveller.place(site, from).ok_or(PathError::StartBlocked)?;
            let goal = to.map(|to| traveller.goal(site, to).ok_or(PathError::GoalBlocked));
            let goal = goal.transpose()?;
            let blocks = [start.block, goal.unwrap_or(start).block];
            traveller.corner =
                corner.unwrap_or_else(|| window_corner(terrain, traveller.size, blocks, reach));
            (self.traveller, self.start, self.goal) = (traveller, start, goal);
            let node = |place| self.traveller.node(place).ok_or(PathError::OutsideWindow);
            let (first, last) = (node(start)?, goal.map(node).transpose()?);
            if traveller.is_among_storeys {
                return Ok(self.begin_among_storeys(terrain, range));
            }
            self.window.reset(first, last, range);
            self.survey.choose(window::tile_of(first));
            Ok(self.begin_by_cells(site).unwrap_or(Phase::Survey))
        };
        let result = attempt();
        self.phase = result.unwrap_or_else(Phase::Failed);
        result.map(|_| ())
    }

    /// The window stays ready to take over: it has not yet put anything in its arrays.
    fn begin_by_cells(&mut self, site: &Site<'_>) -> Option<Phase> {
        let (goal, mut tables) = (self.goal?, self.window.lend_to_cells()?);
        self.cells = Cells::start(&mut tables, site, &self.traveller, self.start, goal)?;
        Some(Phase::ExpandCells)
    }

    #[inline(never)]
    fn begin_among_storeys(&mut self, terrain: &Terrain<'_>, range: u16) -> Phase {
        let Traveller { corner, size, .. } = self.traveller;
        let (mut tables, remembered) = self.window.lend();
        remembered.fill([0; 3]);
        self.lattice = Lattice::new(corner.map(|cell| 2 * cell), 2 * WINDOW_CELLS - size, 1);
        let goal = self.goal.map(|goal| node_of(terrain, goal));
        self.lattice
            .start(&mut tables, node_of(terrain, self.start), goal, range);
        Phase::ExpandStoreys
    }

    /// Works on the search for at most `budget` cycles of the console, or [`MIN_BUDGET`].
    ///
    /// Near three or more storeys it may take up to [`STOREYS_OVERRUN`] more.
    ///
    /// The terrain may change between calls. The search sees some of the changes, and a
    /// [`Follower`] stops at the others.
    pub fn resume(&mut self, terrain: &Terrain<'_>, budget: u32) -> Result<Search, PathError> {
        self.resume_on(&Site::bare(terrain), budget)
    }

    #[inline(never)]
    pub(crate) fn resume_on(&mut self, site: &Site<'_>, budget: u32) -> Result<Search, PathError> {
        let mut budget = Budget::of_call(budget);
        loop {
            match self.phase {
                Phase::Idle => return Err(PathError::NoSearch),
                Phase::Failed(error) => return Err(error),
                Phase::Done => return Ok(Search::Done),
                _ => match self.work(site, &mut budget) {
                    Some(phase) => self.phase = phase,
                    None => return Ok(Search::Pending),
                },
            }
        }
    }

    /// Does the work of one phase and returns the next, or `None` when the budget has run out.
    fn work(&mut self, site: &Site<'_>, budget: &mut Budget) -> Option<Phase> {
        let terrain = site.terrain;
        // These three follow each other for every tile, so each runs on into the next.
        let mut phase = self.phase;
        if matches!(phase, Phase::Survey) {
            budget.spend(cycles::SURVEY)?;
            self.survey.read(terrain, &self.traveller);
            (self.phase, phase) = (Phase::Mend, Phase::Mend);
        }
        if matches!(phase, Phase::Mend) {
            if self.survey.needs_mending() {
                self.survey.mend(terrain, &self.traveller, budget)?;
            }
            if !site.obstructions.is_empty() {
                self.survey.obstruct(site, &self.traveller, budget)?;
            }
            self.survey
                .write(&mut self.window, self.traveller.size, budget)?;
            (self.phase, phase) = (Phase::Expand, Phase::Expand);
        }
        if matches!(phase, Phase::Expand) {
            budget.spend(cycles::EXPAND)?;
            let stop = self.window.expand(budget);
            return self.after(stop);
        }
        Some(match phase {
            Phase::Recover => {
                self.window.recover(budget)?;
                Phase::Expand
            }
            Phase::Trace => self
                .trace
                .run(&self.window, budget)
                .then_some(Phase::Straighten)?,
            Phase::Straighten => {
                budget.spend(cycles::STRAIGHTEN)?;
                self.trace
                    .finish(site, &self.traveller, self.start, self.goal?);
                Phase::Done
            }
            Phase::ExpandCells | Phase::TraceCells => self.work_by_cells(site, budget)?,
            Phase::ExpandStoreys | Phase::TraceStoreys => self.work_among_storeys(site, budget)?,
            phase => phase,
        })
    }

    #[inline(never)]
    fn work_by_cells(&mut self, site: &Site<'_>, budget: &mut Budget) -> Option<Phase> {
        let Some(mut tables) = self.window.lend_to_cells() else {
            return Some(Phase::Survey);
        };
        let outcome = match self.phase {
            Phase::ExpandCells => self.cells.run(&mut tables, site, &self.traveller, budget)?,
            _ => {
                let search = (site, &self.traveller, self.start);
                self.cells
                    .trace(tables.nodes, search, &mut self.trace, budget)?
            }
        };
        Some(match outcome {
            Outcome::Done if self.phase == Phase::ExpandCells => {
                self.trace = Trace::of_cost(self.cells.cost());
                Phase::TraceCells
            }
            Outcome::Done => Phase::Straighten,
            Outcome::Unreachable => Phase::Failed(PathError::Unreachable),
            Outcome::GivesUp => Phase::Survey,
        })
    }

    #[inline(never)]
    fn work_among_storeys(&mut self, site: &Site<'_>, budget: &mut Budget) -> Option<Phase> {
        let (mut tables, remembered) = self.window.lend();
        let moves = Moves::new(site, &self.traveller, remembered);
        if self.phase == Phase::TraceStoreys {
            let add = |step: &Step, _: &Step| self.trace.step_back(step.direction, step.length);
            let traced = self
                .lattice
                .trace(&tables, &moves, &mut self.traced, budget, add)?;
            return Some(traced.map_or_else(Phase::Failed, |()| Phase::Straighten));
        }
        Some(
            match (
                self.lattice.run(&mut tables, &moves, budget)?,
                self.lattice.goal(),
            ) {
                (Err(error), _) => Phase::Failed(error),
                (Ok(()), None) => Phase::Done,
                (Ok(()), Some(goal)) => {
                    let cost = self.lattice.cost(&tables, goal).unwrap_or(0);
                    (self.traced, self.trace) = (Step::after(goal, cost), Trace::of_cost(cost));
                    Phase::TraceStoreys
                }
            },
        )
    }

    fn after(&mut self, stop: Stop) -> Option<Phase> {
        Some(match stop {
            Stop::OutOfBudget => return None,
            Stop::NeedsTile(tile) => {
                self.survey.choose(tile.into());
                Phase::Survey
            }
            Stop::Overflowed => Phase::Recover,
            Stop::AtGoal => {
                self.trace = Trace::new(&self.window, self.window.goal());
                Phase::Trace
            }
            Stop::Exhausted if self.goal.is_none() => Phase::Done,
            Stop::Exhausted if self.window.ran_out_of_bits() => Phase::Failed(PathError::TooFar),
            Stop::Exhausted => Phase::Failed(PathError::Unreachable),
        })
    }

    /// The route that [`Self::start`] asked for, once the search is done.
    pub fn route(&self) -> Result<Route, PathError> {
        match self.phase {
            Phase::Done if self.goal.is_some() => Ok(self.trace.route),
            Phase::Failed(error) => Err(error),
            _ => Err(PathError::NoSearch),
        }
    }

    /// The cost of reaching `to` in a finished field, or `None` if that is out of range.
    pub fn distance(&self, terrain: &Terrain<'_>, to: WorldPos) -> Option<u16> {
        self.in_field(terrain, self.traveller.place(&Site::bare(terrain), to))
            .ok()
            .map(|(_, _, cost)| cost)
    }

    /// The cheapest route to `to` in a finished field. It needs no further search.
    pub fn route_to(&self, terrain: &Terrain<'_>, to: WorldPos) -> Result<Route, PathError> {
        let (site, budget) = (Site::bare(terrain), &mut Budget(i32::MAX));
        let (goal, node, cost) = self.in_field(terrain, self.traveller.goal(&site, to))?;
        let mut trace;
        if self.traveller.is_among_storeys {
            trace = Trace::of_cost(cost);
            let (moves, mut at) = (
                Moves::new(&site, &self.traveller, &mut []),
                Step::after(node_of(terrain, goal), cost),
            );
            let add = |step: &Step, _: &Step| trace.step_back(step.direction, step.length);
            let traced = self
                .lattice
                .trace(&self.window.lent(), &moves, &mut at, budget, add);
            traced.unwrap_or(Err(PathError::TooFar))?;
        } else {
            trace = Trace::new(&self.window, node);
            trace.run(&self.window, budget);
        }
        trace.finish(&site, &self.traveller, self.start, goal);
        Ok(trace.route)
    }

    fn in_field(
        &self,
        terrain: &Terrain<'_>,
        place: Option<Place>,
    ) -> Result<(Place, usize, u16), PathError> {
        if self.phase != Phase::Done || self.goal.is_some() {
            return Err(PathError::NoSearch);
        }
        let place = place.ok_or(PathError::GoalBlocked)?;
        let node = self.traveller.node(place).ok_or(PathError::OutsideWindow)?;
        let cost = match self.traveller.is_among_storeys {
            true => self
                .lattice
                .cost(&self.window.lent(), node_of(terrain, place)),
            false => self.window.distance(node),
        };
        let cost = cost.ok_or(PathError::Unreachable)?;
        Ok((place, node, cost))
    }
}

/// The node of a lattice that stands for a place.
fn node_of(terrain: &Terrain<'_>, place: Place) -> Node {
    let [x, y] = place.block;
    let floor = place.plane.floor(terrain, x >> 1, y >> 1);
    Node {
        x,
        y,
        level: floor.map_or(Level::Ground, |floor| floor.level),
    }
}

/// The cell at the corner of a window that holds both blocks, and as much of the map as it can.
fn window_corner(terrain: &Terrain<'_>, size: i32, ends: [[i32; 2]; 2], reach: i32) -> [i32; 2] {
    let along = |axis: usize, cells: i32| {
        let (a, b) = (ends[0][axis], ends[1][axis]);
        let (first, last) = (
            (a.min(b) >> 1) - reach,
            ((a.max(b) + size - 1) >> 1) + reach,
        );
        // A short search is put in the middle of a tile, so that it surveys no other.
        let middle = if last - first < 8 { 12 } else { 16 };
        let spare = cells - WINDOW_CELLS;
        limit(
            ((first + last + 1) >> 1) - middle,
            spare.min(0),
            spare.max(0),
        )
    };
    [along(0, terrain.width), along(1, terrain.height)]
}

impl Default for PathFinder {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for PathFinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PathFinder")
            .field("phase", &self.phase)
            .finish_non_exhaustive()
    }
}
