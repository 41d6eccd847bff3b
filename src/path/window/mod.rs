//! The nodes of a search, and its queue.
//!
//! ```text
//!   a node    │ 12 bits of distance │ W S E N │      a set bit is a way out, for this walker
//!   an index  │ plane │ 6 bits of y │ 6 bits of x │
//! ```
//!
//! The lower plane is the ground. The upper plane is each cell's highest surface, and is searched
//! only around decks. A node beside a deck is one place on both planes: a *portal*.
//!
//! Steps cost 2 or 3, so the estimated totals of all waiting nodes are within 7 of each other,
//! and the queue is eight stacks. Taking the newest node first favours those nearest the goal.

#[cfg(gba)]
mod asm;
#[cfg(not(gba))]
mod expand;

use super::cells;
use super::cost::{Budget, DIAGONAL_COST, MAX_COST, cycles};
use super::lattice::{PAGE, Remembered, Shape, Tables};
use crate::kernel::max;

pub(super) const SIDE: usize = 64;
pub(super) const PLANE: usize = SIDE * SIDE;
const NODES: usize = 2 * PLANE;
/// Nodes along the side of a tile: the part of a plane that is surveyed at one time.
pub(super) const TILE: usize = 16;

pub(super) const NORTH: u32 = 1;
pub(super) const EAST: u32 = 2;
pub(super) const SOUTH: u32 = 4;
pub(super) const WEST: u32 = 8;
pub(super) const UNREACHED: u32 = 0xFFF0;

const LATTICE: Shape = Shape {
    side: SIDE / 8,
    pages: NODES / PAGE,
};

const BUCKETS: usize = 8;
/// The tests below shrink the queue, because few maps can fill it.
const BUCKET_ROOM: usize = if cfg!(test) { TILE } else { 176 };
/// A queue entry keeps the low bits of the distance above the index, to tell when it is stale.
const INDEX_BITS: u32 = 13;

/// The number of the tile that holds a node: 0 to 15 on the lower plane, 16 to 31 on the upper.
#[inline(always)]
pub(super) const fn tile_of(node: usize) -> usize {
    (node >> 8 & 0b11100) | (node >> 4 & 3)
}

/// Why [`Window::expand`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    OutOfBudget,
    NeedsTile(u8),
    /// Nodes that are due did not fit in the queue.
    Overflowed,
    AtGoal,
    Exhausted,
}

/// `search.s` knows this layout.
#[repr(C)]
pub(crate) struct Window {
    queue: Queue,
    /// A bit for each tile whose nodes belong to this search.
    pub(super) surveyed: u32,
    /// A bit for each tile of the lower plane that has portals.
    pub(super) bridged: u32,
    /// How far [`Self::recover`] has got, in rows of tiles.
    recovered: usize,
    /// For each row of each column of tiles, a bit for each portal.
    pub(super) portals: [[u16; SIDE / TILE]; SIDE],
    buckets: [[u16; BUCKETS]; BUCKET_ROOM],
    pub(super) nodes: [u16; NODES],
    /// The node that is still to be given distance 0, once its tile has been surveyed.
    start: Option<u16>,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Queue {
    lengths: [u8; BUCKETS],
    /// The estimated total cost of the nodes now being expanded, and the most to go on to.
    total: u32,
    range: u32,
    /// A bit for each bucket that has dropped a node.
    overflowed: u32,
    /// The goal's index; for a field, no node's.
    goal: usize,
}

impl Queue {
    /// A cost that no way from `node` to the goal can beat.
    #[inline(always)]
    const fn estimate(&self, node: usize) -> u32 {
        if self.goal >= NODES {
            return 0;
        }
        let across = (node % SIDE) as i32 - (self.goal % SIDE) as i32;
        let down = (node / SIDE % SIDE) as i32 - (self.goal / SIDE % SIDE) as i32;
        let (across, down) = (max(across, -across), max(down, -down));
        (across + down + max(across, down)) as u32
    }
}

impl Window {
    pub(super) const EMPTY: Self = Self {
        queue: Queue {
            lengths: [0; BUCKETS],
            total: 0,
            range: 0,
            overflowed: 0,
            goal: 0,
        },
        surveyed: 0,
        bridged: 0,
        start: None,
        recovered: 0,
        portals: [[0; SIDE / TILE]; SIDE],
        buckets: [[0; BUCKETS]; BUCKET_ROOM],
        nodes: [0; NODES],
    };

    pub(super) fn reset(&mut self, start: usize, goal: Option<usize>, range: u16) {
        self.queue = Queue {
            range: range.into(),
            goal: goal.unwrap_or(NODES),
            ..Self::EMPTY.queue
        };
        self.queue.total = self.queue.estimate(start);
        (self.surveyed, self.bridged, self.recovered) = (0, 0, 0);
        self.start = Some(start as u16);
    }

    /// Lends its arrays to a search among storeys.
    pub(super) fn lend(&mut self) -> (Tables<&mut [u16]>, &mut [Remembered]) {
        let (costs, lists) = (&mut self.nodes[..], self.buckets.as_flattened_mut());
        let remembered = &mut self.portals.as_flattened_mut().as_chunks_mut().0[..64];
        (
            Tables {
                shape: LATTICE,
                costs,
                lists,
            },
            remembered,
        )
    }

    /// Lends them to a search from cell to cell.
    pub(super) fn lend_to_cells(&mut self) -> Option<cells::Tables<'_>> {
        Some(cells::Tables {
            nodes: bytemuck::try_cast_slice_mut(&mut self.nodes)
                .ok()?
                .first_chunk_mut()?,
            buckets: self.buckets.as_flattened_mut(),
        })
    }

    /// What a search among storeys has left in them.
    pub(super) fn lent(&self) -> Tables<&[u16]> {
        Tables {
            shape: LATTICE,
            costs: &self.nodes,
            lists: self.buckets.as_flattened(),
        }
    }

    pub(super) fn goal(&self) -> usize {
        self.queue.goal
    }

    /// Whether the search got so far that a further step might not have been counted.
    pub(super) fn ran_out_of_bits(&self) -> bool {
        self.queue.total + u32::from(DIAGONAL_COST) > u32::from(MAX_COST)
    }

    /// A node's bits; in a tile that the search has not reached, those of a dead end.
    #[inline(always)]
    pub(super) fn get(&self, node: usize) -> u32 {
        match self.surveyed >> tile_of(node) & 1 {
            0 => UNREACHED,
            _ => self.nodes[node % NODES].into(),
        }
    }

    pub(super) fn distance(&self, node: usize) -> Option<u16> {
        let distance = self.get(node) >> 4;
        (distance <= self.queue.range).then_some(distance as u16)
    }

    /// Expands nodes until there is a reason to stop.
    pub(super) fn expand(&mut self, budget: &mut Budget) -> Stop {
        if let Some(start) = self.start.take() {
            self.reach(start.into(), 0);
        }
        #[cfg(gba)]
        return asm::expand(self, &mut budget.0);
        #[cfg(not(gba))]
        self.expand_queued(&mut budget.0)
    }

    /// Gives `node` a shorter distance, and queues it.
    #[inline(always)]
    fn reach(&mut self, node: usize, distance: u32) {
        let bits = &mut self.nodes[node % NODES];
        *bits = *bits & 15 | (distance << 4) as u16;
        let bucket = (distance + self.queue.estimate(node)) as usize % BUCKETS;
        let length = self.queue.lengths[bucket] as usize;
        if length < BUCKET_ROOM {
            self.buckets[length][bucket] = (node as u32 | distance << INDEX_BITS) as u16;
            self.queue.lengths[bucket] = length as u8 + 1;
        } else {
            self.queue.overflowed |= 1 << bucket;
        }
    }

    /// Queues again the nodes that are due, after their bucket overflowed. It stops early, to be
    /// called again, when the bucket is nearly full.
    pub(super) fn recover(&mut self, budget: &mut Budget) -> Option<()> {
        let bucket = self.queue.total as usize % BUCKETS;
        if self.recovered == 0 {
            self.queue.overflowed &= !(1 << bucket);
        }
        while self.recovered < NODES / TILE {
            if usize::from(self.queue.lengths[bucket]) + TILE > BUCKET_ROOM {
                return Some(());
            }
            let first = self.recovered * TILE;
            let surveyed = self.surveyed >> tile_of(first) & 1 != 0;
            budget.spend(cycles::RECOVER_ROW >> if surveyed { 0 } else { 4 })?;
            let farthest = self.queue.total.min((UNREACHED >> 4) - 1);
            for node in first..first + if surveyed { TILE } else { 0 } {
                let distance = u32::from(self.nodes[node % NODES]) >> 4;
                if distance <= farthest && distance + self.queue.estimate(node) == self.queue.total
                {
                    self.reach(node, distance);
                }
            }
            self.recovered += 1;
        }
        self.recovered = 0;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A window of open ground, but for a wall down column 32 with a door in the last row.
    fn walled() -> std::boxed::Box<Window> {
        let mut window = std::boxed::Box::new(Window::EMPTY);
        let is_open = |x: usize, y: usize| x < SIDE && y < SIDE && (x != 32 || y == SIDE - 1);
        for (x, y) in (0..PLANE).map(|node| (node % SIDE, node / SIDE)) {
            let ways = [
                (x, y.wrapping_sub(1), NORTH),
                (x + 1, y, EAST),
                (x, y + 1, SOUTH),
                (x.wrapping_sub(1), y, WEST),
            ];
            let exits: u32 = ways
                .iter()
                .filter(|way| is_open(way.0, way.1))
                .map(|way| way.2)
                .sum();
            window.nodes[y * SIDE + x] = (UNREACHED | exits) as u16;
        }
        window
    }

    #[test]
    fn nodes_that_overflow_the_queue_are_recovered() {
        let octile = |a: usize, b: usize| (a + b + a.max(b)) as u16;
        let expected = |x: usize, y: usize| match x {
            ..32 => octile(x, y),
            _ => octile(31, 63) + 4 + octile(x - 33, 63 - y),
        };
        for goal in [None, Some(40)] {
            let mut window = walled();
            window.reset(0, goal, MAX_COST);
            window.surveyed = !0;
            let (mut budget, mut overflows) = (Budget(i32::MAX), 0);
            while window.expand(&mut budget) == Stop::Overflowed {
                window.recover(&mut budget).unwrap();
                overflows += 1;
            }
            assert!(overflows > 10, "{overflows}");
            for node in goal
                .map_or(0..PLANE, |goal| goal..goal + 1)
                .filter(|node| node % SIDE != 32)
            {
                assert_eq!(
                    window.distance(node),
                    Some(expected(node % SIDE, node / SIDE)),
                    "{node}"
                );
            }
        }
    }
}
