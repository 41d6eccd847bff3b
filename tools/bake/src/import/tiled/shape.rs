//! The solid that a tile's picture shows, and the polygons that the picture is projected onto.
//!
//! ```text
//!      /\         /\          /\_         /\
//!     |\/|       |\ \        |\/\_       /  \/\       a prop is four upright
//!      \/         \|/         \|\/       \__/\/       cards around its foot
//!    block       ramp        stairs       gable
//! ```
//!
//! Coordinates are world units from the tile's least corner, which is drawn at (0, 0).

use glam::{DVec2, DVec3};

use crate::geometry::Camera;
use crate::scene::{Direction, Side};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    /// Also a floor, a slab or a wall.
    Block,
    /// `low` is the height of the low edge.
    Ramp {
        up: Side,
        low: f64,
    },
    Stairs {
        up: Side,
        steps: u8,
    },
    /// Slopes fall from a ridge to `eaves` on `side` and opposite it.
    Gable {
        side: Side,
        eaves: f64,
    },
    /// Its box is only its foot and its height.
    Prop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub form: Form,
    pub min: DVec3,
    pub max: DVec3,
    /// Whether the picture fills it, so that it is solid and can be stood on.
    pub snug: bool,
}

/// Where a polygon that dock 0 cannot see gets its pixels.
#[derive(Clone, Copy)]
pub(super) enum Donor {
    /// The same place after half a turn of the shape.
    Opposite,
    /// The same place on the near side.
    Across,
    /// The picture's commonest colour.
    Plain,
}

pub(super) struct Polygon {
    pub corners: Vec<DVec3>,
    pub outward: DVec3,
    pub donor: Donor,
}

/// Where a point is drawn from dock 0.
pub(super) fn project(at: DVec3) -> DVec2 {
    Camera::DOCK_0.project(at)
}

/// The point at height `z` that dock 0 draws at `at`. Its ray runs along (1, 1, 1).
pub(super) fn unproject(at: DVec2, z: f64) -> DVec3 {
    Camera::DOCK_0.unproject(at, z)
}

impl Shape {
    /// The middle of its base.
    pub fn foot(&self) -> DVec3 {
        ((self.min + self.max) / 2.0).with_z(self.min.z)
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    /// Whether its footprint is exactly a tile of `span` units.
    pub fn fills_tile(&self, span: f64) -> bool {
        self.min.truncate() == DVec2::ZERO && self.max.truncate() == DVec2::splat(span)
    }

    /// The height at which a walker stands on a point of its footprint.
    pub fn height_at(&self, at: DVec2) -> f64 {
        let (up, low) = match self.form {
            Form::Ramp { up, low } => (up, low),
            Form::Stairs { up, .. } => (up, self.min.z),
            _ => return self.max.z,
        };
        let from_middle = (at - self.foot().truncate()) / self.size().truncate();
        low + (from_middle.dot(up.vector().truncate()) + 0.5) * (self.max.z - low)
    }

    /// The line of its top from the low side to the side `up`: fractions of the way, and heights.
    fn profile(&self) -> (Side, Vec<(f64, f64)>) {
        let (base, top) = (self.min.z, self.max.z);
        match self.form {
            Form::Block | Form::Prop => (Side::East, vec![(0.0, top), (1.0, top)]),
            Form::Ramp { up, low } => (up, vec![(0.0, low), (1.0, top)]),
            Form::Gable { side, eaves } => (side, vec![(0.0, eaves), (0.5, top), (1.0, eaves)]),
            Form::Stairs { up, steps } => {
                let part = |step: u8| f64::from(step) / f64::from(steps);
                let tread = |step: u8| {
                    let z = base + (top - base) * part(step + 1);
                    [(part(step), z), (part(step + 1), z)]
                };
                (up, (0..steps).flat_map(tread).collect())
            }
        }
    }

    /// Every face but the bottom: the profile, drawn out across the footprint.
    pub fn polygons(&self) -> Vec<Polygon> {
        let (up, mut profile) = self.profile();
        profile.insert(0, (0.0, self.min.z));
        profile.push((1.0, self.min.z));
        let (along, across) = (
            up.vector(),
            DVec3::new(up.vector().y.abs(), up.vector().x.abs(), 0.0),
        );
        let point = |(part, z): (f64, f64), side: f64| {
            (self.foot() + (along * (part - 0.5) + across * side / 2.0) * self.size()).with_z(z)
        };
        let symmetric = matches!(self.form, Form::Block | Form::Gable { .. });
        let donor = |otherwise| {
            if symmetric {
                Donor::Opposite
            } else {
                otherwise
            }
        };
        let mut polygons = Vec::new();
        for pair in profile.windows(2).filter(|pair| pair[0] != pair[1]) {
            let (from, to) = (pair[0], pair[1]);
            let run = (to.0 - from.0) * self.size().dot(along.abs());
            polygons.push(Polygon {
                corners: vec![
                    point(from, -1.0),
                    point(to, -1.0),
                    point(to, 1.0),
                    point(from, 1.0),
                ],
                outward: DVec3::Z * run - along * (to.1 - from.1),
                donor: donor(Donor::Plain),
            });
            if run > 0.0 && from.1.max(to.1) > self.min.z {
                let mut outline = vec![(from.0, self.min.z), from, to, (to.0, self.min.z)];
                outline.dedup();
                polygons.extend([-1.0, 1.0].map(|side| Polygon {
                    corners: outline.iter().map(|&at| point(at, side)).collect(),
                    outward: across * side,
                    donor: donor(Donor::Across),
                }));
            }
        }
        polygons
    }

    /// The top of its silhouette in `count` columns of pixels from `left`; infinite beside it.
    pub fn skyline(&self, left: i32, count: usize) -> Vec<f64> {
        let mut line = vec![f64::INFINITY; count];
        for polygon in self.polygons().iter().filter(|it| it.outward.z > 0.0) {
            let corners = polygon.corners.iter().map(|&at| project(at));
            for (a, b) in corners.clone().zip(corners.cycle().skip(1)) {
                let column =
                    |x: f64| ((x - 0.5).ceil() as i32 - left).clamp(0, count as i32) as usize;
                let columns = column(a.x.min(b.x))..column(a.x.max(b.x));
                for (index, top) in columns.clone().zip(&mut line[columns]) {
                    let x = f64::from(left) + index as f64 + 0.5;
                    *top = top.min(a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x));
                }
            }
        }
        line
    }
}

impl Polygon {
    /// Whether dock 0 sees its front.
    pub fn is_seen(&self) -> bool {
        self.outward.normalize_or_zero().dot(DVec3::ONE) > 1e-6
    }
}
