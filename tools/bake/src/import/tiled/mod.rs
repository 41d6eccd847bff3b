//! Maps from the Tiled editor, which are flat pictures, made solid.
//!
//! ```text
//!   tree, data, layers, tilesets    the files
//!   art, animation, pictures        each tile's picture
//!   collage                         the map as Tiled draws it
//!   fit, shape, bodies, levels      what solid each picture shows, and how high it stands
//!   skin, facade, faces             the pictures projected onto those solids
//!   walk, objects                   the walk grid, markers and regions
//! ```

mod animation;
mod art;
mod bodies;
mod collage;
mod data;
mod facade;
mod faces;
mod fit;
mod hints;
mod layers;
mod levels;
mod objects;
mod pictures;
mod rect;
mod shape;
mod skin;
mod tilesets;
mod tree;
mod walk;

use std::collections::BTreeSet;
use std::path::Path;

use super::surfaces;
use crate::files::Files;
use crate::scene::{CELL, Color, MAX_CELLS, MAX_Z, Scene};
use crate::{Error, Result};
use bodies::Bodies;
use hints::Kind;
use layers::{Grid, Layers};
use pictures::Pictures;
use rect::Rect;
use tree::Document;

/// The most cells that a tile may cover along its side.
const MAX_CELLS_PER_TILE: u8 = 8;

/// Reads a TMX or JSON map.
pub(super) fn import(files: &mut Files, path: &Path, cells_per_tile: u8) -> Result<Scene> {
    if !(1..=MAX_CELLS_PER_TILE).contains(&cells_per_tile) {
        return Err(Error::new(
            path,
            format!("a tile may be 1 to {MAX_CELLS_PER_TILE} cells a side"),
        ));
    }
    let file = Document::read(files, path, "map")?;
    let grid = Grid::read(&file, cells_per_tile)?;
    let mut layers = Layers::read(&file, grid)?;
    let mut notes = std::mem::take(&mut layers.notes);
    let Pictures {
        mut arts,
        hints,
        stamps,
        clock,
    } = Pictures::read(&file, files, grid, &layers, &mut notes)?;

    let span = f64::from(grid.span);
    let mut bodies = Bodies::new(&mut arts, &hints, &stamps, span);
    let stated: Vec<_> = layers
        .drawn
        .iter()
        .map(|it| it.setting.stated_z())
        .collect();
    let columns = levels::settle(&mut bodies, &stated, span);
    let Some(area) = extent(&bodies, span) else {
        return Err(file.error(&file.root, "the map has no visible tiles"));
    };
    if area.size().max_element() > MAX_CELLS as i32 {
        return Err(layers::too_large(&file, area.size(), grid));
    }
    let heights = bodies
        .all
        .iter()
        .map(|it| it.placed())
        .map(|it| (it.min.z, it.max.z));
    let (lowest, highest) = heights.fold((f64::MAX, f64::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
    let rise = -lowest.floor();
    if highest + rise > f64::from(MAX_Z) {
        let cause = format!(
            "the map is {} px high, and may be at most {MAX_Z}",
            highest + rise
        );
        return Err(file.error(&file.root, cause));
    }
    let shift = (-area.min.as_dvec2() * CELL).extend(rise);

    let mut scene = Scene::new(path, walk::grid(&bodies, &arts, &layers, area, rise, span));
    notes.extend(guesses(&bodies, &layers, grid));
    (scene.clock, scene.step, scene.warnings) = (clock, surfaces::STEP, notes);
    scene.light.shadows = false;
    if let Some([r, g, b, _]) = file.root.get("backgroundcolor").and_then(layers::argb) {
        scene.sky = [Color::from_rgb8([r, g, b]); 2];
    }
    bodies.underpin(span);
    let (arts, stamps, bodies, columns) = (&*arts, &*stamps, &bodies, &columns);
    objects::Objects {
        file: &file,
        grid,
        columns,
        shift,
    }
    .add(&mut scene, &layers, files)?;
    let names = layers.drawn.iter().map(|it| it.element.name()).collect();
    faces::Model {
        arts,
        stamps,
        bodies,
        columns,
        names,
        span,
        shift,
    }
    .build(&mut scene);
    surfaces::add_start(&mut scene);
    Ok(scene)
}

/// The cells that the map needs. Things that only lean over its edge add none.
fn extent(bodies: &Bodies, span: f64) -> Option<Rect> {
    let cells = |body: &bodies::Body| match body.shape.fills_tile(span) {
        true => walk::footprint(body),
        false => Rect::holding([body.placed().foot().truncate() / CELL].into_iter()),
    };
    bodies.all.iter().map(cells).reduce(Rect::union)
}

/// What the author should know was guessed.
fn guesses(bodies: &Bodies, layers: &Layers, grid: Grid) -> Vec<String> {
    let mut notes = Vec::new();
    let (tile, span) = (grid.tile, f64::from(grid.span));
    if grid.scale() != glam::DVec2::ONE {
        let cells = tile.y / CELL;
        let fits = tile.x == 2.0 * tile.y
            && cells.fract() == 0.0
            && cells <= f64::from(MAX_CELLS_PER_TILE);
        let hint = fits.then(|| format!("; `--cells-per-tile {cells}` keeps their size"));
        let (from, to) = (
            format!("{}×{}", tile.x, tile.y),
            format!("{}×{span}", 2.0 * span),
        );
        notes.push(format!(
            "scaled the tiles from {from} to {to}{}",
            hint.unwrap_or_default()
        ));
    }
    let guessed = bodies.all.iter().filter(|body| body.hints.kind.is_none());
    let kinds: BTreeSet<(Kind, usize)> = guessed
        .map(|it| (Kind::of(&it.shape, span), it.art))
        .collect();
    let count = |(name, kind): &(&str, Kind)| match kinds.iter().filter(|it| it.0 == *kind).count()
    {
        0 => None,
        count => Some(format!("{count} {name}")),
    };
    let counts: Vec<String> = Kind::NAMES.iter().filter_map(count).collect();
    if !counts.is_empty() {
        notes.push(format!(
            "guessed the tiles' shapes: {}; a tile's `shape` property overrides",
            counts.join(", ")
        ));
    }
    for layer in bodies.all.chunk_by(|a, b| a.layer == b.layer) {
        let source = &layers.drawn[layer[0].layer];
        let tiles = layer.iter().filter(|body| body.shape.fills_tile(span));
        let levels: BTreeSet<i32> = tiles.map(|body| (2.0 * body.lift / span) as i32).collect();
        if source.setting.stated_z().is_none() && levels.last() > Some(&0) {
            let levels: Vec<String> = levels
                .iter()
                .map(|&halves| (f64::from(halves) / 2.0).to_string())
                .collect();
            let (name, levels) = (source.element.name(), levels.join(", "));
            notes.push(format!(
                "guessed that the layer {name:?} is on level {levels}; its `level` property \
                 overrides"
            ));
        }
    }
    notes
}
