//! Where a walker fits: from points of the world to nodes of the window.

use super::window::{PLANE, SIDE};
use crate::motion::{Edge, Walker};
use crate::space::{Fx, SubCell, WorldPos};
use crate::terrain::{CELL_SHIFT, Floor, Level, SUB_CELL_SHIFT, Side, Terrain, bits, limit};

/// Half a sub-cell, in the bits of an [`Fx`].
const HALF: i32 = 1 << (SUB_CELL_SHIFT - 1);

/// A rectangle of sub-cells, with both corners in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Area {
    pub first: [i32; 2],
    pub last: [i32; 2],
}

impl Area {
    /// The sub-cells within `reach` of a point, both in the bits of an [`Fx`].
    #[inline(always)]
    pub const fn around([x, y]: [i32; 2], reach: i32) -> Self {
        Self {
            first: [(x - reach) >> SUB_CELL_SHIFT, (y - reach) >> SUB_CELL_SHIFT],
            last: [
                (x + reach - 1) >> SUB_CELL_SHIFT,
                (y + reach - 1) >> SUB_CELL_SHIFT,
            ],
        }
    }

    /// The least rectangle that holds both.
    #[inline(always)]
    pub fn joined(self, other: Self) -> Self {
        Self {
            first: [
                self.first[0].min(other.first[0]),
                self.first[1].min(other.first[1]),
            ],
            last: [
                self.last[0].max(other.last[0]),
                self.last[1].max(other.last[1]),
            ],
        }
    }

    #[inline(always)]
    pub const fn contains(&self, x: i32, y: i32) -> bool {
        self.first[0] <= x && x <= self.last[0] && self.first[1] <= y && y <= self.last[1]
    }
}

/// One end of a path: a point, and the node that stands for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub pos: WorldPos,
    /// The first sub-cell of the node's block, in the map.
    pub block: [i32; 2],
    /// The node is on the upper plane.
    pub top: bool,
}

impl Place {
    pub const NOWHERE: Self = Self {
        pos: WorldPos::new(0, 0, 0),
        block: [0; 2],
        top: false,
    };

    pub const fn point(&self) -> [i32; 2] {
        [self.pos.x.to_bits(), self.pos.y.to_bits()]
    }
}

/// The walker of one search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Traveller {
    pub walker: Walker,
    /// Sub-cells along each side of its block.
    pub size: i32,
    /// Its climb and drop, in whole steps of the map.
    pub climb_steps: u8,
    pub drop_steps: u8,
    /// The cell at the window's corner.
    pub corner: [i32; 2],
    /// The cell, level and sub-cells that it starts on. They are open to it, whatever their marks.
    pub home: [i32; 2],
    pub home_level: Level,
    pub home_area: Area,
    /// Something there would otherwise be closed to it.
    pub is_home_closed: bool,
}

impl Traveller {
    pub const NOBODY: Self = Self {
        walker: Walker {
            radius: 0,
            climb: 0,
            drop: 0,
            height: 0,
            swims: false,
        },
        size: 0,
        climb_steps: 0,
        drop_steps: 0,
        is_home_closed: false,
        corner: [0; 2],
        home: [0; 2],
        home_level: Level::Ground,
        home_area: Area {
            first: [0; 2],
            last: [0; 2],
        },
    };

    /// `None` if `from` is off the map.
    pub fn new(terrain: &Terrain<'_>, walker: Walker, from: WorldPos) -> Option<Self> {
        let [x, y] = [from.x.to_bits(), from.y.to_bits()];
        let home = [x >> CELL_SHIFT, y >> CELL_SHIFT];
        let floor = terrain.floor_near(home[0], home[1], from)?;
        let home_area @ Area { first, last } = Area::around([x, y], walker.reach());
        Some(Self {
            walker,
            size: (walker.reach() + HALF - 1) / HALF,
            climb_steps: (walker.max_climb() / terrain.step_height) as u8,
            drop_steps: (i32::from(walker.drop) / terrain.step_height) as u8,
            corner: [0; 2],
            home,
            home_level: floor.level,
            home_area,
            is_home_closed: !walker.may_stand_on(&floor)
                || (first[1] >> 1..(last[1] >> 1) + 1).any(|y| {
                    (first[0] >> 1..(last[0] >> 1) + 1).any(|x| terrain.has_blocked_quarter(x, y))
                }),
        })
    }

    /// Where the foot is at a node, in the bits of an [`Fx`].
    pub const fn middle(&self, [x, y]: [i32; 2]) -> [i32; 2] {
        [(x * 2 + self.size) * HALF, (y * 2 + self.size) * HALF]
    }

    /// The index of a place's node, if its block is inside the window.
    pub fn node(&self, place: Place) -> Option<usize> {
        let (x, y) = (
            place.block[0] - self.corner[0] * 2,
            place.block[1] - self.corner[1] * 2,
        );
        let inside = 0..=SIDE as i32 - self.size;
        (inside.contains(&x) && inside.contains(&y))
            .then(|| usize::from(place.top) * PLANE + y as usize * SIDE + x as usize)
    }

    pub fn may_stand_on(&self, cell: [i32; 2], floor: &Floor) -> bool {
        self.walker.may_stand_on(floor) || self.home == cell && self.home_level == floor.level
    }

    pub fn is_sub_cell_free(&self, terrain: &Terrain<'_>, x: i32, y: i32, level: Level) -> bool {
        !terrain.is_sub_cell_blocked(SubCell::new(x as i16, y as i16), level)
            || self.home_level == level && self.home_area.contains(x, y)
    }

    /// The nearest node whose block is free and holds `pos`.
    pub fn place(&self, terrain: &Terrain<'_>, pos: WorldPos) -> Option<Place> {
        let [x, y] = [pos.x.to_bits(), pos.y.to_bits()];
        let floor = terrain.floor_near(x >> CELL_SHIFT, y >> CELL_SHIFT, pos)?;
        // Open ground is on both planes, and a block there may reach onto a deck.
        let planes: &[bool] = match floor.level {
            Level::Deck => &[true],
            Level::Ground if floor.is_under_deck() => &[false],
            Level::Ground => &[false, true],
        };
        // The nearest block along an axis, then its neighbours, the nearer one first.
        let blocks = |at: i32| {
            let nearest = (at - (self.size - 1) * HALF) >> SUB_CELL_SHIFT;
            let towards = if at >= (nearest * 2 + self.size) * HALF {
                1
            } else {
                -1
            };
            [nearest, nearest + towards, nearest - towards]
        };
        let (columns, rows) = (blocks(x), blocks(y));
        let mut best: Option<(i32, Place)> = None;
        for (row, &block_y) in rows.iter().enumerate().take(self.size as usize) {
            for (column, &block_x) in columns.iter().enumerate().take(self.size as usize) {
                let block = [block_x, block_y];
                let middle = self.middle(block);
                let away = (middle[0] - x).abs() + (middle[1] - y).abs();
                if best.is_some_and(|(least, _)| least <= away) {
                    continue;
                }
                let area = Area::around(middle, self.size * HALF);
                if let Some(&top) = planes.iter().find(|&&top| self.fits(terrain, area, top)) {
                    let place = Place { pos, block, top };
                    if row + column == 0 {
                        return Some(place);
                    }
                    best = Some((away, place));
                }
            }
        }
        best.map(|(_, place)| place)
    }

    /// As [`Self::place`], with the point put on the floor and moved clear of any wall.
    pub fn goal(&self, terrain: &Terrain<'_>, pos: WorldPos) -> Option<Place> {
        let mut place = self.place(terrain, pos)?;
        let (middle, wanted) = (self.middle(place.block), place.point());
        let slack = self.size * HALF - self.walker.reach();
        let inside = |axis: usize| limit(wanted[axis], middle[axis] - slack, middle[axis] + slack);
        let safe = [inside(0), inside(1)];
        let is_clear = |point: &[i32; 2]| {
            let other_plane = !place.top && !self.is_under_deck(terrain, middle);
            *point == safe
                || self.has_way(terrain, middle, *point, place.top)
                || other_plane && self.has_way(terrain, middle, *point, true)
        };
        let choices = [wanted, [safe[0], wanted[1]], [wanted[0], safe[1]]];
        let [x, y] = choices.into_iter().find(is_clear).unwrap_or(safe);
        let floor = terrain.floor(x >> CELL_SHIFT, y >> CELL_SHIFT, place.top)?;
        let within = (1 << CELL_SHIFT) - 1;
        let z = floor.height(x & within, y & within);
        place.pos = WorldPos {
            x: Fx::from_bits(x),
            y: Fx::from_bits(y),
            z: Fx::from_bits(z),
        };
        Some(place)
    }

    /// Whether the block around `middle` has a deck over any of it.
    fn is_under_deck(&self, terrain: &Terrain<'_>, middle: [i32; 2]) -> bool {
        let Area { first, last } = Area::around(middle, self.size * HALF);
        (first[1] >> 1..=last[1] >> 1).any(|y| {
            (first[0] >> 1..=last[0] >> 1).any(|x| {
                terrain
                    .floor(x, y, false)
                    .is_some_and(|it| it.is_under_deck())
            })
        })
    }

    /// Whether it can walk straight between two nearby points.
    pub fn has_way(&self, terrain: &Terrain<'_>, from: [i32; 2], to: [i32; 2], top: bool) -> bool {
        let reach = self.walker.reach();
        self.fits(
            terrain,
            Area::around(from, reach).joined(Area::around(to, reach)),
            top,
        )
    }

    /// Whether it can stand all over `area`, and cross every edge inside it both ways.
    #[inline(never)]
    fn fits(&self, terrain: &Terrain<'_>, area: Area, top: bool) -> bool {
        let Area { first, last } = area;
        let (columns, rows) = (
            first[0] >> 1..(last[0] >> 1) + 1,
            first[1] >> 1..(last[1] >> 1) + 1,
        );
        let sample = terrain.raw(columns.start, rows.start);
        let plain = (1..=bits::HEIGHT).contains(&sample)
            && rows
                .clone()
                .all(|y| columns.clone().all(|x| terrain.raw(x, y) == sample));
        let joins = |from: &Floor, side, x, y| {
            terrain.floor(x, y, top).is_some_and(|to| {
                let edge = Edge::new(from, side, &to);
                self.walker.crosses(&edge) && self.walker.crosses(&edge.reversed())
            })
        };
        let is_open = |x, y| {
            terrain.floor(x, y, top).is_some_and(|floor| {
                self.may_stand_on([x, y], &floor)
                    && (x + 1 == columns.end || joins(&floor, Side::East, x + 1, y))
                    && (y + 1 == rows.end || joins(&floor, Side::South, x, y + 1))
            })
        };
        let is_free = |x: i32, y: i32| {
            let floor = if top {
                terrain.floor(x >> 1, y >> 1, true)
            } else {
                None
            };
            self.is_sub_cell_free(terrain, x, y, floor.map_or(Level::Ground, |it| it.level))
        };
        (plain || rows.clone().all(|y| columns.clone().all(|x| is_open(x, y))))
            && (!terrain.has_sub_cells
                || (first[1]..last[1] + 1).all(|y| (first[0]..last[0] + 1).all(|x| is_free(x, y))))
    }
}
