//! The light of lamps, in a few bands, and the colours that it and the ambient light make.

use glam::DVec3;

use super::light::{LightMap, shade};
use super::shadow::{Blocker, Blockers};
use crate::geometry::bounds_3d;
use crate::scene::{Color, Face, Lamp, Light, Scene, Z_SCALE, true_normal};

/// Bands from a lamp's edge to its middle. Each takes more of the palette.
const BANDS: i8 = 4;
/// Nothing this near a lamp shades it, so that it may be inside its own lantern. In world units.
const HOUSING: f64 = 6.0;

/// How lamps light a spot: 0 if they do not, or else a band of the light of one colour of lamp.
pub(crate) type Lamplight = i8;

/// How many values a [`Lamplight`] can have.
pub(super) fn kinds(light: &Light) -> usize {
    1 + light.lamp_colors().len() * BANDS as usize
}

/// A colour of the art as it is seen: in a level of sunlight, and by the lamps.
pub(crate) fn lit(color: Color, level: i8, lamplight: Lamplight, light: &Light) -> Color {
    let shaded = shade(color, level, light);
    if light.glow.contains(&color) || lamplight == 0 && light.ambient == Color::WHITE {
        return shaded;
    }
    let (lamp, strength) = match lamplight - 1 {
        ..0 => (Color::default(), 0.0),
        code => (
            light.lamp_colors()[(code / BANDS) as usize],
            f64::from(code % BANDS + 1) / f64::from(BANDS),
        ),
    };
    Color::from_rgb8([0, 1, 2].map(|channel| {
        let [art, shaded, ambient, lamp] =
            [color, shaded, light.ambient, lamp].map(|it| f64::from(it.channels()[channel]) / 31.0);
        // A lamp gives back what the dusk has taken and a little more, so by day it shows faintly.
        let sum = shaded * ambient + art * lamp * strength * (1.2 - ambient);
        ((sum * 31.0).round().min(31.0) as u8) << 3
    }))
}

/// A lamp, with what may stand in its light.
struct Source<'a> {
    lamp: &'a Lamp,
    /// The number of its colour.
    color: usize,
    blockers: Vec<&'a Blocker<'a>>,
}

impl Source<'_> {
    /// From 0 to 1, at a point of a surface with this normal.
    fn strength(&self, at: DVec3, normal: DVec3) -> f64 {
        let to_lamp = true_offset(self.lamp.position - at);
        let (distance, facing) = (to_lamp.length(), true_normal(normal).dot(to_lamp));
        if distance >= self.lamp.radius || facing <= 0.0 {
            return 0.0;
        }
        let end = at.lerp(self.lamp.position, (1.0 - HOUSING / distance).max(0.0));
        if self.blockers.iter().any(|it| it.is_between(at, end)) {
            return 0.0;
        }
        // Grazing light counts for much, or a low lamp would not reach along the ground.
        (1.0 - (distance / self.lamp.radius).powi(2)) * (0.6 + 0.4 * facing / distance)
    }
}

/// With its height measured like its lengths.
fn true_offset(offset: DVec3) -> DVec3 {
    offset * DVec3::new(1.0, 1.0, Z_SCALE)
}

fn reaches(lamp: &Lamp, (min, max): (DVec3, DVec3)) -> bool {
    true_offset(lamp.position.clamp(min, max) - lamp.position).length() < lamp.radius
}

/// The [`Lamplight`] on the front and on the back of each face.
pub(crate) fn lamp_maps(scene: &Scene) -> Vec<[LightMap; 2]> {
    let (lamps, colors) = (&scene.light.lamps, scene.light.lamp_colors());
    let blockers = (!lamps.is_empty()).then(|| Blockers::new(scene, None));
    let sources = Vec::from_iter(lamps.iter().map(|lamp| {
        let all = blockers.iter().flat_map(Blockers::all);
        Source {
            lamp,
            color: colors.iter().position(|&it| it == lamp.color).unwrap_or(0),
            blockers: all.filter(|it| reaches(lamp, it.bounds())).collect(),
        }
    }));
    let sides = |face: &Face| {
        let bounds = bounds_3d(face.positions());
        let near = Vec::from_iter(sources.iter().filter(|it| reaches(it.lamp, bounds)));
        [(1.0, true), (-1.0, face.two_sided)].map(|(side, is_seen)| {
            match is_seen && !near.is_empty() {
                true => LightMap::sample(face, side, |at, normal| lamplight(&near, at, normal)),
                false => LightMap::even(0),
            }
        })
    };
    scene.faces.iter().map(sides).collect()
}

/// Lamps add their strength, and the strongest gives its colour.
fn lamplight(sources: &[&Source], at: DVec3, normal: DVec3) -> Lamplight {
    let (mut sum, mut most, mut color) = (0.0, 0.0, 0);
    for source in sources {
        let strength = source.strength(at, normal);
        sum += strength;
        if strength > most {
            (most, color) = (strength, source.color);
        }
    }
    match ((sum * f64::from(BANDS + 1) + 0.6) as i8).min(BANDS) {
        0 => 0,
        band => color as i8 * BANDS + band,
    }
}
