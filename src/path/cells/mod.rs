//! The quick search: from cell to cell, for a walker of one cell's size and a goal in the middle of one.
//!
//! Such a walker turns only in the middles of cells, so a search of those finds a way as cheap as any
//! of sub-cells, with a quarter of the nodes. It also looks at a cell only when it gets there, where
//! the window surveys whole tiles. It knows nothing of blocked sub-cells, obstructions or stacked floors,
//! and *gives up* if its way meets one; the window's search then starts afresh.
//!
//! ```text
//!   an index  │ 5 bits of y │ level │ 5 bits of x │      in the window
//!   a node    │ its links: W S E N │ 65,535 − its cost │     so that a cleared one is unreached
//! ```

#[cfg(gba)]
mod asm;
#[cfg(not(gba))]
mod expand;
mod links;

use super::area::{Area, Place, Traveller};
use super::cost::{Budget, DIAGONAL_COST, MAX_COST, STRAIGHT_COST, WINDOW_CELLS, cycles};
use super::site::Site;
use super::trace::Trace;
use crate::kernel::clear_words;
use crate::space::Facing;
use crate::terrain::{Floor, Side};
use links::{BOTH_WAYS, beside, link, moved};

const SIDE: usize = WINDOW_CELLS as usize;
/// In an index: the node is on a deck.
const UPPER: usize = SIDE;
/// The nodes of a row of cells.
const ROW: usize = 2 * SIDE;
pub(super) const NODES: usize = SIDE * ROW;

/// Moves cost 4 or 6, so the estimated totals of all waiting nodes are within 12 of each other.
const BUCKETS: usize = 16;
const BUCKET_ROOM: usize = 88;
/// So many rows of nodes are cleared at a time.
const ROWS_AHEAD: usize = 3;

/// What the search borrows of the window.
pub(super) struct Tables<'a> {
    pub nodes: &'a mut [u32; NODES],
    pub buckets: &'a mut [u16],
}

/// How a part of the search has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Done,
    Unreachable,
    GivesUp,
}

/// Why the inner loop returned.
enum Stop {
    OutOfBudget,
    /// The next node is in this row, and the rows round it have not all been cleared.
    NeedsRow(usize),
    Ended(Outcome),
}

/// A search, all but its tables. The assembly knows this layout.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Cells {
    lengths: [u8; BUCKETS],
    /// The estimated total cost of the nodes now being expanded.
    total: u32,
    /// The goal's node; while the way is traced, the node that the trace has come back to.
    goal: usize,
    /// The rows whose nodes can be expanded. Those and one more on each side have been cleared.
    rows: [u32; 2],
    /// The direction of the move that was traced last.
    heading: Facing,
}

const fn cost_in(node: u32) -> u32 {
    !node & 0xFFFF
}

/// The cost of a move, in the window's terms.
const fn cost_of(direction: Facing) -> u32 {
    2 * [STRAIGHT_COST, DIAGONAL_COST][direction as usize % 2] as u32
}

impl Cells {
    pub const EMPTY: Self = Self {
        lengths: [0; BUCKETS],
        total: 0,
        goal: 0,
        rows: [0; 2],
        heading: Facing::North,
    };

    /// `None` if this search cannot serve.
    #[inline(never)]
    pub fn start(
        tables: &mut Tables,
        site: &Site,
        traveller: &Traveller,
        start: Place,
        goal: Place,
    ) -> Option<Self> {
        let ([x, y], terrain) = (start.block, site.terrain);
        let covered = Area {
            first: start.block,
            last: [x + 1, y + 1],
        }
        .cells();
        // Only the cells that it starts on are exempt from their marks here.
        let [home_x, home_y] = traveller.home;
        let has_exemptions = traveller.taken_goal[0] >= 0 || !covered.contains(home_x, home_y);
        if traveller.size != 2 || (goal.block[0] | goal.block[1]) & 1 != 0 || has_exemptions {
            return None;
        }
        let index = |[x, y]: [i32; 2], floor: &Floor| {
            let [x, y] = [x - traveller.corner[0], y - traveller.corner[1]].map(|at| at as usize);
            (x.max(y) < SIDE && floor.level.index() < 2)
                .then(|| y * ROW + floor.level.index() * UPPER + x)
        };
        let end = goal.block.map(|at| at >> 1);
        let row = (covered.first[1] - traveller.corner[1]) as usize;
        let mut cells = Self {
            goal: index(end, &goal.plane.floor(terrain, end[0], end[1])?)?,
            rows: [row.saturating_sub(1), (row + ROWS_AHEAD).min(SIDE)].map(|row| row as u32),
            ..Self::EMPTY
        };
        let [first, end] = cells.cleared();
        clear_words(tables.nodes.get_mut(first * ROW..end * ROW)?);

        // It enters the cells at the middles that are nearest, and at those half a turn further.
        let mut entries = heapless::Vec::<([i32; 2], Floor), 6>::new();
        for y in covered.first[1]..covered.last[1] + 1 {
            for x in covered.first[0]..covered.last[0] + 1 {
                entries
                    .push(([x, y], start.plane.floor(terrain, x, y)?))
                    .ok()?;
            }
        }
        if let [first, second] = entries[..] {
            let (across, along) = match x & 1 {
                0 => (Side::South, [Side::East, Side::West]),
                _ => (Side::East, [Side::North, Side::South]),
            };
            for side in along {
                let step = |(cell, floor): ([i32; 2], Floor), side| {
                    link(terrain, traveller, cell, &floor, side)
                };
                let Some((near, far)) = step(first, side).zip(step(second, side)) else {
                    continue;
                };
                // Down a ledge it could go on between the cells, and turn to a middle only later.
                if near.1 & far.1 & BOTH_WAYS == 0 {
                    return None;
                }
                let ahead = [
                    (beside(first.0, side), near.0),
                    (beside(second.0, side), far.0),
                ];
                if step(ahead[0], across)
                    .is_some_and(|(to, link)| link & BOTH_WAYS != 0 && to.level == far.0.level)
                {
                    entries.extend(ahead);
                }
            }
        }
        cells.total = u32::MAX;
        for (cell, floor) in &entries {
            let [across, down] = [0, 1].map(|axis| (2 * cell[axis]).abs_diff(start.block[axis]));
            let (node, cost) = (index(*cell, floor)?, across + down + across.max(down));
            cells.total = cells.total.min(cost + cells.estimate(node));
            cells.offer(tables, node, cost)?;
        }
        Some(cells)
    }

    fn cleared(&self) -> [usize; 2] {
        let [first, end] = self.rows.map(|row| row as usize);
        [first.saturating_sub(1), (end + 1).min(SIDE)]
    }

    /// A cost that no way from `node` to the goal can beat.
    fn estimate(&self, node: usize) -> u32 {
        let across = (node % SIDE).abs_diff(self.goal % SIDE);
        let down = (node / ROW).abs_diff(self.goal / ROW);
        2 * (across + down + across.max(down)) as u32
    }

    /// Queues a node, if this is its least cost so far. `None` if the queue is full.
    fn offer(&mut self, tables: &mut Tables, node: usize, cost: u32) -> Option<()> {
        let bits = &mut tables.nodes[node % NODES];
        if cost < cost_in(*bits) {
            *bits = *bits & !0xFFFF | cost_in(cost);
            let bucket = (cost + self.estimate(node)) as usize % BUCKETS;
            let length = usize::from(self.lengths[bucket]);
            if length == BUCKET_ROOM {
                return None;
            }
            *tables.buckets.get_mut(length * BUCKETS + bucket)? = node as u16;
            self.lengths[bucket] += 1;
        }
        Some(())
    }

    /// Expands nodes until the search ends. `None` if the budget runs out first.
    #[inline(never)]
    pub fn run(
        &mut self,
        tables: &mut Tables,
        site: &Site,
        traveller: &Traveller,
        budget: &mut Budget,
    ) -> Option<Outcome> {
        budget.spend(cycles::CELLS_CALL)?;
        #[cfg(gba)]
        let mut routine = asm::Routine::EMPTY;
        #[cfg(gba)]
        routine.load();
        loop {
            #[cfg(gba)]
            let stop = routine.expand(self, tables, site.terrain, traveller, budget);
            #[cfg(not(gba))]
            let stop = self.expand(tables, site.terrain, traveller, budget);
            let row = match stop {
                Stop::OutOfBudget => return None,
                Stop::NeedsRow(row) => row,
                Stop::Ended(Outcome::Done) if self.total > u32::from(MAX_COST) => {
                    return Some(Outcome::GivesUp);
                }
                Stop::Ended(outcome) => return Some(outcome),
            };
            budget.0 -= cycles::CLEAR_CELLS;
            let before = self.cleared();
            let fresh = if row < self.rows[0] as usize {
                self.rows[0] = self.rows[0].saturating_sub(ROWS_AHEAD as u32);
                self.cleared()[0]..before[0]
            } else {
                self.rows[1] = (self.rows[1] + ROWS_AHEAD as u32).min(SIDE as u32);
                before[1]..self.cleared()[1]
            };
            clear_words(&mut tables.nodes[fresh.start * ROW..fresh.end * ROW]);
        }
    }

    /// The cost of the way that [`Self::run`] has found.
    pub fn cost(&self) -> u16 {
        self.total as u16
    }

    /// Follows that way back into `trace`. `None` if the budget runs out first.
    #[inline(never)]
    pub fn trace(
        &mut self,
        nodes: &[u32; NODES],
        (site, traveller, start): (&Site, &Traveller, Place),
        trace: &mut Trace,
        budget: &mut Budget,
    ) -> Option<Outcome> {
        let block = |node: usize| {
            [
                2 * ((node % SIDE) as i32 + traveller.corner[0]),
                2 * ((node / ROW) as i32 + traveller.corner[1]),
            ]
        };
        let may_be_barred = site.terrain.has_sub_cells || !site.obstructions.is_empty();
        let checking = match may_be_barred {
            true => {
                cycles::CHECK_CELLS + site.obstructions.len() as i32 * cycles::CHECK_OBSTRUCTION
            }
            false => 0,
        };
        loop {
            // It is never refused a whole budget, however many obstructions there are.
            budget.spend(cycles::TRACE_CELL)?;
            budget.0 -= checking;
            let (to, cost) = (self.goal, cost_in(nodes[self.goal % NODES]));
            // Anything cheaper than a diagonal move is where it has entered the cells, or next to that.
            let is_first = cost < cost_of(Facing::NorthEast);
            if !is_first {
                let Some(before) = self.step_back(nodes, cost) else {
                    return Some(Outcome::GivesUp);
                };
                (self.goal, self.heading) = before;
                trace.step_back(self.heading, 2);
            }
            let from = if is_first {
                start.block
            } else {
                block(self.goal)
            };
            if may_be_barred && is_barred(site, from, block(to)) {
                return Some(Outcome::GivesUp);
            }
            if is_first {
                trace_entry(from, block(to), trace);
                return Some(Outcome::Done);
            }
        }
    }

    /// The node before `self.goal` on a cheapest way, and the move from there: the one nearest to the
    /// heading, to keep the way straight.
    #[inline(always)]
    fn step_back(&self, nodes: &[u32; NODES], cost: u32) -> Option<(usize, Facing)> {
        let [first, end] = self.cleared();
        for turn in [0, 1, 7, 2, 6, 3, 5, 4] {
            let direction = Facing::ALL[(self.heading as usize + turn) % 8];
            // One that wraps round the window's edge fails, as no link leads outside.
            let lower = links::neighbour(self.goal, direction.rotated(4)) & !UPPER;
            if !(first * ROW..end * ROW).contains(&lower) {
                continue;
            }
            for from in [lower, lower | UPPER] {
                if cost_in(nodes[from % NODES]) + cost_of(direction) == cost
                    && moved(nodes, from, direction) == Some(self.goal)
                {
                    return Some((from, direction));
                }
            }
        }
        None
    }
}

/// Whether an obstruction or a blocked sub-cell may be in the way from one block to another.
fn is_barred(site: &Site, from: [i32; 2], to: [i32; 2]) -> bool {
    let area = Area {
        first: [from[0].min(to[0]), from[1].min(to[1])],
        last: [from[0].max(to[0]) + 1, from[1].max(to[1]) + 1],
    };
    let Area { first, last } = area.cells();
    site.obstructions.iter().any(|it| it.area().meets(&area))
        || (first[1]..last[1] + 1)
            .any(|y| (first[0]..last[0] + 1).any(|x| site.terrain.has_blocked_quarter(x, y)))
}

/// Adds the steps from the walker's first block to a middle, the diagonal one first.
fn trace_entry(from: [i32; 2], mut to: [i32; 2], trace: &mut Trace) {
    while to != from {
        let [x, y] = [to[0] - from[0], to[1] - from[1]];
        let along = |this: i32, other: i32| {
            if this.abs() < other.abs() {
                0
            } else {
                this.signum()
            }
        };
        let step = (along(x, y) as i16, along(y, x) as i16);
        if let Some(direction) = Facing::ALL.into_iter().find(|it| it.step() == step) {
            trace.step_back(direction, 1);
        }
        to = [to[0] - i32::from(step.0), to[1] - i32::from(step.1)];
    }
}
