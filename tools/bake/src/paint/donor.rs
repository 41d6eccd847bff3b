//! Chooses the face that a hidden one borrows from, and lays the one over the other.

use glam::{DVec2, DVec3};

use super::canvas::Canvas;
use super::survey::Survey;
use super::{Kind, Surface};
use crate::Result;
use crate::files::Text;
use crate::geometry::bounds;
use crate::scene::{Face, Scene, plane_axes, true_normal};

/// What is compared in choosing a donor.
struct Traits<'a> {
    surface: &'a Surface,
    normal: DVec3,
    height: f64,
    level: i8,
    texture: usize,
}

impl<'a> Traits<'a> {
    fn of(scene: &Scene, index: usize, surface: &'a Surface, survey: &Survey) -> Self {
        let face = &scene.faces[index];
        let middle = face.positions().sum::<DVec3>() / face.vertices.len() as f64;
        let (min, max) = extent(face);
        Self {
            surface,
            normal: true_normal(face.plane().normal),
            height: max.y - min.y,
            level: survey.light[index][0].level(middle),
            texture: face.texture,
        }
    }

    /// How well `donor` would stand in for this face.
    fn likeness(&self, donor: &Self) -> f64 {
        let (own, other) = (self.surface, donor.surface);
        let is_trim = |surface: &Surface| surface.part == "eaves";
        let opposite = -self.normal.truncate().dot(donor.normal.truncate());
        let alike = [
            (8.0, own.thing == other.thing),
            (5.0, own.kind == other.kind),
            (8.0, is_trim(own) == is_trim(other)),
            (1.0, self.texture == donor.texture),
        ];
        let light = match own.kind {
            // Round things are shaded facet by facet, so the light matters more than the side.
            Kind::Curved => -f64::from(self.level.abs_diff(donor.level)),
            _ => 1.5 * opposite,
        };
        alike.iter().filter(|it| it.1).map(|it| it.0).sum::<f64>() + light
            - 14.0 * (self.normal.z - donor.normal.z).abs()
            - 3.0 * (1.0 - donor.height / self.height).max(0.0)
    }
}

/// The rectangle around a face, along its own rightward and downward axes.
fn extent(face: &Face) -> (DVec2, DVec2) {
    let [right, down] = plane_axes(face.plane().normal);
    bounds(
        face.positions()
            .map(|at| DVec2::new(right.dot(at), down.dot(at))),
    )
}

/// The faces that the painting shows well enough to lend their pixels.
pub(super) struct Donors<'a> {
    scene: &'a Scene,
    surfaces: &'a [Surface],
    survey: &'a Survey,
    offers: Vec<(usize, Traits<'a>, f64)>,
    /// For each surface, the one that its author wants it to borrow from.
    named: Vec<Option<usize>>,
}

impl<'a> Donors<'a> {
    pub fn new(
        scene: &'a Scene,
        surfaces: &'a [Surface],
        survey: &'a Survey,
        text: &Text,
    ) -> Result<Self> {
        let offer = |(index, face): (usize, &Face)| {
            let (surface, sighting) = (&surfaces[face.surface?], &survey.sightings[index]);
            let pool = &survey.pools[sighting.pool];
            let is_plain = |it: &&(_, _)| {
                pool.get(pool.chart.of_pixel(it.0))
                    .is_some_and(|it| it.plain)
            };
            let plain = sighting.pixels.iter().filter(is_plain).count() as f64;
            let square_on = Canvas::as_painted(face, pool.chart).is_some();
            let worth = 0.5 * plain.ln() + (plain / face.area_vector().length()).min(1.0);
            let traits = Traits::of(scene, index, surface, survey);
            (square_on && plain > 0.0).then_some((index, traits, worth))
        };
        let offers: Vec<_> = scene.faces.iter().enumerate().filter_map(offer).collect();
        let full_name = |surface: &Surface| format!("{}.{}", surface.thing, surface.part);
        let resolve = |surface: &Surface| {
            let Some(donor) = &surface.donor else {
                return Ok(None);
            };
            let wanted = match donor.get_ref() {
                name if name.contains('.') => name.clone(),
                part => format!("{}.{part}", surface.thing),
            };
            let found = surfaces.iter().position(|it| full_name(it) == wanted);
            let seen = offers.iter().map(|offer| full_name(offer.1.surface));
            // The names that the baker makes up have spaces in them.
            let mut seen: Vec<String> = seen
                .filter(|it| *it == wanted || !it.contains(' '))
                .collect();
            seen.dedup();
            let cause = match found {
                Some(_) if seen.contains(&wanted) => return Ok(found),
                Some(_) => format!("the painting shows no plain part of `{}`", donor.get_ref()),
                None => format!("there is no face `{}` to borrow from", donor.get_ref()),
            };
            let error = text.error(donor.span(), cause);
            Err(error.suggesting(&wanted, seen.iter().map(String::as_str)))
        };
        Ok(Self {
            named: surfaces.iter().map(resolve).collect::<Result<_>>()?,
            scene,
            surfaces,
            survey,
            offers,
        })
    }

    /// The best face for one of `surface` to borrow from.
    pub fn choose(&self, index: usize, surface: usize) -> Option<usize> {
        let own = Traits::of(self.scene, index, &self.surfaces[surface], self.survey);
        let has_holes = |kind| matches!(kind, Kind::Cutout | Kind::Cross);
        let allowed = |offer: &&(usize, Traits, f64)| {
            let named = self.named[surface];
            named.is_none_or(|_| self.scene.faces[offer.0].surface == named)
                && has_holes(offer.1.surface.kind) == has_holes(own.surface.kind)
        };
        // A little jitter spreads a long cliff over several donors that are as good as each other.
        let score = |offer: &(usize, Traits, f64)| {
            let jitter = (index * 7 + offer.0 * 13) % 16;
            own.likeness(&offer.1) + offer.2 + jitter as f64 / 100.0
        };
        let scored = self
            .offers
            .iter()
            .filter(allowed)
            .map(|it| (it.0, score(it)));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }
}

/// Takes the points of a face to those of its donor. Left stays left as seen from outside, so
/// nothing is mirrored. Cliffs are matched at their tops, and all else at the foot.
pub(super) fn overlay(face: &Face, donor: &Face, kind: Kind) -> impl Fn(DVec3) -> DVec3 + use<> {
    let anchor = |face: &Face| match extent(face) {
        (min, _) if kind == Kind::Cliff => min,
        (min, max) => DVec2::new(min.x, max.y),
    };
    let (shift, plane) = (anchor(donor) - anchor(face), donor.plane());
    let ([right, down], onto) = (plane_axes(face.plane().normal), plane_axes(plane.normal));
    move |at| {
        let flat = DVec2::new(right.dot(at), down.dot(at)) + shift;
        plane.normal * plane.offset + onto[0] * flat.x + onto[1] * flat.y
    }
}
