//! What the tests of the maps in `fixtures/tiled` share.

use std::collections::BTreeSet;
use std::path::Path;

use dimetric_bake::internal::import::load;
use dimetric_bake::internal::scene::Scene;

pub fn case(file: &str) -> Scene {
    load(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures/tiled")
            .join(file),
    )
    .unwrap()
}

pub fn warnings(scene: &Scene) -> String {
    scene.warnings.join("\n")
}

/// The cells whose ground is blocked.
pub fn blocked(scene: &Scene) -> BTreeSet<(i32, i32)> {
    let (cells, width) = (
        scene.grid.cells().iter().zip(0..),
        scene.grid.width() as i32,
    );
    let blocked = cells.filter(|it| it.0.ground.is_some_and(|it| it.blocked));
    blocked
        .map(|(_, index)| (index % width, index / width))
        .collect()
}

/// That of a cell's highest floor.
pub fn height(scene: &Scene, (x, y): (i32, i32)) -> Option<u16> {
    let cell = scene.grid.get(x, y)?;
    cell.deck.map(|it| it.floor).or(cell.ground).map(|it| it.z)
}

/// Each marker's name, and its place in cells.
pub fn markers(scene: &Scene) -> Vec<(&str, [f64; 2])> {
    let all = scene.markers.iter();
    all.map(|it| (&*it.name, [it.position.x / 16.0, it.position.y / 16.0]))
        .collect()
}
