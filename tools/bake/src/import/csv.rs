//! A map of heights alone, in the built-in materials.

use std::collections::BTreeMap;
use std::path::Path;

use super::builder::Builder;
use super::grid_text::GridText;
use super::height_map;
use crate::Result;
use crate::files::{Files, Text};
use crate::scene::{DEFAULT_STEP, Scene, WalkGrid};

/// Reads the bytes of a CSV file. `path` names the map, and its errors.
pub fn load_csv(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Scene> {
    read(&Text::decode(path.as_ref(), bytes)?, &mut Files::default())
}

pub(super) fn read(text: &Text, files: &mut Files) -> Result<Scene> {
    let rows = GridText::whole(text);
    let mut scene = dress(rows.heights(DEFAULT_STEP)?, text, files)?;
    scene.warnings.extend(rows.title_warning());
    Ok(scene)
}

/// Reads a height map.
pub(super) fn read_image(path: &Path, files: &mut Files) -> Result<Scene> {
    let (grid, warnings) = height_map::read(path, files, DEFAULT_STEP)?;
    let mut scene = dress(grid, &Text::new(path, ""), files)?;
    scene.warnings.extend(warnings);
    Ok(scene)
}

fn dress(grid: WalkGrid, text: &Text, files: &mut Files) -> Result<Scene> {
    let definitions = BTreeMap::new();
    let mut builder = Builder::new(
        Scene::new(&text.path, grid.clone()),
        text,
        files,
        &definitions,
    );
    let materials = grid.cells().iter().map(|cell| {
        let name = cell
            .ground
            .map(|ground| match (cell.water, ground.blocked) {
                (true, _) => "water",
                (_, true) => "rock",
                _ => "grass",
            });
        name.map(|name| builder.material(name, 0..0)).transpose()
    });
    let materials: Vec<_> = materials.collect::<Result<_>>()?;
    builder.add_ground(&materials);
    Ok(builder.scene)
}
