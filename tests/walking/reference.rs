//! Dijkstra's algorithm over a [`Grid`], written from the rules in docs/paths.md.
//!
//! A state is a block of sub-cells and the surfaces that it lies on. Nothing here is shared with
//! the engine, which never sees the grid.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use dimetric::motion::Walker;
use dimetric::terrain::{Side, Surface};

use crate::grid::Grid;

/// A block's first sub-cell, and whether any of it is on a deck.
pub type State = (i32, i32, bool);

pub struct Rules<'a> {
    pub grid: &'a Grid,
    pub walker: Walker,
    /// Sub-cells, and whether on a deck.
    pub closed: &'a HashSet<(i32, i32, bool)>,
}

impl Rules<'_> {
    pub fn size(&self) -> i32 {
        (i32::from(self.walker.radius) + 3) / 4
    }

    /// The surface at a sub-cell and the ceiling over it, if the walker may be there.
    fn surface(&self, x: i32, y: i32, up: bool) -> Option<(Surface, i32)> {
        let info = self.grid.get(x.div_euclid(2), y.div_euclid(2));
        let deck = info.deck.filter(|_| up);
        let (surface, ceiling) = match deck {
            Some(deck) => (deck.surface, 9999),
            None if info.water && !self.walker.swims => return None,
            None => (info.ground?, info.deck.map_or(9999, |deck| deck.underside)),
        };
        let head = surface.z
            + surface.ramp.map_or(0, |ramp| i32::from(ramp.rise))
            + i32::from(self.walker.height);
        let shut =
            surface.blocked || surface.occupied || self.closed.contains(&(x, y, deck.is_some()));
        (!shut && head <= ceiling).then_some((surface, ceiling))
    }

    /// Whether one sub-cell leads to the next.
    fn leads(&self, (x, y): (i32, i32), (dx, dy): (i32, i32), up: bool) -> bool {
        let (Some((from, over)), Some((to, beyond))) =
            (self.surface(x, y, up), self.surface(x + dx, y + dy, up))
        else {
            return false;
        };
        if (x / 2, y / 2) == ((x + dx) / 2, (y + dy) / 2) {
            return true;
        }
        let side = [(0, -1), (1, 0), (0, 1), (-1, 0)]
            .iter()
            .position(|&it| it == (dx, dy))
            .unwrap();
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter();
        let mut shared =
            corners.filter(|&(u, v)| (0..2).contains(&(u - dx)) && (0..2).contains(&(v - dy)));
        !from.fences[side]
            && !to.fences[(side + 2) % 4]
            && shared.all(|(u, v)| {
                let (here, there) = (corner(from, u, v), corner(to, u - dx, v - dy));
                there - here <= i32::from(self.walker.climb.min(self.walker.height))
                    && here - there <= i32::from(self.walker.drop)
                    && here.max(there) + i32::from(self.walker.height) <= over.min(beyond)
            })
    }

    fn block(&self, x: i32, y: i32) -> impl Iterator<Item = (i32, i32)> {
        let size = self.size();
        (y..y + size).flat_map(move |y| (x..x + size).map(move |x| (x, y)))
    }

    fn has_deck(&self, x: i32, y: i32) -> bool {
        self.block(x, y).any(|(x, y)| {
            self.grid
                .get(x.div_euclid(2), y.div_euclid(2))
                .deck
                .is_some()
        })
    }

    /// Whether the block's sub-cells are joined both ways to their neighbours at `(dx, dy)`.
    fn holds_together(&self, x: i32, y: i32, (dx, dy): (i32, i32), up: bool) -> bool {
        self.block(x, y)
            .filter(|&(u, v)| u + dx < x + self.size() && v + dy < y + self.size())
            .all(|(u, v)| {
                self.leads((u, v), (dx, dy), up) && self.leads((u + dx, v + dy), (-dx, -dy), up)
            })
    }

    pub fn can_rest(&self, (x, y, up): State) -> bool {
        self.surface(x, y, up).is_some()
            && (!up || self.has_deck(x, y))
            && [(1, 0), (0, 1)]
                .iter()
                .all(|&along| self.holds_together(x, y, along, up))
    }

    fn slides(&self, x: i32, y: i32, (dx, dy): (i32, i32), up: bool) -> bool {
        let sideways = (dy.abs(), dx.abs());
        self.block(x, y).all(|from| self.leads(from, (dx, dy), up))
            && self.holds_together(x, y, sideways, up)
            && self.holds_together(x + dx, y + dy, sideways, up)
    }

    pub fn costs_from(&self, start: State) -> HashMap<State, u16> {
        let mut costs = HashMap::new();
        let mut known = HashMap::new();
        let mut slides = |x, y, by, up| {
            *known
                .entry((x, y, by, up))
                .or_insert_with(|| self.slides(x, y, by, up))
        };
        let mut open = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((cost, state @ (x, y, on_deck)))) = open.pop() {
            if costs.contains_key(&state) {
                continue;
            }
            costs.insert(state, cost);
            let choices = if self.has_deck(x, y) {
                vec![on_deck]
            } else {
                vec![false, true]
            };
            for up in choices {
                for (dx, dy) in (0..9)
                    .map(|i| (i % 3 - 1, i / 3 - 1))
                    .filter(|&by| by != (0, 0))
                {
                    let (possible, price) = if dx == 0 || dy == 0 {
                        (slides(x, y, (dx, dy), up), 2)
                    } else {
                        let one_way = slides(x, y, (dx, 0), up) && slides(x + dx, y, (0, dy), up);
                        (
                            one_way && slides(x, y, (0, dy), up) && slides(x, y + dy, (dx, 0), up),
                            3,
                        )
                    };
                    if possible {
                        let next = (x + dx, y + dy, up && self.has_deck(x + dx, y + dy));
                        open.push(Reverse((cost + price, next)));
                    }
                }
            }
        }
        costs
    }
}

/// The height of a surface's corner; `u` is 1 in the east and `v` is 1 in the south.
fn corner(surface: Surface, u: i32, v: i32) -> i32 {
    surface.z
        + surface.ramp.map_or(0, |ramp| {
            i32::from(ramp.rise)
                * match ramp.uphill {
                    Side::North => 1 - v,
                    Side::East => u,
                    Side::South => v,
                    Side::West => 1 - u,
                }
        })
}
