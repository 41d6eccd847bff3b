//! The light on every face, worked out once as a small whole number for each world unit of it.
//!
//! ```text
//!   +1  turned to the sun; a brink      −2  side-on to the sun; in a cast shadow
//!    0  the art as drawn: sunlit tops   −3  turned away
//!   −1  a sunny wall                    a crease or a cell's border is one darker
//! ```

use glam::{DVec2, DVec3, IVec2};

use super::shadow::{Blockers, flatten};
use crate::geometry::{Linear, bounds};
use crate::scene::{
    Color, Edge, Face, Light, Plane, Scene, SwitchState, Texture, Z_SCALE, true_normal,
};

/// The darkest level.
pub(crate) const DARKEST: i8 = -4;
/// The lightest level.
pub(crate) const LIGHTEST: i8 = 1;
/// The level in a cast shadow.
const SHADOW: i8 = -2;

/// A colour at a level of light: shade leans to the cool hue, highlights to the warm one.
pub(crate) fn shade(color: Color, level: i8, light: &Light) -> Color {
    let (mix, gain) = match level {
        0 => return color,
        1.. => (0.0, 1.0),
        -1 => (0.07, 0.96),
        -2 => (0.2, 0.88),
        -3 => (0.28, 0.79),
        _ => (0.36, 0.66),
    };
    let (from, cool, warm) = (
        color.channels(),
        light.cool.channels(),
        light.warm.channels(),
    );
    Color::from_rgb8([0, 1, 2].map(|channel| {
        let [from, cool, warm] = [from, cool, warm].map(|it| f64::from(it[channel]));
        let lit = match level {
            // Added like light, so that what is nearly white does not turn pink.
            1.. => from + (31.0 - from).min(18.0) * (warm / 31.0).powi(3) * 0.24,
            // However the hue leans, shade never lightens a channel by more than a trace.
            _ => ((from + (cool - from) * mix) * gain).min(from + 1.0),
        };
        (lit.round().min(31.0) as u8) << 3
    }))
}

/// The level of a surface with nothing in the sun's way.
fn facing_level(normal: DVec3, sun: DVec3) -> i8 {
    let sun = (sun * DVec3::new(1.0, 1.0, Z_SCALE)).normalize();
    // Level ground is 0 under any sun, so that art for the tops of cells keeps its colours.
    match true_normal(normal).dot(sun) {
        cosine if cosine > (sun.z + 0.11).max(0.9) => 1,
        cosine if cosine > sun.z * 0.8 => 0,
        cosine if cosine > sun.z * 0.42 => -1,
        cosine if cosine > -0.36 => -2,
        _ => -3,
    }
}

/// The levels over one side of a face.
pub(crate) struct LightMap {
    normal: DVec3,
    corner: IVec2,
    size: IVec2,
    /// Row after row, or just one if they are all the same.
    levels: Vec<i8>,
}

impl LightMap {
    pub(super) fn even(level: i8) -> Self {
        Self {
            normal: DVec3::Z,
            corner: IVec2::ZERO,
            size: IVec2::ONE,
            levels: vec![level],
        }
    }

    fn new(face: &Face, side: f64, blockers: &Blockers) -> Self {
        let front = face.plane();
        let (normal, offset) = (front.normal * side, front.offset * side);
        let curved = face.vertices[0].normal != DVec3::ZERO;
        let flat_level = facing_level(normal, blockers.sun);
        let creasing = blockers.beside(face, Plane { normal, offset });
        let marked = face.edges().filter(|(from, _)| from.edge != Edge::Plain);
        let lines: Vec<(Edge, DVec3, DVec3)> = marked
            .map(|(from, to)| {
                let inward = front.normal.cross(to.position - from.position);
                (from.edge, from.position, inward.normalize_or_zero())
            })
            .collect();
        if !curved && flat_level <= SHADOW && creasing.is_empty() && lines.is_empty() {
            return Self::even(flat_level);
        }

        Self::sample(face, side, |at, curve| {
            let mut level = match curved {
                true => facing_level(curve, blockers.sun),
                false => flat_level,
            };
            if level > SHADOW && blockers.shade(at, normal) {
                level = SHADOW;
            }
            let on = |kind: Edge| {
                let mut lines = lines.iter().filter(|line| line.0 == kind);
                lines.any(|&(_, from, inward)| inward.dot(at - from) < 1.0)
            };
            if creasing.iter().any(|it| it.creases(at, normal)) {
                level -= 1;
            } else if on(Edge::Brink) {
                level += 1;
            } else if on(Edge::Border) {
                level -= 1;
            }
            level.clamp(DARKEST, LIGHTEST)
        })
    }

    /// Asks `level` about each world unit of one side of a face, with its place and its normal.
    pub(super) fn sample(face: &Face, side: f64, level: impl Fn(DVec3, DVec3) -> i8) -> Self {
        let normal = face.plane().normal * side;
        let flat: Vec<DVec2> = face.positions().map(|at| flatten(normal, at)).collect();
        let (Some(position), Some(curve)) = (
            Linear::through(&flat, |i| face.vertices[i].position),
            Linear::through(&flat, |i| face.vertices[i].normal * side),
        ) else {
            return Self::even(0);
        };
        let curved = face.vertices[0].normal != DVec3::ZERO;
        let level_at = |spot: DVec2| {
            level(
                position.at(spot),
                if curved { curve.at(spot) } else { normal },
            )
        };
        let (min, max) = bounds(flat.iter().copied());
        let corner = (min + 1e-6).floor().as_ivec2();
        let size = ((max - 1e-6).ceil().as_ivec2() - corner).max(IVec2::ONE);
        let spots = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
        let levels: Vec<i8> = spots
            .map(|spot| level_at((corner + spot).as_dvec2() + 0.5))
            .collect();
        if levels.iter().all(|&level| level == levels[0]) {
            return Self::even(levels[0]);
        }
        Self {
            normal,
            corner,
            size,
            levels,
        }
    }

    /// The level at a point of the face.
    #[inline]
    pub fn level(&self, at: DVec3) -> i8 {
        if let [level] = *self.levels {
            return level;
        }
        let flat = flatten(self.normal, at);
        let spot = IVec2::new(Texture::whole(flat.x), Texture::whole(flat.y)) - self.corner;
        let spot = spot.clamp(IVec2::ZERO, self.size - 1);
        self.levels[(spot.y * self.size.x + spot.x) as usize]
    }

    /// Every level that occurs, as often as it does.
    pub fn levels(&self) -> &[i8] {
        &self.levels
    }
}

fn sides(face: &Face, is_wanted: bool, blockers: &Blockers) -> [LightMap; 2] {
    [(1.0, true), (-1.0, face.two_sided)].map(|(side, is_seen)| match is_seen && is_wanted {
        true => LightMap::new(face, side, blockers),
        false => LightMap::even(0),
    })
}

/// The light on the front and on the back of each face for which `wanted` holds; 0 elsewhere.
pub(crate) fn light_maps(scene: &Scene, wanted: impl Fn(&Face) -> bool) -> Vec<[LightMap; 2]> {
    let blockers = Blockers::new(scene, None);
    scene
        .faces
        .iter()
        .map(|face| sides(face, wanted(face), &blockers))
        .collect()
}

/// The faces whose light differs from `usual` while the scenery of `state` is there, by their numbers.
pub(super) fn shaded_by(
    scene: &Scene,
    state: SwitchState,
    usual: &[[LightMap; 2]],
) -> Vec<(usize, [LightMap; 2])> {
    let own = || scene.faces.iter().filter(|face| face.state == Some(state));
    if own().next().is_none() {
        return Vec::new();
    }
    let blockers = Blockers::new(scene, Some(state));
    // Where things would throw their shadows at z = 0. A crease reaches a little further.
    let shadow = |at: DVec3| (at - blockers.sun * at.z).truncate();
    let (min, max) = bounds(own().flat_map(Face::positions).map(shadow));
    let relit = |(index, face): (usize, &Face)| {
        let (low, high) = bounds(face.positions().map(shadow));
        let may_change = face.lit
            && face.state.is_none_or(|it| it == state)
            && low.cmplt(max + 3.0).all()
            && high.cmpgt(min - 3.0).all();
        let light = may_change.then(|| sides(face, true, &blockers))?;
        (0..2)
            .any(|side| light[side].levels != usual[index][side].levels)
            .then_some((index, light))
    };
    scene.faces.iter().enumerate().filter_map(relit).collect()
}
