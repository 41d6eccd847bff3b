//! The ways out of a node: four bits for each side, north first, in the upper half of its word.

use super::{NODES, ROW, UPPER};
use crate::motion::Edge;
use crate::path::area::Traveller;
use crate::space::Facing;
use crate::terrain::{Floor, Level, Side, Terrain};

/// The walker can step to the cell on this side.
pub(super) const OPEN: u32 = 1;
/// It can also step back, and so can walk along the edge.
pub(super) const BOTH_WAYS: u32 = 2;
/// It comes to that cell's deck.
pub(super) const TO_DECK: u32 = 4;
/// The spare bit of the first side: the links have been worked out.
pub(super) const KNOWN: u32 = 8;
/// That of the second: the node has been expanded.
pub(super) const CLOSED: u32 = 8 << 4;

pub(super) fn beside([x, y]: [i32; 2], side: Side) -> [i32; 2] {
    let (across, down) = Facing::ALL[2 * side as usize].step();
    [x + i32::from(across), y + i32::from(down)]
}

/// The floor that a step from `floor` comes to, and the link there, if it is open.
#[inline(never)]
pub(super) fn link(
    terrain: &Terrain,
    traveller: &Traveller,
    cell: [i32; 2],
    floor: &Floor,
    side: Side,
) -> Option<(Floor, u32)> {
    let (walker, [x, y], ends) = (&traveller.walker, beside(cell, side), floor.edge(side));
    let to = terrain.floor_below(x, y, ends.0.max(ends.1) + i32::from(walker.height))?;
    let edge = Edge::new(floor, side, &to);
    let both_ways = u32::from(walker.crosses(&edge.reversed())) * BOTH_WAYS;
    let link = OPEN | both_ways | (u32::from(to.level != Level::Ground) * TO_DECK);
    // As in the window, whose fields must agree with this, no step joins a deck and the ground under one.
    let is_deck = |floor: &Floor| floor.level != Level::Ground;
    let mixes_planes =
        is_deck(floor) && to.is_under_deck() || floor.is_under_deck() && is_deck(&to);
    (walker.crosses(&edge) && walker.may_stand_on(&to) && !mixes_planes).then_some((to, link))
}

/// The ground's node in the next cell.
#[inline(always)]
pub(super) fn neighbour(node: usize, direction: Facing) -> usize {
    const DOWN: isize = ROW as isize;
    static STEPS: [isize; 8] = [-DOWN, 1 - DOWN, 1, DOWN + 1, DOWN, DOWN - 1, -1, -DOWN - 1];
    (node & !UPPER).wrapping_add_signed(STEPS[direction as usize])
}

/// Where a move leads, as far as the links that are known say.
#[inline(never)]
pub(super) fn moved(nodes: &[u32; NODES], from: usize, direction: Facing) -> Option<usize> {
    let step = |from: usize, eighths: usize, needed: u32| {
        let link = nodes[from % NODES] >> (16 + 2 * (eighths % 8));
        let level = if link & TO_DECK != 0 { UPPER } else { 0 };
        (link & needed != 0).then(|| neighbour(from, Facing::ALL[eighths % 8]) | level)
    };
    let eighths = direction as usize;
    if eighths.is_multiple_of(2) {
        return step(from, eighths, OPEN);
    }
    // A diagonal needs both of the ways round it, so it never cuts a corner.
    let round = |first, second| step(step(from, first, BOTH_WAYS)?, second, BOTH_WAYS);
    round(eighths - 1, eighths + 1).filter(|&to| round(eighths + 1, eighths - 1) == Some(to))
}
