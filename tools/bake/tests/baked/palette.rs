//! Art that fits the palette, and art that does not.

use crate::{bake, bake_exact, flat, scene_with};
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Projection, ViewPos};
use dimetric_bake::BakedMap;
use dimetric_bake::internal::preview::dock_picture;
use dimetric_bake::internal::render::{Renderer, Style};
use dimetric_bake::internal::report;
use dimetric_bake::internal::scene::{Color, DVec2, DVec3, Face, Scene, Texture, Vertex, WalkGrid};
use image::{Rgba, RgbaImage};

/// A floor of unlit squares, each 4 units wide, in `count` colours.
fn swatches(count: i32) -> Scene {
    let mut scene = Scene::new("swatches", WalkGrid::new(16, 16));
    let colour = |x, y| Some(Color(((y * 64 + x) % count * 157 % 0x8000) as u16));
    let texture = scene.add_texture(Texture::from_fn(64, 64, colour));
    let corner = |at: DVec2| Vertex::new(at.extend(0.0) * 256.0, at * 64.0);
    let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(corner);
    let mut floor = Face::new(corners.into(), DVec3::Z, texture);
    floor.lit = false;
    scene.add_piece("floor", [floor]);
    scene
}

/// The opaque pixels of dock 0, as rendered and as baked.
fn pictures(scene: &Scene, baked: &BakedMap) -> (Vec<Color>, Vec<Color>) {
    let dock = Dock::new(0);
    let view = Renderer::new(scene).render(Projection::dock(dock), Style::Lit);
    let colours = |image: RgbaImage| {
        let opaque = image.pixels().filter(|pixel| pixel[3] > 0);
        opaque
            .map(|it| Color::from_rgb8([it[0], it[1], it[2]]))
            .collect()
    };
    (
        colours(view.flattened().to_image()),
        colours(dock_picture(baked, dock)),
    )
}

#[test]
fn art_that_fits_the_palette_exactly_bakes_unchanged() {
    let scene = swatches(199);
    let baked = bake(&scene, 4);
    assert_eq!(
        (report(&baked).palette.used, baked.warnings()),
        (199, &[][..])
    );
    let (drawn, shown) = pictures(&scene, &baked);
    assert!(drawn == shown);
}

#[test]
fn one_colour_more_is_a_reported_reduction_that_spares_the_rest() {
    let scene = swatches(200);
    let baked = bake(&scene, 0);
    assert!(baked.warnings()[0].starts_with("the map has 200 colours and its palette holds 199"));
    let (drawn, shown) = pictures(&scene, &baked);
    let changed = drawn.iter().zip(&shown).filter(|(a, b)| a != b).count();
    assert!(
        changed > 0 && changed * 90 < drawn.len(),
        "{changed} of {}",
        drawn.len()
    );
}

#[test]
fn colours_from_all_over_the_cube_beat_an_even_palette() {
    let scene = swatches(4096);
    let (drawn, shown) = pictures(&scene, &bake(&scene, 0));
    // 6×6×5 colours, each in the middle of its share of the cube.
    let even = |colour: Color| {
        let (channels, levels) = (colour.channels(), [6, 6, 5]);
        Color::from_rgb8([0, 1, 2].map(|n| {
            let share = u32::from(channels[n]) * levels[n] / 32;
            ((2 * share + 1) * 128 / levels[n]) as u8
        }))
    };
    let error: u32 = drawn.iter().zip(shown).map(|(a, b)| a.difference(b)).sum();
    let even_error: u32 = drawn.iter().map(|&it| it.difference(even(it))).sum();
    assert!(error < even_error, "{error} against {even_error}");
}

#[test]
fn a_two_colour_floor_has_no_backdrop_pixel_inside_it() {
    // Black has the same bits as an empty palette entry.
    let check = |x: u32, y: u32| {
        Rgba(if (x + y).is_multiple_of(2) {
            [0, 0, 0, 255]
        } else {
            [255; 4]
        })
    };
    let toml = flat(8) + "material = 'check'\n[materials.check]\ntop = 'a.png'\nborder = false";
    let baked = bake_exact(
        &scene_with(&toml, Some(&RgbaImage::from_fn(16, 16, check))),
        16,
    );
    let map = baked.map();
    for index in 0..64 {
        let view = map.view(index).unwrap();
        let (origin, (width, height)) = (view.origin(), view.size());
        let mut inside = 0;
        for n in 0..(width * height) as i32 {
            let at = ViewPos::new(origin.x + n % width as i32, origin.y + n / width as i32);
            let point = view.projection().unproject(at, 6_u8.into());
            if [point.x, point.y]
                .iter()
                .all(|&along| along > 0.02 && along < 127.98)
            {
                inside += 1;
                assert_ne!(
                    view.colour_at(at, &map.first_state()),
                    0,
                    "view {index}, {at:?}"
                );
            }
        }
        assert!(inside > 16_200);
    }
}
