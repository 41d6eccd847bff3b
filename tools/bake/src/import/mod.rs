//! Turns map files into a [`Scene`]. docs/scene-format.md describes the native formats,
//! and docs/importing.md those of other programs.

mod box_model;
mod builder;
mod builtin;
mod csv;
mod document;
mod dress;
mod ffta;
mod footing;
mod grid_text;
pub(crate) mod height_map;
mod large_textures;
mod material;
mod materials;
mod model;
mod schema;
mod shapes;
mod solids;
mod structures;
mod surfaces;
mod terrain;
mod tiled;
mod values;

use std::path::Path;

use crate::files::Files;
use crate::scene::Scene;
use crate::{Error, Options, Result};
pub(crate) use box_model::BoxModel;
pub use csv::load_csv;
pub use ffta::{ffta_heights, ffta_heights_in};
pub use tiled::{is_overrides, overrides_of, tile_sheet};

const TILED: [&str; 4] = ["tmx", "tmj", "json", "xml"];

/// Whether a file's extension is that of a map. [`load`] also takes an image as a height map, but
/// most images are not.
pub fn is_map(path: &Path) -> bool {
    let extension = &*Files::extension(path);
    matches!(extension, "csv" | "tsv" | "toml")
        || TILED.contains(&extension)
        || model::is_model(path)
}

/// Reads a map of any supported format, told by its extension.
pub fn load(path: impl AsRef<Path>) -> Result<Scene> {
    load_with(path.as_ref(), &Options::default(), &mut Files::default())
}

/// The same with options, and through `files`, which then knows what was read even if the map is
/// broken.
pub fn load_with(path: &Path, options: &Options, files: &mut Files) -> Result<Scene> {
    let extension = Files::extension(path);
    let is_tiled = TILED.contains(&&*extension);
    if options.cells_per_tile.is_some() && !is_tiled {
        return Err(Error::new(
            path,
            "only a Tiled map has tiles to give cells to",
        ));
    }
    let mut scene = match &*extension {
        "csv" | "tsv" => csv::read(&files.text(path)?, files)?,
        "toml" => document::read(path, files)?,
        _ if is_tiled => tiled::import(files, path, options.cells_per_tile.unwrap_or(1))?,
        _ if model::is_model(path) => model::import(files, path)?,
        _ if height_map::is_image(path) => csv::read_image(path, files)?,
        _ => {
            let error = Error::new(path, "this is not a kind of map that is known");
            let help = "a map is a .csv or a grey .png of heights, a .toml scene, Tiled's .tmx or \
                        .tmj, or a model: .obj, .gltf, .glb or .vox";
            return Err(error.with_help(help));
        }
    };
    large_textures::trim(&mut scene);
    scene.files = files.paths().to_vec();
    Ok(scene)
}
