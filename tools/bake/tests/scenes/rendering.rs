//! The rasteriser and the light.

use dimetric::internal::prelude::*;
use std::collections::{BTreeSet, HashSet};

use dimetric::space::{Fx, Projection, ViewPos, WorldPos};
use dimetric_bake::internal::render::{Picture, Renderer, Style};
use dimetric_bake::internal::scene::{Color, MAX_COLORS};

use crate::{Folder, hex, level, piece, scene, view};

const HAMLET: &str = r#"
    legend = { s = "snow", p = "paving", a = "sand", d = "dirt" }
    ramp = [{ at = [1, 2], up = "north" }, { at = [3, 3], up = "east", rise = 3 }]
    bridge = [{ at = [2, 0], size = [2, 1], height = 9 }]
    fence = [{ from = [0, 4], to = [3, 4] }]
    prop = [{ kind = "tree", at = [0, 3] }, { kind = "rock", at = [5, 4] }]
    solid = [
        { name = "hut", shape = "box", at = [4, 0], size = [2, 2], height = 20, material = "brick" },
        { shape = "gable", on = "hut", height = 12, overhang = 0.2, material = "tiles" },
        { shape = "shed", at = [4, 2], height = 9, up = "north", material = "plaster" },
    ]
    grid.heights = "9 9 0~ 0~ 9 9\n5 5 0~ 1 7 7\n2 2 1 1 4 4\n2 2 2 2 0 30\n0 2 2 3 2 2"
    grid.materials = "ss..pp\ns...pp\n.dda..\n......\n......"
"#;

fn brightness(color: Color) -> u32 {
    color.channels().map(u32::from).iter().sum()
}

fn color_at(picture: &Picture, step: u32, [x, y, z]: [i32; 3]) -> Color {
    let pixel = Projection::at_step(step, 12).project(WorldPos::new(x, y, z));
    picture.at(pixel).unwrap().color
}

/// A ray that ends on the map's underside must have met something on its way.
#[test]
fn no_angle_has_a_hole() {
    let scene = scene(HAMLET);
    let renderer = Renderer::new(&scene);
    for (step, per_quarter) in (0..64).map(|it| (it, 16)).chain((0..28).map(|it| (it, 7))) {
        let projection = Projection::at_step(step, per_quarter);
        let picture = renderer.render(projection, Style::Lit).picture;
        assert!(picture.origin.x % 8 == 0 && picture.origin.y % 8 == 0);
        let mut over_the_map = 0;
        for pixel in (-130..130).flat_map(|x| (-70..100).map(move |y| ViewPos::new(x, y))) {
            let WorldPos { x, y, .. } = projection.unproject(pixel, Fx::ZERO);
            if x > 0.02 && x < 95.98 && y > 0.02 && y < 79.98 {
                assert!(
                    picture.at(pixel).is_some(),
                    "{pixel:?} at {step}/{per_quarter}"
                );
                over_the_map += 1;
            }
        }
        assert!(over_the_map > 6500);
    }
}

#[test]
fn each_height_is_on_its_face_by_the_engines_own_projection() {
    let scene = scene(HAMLET);
    let renderer = Renderer::new(&scene);
    for step in [0, 5, 12, 18, 31, 47] {
        for (at, pixel) in view(&renderer, step).pixels() {
            let point = Projection::at_step(step, 12).unproject(at, Fx::from_num(pixel.z));
            let point = [point.x, point.y, point.z].map(|it| it.to_num::<f64>());
            let distance = scene.faces[pixel.face as usize]
                .plane()
                .distance(point.into());
            assert!(distance.abs() < 0.02, "{at:?} at step {step}");
        }
    }
}

#[test]
fn diamond_art_is_exact_from_dock_0_and_whole_from_elsewhere() {
    let folder = Folder::new();
    let art = |x: i32, y: i32| {
        let inside = (2 * x - 31).abs() + 2 * (2 * y - 15).abs() < 32;
        inside.then_some(Color((1 + x + 32 * y) as u16))
    };
    folder.image("top.png", [32, 16], art);
    let scene =
        folder.scene(&(level(2, 2, 0) + "[materials.grass]\ntop = 'top.png'\nborder = false"));
    let renderer = Renderer::new(&scene);
    let picture = view(&renderer, 0);
    for (left, top) in [(-16, 0), (0, 8), (-32, 8), (-16, 16)] {
        for (x, y) in (0..512)
            .map(|i| (i % 32, i / 32))
            .filter(|&(x, y)| art(x, y).is_some())
        {
            let seen = picture.at(ViewPos::new(left + x, top + y));
            assert_eq!(seen.map(|it| it.color), art(x, y));
        }
    }
    assert!(
        [0, 12, 24, 36]
            .iter()
            .all(|&it| view(&renderer, it).pixels().count() == 1024)
    );
}

#[test]
fn light_and_shadow_stay_put_as_the_map_turns() {
    let scene = scene(&format!(
        "solid = [{{ shape = 'box', at = [2, 3], height = 40, material = '#c0c0c0' }}]\n{}material = '#c0c0c0'",
        level(5, 5, 0)
    ));
    let renderer = Renderer::new(&scene);
    for step in [15, 20, 24, 30, 36] {
        let picture = view(&renderer, step);
        let (sunny, shaded) = (
            color_at(&picture, step, [8, 8, 0]),
            color_at(&picture, step, [44, 38, 0]),
        );
        assert_eq!(sunny, hex("#c0c0c0"));
        if step >= 20 {
            let [red, _, blue] = shaded.channels();
            assert!(
                brightness(shaded) + 9 < brightness(sunny) && blue > red,
                "step {step}"
            );
        }
    }
    let south = [0, 12].map(|step| color_at(&view(&renderer, step), step, [40, 64, 20]));
    let north = [24, 36].map(|step| color_at(&view(&renderer, step), step, [40, 48, 20]));
    assert!(south[0] == south[1] && north[0] == north[1]);
    assert!(brightness(north[0]) < brightness(south[0]));
}

#[test]
fn shades_give_way_until_the_palette_fits_and_the_art_stays() {
    let folder = Folder::new();
    let art = |x: i32, y: i32| Color(((x + y * 12) * 211 + 400) as u16);
    folder.image("a.png", [12, 12], |x, y| Some(art(x, y)));
    let scene = folder.scene(&format!("{HAMLET}\nmaterials.grass.top = 'a.png'"));
    let renderer = Renderer::new(&scene);
    let colors: BTreeSet<Color> = renderer.inks().iter().flatten().copied().collect();
    assert_eq!(colors.len(), MAX_COLORS);
    assert!((0..144).all(|i| colors.contains(&art(i % 12, i / 12))));
    for step in (0..48).step_by(5) {
        let picture = view(&renderer, step);
        assert!(
            picture
                .pixels()
                .all(|(_, it)| renderer.inks()[usize::from(it.ink)][0] == it.color)
        );
    }
}

#[test]
fn repeated_ground_and_props_repeat_their_tiles_in_every_dock() {
    let unique_tiles = |side: usize, step: u32| {
        let spots = (1..side / 4).flat_map(|x| (1..side / 4).map(move |y| [4 * x, 4 * y]));
        let scene = scene(&format!(
            "prop = [{{ kind = 'crate', at = {:?} }}]\n{}material = 'paving'",
            spots.collect::<Vec<_>>(),
            level(side, side, 2)
        ));
        let picture = view(&Renderer::new(&scene), step);
        let tile = |index: usize| -> Vec<_> {
            let (x, y) = (index * 8 % picture.width, index * 8 / picture.width * 8);
            let pixels = (0..64).map(|i| picture.get(x + i % 8, y + i / 8));
            pixels
                .map(|it| it.map(|it| (it.color, (it.z * 64.0).round() as i32)))
                .collect()
        };
        let tiles = (0..picture.width * picture.height / 64).map(tile);
        tiles.collect::<HashSet<_>>().len()
    };
    for step in [0, 12, 24, 36] {
        assert_eq!(unique_tiles(8, step), unique_tiles(24, step));
    }
}

#[test]
fn an_outline_is_closed_and_one_pixel_wide_at_every_angle() {
    for (shape, size) in [("dome", 0.5), ("dome", 2.5), ("box", 1.0), ("canopy", 2.0)] {
        let scene = scene(&format!(
            "solid = [{{ shape = '{shape}', centre = [2, 2], size = [{size}, {size}], height = 14, outline = '#f0f' }}]\n{}",
            level(4, 4, 1)
        ));
        let renderer = Renderer::new(&scene);
        for step in 0..48 {
            let picture = view(&renderer, step);
            let inside = |x, y| {
                picture
                    .at(ViewPos::new(x, y))
                    .is_some_and(|it| piece(&scene, it) == shape)
            };
            for (ViewPos { x, y }, pixel) in picture.pixels() {
                let deep =
                    inside(x - 1, y) && inside(x + 1, y) && inside(x, y - 1) && inside(x, y + 1);
                assert_eq!(
                    pixel.color == hex("#f0f"),
                    inside(x, y) && !deep,
                    "{shape} at {step}"
                );
            }
        }
    }
}

#[test]
fn a_cross_shows_its_picture_unmirrored_from_every_dock() {
    let folder = Folder::new();
    let art = |x: i32, y: i32| ((x + y) % 5 != 0).then_some(Color((1 + x + 9 * y) as u16));
    folder.image("a.png", [9, 12], art);
    let cross = "[[solid]]\nshape = 'cross'\nat = [1, 1]\nimage = 'a.png'";
    let scene = folder.scene(&(level(3, 3, 1) + cross));
    let renderer = Renderer::new(&scene);
    for step in [0, 12, 24, 36] {
        let picture = view(&renderer, step);
        let foot = Projection::at_step(step, 12).project(WorldPos::new(24, 24, 6));
        for (x, y) in (0..108).map(|i| (i % 9, i / 9)) {
            let seen = picture.at(ViewPos::new(foot.x - 4 + x, foot.y - 12 + y));
            let seen = seen.filter(|it| piece(&scene, it) == "cross");
            assert_eq!(seen.map(|it| it.color), art(x, y), "({x}, {y}) at {step}");
        }
    }
}

#[test]
fn a_polygon_faces_outward_whichever_way_it_runs_and_may_be_concave() {
    let mut points = vec![
        [0, 0, 9],
        [2, 0, 9],
        [2, 1, 9],
        [1, 1, 9],
        [1, 2, 9],
        [0, 2, 9],
    ];
    for _ in 0..2 {
        points.reverse();
        for (up, area) in [(1, 3 * 256), (-1, 0)] {
            let scene = scene(&format!(
                "solid = [{{ shape = 'polygon', points = {points:?}, outward = [0, 0, {up}] }}]\n{}",
                level(2, 2, 0)
            ));
            let picture = view(&Renderer::new(&scene), 0);
            let seen = picture
                .pixels()
                .filter(|it| piece(&scene, it.1) == "polygon");
            assert_eq!(seen.count(), area);
        }
    }
}

#[test]
fn animations_share_one_clock() {
    let folder = Folder::new();
    folder.image("a.png", [3, 1], |x, _| Some(Color(100 + x as u16)));
    folder.image("b.png", [2, 1], |x, _| Some(Color(200 + x as u16)));
    let scene = folder.scene(
        "grid = { heights = '0 0~', material = 'lava' }
         materials.lava = { top = { image = 'a.png', frames = 3 }, border = false }
         materials.water = { top = { image = 'b.png', frames = 2 }, border = false }",
    );
    assert_eq!(scene.clock.phases, 6);
    let renderer = Renderer::new(&scene);
    let picture = view(&renderer, 0);
    let cycle = |x, y| {
        renderer.inks()[usize::from(picture.at(ViewPos::new(x, y)).unwrap().ink)].map(|it| it.0)
    };
    assert_eq!(cycle(0, 8)[..6], [100, 101, 102, 100, 101, 102]);
    assert_eq!(cycle(16, 16)[..6], [200, 201, 200, 201, 200, 201]);
}

#[test]
fn a_state_is_a_layer_that_casts_no_shadow_and_is_hidden_like_anything_else() {
    let fixed = "switch = [{ name = 'gate', states = ['shut', 'open'] }]
        solid = [{ shape = 'box', at = [2, 2], height = 20 }]\n";
    let prop = |keys: &str| format!("prop = [{{ kind = 'crate', at = [1, 1], {keys} }}]\n");
    let [bare, built, switched] = ["".into(), prop(""), prop("switch = 'gate', state = 'open'")]
        .map(|prop| scene(&(fixed.to_owned() + &prop + &level(3, 3, 1))));
    let render = |scene| Renderer::new(scene).render(Projection::at_step(1, 12), Style::Lit);
    let view = render(&switched);
    let colors = |picture: &Picture| {
        picture
            .pixels()
            .map(|(at, it)| (at, it.color))
            .collect::<Vec<_>>()
    };
    assert!(colors(&view.picture) == colors(&render(&bare).picture));
    assert_eq!(view.layers[0].picture.pixels().count(), 0);
    let whole = render(&built).picture;
    let expected = whole.pixels().filter(|it| piece(&built, it.1) == "crate");
    let expected: Vec<_> = expected.map(|(at, it)| (at, it.z)).collect();
    assert!((50..400).contains(&expected.len()));
    assert!(
        view.layers[1]
            .picture
            .pixels()
            .map(|(at, it)| (at, it.z))
            .eq(expected)
    );
}
