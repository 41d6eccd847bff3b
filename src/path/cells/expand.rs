//! The search's inner loop, as the host runs it. It is the readable twin of `cells.s`.

use super::links::{BOTH_WAYS, CLOSED, KNOWN, beside, link, moved};
use super::{BUCKETS, Cells, NODES, Outcome, ROW, SIDE, Stop, Tables, UPPER, cost_in, cost_of};
use crate::path::area::Traveller;
use crate::path::cost::{Budget, WINDOW_CELLS, cycles};
use crate::space::Facing;
use crate::terrain::{Side, Terrain, bits};

impl Cells {
    pub(super) fn expand(
        &mut self,
        tables: &mut Tables,
        terrain: &Terrain,
        traveller: &Traveller,
        budget: &mut Budget,
    ) -> Stop {
        while budget.0 >= cycles::CELL_RESERVE {
            let bucket = self.total as usize % BUCKETS;
            let Some(last) = self.lengths[bucket].checked_sub(1) else {
                if self.lengths == [0; BUCKETS] {
                    return Stop::Ended(Outcome::Unreachable);
                }
                self.total += 1;
                continue;
            };
            let node = usize::from(tables.buckets[usize::from(last) * BUCKETS + bucket]);
            if node == self.goal {
                return Stop::Ended(Outcome::Done);
            }
            if !(self.rows[0]..self.rows[1]).contains(&(node / ROW)) {
                return Stop::NeedsRow(node / ROW);
            }
            self.lengths[bucket] = last;
            budget.0 -= cycles::CELL;
            // Otherwise it has been reached by a shorter way since it was queued.
            if tables.nodes[node] >> 16 & CLOSED == 0
                && self
                    .visit(tables, terrain, traveller, node, budget)
                    .is_none()
            {
                return Stop::Ended(Outcome::GivesUp);
            }
        }
        Stop::OutOfBudget
    }

    fn visit(
        &mut self,
        tables: &mut Tables,
        terrain: &Terrain,
        traveller: &Traveller,
        node: usize,
        budget: &mut Budget,
    ) -> Option<()> {
        learn(tables.nodes, terrain, traveller, node, budget)?;
        tables.nodes[node] |= CLOSED << 16;
        let bits = tables.nodes[node];
        for eighths in [0, 2, 4, 6, 1, 3, 5, 7] {
            let direction = Facing::ALL[eighths];
            if let Some(to) = moved(tables.nodes, node, direction) {
                self.offer(tables, to, cost_in(bits) + cost_of(direction))?;
                // The diagonals depend on its links too.
                if eighths % 2 == 0 && bits >> (16 + 2 * eighths) & BOTH_WAYS != 0 {
                    learn(tables.nodes, terrain, traveller, to, budget)?;
                }
            }
        }
        Some(())
    }
}

/// Works out a node's links, unless they are known. `None` if that takes a cell with stacked floors.
fn learn(
    nodes: &mut [u32; NODES],
    terrain: &Terrain,
    traveller: &Traveller,
    node: usize,
    budget: &mut Budget,
) -> Option<()> {
    if nodes[node] >> 16 & KNOWN != 0 {
        return Some(());
    }
    budget.0 -= cycles::CELL_LINKS;
    let has_no_stack = |[x, y]: [i32; 2]| {
        let detail = terrain
            .index(x, y)
            .and_then(|index| terrain.details.get(index));
        (terrain.raw(x, y) & bits::DETAIL == 0 || detail.is_none_or(|it| it.stack().is_none()))
            .then_some(())
    };
    let corner = traveller.corner;
    let cell = [
        corner[0] + (node % SIDE) as i32,
        corner[1] + (node / ROW) as i32,
    ];
    has_no_stack(cell)?;
    let mut links = KNOWN;
    if let Some(floor) = terrain.floor(cell[0], cell[1], node & UPPER != 0) {
        for side in Side::ALL {
            let other = beside(cell, side);
            let is_inside =
                (0..2).all(|axis| (0..WINDOW_CELLS).contains(&(other[axis] - corner[axis])));
            if is_inside && floor.flags & side.bit() == 0 {
                has_no_stack(other)?;
                let found = link(terrain, traveller, cell, &floor, side);
                links |= found.map_or(0, |(_, link)| link) << (4 * side as u32);
            }
        }
    }
    nodes[node] |= links << 16;
    Some(())
}
