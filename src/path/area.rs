//! Where a walker fits: from points of the world to nodes of the window.

use super::site::Site;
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
    pub fn meets(&self, other: &Self) -> bool {
        (0..2).all(|axis| {
            self.first[axis] <= other.last[axis] && other.first[axis] <= self.last[axis]
        })
    }

    /// The cells that it touches.
    #[inline(always)]
    pub const fn cells(&self) -> Self {
        let Self { first, last } = *self;
        Self {
            first: [first[0] >> 1, first[1] >> 1],
            last: [last[0] >> 1, last[1] >> 1],
        }
    }

    #[inline(always)]
    pub const fn contains(&self, x: i32, y: i32) -> bool {
        self.first[0] <= x && x <= self.last[0] && self.first[1] <= y && y <= self.last[1]
    }
}

/// A choice of one floor in each cell: that which a walker meets whose head is at this height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plane(i32);

impl Plane {
    /// The ground, under a deck or not.
    pub const LOWER: Self = Self(i32::MIN);
    /// Each cell's highest floor.
    pub const UPPER: Self = Self(i32::MAX);

    #[inline(always)]
    pub fn floor(self, terrain: &Terrain<'_>, x: i32, y: i32) -> Option<Floor> {
        terrain.floor_below(x, y, self.0)
    }

    /// The planes on which the floors next to this one may be those that a walker steps to.
    pub fn through(floor: &Floor, walker: &Walker) -> [Self; 2] {
        [floor.bottom(), floor.top()].map(|z| Self(z + i32::from(walker.height)))
    }
}

/// One end of a path: a point, and the node that stands for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub pos: WorldPos,
    /// The first sub-cell of the node's block, in the map.
    pub block: [i32; 2],
    pub plane: Plane,
}

impl Place {
    pub const NOWHERE: Self = Self {
        pos: WorldPos::new(0, 0, 0),
        block: [0; 2],
        plane: Plane::LOWER,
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
    /// The window has more levels than its two planes can hold.
    pub is_among_storeys: bool,
    /// The cell of a goal that is open to it though someone stands there, or else no cell.
    pub taken_goal: [i16; 2],
}

impl Traveller {
    pub const NOBODY: Self = Self {
        walker: Walker {
            radius: 0,
            climb: 0,
            drop: 0,
            height: 0,
            swims: false,
            leaps: false,
        },
        size: 0,
        climb_steps: 0,
        drop_steps: 0,
        is_home_closed: false,
        is_among_storeys: false,
        taken_goal: [-1; 2],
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
            is_among_storeys: false,
            taken_goal: [-1; 2],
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
        (inside.contains(&x) && inside.contains(&y)).then(|| {
            usize::from(place.plane == Plane::UPPER) * PLANE + y as usize * SIDE + x as usize
        })
    }

    pub fn may_stand_on(&self, cell: [i32; 2], floor: &Floor) -> bool {
        self.walker.may_stand_on(floor)
            || self.home == cell && self.home_level == floor.level
            || self.taken_goal.map(i32::from) == cell
                && self.walker.may_stand_on(&Floor {
                    flags: floor.flags & !bits::OCCUPIED,
                    ..*floor
                })
    }

    /// Opens the cell of `goal` to it, if that is only occupied.
    pub fn approach(&mut self, terrain: &Terrain<'_>, goal: WorldPos) {
        let cell = goal.cell();
        let floor = terrain.floor_near(cell.x.into(), cell.y.into(), goal);
        if floor.is_some_and(|floor| floor.flags & bits::OCCUPIED != 0) {
            // The survey then looks at that cell as closely as at the walker's own.
            (self.taken_goal, self.is_home_closed) = ([cell.x, cell.y], true);
        }
    }

    pub fn is_sub_cell_free(&self, terrain: &Terrain<'_>, x: i32, y: i32, level: Level) -> bool {
        !terrain.is_sub_cell_blocked(SubCell::new(x as i16, y as i16), level)
            || self.home_level == level && self.home_area.contains(x, y)
    }

    /// The nearest node whose block is free and holds `pos`.
    pub fn place(&self, site: &Site<'_>, pos: WorldPos) -> Option<Place> {
        let terrain = site.terrain;
        let [x, y] = [pos.x.to_bits(), pos.y.to_bits()];
        let floor = terrain.floor_near(x >> CELL_SHIFT, y >> CELL_SHIFT, pos)?;
        // Open ground is on both planes, and a block there may reach onto a deck.
        let through = Plane::through(&floor, &self.walker);
        let planes: &[Plane] = match floor.level {
            _ if self.is_among_storeys => &through,
            Level::Ground if floor.is_under_deck() => &[Plane::LOWER],
            Level::Ground => &[Plane::LOWER, Plane::UPPER],
            _ => &[Plane::UPPER],
        };
        // An obstruction closes whole sub-cells, and one who touches it may be in them.
        let choices = if site.obstructions.is_empty() {
            self.size as usize
        } else {
            3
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
        for (row, &block_y) in rows.iter().enumerate().take(choices) {
            for (column, &block_x) in columns.iter().enumerate().take(choices) {
                let block = [block_x, block_y];
                let middle = self.middle(block);
                let away = (middle[0] - x).abs() + (middle[1] - y).abs();
                if best.is_some_and(|(least, _)| least <= away) {
                    continue;
                }
                let area = Area::around(middle, self.size * HALF);
                let holds_it = row.max(column) < self.size as usize;
                let is_free = |&&plane: &&Plane| {
                    self.fits(site, area, plane)
                        && (holds_it || self.has_way(&Site::bare(terrain), [x, y], middle, plane))
                };
                if let Some(&plane) = planes.iter().find(is_free) {
                    let place = Place { pos, block, plane };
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
    pub fn goal(&self, site: &Site<'_>, pos: WorldPos) -> Option<Place> {
        let (terrain, mut place) = (site.terrain, self.place(site, pos)?);
        let (middle, wanted) = (self.middle(place.block), place.point());
        let slack = self.size * HALF - self.walker.reach();
        let inside = |axis: usize| limit(wanted[axis], middle[axis] - slack, middle[axis] + slack);
        let safe = [inside(0), inside(1)];
        let is_clear = |point: &[i32; 2]| {
            let other_plane = place.plane == Plane::LOWER && !self.is_under_deck(terrain, middle);
            *point == safe
                || self.has_way(site, middle, *point, place.plane)
                || other_plane && self.has_way(site, middle, *point, Plane::UPPER)
        };
        let choices = [wanted, [safe[0], wanted[1]], [wanted[0], safe[1]]];
        let [x, y] = choices.into_iter().find(is_clear).unwrap_or(safe);
        let floor = place
            .plane
            .floor(terrain, x >> CELL_SHIFT, y >> CELL_SHIFT)?;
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
    pub fn has_way(&self, site: &Site<'_>, from: [i32; 2], to: [i32; 2], plane: Plane) -> bool {
        let reach = self.walker.reach();
        self.fits(
            site,
            Area::around(from, reach).joined(Area::around(to, reach)),
            plane,
        )
    }

    /// Whether it can stand all over `area`, and cross every edge inside it both ways.
    #[inline(never)]
    pub fn fits(&self, site: &Site<'_>, area: Area, plane: Plane) -> bool {
        let (terrain, Area { first, last }) = (site.terrain, area);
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
            plane.floor(terrain, x, y).is_some_and(|to| {
                let edge = Edge::new(from, side, &to);
                self.walker.crosses(&edge) && self.walker.crosses(&edge.reversed())
            })
        };
        let is_open = |x, y| {
            plane.floor(terrain, x, y).is_some_and(|floor| {
                self.may_stand_on([x, y], &floor)
                    && (x + 1 == columns.end || joins(&floor, Side::East, x + 1, y))
                    && (y + 1 == rows.end || joins(&floor, Side::South, x, y + 1))
            })
        };
        let is_free = |x: i32, y: i32| {
            if plane == Plane::LOWER && site.obstructions.is_empty() {
                return self.is_sub_cell_free(terrain, x, y, Level::Ground);
            }
            plane.floor(terrain, x >> 1, y >> 1).is_some_and(|floor| {
                let obstructed = site.obstructed([x >> 1, y >> 1], &floor, &self.walker);
                obstructed >> ((x & 1) + (y & 1) * 2) & 1 == 0
                    && self.is_sub_cell_free(terrain, x, y, floor.level)
            })
        };
        let is_obstructed = site.obstructions.iter().any(|it| it.area().meets(&area));
        (plain || rows.clone().all(|y| columns.clone().all(|x| is_open(x, y))))
            && (!terrain.has_sub_cells && !is_obstructed
                || (first[1]..last[1] + 1).all(|y| (first[0]..last[0] + 1).all(|x| is_free(x, y))))
    }
}
