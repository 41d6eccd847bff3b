//! Maps and sheets baked from files, and read back through the engine.

mod build;
mod cartridge;
mod damage;
mod frozen;
mod heights;
mod obstacles;
mod packed;
mod palette;
mod relief;
mod sheets;
mod tables;
mod turn;
mod views;

use dimetric_bake::internal::scene::Scene;
use dimetric_bake::internal::{Outcome, bake_scene, import, run_build};
use dimetric_bake::{BakedMap, Build, Options, TurnQuality};
use image::RgbaImage;
use std::path::Path;

/// Something of everything: cliffs, a gap, water, a ramp, a bridge, a fence and two switches.
const YARD: &str = include_str!("yard.toml");

/// A scene that may name `image` as `a.png`.
fn scene_with(toml: &str, image: Option<&RgbaImage>) -> Scene {
    let folder = tempfile::tempdir().unwrap();
    if let Some(image) = image {
        image.save(folder.path().join("a.png")).unwrap();
    }
    std::fs::write(folder.path().join("yard.toml"), toml).unwrap();
    import::load(folder.path().join("yard.toml")).unwrap()
}

fn scene(toml: &str) -> Scene {
    scene_with(toml, None)
}

fn bake(scene: &Scene, turn_steps: u8) -> BakedMap {
    bake_scene(scene, &Options::default().turn_steps(turn_steps)).unwrap()
}

fn bake_at(scene: &Scene, turn_steps: u8, quality: TurnQuality) -> BakedMap {
    let options = Options::default().turn_steps(turn_steps);
    bake_scene(scene, &options.turn_quality(quality)).unwrap()
}

fn bake_exact(scene: &Scene, turn_steps: u8) -> BakedMap {
    bake_at(scene, turn_steps, TurnQuality::Exact)
}

/// Runs a build into `out`, with its cache beside that.
fn run(build: &Build, out: &Path) -> Outcome {
    run_build(build, out, &out.with_file_name("cache"), &|_, _| {})
}

/// A square `[grid]` one step high.
fn flat(side: usize) -> String {
    let row = format!("{}\n", vec!["1"; side].join(" "));
    format!("[grid]\nheights = '''\n{}'''\n", row.repeat(side))
}
