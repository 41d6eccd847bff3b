//! Aseprite files come out as the editor shows them.

use crate::aseprite_file::*;
use crate::shown::{at_ticks, counts, cropped, still};
use crate::{assert_refused, assert_warns, case, sheet};
use dimetric_bake::{BakedSheet, bake_sheet};

fn baked(bytes: &[u8]) -> BakedSheet {
    sheet(&[("a.aseprite", bytes)]).unwrap()
}

/// The colours of one frame's pixels, column by column.
fn colours(depth: u16, flags: u16, chunks: Vec<Vec<u8>>) -> Vec<u32> {
    still(&baked(&file(8, depth, flags, &[chunks])))
        .into_values()
        .collect()
}

#[test]
fn a_cels_z_index_changes_its_order_in_that_frame_alone() {
    let sheet = bake_sheet(case("ase-z-index/squares.aseprite")).unwrap();
    let frames = at_ticks(&sheet, "idle", (0, 1), &[0, 6]);
    assert_eq!(counts(&frames[0]), [(0x0000F8, 64), (0xF80000, 48)]);
    assert_eq!(counts(&frames[1]), [(0x0000F8, 48), (0xF80000, 64)]);
}

#[test]
fn a_linked_cel_has_its_sources_place_and_a_z_index_of_its_own() {
    let layers = vec![LAYER.named("a"), LAYER.named("b")];
    let first = [layers, vec![dot(0, [3, 2], &RED), dot(1, [3, 2], &BLUE)]].concat();
    let later = |z| vec![linked(0, 0, 0), linked(1, 0, z)];
    let sheet = baked(&file(8, 32, 1, &[first, later(0), later(-1)]));
    let frames = at_ticks(&sheet, "idle", (0, 1), &[0, 6, 12]);
    assert_eq!(frames[0], frames[1]);
    assert_eq!([1, 2].map(|it| frames[it][&(-1, -1)]), [0x0000F8, 0xF80000]);
}

#[test]
fn a_reference_layer_is_not_drawn() {
    let sheet = bake_sheet(case("ase-reference-layer/square.aseprite")).unwrap();
    assert_eq!(counts(&still(&sheet)), [(0xF80000, 64)]);
}

#[test]
fn the_usual_colour_profiles_change_nothing() {
    for name in ["icc", "gamma"] {
        let sheet = bake_sheet(case(&format!("ase-icc/{name}.aseprite"))).unwrap();
        assert_eq!(counts(&still(&sheet)), [(0xF80000, 64)], "{name}");
        assert!(sheet.warnings().is_empty(), "{name}");
    }
}

#[test]
fn any_other_profile_is_converted_and_one_that_cannot_be_read_is_reported() {
    let with = |profile| {
        vec![
            profile,
            LAYER.named("a"),
            dot(0, [0; 2], &[128, 128, 128, 255]),
        ]
    };
    // Half the light is 188 in sRGB.
    assert_eq!(colours(32, 1, with(icc(256))), [0xB8B8B8]);
    assert_eq!(colours(32, 1, with(gamma(1 << 16))), [0xB8B8B8]);
    let mut broken = icc(256);
    broken[22 + 16..][..4].copy_from_slice(b"none");
    let sheet = baked(&file(8, 32, 1, &[with(broken)]));
    assert_eq!(counts(&still(&sheet)), [(0x808080, 1)]);
    assert_warns(sheet.warnings(), "cannot read the colour profile");
}

#[test]
fn a_groups_opacity_counts_where_the_header_says_so() {
    let sheet = bake_sheet(case("ase-group-opacity/squares.aseprite")).unwrap();
    assert_eq!(counts(&still(&sheet)), [(0x780078, 16), (0xF80000, 128)]);

    let (group, inner) = (
        Layer {
            kind: GROUP,
            opacity: 128,
            ..LAYER
        },
        Layer { level: 1, ..LAYER },
    );
    let chunks = |group: Layer| {
        let layers = [
            LAYER.named("a"),
            group.named("b"),
            inner.named("c"),
            inner.named("f"),
        ];
        let cels = [(0, RED), (2, [0, 248, 0, 255]), (3, BLUE)].map(|it| dot(it.0, [0; 2], &it.1));
        [&layers[..], &cels].concat()
    };
    // The group is drawn first, so none of its green shows through its blue.
    assert_eq!(colours(32, 3, chunks(group)), [0x780078]);
    assert_eq!(colours(32, 1, chunks(group)), [0x0000F8]);
    for flags in [1, 3] {
        assert_eq!(
            colours(32, flags, chunks(Layer { flags: 0, ..group })),
            [0xF80000]
        );
    }
}

#[test]
fn every_blend_mode_gives_its_formulas_colour() {
    // Of (200, 100, 52) under (100, 150, 250), worked out from the definitions.
    let wanted: [u32; 19] = [
        0x6496FA, 0x4E3B33, 0xDEBFFB, 0xBC7666, 0x646434, 0xC896FA, 0xFFF3FF, 0x730030, 0x9D7FF7,
        0xBF6F70, 0x6432C6, 0x8F84C8, 0x4F80E3, 0xC96433, 0x4E80E4, 0xDE7A4A, 0xFFFAFF, 0x640000,
        0xFFAA35,
    ];
    for (blend, wanted) in (0..).zip(wanted) {
        let layers = vec![LAYER.named("a"), Layer { blend, ..LAYER }.named("b")];
        let over = cel(1, [0; 2], [2, 1], &[100, 150, 250, 255].repeat(2));
        let chunks = [layers, vec![dot(0, [0; 2], &[200, 100, 52, 255]), over]].concat();
        // Over nothing, a layer keeps its own colour.
        assert_eq!(
            colours(32, 1, chunks),
            [wanted & 0xF8F8F8, 0x6090F8],
            "mode {blend}"
        );
    }
}

#[test]
fn tiles_are_flipped_in_all_eight_ways() {
    let art = [[[0; 4]; 4], [8, 16, 24, 32].map(|red| [red, 0, 0, 255])];
    let row = Vec::from_iter((0..8).map(|flips| flips << 29 | 1));
    let layer = Layer {
        kind: TILEMAP,
        ..LAYER
    }
    .named("a");
    let chunks = vec![
        tileset(2, 2, art.as_flattened().as_flattened()),
        layer,
        tiles(0, &row),
    ];
    let pixels = cropped(&still(&baked(&file(16, 32, 1, &[chunks]))));
    let line = |y| String::from_iter((0..16).map(|x| (pixels[&(x, y)] >> 19).to_string()));
    // Plain, diagonal, y, y and diagonal, x, x and diagonal (a quarter turn clockwise), and so on.
    assert_eq!(
        line(0),
        ["12", "13", "34", "24", "21", "31", "43", "42"].concat()
    );
    assert_eq!(
        line(1),
        ["34", "24", "12", "13", "43", "42", "21", "31"].concat()
    );
}

#[test]
fn indexed_and_grey_pixels_long_palettes_and_cels_over_the_edge_are_read() {
    let indexed = |layer: Layer| {
        let mut entries = vec![BLUE, RED];
        entries.resize(300, [0; 4]);
        vec![
            palette(300, 0, &entries),
            layer.named("a"),
            cel(0, [-1, 0], [3, 1], &[1, 0, 1]),
        ]
    };
    assert_eq!(colours(8, 1, indexed(LAYER)), [0xF80000]);
    let background = Layer {
        flags: VISIBLE | BACKGROUND,
        ..LAYER
    };
    assert_eq!(colours(8, 1, indexed(background)), [0x0000F8, 0xF80000]);
    let grey = vec![
        LAYER.named("a"),
        cel(0, [7, -1], [2, 2], &[8, 255, 16, 255, 64, 255, 24, 255]),
    ];
    assert_eq!(colours(16, 1, grey), [0x404040]);

    let recoloured = vec![palette(300, 1, &[[0, 248, 0, 255]]), linked(0, 0, 0)];
    let sheet = baked(&file(8, 8, 1, &[indexed(LAYER), recoloured]));
    assert_eq!(
        counts(&at_ticks(&sheet, "idle", (0, 1), &[6])[0]),
        [(0x00F800, 1)]
    );
}

#[test]
fn a_ping_pong_reverse_tag_starts_at_its_last_frame() {
    let bytes = std::fs::read(case("ase-pingpong-reverse/bar.aseprite")).unwrap();
    let toml = b"image = 'a.ase'\nanimations.each.frames = [0, 1, 2, 3]";
    let sheet = sheet(&[("a.toml", toml), ("a.ase", &bytes)]).unwrap();
    let frames = at_ticks(&sheet, "each", (0, 1), &[0, 6, 12, 18]);
    let swing = at_ticks(&sheet, "swing", (0, 1), &Vec::from_iter(0..48));
    let shown = swing
        .iter()
        .map(|it| frames.iter().position(|frame| frame == it).unwrap());
    assert!(shown.eq([3, 2, 1, 0, 1, 2, 3, 2].into_iter().flat_map(|it| [it; 6])));
}

#[test]
fn what_is_past_a_limit_is_refused_before_it_is_drawn() {
    let refused = |bytes: Vec<u8>, part| assert_refused(sheet(&[("a.ase", &bytes)]), part);
    let one = |chunks| file(8, 32, 1, &[chunks]);
    refused(file(8192, 32, 1, &[vec![], vec![]]), "1 to 67108864 px");
    refused(one(vec![LAYER.named("a"); 1025]), "at most 1024 layers");
    refused(
        one(vec![tags(&[("a", 0, 0, 0, 0); 1025])]),
        "at most 1024 tags",
    );
    let nested = (0..40).map(|level| {
        Layer {
            kind: GROUP,
            level,
            ..LAYER
        }
        .named("a")
    });
    refused(one(nested.collect()), "nested at most 32 deep");
    refused(
        one(vec![tileset(u32::MAX, 16, &[])]),
        "tilesets may have at most",
    );
    refused(
        one(vec![LAYER.named("a"), cel(0, [0; 2], [65535; 2], &[])]),
        "a cel may have at most",
    );
    let large = vec![LAYER.named("a"), cel(0, [0; 2], [8192; 2], &[])];
    let frames = [vec![large], vec![vec![linked(0, 0, 0)]; 4]].concat();
    refused(file(8, 32, 1, &frames), "all that are drawn 268435456");
    // A cel that unpacks to far more than it says.
    refused(
        one(vec![LAYER.named("a"), dot(0, [0; 2], &[0; 1 << 16])]),
        "layer `a` is damaged",
    );
}
