//! A model as it is read, before it is placed in a scene.

use crate::scene::Color;
use crate::scene::{Face, Texture};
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
}

pub(super) fn too_many_triangles() -> String {
    format!("models may have at most {MAX_TRIANGLES} triangles")
}
