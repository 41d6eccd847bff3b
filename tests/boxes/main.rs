//! The box sorter alone, and boxes on a stage.

use dimetric_test_support as support;

mod physics;
mod picture;
mod rays;
mod sheets;
mod sorting;

use dimetric::{Map, Sheet, Stage};
use dimetric_bake::BakedSheet;

fn bake(text: &str) -> dimetric_bake::Result<BakedSheet> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("box.toml");
    std::fs::write(&path, text).unwrap();
    dimetric_bake::bake_sheet(path)
}

/// A sheet of a plain block that fills its box, with four angles in a quarter turn.
fn block([x, y, z]: [i32; 3], colour: &str) -> Sheet<'static> {
    let cells = [x, y].map(|side| f64::from(side) / 16.0);
    let solid = format!(
        "shape = 'box'\nat = [0, 0]\nsize = {cells:?}\nheight = {z}\nmaterial = '{colour}'"
    );
    let text =
        format!("box = [{x}, {y}, {z}]\nturn_steps = 4\nlight.shadows = false\n[[solid]]\n{solid}");
    bake(&text).unwrap().leak()
}

fn stage_on(map: &Map<'static>) -> Stage {
    let mut stage = dimetric::stage!(map, sprites: 160).unwrap();
    stage.enable_boxes(dimetric::box_memory!()).unwrap();
    stage
}
