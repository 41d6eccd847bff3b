//! A model as it is read, before it is placed in a scene.

use crate::scene::Color;
use crate::scene::{Face, Texture, Vertex};
use glam::DVec3;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

/// The models that a scene has read, and the triangles of the copies that it has placed.
#[derive(Default)]
pub(in crate::import) struct Library {
    pub(super) models: HashMap<PathBuf, Rc<Model>>,
    pub(super) triangles: usize,
}

/// The most triangles in a model, and in all the copies of models in a scene.
pub(super) const MAX_TRIANGLES: usize = 1 << 18;
/// The most pixels over all of a model's images.
const MAX_TEXTURE_PIXELS: usize = 1 << 26;

/// Faces in world units, at the format's own scale. `Face::piece` counts in `names`.
#[derive(Default)]
pub(super) struct Model {
    pub faces: Vec<Face>,
    pub textures: Vec<Texture>,
    pub outlines: Vec<Color>,
    pub names: Vec<String>,
    pub warnings: Vec<String>,
    /// If `export` wrote it: the map's cells along x and y. It is then already in its place.
    pub exported: Option<[usize; 2]>,
    /// The textures of one colour.
    pub plain: HashMap<Color, usize>,
}

impl Model {
    /// The number of a texture that is one colour all over.
    pub fn plain(&mut self, color: Color) -> usize {
        *self.plain.entry(color).or_insert_with(|| {
            self.textures.push(Texture::plain(color));
            self.textures.len() - 1
        })
    }

    /// Fails unless it may have another image of so many pixels.
    pub fn has_room(&self, pixels: usize) -> Result<(), String> {
        let used = self.textures.iter().map(Texture::area).sum::<usize>() - self.plain.len();
        match used + pixels <= MAX_TEXTURE_PIXELS {
            true => Ok(()),
            false => Err(format!(
                "a model's textures may have at most {MAX_TEXTURE_PIXELS} pixels in all"
            )),
        }
    }
}

/// Leaves a face's corners their normals, on its front, only if they show that it stands for a curve.
pub(super) fn keep_curved_normals(corners: &mut [Vertex], front: DVec3) {
    let first = corners[0].normal;
    let is_curved = corners.iter().all(|it| it.normal != DVec3::ZERO)
        && corners.iter().any(|it| it.normal.dot(first) < 0.999);
    for corner in corners {
        corner.normal *= match is_curved {
            true => corner.normal.dot(front).signum(),
            false => 0.0,
        };
    }
}

pub(super) fn too_many_triangles() -> String {
    format!("models may have at most {MAX_TRIANGLES} triangles")
}
