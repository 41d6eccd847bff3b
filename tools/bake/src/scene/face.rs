//! Flat, convex, textured polygons: all that the renderer draws.

use super::texture::Origin;
use glam::{DVec2, DVec3};

/// A state of a switch, by numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SwitchState {
    /// Counts in [`Scene::switches`].
    pub switch: u8,
    /// Counts in [`Switch::states`].
    pub state: u8,
}

/// World units in a pixel of height: 16 units are 19.596 px tall at 30° of pitch.
pub(crate) const Z_SCALE: f64 = 0.816_496_580_927_726;

/// The direction that a normal has once heights are measured like lengths.
pub(crate) fn true_normal(normal: DVec3) -> DVec3 {
    DVec3::new(normal.x, normal.y, normal.z / Z_SCALE).normalize_or_zero()
}

/// Rightward and downward in a plane, as seen from its front. On a level one they are +x and +y.
pub(crate) fn plane_axes(normal: DVec3) -> [DVec3; 2] {
    let right = DVec3::new(normal.y, -normal.x, 0.0);
    let right = match right.length() > 1e-6 {
        true => right.normalize(),
        false => DVec3::X,
    };
    [right, normal.cross(right).normalize_or_zero()]
}

/// A corner of a face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In the world.
    pub position: DVec3,
    /// In texels, from the texture's top-left corner.
    pub uv: DVec2,
    /// The normal of the curved surface that the face stands for; zero on a flat one.
    pub normal: DVec3,
    /// How the edge from here to the next corner is drawn.
    pub edge: Edge,
}

impl Vertex {
    /// A corner of a flat face.
    pub fn new(position: DVec3, uv: DVec2) -> Self {
        Self {
            position,
            uv,
            normal: DVec3::ZERO,
            edge: Edge::Plain,
        }
    }
}

/// A line of light or shade just inside an edge of a lit face.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// None.
    Plain,
    /// Faintly darker: the border between two cells.
    Border,
    /// Lighter: the brink of a drop.
    Brink,
}

/// A flat, convex polygon. Texture coordinates are linear over the whole of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// Three or more, in the order that makes `(b − a) × (c − a)` point out of the front.
    pub vertices: Vec<Vertex>,
    /// Counts in [`Scene::textures`](super::Scene::textures).
    pub texture: usize,
    /// Whether it is seen from behind too. Otherwise rays pass through its back.
    pub two_sided: bool,
    /// Counts in [`Scene::pieces`](super::Scene::pieces).
    pub piece: usize,
    /// The one state in which it is there, if it belongs to a switch.
    pub state: Option<SwitchState>,
    /// Whether the sun shades it. Art that has its own light is left as it is.
    pub lit: bool,
    /// Counts in [`Scene::outlines`](super::Scene::outlines). Faces that share a number share a
    /// silhouette, whose outermost pixels are recoloured: an outline adds nothing to a shape.
    pub outline: Option<usize>,
    /// Where most of its pixels came from.
    pub origin: Origin,
    /// What it is part of, for taking its pixels from a painting.
    pub(crate) surface: Option<usize>,
    /// Whether the painting shows it so nearly edge-on that its few pixels there would be streaks
    /// from anywhere else. Dock 0 shows them, and every other angle shows its texture.
    pub(crate) glimpsed: bool,
    /// Whether dock 0 leaves it out: it covers what is right only in a flat picture of the map.
    pub(crate) is_lining: bool,
}

/// The points `p` for which `normal · p = offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Of unit length, out of the front.
    pub normal: DVec3,
    /// Along the normal, from the world's origin.
    pub offset: f64,
}

impl Plane {
    /// How far in front a point is.
    pub fn distance(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

impl Face {
    /// A lit, one-sided face whose front is towards `outward`, whichever way the corners run.
    pub fn new(vertices: Vec<Vertex>, outward: DVec3, texture: usize) -> Self {
        let mut face = Self {
            vertices,
            texture,
            two_sided: false,
            piece: 0,
            state: None,
            lit: true,
            outline: None,
            origin: Origin::Patch,
            surface: None,
            glimpsed: false,
            is_lining: false,
        };
        if face.area_vector().dot(outward) < 0.0 {
            // Reversed, each edge starts at what was its end.
            let mut edge = face.vertices.last().map_or(Edge::Plain, |last| last.edge);
            for vertex in &mut face.vertices {
                edge = std::mem::replace(&mut vertex.edge, edge);
            }
            face.vertices.reverse();
        }
        face
    }

    /// Its corners.
    pub fn positions(&self) -> impl Iterator<Item = DVec3> + Clone + '_ {
        self.vertices.iter().map(|vertex| vertex.position)
    }

    /// The plane that it lies in.
    pub fn plane(&self) -> Plane {
        let normal = self.area_vector().normalize_or_zero();
        let offset = self.positions().next().map_or(0.0, |at| normal.dot(at));
        Plane { normal, offset }
    }

    /// Each corner with the next.
    pub(crate) fn edges(&self) -> impl Iterator<Item = (&Vertex, &Vertex)> {
        self.vertices
            .iter()
            .zip(self.vertices.iter().cycle().skip(1))
    }

    /// The normal, as long as the face is large.
    pub(crate) fn area_vector(&self) -> DVec3 {
        let first = self.positions().next().unwrap_or_default();
        let cross = |(a, b): (&Vertex, &Vertex)| (a.position - first).cross(b.position - first);
        self.edges().map(cross).sum::<DVec3>() / 2.0
    }

    /// The part where `normal · p ≥ offset`, if it has an area.
    pub(crate) fn clipped(&self, normal: DVec3, offset: f64) -> Option<Self> {
        let mut vertices = Vec::with_capacity(self.vertices.len());
        for (from, to) in self.edges() {
            let [a, b] = [from, to].map(|vertex| normal.dot(vertex.position) - offset);
            if a >= 0.0 {
                vertices.push(*from);
            }
            if a * b < 0.0 {
                let part = a / (a - b);
                let position = from.position.lerp(to.position, part);
                vertices.push(Vertex {
                    // Put back on the plane, so that rounding leaves nothing beyond it.
                    position: position - normal * (normal.dot(position) - offset),
                    uv: from.uv.lerp(to.uv, part),
                    normal: from.normal.lerp(to.normal, part),
                    edge: if a < 0.0 { from.edge } else { Edge::Plain },
                });
            }
        }
        let face = Self { vertices, ..*self };
        (face.area_vector().length() > 1e-6).then_some(face)
    }
}
