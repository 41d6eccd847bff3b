//! Views between docks that are packed with loss, against the same views baked exactly.

use crate::{YARD, bake, bake_at, bake_exact, flat, scene, scene_with};
use dimetric::Map;
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Projection, ViewPos};
use dimetric_bake::TurnQuality::{Coarse, Fine, Normal};
use dimetric_bake::internal::preview::dock_picture;
use dimetric_bake::internal::render::{Renderer, Style};
use dimetric_bake::internal::scene::Color;
use dimetric_bake::internal::{bake_scene, report};
use dimetric_bake::{BakedMap, Options};
use image::{Rgba, RgbaImage};

/// The colour, unless it is sky, and the height of each pixel of a view, and the view's width.
fn pixels(map: Map<'_>, index: usize, states: [u8; 2]) -> (Vec<(Option<Color>, i32)>, usize) {
    let (view, scenery) = (
        map.view(index).unwrap(),
        map.first_state().with(0, states[0]).with(1, states[1]),
    );
    let palette: &[u16] = map.header().palette.get(map.as_bytes()).unwrap();
    let (origin, (width, height)) = (view.origin(), view.size());
    let pixel = |n: u32| {
        let at = ViewPos::new(origin.x + (n % width) as i32, origin.y + (n / width) as i32);
        let entry = usize::from(view.colour_at(at, &scenery));
        (
            (entry != 0).then(|| Color(palette[entry])),
            view.height_at(at, &scenery),
        )
    };
    ((0..width * height).map(pixel).collect(), width as usize)
}

/// Checks what must hold of every pixel, and returns the mean error of their colours.
fn compare(packed: &BakedMap, exact: &BakedMap) -> f64 {
    let (mut error, mut count) = (0, 0);
    for index in (0..24).filter(|index| index % 6 != 0) {
        let states = [index as u8 % 2, index as u8 / 2 % 3];
        let [(shown, width), (truth, _)] =
            [packed, exact].map(|it| pixels(it.map(), index, states));
        for (n, (&(colour, height), &(true_colour, true_height))) in
            shown.iter().zip(&truth).enumerate()
        {
            assert!(height >= true_height, "view {index}, pixel {n} is too low");
            let corner = n / width / 4 * 4 * width + n % width / 4 * 4;
            let mut block = (0..16).map(|at| truth[corner + at / 4 * width + at % 4].0);
            match (colour, true_colour) {
                (Some(a), Some(b)) => (error, count) = (error + a.difference(b), count + 1),
                (None, None) => {}
                // Only a block that the map's outline runs through may be mistaken about it.
                _ => assert!(
                    block.any(|it| it.is_some() == colour.is_some()),
                    "view {index}, pixel {n}"
                ),
            }
        }
    }
    f64::from(error) / f64::from(count)
}

#[test]
fn no_height_is_too_low_the_sky_is_clean_and_a_finer_turn_is_closer_and_larger() {
    let scene = scene(YARD);
    let exact = bake_exact(&scene, 6);
    let [coarse, normal, fine] = [Coarse, Normal, Fine].map(|quality| {
        let baked = bake_at(&scene, 6, quality);
        assert_eq!(report(&baked).turn_quality, quality);
        (compare(&baked, &exact), baked.bytes().len())
    });
    assert!(
        coarse.0 > normal.0 && normal.0 > fine.0,
        "{coarse:?} {normal:?} {fine:?}"
    );
    assert!([coarse.1, normal.1, fine.1, exact.bytes().len()].is_sorted());
}

#[test]
fn a_scene_chooses_its_quality_and_options_overrule_it() {
    let fine = scene(&format!(
        "turn_steps = 4\nturn_quality = 'fine'\n{}",
        flat(2)
    ));
    let quality = |options| report(&bake_scene(&fine, &options).unwrap()).turn_quality;
    assert_eq!(quality(Options::default()), Fine);
    assert_eq!(quality(Options::default().turn_quality(Coarse)), Coarse);
}

#[test]
fn one_dock_alone_is_that_dock_in_much_less_rom() {
    let scene = scene(YARD);
    let all = bake(&scene, 0);
    let one = bake_scene(&scene, &Options::default().only_dock(Dock::new(3))).unwrap();
    assert!(dock_picture(&one, Dock::new(3)) == dock_picture(&all, Dock::new(3)));
    assert!(one.bytes().len() * 2 < all.bytes().len() && one.warnings().is_empty());
    assert!(report(&one).to_string().contains("only dock 3"));
}

#[test]
fn blocks_that_outgrow_one_tile_set_go_on_in_others() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = RgbaImage::from_fn(192, 192, |_, _| {
        Rgba([0, 1, 2, 3].map(|n| if n < 3 { random.u8(..3) * 120 } else { 255 }))
    });
    let carpet =
        "[[solid]]\nshape = 'box'\nat = [0, 0]\nsize = [24, 24]\nheight = 1\nimage = 'a.png'";
    let scene = scene_with(
        &format!("light.shadows = false\n{}{carpet}", flat(24)),
        Some(&noise),
    );
    let (baked, renderer) = (bake(&scene, 0), Renderer::new(&scene));
    assert!(baked.map().packing().unwrap().tile_sets.count > 1);
    for dock in Dock::ALL {
        let drawn = renderer
            .render(Projection::dock(dock), Style::Lit)
            .flattened();
        assert!(dock_picture(&baked, dock) == drawn.to_image(), "{dock:?}");
    }
}
