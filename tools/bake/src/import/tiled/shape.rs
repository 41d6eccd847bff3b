//! The solid that a tile's picture shows, and the polygons that the picture is projected onto.
//!
//! ```text
//!      /\         /\          /\_         /\        |\ /|
//!     |\/|       |\ \        |\/\_       /  \/\     | | |     a prop is four upright
//!      \/         \|/         \|\/       \__/\/      \|/      cards around its foot
//!    block       slope       stairs       roof       wall
//! ```
//!
//! Coordinates are world units from the tile's least corner, which is drawn at (0, 0).

use glam::{DVec2, DVec3, IVec2};

use super::pattern::Pattern;
use super::rect::Rect;
use crate::geometry::{Camera, Linear};
use crate::render::raster::scan;
use crate::scene::{Direction, Side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// Also a floor or a slab.
    Block,
    /// A ramp, a corner of a slope, or a tile of a roof. `low` is how far its lowest point is over
    /// its base.
    Slope {
        pattern: Pattern,
        low: f64,
        build: Build,
    },
    /// Open stairs have no risers, and nothing under them.
    Stairs { up: Side, steps: u8, open: bool },
    /// A whole building. Its roof falls to `side` and opposite it, and with `hip` to its ends too.
    /// `eaves` is measured from its base.
    Roof { side: Side, eaves: f64, hip: bool },
    /// Its box is the whole tile, of which the plan says what is built on.
    Wall(Plan),
    /// Its box is only its foot and its height.
    Prop,
    /// An image that lies flat. Its box is only its middle.
    Sheet,
}

/// What there is of a slope besides its top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Build {
    Solid,
    /// Its `low` is only the height of a wall on each side, and walkers go so much lower.
    Banisters,
    /// Nothing: it is a plank, or a sheet of roofing.
    Open,
    /// Eaves: it goes on down for this many units past each of its low sides.
    Eaves(f64),
}

/// A wall from above: a square hub, with arms from it to some sides of the tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plan {
    /// The hub's least corner.
    pub hub: DVec2,
    pub thickness: f64,
    /// In the order of `Side::ALL`.
    pub arms: [bool; 4],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub form: Form,
    pub min: DVec3,
    pub max: DVec3,
    /// Whether the picture fills it, so that it is solid and can be stood on.
    pub snug: bool,
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cuboid {
    pub min: DVec3,
    pub max: DVec3,
}

pub(super) struct Polygon {
    pub corners: Vec<DVec3>,
    /// Of unit length.
    pub outward: DVec3,
    /// How thick the solid is behind it.
    pub depth: f64,
}

/// Where a point is drawn from dock 0.
pub(super) fn project(at: DVec3) -> DVec2 {
    Camera::DOCK_0.project(at)
}

/// The point at height `z` that dock 0 draws at `at`. Its ray runs along (1, 1, 1).
pub(super) fn unproject(at: DVec2, z: f64) -> DVec3 {
    Camera::DOCK_0.unproject(at, z)
}

/// A point after some quarter turns about the upright line through `pivot`.
pub(super) fn turned(at: DVec3, pivot: DVec3, quarters: u8) -> DVec3 {
    pivot + (0..quarters).fold(at - pivot, |at, _| DVec3::new(-at.y, at.x, at.z))
}

impl Plan {
    /// The least and the greatest corner of its run along x, and of its run along y. A run with no
    /// arms is the hub.
    pub fn runs(&self, span: f64) -> [(DVec2, DVec2); 2] {
        let (min, max) = (self.hub, self.hub + self.thickness);
        let end = |side: Side, edge: f64, hub: f64| match self.arms[side as usize] {
            true => edge,
            false => hub,
        };
        [
            (
                min.with_x(end(Side::West, 0.0, min.x)),
                max.with_x(end(Side::East, span, max.x)),
            ),
            (
                min.with_y(end(Side::North, 0.0, min.y)),
                max.with_y(end(Side::South, span, max.y)),
            ),
        ]
    }

    /// The stretch of a side of its tile that it touches.
    pub fn band(&self, side: Side, span: f64) -> Option<(f64, f64)> {
        let along = usize::from(side.step().0 != 0);
        let touches = |(min, max): &(DVec2, DVec2)| match side {
            Side::North | Side::West => min[1 - along] <= 0.0,
            Side::South | Side::East => max[1 - along] >= span,
        };
        let bands = self.runs(span).into_iter().filter(touches);
        bands
            .map(|(min, max)| (min[along], max[along]))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}

impl Cuboid {
    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn holds(&self, at: DVec3) -> bool {
        at.cmpge(self.min - 1e-6).all() && at.cmple(self.max + 1e-6).all()
    }

    /// The faces of some boxes, but for bottoms and those that another box covers.
    pub fn polygons(boxes: &[Self]) -> Vec<Polygon> {
        let covered = |polygon: &Polygon| {
            let beyond = polygon
                .corners
                .iter()
                .map(|&at| at + polygon.outward * 0.01);
            boxes.iter().any(|it| beyond.clone().all(|at| it.holds(at)))
        };
        let faces = boxes
            .iter()
            .flat_map(|it| Shape::block(it.min, it.max).polygons());
        faces.filter(|it| !covered(it)).collect()
    }
}

impl Shape {
    pub fn block(min: DVec3, max: DVec3) -> Self {
        Self {
            form: Form::Block,
            min,
            max,
            snug: true,
        }
    }

    /// A block on a whole tile.
    pub fn tile(span: f64, base: f64, top: f64) -> Self {
        Self::block(DVec3::Z * base, DVec3::new(span, span, top))
    }

    pub fn loose(self) -> Self {
        Self {
            snug: false,
            ..self
        }
    }

    pub fn moved(self, by: DVec3) -> Self {
        Self {
            min: self.min + by,
            max: self.max + by,
            ..self
        }
    }

    /// The middle of its base.
    pub fn foot(&self) -> DVec3 {
        ((self.min + self.max) / 2.0).with_z(self.min.z)
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Its box, as a key of a hash map.
    pub fn corners(&self) -> [[u64; 3]; 2] {
        [self.min, self.max].map(|at| at.to_array().map(f64::to_bits))
    }

    /// Whether it is a slope or stairs with nothing under it.
    pub fn is_open(&self) -> bool {
        matches!(
            self.form,
            Form::Stairs { open: true, .. }
                | Form::Slope {
                    build: Build::Open,
                    ..
                }
        )
    }

    /// The height of its lowest point. Eaves hang below its base.
    pub fn lowest(&self) -> f64 {
        match self.form {
            Form::Slope {
                build: Build::Eaves(_),
                ..
            } => {
                let corners = self.tops().into_iter().flatten();
                corners.map(|at| at.z).fold(self.min.z, f64::min)
            }
            _ => self.min.z,
        }
    }

    pub fn is_wall(&self) -> bool {
        matches!(self.form, Form::Wall(_))
    }

    /// Whether its box is exactly on a tile of `span` units.
    pub fn is_on_grid(&self, span: f64) -> bool {
        self.min.truncate() == DVec2::ZERO && self.max.truncate() == DVec2::splat(span)
    }

    /// Whether it covers all of its tile.
    pub fn fills_tile(&self, span: f64) -> bool {
        self.is_on_grid(span) && !self.is_wall()
    }

    /// Whether walkers and other tiles can stand on it.
    pub fn is_firm(&self, span: f64) -> bool {
        self.snug && self.fills_tile(span)
    }

    /// Whether it could be a piece of a wall or a cliff that lies on its own tile.
    pub fn is_masonry(&self, span: f64) -> bool {
        let (min, max) = (self.min.truncate(), self.max.truncate());
        let within = min.min_element() >= 0.0 && max.max_element() <= span;
        self.is_wall() || self.form == Form::Block && within && self.size().z > 0.0
    }

    /// The runs of a wall, the longest first. For any other form, its box.
    pub fn boxes(&self) -> Vec<Cuboid> {
        let (min, max) = (self.min, self.max);
        let Form::Wall(plan) = self.form else {
            return vec![Cuboid { min, max }];
        };
        let cuboid = |(from, to): (DVec2, DVec2)| Cuboid {
            min: min + from.extend(0.0),
            max: min + to.extend(self.size().z),
        };
        let mut runs = plan.runs(self.size().x).map(cuboid).to_vec();
        let length = |it: &Cuboid| it.size().truncate().max_element();
        if length(&runs[1]) > length(&runs[0]) {
            runs.reverse();
        }
        if length(&runs[1]) <= plan.thickness {
            runs.pop();
        }
        runs
    }

    /// The side that a ramp or stairs climb to.
    pub fn uphill(&self) -> Option<Side> {
        match self.form {
            Form::Slope { pattern, .. } => pattern.uphill(),
            Form::Stairs { up, .. } => Some(up),
            _ => None,
        }
    }

    /// The height at which a walker stands on a point of its footprint.
    pub fn height_at(&self, at: DVec2) -> f64 {
        let (size, part) = (
            self.size(),
            (at - self.min.truncate()) / self.size().truncate(),
        );
        let (low, climb) = match self.form {
            Form::Slope {
                pattern,
                low,
                build: Build::Banisters,
            } => return self.min.z + pattern.at(part) * (size.z - low),
            Form::Slope { pattern, low, .. } => (low, pattern.at(part)),
            Form::Stairs { up, .. } => (0.0, (part - 0.5).dot(up.vector().truncate()) + 0.5),
            Form::Roof { side, eaves, .. } => {
                let from_ridge = (part - 0.5).dot(side.vector().truncate()).abs();
                (eaves, 1.0 - 2.0 * from_ridge)
            }
            _ => return self.max.z,
        };
        self.min.z + low + climb * (size.z - low)
    }

    /// The faces that look up, each flat and convex.
    pub fn tops(&self) -> Vec<Vec<DVec3>> {
        let size = self.size();
        // `along` runs from 0 to 1 towards `side`, and `across` at right angles to it.
        let point = |side: Side, along: f64, across: f64, z: f64| {
            let way = side.vector();
            let part = way * (along - 0.5) + DVec3::Z.cross(way) * (across - 0.5);
            self.foot() + part * size + DVec3::Z * z
        };
        let strip = |side: Side, from: f64, to: f64, z: f64| {
            let corners = [(from, 0.0), (to, 0.0), (to, 1.0), (from, 1.0)];
            corners.map(|it| point(side, it.0, it.1, z)).to_vec()
        };
        match self.form {
            Form::Block | Form::Prop | Form::Sheet | Form::Wall(_) => {
                vec![strip(Side::East, 0.0, 1.0, size.z)]
            }
            Form::Slope {
                pattern,
                low,
                build,
            } => {
                let scale = size.with_z(size.z - low);
                let reach = if let Build::Eaves(reach) = build {
                    reach / size.x
                } else {
                    0.0
                };
                let place =
                    |at: &DVec3| self.min + pattern.extended(*at, reach) * scale + DVec3::Z * low;
                let facets = pattern.facets().iter();
                facets.map(|it| it.iter().map(place).collect()).collect()
            }
            Form::Stairs { up, steps, .. } => {
                let part = |step: u8| f64::from(step) / f64::from(steps);
                let tread = |step| strip(up, part(step), part(step + 1), size.z * part(step + 1));
                (0..steps).map(tread).collect()
            }
            Form::Roof { side, eaves, hip } => {
                let width = size.dot(side.vector().abs());
                let inset = (width / (size.x + size.y - width) / 2.0).min(0.5) * f64::from(hip);
                let ridge = [inset, 1.0 - inset].map(|it| point(side, 0.5, it, size.z));
                let low = |along, across| point(side, along, across, eaves);
                let slope = |edge| vec![low(edge, 0.0), low(edge, 1.0), ridge[1], ridge[0]];
                let end = |edge, top| vec![low(0.0, edge), low(1.0, edge), top];
                let mut tops = vec![slope(0.0), slope(1.0)];
                if hip {
                    tops.extend([end(0.0, ridge[0]), end(1.0, ridge[1])]);
                }
                tops.iter_mut().for_each(Vec::dedup);
                tops
            }
        }
    }

    /// Every face but the bottom.
    pub fn polygons(&self) -> Vec<Polygon> {
        if self.is_wall() {
            return Cuboid::polygons(&self.boxes());
        }
        let (size, mut polygons) = (self.size(), Vec::new());
        let mut upright = |a: DVec3, b: DVec3, base: f64, outward: DVec3| {
            let mut corners = vec![a.with_z(base), a, b, b.with_z(base)];
            corners.dedup();
            if a.z.max(b.z) > base {
                let depth = size.dot(outward.abs());
                polygons.push(Polygon {
                    corners,
                    outward,
                    depth,
                });
            }
        };
        let tops = self.tops();
        for top in &tops {
            for (&a, &b) in top.iter().zip(top.iter().cycle().skip(1)) {
                for way in Side::ALL.map(Side::vector) {
                    let rim = (self.foot() + way * size / 2.0).dot(way);
                    if a.dot(way).min(b.dot(way)) > rim - 1e-6 {
                        upright(a, b, self.min.z.min(a.z).min(b.z), way);
                    }
                }
            }
        }
        if let Form::Stairs { up, .. } = self.form {
            for pair in tops.windows(2) {
                upright(pair[1][0], pair[1][3], pair[0][0].z, -up.vector());
            }
        }
        polygons.extend(tops.into_iter().map(|corners| {
            let edges = corners.iter().zip(&corners[1..]);
            let normal: DVec3 = edges
                .map(|(a, b)| (a - corners[0]).cross(b - corners[0]))
                .sum();
            Polygon {
                outward: normal.normalize_or_zero() * normal.z.signum(),
                corners,
                depth: size.z,
            }
        }));
        polygons
    }

    /// The upper edge of its tops on the screen, in `count` columns of pixels from `left`; infinite
    /// beside it. With a `sign` of −1 it is the lower edge, negated.
    pub fn edge(&self, left: i32, count: usize, sign: f64) -> Vec<f64> {
        let mut line = vec![f64::INFINITY; count];
        for top in self.tops() {
            let corners = top.iter().map(|&at| project(at));
            for (a, b) in corners.clone().zip(corners.cycle().skip(1)) {
                let column =
                    |x: f64| ((x - 0.5).ceil() as i32 - left).clamp(0, count as i32) as usize;
                let columns = column(a.x.min(b.x))..column(a.x.max(b.x));
                let slope = (b.y - a.y) / (b.x - a.x);
                for (index, top) in columns.clone().zip(&mut line[columns]) {
                    let x = f64::from(left) + index as f64 + 0.5;
                    *top = top.min(sign * (a.y + slope * (x - a.x)));
                }
            }
        }
        line
    }
}

impl Polygon {
    /// Whether dock 0 sees its front.
    pub fn is_seen(&self) -> bool {
        self.outward.element_sum() > 1e-6
    }

    pub fn is_upright(&self) -> bool {
        self.outward.z == 0.0
    }

    pub fn middle(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }
}

/// For each pixel of `rect`: the polygon that dock 0 sees there, and at what height.
pub(super) fn nearest_polygons(polygons: &[Polygon], rect: Rect) -> Vec<Option<(usize, f64)>> {
    let mut nearest: Vec<Option<(usize, f64)>> = vec![None; rect.area()];
    for (number, polygon) in polygons.iter().enumerate().filter(|it| it.1.is_seen()) {
        let corners: Vec<DVec2> = polygon.corners.iter().map(|&at| project(at)).collect();
        let Some(height) = Linear::through(&corners, |i| polygon.corners[i].z) else {
            continue;
        };
        scan(&corners, |at| {
            let at = IVec2::new(at.x, at.y);
            let z = height.at(at.as_dvec2() + 0.5);
            if let Some(index) = rect.index(at)
                && nearest[index].is_none_or(|it| it.1 < z)
            {
                nearest[index] = Some((number, z));
            }
        });
    }
    nearest
}
