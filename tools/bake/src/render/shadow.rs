//! What stands between a point and the sun, or close enough beside it to make a crease.
//!
//! Every test is exact, against the faces themselves, so equal things on equal ground are shaded
//! equally wherever they are, and their tiles deduplicate. Faces are filed by where their shadows
//! would fall at z = 0: a point and all that can shade it are filed in the same place.

use std::collections::HashMap;

use glam::{DVec2, DVec3, IVec2};

use super::raster::{Linear, bounds};
use crate::scene::{Face, Plane, Scene, Texture};

/// The side of a square of the index, in world units.
const BIN: f64 = 16.0;
/// How far a crease reaches from the face that makes it.
const CREASE: f64 = 1.5;
/// A face must stand this far out of another to shade it.
const CLEARANCE: f64 = 0.6;

/// A face, prepared for asking whether points of its plane are on it.
pub(super) struct Blocker<'a> {
    face: &'a Face,
    plane: Plane,
    /// Each edge as an upright plane that faces inwards.
    walls: Vec<Plane>,
    /// The texture and its coordinates, if it has holes.
    holes: Option<(&'a Texture, Linear<DVec2>)>,
    /// Around its shadow at z = 0, widened by the reach of a crease.
    shadow: (DVec2, DVec2),
    min: DVec3,
    max: DVec3,
}

/// Drops the coordinate along which a plane with this normal is thinnest.
#[inline]
pub(super) fn flatten(normal: DVec3, at: DVec3) -> DVec2 {
    let size = normal.abs();
    if size.z + 1e-9 >= size.x.max(size.y) {
        at.truncate()
    } else if size.x > size.y + 1e-9 {
        DVec2::new(at.y, at.z)
    } else {
        DVec2::new(at.x, at.z)
    }
}

impl Blocker<'_> {
    fn holds(&self, at: DVec3) -> bool {
        self.walls.iter().all(|wall| wall.distance(at) >= -1e-6)
            && self.holes.is_none_or(|(texture, uv)| {
                let uv = uv.at(flatten(self.plane.normal, at));
                texture.sample(uv, 0).is_some()
            })
    }

    /// Whether it is on the way from a point to the sun.
    pub fn shades(&self, at: DVec3, sun: DVec3) -> bool {
        let climb = -self.plane.distance(at) / self.plane.normal.dot(sun);
        climb > CLEARANCE && climb.is_finite() && self.holds(at + sun * climb)
    }

    /// Whether it rises beside a point of a surface with this normal.
    pub fn creases(&self, at: DVec3, normal: DVec3) -> bool {
        let probe = at + normal * 0.9;
        let gap = self.plane.distance(probe);
        gap > 0.0 && gap < CREASE && self.holds(probe - self.plane.normal * gap)
    }
}

/// The fixed faces of a scene, filed by their shadows.
pub(super) struct Blockers<'a> {
    /// Towards the sun, for one pixel of height.
    pub sun: DVec3,
    all: Vec<Blocker<'a>>,
    bins: HashMap<IVec2, Vec<usize>>,
}

fn bins((min, max): (DVec2, DVec2)) -> impl Iterator<Item = IVec2> {
    let [min, max] = [min, max].map(|at| (at / BIN).floor().as_ivec2());
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

fn shadow_bounds(face: &Face, sun: DVec3) -> (DVec2, DVec2) {
    bounds(face.positions().map(|at| (at - sun * at.z).truncate()))
}

fn corners(face: &Face) -> (DVec3, DVec3) {
    let empty = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    face.positions()
        .fold(empty, |(min, max), at| (min.min(at), max.max(at)))
}

impl<'a> Blockers<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let sun = scene.light.sun / scene.light.sun.z;
        let opaque: Vec<bool> = scene.textures.iter().map(Texture::is_opaque).collect();
        let margin = (CREASE + 1.0) * (1.0 + sun.truncate().abs());
        let prepare = |face: &'a Face| {
            let plane = face.plane();
            let flat: Vec<DVec2> = face
                .positions()
                .map(|at| flatten(plane.normal, at))
                .collect();
            let uv = Linear::through(&flat, |i| face.vertices[i].uv)?;
            let walls = face.edges().map(|(from, to)| {
                let normal = (plane.normal.cross(to.position - from.position)).normalize_or_zero();
                let offset = normal.dot(from.position);
                Plane { normal, offset }
            });
            let (shadow, (min, max)) = (shadow_bounds(face, sun), corners(face));
            Some(Blocker {
                face,
                plane,
                walls: walls.collect(),
                holes: (!opaque[face.texture]).then(|| (&scene.textures[face.texture], uv)),
                shadow: (shadow.0 - margin, shadow.1 + margin),
                min,
                max,
            })
        };
        let casts = |face: &&Face| scene.light.shadows && face.state.is_none();
        let all: Vec<Blocker> = (scene.faces.iter().filter(casts))
            .filter_map(prepare)
            .collect();
        let mut filed: HashMap<IVec2, Vec<usize>> = HashMap::new();
        for (index, blocker) in all.iter().enumerate() {
            for bin in bins(blocker.shadow) {
                filed.entry(bin).or_default().push(index);
            }
        }
        Self {
            sun,
            all,
            bins: filed,
        }
    }

    /// The faces that might shade one side of a face, and those that might crease it.
    pub fn near(&self, face: &Face, plane: Plane) -> [Vec<&Blocker<'a>>; 2] {
        let (shadow, (min, max)) = (shadow_bounds(face, self.sun), corners(face));
        let filed = bins(shadow).filter_map(|bin| self.bins.get(&bin));
        let mut found: Vec<usize> = filed.flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        let [mut shading, mut creasing] = [Vec::new(), Vec::new()];
        for blocker in found.into_iter().map(|index| &self.all[index]) {
            let stands_out = |at| plane.distance(at) > CLEARANCE;
            if blocker.shadow.0.cmpgt(shadow.1).any()
                || blocker.shadow.1.cmplt(shadow.0).any()
                || !blocker.face.positions().any(stands_out)
            {
                continue;
            }
            let facing = blocker.plane.normal.dot(self.sun);
            let beyond = |at| blocker.plane.distance(at) * facing < 0.0;
            if blocker.max.z > min.z && face.positions().any(beyond) {
                shading.push(blocker);
            }
            let reach = CREASE + 1.0;
            if blocker.holes.is_none()
                && blocker.plane.normal.dot(plane.normal) < 0.6
                && blocker.min.cmple(max + reach).all()
                && blocker.max.cmpge(min - reach).all()
            {
                creasing.push(blocker);
            }
        }
        [shading, creasing]
    }
}
