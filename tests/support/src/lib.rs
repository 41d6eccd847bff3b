//! Maps and sheets for tests, baked from text and pixels.

use dimetric::{Map, Sheet};
use dimetric_bake::Options;
use dimetric_bake::internal::SheetDraft;
use dimetric_bake::internal::scene::Scene;

/// A map from a scene's TOML. It has the default turn unless the text sets `turn_steps`.
pub fn map_from_toml(text: &str) -> Map<'static> {
    map_from_file("scene.toml", text, &Options::default())
}

/// A map from a CSV of heights, with `turn_steps` angles in a quarter turn; 0 is quickest.
pub fn map_from_csv(text: &str, turn_steps: u8) -> Map<'static> {
    map_from_file(
        "heights.csv",
        text,
        &Options::default().turn_steps(turn_steps),
    )
}

/// A map from a scene built or changed in code.
pub fn map_from_scene(scene: &Scene) -> Map<'static> {
    let baked = dimetric_bake::internal::bake_scene(scene, &Options::default());
    baked.unwrap().leak()
}

fn map_from_file(name: &str, text: &str, options: &Options) -> Map<'static> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    dimetric_bake::bake_map(path, options).unwrap().leak()
}

/// One of the project's sheets, by its name in `gfx/`.
pub fn project_sheet(name: &str) -> Sheet<'static> {
    let path = format!("{}/../../gfx/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    dimetric_bake::bake_sheet(path).unwrap().leak()
}

/// A sheet of `frames` pictures, from the RGB555 colour of each `(frame, x, y)`. `toml` holds
/// `[animations.…]` and `[palettes.…]` tables; with none, `idle` plays every frame.
pub fn sheet_from_pixels(
    size: [u32; 2],
    anchor: [i32; 2],
    frames: usize,
    toml: &str,
    pixel: impl Fn(usize, u32, u32) -> Option<u16>,
) -> Sheet<'static> {
    let frame = |frame| {
        let places = 0..size[0] * size[1];
        places
            .map(|n| pixel(frame, n % size[0], n / size[0]))
            .collect()
    };
    let draft = SheetDraft {
        size,
        anchor,
        frames: (0..frames).map(frame).collect(),
        toml: toml.into(),
    };
    draft.bake().unwrap().leak()
}

/// A rectangle of one colour that stands on the middle of its bottom edge.
pub fn plain_sheet(size: [u32; 2], colour: u16) -> Sheet<'static> {
    let anchor = [size[0] as i32 / 2, size[1] as i32];
    sheet_from_pixels(size, anchor, 1, "", |_, _, _| Some(colour))
}
