//! What the blob shows is what the renderer drew.

use crate::{YARD, bake, bake_exact, flat, scene};
use dimetric::internal::format::{LiveTile, ViewHeader};
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Projection, ViewPos};
use dimetric_bake::internal::preview::dock_picture;
use dimetric_bake::internal::render::{Renderer, Style};
use dimetric_bake::internal::{bake_scene, report};
use dimetric_bake::{BakedMap, Options};

fn headers(baked: &BakedMap) -> &[ViewHeader] {
    baked.map().header().views.get(baked.bytes()).unwrap()
}

#[test]
fn every_pixel_has_the_rendered_colour_and_height_in_every_state_and_phase() {
    let scene = scene(YARD);
    let renderer = Renderer::new(&scene);
    for steps in [1, 4] {
        let baked = bake_exact(&scene, steps as u8);
        let map = baked.map();
        let palette: &[u16] = map.header().palette.get(baked.bytes()).unwrap();
        let phases = map.header().phases;
        assert!(phases > 1);
        for index in 0..4 * steps {
            let view = map.view(index as usize).unwrap();
            let drawn = renderer.render(Projection::at_step(index, steps), Style::Lit);
            for combination in 0..12 {
                let (states, phase) =
                    ([combination % 2, combination / 2 % 3], combination % phases);
                let scenery = map
                    .first_state()
                    .with(0, states[0])
                    .with(1, states[1])
                    .at_phase(phase);
                let phase = if index % steps == 0 {
                    usize::from(phase)
                } else {
                    0
                };
                let layers = drawn
                    .layers
                    .iter()
                    .filter(|it| states[usize::from(it.state.switch)] == it.state.state);
                let pictures: Vec<_> = [&drawn.picture]
                    .into_iter()
                    .chain(layers.map(|it| &it.picture))
                    .collect();
                let (origin, width) = (drawn.picture.origin, drawn.picture.width);
                for n in 0..width * drawn.picture.height {
                    let at =
                        ViewPos::new(origin.x + (n % width) as i32, origin.y + (n / width) as i32);
                    let seen = pictures.iter().filter_map(|picture| picture.at(at));
                    let nearest = seen.reduce(|a, b| if b.z > a.z - 0.001 { b } else { a });
                    let entry = usize::from(view.colour_at(at, &scenery));
                    let colour = nearest.map(|it| renderer.inks()[usize::from(it.ink)][phase].0);
                    assert_eq!(
                        (entry != 0).then(|| palette[entry]),
                        colour,
                        "view {index}, {at:?}"
                    );
                    let error =
                        view.height_at(at, &scenery) as f32 - nearest.map_or(0.0, |it| it.z);
                    assert!(-0.5 < error && error < 0.502, "view {index}, {at:?}");
                }
            }
        }
    }
}

#[test]
fn the_same_scene_gives_the_same_bytes_on_any_number_of_threads() {
    let [one, many] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| bake(&scene(YARD), 4))
    });
    assert!(one.bytes() == many.bytes());
}

#[test]
fn repeated_tiles_cost_little_and_a_dock_is_the_same_whatever_the_turn() {
    let scene = scene(&(flat(24) + "material = '#808080'"));
    let (docks, turn) = (bake(&scene, 0), bake(&scene, 4));
    // Four docks of at least four tiles to a cell.
    assert!(
        report(&docks).parts[0].1 < 2 * 4 * 4 * 24 * 24,
        "{}",
        report(&docks)
    );
    assert!(dock_picture(&docks, Dock::new(1)) == dock_picture(&turn, Dock::new(1)));
}

#[test]
fn water_moves_at_the_docks_only_and_switches_in_every_view() {
    let baked = bake(&scene(YARD), 4);
    for (index, view) in headers(&baked).iter().enumerate() {
        let live: &[LiveTile] = view.live_tiles.get(baked.bytes()).unwrap();
        let depends = live.iter().fold(0, |all, tile| all | tile.depends);
        assert_eq!(depends & LiveTile::CLOCK != 0, index % 4 == 0);
        assert_ne!(depends & !LiveTile::CLOCK, 0);
    }
}

#[test]
fn the_preview_is_the_rendered_dock_and_the_white_model_has_its_shape() {
    let scene = scene(YARD);
    let white = bake_scene(&scene, &Options::default().white(true).turn_steps(0)).unwrap();
    let (lit, renderer) = (bake(&scene, 4), Renderer::new(&scene));
    for dock in Dock::ALL {
        for (baked, style) in [(&lit, Style::Lit), (&white, Style::White)] {
            let drawn = renderer.render(Projection::dock(dock), style).flattened();
            assert!(
                dock_picture(baked, dock) == drawn.to_image(),
                "{dock:?} {style:?}"
            );
        }
    }
    assert!(report(&white).palette.used < 10 && white.map().header().phases == 1);
}
