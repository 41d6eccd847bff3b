//! The far slopes of roofs and hills show in no picture of their own. Each borrows a slope of the
//! same pitch that faces dock 0, from the tile of the map that is most like its own.

use std::collections::BTreeMap;

use glam::DVec3;

use super::art::Art;
use super::bodies::Body;
use super::shape::{Form, Polygon, Shape, nearest_polygons, turned};

/// The most that two pictures' hues may differ by, as parts of their brightness.
const ALIKE: f64 = 0.12;

struct Donor<'a> {
    art: &'a Art,
    slopes: Vec<Polygon>,
    hues: [Option<DVec3>; 2],
}

pub(super) struct Donors<'a>(Vec<Donor<'a>>);

/// The hue of a picture's upright faces, and of all of it. A bank that faces away shows only earth,
/// and is like one that shows earth under its grass.
fn hues(art: &Art, polygons: &[Polygon]) -> [Option<DVec3>; 2] {
    let mut sums = [DVec3::ZERO; 2];
    for (&[r, g, b, _], seen) in art.frames[0]
        .iter()
        .zip(nearest_polygons(polygons, art.rect))
    {
        let color = DVec3::from([r, g, b].map(f64::from));
        sums[1] += color;
        if seen.is_some_and(|it| polygons[it.0].is_upright()) {
            sums[0] += color;
        }
    }
    sums.map(|sum| (sum != DVec3::ZERO).then(|| sum / sum.element_sum()))
}

impl<'a> Donors<'a> {
    pub fn new(arts: &'a [Art], bodies: &[Body]) -> Self {
        let sloping = bodies
            .iter()
            .filter(|it| matches!(it.shape.form, Form::Slope { .. }));
        let shapes: BTreeMap<usize, Shape> = sloping.map(|it| (it.art, it.shape)).collect();
        let donor = |(art, shape): (usize, Shape)| {
            let mut slopes = shape.polygons();
            let hues = hues(&arts[art], &slopes);
            slopes.retain(|it| !it.is_upright() && it.outward.element_sum() > 0.5);
            Donor {
                art: &arts[art],
                slopes,
                hues,
            }
        };
        Self(shapes.into_iter().map(donor).collect())
    }

    /// A picture for a hidden slope of a shape, and where the slope's corners lie on its solid.
    pub fn find(&self, art: &Art, shape: &Shape, slope: &Polygon) -> Option<(&'a Art, Vec<DVec3>)> {
        let (own, mut offers) = (hues(art, &shape.polygons()), Vec::new());
        for donor in &self.0 {
            let apart = own
                .iter()
                .zip(donor.hues)
                .filter_map(|(a, b)| Some(a.as_ref()?.distance(b?)));
            let apart = apart.fold(f64::MAX, f64::min);
            for (other, quarters) in donor
                .slopes
                .iter()
                .flat_map(|it| [2, 1, 3].map(|turn| (it, turn)))
            {
                let place = |at: DVec3| {
                    let at = turned(at, shape.foot(), quarters);
                    at - DVec3::Z * (at - other.corners[0]).dot(other.outward) / other.outward.z
                };
                if apart < ALIKE
                    && turned(slope.outward, DVec3::ZERO, quarters).dot(other.outward) > 0.98
                {
                    let off = place(slope.middle()).distance(other.middle()) / shape.size().x;
                    let cost = apart / ALIKE + off + if quarters == 2 { 0.0 } else { 1.0 };
                    offers.push((
                        cost,
                        donor.art,
                        slope.corners.iter().map(|&at| place(at)).collect(),
                    ));
                }
            }
        }
        let best = offers.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, art, corners)| (art, corners))
    }
}
