//! The geometry of solids, with the least corner of the footprint at the origin and the base at 0.

use crate::geometry::is_ear;
use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3};

use crate::scene::{Direction, Side};

/// A flat, convex part of a solid.
pub(super) struct Facet {
    /// The face that it is, or is part of, in the scene file.
    pub name: &'static str,
    pub points: Vec<DVec3>,
    /// One for each point if it stands for part of a curved surface; otherwise none.
    pub normals: Vec<DVec3>,
    pub outward: DVec3,
}

impl Facet {
    /// The same, somewhere else.
    pub fn moved(&self, by: DVec3) -> Self {
        Self {
            points: self.points.iter().map(|&at| at + by).collect(),
            normals: self.normals.clone(),
            ..*self
        }
    }
    pub fn flat(name: &'static str, points: impl Into<Vec<DVec3>>, outward: DVec3) -> Self {
        Self {
            name,
            points: points.into(),
            normals: Vec::new(),
            outward,
        }
    }
}

fn compass(outward: DVec3) -> &'static str {
    match (
        outward.x.abs() > outward.y.abs(),
        outward.x + outward.y > 0.0,
    ) {
        (true, true) => "east",
        (true, false) => "west",
        (false, true) => "south",
        (false, false) => "north",
    }
}

fn rectangle(size: DVec2, z: f64) -> [DVec3; 4] {
    [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| (corner * size).extend(z))
}

/// The upright faces from the edges of `top` down to `bottom(corner)`.
fn skirt(top: [DVec3; 4], bottom: impl Fn(DVec3) -> f64) -> impl Iterator<Item = Facet> {
    let middle = top.iter().sum::<DVec3>() / 4.0;
    (0..4).filter_map(move |i| {
        let (a, b) = (top[i], top[(i + 1) % 4]);
        let mut points = vec![a.with_z(bottom(a)), a, b, b.with_z(bottom(b))];
        points.dedup_by(|a, b| a.distance(*b) < 1e-9);
        let outward = (a.midpoint(b) - middle).with_z(0.0);
        (points.len() > 2).then(|| Facet::flat(compass(outward), points, outward))
    })
}

pub(super) fn cuboid(size: DVec3) -> Vec<Facet> {
    let top = rectangle(size.truncate(), size.z);
    let ends = [
        Facet::flat("top", top, DVec3::Z),
        Facet::flat("bottom", rectangle(size.truncate(), 0.0), -DVec3::Z),
    ];
    ends.into_iter().chain(skirt(top, |_| 0.0)).collect()
}

/// ```text
///        ____ height
///      / /\ \
///    / /    \ \         The underside passes through the tops of the walls, at z = 0.
///   |/|______|\|  thickness
///   ←→ overhang
/// ```
pub(super) struct Roof {
    pub size: DVec3,
    /// The way that it climbs; for a gable, either slope's.
    pub up: Side,
    pub overhang: f64,
    pub thickness: f64,
}

impl Roof {
    /// The footprint's extent up the slope and across it.
    fn extent(&self) -> (f64, f64) {
        let up = self.up.vector().abs();
        (
            self.size.dot(up),
            self.size.dot(DVec3::new(up.y, up.x, 0.0)),
        )
    }

    /// A point by its distance from the low wall, from the middle sideways, and its height.
    fn point(&self, along: f64, across: f64, z: f64) -> DVec3 {
        let up = self.up.vector().truncate();
        let from_middle = up * (along - self.extent().0 / 2.0) + up.perp() * across;
        (self.size.truncate() / 2.0 + from_middle).extend(z)
    }

    /// A slab through two (along, z) points of its underside, with its eaves.
    fn slab(&self, name: &'static str, [a, b]: [(f64, f64); 2]) -> Vec<Facet> {
        let half = self.extent().1 / 2.0 + self.overhang;
        let corners = [(a, -half), (a, half), (b, half), (b, -half)];
        let under = corners.map(|((along, z), across)| self.point(along, across, z));
        let top = under.map(|at| at + DVec3::Z * self.thickness);
        let eaves = skirt(top, |at| at.z - self.thickness).map(|facet| Facet {
            name: "eaves",
            ..facet
        });
        let planes = [
            Facet::flat(name, top, DVec3::Z),
            Facet::flat("bottom", under, -DVec3::Z),
        ];
        planes.into_iter().chain(eaves).collect()
    }

    fn floor(&self) -> Facet {
        Facet::flat("bottom", rectangle(self.size.truncate(), 0.0), -DVec3::Z)
    }

    pub fn gable(&self) -> Vec<Facet> {
        let ((length, width), peak) = (self.extent(), self.size.z - self.thickness);
        let (ridge, drop) = ((length / 2.0, peak), -self.overhang * peak / (length / 2.0));
        let up = self.up.vector();
        let mut facets = self.slab(compass(-up), [(-self.overhang, drop), ridge]);
        facets.extend(self.slab(compass(up), [(length + self.overhang, drop), ridge]));
        // The slabs' edges along the ridge are inside the roof.
        let on_ridge = |at: &DVec3| (*at - self.size / 2.0).dot(up).abs() < 1e-9;
        facets.retain(|facet| !facet.points.iter().all(on_ridge));
        for end in [-1.0, 1.0] {
            let points = [(0.0, 0.0), ridge, (length, 0.0)];
            let points = points.map(|(along, z)| self.point(along, end * width / 2.0, z));
            let outward = (up.truncate().perp() * end).extend(0.0);
            facets.push(Facet::flat(compass(outward), points, outward));
        }
        facets.push(self.floor());
        facets
    }

    pub fn shed(&self) -> Vec<Facet> {
        let ((length, width), peak) = (self.extent(), self.size.z - self.thickness);
        let drop = self.overhang * peak / length;
        let ends = [
            (-self.overhang, -drop),
            (length + self.overhang, peak + drop),
        ];
        let mut facets = self.slab("top", ends);
        let corners = [(0.0, -0.5), (0.0, 0.5), (1.0, 0.5), (1.0, -0.5)];
        let walls = corners.map(|(up, across)| self.point(up * length, across * width, up * peak));
        facets.extend(skirt(walls, |_| 0.0).chain([self.floor()]));
        facets
    }
}

/// A ring of a round thing, in a space where its footprint has radius 1 and it is 1 tall.
#[derive(Clone, Copy)]
struct Ring {
    radius: f64,
    z: f64,
    /// Outward and upward.
    normal: DVec2,
}

/// Enough sides, in multiples of four, for a circle of this size to look round.
fn sides(size: DVec3) -> usize {
    (size.x.max(size.y).sqrt() * 0.8).ceil().clamp(2.0, 8.0) as usize * 4
}

/// Turns rings, listed from the bottom, about the footprint's centre, and caps any open end.
fn lathe(size: DVec3, rings: &[Ring]) -> Vec<Facet> {
    let (count, scale) = (sides(size), (size.truncate() / 2.0).extend(size.z));
    let spoke = |i: usize| DVec2::from_angle((i % count) as f64 / count as f64 * TAU);
    let point = |ring: Ring, i| (spoke(i) * ring.radius + 1.0).extend(ring.z) * scale;
    let normal = |ring: Ring, i| (spoke(i) * ring.normal.x).extend(ring.normal.y) / scale;
    let mut facets = Vec::new();
    for &[low, high] in rings.array_windows() {
        for i in 0..count {
            let mut corners = vec![(low, i), (low, i + 1), (high, i + 1), (high, i)];
            corners.dedup_by(|a, b| point(a.0, a.1).distance(point(b.0, b.1)) < 1e-9);
            let normals: Vec<DVec3> = corners.iter().map(|it| normal(it.0, it.1)).collect();
            facets.push(Facet {
                name: "side",
                points: corners.iter().map(|it| point(it.0, it.1)).collect(),
                outward: normals.iter().sum(),
                normals,
            });
        }
    }
    for (name, ring, up) in [
        ("bottom", rings[0], -1.0),
        ("top", rings[rings.len() - 1], 1.0),
    ] {
        if ring.radius > 1e-9 {
            let points: Vec<DVec3> = (0..count).map(|i| point(ring, i)).collect();
            facets.push(Facet::flat(name, points, DVec3::Z * up));
        }
    }
    facets
}

pub(super) fn cylinder(size: DVec3, taper: f64) -> Vec<Facet> {
    let normal = DVec2::new(1.0, 1.0 - taper);
    let ring = |radius, z| Ring { radius, z, normal };
    lathe(size, &[ring(1.0, 0.0), ring(taper, 1.0)])
}

/// A quarter of an ellipse from the rim up to a flat top of radius `flat`.
pub(super) fn dome(size: DVec3, flat: f64) -> Vec<Facet> {
    let bands = (sides(size) / 4).max(3);
    let ring = |i: usize| {
        let turn = DVec2::from_angle(i as f64 / bands as f64 * FRAC_PI_2);
        Ring {
            radius: flat + (1.0 - flat) * turn.x,
            z: turn.y,
            normal: DVec2::new(turn.x, turn.y * (1.0 - flat).max(0.01)),
        }
    };
    lathe(size, &(0..=bands).map(ring).collect::<Vec<_>>())
}

pub(super) fn ball(size: DVec3) -> Vec<Facet> {
    let bands = (sides(size) / 2).max(6);
    let ring = |i: usize| {
        let turn = DVec2::from_angle((2.0 * i as f64 / bands as f64 - 1.0) * FRAC_PI_2);
        Ring {
            radius: turn.x,
            z: (turn.y + 1.0) / 2.0,
            normal: turn * DVec2::new(1.0, 2.0),
        }
    };
    lathe(size, &(0..=bands).map(ring).collect::<Vec<_>>())
}

/// A crown of leaves: a ring of low clumps, a ring of higher ones between them, and one on top.
pub(super) fn canopy(size: DVec3) -> Vec<Facet> {
    // The middle and the diameter of each clump, as fractions of the whole.
    let clump = |turns: f64, z: f64, diameter: f64, reach: f64| {
        let middle = DVec2::from_angle(turns * TAU) * reach + 0.5;
        (middle.extend(z), diameter)
    };
    let low = (0..5).map(|i| clump(f64::from(i) / 5.0 + 0.07, 0.27, 0.52, 0.24));
    let high = (0..3).map(|i| clump(f64::from(i) / 3.0 + 0.18, 0.55, 0.5, 0.19));
    let clumps: Vec<_> = low
        .chain(high)
        .chain([clump(0.6, 0.75, 0.5, 0.03)])
        .collect();
    let mut facets = Vec::new();
    for &(middle, diameter) in &clumps {
        for mut facet in ball(size * diameter) {
            for point in &mut facet.points {
                *point += (middle - diameter / 2.0) * size;
            }
            // A ball's facets lie inside its sphere, by less than this.
            let buried = |&(middle, diameter): &(DVec3, f64)| {
                let inside = |at: &DVec3| (*at / size).distance(middle) < diameter / 2.0 * 0.88;
                facet.points.iter().all(inside)
            };
            if !clumps.iter().any(buried) {
                facets.push(facet);
            }
        }
    }
    facets
}

/// Four faces through `centre`, one square to each dock. `left` and `right` are their reach from
/// it on the screen, in pixels.
pub(super) fn cross(centre: DVec2, [left, right]: [f64; 2], height: f64) -> Vec<Facet> {
    let facet = |outward: DVec2| {
        let at = |across: f64, z: f64| (centre - outward.perp() * across / 2.0).extend(z);
        let points = [
            at(left, 0.0),
            at(left, height),
            at(right, height),
            at(right, 0.0),
        ];
        Facet::flat("side", points, outward.extend(0.0))
    };
    let outwards = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)];
    outwards.map(DVec2::from).map(facet).into()
}

/// A plane along one side of the footprint, a hair outside it so that it shows on a wall there.
pub(super) fn panel(size: DVec3, facing: Side, width: f64) -> Vec<Facet> {
    let (out, half) = (facing.vector().truncate(), size.truncate() / 2.0);
    let middle = half + out * (half + 0.01);
    // Whole texels start on whole units, however wide the picture.
    let (left, right) = (-(width / 2.0).floor(), width - (width / 2.0).floor());
    let at = |across: f64, z: f64| (middle - out.perp() * across).extend(z);
    let points = [
        at(left, 0.0),
        at(left, size.z),
        at(right, size.z),
        at(right, 0.0),
    ];
    vec![Facet::flat("side", points, facing.vector())]
}

/// A flat polygon that does not cross itself, whole if it is convex and otherwise in triangles.
pub(super) fn polygon(
    points: &[DVec3],
    outward: Option<DVec3>,
) -> Result<Vec<Facet>, &'static str> {
    let mut left = points.to_vec();
    left.dedup();
    if left.len() > 1 && left.first() == left.last() {
        left.pop();
    }
    let corner = |ring: &[DVec3], i: usize| [0, 1, 2].map(|next| ring[(i + next) % ring.len()]);
    let crosses = (0..left.len())
        .map(|i| corner(&left, i))
        .map(|[a, b, _]| a.cross(b));
    let normal = crosses.sum::<DVec3>().try_normalize();
    let normal = normal.ok_or("these points enclose no area")?;
    let first = left[0];
    if left.iter().any(|at| normal.dot(*at - first).abs() > 0.5) {
        return Err("these points are not in one plane");
    }
    left.iter_mut()
        .for_each(|at| *at -= normal * normal.dot(*at - first));
    let outward = outward.unwrap_or(normal);
    if outward.dot(normal).abs() < 1e-9 {
        return Err("`outward` points along this polygon, not out of it");
    }
    let bend = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - b).dot(normal);
    let edges = || (0..left.len()).map(|i| corner(&left, i));
    let parts =
        |[a, b, _]: [DVec3; 3], [c, d, _]: [DVec3; 3]| bend([a, b, c]) * bend([a, b, d]) < -1e-9;
    if edges().any(|one| edges().any(|other| parts(one, other) && parts(other, one))) {
        return Err("this polygon crosses itself");
    }
    let mut facets = Vec::new();
    while (0..left.len()).any(|i| bend(corner(&left, i)) < -1e-9) {
        let ear = (0..left.len()).find(|&i| is_ear(corner(&left, i), left.iter().copied(), bend));
        let ear = ear.ok_or("this polygon crosses itself")?;
        facets.push(Facet::flat("side", corner(&left, ear), outward));
        left.remove((ear + 1) % left.len());
    }
    facets.push(Facet::flat("side", left, outward));
    Ok(facets)
}
