//! Maps from the Tiled editor, which are flat pictures, made solid.
//!
//! ```text
//!   tree, data, grid, layers, tilesets,     the files
//!     objects, figure, properties, hints,
//!     overrides
//!   laid, art, animation, pictures          each tile's picture
//!   blend, collage                          the map as Tiled draws it
//!   shape, pattern, carve, tunnel           the solids that a picture may show
//!   fit, join, agree, study, bodies         which of them it does show
//!   columns, levels, terraces, solved       how high each stands
//!   skin, facade, donors, faces, margins,   the pictures projected onto those solids
//!     ornaments, linings
//!   barriers, walk, markers, replace        the walk grid, markers, and props in place of tiles
//!   guesses, gallery, lettering             what the author is told and shown
//! ```

mod agree;
mod animation;
mod art;
mod barriers;
mod blend;
mod bodies;
mod carve;
mod collage;
mod columns;
mod data;
mod donors;
mod facade;
mod faces;
mod figure;
mod fit;
mod gallery;
mod grid;
mod guesses;
mod hints;
mod join;
mod laid;
mod layers;
mod lettering;
mod levels;
mod linings;
mod margins;
mod markers;
mod objects;
mod ornaments;
mod overrides;
mod pattern;
mod pictures;
mod properties;
mod rect;
mod replace;
mod shape;
mod skin;
mod solved;
mod study;
mod terraces;
mod tilesets;
mod tree;
mod tunnel;
mod walk;

use std::path::Path;

use image::RgbaImage;

use super::surfaces;
use crate::files::Files;
use crate::scene::{Color, Scene};
use crate::{Error, Options, Result};
use grid::Grid;
use layers::Layers;
use overrides::Overrides;
pub use overrides::{is_overrides, overrides_of};
use solved::Solved;
use tilesets::Tilesets;
use tree::Document;

/// The most cells that a tile may cover along its side.
const MAX_CELLS_PER_TILE: u8 = 8;

/// What is left for the last step of reading a map.
struct Rest<'a> {
    file: &'a Document,
    overrides: Overrides,
    notes: Vec<String>,
    files: &'a mut Files,
}

/// Reads a TMX or JSON map.
pub(super) fn import(files: &mut Files, path: &Path, cells_per_tile: u8) -> Result<Scene> {
    solve(files, path, cells_per_tile, |mut solved, mut rest| {
        let mut scene = Scene::new(path, solved.walk_grid(&mut rest.notes));
        (scene.clock, scene.step, scene.warnings) =
            (solved.pictures.clock, surfaces::STEP, rest.notes);
        scene.light.shadows = false;
        scene.interior = rest.file.root.flag("interior").unwrap_or(false);
        if let Some([r, g, b, _]) = rest.file.root.get("backgroundcolor").and_then(layers::argb) {
            scene.sky = [Color::from_rgb8([r, g, b]); 2];
        }
        solved.bodies.underpin(&solved.pictures.stamps, solved.span);
        solved.bodies.merge_doubles(solved.span);
        ornaments::stand_up(&mut solved.bodies, &mut solved.pictures.arts, solved.span);
        faces::Model {
            arts: &solved.pictures.arts,
            stamps: &solved.pictures.stamps,
            bodies: &solved.bodies,
            columns: &solved.columns,
            names: solved
                .layers
                .drawn
                .iter()
                .map(|it| it.element.name())
                .collect(),
            span: solved.span,
            shift: solved.shift,
        }
        .build(&mut scene);
        let kinds = std::mem::take(&mut rest.overrides.rules.props);
        let mut scene = solved.add_replacements(scene, &rest.overrides, kinds, rest.files)?;
        solved.add_objects(&mut scene);
        surfaces::add_start(&mut scene);
        Ok(scene)
    })
}

/// A sheet of each picture that a Tiled map draws, beside the solid that it is taken for; and the
/// warnings about those.
pub fn tile_sheet(
    path: &Path,
    options: &Options,
    files: &mut Files,
) -> Result<(RgbaImage, Vec<String>)> {
    if !super::TILED.contains(&&*Files::extension(path)) {
        return Err(Error::new(path, "only a Tiled map has tiles to show"));
    }
    let cells_per_tile = options.cells_per_tile.unwrap_or(1);
    solve(files, path, cells_per_tile, |solved, rest| {
        Ok((solved.gallery(), rest.notes))
    })
}

fn solve<T>(
    files: &mut Files,
    path: &Path,
    cells_per_tile: u8,
    finish: impl FnOnce(Solved, Rest) -> Result<T>,
) -> Result<T> {
    if !(1..=MAX_CELLS_PER_TILE).contains(&cells_per_tile) {
        return Err(Error::new(
            path,
            format!("a tile may be 1 to {MAX_CELLS_PER_TILE} cells a side"),
        ));
    }
    let file = &Document::read(files, path, "map")?;
    let grid = Grid::read(file, cells_per_tile)?;
    let overrides = Overrides::read(files, path)?;
    let mut layers = Layers::read(file, grid, &overrides)?;
    let mut notes = std::mem::take(&mut layers.notes);
    let external = tilesets::read_external(file, files)?;
    let mut tilesets = Tilesets::new(file, &external)?;
    let objects = objects::read(file, files, grid, (&layers, &tilesets), &mut notes)?;
    let inputs = pictures::Inputs {
        file,
        grid,
        layers: &layers,
        objects: &objects,
        overrides: &overrides,
    };
    let pictures = inputs.gather(files, &mut tilesets, &mut notes)?;
    // Its images may be large, and are of no more use.
    drop(tilesets);
    let solved = Solved::new(file, grid, &layers, &objects, pictures)?;
    notes.extend(solved.guesses());
    let rest = Rest {
        file,
        overrides,
        notes,
        files,
    };
    finish(solved, rest)
}
