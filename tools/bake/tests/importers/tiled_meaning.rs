//! Collision, objects, images and properties, read as Tiled's documentation describes them.

use std::collections::{BTreeMap, BTreeSet};

use dimetric::space::{Dock, Projection, WorldPos};
use dimetric_bake::internal::scene::{Color, Property, Scene};
use image::{Rgba, RgbaImage};

use crate::kit::*;
use crate::tiled_cases::{blocked, case, markers, warnings};
use crate::{Folder, assert_says, cropped, differences, pixels, plan, tiled_files, view};

fn color_at(scene: &Scene, dock: usize, [x, y]: [i32; 2]) -> [u8; 3] {
    let at = Projection::dock(Dock::ALL[dock]).project(WorldPos::new(x, y, 0));
    view(scene, dock).at(at).unwrap().color.channels()
}

fn text(value: &str) -> Property {
    Property::Text(value.to_owned())
}

fn on_floor(side: usize, tileset: &str, layers: &str) -> Scene {
    let data = csv(&vec![FLOOR; side * side]);
    let floor = format!(
        r#"<layer width="{side}" height="{side}"><data encoding="csv">{data}</data></layer>"#
    );
    Folder::new().load(
        "a.tmx",
        map_of(&crate::kit::tileset(tileset), &(floor + layers)),
    )
}

#[test]
fn a_collision_line_is_a_fence() {
    let scene = case("collision-polyline/map.tmx");
    let middle = "0| 0 0 0 0 0 0| 0";
    let wanted = [
        "0 0_ 0_ 0_ 0_ 0_ 0_ 0",
        middle,
        middle,
        middle,
        middle,
        middle,
        "0| 0_ 0_ 0_ 0_ 0_ 0|_ 0",
        "0 0 0 0 0 0 0 0",
    ];
    assert_eq!(plan(&scene), wanted);
    assert!(
        markers(&scene)[0]
            .1
            .iter()
            .all(|it| (1.0..7.0).contains(it))
    );
}

#[test]
fn a_line_through_the_middles_of_cells_and_a_thin_shape_leave_no_way_across() {
    let line = r#"<object x="-8" y="-8"><polyline points="0,0 64,64"/></object>"#;
    let plank = r#"<object x="14" y="0" width="4" height="48"/>"#;
    let with = |object| {
        plan(&on_floor(
            3,
            "",
            &format!(r#"<objectgroup name="collision">{object}</objectgroup>"#),
        ))
    };
    assert_eq!(with(line), ["0| 0_ 0", "0 0| 0_", "0 0 0|"]);
    assert_eq!(with(plank), ["0| 0 0"; 3]);
}

#[test]
fn a_collision_ellipse_is_round() {
    let mut wanted: BTreeSet<_> = (1..=6).flat_map(|y| (1..=6).map(move |x| (x, y))).collect();
    wanted.retain(|it| ![(1, 1), (6, 1), (1, 6), (6, 6)].contains(it));
    assert_eq!(blocked(&case("collision-ellipse/map.tmx")), wanted);
}

#[test]
fn json_has_ellipses_and_capsules_too() {
    let with = |shape: &str| {
        let object = format!(r#"{{"x": 0, "y": 0, "width": 112, "height": 64, "{shape}": true}}"#);
        let layers = format!(
            r#""layers": [{{"type": "objectgroup", "name": "collision", "objects": [{object}]}}, "#
        );
        let source = tiled_files::json(&format!(r#""data": [{}]"#, csv(&[FLOOR; 28])));
        let source = source.replace(r#""width": 3, "height": 2"#, r#""width": 7, "height": 4"#);
        plan(&Folder::new().load("a.tmj", source.replacen(r#""layers": ["#, &layers, 1))).remove(0)
    };
    assert_eq!(with("ellipse"), "0 0# 0# 0# 0# 0# 0");
    assert_eq!(with("capsule"), "0 0# 0# 0# 0# 0# 0");
    assert_eq!(with("visible"), "0# 0# 0# 0# 0# 0# 0#");
}

#[test]
fn other_engines_names_for_blocked_are_understood() {
    let scene = case("walkable-property/map.tmx");
    assert_eq!(blocked(&scene), [(1, 1), (3, 1), (5, 1), (7, 1)].into());
}

#[test]
fn a_world_in_which_every_block_is_solid_can_still_be_walked_on() {
    let scene = on_floor(2, &property("solid", "true"), "");
    assert_eq!(plan(&scene), ["0 0"; 2]);
    assert_says(&warnings(&scene), "these were ignored on floors");
}

#[test]
fn a_tile_with_no_picture_and_an_object_can_block() {
    let (folder, solid) = (Folder::new(), property("collides", "true"));
    folder.image("air.png", &RgbaImage::new(32, 16));
    let air = format!(
        r#"<tileset firstgid="99"><tile id="0">{solid}<image source="air.png"/></tile></tileset>"#
    );
    let object = format!(
        r#"<objectgroup><object x="32" y="0" width="16" height="16">{solid}</object></objectgroup>"#
    );
    let layers = layer("", &[[FLOOR; 4]]) + &layer("", &[[99, 0, 0, 0]]) + &object;
    assert_eq!(
        plan(&folder.load("a.tmx", map_of(&(tileset("") + &air), &layers))),
        ["0# 0 0# 0"]
    );
}

#[test]
fn a_tiles_own_collision_shapes_block() {
    let scene = case("tile-collision-shapes/map.tmx");
    assert_eq!(blocked(&scene), [(1, 1), (2, 1), (3, 3)].into());
}

#[test]
fn a_line_along_a_tiles_edge_is_a_fence_that_mirrors_with_it() {
    let edge = r#"<objectgroup><object x="16" y="48"><polyline points="0,0 16,-8"/></object></objectgroup>"#;
    let set = tileset(&format!(r#"<tile id="{}">{edge}</tile>"#, SLAB - 1));
    let layers = layer("", &[[SLAB, BLOCK, SLAB | 1 << 31, BLOCK], [BLOCK; 4]]);
    assert_eq!(
        plan(&Folder::new().load("a.tmx", map_of(&set, &layers)))[0],
        "8| 16 8_ 16"
    );
}

#[test]
fn tile_objects_are_drawn_and_inherit_from_their_tiles() {
    let scene = case("tile-objects/map.tmx");
    assert_eq!(
        markers(&scene)[..2],
        [("tree", [1.5, 4.5]), ("oak", [4.5, 1.5])]
    );
    let wanted = BTreeMap::from([
        ("class".to_owned(), text("tree")),
        ("wood".to_owned(), Property::Int(3)),
    ]);
    assert!(scene.markers[..2].iter().all(|it| it.properties == wanted));
    assert_eq!(blocked(&scene), [(1, 4), (4, 1)].into());
    for (dock, (x, y)) in (0..4).flat_map(|dock| [(dock, (24, 72)), (dock, (72, 24))]) {
        let crown = Projection::dock(Dock::ALL[dock]).project(WorldPos::new(x, y, 18));
        assert!(
            view(&scene, dock).at(crown).is_some_and(|it| it.z > 10.0),
            "dock {dock}"
        );
    }
}

#[test]
fn a_tile_object_is_drawn_as_the_same_tile_in_a_layer_is() {
    let mirrored = TREE | 1 << 31;
    let wanted = pixels(&on_floor(3, "", &layer("", &[[0; 3], [0, mirrored, 0]])), 0);
    let with = |object: &str| {
        pixels(
            &on_floor(
                3,
                "",
                &format!("<objectgroup><object {object}/></objectgroup>"),
            ),
            0,
        )
    };
    assert_eq!(
        differences(
            &with(&format!(r#"gid="{mirrored}" x="32" y="32""#)),
            &wanted
        ),
        0
    );
    // Upside down and turned by half a circle about its foot, it is mirrored and hangs from there.
    let turned = format!(r#"gid="{}" x="-16" y="-16" rotation="180""#, TREE | 1 << 30);
    assert_eq!(differences(&with(&turned), &wanted), 0);
    let bare = pixels(&on_floor(3, "", ""), 0);
    let doubled = with(&format!(
        r#"gid="{TREE}" x="32" y="32" width="64" height="96""#
    ));
    assert!(doubled.len() > wanted.len() + 3 * (wanted.len() - bare.len()) / 2);
    assert_eq!(
        differences(
            &with(&format!(r#"name="start" gid="{TREE}" x="32" y="32""#)),
            &bare
        ),
        0
    );
}

#[test]
fn a_template_numbers_its_tile_by_its_own_tileset() {
    let folder = Folder::new();
    folder.write("kit.tsx", tileset(""));
    let template = format!(
        r#"<template><tileset firstgid="1" source="../kit.tsx"/><object gid="{TREE}"/></template>"#
    );
    folder.write("things/tree.tx", template);
    let layers = layer("", &[[FLOOR + 50; 2]])
        + r#"<objectgroup><object template="things/tree.tx" x="32" y="16"/></objectgroup>"#;
    let scene = folder.load(
        "a.tmx",
        map_of(r#"<tileset firstgid="51" source="kit.tsx"/>"#, &layers),
    );
    assert_eq!(plan(&scene), ["0 0#"]);
}

#[test]
fn hidden_objects_are_left_out() {
    let scene = case("hidden-objects/map.tmx");
    assert_eq!(markers(&scene), [("start", [3.5, 3.5])]);
    assert_says(&warnings(&scene), "hidden layer \"old\"");
    let scene = on_floor(
        2,
        "",
        r#"<objectgroup><object name="ghost" x="8" y="8" visible="0"/></objectgroup>"#,
    );
    assert!(markers(&scene).iter().all(|it| it.0 == "start"));
    assert_says(&warnings(&scene), "hidden objects (1, such as \"ghost\")");
}

#[test]
fn an_image_layer_lies_on_the_ground_and_turns_with_it() {
    let scene = case("image-layer/map.tmx");
    for dock in 0..4 {
        let [red, yellow, grass] =
            [[48, 48], [60, 48], [70, 48]].map(|at| color_at(&scene, dock, at));
        assert!(red[0] > 20 && red[1] < 10, "dock {dock}: {red:?}");
        assert!(yellow[0] > 26 && yellow[1] > 22, "dock {dock}: {yellow:?}");
        assert!(grass[0] < grass[1], "dock {dock}: {grass:?}");
    }
    assert!(blocked(&scene).is_empty());
}

#[test]
fn an_image_may_be_the_ground_but_a_backdrop_is_reported() {
    let folder = Folder::new();
    folder.image("ground.png", &tile(FLOOR, 3));
    folder.image(
        "sky.png",
        &RgbaImage::from_pixel(200, 200, Rgba([0, 0, 255, 255])),
    );
    let image = |name: &str, more: &str| {
        format!(r#"<imagelayer name="{name}" {more}><image source="{name}.png"/></imagelayer>"#)
    };
    let layers = [
        image("sky", r#"offsetx="-100" offsety="-100""#),
        image("sky", r#"repeatx="1""#),
        image("lost", ""),
        image("ground", r#"offsetx="-48" offsety="-96""#),
        layer("", &[[0; 3], [0, TREE, 0]]),
    ];
    let scene = folder.load("a.tmx", map(&layers.concat()));
    assert_eq!(plan(&scene), ["0 0 0", "0 0# 0", "0 0 0"]);
    for part in [
        "a full rectangle behind the tiles",
        "it repeats or has parallax",
        "there is no image",
    ] {
        assert_says(&warnings(&scene), part);
    }
}

#[test]
fn a_backdrop_need_not_be_behind_every_tile() {
    let folder = Folder::new();
    folder.image(
        "sky.png",
        &RgbaImage::from_pixel(200, 200, Rgba([255, 0, 0, 255])),
    );
    let sky = r#"<imagelayer offsetx="-100" offsety="10"><image source="sky.png"/></imagelayer>"#;
    let scene = folder.load(
        "a.tmx",
        map(&(sky.to_owned() + &layer("", &[[FLOOR; 4]; 4]))),
    );
    assert_says(&warnings(&scene), "is a backdrop");
    assert_eq!(crate::red_pixels(&scene), [0; 4]);
}

#[test]
fn an_orthogonal_map_is_a_floor() {
    let scene = case("orthogonal/map.tmx");
    assert_eq!(plan(&scene), ["0 0 0 0 0 0"; 4]);
    assert_eq!(markers(&scene), [("start", [4.5, 1.5])]);
    for (dock, x, y) in (0..4).flat_map(|dock| (0..24).map(move |it| (dock, it % 6, it / 6))) {
        let [red, green, _] = color_at(&scene, dock, [16 * x + 8, 16 * y + 8]);
        assert_eq!(
            red > green,
            y == 1 || x == 4,
            "dock {dock}, cell ({x}, {y})"
        );
    }
}

#[test]
fn on_an_orthogonal_map_a_wall_stays_shut_under_a_roof_and_a_bridge_opens_water() {
    let folder = Folder::new();
    folder.image(
        "flat.png",
        &RgbaImage::from_pixel(64, 16, Rgba([90, 90, 90, 255])),
    );
    let tiles = [(1, "true"), (2, "false")]
        .map(|(id, it)| format!(r#"<tile id="{id}">{}</tile>"#, property("collides", it)));
    let set = format!(
        r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="flat.png"/>{}</tileset>"#,
        tiles.concat()
    );
    let source = map_of(
        &set,
        &(layer("", &[[1, 2, 2, 2, 1]]) + &layer(r#"offsety="-1""#, &[[0, 0, 4, 3, 0]])),
    );
    let source = source.replace(
        r#""isometric" tilewidth="32""#,
        r#""orthogonal" tilewidth="16""#,
    );
    assert_eq!(plan(&folder.load("a.tmx", source)), ["0 0# 0# 0 0"]);
}

#[test]
fn a_missing_tileset_matters_only_if_it_is_drawn() {
    let scene = case("unused-missing-tileset/map.tmx");
    assert_eq!(plan(&scene), ["0 0 0 0"; 4]);
    assert_says(&warnings(&scene), "gone.tsx, but no tile of it is drawn");
    let source = map_of(
        r#"<tileset firstgid="1" source="gone.tsx"/>"#,
        &layer("", &[[1]]),
    );
    assert_says(
        &Folder::new().refusal("a.tmx", source),
        "a.tmx:3:1: there is no tileset",
    );
}

#[test]
fn classes_and_lists_become_dotted_names() {
    let wanted = [
        ("loot.gold", Property::Int(25)),
        ("loot.item", text("key")),
        ("range", Property::Int(2)),
        ("route.0", Property::Int(4)),
        ("route.1", Property::Int(7)),
        ("speed", text("1.5")),
    ];
    let wanted: BTreeMap<_, _> = wanted.map(|(name, value)| (name.to_owned(), value)).into();
    assert_eq!(
        case("typed-properties/map.tmx").markers[0].properties,
        wanted
    );

    let objects = r#""layers": [{"type": "objectgroup", "objects": [{"x": 8, "y": 8, "properties": [
        {"name": "speed", "type": "float", "value": 1.5}, {"name": "range", "type": "float", "value": 2.0},
        {"name": "loot", "type": "class", "value": {"gold": 25, "item": "key"}},
        {"name": "route", "type": "list", "value": [{"type": "int", "value": 4}, {"type": "int", "value": 7}]}
        ]}]}, "#;
    let source = tiled_files::json(&format!(r#""data": [{}]"#, csv(&[FLOOR; 6])));
    let scene = Folder::new().load("a.tmj", source.replacen(r#""layers": ["#, objects, 1));
    assert_eq!(scene.markers[0].properties, wanted);
}

#[test]
fn a_tile_that_is_fitted_to_the_grid_keeps_its_proportions() {
    let picture = view(&case("fill-mode/map.tmx"), 0);
    let yellow = picture.pixels().filter(|it| it.1.color.channels()[0] > 26);
    let disc: crate::Pixels = yellow.map(|(at, it)| ((at.x, at.y), it.color)).collect();
    let corner = [
        disc.keys().map(|it| it.0).min(),
        disc.keys().map(|it| it.1).min(),
    ];
    let far = cropped(disc)
        .into_keys()
        .fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    assert_eq!((corner, far), ([Some(-8), Some(16)], (15, 15)));
}

#[test]
fn blend_modes_tint_what_is_under_them_and_add_no_solid() {
    let folder = Folder::new();
    folder.image(
        "under.png",
        &RgbaImage::from_pixel(16, 16, Rgba([200, 100, 40, 255])),
    );
    folder.image(
        "over.png",
        &RgbaImage::from_pixel(16, 16, Rgba([51, 204, 102, 255])),
    );
    let set = r#"<tileset firstgid="1"><tile id="0"><image source="under.png"/></tile>
        <tile id="1"><image source="over.png"/></tile></tileset>"#;
    let modes = [
        ("normal", [51, 204, 102]),
        ("add", [251, 255, 142]),
        ("multiply", [40, 80, 16]),
        ("screen", [211, 224, 126]),
        ("overlay", [167, 160, 32]),
        ("darken", [51, 100, 40]),
        ("lighten", [200, 204, 102]),
        ("color-dodge", [250, 255, 67]),
        ("color-burn", [0, 61, 0]),
        ("hard-light", [80, 193, 32]),
        ("soft-light", [174, 136, 33]),
        ("difference", [149, 104, 62]),
        ("exclusion", [171, 144, 110]),
    ];
    for (mode, wanted) in modes {
        let source = map_of(
            set,
            &(layer("", &[[1]]) + &layer(&format!(r#"mode="{mode}""#), &[[2]])),
        );
        let scene = folder.load(
            "a.tmx",
            source.replace(
                r#""isometric" tilewidth="32""#,
                r#""orthogonal" tilewidth="16""#,
            ),
        );
        assert_eq!(
            color_at(&scene, 1, [8, 8]),
            Color::from_rgb8(wanted).channels(),
            "{mode}"
        );
    }
    let scene = on_floor(2, "", &layer(r#"mode="multiply""#, &[[0, 0], [0, BLOCK]]));
    assert_eq!(plan(&scene), ["0 0"; 2]);
    let scene = on_floor(
        2,
        "",
        &layer(r#"name="glow" mode="hue" parallaxx="0.5""#, &[[FLOOR]]),
    );
    assert_says(
        &warnings(&scene),
        "blend mode \"hue\" of the layer \"glow\"",
    );
    assert_says(&warnings(&scene), "parallax of the layer \"glow\"");
}
