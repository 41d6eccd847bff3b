//! Scenery so uneven that its patterns of height outgrow a 16-bit index.

use crate::bake_exact;
use dimetric::internal::format::ViewHeader;
use dimetric::internal::prelude::*;
use dimetric_bake::Options;
use dimetric_bake::internal::bake_scene;
use dimetric_bake::internal::render::{Renderer, Style};
use dimetric_bake::internal::scene::{Color, DVec2, DVec3, Face, Scene, Texture, Vertex, WalkGrid};

/// A square of triangles at random slopes, `side` cells across.
fn rubble(side: usize) -> Scene {
    let mut scene = Scene::new("rubble", WalkGrid::new(1, 1));
    let texture = scene.add_texture(Texture::plain(Color(1)));
    let mut random = fastrand::Rng::with_seed(1);
    for cell in 0..side * side {
        let corner = DVec2::new((cell % side) as f64, (cell / side) as f64);
        let faces = [DVec2::X, DVec2::Y].map(|middle| {
            let vertex =
                |at: DVec2| Vertex::new(((corner + at) * 16.0).extend(random.f64() * 9.0), at);
            let mut face = Face::new(
                [DVec2::ZERO, middle, DVec2::ONE].map(vertex).into(),
                DVec3::Z,
                texture,
            );
            face.lit = false;
            face
        });
        scene.add_piece("rubble", faces);
    }
    scene
}

#[test]
fn views_that_fill_one_pool_go_on_in_another() {
    let scene = rubble(18);
    let (baked, renderer) = (bake_exact(&scene, 16), Renderer::new(&scene));
    let map = baked.map();
    let headers: &[ViewHeader] = map.header().views.get(baked.bytes()).unwrap();
    assert_ne!(headers[0].patterns.offset, headers[63].patterns.offset);
    for view in (0..64).map(|index| map.view(index).unwrap()) {
        let drawn = renderer.render(view.projection(), Style::Lit).picture;
        for (at, pixel) in drawn.pixels().step_by(7) {
            assert!((view.height_at(at, &map.first_state()) as f32 - pixel.z).abs() < 0.502);
        }
    }
}

#[test]
fn a_view_with_too_many_patterns_is_an_error_that_says_so() {
    let error = bake_scene(&rubble(136), &Options::default().turn_steps(0)).unwrap_err();
    assert!(
        error
            .cause()
            .ends_with("patterns of height; a view holds 65536"),
        "{error}"
    );
}
