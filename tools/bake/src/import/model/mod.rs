//! Meshes and voxel models, as props in a scene or as whole maps.

mod floors;
mod gltf;
mod mesh;
mod mtl;
mod obj;
mod polygon;
mod prop;
mod stairs;
mod statements;
mod vox;
mod voxels;

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DAffine3, DVec3};

use super::{csv, surfaces};
use crate::files::{Files, Text};
use crate::geometry::bounds_3d;
use crate::scene::{CELL, Face, MAX_CELLS, MAX_Z, Scene, WalkGrid, Z_SCALE};
use crate::{Error, Result};
pub(super) use mesh::Library;
use mesh::Model;

/// The greatest sum of the boxes' sides around a model's faces, in pixels: the work of one view.
const MAX_AREA: f64 = (1 << 26) as f64;
/// A whole map is scaled up to at least this many cells.
const LEAST_CELLS: f64 = 4.0;
/// Cells of ground around a model that has none.
const LAWN: f64 = 3.0;
/// The side of the squares by which faces are gathered into pieces, in world units.
const PIECE: f64 = 2.0 * CELL;

/// Whether a file's name is a model's.
pub(super) fn is_model(path: &Path) -> bool {
    matches!(&*Files::extension(path), "obj" | "vox" | "gltf" | "glb")
}

/// Reads a model as a whole map.
pub(super) fn import(files: &mut Files, path: &Path) -> Result<Scene> {
    let mut model = Model::read(files, path)?;
    let (min, max) = model.bounds();
    let (size, mut scale) = (max - min, 1.0);
    let mut scene = Scene::new(path, WalkGrid::new(0, 0));
    let (mut cells, mut placement) = (model.exported.unwrap_or_default(), DAffine3::IDENTITY);
    if model.exported.is_none() {
        let longest = (size * DVec3::new(1.0, 1.0, Z_SCALE)).max_element() / CELL;
        // What is nearly as tall as it is wide is a thing, and needs ground to stand on.
        let is_thing = size.z * Z_SCALE > 0.5 * size.truncate().max_element();
        let margin = if is_thing { LAWN } else { 0.0 };
        let room = (MAX_CELLS as f64 - 2.0 * margin) * CELL;
        let fits = (DVec3::new(room, room, f64::from(MAX_Z) - 8.0) / size).min_element();
        let wanted = (LEAST_CELLS / longest).log2().ceil().max(0.0);
        scale = wanted.min((fits + 1e-9).log2().floor()).exp2();
        let footprint = (size.truncate() * scale / CELL - 1e-6)
            .ceil()
            .max(glam::DVec2::ONE);
        cells = (footprint + 2.0 * margin)
            .to_array()
            .map(|side| side as usize);
        let mut corner = DVec3::ZERO;
        if is_thing {
            scene = lawn(files, path, cells)?;
            let ground = scene.grid.cells()[0].ground.map_or(0, |floor| floor.z);
            let slack = footprint * CELL - size.truncate() * scale;
            corner = ((slack / 2.0).floor() + margin * CELL).extend(ground.into());
            scene
                .warnings
                .push("put ground under the model, which seems to have none".to_owned());
        }
        placement = DAffine3::from_translation(corner - min * scale)
            * DAffine3::from_scale(DVec3::splat(scale));
    } else if min.z < -0.5
        || max.z > f64::from(MAX_Z) + 0.5
        || min.min_element().abs().max(max.max_element()) > 2.0 * CELL * MAX_CELLS as f64
    {
        let help = "delete its first line to have it scaled to fit";
        return Err(
            Error::new(path, "this exported map reaches too far outside its cells").with_help(help),
        );
    }
    if scale != 1.0 {
        scene.warnings.push(format!(
            "scaled the model by {scale}; as a prop in a scene it takes any `scale`"
        ));
    }
    model.register(&mut scene);
    let faces = model.placed(path, placement)?;
    model.add_pieces(&mut scene, &faces, None);
    (scene.grid, scene.step) = (floors::find(&scene, cells), surfaces::STEP);
    surfaces::add_start(&mut scene);
    Ok(scene)
}

/// Level grass, as a CSV of heights gives it.
fn lawn(files: &mut Files, path: &Path, [width, depth]: [usize; 2]) -> Result<Scene> {
    let content = (vec!["1"; width].join(",") + "\n").repeat(depth);
    csv::read(&Text::new(path, content), files)
}

impl Model {
    fn read(files: &mut Files, path: &Path) -> Result<Self> {
        let model = match &*Files::extension(path) {
            "vox" => vox::read(files, path)?,
            "gltf" | "glb" => gltf::read(files, path)?,
            _ => obj::read(files, path)?,
        };
        if model.faces.is_empty() {
            return Err(Error::new(path, "the model has nothing to draw"));
        }
        Ok(model)
    }

    fn bounds(&self) -> (DVec3, DVec3) {
        bounds_3d(self.faces.iter().flat_map(Face::positions))
    }

    /// Hands its textures, outlines and warnings to a scene, once, and renumbers its faces to suit.
    fn register(&mut self, scene: &mut Scene) {
        for face in &mut self.faces {
            face.texture += scene.textures.len();
            face.outline = face.outline.map(|outline| outline + scene.outlines.len());
        }
        scene.textures.append(&mut self.textures);
        scene.outlines.append(&mut self.outlines);
        scene.warnings.append(&mut self.warnings);
    }

    /// Its faces after a turn about z, a uniform scale and a shift.
    fn placed(&self, path: &Path, placement: DAffine3) -> Result<Vec<Face>> {
        let mut faces = self.faces.clone();
        for vertex in faces.iter_mut().flat_map(|face| &mut face.vertices) {
            vertex.position = placement.transform_point3(vertex.position);
            vertex.normal = placement
                .transform_vector3(vertex.normal)
                .normalize_or_zero();
        }
        let area = |face: &Face| {
            let (min, max) = bounds_3d(face.positions());
            let size = max - min;
            size.x * size.y + (size.x + size.y) * size.z
        };
        if faces.iter().map(area).sum::<f64>() > MAX_AREA {
            return Err(Error::new(
                path,
                format!("a model's faces may cover at most {MAX_AREA} pixels"),
            ));
        }
        Ok(faces)
    }

    /// Adds faces of this model in compact pieces.
    fn add_pieces(&self, scene: &mut Scene, faces: &[Face], name: Option<&str>) {
        let mut pieces: BTreeMap<(usize, [i32; 2]), Vec<Face>> = BTreeMap::new();
        let (mut run, mut reach) = (0, (DVec3::MAX, DVec3::MIN));
        for face in faces {
            let (min, max) = bounds_3d(face.positions());
            let key = if self.exported.is_some() {
                // Its order decides between faces in one plane, so pieces are runs of faces.
                let grown = (reach.0.min(min), reach.1.max(max));
                let limit = (max - min).max(reach.1 - reach.0).max(DVec3::splat(CELL)) + 1e-3;
                let fits = (grown.1 - grown.0).truncate().cmple(limit.truncate()).all();
                (run, reach) = if fits {
                    (run, grown)
                } else {
                    (run + 1, (min, max))
                };
                (run, [0; 2])
            } else {
                (
                    face.piece,
                    ((min + max).truncate() / 2.0 / PIECE)
                        .floor()
                        .as_ivec2()
                        .into(),
                )
            };
            pieces.entry(key).or_default().push(face.clone());
        }
        for faces in pieces.into_values() {
            scene.add_piece(name.unwrap_or(&self.names[faces[0].piece]), faces);
        }
    }
}
