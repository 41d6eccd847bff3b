//! The search's inner loop, as the host runs it. It is the readable twin of `search.s`.

use super::{
    BUCKETS, EAST, INDEX_BITS, NODES, NORTH, PLANE, SIDE, SOUTH, Stop, TILE, WEST, Window, tile_of,
};
use crate::path::cost::{DIAGONAL_COST, STRAIGHT_COST, cycles};

impl Window {
    const fn is_portal(&self, node: usize) -> bool {
        self.bridged >> tile_of(node % PLANE) & 1 != 0
            && self.portals[node / SIDE % SIDE][node % SIDE / TILE] >> (node % TILE) & 1 != 0
    }

    /// Offers `node` a distance, and returns its ways out.
    fn offer(&mut self, node: usize, distance: u32, budget: &mut i32) -> u32 {
        let bits = self.nodes[node % NODES] as u32;
        if distance < bits >> 4 {
            self.reach(node, distance);
            *budget -= cycles::OFFER;
        }
        bits
    }

    /// A bit for each tile that expanding `node` reads.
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

    pub(super) fn expand_queued(&mut self, budget: &mut i32) -> Stop {
        while *budget > 0 {
            *budget -= cycles::NODE;
            let bucket = self.queue.total as usize % BUCKETS;
            let Some(last) = self.queue.lengths[bucket].checked_sub(1) else {
                if self.queue.overflowed >> bucket & 1 != 0 || self.recovered != 0 {
                    return Stop::Overflowed;
                }
                let empty = self.queue.lengths == [0; BUCKETS] && self.queue.overflowed == 0;
                if empty || self.queue.total >= self.queue.range {
                    return Stop::Exhausted;
                }
                self.queue.total += 1;
                continue;
            };
            let entry = usize::from(self.buckets[usize::from(last)][bucket]);
            let node = entry % NODES;
            let bits = u32::from(self.nodes[node]);
            if (bits >> 4) % 8 != (entry >> INDEX_BITS) as u32 {
                self.queue.lengths[bucket] = last;
                continue;
            }
            if node == self.queue.goal {
                return Stop::AtGoal;
            }
            let missing = self.tiles_needed(node, bits) & !self.surveyed;
            if missing != 0 {
                return Stop::NeedsTile(missing.trailing_zeros() as u8);
            }
            self.queue.lengths[bucket] = last;
            self.offer_neighbours(node, bits, budget);
        }
        Stop::OutOfBudget
    }

    fn offer_neighbours(&mut self, node: usize, bits: u32, budget: &mut i32) {
        let distance = bits >> 4;
        if self.is_portal(node) {
            self.offer(node ^ PLANE, distance, budget);
        }
        let mut step = |exit: u32, to: usize| match bits & exit {
            0 => 0,
            _ => self.offer(to, distance + u32::from(STRAIGHT_COST), budget),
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
                self.offer(to, distance + u32::from(DIAGONAL_COST), budget);
            }
        }
    }
}
