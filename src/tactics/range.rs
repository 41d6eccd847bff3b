//! Where a unit can go in one move, and by which way: a breadth-first search over spots.

use super::{Board, Spot, beside};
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
                for level in [Level::Ground, Level::Deck] {
                    let to = Spot { cell, level };
                    if self.joins_detailed(&here, side, to, closed, mobility) {
                        visit(to, side);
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

    #[inline(never)]
    fn joins_detailed(
        &self,
        here: &Floor,
        side: Side,
        to: Spot,
        closed: u32,
        mobility: &Mobility,
    ) -> bool {
        self.floor(to).is_some_and(|there| {
            let entry = side.opposite();
            there.flags & (closed | entry.bit()) == 0
                && there.ceiling - there.top() >= i32::from(mobility.headroom)
                && mobility.crosses(
                    middle(here, side),
                    middle(&there, entry),
                    here.ceiling.min(there.ceiling),
                )
        })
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
    /// A bit for each step that ends on a deck.
    decks: u16,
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
            level: if self.decks & 1 == 0 {
                Level::Ground
            } else {
                Level::Deck
            },
        };
        self.sides >>= 2;
        self.decks >>= 1;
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
    /// A bit for each spot met, by level, row and column modulo 32: no move spans as many cells.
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

    /// Finds every spot that a unit on `from` can reach. `passage` is asked once about each.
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
    fn first_meeting(&mut self, Spot { cell, level }: Spot) -> bool {
        let (row, bit) = (
            &mut self.seen[level as usize][cell.y as usize & 31],
            1 << (cell.x & 31),
        );
        core::mem::replace(row, *row | bit) & bit == 0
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
            way.decks = way.decks << 1 | node.spot.level as u16;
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
