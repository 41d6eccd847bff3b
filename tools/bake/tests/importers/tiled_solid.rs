//! What a Tiled map becomes in three dimensions: shapes, levels, obstacles and markers.

use dimetric::space::{Dock, Projection, WorldPos};
use dimetric_bake::internal::scene::{DVec3, Property, Scene};

use crate::kit::*;
use crate::{Folder, assert_says, pixels, plan, red_pixels, view};

fn scene(layers: &[String]) -> Scene {
    Folder::new().load("a.tmx", map(&layers.concat()))
}

#[test]
fn shapes_are_told_from_silhouettes() {
    let ground = [
        [FLOOR, BLOCK, SLAB, TUFTED, WATER],
        [RAMP_NORTH, RAMP_WEST, STAIRS_NORTH, FLOOR, FLOOR],
    ];
    let scene = scene(&[layer("", &ground)]);
    assert_eq!(plan(&scene), ["0 16 8 16 8~", "0/N16 0/W16 0/N16 0 0"]);
    assert_says(
        &scene.warnings.join("\n"),
        "1 floor, 2 slab, 2 block, 2 ramp, 1 stairs",
    );
}

#[test]
fn walls_props_and_buildings_block_their_cells() {
    let things = [[0, 0, 0, 0], [TREE, 0, HUT[0], HUT[1]], [0, WALL, 0, 0]];
    let scene = scene(&[layer("", &[[FLOOR; 4]; 3]), layer("", &things)]);
    assert_eq!(plan(&scene), ["0 0 0 0", "0# 0_ 0# 0#", "0 0 0 0"]);
    let hut = scene
        .pieces
        .iter()
        .find(|it| it.max.x - it.min.x > 24.0 && it.max.z > 16.0);
    let (min, max) = hut.map(|it| (it.min, it.max)).unwrap();
    assert!(min.abs_diff_eq(DVec3::new(32.0, 16.0, 0.0), 1.5), "{min}");
    assert!(max.abs_diff_eq(DVec3::new(64.0, 32.0, 24.0), 2.0), "{max}");
}

#[test]
fn properties_override_the_guess_and_misspellings_are_reported() {
    let tiles = [
        (BLOCK, property("Shape", "floor")),
        (SLAB, property("height", "5")),
        (RAMP_WEST, property("blocked", "true")),
        (TUFTED, property("shape", "stares")),
        (FLOOR, property("watter", "true")),
    ];
    let tiles = tiles.map(|(id, it)| format!(r#"<tile id="{}">{it}</tile>"#, id - 1));
    let layers = layer("", &[[FLOOR, FLOOR, BLOCK, SLAB, RAMP_WEST, TUFTED]]);
    let scene = Folder::new().load("a.tmx", map_of(&tileset(&tiles.concat()), &layers));
    assert_eq!(plan(&scene), ["0 0 0 5 0/W16# 16"]);
    assert_says(&scene.warnings.join("\n"), "did you mean `stairs`?");
    assert_says(&scene.warnings.join("\n"), "did you mean `water`?");
}

#[test]
fn offsets_properties_and_stacking_give_the_same_levels() {
    let ground = layer("", &[[BLOCK; 3]; 3]);
    let (in_place, shifted) = (
        [[0, 0, 0], [0, 0, BLOCK], [0, 0, 0]],
        [[0, BLOCK, 0], [0; 3], [0; 3]],
    );
    let uppers = [
        layer(r#"offsety="-16""#, &in_place),
        layer_with("", &property("level", "1"), &shifted),
        layer_with("", &property("z", "16"), &shifted),
        layer("", &shifted),
    ];
    for upper in uppers {
        assert_eq!(
            plan(&scene(&[ground.clone(), upper])),
            ["16 16 16", "16 16 32", "16 16 16"]
        );
    }
}

#[test]
fn a_row_between_two_towers_is_a_bridge() {
    let row = |y: usize, row: [u32; 6]| {
        let mut rows = [[0; 6]; 4];
        rows[y] = row;
        layer("", &rows)
    };
    let towers = [
        row(3, [0, 0, BLOCK, 0, 0, BLOCK]),
        row(2, [0, BLOCK, 0, 0, BLOCK, 0]),
    ];
    let deck = row(1, [SLAB, SLAB, SLAB, SLAB, 0, 0]);
    let scene = scene(&[layer("", &[[FLOOR; 6]; 4]), towers.concat(), deck]);
    assert_eq!(plan(&scene)[3], "0 0 40 0^40 0^40 40");
}

#[test]
fn a_floor_tile_at_the_corner_of_a_platform_is_level_with_it() {
    let tower = layer("", &[[0; 3], [0; 3], [0, 0, BLOCK]]);
    let platform = layer("", &[[0; 2], [FLOOR, SLAB]]);
    let scene = scene(&[layer("", &[[FLOOR; 3]; 3]), tower, platform]);
    assert_eq!(plan(&scene), ["0 0 0", "0 0 0", "0 16 24"]);
}

#[test]
fn a_heap_of_layers_has_no_more_faces_than_its_top() {
    let (ground, trees) = (layer("", &[[FLOOR; 4]; 4]), layer("", &[[TREE, 0, TREE]]));
    let (once, heap) = (
        scene(&[ground.clone(), trees.clone()]),
        scene(&[ground.repeat(120), trees.repeat(120)]),
    );
    assert_eq!(
        (heap.faces.len(), plan(&heap)),
        (once.faces.len(), plan(&once))
    );
    for dock in 0..4 {
        assert!(pixels(&heap, dock).keys().eq(pixels(&once, dock).keys()));
    }
}

#[test]
fn a_block_drawn_over_a_post_stands_on_it() {
    let (post, crown) = (
        [[0; 3], [0; 3], [0, 0, TREE]],
        [[BLOCK, 0, 0], [0; 3], [0; 3]],
    );
    let scene = scene(&[
        layer("", &[[FLOOR; 3]; 3]),
        layer("", &post),
        layer("", &crown),
    ]);
    assert_eq!(plan(&scene), ["0 0 0", "0 0 0", "0 0 0#^48"]);
}

#[test]
fn a_block_drawn_over_the_side_of_a_crown_hangs_there() {
    let scene = scene(&[
        layer("", &[[FLOOR; 4]; 3]),
        layer("", &[[0; 3], [0; 3], [0, 0, TREE]]),
        layer("", &[[BLOCK]]),
        layer("", &[[0, BLOCK]]),
    ]);
    assert_eq!(plan(&scene), ["0 0 0 0", "0 0 0 0", "0 0 0#^48 0^48"]);
}

#[test]
fn a_collision_layer_blocks_cells_and_is_not_drawn() {
    let drawn = [
        layer("", &[[FLOOR; 3]; 2]),
        layer("", &[[TREE, 0, 0], [0; 3]]),
    ]
    .concat();
    let square = r#"<object x="16" y="16" width="32" height="16"/>"#;
    let (marks, flag) = ([[0, 0, 0], [0, BLOCK, 999]], property("collision", "true"));
    for collision in [
        layer(r#"name="Collision""#, &marks),
        layer_with(r#"name="no go" visible="0""#, &flag, &marks),
    ] {
        let blocked = scene(&[drawn.clone(), collision]);
        assert_eq!(plan(&blocked), ["0 0 0", "0 0# 0#"]);
        assert!(pixels(&blocked, 0) == pixels(&scene(std::slice::from_ref(&drawn)), 0));
    }
    let shapes = format!(r#"<objectgroup name="collisions">{square}</objectgroup>"#);
    assert_eq!(plan(&scene(&[drawn, shapes])), ["0# 0 0", "0 0# 0#"]);
}

#[test]
fn objects_become_markers_on_the_floor_that_is_seen() {
    let folder = Folder::new();
    let gold = r#"<properties><property name="gold" type="int" value="5"/></properties>"#;
    folder.write(
        "chest.tx",
        format!(r#"<template><object type="chest">{gold}</object></template>"#),
    );
    let objects = r#"<objectgroup name="things"><object name="start" x="8" y="24"><point/></object>
        <object template="chest.tx" x="24" y="8"/><object name="far" x="900" y="8"/>
        <object name="yard" x="-16" y="0" width="32" height="16"/></objectgroup>"#;
    let scene = folder.load("a.tmx", map(&(layer("", &[[BLOCK; 3]; 3]) + objects)));
    let markers: Vec<_> = scene
        .markers
        .iter()
        .map(|it| (&*it.name, it.position.to_array()))
        .collect();
    let wanted = [
        ("start", [24.0, 40.0, 16.0]),
        ("chest", [40.0, 24.0, 16.0]),
        ("yard", [16.0, 24.0, 16.0]),
    ];
    assert_eq!(markers, wanted);
    assert_eq!(scene.markers[1].properties["gold"], Property::Int(5));
    let yard = &scene.regions[0];
    assert_eq!((yard.corner.x, yard.corner.y, yard.size), (0, 1, [2, 1]));
    assert_says(&scene.warnings.join("\n"), "off the map (1)");
}

#[test]
fn the_other_docks_show_the_solids_that_a_height_map_gives() {
    let folder = Folder::new();
    let tiled = folder.load(
        "a.tmx",
        map(&layer("", &[[BLOCK, SLAB, FLOOR], [FLOOR, BLOCK, SLAB]])),
    );
    let heights = folder.load("a.toml", "step = 8\ngrid.heights = '''\n2 1 0\n0 2 1\n'''");
    for dock in 0..4 {
        let (found, wanted) = (view(&tiled, dock), view(&heights, dock));
        assert_eq!(
            found.pixels().count(),
            wanted.pixels().count(),
            "dock {dock}"
        );
        for (at, pixel) in wanted.pixels() {
            assert!(
                (found.at(at).unwrap().z - pixel.z).abs() < 0.01,
                "dock {dock} at {at:?}"
            );
        }
    }
}

#[test]
fn a_tree_stands_in_front_of_a_walker_behind_it_from_every_dock() {
    let scene = scene(&[
        layer("", &[[FLOOR; 3]; 3]),
        layer("", &[[0; 3], [0, TREE, 0], [0; 3]]),
    ]);
    for dock in 0..4 {
        let (picture, projection) = (view(&scene, dock), Projection::dock(Dock::ALL[dock]));
        let mut heads = [(8, 8), (40, 8), (40, 40), (8, 40)]
            .map(|(x, y)| projection.project(WorldPos::new(x, y, 16)));
        heads.sort_by_key(|at| at.y);
        // Along a ray, higher is nearer.
        let hidden = heads.map(|at| picture.at(at).is_some_and(|pixel| pixel.z > 16.0));
        assert_eq!(hidden, [true, false, false, false], "dock {dock}");
    }
}

#[test]
fn sides_that_were_blacked_out_borrow_a_finished_wall() {
    let (folder, mut sheet) = (Folder::new(), sheet(1));
    let mut dark = tile(BLOCK, 1);
    dark.pixels_mut()
        .filter(|it| it[3] > 0 && it[1] < 200)
        .for_each(|it| it.0 = [0, 0, 0, 255]);
    image::imageops::replace(&mut sheet, &dark, 0, 0);
    folder.image("kit.png", &sheet);
    let scene = folder.load("a.tmx", map(&layer("", &[[1, 0, BLOCK]])));
    let black = |dock| pixels(&scene, dock).values().filter(|it| it.0 == 0).count();
    assert_eq!([0, 1, 2, 3].map(black), [512, 0, 0, 0]);
}

#[test]
fn a_window_drawn_on_a_wall_stays_on_that_wall() {
    let folder = Folder::new();
    let window = |x: f64, y: f64| ((x + 8.0).hypot(y - 4.0) < 3.5).then_some([255, 0, 0, 255]);
    redraw(&folder, &[(TREE, &window)]);
    let in_middle = |id| layer("", &[[0; 3], [0, id, 0]]);
    let scene = folder.load(
        "a.tmx",
        map(&(layer("", &[[FLOOR; 3]; 3]) + &in_middle(BLOCK) + &in_middle(TREE))),
    );
    assert_eq!(plan(&scene), ["0 0 0", "0 16 0", "0 0 0"]);
    let mut counts = red_pixels(&scene);
    counts.sort_unstable();
    assert!(counts[1] == 0 && counts[2] > 25, "{counts:?}");
}

#[test]
fn a_crown_drawn_over_a_trunk_is_one_tree_with_it() {
    let folder = Folder::new();
    let trunk =
        |x: f64, y: f64| (x.abs() < 2.0 && (-20.0..9.0).contains(&y)).then_some([90, 60, 30, 255]);
    let crown = |x: f64, y: f64| (x.hypot(y - 4.0) < 11.0).then_some([255, 0, 0, 255]);
    redraw(&folder, &[(WALL, &trunk), (TREE, &crown)]);
    let layers = [
        layer("", &[[FLOOR; 4]; 4]),
        layer("", &[[0; 3], [0; 3], [0, 0, WALL]]),
        layer("", &[[TREE]]),
    ];
    let scene = folder.load("a.tmx", map(&layers.concat()));
    assert_eq!(plan(&scene), ["0 0 0 0", "0 0 0 0", "0 0 0# 0", "0 0 0 0"]);
    for dock in 0..4 {
        let crown = Projection::dock(Dock::ALL[dock]).project(WorldPos::new(40, 40, 36));
        assert_eq!(
            view(&scene, dock).at(crown).unwrap().color.channels(),
            [31, 0, 0],
            "dock {dock}"
        );
    }
}

#[test]
fn an_island_that_stairs_lead_up_to_is_a_terrace() {
    let ground = [
        [BLOCK, BLOCK, 0, 0, 0],
        [BLOCK, BLOCK, 0, BLOCK, BLOCK],
        [0, 0, 0, BLOCK, BLOCK],
    ];
    let scene = scene(&[layer("", &ground), layer("", &[[0; 3], [0, 0, RAMP_WEST]])]);
    assert_eq!(plan(&scene), ["32 32 16 16", "32 32 16/W16 16"]);
}

#[test]
fn a_flat_roof_rests_on_thin_walls() {
    let walls = [[0; 4], [0; 4], [0, 0, WALL, WALL]];
    let roof = [[SLAB, SLAB], [SLAB, SLAB]];
    let scene = scene(&[
        layer("", &[[FLOOR; 4]; 4]),
        layer("", &walls),
        layer("", &roof),
    ]);
    assert_eq!(plan(&scene)[2..], ["0 0 0^40 0^40"; 2]);
}
