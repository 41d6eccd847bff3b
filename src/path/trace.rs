//! Reads a route out of the window, from the goal back down the distances.

use super::area::{Place, Traveller};
use super::cost::{Budget, DIAGONAL_COST, STRAIGHT_COST, cycles};
use super::route::{MAX_RUNS, Route, Run};
use super::site::Site;
use super::window::{EAST, NORTH, PLANE, SIDE, SOUTH, WEST, Window};
use crate::space::Facing;
use crate::terrain::SUB_CELL_SHIFT;

pub(super) struct Trace {
    node: usize,
    /// The run being gathered.
    run: Run,
    /// Runs are stored from the array's end backwards, and round again over those nearest the
    /// goal. This is where the latest one is, and how many there have been.
    slot: usize,
    count: usize,
    pub route: Route,
}

impl Trace {
    pub const EMPTY: Self = Self {
        node: 0,
        run: Run::NONE,
        slot: 0,
        count: 0,
        route: Route::EMPTY,
    };

    pub fn new(window: &Window, goal: usize) -> Self {
        let mut trace = Self {
            node: goal,
            ..Self::EMPTY
        };
        trace.route.cost = (window.get(goal) >> 4) as u16;
        trace
    }

    hot!(
        /// Goes on until it is at the start, and returns true, or until the budget runs out.
        pub fn run(&mut self, window: &Window, budget: &mut Budget) -> bool {
            let mut distance = window.get(self.node) >> 4;
            // Each try is one direction, turning further from the last step's each time.
            let mut tries = 0;
            while distance != 0 {
                if tries == 0 && budget.0 < 16 * cycles::TRACE_TRY {
                    return false;
                }
                budget.0 -= cycles::TRACE_TRY;
                let direction = (self.run.heading() + (0x4536_2710 >> (tries % 8 * 4))) % 8;
                let step = &STEPS[direction as usize];
                let (across, down) = (step.across as usize, step.down as usize);
                // A step that wraps round the window's edge fails, as no exit leads outside.
                let from = self.node.wrapping_sub(across).wrapping_sub(down) % (2 * PLANE);
                let (bits, exits) = (window.get(from), step.exits as u32);
                let is_way = (bits >> 4) + step.cost as u32 == distance
                    && bits & exits == exits
                    && (direction & 1 == 0
                        || window.get(from.wrapping_add(across)) & exits & (NORTH | SOUTH) != 0
                            && window.get(from.wrapping_add(down)) & exits & (EAST | WEST) != 0);
                if is_way {
                    if tries % 8 != 0 || self.run.steps() == Run::MAX_STEPS {
                        self.store_run();
                    }
                    self.run = Run::new(direction, self.run.steps() + 1);
                    (self.node, distance, tries) = (from, bits >> 4, 0);
                    continue;
                }
                tries += 1;
                // No step gave it its distance, so it is a portal that got it from its twin.
                if tries % 8 == 0 {
                    self.node ^= PLANE;
                }
            }
            true
        }
    );

    /// A trace of a way that costs this much, to be given its steps by [`Self::step_back`].
    pub fn of_cost(cost: u16) -> Self {
        let mut trace = Self::EMPTY;
        trace.route.cost = cost;
        trace
    }

    /// Puts steps in one direction before those that it has.
    pub fn step_back(&mut self, direction: Facing, steps: i32) {
        for _ in 0..steps {
            if self.run.direction() != direction || self.run.steps() == Run::MAX_STEPS {
                self.store_run();
            }
            self.run = Run::new(direction as u32, self.run.steps() + 1);
        }
    }

    #[inline(always)]
    fn store_run(&mut self) {
        if self.run.steps() != 0 {
            self.slot = if self.slot.wrapping_sub(1) < MAX_RUNS {
                self.slot - 1
            } else {
                MAX_RUNS - 1
            };
            self.route.runs[self.slot] = self.run;
            self.run = Run::NONE;
            self.count += 1;
        }
    }

    /// Puts the runs in order. The nodes nearest to the start and the goal are left out where the
    /// walker can do without them, so that it never steps backwards to reach one.
    pub fn finish(&mut self, site: &Site<'_>, traveller: &Traveller, start: Place, goal: Place) {
        self.store_run();
        let route = &mut self.route;
        let (stored, mut count) = (route.runs, self.count.min(MAX_RUNS));
        let unwrapped = count.min(MAX_RUNS - self.slot);
        route.runs = [Run::NONE; MAX_RUNS];
        route.runs[..unwrapped].copy_from_slice(&stored[self.slot..][..unwrapped]);
        route.runs[unwrapped..count].copy_from_slice(&stored[..count - unwrapped]);
        route.partial = self.count > MAX_RUNS;
        route.goal = goal.pos;
        route.window = traveller.corner.map(|cell| cell as i8);
        route.home = traveller.home.map(|cell| cell as i8);

        let moved = |[x, y]: [i32; 2], run: Run, sign: i32| {
            let (across, down) = run.direction().step();
            let by = |part: i16| (i32::from(part) * sign) << SUB_CELL_SHIFT;
            [x + by(across), y + by(down)]
        };
        let is_near = |end: Place| end.point() != traveller.middle(end.block);
        let mut first = traveller.middle(start.block);
        let mut steps_left = count != 0;
        if steps_left && is_near(start) {
            let second = moved(first, route.runs[0], 1);
            if traveller.has_way(site, start.point(), second, start.plane) {
                (first, route.runs[0]) = (second, route.runs[0].shortened());
                steps_left = count > 1 || route.runs[0].steps() != 0;
            }
        }
        if steps_left && !route.partial && is_near(goal) {
            count -= 1;
            let before = moved(traveller.middle(goal.block), route.runs[count], -1);
            if traveller.has_way(site, before, goal.point(), goal.plane) {
                route.runs[count] = route.runs[count].shortened();
            }
        }
        route.first = first.map(|at| (at >> 8) as i16);
        route.direct = !steps_left
            && start.plane == goal.plane
            && traveller.has_way(site, start.point(), goal.point(), goal.plane);
    }
}

/// A step between nodes: what it adds to an index along each axis, the exits it needs, its cost.
struct Step {
    across: i8,
    down: i8,
    exits: u8,
    cost: u8,
}

/// In the order of [`Facing::ALL`].
static STEPS: [Step; 8] = {
    let mut steps = [const {
        Step {
            across: 0,
            down: 0,
            exits: 0,
            cost: 0,
        }
    }; 8];
    let mut index = 0;
    while index < 8 {
        let (x, y) = Facing::ALL[index].step();
        steps[index] = Step {
            across: x as i8,
            down: y as i8 * SIDE as i8,
            exits: ([WEST, 0, EAST][(x + 1) as usize] | [NORTH, 0, SOUTH][(y + 1) as usize]) as u8,
            cost: if x != 0 && y != 0 {
                DIAGONAL_COST
            } else {
                STRAIGHT_COST
            } as u8,
        };
        index += 1;
    }
    steps
};
