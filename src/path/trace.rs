//! Reads a route out of the window, from the goal back down the distances.

use super::area::{Place, Traveller};
use super::route::{MAX_RUNS, Route, Run};
use super::window::{EAST, NORTH, PLANE, SIDE, SOUTH, WEST, Window};
use super::{Budget, DIAGONAL_COST, PathError, STRAIGHT_COST, cycles};
use crate::space::Facing;
use crate::terrain::{SUB_CELL_SHIFT, Terrain};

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

    /// Goes on until it is at the start.
    pub fn run(&mut self, window: &Window, budget: &mut Budget) -> Option<Result<(), PathError>> {
        loop {
            let distance = window.get(self.node) >> 4;
            if distance == 0 {
                self.store_run();
                return Some(Ok(()));
            }
            budget.spend(cycles::TRACE_STEP)?;
            let mut step = self.step_back(window, distance);
            if step.is_none() && window.is_portal(self.node) {
                self.node ^= PLANE;
                step = self.step_back(window, distance);
            }
            let Some((direction, from)) = step else {
                return Some(Err(PathError::Unreachable));
            };
            if direction != self.run.direction() || self.run.steps() == Run::MAX_STEPS {
                self.store_run();
            }
            (self.node, self.run) = (from, Run::new(direction, self.run.steps() + 1));
        }
    }

    fn store_run(&mut self) {
        if self.run.steps() != 0 {
            self.slot = self.slot.checked_sub(1).unwrap_or(MAX_RUNS - 1);
            self.route.runs[self.slot] = core::mem::replace(&mut self.run, Run::NONE);
            self.count += 1;
        }
    }

    /// A step that gave the node its distance, turning as little as it can, and where that began.
    #[inline(always)]
    fn step_back(&self, window: &Window, distance: u32) -> Option<(Facing, usize)> {
        for turn in [0, 1, 7, 2, 6, 3, 5, 4] {
            let index = (self.run.direction() as usize + turn) % 8;
            let step = &STEPS[index];
            // A step that wraps round the window's edge fails here, as no exit leads outside.
            let from = self.node.wrapping_sub((step.across + step.down) as usize) % (2 * PLANE);
            let bits = window.get(from);
            let (horizontal, vertical) = (step.exits & (EAST | WEST), step.exits & (NORTH | SOUTH));
            let leads = |by: isize, exit| window.get(from.wrapping_add_signed(by)) & exit != 0;
            if (bits >> 4) + step.cost == distance
                && bits & step.exits == step.exits
                && (index.is_multiple_of(2)
                    || leads(step.across, vertical) && leads(step.down, horizontal))
            {
                return Some((Facing::ALL[index], from));
            }
        }
        None
    }

    /// Puts the runs in order. The nodes nearest to the start and the goal are left out where the
    /// walker can do without them, so that it never steps backwards to reach one.
    pub fn finish(
        &mut self,
        terrain: &Terrain<'_>,
        traveller: &Traveller,
        start: Place,
        goal: Place,
    ) {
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
            if traveller.has_way(terrain, start.point(), second, start.top) {
                (first, route.runs[0]) = (second, route.runs[0].shortened());
                steps_left = count > 1 || route.runs[0].steps() != 0;
            }
        }
        if steps_left && !route.partial && is_near(goal) {
            count -= 1;
            let before = moved(traveller.middle(goal.block), route.runs[count], -1);
            if traveller.has_way(terrain, before, goal.point(), goal.top) {
                route.runs[count] = route.runs[count].shortened();
            }
        }
        route.first = first.map(|at| (at >> 8) as i16);
        route.direct = !steps_left
            && start.top == goal.top
            && traveller.has_way(terrain, start.point(), goal.point(), goal.top);
    }
}

/// A step between nodes: what it adds to an index along each axis, the exits it needs, its cost.
struct Step {
    across: isize,
    down: isize,
    exits: u32,
    cost: u32,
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
            across: x as isize,
            down: y as isize * SIDE as isize,
            exits: [WEST, 0, EAST][(x + 1) as usize] | [NORTH, 0, SOUTH][(y + 1) as usize],
            cost: if x != 0 && y != 0 {
                DIAGONAL_COST
            } else {
                STRAIGHT_COST
            } as u32,
        };
        index += 1;
    }
    steps
};
