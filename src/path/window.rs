//! The nodes of a search, and the loop that expands them.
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

use super::{Budget, DIAGONAL_COST, MAX_COST, STRAIGHT_COST, cycles};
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

const BUCKETS: usize = 8;
const BUCKET_ROOM: usize = 176;
/// A queue entry keeps the low bits of the distance above the index, to tell when it is stale.
const INDEX_BITS: u32 = 13;

/// The number of the tile that holds a node: 0 to 15 on the lower plane, 16 to 31 on the upper.
#[inline(always)]
pub(super) const fn tile_of(node: usize) -> usize {
    (node >> 8 & 0b11100) | (node >> 4 & 3)
}

/// Why [`Window::expand`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    OutOfBudget,
    NeedsTile(u8),
    /// Nodes that are due did not fit in the queue.
    Overflowed,
    AtGoal,
    Exhausted,
}

pub(super) struct Window {
    queue: Queue,
    /// A bit for each tile whose nodes belong to this search.
    pub surveyed: u32,
    /// A bit for each tile of the lower plane that has portals.
    pub bridged: u32,
    /// The node that is still to be given distance 0, once its tile has been surveyed.
    start: Option<u16>,
    /// How far [`Self::recover`] has got, in rows of tiles.
    recovered: usize,
    /// For each row of each column of tiles, a bit for each portal.
    pub portals: [[u16; SIDE / TILE]; SIDE],
    buckets: [[u16; BUCKET_ROOM]; BUCKETS],
    pub nodes: [u16; NODES],
}

#[derive(Clone, Copy)]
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
    pub const EMPTY: Self = Self {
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
        buckets: [[0; BUCKET_ROOM]; BUCKETS],
        nodes: [0; NODES],
    };

    pub fn reset(&mut self, start: usize, goal: Option<usize>, range: u16) {
        self.queue = Queue {
            range: range.into(),
            goal: goal.unwrap_or(NODES),
            ..Self::EMPTY.queue
        };
        self.queue.total = self.queue.estimate(start);
        (self.surveyed, self.bridged, self.recovered) = (0, 0, 0);
        self.start = Some(start as u16);
    }

    pub fn goal(&self) -> usize {
        self.queue.goal
    }

    /// Whether the search got so far that a further step might not have been counted.
    pub fn ran_out_of_bits(&self) -> bool {
        self.queue.total + u32::from(DIAGONAL_COST) > u32::from(MAX_COST)
    }

    /// A node's bits; in a tile that the search has not reached, those of a dead end.
    #[inline(always)]
    pub fn get(&self, node: usize) -> u32 {
        match self.surveyed >> tile_of(node) & 1 {
            0 => UNREACHED,
            _ => self.nodes[node % NODES].into(),
        }
    }

    pub fn distance(&self, node: usize) -> Option<u16> {
        let distance = self.get(node) >> 4;
        (distance <= self.queue.range).then_some(distance as u16)
    }

    #[inline(always)]
    pub const fn is_portal(&self, node: usize) -> bool {
        self.bridged >> tile_of(node % PLANE) & 1 != 0
            && self.portals[node / SIDE % SIDE][node % SIDE / TILE] >> (node % TILE) & 1 != 0
    }

    /// Takes up to `allowed` nodes from the queue. Returns why it stopped, and how many are left.
    pub fn expand(&mut self, allowed: i32) -> (Stop, i32) {
        if let Some(start) = self.start.take() {
            self.reach(start.into(), 0);
        }
        self.expand_queued(allowed)
    }

    /// Gives `node` a shorter distance, and queues it.
    #[inline(always)]
    fn reach(&mut self, node: usize, distance: u32) {
        let bits = &mut self.nodes[node % NODES];
        *bits = *bits & 15 | (distance << 4) as u16;
        let bucket = (distance + self.queue.estimate(node)) as usize % BUCKETS;
        let length = self.queue.lengths[bucket] as usize;
        if length < BUCKET_ROOM {
            self.buckets[bucket][length] = (node as u32 | distance << INDEX_BITS) as u16;
            self.queue.lengths[bucket] = length as u8 + 1;
        } else {
            self.queue.overflowed |= 1 << bucket;
        }
    }

    /// Offers `node` a distance, and returns its ways out.
    #[inline(always)]
    fn offer(&mut self, node: usize, distance: u32) -> u32 {
        let bits = self.nodes[node % NODES] as u32;
        if distance < bits >> 4 {
            self.reach(node, distance);
        }
        bits
    }

    /// A bit for each tile that expanding `node` reads.
    #[inline(always)]
    const fn tiles_needed(&self, node: usize, exits: u32) -> u32 {
        let (x, y) = (node % TILE, node / SIDE % TILE);
        let mut tiles = 1u32 << tile_of(node);
        if x == 0 && exits & WEST != 0 {
            tiles |= tiles >> 1;
        } else if x == TILE - 1 && exits & EAST != 0 {
            tiles |= tiles << 1;
        }
        if y == 0 && exits & NORTH != 0 {
            tiles |= tiles >> 4;
        } else if y == TILE - 1 && exits & SOUTH != 0 {
            tiles |= tiles << 4;
        }
        if self.is_portal(node) {
            tiles |= 1 << tile_of(node ^ PLANE);
        }
        tiles
    }

    fn expand_queued(&mut self, mut allowed: i32) -> (Stop, i32) {
        while allowed > 0 {
            allowed -= 1;
            let bucket = self.queue.total as usize % BUCKETS;
            let Some(last) = self.queue.lengths[bucket].checked_sub(1) else {
                if self.queue.overflowed >> bucket & 1 != 0 || self.recovered != 0 {
                    return (Stop::Overflowed, allowed);
                }
                let empty = self.queue.lengths == [0; BUCKETS] && self.queue.overflowed == 0;
                if empty || self.queue.total >= self.queue.range {
                    return (Stop::Exhausted, allowed);
                }
                self.queue.total += 1;
                continue;
            };
            let entry = usize::from(self.buckets[bucket][usize::from(last)]);
            let node = entry % NODES;
            let bits = u32::from(self.nodes[node]);
            if (bits >> 4) % 8 != (entry >> INDEX_BITS) as u32 {
                self.queue.lengths[bucket] = last;
                continue;
            }
            if node == self.queue.goal {
                return (Stop::AtGoal, allowed);
            }
            let missing = self.tiles_needed(node, bits) & !self.surveyed;
            if missing != 0 {
                return (Stop::NeedsTile(missing.trailing_zeros() as u8), allowed);
            }
            self.queue.lengths[bucket] = last;
            self.offer_neighbours(node, bits);
        }
        (Stop::OutOfBudget, 0)
    }

    fn offer_neighbours(&mut self, node: usize, bits: u32) {
        let distance = bits >> 4;
        if self.is_portal(node) {
            self.offer(node ^ PLANE, distance);
        }
        let mut step = |exit: u32, to: usize| match bits & exit {
            0 => 0,
            _ => self.offer(to, distance + u32::from(STRAIGHT_COST)),
        };
        let (above, below) = (node.wrapping_sub(SIDE), node + SIDE);
        let (north, south) = (step(NORTH, above), step(SOUTH, below));
        let (west, east) = (step(WEST, node.wrapping_sub(1)), step(EAST, node + 1));
        // A diagonal needs both of the two-step ways round it, so it never cuts a corner.
        for (first, second, to) in [
            (north & WEST, west & NORTH, above.wrapping_sub(1)),
            (north & EAST, east & NORTH, above.wrapping_add(1)),
            (south & WEST, west & SOUTH, below - 1),
            (south & EAST, east & SOUTH, below + 1),
        ] {
            if first != 0 && second != 0 {
                self.offer(to, distance + u32::from(DIAGONAL_COST));
            }
        }
    }

    /// Queues again the nodes that are due, after their bucket overflowed. It stops early, to be
    /// called again, when the bucket is nearly full.
    pub fn recover(&mut self, budget: &mut Budget) -> Option<()> {
        let bucket = self.queue.total as usize % BUCKETS;
        if self.recovered == 0 {
            budget.spend(cycles::RECOVER_ROW)?;
            self.queue.overflowed &= !(1 << bucket);
            budget.0 += cycles::RECOVER_ROW;
        }
        while self.recovered < NODES / TILE {
            if usize::from(self.queue.lengths[bucket]) + TILE > BUCKET_ROOM {
                return Some(());
            }
            let first = self.recovered * TILE;
            let surveyed = self.surveyed >> tile_of(first) & 1 != 0;
            budget.spend(cycles::RECOVER_ROW >> if surveyed { 0 } else { 4 })?;
            for node in (first..first + TILE).take_while(|_| surveyed) {
                let distance = u32::from(self.nodes[node]) >> 4;
                if distance != UNREACHED >> 4
                    && distance + self.queue.estimate(node) == self.queue.total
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
