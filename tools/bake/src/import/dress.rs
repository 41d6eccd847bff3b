//! Gives a solid's facets their textures, and says how a painting should treat them.

use super::material::{Material, variant};
use glam::{DAffine3, DVec2, DVec3};

use super::builder::Builder;
use super::materials::{is_diamond, top_scale, top_uv};
use super::schema::{Shape, Solid};
use super::shapes::Facet;
use super::solids::Group;
use crate::Result;
use crate::geometry::{Camera, bounds};
use crate::paint::{Kind, Surface};
use crate::scene::{CELL, Face, SwitchState, Vertex, plane_axes, true_normal};

/// A facet as a face in the solid's own space, with no texture yet.
fn bare(facet: &Facet) -> Face {
    let vertex = |(i, &at): (usize, &DVec3)| {
        let mut vertex = Vertex::new(at, DVec2::ZERO);
        vertex.normal = facet.normals.get(i).copied().unwrap_or_default();
        vertex
    };
    let vertices = facet.points.iter().enumerate().map(vertex);
    Face::new(vertices.collect(), facet.outward, 0)
}

fn map_uv(face: &mut Face, uv: impl Fn(DVec3) -> DVec2) {
    for vertex in &mut face.vertices {
        vertex.uv = uv(vertex.position);
    }
}

impl Builder<'_> {
    /// Repeats a material over a face: its `top` on what looks up, and its `side` on the rest.
    fn lay(&self, face: &mut Face, material: &Material, [x, y]: [i32; 2]) {
        let normal = face.plane().normal;
        let [right, down] = plane_axes(normal);
        let curved = face.vertices[0].normal != DVec3::ZERO;
        let upright = true_normal(normal).z.abs() < if curved { 0.5 } else { 0.05 };
        face.texture = variant(
            if upright {
                &material.side
            } else {
                &material.top
            },
            x,
            y,
        );
        let texture = &self.scene.textures[face.texture];
        if upright {
            map_uv(face, |at| DVec2::new(right.dot(at), -at.z));
        } else if curved || is_diamond(texture) {
            map_uv(face, |at| top_uv(texture, at));
        } else {
            let scale = top_scale(texture);
            map_uv(face, |at| DVec2::new(right.dot(at), down.dot(at)) * scale);
        }
    }

    /// Stretches a texture over the rectangle around `extent`, points in the face's plane.
    fn stretch(&self, face: &mut Face, texture: usize, extent: impl Iterator<Item = DVec3>) {
        let [right, down] = plane_axes(face.plane().normal);
        let flat = |at: DVec3| DVec2::new(right.dot(at), down.dot(at));
        let (min, max) = bounds(extent.map(flat));
        let image = &self.scene.textures[texture];
        let size = DVec2::new(image.width().into(), image.height().into());
        face.texture = texture;
        map_uv(face, |at| (flat(at) - min) / (max - min) * size);
    }

    /// A solid's `trace`, in pixels of the view from dock 0.
    fn trace(&self, solid: &Solid) -> Result<Vec<DVec2>> {
        let Some(trace) = &solid.trace else {
            return Ok(Vec::new());
        };
        let fault = |cause: &str| Err(self.text.error(trace.span(), cause));
        match &self.scene.painting {
            None => fault("a `trace` needs a `[painting]`"),
            _ if trace.get_ref().len() < 3 => fault("a `trace` needs three points or more"),
            Some(painting) => {
                let corner = DVec2::new(painting.corner.x.into(), painting.corner.y.into());
                let points = trace.get_ref().iter();
                Ok(points.map(|it| DVec2::from(it.get()) + corner).collect())
            }
        }
    }

    /// How far a solid's `trace` reaches to the left of its foot, to the right, and above it.
    pub fn traced_reach(&self, solid: &Solid, foot: DVec3) -> Result<Option<([f64; 2], f64)>> {
        let (trace, foot) = (self.trace(solid)?, Camera::DOCK_0.project(foot));
        let (min, max) = bounds(trace.iter().map(|&at| at - foot));
        match &solid.trace {
            Some(trace) if min.y >= 0.0 || min.x > 0.0 || max.x < 0.0 => {
                let cause = "this trace does not stand over the solid's place in the painting";
                Err(self.text.error(trace.span(), cause))
            }
            Some(_) => Ok(Some(([min.x.floor(), max.x.ceil()], -min.y.floor()))),
            None => Ok(None),
        }
    }

    /// A solid's faces, in the world.
    pub fn dress(
        &mut self,
        solid: &Solid,
        name: &str,
        facets: &[Facet],
        world: DAffine3,
        state: Option<SwitchState>,
        group: &Group,
    ) -> Result<Vec<Face>> {
        let mut names: Vec<&str> = facets.iter().map(|facet| facet.name).collect();
        names.sort_unstable();
        names.dedup();
        for face in solid.faces.keys() {
            self.find("face", face, names.iter().copied())?;
        }
        let outline = solid.outline.map(|color| {
            self.scene.outlines.push(color.0);
            self.scene.outlines.len() - 1
        });
        let thing = match (&group.prop, &solid.name) {
            (None, Some(_)) => name.to_owned(),
            _ => format!("{name} {}", self.scene.pieces.len()),
        };
        let cell = (world.translation.truncate() / CELL).as_ivec2().into();
        let trace = self.trace(solid)?;
        let mut faces = Vec::new();
        for facet in facets {
            let mut face = bare(facet);
            if face.area_vector().length() < 1e-6 {
                continue;
            }
            let look = solid.faces.get(facet.name);
            let (material, image) = match look {
                Some(it) if it.material.is_some() || it.image.is_some() => {
                    (&it.material, &it.image)
                }
                _ => (&solid.material, &solid.image),
            };
            if let Some(image) = image {
                // The triangles of a polygon, and the strips of a round side, share one picture.
                let shared = facet.name == "side" && solid.shape != Shape::Cross;
                let parts = facets.iter().filter(|it| match shared {
                    true => it.name == facet.name,
                    false => std::ptr::eq(*it, facet),
                });
                let texture = self.texture(image)?;
                self.stretch(&mut face, texture, parts.flat_map(|it| it.points.clone()));
            } else {
                let material = self.material_or(material.as_ref(), "plaster")?;
                self.lay(&mut face, &material, cell);
            }
            for vertex in &mut face.vertices {
                vertex.position = world.transform_point3(vertex.position);
                vertex.normal = world.transform_vector3(vertex.normal);
            }
            let texture = &self.scene.textures[face.texture];
            let holed = !texture.is_opaque() || !solid.without.is_empty() || !trace.is_empty();
            let kind = match solid.shape {
                Shape::Cross => Kind::Cross,
                _ if holed => Kind::Cutout,
                _ if !facet.normals.is_empty() => Kind::Curved,
                _ => Kind::Flat,
            };
            let in_painting = texture.frames() == 1 && state.is_none_or(|it| it.state == 0);
            let painted = look.and_then(|it| it.painted).or(solid.painted);
            if painted.or(group.painted).unwrap_or(in_painting) {
                let donor = look.and_then(|it| it.donor.as_ref());
                face.surface = self.surface(|| Surface {
                    has_patch: material.is_some() || image.is_some(),
                    donor: donor.or(solid.donor.as_ref()).cloned(),
                    trace: trace.clone(),
                    without: solid.without.iter().map(|color| color.0).collect(),
                    ..Surface::new(thing.clone(), facet.name.to_owned(), kind)
                });
            }
            face.two_sided = match solid.shape {
                Shape::Panel => true,
                Shape::Polygon => solid.outward.is_none(),
                _ => false,
            };
            // A picture of a round thing has its own light, and its planes would shade each other.
            face.lit = solid.shape != Shape::Cross;
            (face.state, face.outline) = (state, outline);
            faces.push(face);
        }
        Ok(faces)
    }
}
