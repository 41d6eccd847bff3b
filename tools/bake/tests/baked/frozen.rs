//! Sources written for release 0.1.0 must open whole in every later release.
//!
//! Between them the files in `tests/fixtures` use every documented key. **They are never edited,
//! and nor is what is expected of them here.** A new key gets a new file.

use crate::sheets::{animation, expected, header, shown};
use dimetric::Map;
use dimetric::internal::format::{Span, Switch, SwitchState};
use dimetric::internal::prelude::*;
use dimetric::map::Value;
use dimetric::space::{Cell, Dock, WorldPos};
use dimetric::terrain::{CellInfo, Side, Surface, Terrain};
use dimetric_bake::internal::preview::dock_picture;
use dimetric_bake::internal::report;
use dimetric_bake::{BakedMap, Options, bake_map, bake_sheet};
use std::path::{Path, PathBuf};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

fn bake(name: &str, options: &Options) -> BakedMap {
    let baked = bake_map(fixture(name), options).unwrap();
    assert!(baked.warnings().is_empty(), "{:?}", baked.warnings());
    baked
}

/// Checks a word for each cell against a picture of the map.
#[track_caller]
fn assert_plan(map: Map<'_>, word: impl Fn(CellInfo) -> Option<String>, plan: &str) {
    let (width, height) = map.size();
    let mut buffer = vec![0; Terrain::words(width, height)];
    let terrain = Terrain::new(map.terrain().unwrap(), &mut buffer).unwrap();
    let word = |x, y| word(terrain.cell(Cell::new(x as i16, y as i16))).unwrap_or(".".into());
    let row = |y| Vec::from_iter((0..width).map(|x| word(x, y))).join(" ");
    let squeezed = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    assert_eq!(
        Vec::from_iter((0..height).map(row)),
        Vec::from_iter(plan.lines().map(squeezed))
    );
}

/// Its height; a ramp's high side and rise; `#` if blocked; `|` and `_` for fences east and south.
fn describe(surface: Surface) -> String {
    let mut word = surface.z.to_string();
    if let Some(ramp) = surface.ramp {
        word += &format!(
            "{}{}",
            ["N", "E", "S", "W"][ramp.uphill as usize],
            ramp.rise
        );
    }
    let [east, south] = [Side::East, Side::South].map(|side| surface.fences[side as usize]);
    let marks = [(surface.blocked, '#'), (east, '|'), (south, '_')];
    word.extend(marks.iter().filter(|mark| mark.0).map(|mark| mark.1));
    word
}

fn ground(cell: CellInfo) -> Option<String> {
    Some(describe(cell.ground?) + if cell.water { "~" } else { "" })
}

#[test]
fn a_csv_of_heights() {
    let baked = bake_map(fixture("heights.csv"), &Options::default().turn_steps(0)).unwrap();
    let title = "took `Frozen heights,,,` for a title, and not for heights";
    assert_eq!(baked.warnings(), [title]);
    let plan = "12 12 12 18#
                12 6~ 6~ 18
                .  6~ .  0";
    assert_plan(baked.map(), ground, plan);
}

#[test]
fn a_scene_with_every_key() {
    let baked = bake("village.toml", &Options::default());
    assert_eq!(report(&baked).rom.limit, 2048 << 10);
    check_terrain(baked.map());
    check_places(baked.map());

    let (header, blob) = (baked.map().header(), baked.bytes());
    assert_eq!((header.step_height, header.turn_steps), (8, 1));
    assert_eq!((header.phases, header.phase_ticks), (4, 9));
    let sky: &[u16] = header.sky.get(blob).unwrap();
    assert_eq!((sky[0], sky[159]), (0x7C00, 0x7FFF));
    let palette: &[u16] = header.palette.get(blob).unwrap();
    let (legend_colour, outline) = (0x7C1F, 0x1004);
    assert!(palette.contains(&legend_colour) && palette.contains(&outline));

    let [gate] = header.switches.get::<Switch>(blob).unwrap() else {
        panic!("there is one switch");
    };
    let states = gate.states.get::<SwitchState>(blob).unwrap().iter();
    let states = states.map(|it| (it.name.text(blob).unwrap(), it.blocks.get(blob).unwrap()));
    let shut: &[[u16; 2]] = &[[9, 4], [9, 3]];
    assert_eq!(gate.name.text(blob), Some("gate"));
    assert_eq!(Vec::from_iter(states), [("shut", shut), ("open", &[])]);
}

fn check_terrain(map: Map<'_>) {
    let plan = "24  24   8W16 8   8  8  8# 8   8    8
                8E4 12E4 8    8   8  8  8  8N8 8S16 8
                8   8    8    8|  8  8  8  8   8    8
                8#  8#   8#   8E8 8# 14 8  8   8#   8
                8   8    8    8   8  8  8  8   8    8
                8   8#   8#   8#  8# 8# 8# 8#  18   8#
                8   8    8    8   8  8  8  8   8    8
                8#  0~   .    8   0~ 8  8# 8#  8#   8#";
    assert_plan(map, ground, plan);

    let rest = |rows| "\n. . . . . . . . . .".repeat(rows);
    let deck = |cell: CellInfo| {
        let deck = cell.deck?;
        Some(format!("{}/{}", describe(deck.surface), deck.underside))
    };
    let plan = format!(". . . . 40_/37 40/37 24E8#/20 . . .{}", rest(7));
    assert_plan(map, deck, &plan);

    let tags = |cell: CellInfo| {
        let has = |name: &&str| cell.tags & map.tag(name).unwrap() != 0;
        ["high", "ice"].into_iter().find(has).map(String::from)
    };
    let plan = "high high . . . . . . . ice
                .    .    . . . . . . . ice";
    assert_plan(map, tags, &format!("{plan}{}", rest(6)));
}

fn check_places(map: Map<'_>) {
    assert_eq!(
        Vec::from_iter(map.markers().map(|it| (it.name, it.position))),
        [
            ("start", WorldPos::new(40, 40, 8)),
            ("perch", WorldPos::new(76, 8, 40)),
            ("perch", WorldPos::new(8, 8, 50)),
        ]
    );
    assert_eq!(
        Vec::from_iter(map.marker("start").unwrap().properties.iter()),
        [
            ("gold", Value::Integer(-7)),
            ("hidden", Value::Boolean(true)),
            ("says", Value::Text("héllo")),
        ]
    );
    assert_eq!(
        Vec::from_iter(map.regions().map(|it| (it.name, it.first, it.last))),
        [
            ("green", Cell::new(2, 4), Cell::new(4, 4)),
            ("spot", Cell::new(9, 0), Cell::new(9, 0)),
        ]
    );
    let level = map.region("green").unwrap().properties.get("level");
    assert_eq!(level, Some(Value::Integer(2)));
}

#[test]
fn a_painted_scene() {
    let baked = bake("painted.toml", &Options::default());
    let plan = "12# 12# 12 12#
                12  12  12 12
                12_ 12_ 12 12#
                12  12  12 12";
    assert_plan(baked.map(), ground, plan);

    let [front, back] = [0, 2].map(|dock| dock_picture(&baked, Dock::new(dock)));
    let corner = baked.map().view(0).unwrap().origin();
    let five_bits = |pixel: &image::Rgba<u8>| pixel.0.map(|channel| channel >> 3);
    let painting = image::open(fixture("painting.png")).unwrap().into_rgba8();
    for (x, y, painted) in painting.enumerate_pixels().filter(|it| it.2[3] > 0) {
        let (column, row) = (x as i32 - 64 - corner.x, y as i32 - 32 - corner.y);
        let is_unpainted_box = (104..120).contains(&x) && (39..52).contains(&y);
        let seen = front.get_pixel(column as u32, row as u32);
        assert!(
            is_unpainted_box || five_bits(seen) == five_bits(painted),
            "({x}, {y})"
        );
    }
    // The door is a detail, and stays on its own wall; what is cut out shows from behind too.
    let shows = |colour: [u8; 4]| back.pixels().any(|pixel| five_bits(pixel) == colour);
    let (door, tree, pickets) = ([11, 7, 7, 31], [6, 14, 9, 31], [31; 4]);
    assert_eq!([door, tree, pickets].map(shows), [false, true, true]);
}

#[test]
fn a_sheet_with_every_key() {
    let sheet = bake_sheet(fixture("walker.toml")).unwrap();
    // For each facing from north round, the frames of its steps.
    let (front, back) = ([0, 1], [2, 3]);
    let walk = [back, front, front, front, front, front, back, back].concat();
    for (name, looping, ticks, anchor, frames) in [
        ("idle", 1, &[8][..], [3, 7], &[0][..]),
        ("walk", 1, &[5, 5], [3, 7], &walk),
        ("jump", 0, &[8], [3, 7], &[1, 3, 0, 2, 0, 3, 1, 4]),
        ("fall", 0, &[3, 200], [3, 7], &[4, 5]),
        ("down", 1, &[8, 8], [8, 4], &[0, 1]),
    ] {
        let (animation, steps) = animation(&sheet, name);
        assert_eq!(
            (animation.looping, steps.len()),
            (looping, frames.len()),
            "{name}"
        );
        for (index, (step, &frame)) in steps.iter().zip(frames).enumerate() {
            let is_mirrored = animation.facings == 8 && index / ticks.len() < 3;
            assert_eq!(
                shown(&sheet, step, 0),
                expected(frame, anchor, is_mirrored),
                "{name}"
            );
            assert_eq!(step.ticks, ticks[index % ticks.len()], "{name}");
        }
    }
    let (_, walk) = animation(&sheet, "walk");
    let events: &[Span] = header(&sheet).events.get(sheet.bytes()).unwrap();
    assert_eq!((walk[0].event, walk[1].event), (0, 1));
    assert_eq!(events[0].text(sheet.bytes()), Some("step"));
    assert_eq!(shown(&sheet, &walk[8], 1)[&(-1, -1)], 31 << 5);
    assert_eq!(
        Vec::from_iter(sheet.leak().palettes()),
        ["default", "green"]
    );
}

#[test]
fn a_box_sheet() {
    let sheet = bake_sheet(fixture("crate.toml")).unwrap();
    let (idle, steps) = animation(&sheet, "idle");
    assert_eq!((header(&sheet).box_size, idle.facings), ([16, 8, 12], 12));
    let (middle_of_top, red) = ((0, -12), 31);
    assert!(
        steps
            .iter()
            .all(|step| shown(&sheet, step, 0)[&middle_of_top] == red)
    );
}
