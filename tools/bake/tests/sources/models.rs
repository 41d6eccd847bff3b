//! Stairs, Blender's colours and very large textures.

use crate::{case, colours_at, plan, png, scene};
use dimetric::space::{Cell, WorldVec};
use dimetric_bake::internal::import::load;
use dimetric_bake::{Options, bake_map, bake_sheet};
use image::{Rgba, RgbaImage};

/// A closed box in OBJ, between two corners given in cells east and south and pixels up.
fn cuboid(min: [f64; 3], max: [f64; 3]) -> String {
    let corner = |bits: usize| {
        let [x, y, z] = [0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]);
        format!("v {x} {} {y}\n", z / 19.595_917_942)
    };
    let faces = "f -4 -2 -1 -3\nf -8 -7 -5 -6\nf -8 -4 -3 -7\nf -6 -5 -1 -2\nf -8 -6 -2 -4\nf -7 -3 -1 -5\n";
    String::from_iter((0..8).map(corner)) + faces
}

#[test]
fn a_walker_climbs_a_models_stairs() {
    let path = case("obj-stairs/stairs.obj");
    assert_eq!(plan(&load(&path).unwrap())[2], "5 5 5/E16 21/E15 36 36 5");
    let map = bake_map(&path, &Options::default().turn_steps(0))
        .unwrap()
        .leak();
    let walker = bake_sheet(case("sheet-gif/kid.gif")).unwrap().leak();
    let mut stage = dimetric::stage!(&map, sprites: 1).unwrap();
    let id = stage.spawn(&walker, Cell::new(1, 2).centre(5)).unwrap();
    for _ in 0..48 {
        stage.actor(id).unwrap().walk(WorldVec::new(1, 0, 0));
        stage.tick();
    }
    assert_eq!(stage.position(id), Some(Cell::new(4, 2).centre(36)));
}

#[test]
fn flights_of_any_pitch_and_build_climb_every_way() {
    for (steps, way, stacked) in (2..=8).flat_map(|it| (0..8).map(move |n| (it, n / 2, n % 2 == 1)))
    {
        // Along a strip of six cells: a yard, two cells of steps, and a landing.
        let part = |from: f64, to: f64, bottom: f64, top: f64| {
            let (from, to) = if way < 2 {
                (from, to)
            } else {
                (6.0 - to, 6.0 - from)
            };
            match way % 2 {
                0 => cuboid([from, 0.0, bottom], [to, 1.0, top]),
                _ => cuboid([0.0, from, bottom], [1.0, to, top]),
            }
        };
        let (run, rise) = (1.0 / f64::from(steps), 16.0 / f64::from(steps));
        let step = |n: i32| {
            let (from, top) = (2.0 + run * f64::from(n), 4.0 + rise * f64::from(n + 1));
            match stacked {
                true => part(from, 4.0, top - rise, top),
                false => part(from, from + run, top - 1.0, top),
            }
        };
        let model = part(0.0, 6.0, 0.0, 4.0)
            + &part(4.0, 6.0, 4.0, 36.0)
            + &String::from_iter((0..2 * steps).map(step));
        let up = ["E", "S", "W", "N"][way];
        let mut wanted = [
            "4",
            "4",
            &format!("4/{up}16"),
            &format!("20/{up}16"),
            "36",
            "36",
        ]
        .map(String::from);
        if way >= 2 {
            wanted.reverse();
        }
        let found = plan(&scene(&[("a.obj", model.as_bytes())]).unwrap()).join(" ");
        assert_eq!(
            found,
            wanted.join(" "),
            "{steps} steps a cell, stacked: {stacked}"
        );
    }
}

#[test]
fn a_kerb_a_ledge_and_a_bump_are_no_stairs() {
    let parts = [
        cuboid([0.0; 3], [8.0, 1.0, 4.0]),
        cuboid([0.9, 0.0, 4.0], [2.0, 1.0, 8.0]),
        cuboid([3.1, 0.0, 4.0], [5.0, 1.0, 18.0]),
        cuboid([4.0, 0.0, 18.0], [5.0, 1.0, 32.0]),
        cuboid([6.1, 0.0, 4.0], [6.9, 1.0, 7.0]),
    ];
    let scene = scene(&[("a.obj", parts.concat().as_bytes())]).unwrap();
    assert_eq!(plan(&scene), ["4 8 4 18 32 4 7 4"]);
}

#[test]
fn blenders_colours_are_linear_and_other_programs_are_not() {
    let [obj, mtl] = ["obj", "mtl"]
        .map(|it| std::fs::read_to_string(case(&format!("obj-linear-kd/slab.{it}"))).unwrap());
    for (header, wanted) in [("# Blender", 0x808080), ("# Another", 0x303030)] {
        let mtl = mtl.replace("# Blender", header);
        let scene = scene(&[("slab.obj", obj.as_bytes()), ("slab.mtl", mtl.as_bytes())]).unwrap();
        assert_eq!(colours_at(&scene, [[32, 32, 5]]), [Some(wanted)]);
    }
}

#[test]
fn the_ground_has_no_holes_where_a_very_large_texture_has() {
    let half = RgbaImage::from_fn(1040, 1040, |x, _| {
        Rgba([200, 0, 0, if x < 520 { 0 } else { 255 }])
    });
    let toml = b"grid.heights = '1'\nmaterials.grass = { top = 'top.png', side = '#808080' }";
    let scene = scene(&[("a.toml", toml), ("top.png", &png(&half))]).unwrap();
    let used = Vec::from_iter(scene.faces.iter().map(|it| &scene.textures[it.texture]));
    assert!(used.iter().all(|it| it.is_opaque()));
    assert!(
        used.iter()
            .any(|it| it.get(1, 1).unwrap().channels() == [25, 0, 0])
    );
}

#[test]
fn a_very_large_texture_is_cut_down_to_what_the_map_shows() {
    let colour = |x: u32, y: u32| Rgba([(x % 4 * 64) as u8, (y % 4 * 64) as u8, 80, 255]);
    let toml = b"grid.heights = '''\n2 2 2\n2 5 2\n2 2 2'''\nmaterials.grass = { top = 'top.png', side = 'side.png' }";
    let with = |top: RgbaImage, side: RgbaImage| {
        scene(&[
            ("a.toml", toml),
            ("top.png", &png(&top)),
            ("side.png", &png(&side)),
        ])
        .unwrap()
    };
    // A square top is stretched over one cell, and a side repeats texel for pixel.
    let small = with(
        RgbaImage::from_fn(4, 4, colour),
        RgbaImage::from_fn(4, 4, colour),
    );
    let top = RgbaImage::from_fn(1280, 1280, |x, y| colour(x / 320, y / 320));
    let large = with(top, RgbaImage::from_fn(1100, 1000, colour));
    let texels = large.textures.iter().map(|it| it.width() * it.height());
    assert!(texels.sum::<u32>() < 20_000);
    for dock in dimetric::space::Dock::ALL {
        let [small, large] = [&small, &large].map(|scene| {
            let renderer = crate::Renderer::new(scene);
            let view = renderer.render(crate::Projection::dock(dock), crate::Style::Lit);
            view.flattened().to_image()
        });
        assert!(small == large, "{dock:?}");
    }
}

#[test]
fn faces_that_take_scattered_texels_of_a_large_atlas_keep_their_colours() {
    let atlas = RgbaImage::from_fn(1100, 1100, |x, y| {
        Rgba([(x % 32 * 8) as u8, (y % 32 * 8) as u8, 0, 255])
    });
    // Each half of a square has all its corners on one texel: (1, 2), then (1093, 1094).
    let obj = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\n\
        vt 0.00136 0.99773\nvt 0.99409 0.005\nf 1/1 2/1 4/1\nf 2/2 3/2 4/2";
    let mtl = b"newmtl a\nillum 0\nmap_Kd a.png";
    let scene = scene(&[
        ("a.obj", obj.as_bytes()),
        ("a.mtl", mtl),
        ("a.png", &png(&atlas)),
    ])
    .unwrap();
    assert_eq!(
        colours_at(&scene, [[8, 8, 0], [56, 56, 0]]),
        [Some(0x081000), Some(0x283000)]
    );
    assert!(
        scene
            .textures
            .iter()
            .all(|it| it.width() * it.height() < 100)
    );
}
