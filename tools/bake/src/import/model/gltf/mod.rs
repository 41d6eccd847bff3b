//! glTF 2.0, as `.gltf` or `.glb`. One metre is a cell; y is up, x is east and z is south.

mod container;
mod materials;

use std::collections::BTreeSet;
use std::path::Path;

use glam::{DAffine3, DMat4, DVec2, DVec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Node, Primitive, Semantic};

use super::mesh::{MAX_TRIANGLES, Model, keep_curved_normals, too_many_triangles};
use super::polygon;
use crate::files::{Files, without_panic};
use crate::scene::{CELL, Color, Face, Vertex, Z_SCALE};
use crate::{Error, Result, srgb};
use container::Container;
use materials::{Look, Materials};

/// The most nodes in the scene, and primitives on them.
const MAX_NODES: usize = 1 << 16;
/// The most vertices over all of those primitives.
const MAX_VERTICES: usize = 1 << 22;

pub(super) fn read(files: &mut Files, path: &Path) -> Result<Model> {
    // The library checks most of a file, and panics on the rest of what can be wrong with it.
    let model = without_panic(|| {
        let container = Container::read(files, path)?;
        let nodes = meshes_in_place(&container.document).map_err(|it| Error::new(path, it))?;
        let mut reader = Reader {
            container: &container,
            model: Model::default(),
            notes: BTreeSet::new(),
        };
        let mut materials = Materials::default();
        for (node, placement) in nodes {
            let Some(mesh) = node.mesh() else { continue };
            let name = node.name().or(mesh.name()).unwrap_or("model");
            reader.model.names.push(name.to_owned());
            for primitive in mesh.primitives() {
                let look = materials.look(&primitive.material(), &mut reader, files)?;
                let added = reader.add(&primitive, placement, &look);
                added.map_err(|cause| Error::new(path, format!("mesh `{name}`: {cause}")))?;
            }
        }
        let document = &container.document;
        if document.animations().len() + document.skins().len() > 0 {
            reader.note("ignored animations and skins; the model is as it was bound");
        }
        reader.model.warnings.extend(reader.notes);
        Ok(reader.model)
    });
    model.unwrap_or_else(|| Err(Error::new(path, "this glTF file is damaged")))
}

/// The scene's nodes that have meshes, each with its transform. It refuses a scene that is past a
/// limit before any of it is built.
fn meshes_in_place(document: &gltf::Document) -> Result<Vec<(Node<'_>, DAffine3)>, String> {
    let roots: Vec<Node> = match document.default_scene().or(document.scenes().next()) {
        Some(scene) => scene.nodes().collect(),
        None => {
            let children = document.nodes().flat_map(|node| node.children());
            let children: BTreeSet<usize> = children.map(|node| node.index()).collect();
            let nodes = document.nodes();
            nodes.filter(|it| !children.contains(&it.index())).collect()
        }
    };
    let mut queue = Vec::from_iter(roots.into_iter().map(|node| (node, DAffine3::IDENTITY)));
    let (mut next, mut primitives, mut triangles, mut vertices) = (0, 0, 0_usize, 0_usize);
    while let Some((node, outer)) = queue.get(next).cloned() {
        let own = node
            .transform()
            .matrix()
            .map(|column| column.map(f64::from));
        let placement = outer * DAffine3::from_mat4(DMat4::from_cols_array_2d(&own));
        // A skinned mesh is placed by its joints alone.
        queue[next].1 = node.skin().map_or(placement, |_| DAffine3::IDENTITY);
        queue.extend(node.children().map(|child| (child, placement)));
        next += 1;
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let own = primitive
                .get(&Semantic::Positions)
                .map_or(0, |it| it.count());
            let corners = primitive.indices().map_or(own, |it| it.count());
            primitives += 1;
            vertices = vertices.saturating_add(own);
            triangles = triangles.saturating_add(match primitive.mode() {
                Mode::Triangles => corners / 3,
                Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
                _ => 0,
            });
        }
        if queue.len().max(primitives) > MAX_NODES {
            return Err(format!(
                "a scene may have at most {MAX_NODES} nodes and as many primitives, and no node \
                 may be inside itself"
            ));
        } else if triangles > MAX_TRIANGLES {
            return Err(too_many_triangles());
        } else if vertices > MAX_VERTICES {
            return Err(format!("a model may have at most {MAX_VERTICES} vertices"));
        }
    }
    queue.retain(|(node, _)| node.mesh().is_some());
    Ok(queue)
}

struct Reader<'a> {
    container: &'a Container,
    model: Model,
    notes: BTreeSet<String>,
}

impl Reader<'_> {
    fn note(&mut self, note: impl Into<String>) {
        self.notes.insert(note.into());
    }

    fn add(&mut self, primitive: &Primitive, place: DAffine3, look: &Look) -> Result<(), String> {
        let mode = primitive.mode();
        if !matches!(
            mode,
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan
        ) {
            self.note("ignored points and lines");
            return Ok(());
        } else if look.color.w < 0.1 {
            self.note("left out faces that are almost clear");
            return Ok(());
        } else if primitive.morph_targets().len() > 0 {
            self.note("ignored shape keys");
        }
        let vertices = self.vertices(primitive, place, look)?;
        let data = primitive.reader(|buffer| self.container.buffer(buffer.index()));
        let indices: Vec<usize> = match (primitive.indices(), data.read_indices()) {
            (None, _) => (0..vertices.len()).collect(),
            (_, Some(indices)) => indices.into_u32().map(|it| it as usize).collect(),
            (_, None) => return Err("its indices are not inside their buffer".into()),
        };
        if let Some(index) = indices.iter().find(|&&it| it >= vertices.len()) {
            return Err(format!(
                "there is no vertex {index}; it has {}",
                vertices.len()
            ));
        }
        let triangles: Vec<[usize; 3]> = match mode {
            Mode::Triangles => indices.as_chunks().0.to_vec(),
            Mode::TriangleFan => {
                let rim = indices.windows(2).skip(1);
                rim.map(|edge| [indices[0], edge[0], edge[1]]).collect()
            }
            _ => {
                let strip = indices.windows(3).enumerate();
                strip
                    .map(|(n, it)| [it[0], it[1 + n % 2], it[2 - n % 2]])
                    .collect()
            }
        };
        // Swapping y and z turns a face inside out, and so does a mirror.
        let order = if place.matrix3.determinant() < 0.0 {
            [0, 1, 2]
        } else {
            [0, 2, 1]
        };
        for triangle in triangles {
            let mut corners = order.map(|at| vertices[triangle[at]].0).to_vec();
            let normal = polygon::normal(&corners);
            if normal == DVec3::ZERO {
                continue;
            }
            keep_curved_normals(&mut corners, normal);
            let tint = triangle.iter().map(|&it| vertices[it].1).sum::<DVec3>() / 3.0;
            if look.texture.is_some() && tint.min_element() < 0.95 {
                self.note("ignored the vertex colours of textured faces");
            }
            let texture = look.texture.unwrap_or_else(|| {
                let light = (look.color.truncate() * tint).to_array();
                self.model.plain(Color::from_rgb8(light.map(srgb::encode)))
            });
            self.model.faces.push(Face {
                piece: self.model.names.len() - 1,
                two_sided: true,
                lit: look.lit,
                ..Face::new(corners, normal, texture)
            });
        }
        Ok(())
    }

    /// A primitive's vertices in world units, each with its own colour.
    fn vertices(
        &self,
        primitive: &Primitive,
        place: DAffine3,
        look: &Look,
    ) -> Result<Vec<(Vertex, DVec3)>, String> {
        let data = primitive.reader(|buffer| self.container.buffer(buffer.index()));
        let count = primitive
            .get(&Semantic::Positions)
            .map_or(0, |it| it.count());
        // Whether the primitive has an attribute. The library would read a wrong type as garbage.
        let has = |semantic: Semantic, shapes: &[Dimensions], is_float: bool| {
            let Some(accessor) = primitive.get(&semantic) else {
                return Ok(false);
            };
            let is_right = shapes.contains(&accessor.dimensions())
                && (!is_float || accessor.data_type() == DataType::F32)
                && accessor.count() == count
                && count > 0;
            let fault = || format!("its {} has the wrong type or count", semantic.to_string());
            is_right.then_some(true).ok_or_else(fault)
        };
        let outside = |what: &str| format!("its {what} are not inside their buffer");
        let wide = |numbers: [f32; 3]| DVec3::from(numbers.map(f64::from));

        has(Semantic::Positions, &[Dimensions::Vec3], true)?;
        let mut vertices = Vec::new();
        for at in data.read_positions().ok_or_else(|| outside("positions"))? {
            let at = place.transform_point3(wide(at));
            if !at.abs().cmplt(DVec3::splat(1e9)).all() {
                return Err("a position is not a number, or is too far away".into());
            }
            let at = DVec3::new(at.x, at.z, at.y / Z_SCALE) * CELL;
            vertices.push((Vertex::new(at, DVec2::ZERO), DVec3::ONE));
        }
        if has(Semantic::Normals, &[Dimensions::Vec3], true)? {
            let turn = place.matrix3.inverse().transpose();
            let normals = data.read_normals().ok_or_else(|| outside("normals"))?;
            for (vertex, normal) in vertices.iter_mut().zip(normals) {
                let it = turn * wide(normal);
                vertex.0.normal = DVec3::new(it.x, it.z, it.y * Z_SCALE).normalize_or_zero();
            }
        }
        let set = Semantic::TexCoords(look.uv_set);
        if look.texture.is_some() && has(set, &[Dimensions::Vec2], false)? {
            let uvs = data.read_tex_coords(look.uv_set);
            let uvs = uvs
                .ok_or_else(|| outside("texture coordinates"))?
                .into_f32();
            for (vertex, uv) in vertices.iter_mut().zip(uvs) {
                vertex.0.uv = look.texel(DVec2::from(uv.map(f64::from)));
            }
        }
        if has(
            Semantic::Colors(0),
            &[Dimensions::Vec3, Dimensions::Vec4],
            false,
        )? {
            let colors = data.read_colors(0).ok_or_else(|| outside("colours"))?;
            for (vertex, color) in vertices.iter_mut().zip(colors.into_rgb_f32()) {
                vertex.1 = wide(color);
            }
        }
        Ok(vertices)
    }
}
