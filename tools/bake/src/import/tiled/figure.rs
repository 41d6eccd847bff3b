//! The outline of an object, in a map or in a tile's collision shapes.

use std::f64::consts::TAU;

use glam::DVec2;

use super::tree::{Document, Element};
use crate::Result;

/// The corners that stand for an ellipse or a capsule.
const ROUND_CORNERS: u8 = 64;

#[derive(Clone)]
pub(super) struct Figure {
    /// Just one for a point.
    pub points: Vec<DVec2>,
    /// Whether it has an inside. A polyline has none, even if it ends where it starts.
    pub closed: bool,
}

/// A pair of an element's attributes, each 0 if it is missing.
pub(super) fn pair(file: &Document, element: &Element, [x, y]: [&str; 2]) -> Result<DVec2> {
    Ok(DVec2::new(
        file.or_zero(element, x)?,
        file.or_zero(element, y)?,
    ))
}

impl Figure {
    /// `turned` gives a step from the object's place after a turn, which is a unit vector.
    pub fn read(
        file: &Document,
        object: &Element,
        turned: impl Fn(DVec2, DVec2) -> DVec2,
    ) -> Result<Self> {
        let (at, size) = (
            pair(file, object, ["x", "y"])?,
            pair(file, object, ["width", "height"])?,
        );
        let line = object.child("polygon").or(object.child("polyline"));
        let point = |text: &str| {
            let (x, y) = text.split_once(',')?;
            Some(DVec2::new(x.parse().ok()?, y.parse().ok()?))
                .filter(|at| at.abs().max_element() < 1e10 && at.is_finite())
        };
        // Four quarters of an ellipse, in the corners of the object's rectangle.
        let rounded = |radii: DVec2| {
            let corner = |index: u8| {
                let way =
                    DVec2::from_angle(TAU * (f64::from(index) + 0.5) / f64::from(ROUND_CORNERS));
                size / 2.0 + way.signum() * (size / 2.0 - radii) + way * radii
            };
            (0..ROUND_CORNERS).map(corner).collect()
        };
        let mut points: Vec<DVec2> = match line.and_then(|line| line.get("points")) {
            Some(points) => (points.split_whitespace().map(point).collect::<Option<_>>())
                .ok_or_else(|| file.error(object, "its points are not pairs of numbers"))?,
            None if size == DVec2::ZERO || object.child("point").is_some() => Vec::new(),
            None if object.child("ellipse").is_some() => rounded(size / 2.0),
            None if object.child("capsule").is_some() => {
                rounded(DVec2::splat(size.min_element() / 2.0))
            }
            None => vec![DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)],
        };
        if points.is_empty() {
            points.push(DVec2::ZERO);
        }
        let turn = DVec2::from_angle(file.or_zero::<f64>(object, "rotation")?.to_radians());
        let closed = object.child("polyline").is_none();
        Ok(Self { points, closed }.mapped(|step| at + turned(step, turn)))
    }

    pub fn mapped(&self, place: impl Fn(DVec2) -> DVec2) -> Self {
        Self {
            points: self.points.iter().map(|&at| place(at)).collect(),
            closed: self.closed,
        }
    }

    pub fn middle(&self) -> DVec2 {
        self.points.iter().sum::<DVec2>() / self.points.len() as f64
    }

    /// In order: where it crosses the line that runs along `axis` through `across` on the other.
    pub fn crossings(&self, axis: usize, across: f64) -> Vec<f64> {
        let ends = self.points[1..]
            .iter()
            .chain(self.points.first().filter(|_| self.closed));
        let edges = self.points.iter().zip(ends);
        let crossing = edges.filter(|(a, b)| (a[1 - axis] > across) != (b[1 - axis] > across));
        let place =
            |(a, b): (&DVec2, &DVec2)| a.lerp(*b, (across - a[1 - axis]) / (b - a)[1 - axis])[axis];
        let mut places: Vec<f64> = crossing.map(place).collect();
        places.sort_by(f64::total_cmp);
        places
    }
}
