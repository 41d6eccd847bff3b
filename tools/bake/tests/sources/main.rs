//! Sprite files, models, height maps and text as other programs save them. `cases/` holds a small
//! file for each kind of fault; the rest are made up here.

mod aseprite;
mod aseprite_file;
mod damage;
mod gltf;
mod heights;
mod images;
mod models;
mod shown;
mod text;
mod views;

use dimetric::space::{Dock, Projection, WorldPos};
use dimetric_bake::internal::import::load;
use dimetric_bake::internal::render::{Renderer, Style};
use dimetric_bake::internal::scene::Scene;
use dimetric_bake::{BakedSheet, Result, bake_sheet};
use image::{ImageOutputFormat, RgbaImage};
use std::path::{Path, PathBuf};

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/sources/cases/{name}"))
}

/// Writes some files into a folder, and reads the first.
fn with_files<T>(files: &[(&str, &[u8])], read: impl FnOnce(PathBuf) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    read(folder.path().join(files[0].0))
}

fn sheet(files: &[(&str, &[u8])]) -> Result<BakedSheet> {
    with_files(files, bake_sheet)
}

fn scene(files: &[(&str, &[u8])]) -> Result<Scene> {
    with_files(files, load)
}

fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageOutputFormat::Png).unwrap();
    bytes.into_inner()
}

/// Each cell's height, with `/E12` for a ramp that rises 12 px to the east and `#` if it is blocked.
fn plan(scene: &Scene) -> Vec<String> {
    let word = |cell: &dimetric_bake::internal::scene::WalkCell| {
        cell.ground.map_or(".".to_owned(), |floor| {
            let ramp = floor
                .ramp
                .map(|it| format!("/{:.1}{}", format!("{:?}", it.uphill), it.rise));
            let blocked = if floor.blocked { "#" } else { "" };
            format!("{}{}{blocked}", floor.z, ramp.unwrap_or_default())
        })
    };
    let rows = scene.grid.cells().chunks(scene.grid.width());
    rows.map(|row| Vec::from_iter(row.iter().map(word)).join(" "))
        .collect()
}

/// The colour that dock 0 shows at each of some points.
fn colours_at<const N: usize>(scene: &Scene, points: [[i32; 3]; N]) -> [Option<u32>; N] {
    let dock = Projection::dock(Dock::ALL[0]);
    let picture = Renderer::new(scene).render(dock, Style::Lit).flattened();
    points.map(|[x, y, z]| {
        Some(rgb(picture
            .at(dock.project(WorldPos::new(x, y, z)))?
            .color
            .0))
    })
}

/// One of the console's colours as `0xrrggbb`.
fn rgb(colour: u16) -> u32 {
    let channel = |shift: u16| u32::from(colour >> shift & 31) << 3;
    channel(0) << 16 | channel(5) << 8 | channel(10)
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, part: &str) {
    let Err(error) = result else {
        panic!("accepted, where it should say: {part}");
    };
    assert!(
        error.to_string().contains(part),
        "{part:?} is not in: {error}"
    );
}

#[track_caller]
fn assert_warns(warnings: &[String], part: &str) {
    assert!(
        warnings.iter().any(|it| it.contains(part)),
        "{part:?} is not in: {warnings:?}"
    );
}
