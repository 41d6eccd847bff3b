//! Where a unit can go in one move, and by which way: a breadth-first search over spots.

use super::{Board, Spot, beside};
use crate::space::Cell;
use crate::terrain::{Floor, Level, Side, bits};

/// How a unit gets about. Heights are in pixels, compared at the middle of the edge it crosses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mobility {
    /// Cells in one move: at most [`Way::MAX_STEPS`].
    pub steps: u8,
    /// The highest ledge that it gets up.
    pub climb: u16,
    /// The highest ledge that it gets down.
    pub drop: u16,
    /// The room that it needs under a bridge.
    pub headroom: u16,
    /// Whether it enters water.
    pub wades: bool,
}

impl Mobility {
    /// A unit that keeps out of water and needs 24 px under a bridge.
    pub const fn new(steps: u8, climb: u16, drop: u16) -> Self {
        Self {
            steps,
            climb,
            drop,
            headroom: 24,
            wades: false,
        }
    }
}

/// What a game says about a spot that the terrain leaves open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passage {
    /// The unit may stop there.
    Open,
    /// It may pass but not stop, as where a friend stands.
    Through,
    /// It may not enter.
    Closed,
}

impl Board<'_> {
    /// Calls `visit` with each spot that one step from `from` leads to, and the side crossed.
    /// Spots that the terrain has as blocked or occupied are left out.
    #[inline]
    pub fn neighbours(&self, from: Spot, mobility: &Mobility, mut visit: impl FnMut(Spot, Side)) {
        let Some(here) = self.floor(from) else { return };
        let closed = bits::BLOCKED | bits::OCCUPIED | if mobility.wades { 0 } else { bits::WATER };
        for side in Side::ALL {
            let cell = beside(from.cell, side);
            let raw = self.terrain.raw(cell.x.into(), cell.y.into());
            if here.flags & side.bit() != 0 {
                continue;
            }
            if raw & bits::DETAIL != 0 {
                let mut levels = self.joined_levels(&here, side, cell, closed, mobility);
                for level in Level::ALL {
                    if levels & 1 != 0 {
                        visit(Spot { cell, level }, side);
                    }
                    levels >>= 1;
                    if levels == 0 {
                        break;
                    }
                }
                continue;
            }
            // Most cells are level and under the sky, and need no unpacking.
            let fence = match side {
                Side::North => bits::FENCE_SOUTH,
                Side::West => bits::FENCE_EAST,
                _ => 0,
            };
            let z = (raw & bits::HEIGHT) as i32 * self.terrain.step_height;
            if z != 0
                && raw & (closed | fence) == 0
                && mobility.crosses(middle(&here, side), z, here.ceiling)
            {
                visit(
                    Spot {
                        cell,
                        level: Level::Ground,
                    },
                    side,
                );
            }
        }
    }

    /// A bit for each level of `cell` that a step from `here` leads to.
    #[inline(never)]
    fn joined_levels(
        &self,
        here: &Floor,
        side: Side,
        cell: Cell,
        closed: u32,
        mobility: &Mobility,
    ) -> u32 {
        let (entry, mut levels) = (side.opposite(), 0);
        let mut try_floor = |there: &Floor| {
            let joins = there.flags & (closed | entry.bit()) == 0
                && there.ceiling - there.top() >= i32::from(mobility.headroom)
                && mobility.crosses(
                    middle(here, side),
                    middle(there, entry),
                    here.ceiling.min(there.ceiling),
                );
            levels |= u32::from(joins) << there.level.index();
        };
        let ground = self
            .terrain
            .floor_where(cell.x.into(), cell.y.into(), |deck, _| {
                try_floor(deck);
                false
            });
        if let Some(ground) = ground {
            try_floor(&ground);
        }
        levels
    }
}

#[inline(always)]
fn middle(floor: &Floor, side: Side) -> i32 {
    let (first, last) = floor.edge(side);
    (first + last) >> 1
}

impl Mobility {
    #[inline(always)]
    fn crosses(&self, from: i32, to: i32, ceiling: i32) -> bool {
        to - from <= i32::from(self.climb)
            && from - to <= i32::from(self.drop)
            && ceiling - from.max(to) >= i32::from(self.headroom)
    }
}

/// A walk, as an iterator over the spots after the one that it starts from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Way {
    at: Spot,
    /// Two bits for the side crossed in each step, the next one lowest.
    sides: u32,
    /// Three bits for the level that each step ends on.
    levels: u64,
    length: u8,
}

impl Way {
    /// The most steps in a move.
    pub const MAX_STEPS: u8 = 15;
}

impl Iterator for Way {
    type Item = Spot;

    fn next(&mut self) -> Option<Spot> {
        self.length = self.length.checked_sub(1)?;
        self.at = Spot {
            cell: beside(self.at.cell, Side::ALL[self.sides as usize & 3]),
            level: Level::of_bits(self.levels as u32),
        };
        self.sides >>= 2;
        self.levels >>= 3;
        Some(self.at)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.length.into(), Some(self.length.into()))
    }
}

impl ExactSizeIterator for Way {}

#[derive(Clone, Copy, Debug)]
struct Node {
    spot: Spot,
    parent: u16,
    /// The side crossed to get here.
    side: Side,
    steps: u8,
    may_stop: bool,
}

/// The spots within one move, nearest first. It holds `N`; on one level, `s` steps reach at most
/// `2s(s + 1) + 1`.
#[derive(Clone, Debug)]
pub struct Range<const N: usize = 96> {
    nodes: heapless::Vec<Node, N>,
    /// A bit for each spot met on the two lowest levels, by row and column modulo 32: no move spans
    /// as many cells.
    seen: [[u32; 32]; 2],
    expanded: usize,
    mobility: Mobility,
    overflowed: bool,
}

impl<const N: usize> Default for Range<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const N: usize> Range<N> {
    /// An empty range.
    pub const fn new() -> Self {
        Self {
            nodes: heapless::Vec::new(),
            seen: [[0; 32]; 2],
            expanded: 0,
            mobility: Mobility::new(0, 0, 0),
            overflowed: false,
        }
    }

    /// Finds every spot that a unit on `from` can reach. `passage` is asked once about each, though
    /// above [`Level::Deck`] it may be asked again about one that it has closed.
    pub fn search(
        &mut self,
        board: &Board<'_>,
        from: Spot,
        mobility: Mobility,
        mut passage: impl FnMut(Spot) -> Passage,
    ) {
        self.start(from, mobility);
        while self.advance(board, &mut passage) {}
    }

    /// Begins a search that [`Self::advance`] carries on, so that it can be spread over frames.
    pub fn start(&mut self, from: Spot, mobility: Mobility) {
        self.nodes.clear();
        self.seen = [[0; 32]; 2];
        self.expanded = 0;
        self.mobility = Mobility {
            steps: mobility.steps.min(Way::MAX_STEPS),
            ..mobility
        };
        self.first_meeting(from);
        let origin = Node {
            spot: from,
            parent: 0,
            side: Side::North,
            steps: 0,
            may_stop: true,
        };
        self.overflowed = self.nodes.push(origin).is_err();
    }

    /// Looks round one more spot. Returns `false` when there was none left.
    pub fn advance(&mut self, board: &Board<'_>, mut passage: impl FnMut(Spot) -> Passage) -> bool {
        let mobility = self.mobility;
        let Some(&node) = self
            .nodes
            .get(self.expanded)
            .filter(|node| node.steps < mobility.steps)
        else {
            return false;
        };
        let parent = self.expanded as u16;
        self.expanded += 1;
        board.neighbours(node.spot, &mobility, |spot, side| {
            if self.first_meeting(spot) {
                let may_stop = match passage(spot) {
                    Passage::Open => true,
                    Passage::Through => false,
                    Passage::Closed => return,
                };
                let next = Node {
                    spot,
                    parent,
                    side,
                    steps: node.steps + 1,
                    may_stop,
                };
                self.overflowed |= self.nodes.push(next).is_err();
            }
        });
        true
    }

    #[inline(always)]
    fn first_meeting(&mut self, spot: Spot) -> bool {
        let Spot { cell, level } = spot;
        let Some(rows) = self.seen.get_mut(level.index()) else {
            return self.first_meeting_upstairs(spot);
        };
        let (row, bit) = (&mut rows[cell.y as usize & 31], 1 << (cell.x & 31));
        core::mem::replace(row, *row | bit) & bit == 0
    }

    /// Higher levels are rare, and bits for them all would make every range twice the size.
    #[inline(never)]
    fn first_meeting_upstairs(&self, spot: Spot) -> bool {
        self.nodes.iter().rev().all(|node| node.spot != spot)
    }
    /// Whether some of the farthest spots were left out because `N` is too small.
    pub const fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// The spots where the unit may stop, beginning with its own.
    pub fn spots(&self) -> impl Iterator<Item = Spot> + '_ {
        self.nodes
            .iter()
            .filter(|node| node.may_stop)
            .map(|node| node.spot)
    }

    /// Whether the unit may stop on `spot`.
    pub fn contains(&self, spot: Spot) -> bool {
        self.find(spot).is_some()
    }

    /// A shortest way to `spot`, if the unit may stop there.
    pub fn way_to(&self, spot: Spot) -> Option<Way> {
        let mut node = self.find(spot)?;
        let mut way = Way {
            length: node.steps,
            ..Way::default()
        };
        while node.steps > 0 {
            way.sides = way.sides << 2 | node.side as u32;
            way.levels = way.levels << 3 | node.spot.level as u64;
            node = self.nodes.get(usize::from(node.parent))?;
        }
        way.at = node.spot;
        Some(way)
    }

    fn find(&self, spot: Spot) -> Option<&Node> {
        self.nodes
            .iter()
            .find(|node| node.spot == spot && node.may_stop)
    }
}
