//! Where one walker can go from a node of a lattice, on any level.
//!
//! The rules are those of the window's survey. A block moves if every edge that it and its next
//! place hold can be crossed: those across the move in its direction, and those along it both ways.
//! Astride a drop it can only go on, so such a move lasts until all of the block is over.

use super::Node;
use crate::motion::Edge;
use crate::path::area::Traveller;
use crate::path::cost::cycles;
use crate::path::site::Site;
use crate::space::Facing;
use crate::terrain::{Level, Side, bits};
use core::cell::Cell;

/// The most sub-cells in one move.
pub(super) const LONGEST_MOVE: i32 = 31;

/// What a walker finds on one floor. Each side has five bits: the level that it leads to, whether
/// that is open, and whether the way back is too. Above those are its closed quarters.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Links(u32);

impl Links {
    const OPEN: u32 = 8;
    const BOTH_WAYS: u32 = 16;
    const QUARTERS: u32 = 20;
    /// The first bit of each side.
    const EACH_SIDE: u32 = 1 | 1 << 5 | 1 << 10 | 1 << 15;

    /// Open on every side, to floors of the same level.
    #[inline(always)]
    const fn plain(level: Level) -> Self {
        Self((level as u32 | Self::OPEN | Self::BOTH_WAYS) * Self::EACH_SIDE)
    }

    #[inline(always)]
    const fn side(self, side: Side) -> u32 {
        self.0 >> (5 * side as u32)
    }

    #[inline(always)]
    const fn level(self, side: Side) -> Level {
        Level::of_bits(self.side(side))
    }
}

/// A floor's cell, and its [`Links`] below its level plus one. All zeros is no floor's.
pub(crate) type Remembered = [u16; 3];

pub(crate) struct Moves<'a> {
    site: &'a Site<'a>,
    traveller: &'a Traveller,
    /// Sub-cells from one node to the next: 1, or 2 for a lattice of whole cells.
    pub(super) stride: i32,
    /// A cell whose closed quarters do not count.
    excused: [i32; 2],
    /// Links that were worked out lately. Its length is 0 or a power of two.
    remembered: &'a [Cell<Remembered>],
    /// The cycles of the work done since this was last taken.
    pub(super) spent: Cell<i32>,
}

impl<'a> Moves<'a> {
    /// Moves from sub-cell to sub-cell.
    pub(in crate::path) fn new(
        site: &'a Site<'a>,
        traveller: &'a Traveller,
        remembered: &'a mut [Remembered],
    ) -> Self {
        let remembered = Cell::from_mut(remembered).as_slice_of_cells();
        Self {
            site,
            traveller,
            stride: 1,
            excused: [-1; 2],
            remembered,
            spent: Cell::new(0),
        }
    }

    /// The same from cell to cell, for a block of whole cells. Any closed quarter closes its cell,
    /// unless that is `goal`.
    pub fn by_cells(self, goal: [i32; 2]) -> Self {
        Self {
            stride: 2,
            excused: goal,
            ..self
        }
    }

    fn spend(&self, cycles: i32) {
        self.spent.set(self.spent.get() + cycles);
    }

    #[inline(never)]
    fn links(&self, x: i32, y: i32, level: Level) -> Links {
        let (cell, tag) = ((x & 0xFF | y << 8) as u16, level as u32 + 1);
        let place =
            (x + y * 9 + level as i32 * 29) as usize & self.remembered.len().wrapping_sub(1);
        let Some(slot) = self.remembered.get(place) else {
            return self.find_links(x, y, level);
        };
        let [known, low, high] = slot.get();
        if known == cell && u32::from(high >> 8) == tag {
            return Links(u32::from(low) | u32::from(high & 0xFF) << 16);
        }
        let links = self.find_links(x, y, level);
        slot.set([cell, links.0 as u16, (links.0 >> 16 | tag << 8) as u16]);
        links
    }

    #[inline(never)]
    fn find_links(&self, x: i32, y: i32, level: Level) -> Links {
        let (terrain, traveller) = (self.site.terrain, self.traveller);
        let (walker, raw) = (&traveller.walker, terrain.raw(x, y));
        let beside = |side: Side| {
            let (across, down) = Facing::ALL[2 * side as usize].step();
            [x + i32::from(across), y + i32::from(down)]
        };
        let is_alike =
            |[x, y]: [i32; 2]| (1..=bits::HEIGHT).contains(&raw) && terrain.raw(x, y) == raw;
        let may_be_closed = terrain.has_blocked_quarter(x, y) || !self.site.obstructions.is_empty();
        self.spend(cycles::PLAIN_LINKS);
        if level == Level::Ground
            && !may_be_closed
            && Side::ALL.into_iter().all(|side| is_alike(beside(side)))
        {
            return Links::plain(level);
        }
        self.spend(cycles::LINKS + self.site.obstructions.len() as i32 * 60);
        let Some(floor) = terrain.floor_on(x, y, level) else {
            return Links(0);
        };
        let mut links = 0;
        for side in Side::ALL {
            let (cell, ends) = (beside(side), floor.edge(side));
            let head = ends.0.max(ends.1) + i32::from(walker.height);
            if let Some(to) = terrain.floor_below(cell[0], cell[1], head) {
                let edge = Edge::new(&floor, side, &to);
                let is_open = walker.crosses(&edge) && traveller.may_stand_on(cell, &to);
                let both_ways = is_open && walker.crosses(&edge.reversed());
                let link = to.level as u32
                    | (u32::from(is_open) * Links::OPEN)
                    | (u32::from(both_ways) * Links::BOTH_WAYS);
                links |= link << (5 * side as u32);
            }
        }
        if may_be_closed && [x, y] != self.excused {
            links |= self.site.obstructed([x, y], &floor, walker) << Links::QUARTERS;
            for quarter in 0..4 {
                let is_free = traveller.is_sub_cell_free(
                    terrain,
                    2 * x + (quarter & 1),
                    2 * y + (quarter >> 1),
                    level,
                );
                links |= u32::from(!is_free) << (Links::QUARTERS + quarter as u32);
            }
        }
        Links(links)
    }

    /// Whether every move from a node is open, and stays on its level.
    #[inline(never)]
    pub(super) fn is_in_the_open(&self, node: Node) -> bool {
        let cells = |at: i32| {
            (at - self.stride) >> 1..((at + self.traveller.size - 1 + self.stride) >> 1) + 1
        };
        let plain = Links::plain(node.level);
        // From the middle, which is known to be a floor, and so within the map's edge.
        self.links(node.x >> 1, node.y >> 1, node.level) == plain
            && cells(node.y).all(|y| cells(node.x).all(|x| self.links(x, y, node.level) == plain))
    }

    /// Where a move in one of the eight directions ends, and its length in sub-cells.
    pub(super) fn towards(&self, from: Node, direction: Facing) -> Option<(Node, i32)> {
        let side = |eighths: i32| Side::ALL[direction.rotated(eighths) as usize / 2];
        if (direction as usize).is_multiple_of(2) {
            return self.straight(from, side(0));
        }
        // A diagonal needs both of the ways round it, so it never cuts a corner.
        let round = |first, second| self.short(self.short(from, first)?, second);
        let to = round(side(-1), side(1))?;
        (round(side(1), side(-1))? == to).then_some((to, self.stride))
    }

    /// A straight move to the next node and no further.
    pub(super) fn short(&self, from: Node, side: Side) -> Option<Node> {
        let (to, length) = self.straight(from, side)?;
        (length == self.stride).then_some(to)
    }

    #[inline(never)]
    pub(super) fn straight(&self, from: Node, side: Side) -> Option<(Node, i32)> {
        self.spend(cycles::LATTICE_MOVE);
        let (size, is_along_x) = (self.traveller.size, matches!(side, Side::East | Side::West));
        let sign = if matches!(side, Side::East | Side::South) {
            1
        } else {
            -1
        };
        let (along, across, sideways) = match is_along_x {
            true => (from.x, from.y, Side::South),
            false => (from.y, from.x, Side::East),
        };
        // A lane is a row of cells along the move. `line` has each lane's level at the block's front.
        let (first_lane, lanes) = (
            across >> 1,
            (((across + size - 1) >> 1) - (across >> 1) + 1) as usize,
        );
        let links = |at: i32, lane: usize, level| match is_along_x {
            true => self.links(at, first_lane + lane as i32, level),
            false => self.links(first_lane + lane as i32, at, level),
        };
        let (mut front, mut line) = (
            if sign > 0 { along + size - 1 } else { along },
            [from.level; 4],
        );
        for at in along >> 1..front >> 1 {
            line[0] = links(at, 0, line[0]).level(side);
        }
        for lane in 1..lanes {
            line[lane & 3] = links(front >> 1, lane - 1, line[(lane - 1) & 3]).level(sideways);
        }
        let has_quarters = self.site.terrain.has_sub_cells || !self.site.obstructions.is_empty();
        let (mut length, mut astride) = (0, 0);
        while length == 0 || astride > 0 || length & (self.stride - 1) != 0 {
            let ahead = front + sign;
            for lane in (0..lanes).take_while(|_| ahead >> 1 != front >> 1) {
                let link = links(front >> 1, lane, line[lane & 3]).side(side);
                if link & Links::OPEN == 0 {
                    return None;
                }
                line[lane & 3] = Level::of_bits(link);
                astride = if link & Links::BOTH_WAYS == 0 {
                    size
                } else {
                    astride
                };
                let joins =
                    |before: usize| links(ahead >> 1, before, line[before & 3]).side(sideways) & 31;
                if lane > 0 && joins(lane - 1) != link & 7 | Links::OPEN | Links::BOTH_WAYS {
                    return None;
                }
            }
            for beside in (across..across + size).take_while(|_| has_quarters) {
                let lane = ((beside >> 1) - first_lane) as usize;
                let [x, y] = if is_along_x {
                    [ahead, beside]
                } else {
                    [beside, ahead]
                };
                let quarter = Links::QUARTERS + ((x & 1) + (y & 1) * 2) as u32;
                if links(ahead >> 1, lane, line[lane & 3]).0 >> quarter & 1 != 0 {
                    return None;
                }
            }
            if length == LONGEST_MOVE {
                return None;
            }
            (front, length, astride) = (ahead, length + 1, astride - 1);
        }
        let (end, mut level) = (along + sign * length, line[0]);
        for at in ((end >> 1) + 1..(front >> 1) + 1).rev() {
            level = links(at, 0, level).level(side.opposite());
        }
        let [x, y] = if is_along_x {
            [end, across]
        } else {
            [across, end]
        };
        Some((Node { x, y, level }, length))
    }
}
