//! Turns map files into a [`Scene`]. docs/scene-format.md describes the native formats.

mod builder;
mod builtin;
mod document;
mod dress;
mod files;
mod footing;
mod grid_text;
mod materials;
mod schema;
mod shapes;
mod solids;
mod structures;
mod terrain;
mod values;

use std::path::Path;

use crate::scene::Scene;
use crate::{Error, Result};
pub use files::{Files, Text};

/// Reads a map of any supported format, told by its extension.
pub fn load(path: impl AsRef<Path>) -> Result<Scene> {
    load_with(path.as_ref(), &mut Files::default())
}

/// The same through `files`, which then knows what was read even if the map is broken.
pub fn load_with(path: &Path, files: &mut Files) -> Result<Scene> {
    let mut scene = match &*Files::extension(path) {
        "csv" | "tsv" => document::read_csv(path, files)?,
        "toml" => document::read_toml(path, files)?,
        _ => {
            let error = Error::new(path, "this is not a kind of map that is known");
            return Err(error.with_help("a map is a .csv of heights or a .toml scene"));
        }
    };
    scene.files = files.paths().to_vec();
    Ok(scene)
}
