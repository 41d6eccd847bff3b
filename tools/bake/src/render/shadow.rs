//! What stands between a point and the sun, or close enough beside it to make a crease.
//!
//! Every test is exact, against the faces themselves, so equal things on equal ground are shaded
//! equally wherever they are, and their tiles deduplicate. Faces are filed by where their shadows
//! would fall at z = 0: a point and all that can shade it are filed in the same place.

use glam::{DVec2, DVec3, IVec2};

use crate::geometry::{Linear, bounds, bounds_3d};
use crate::scene::{Face, Plane, SLAB, Scene, SwitchState, Texture, WALL_REACH, is_over};
use std::collections::HashSet;

/// The side of a square of the index, in world units.
const BIN: f64 = 4.0;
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

    /// Where it is on the way from a point to the sun, if it is.
    fn shades(&self, at: DVec3, sun: DVec3) -> Option<DVec3> {
        let climb = -self.plane.distance(at) / self.plane.normal.dot(sun);
        Some(at + sun * climb)
            .filter(|&hit| climb > CLEARANCE && climb.is_finite() && self.holds(hit))
    }

    /// Whether it is on the way from a point of a surface to another point.
    pub fn is_between(&self, at: DVec3, end: DVec3) -> bool {
        let (near, far) = (self.plane.distance(at), self.plane.distance(end));
        near * far < 0.0 && near.abs() > 1e-3 && self.holds(at.lerp(end, near / (near - far)))
    }

    /// The corners of the box round it.
    pub fn bounds(&self) -> (DVec3, DVec3) {
        (self.min, self.max)
    }

    /// Whether it rises beside a point of a surface with this normal.
    pub fn creases(&self, at: DVec3, normal: DVec3) -> bool {
        let probe = at + normal * 0.9;
        let gap = self.plane.distance(probe);
        gap > 0.0 && gap < CREASE && self.holds(probe - self.plane.normal * gap)
    }
}

/// Lists of blockers over a grid of squares on the ground.
struct Index {
    corner: IVec2,
    size: IVec2,
    lists: Vec<Vec<u32>>,
}

fn bin(at: DVec2) -> IVec2 {
    IVec2::new(Texture::whole(at.x / BIN), Texture::whole(at.y / BIN))
}

fn bins((min, max): (DVec2, DVec2)) -> impl Iterator<Item = IVec2> {
    let (min, max) = (bin(min), bin(max));
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}

impl Index {
    /// Files each blocker, in order, under the squares that its figure on the ground touches.
    fn new(all: &[Blocker], onto_ground: impl Fn(DVec3) -> DVec2) -> Self {
        let points = all.iter().flat_map(|it| it.face.positions());
        let (min, max) = bounds(points.map(&onto_ground).chain([DVec2::ZERO]));
        let (corner, size) = (bin(min) - 1, bin(max) - bin(min) + 3);
        let mut lists = vec![Vec::new(); size.element_product() as usize];
        for (blocker, number) in all.iter().zip(0..) {
            let figure: Vec<DVec2> = blocker.face.positions().map(&onto_ground).collect();
            // Across each edge, the range in which a square's centre must lie to touch the figure.
            let band = |(from, to): (&DVec2, &DVec2)| {
                let across = (to - from).perp();
                let (min, max) = bounds(figure.iter().map(|at| DVec2::splat(across.dot(*at))));
                let reach = across.abs().element_sum() * BIN * 0.501;
                (across, min.x - reach..=max.x + reach)
            };
            let edges = figure.iter().zip(figure.iter().cycle().skip(1));
            let bands: Vec<_> = edges.map(band).collect();
            let (min, max) = bounds(figure.iter().copied());
            for square in bins((min - 1e-3, max + 1e-3)) {
                let centre = (square.as_dvec2() + 0.5) * BIN;
                if bands.iter().all(|it| it.1.contains(&it.0.dot(centre))) {
                    let at = square - corner;
                    lists[(at.y * size.x + at.x) as usize].push(number);
                }
            }
        }
        Self {
            corner,
            size,
            lists,
        }
    }

    fn get(&self, square: IVec2) -> &[u32] {
        let at = square - self.corner;
        match at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size).all() {
            true => &self.lists[(at.y * self.size.x + at.x) as usize],
            false => &[],
        }
    }
}

/// The faces of a scene that cast shadows, tallest first.
pub(super) struct Blockers<'a> {
    /// Towards the sun, for one pixel of height.
    pub sun: DVec3,
    scene: &'a Scene,
    all: Vec<Blocker<'a>>,
    by_shadow: Index,
    by_place: Index,
}

impl<'a> Blockers<'a> {
    /// The fixed ones, and those of `state`.
    pub fn new(scene: &'a Scene, state: Option<SwitchState>) -> Self {
        let sun = scene.light.sun / scene.light.sun.z;
        let opaque: Vec<bool> = scene.textures.iter().map(Texture::is_opaque).collect();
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
            let (min, max) = bounds_3d(face.positions());
            Some(Blocker {
                face,
                plane,
                walls: walls.collect(),
                holes: (!opaque[face.texture]).then(|| (&scene.textures[face.texture], uv)),
                min,
                max,
            })
        };
        let is_partition = |&wall: &usize| {
            let mut rooms = scene.cutaways.iter().flat_map(|it| &it.rooms);
            rooms.any(|room| is_over(room, scene.pieces[wall].middle(), -WALL_REACH))
        };
        let partitions = scene.walls.iter().copied().filter(is_partition);
        let cut_down = HashSet::<usize>::from_iter(scene.indoors.walls().chain(partitions));
        let casts = |face: &&Face| {
            scene.light.shadows
                && (face.state.is_none() || face.state == state)
                && !cut_down.contains(&face.piece)
        };
        let mut all: Vec<Blocker> = (scene.faces.iter().filter(casts))
            .filter_map(prepare)
            .collect();
        all.sort_by(|a, b| b.max.z.total_cmp(&a.max.z));
        Self {
            sun,
            scene,
            by_shadow: Index::new(&all, |at| (at - sun * at.z).truncate()),
            by_place: Index::new(&all, DVec3::truncate),
            all,
        }
    }

    pub fn all(&self) -> &[Blocker<'a>] {
        &self.all
    }

    /// Whether anything is on the way to the sun from a point of a surface with this normal.
    pub fn shade(&self, at: DVec3, normal: DVec3) -> bool {
        let filed = self.by_shadow.get(bin((at - self.sun * at.z).truncate()));
        let filed = filed.iter().map(|&number| &self.all[number as usize]);
        let above = filed.take_while(|it| it.max.z > at.z + CLEARANCE);
        let mut hits = above.filter_map(|it| it.shades(at, self.sun)).peekable();
        // A room is seen with its roof off and its walls down, so only what is in it shades it.
        match hits.peek().and_then(|_| self.scene.room_round(at, normal)) {
            Some(room) => hits.any(|hit| {
                is_over(room, hit.truncate(), -WALL_REACH) && hit.z < room[1].z - SLAB - 0.01
            }),
            None => hits.peek().is_some(),
        }
    }

    /// The faces that might crease one side of a face.
    pub fn beside(&self, face: &Face, plane: Plane) -> Vec<&Blocker<'a>> {
        let (min, max) = bounds_3d(face.positions());
        let (min, max) = (min - (CREASE + 1.0), max + (CREASE + 1.0));
        let might_crease = |&number: &u32| {
            let it = &self.all[number as usize];
            it.min.cmple(max).all()
                && it.max.cmpge(min).all()
                && it.holes.is_none()
                && it.plane.normal.dot(plane.normal) < 0.6
                && it.face.positions().any(|at| plane.distance(at) > CLEARANCE)
        };
        let filed = bins((min.truncate(), max.truncate())).flat_map(|it| self.by_place.get(it));
        let mut found: Vec<u32> = filed.copied().filter(might_crease).collect();
        found.sort_unstable();
        found.dedup();
        found.iter().map(|&it| &self.all[it as usize]).collect()
    }
}
