//! A* over any number of levels. It is about twenty times slower than the window's search, which has
//! two planes, and takes over where that cannot serve: among three or more storeys, and from cell
//! to cell across a whole map.

mod moves;
mod tables;

use super::PathError;
use super::cost::{Budget, DIAGONAL_COST, STRAIGHT_COST, cycles};
use crate::space::Facing;
use crate::terrain::{Level, Side};
use moves::LONGEST_MOVE;
pub(super) use moves::{Moves, Remembered};
use tables::{Counts, Key, UNREACHED};
pub(super) use tables::{PAGE, Shape, Tables};

/// A place for a walker's block: its first sub-cell, and the level of the floor under that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub x: i32,
    pub y: i32,
    pub level: Level,
}

/// A search, all but its tables.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// The sub-cell of column 0 and row 0, and how many sub-cells further a block can start.
    origin: [i16; 2],
    span: u8,
    /// From sub-cells to columns and rows.
    shift: u8,
    /// `None` for a distance field.
    goal: Option<[i16; 2]>,
    goal_level: Level,
    /// The estimated total cost of the nodes now being expanded, and the most to go on to.
    total: u16,
    range: u16,
    /// While the nodes that the queue dropped are being looked for: the next index to look at.
    scanned: Option<u16>,
    counts: Counts,
}

/// The cost of going `length` sub-cells in a direction.
const fn cost_of(direction: Facing, length: i32) -> u32 {
    let step = if (direction as usize).is_multiple_of(2) {
        STRAIGHT_COST
    } else {
        DIAGONAL_COST
    };
    step as u32 * length as u32
}

impl Lattice {
    pub const EMPTY: Self = Self::new([0; 2], 0, 1);

    /// A lattice with a node every `stride` sub-cells, as far as `span` from `origin`.
    pub const fn new(origin: [i32; 2], span: i32, stride: i32) -> Self {
        Self {
            origin: [origin[0] as i16, origin[1] as i16],
            span: span as u8,
            shift: (stride / 2) as u8,
            goal: None,
            goal_level: Level::Ground,
            total: 0,
            range: 0,
            scanned: None,
            counts: Counts::NONE,
        }
    }

    /// Begins a search from a node, which must be on the lattice.
    pub fn start(
        &mut self,
        tables: &mut Tables<&mut [u16]>,
        from: Node,
        goal: Option<Node>,
        range: u16,
    ) {
        self.goal = goal.map(|goal| [goal.x as i16, goal.y as i16]);
        self.goal_level = goal.map_or(Level::Ground, |goal| goal.level);
        (self.total, self.range) = (self.estimate(from) as u16, range.min(UNREACHED - 1));
        tables.clear();
        // The first page is always free.
        let _ = self.offer(tables, from, 0);
    }

    pub fn goal(&self) -> Option<Node> {
        self.goal.map(|[x, y]| Node {
            x: x.into(),
            y: y.into(),
            level: self.goal_level,
        })
    }

    #[inline(always)]
    fn key(&self, node: Node) -> Option<Key> {
        let [x, y] = [
            node.x - i32::from(self.origin[0]),
            node.y - i32::from(self.origin[1]),
        ]
        .map(|at| at as usize);
        (x.max(y) <= usize::from(self.span)).then_some((
            x >> self.shift,
            y >> self.shift,
            node.level,
        ))
    }

    #[inline(always)]
    fn node(&self, (x, y, level): Key) -> Node {
        let at =
            |index: usize, axis: usize| (index << self.shift) as i32 + i32::from(self.origin[axis]);
        Node {
            x: at(x, 0),
            y: at(y, 1),
            level,
        }
    }

    /// A cost that no way from `node` to the goal can beat.
    #[inline(always)]
    fn estimate(&self, node: Node) -> u32 {
        self.goal.map_or(0, |[x, y]| {
            let (across, down) = (node.x.abs_diff(x.into()), node.y.abs_diff(y.into()));
            across + down + across.max(down)
        })
    }

    /// The least cost found for a node. It is final for those that a finished search has passed.
    pub fn cost(&self, tables: &Tables<impl AsRef<[u16]>>, node: Node) -> Option<u16> {
        Some(tables.cost(tables.find(self.key(node)?)?)).filter(|&cost| cost <= self.range)
    }

    /// Expands nodes until the goal or the range is reached. `None` if the budget runs out first.
    pub fn run(
        &mut self,
        tables: &mut Tables<&mut [u16]>,
        moves: &Moves<'_>,
        budget: &mut Budget,
    ) -> Option<Result<(), PathError>> {
        loop {
            budget.0 -= moves.spent.take();
            if budget.0 < cycles::LATTICE_RESERVE {
                return None;
            }
            budget.0 -= cycles::NODE;
            let total = u32::from(self.total);
            let Some(index) = tables
                .pop(&mut self.counts, total)
                .or_else(|| self.scan(tables, budget))
            else {
                if self.scanned.is_some() {
                    continue;
                } else if tables.take_dropped(&mut self.counts, total) {
                    self.scanned = Some(0);
                } else if self.counts.waiting != 0 && self.total < self.range {
                    self.total += 1;
                } else {
                    return Some(match self.goal {
                        None => Ok(()),
                        Some(_) if self.counts.waiting == 0 => Err(PathError::Unreachable),
                        Some(_) => Err(PathError::TooFar),
                    });
                }
                continue;
            };
            let (node, cost) = (self.node(tables.key(index)), u32::from(tables.cost(index)));
            // Otherwise it has been reached by a shorter way since it was queued.
            if cost + self.estimate(node) == total {
                if Some(node) == self.goal() {
                    return Some(Ok(()));
                }
                let pages = self.counts.pages;
                if self.expand(tables, moves, node, cost).is_none() {
                    return Some(Err(PathError::TooManyFloors));
                }
                budget.0 -=
                    cycles::LATTICE_NODE + i32::from(self.counts.pages - pages) * cycles::PAGE;
            }
        }
    }

    /// The next node in the rest of a page that may be one that the queue dropped.
    #[inline(never)]
    fn scan(&mut self, tables: &Tables<&mut [u16]>, budget: &mut Budget) -> Option<usize> {
        let first = usize::from(self.scanned?);
        let end = (first / PAGE + 1) * PAGE;
        let is_due = |&index: &usize| {
            let cost = tables.cost(index);
            cost <= self.total
                && u32::from(cost) + self.estimate(self.node(tables.key(index)))
                    == u32::from(self.total)
        };
        let found = (first..end).find(is_due);
        let next = found.map_or(end, |index| index + 1);
        budget.0 -= (next - first) as i32 * cycles::NODE;
        self.scanned = (next < usize::from(self.counts.pages) * PAGE).then_some(next as u16);
        found
    }

    /// Offers each neighbour a cost. `None` if one of them needs a page and none is left.
    #[inline(never)]
    fn expand(
        &mut self,
        tables: &mut Tables<&mut [u16]>,
        moves: &Moves<'_>,
        from: Node,
        cost: u32,
    ) -> Option<()> {
        let stride = moves.stride;
        if moves.is_in_the_open(from) {
            for direction in Facing::ALL {
                self.offer(
                    tables,
                    moved(from, direction, stride),
                    cost + cost_of(direction, stride),
                )?;
            }
            return Some(());
        }
        let mut next = [None; 4];
        for side in Side::ALL {
            if let Some((to, length)) = moves.straight(from, side) {
                next[side as usize] = (length == stride).then_some(to);
                self.offer(tables, to, cost + cost_of(Facing::North, length))?;
            }
        }
        let cost = cost + cost_of(Facing::NorthEast, stride);
        for side in 0..4 {
            let other = (side + 1) % 4;
            // The same rule as `Moves::towards` has, with the first steps known already.
            if let (Some(first), Some(second)) = (next[side], next[other])
                && let Some(to) = moves.short(first, Side::ALL[other])
                && self
                    .cost(tables, to)
                    .is_none_or(|known| cost < u32::from(known))
                && moves.short(second, Side::ALL[side]) == Some(to)
            {
                self.offer(tables, to, cost)?;
            }
        }
        Some(())
    }

    #[inline(never)]
    fn offer(&mut self, tables: &mut Tables<&mut [u16]>, node: Node, cost: u32) -> Option<()> {
        let Some(key) = self.key(node) else {
            return Some(());
        };
        let index = tables
            .find(key)
            .or_else(|| tables.add_page(&mut self.counts, key))?;
        if cost < u32::from(tables.cost(index)) {
            tables.costs[index] = cost as u16;
            let total = cost + self.estimate(node);
            tables.push(&mut self.counts, total, index);
        }
        Some(())
    }

    /// The move by which a cheapest way comes to a node that costs `cost`: where from, its direction
    /// and its length. Of equal ones it takes that nearest to `heading`, to keep a way straight.
    ///
    /// There is none for the start, or if the terrain has changed there since the search.
    #[inline(never)]
    fn step_back(
        &self,
        tables: &Tables<impl AsRef<[u16]>>,
        moves: &Moves<'_>,
        to: Node,
        cost: u16,
        heading: Facing,
    ) -> Option<Step> {
        let stride = moves.stride;
        let short = [0, 1, -1, 2, -2, 3, -3, 4].map(|turn| (heading.rotated(turn), stride));
        let long = (2 * stride..=LONGEST_MOVE).step_by(stride as usize);
        let long =
            long.flat_map(|length| [0, 2, 4, 6].map(|eighths| (Facing::ALL[eighths], length)));
        short
            .into_iter()
            .chain(long)
            .find_map(|(direction, length)| {
                let cost = u32::from(cost).checked_sub(cost_of(direction, length))? as u16;
                let (x, y, _) = self.key(moved(to, direction, -length))?;
                let levels = tables
                    .on_each_level(x, y)
                    .filter(|&(_, known)| known == cost);
                let mut nodes = levels.map(|(level, _)| self.node((x, y, level)));
                let from =
                    nodes.find(|&from| moves.towards(from, direction) == Some((to, length)))?;
                Some(Step {
                    from,
                    cost,
                    direction,
                    length,
                })
            })
    }

    /// Follows a way back from `at` to its start, and tells `visit` of each step. `None` if the
    /// budget runs out first; `at` is then where to go on from.
    pub fn trace(
        &self,
        tables: &Tables<impl AsRef<[u16]>>,
        moves: &Moves<'_>,
        at: &mut Step,
        budget: &mut Budget,
        mut visit: impl FnMut(&Step, &Step),
    ) -> Option<Result<(), PathError>> {
        while at.cost != 0 {
            if budget.0 < cycles::LATTICE_RESERVE {
                return None;
            }
            let Some(step) = self.step_back(tables, moves, at.from, at.cost, at.direction) else {
                return Some(Err(PathError::Unreachable));
            };
            budget.0 -= cycles::LATTICE_NODE + moves.spent.take();
            visit(&step, at);
            *at = step;
        }
        Some(Ok(()))
    }
}

/// One move of a way.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Where it starts, and the cost of getting there.
    pub from: Node,
    pub cost: u16,
    pub direction: Facing,
    /// In sub-cells.
    pub length: i32,
}

impl Step {
    pub const NONE: Self = Self::after(
        Node {
            x: 0,
            y: 0,
            level: Level::Ground,
        },
        0,
    );

    /// No move, at the end of a way.
    pub const fn after(from: Node, cost: u16) -> Self {
        Self {
            from,
            cost,
            direction: Facing::North,
            length: 0,
        }
    }
}

#[inline(always)]
fn moved(node: Node, direction: Facing, length: i32) -> Node {
    let (x, y) = direction.step();
    Node {
        x: node.x + i32::from(x) * length,
        y: node.y + i32::from(y) * length,
        ..node
    }
}
