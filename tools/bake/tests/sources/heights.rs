//! Grey pictures as heights.

use crate::{assert_refused, assert_warns, case, plan, png, scene};
use dimetric_bake::Result;
use dimetric_bake::internal::import::load;
use dimetric_bake::internal::scene::Scene;
use image::{Rgba, RgbaImage};

fn from_greys(width: u32, height: u32, grey: impl Fn(u32, u32) -> Option<u8>) -> Result<Scene> {
    let pixel = |x, y| grey(x, y).map_or(Rgba([255, 0, 0, 0]), |it| Rgba([it, it, it, 255]));
    scene(&[("a.png", &png(&RgbaImage::from_fn(width, height, pixel)))])
}

#[test]
fn rings_of_grey_are_even_terraces() {
    let scene = load(case("heightmap-png/hill.png")).unwrap();
    let ring = |x: usize, y: usize| x.min(y).min(7 - x).min(7 - y);
    let row = |y| Vec::from_iter((0..8).map(|x| (6 + 6 * ring(x, y)).to_string())).join(" ");
    assert_eq!(plan(&scene), Vec::from_iter((0..8).map(row)));
    assert!(scene.warnings.is_empty());
}

#[test]
fn a_missing_terrace_keeps_its_height_and_a_clear_pixel_is_a_gap() {
    let greys = [Some(100), Some(120), None, Some(180)];
    let scene = from_greys(4, 1, |x, _| greys[x as usize]).unwrap();
    assert_eq!(plan(&scene), ["6 12 . 30"]);
    assert_eq!(plan(&from_greys(2, 1, |_, _| Some(77)).unwrap()), ["6 6"]);
}

#[test]
fn a_large_smooth_picture_is_fitted_to_a_map_with_warnings() {
    let scene = from_greys(257, 5, |x, _| Some(x.min(255) as u8)).unwrap();
    assert_eq!((scene.grid.width(), scene.grid.depth()), (86, 2));
    let heights = Vec::from_iter((0..86).map(|x| scene.grid.get(x, 1).unwrap().ground.unwrap().z));
    assert_eq!((heights[0], heights[85]), (6, 102));
    assert!(
        heights
            .windows(2)
            .all(|it| it[1] == it[0] || it[1] == it[0] + 6)
    );
    assert_warns(&scene.warnings, "a cell of each 3×3 px");
    assert_warns(&scene.warnings, "over 16 steps");
}

#[test]
fn a_picture_that_is_no_height_map_is_refused() {
    assert_refused(
        load(case("sheet-key-colour/kid.bmp")),
        "pixel (0, 0): this kind of map is a grey picture",
    );
    assert_refused(from_greys(2, 2, |_, _| None), "every pixel is clear");
    assert_refused(
        from_greys(8193, 1, |_, _| Some(0)),
        "at most 8192 px a side",
    );
}

#[test]
fn a_scene_takes_its_heights_from_a_picture_in_its_own_steps() {
    let hill = std::fs::read(case("heightmap-png/hill.png")).unwrap();
    let toml = b"step = 10\ngrid.heights = 'hill.png'";
    let scene = scene(&[("a.toml", toml), ("hill.png", &hill)]).unwrap();
    assert_eq!(plan(&scene)[3], "10 20 30 40 40 30 20 10");
}
