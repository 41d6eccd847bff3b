//! The projection in floating point, and the plane geometry that every stage needs.

use dimetric::internal::prelude::*;
use dimetric::space::{Projection, ViewPos};
use glam::{DVec2, DVec3};

/// A [`Projection`] in floating point, with exactly its coefficients.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    a: f64,
    b: f64,
}

impl Camera {
    pub const DOCK_0: Self = Self { a: 1.0, b: 1.0 };

    pub fn new(projection: Projection) -> Self {
        let [a, b] = projection.coefficients().map(|c| f64::from(c) / 16384.0);
        Self { a, b }
    }

    pub fn project(self, at: DVec3) -> DVec2 {
        DVec2::new(
            at.x * self.a - at.y * self.b,
            (at.x * self.b + at.y * self.a) / 2.0 - at.z,
        )
    }

    /// The point at height `z` that is drawn at `at`.
    pub fn unproject(self, at: DVec2, z: f64) -> DVec3 {
        let (Self { a, b }, depth) = (self, 2.0 * (at.y + z));
        (DVec2::new(at.x * a + depth * b, depth * a - at.x * b) / (a * a + b * b)).extend(z)
    }

    /// Along a ray towards the camera, for one pixel of height.
    pub fn ray(self) -> DVec3 {
        self.unproject(DVec2::ZERO, 1.0)
    }
}

/// A point's place and texture coordinates, or anything else that is linear over a plane figure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Linear<T> {
    at_zero: T,
    per_x: T,
    per_y: T,
}

impl<T> Linear<T>
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Sub<Output = T>,
    T: std::ops::Mul<f64, Output = T>,
{
    /// The function with the given values at the corners of a convex figure, if that has an area.
    pub fn through(corners: &[DVec2], value: impl Fn(usize) -> T) -> Option<Self> {
        let first = *corners.first()?;
        let area = |i: usize| (corners[i] - first).perp_dot(corners[i + 1] - first);
        let i = (1..corners.len() - 1).max_by(|&i, &j| area(i).abs().total_cmp(&area(j).abs()))?;
        if area(i).abs() < 1e-9 {
            return None;
        }
        let (p, q) = (corners[i] - first, corners[i + 1] - first);
        let (to_p, to_q) = (value(i) - value(0), value(i + 1) - value(0));
        let per_x = (to_p * q.y - to_q * p.y) * area(i).recip();
        let per_y = (to_q * p.x - to_p * q.x) * area(i).recip();
        Some(Self {
            at_zero: value(0) - per_x * first.x - per_y * first.y,
            per_x,
            per_y,
        })
    }

    #[inline]
    pub fn at(&self, at: DVec2) -> T {
        self.at_zero + self.per_x * at.x + self.per_y * at.y
    }
}

pub(crate) fn centre(pixel: ViewPos) -> DVec2 {
    DVec2::new(f64::from(pixel.x) + 0.5, f64::from(pixel.y) + 0.5)
}

/// The least and the greatest corner of the rectangle around some points.
pub(crate) fn bounds(points: impl Iterator<Item = DVec2>) -> (DVec2, DVec2) {
    points.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), at| {
        (min.min(at), max.max(at))
    })
}

/// The same for the box around some points.
pub(crate) fn bounds_3d(points: impl Iterator<Item = DVec3>) -> (DVec3, DVec3) {
    points.fold((DVec3::MAX, DVec3::MIN), |(min, max), at| {
        (min.min(at), max.max(at))
    })
}

/// Whether a point is inside a polygon of any shape.
pub(crate) fn encloses(polygon: &[DVec2], at: DVec2) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crossed = edges.filter(|(a, b)| {
        (a.y > at.y) != (b.y > at.y) && at.x < a.x + (b.x - a.x) * (at.y - a.y) / (b.y - a.y)
    });
    crossed.count() % 2 == 1
}

/// Whether a corner of a polygon can be cut off: it bends the polygon's way, and its triangle holds
/// none of the polygon's `corners`. `bend` is positive for three points that run as the polygon does.
pub(crate) fn is_ear<T: Copy + PartialEq>(
    ear @ [a, b, c]: [T; 3],
    mut corners: impl Iterator<Item = T>,
    bend: impl Fn([T; 3]) -> f64,
) -> bool {
    let is_inside = |at: T| {
        let sides = [[a, b, at], [b, c, at], [c, a, at]];
        !ear.contains(&at) && sides.into_iter().all(|side| bend(side) >= -1e-9)
    };
    bend(ear) > 1e-9 && !corners.any(is_inside)
}
