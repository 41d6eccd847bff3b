//! One to eight views, by their usual names and in their usual layouts.

use crate::aseprite_file::{self as ase, GROUP, LAYER, Layer};
use crate::shown::{HEADINGS, Pixels, all_round, at_ticks, cropped, mirrored, names, of_image};
use crate::{assert_refused, assert_warns, case, png, sheet};
use dimetric::space::{WorldPos, WorldVec};
use dimetric_bake::{BakedSheet, Options, Result, bake_map, bake_sheet};
use image::{Rgba, RgbaImage};

/// Frame `n` is one pixel, left of the anchor, in a red of `n + 1`.
fn red(frame: usize) -> [u8; 4] {
    [(frame as u8 + 1) * 8, 0, 0, 255]
}

/// The frame that a picture shows, and `'` if it is mirrored.
fn frame(pixels: &Pixels) -> String {
    let (&(x, _), colour) = pixels.iter().find(|it| it.1 & 0xFFFF == 0).unwrap();
    format!("{}{}", (colour >> 19) - 1, if x < 0 { "" } else { "'" })
}

/// That for each heading, clockwise from up and right.
fn rose(sheet: &BakedSheet, name: &str) -> String {
    all_round(sheet, name).each_ref().map(frame).join(" ")
}

/// A sheet of three columns and five rows.
fn from_toml(rest: &str) -> Result<BakedSheet> {
    let image = RgbaImage::from_fn(24, 40, |x, y| match (x % 8, y % 8) {
        (1, 1) => Rgba(red((y / 8 * 3 + x / 8) as usize)),
        _ => Rgba([0; 4]),
    });
    let toml = format!("image = 'a.png'\nsize = [8, 8]\n{rest}");
    sheet(&[("a.toml", toml.as_bytes()), ("a.png", &png(&image))])
}

/// An Aseprite file of eight frames, with a tag for each name and range.
fn from_tags(tags: &[(&str, u16, u16)]) -> BakedSheet {
    let mut frames = Vec::from_iter((0..8).map(|it| vec![ase::dot(0, [1, 1], &red(it))]));
    let tags = Vec::from_iter(tags.iter().map(|&(name, from, to)| (name, from, to, 0, 0)));
    frames[0].splice(..0, [LAYER.named("art"), ase::tags(&tags)]);
    sheet(&[("a.ase", &ase::file(8, 32, 1, &frames))]).unwrap()
}

/// The same with one frame for each tag.
fn from_names(names: &[&str]) -> BakedSheet {
    from_tags(&Vec::from_iter(
        (0..).zip(names).map(|(n, &name)| (name, n, n)),
    ))
}

#[test]
fn three_or_four_rows_give_every_heading_its_nearest_view() {
    let image = image::open(case("sheet-three-views/kid.png"))
        .unwrap()
        .into_rgba8();
    let row =
        |row: i32| [0, 1, 2, 1, 0].map(|it| of_image(&image, [it * 16, row * 16, 16, 16], (0, 0)));
    for (name, right) in [("three", row(1).map(|it| mirrored(&it))), ("four", row(2))] {
        let sheet = bake_sheet(case(&format!("sheet-three-views/{name}.toml"))).unwrap();
        for heading in HEADINGS {
            let wanted = match heading {
                (1, _) => right.clone(),
                (-1, _) => row(1),
                (_, 1) => row(0),
                _ => row(3),
            };
            let shown = at_ticks(&sheet, "walk", heading, &[0, 8, 16, 24, 32]);
            assert!(
                shown.iter().map(cropped).eq(wanted.iter().map(cropped)),
                "{name} {heading:?}"
            );
        }
    }
}

#[test]
fn any_one_to_eight_views_cover_all_headings() {
    for (views, wanted) in [
        ("down", "0 0 0 0 0 0 0 0"),
        ("side", "0' 0' 0' 0 0 0 0 0"),
        ("Right", "0 0 0 0 0' 0' 0' 0"),
        ("front back", "1' 0' 0' 0 0 0 1 1"),
        ("down up", "1 0 0 0 0 0 1 1"),
        ("left right", "1 1 1 0 0 0 0 0"),
        ("SE NE", "1 0 0 0 0' 0' 1' 1"),
        ("front side back", "1' 1' 1' 0 1 1 1 2"),
        ("front back left right", "3 3 3 0 2 2 2 1"),
        ("north east south west", "1 1 1 2 3 3 3 0"),
        ("NE SE SW NW", "0 1 1 2 2 2 3 3"),
        ("s se e ne n", "3 2 1 0 1' 2' 3' 4"),
        ("down down_left left up_left up right", "3' 5 1' 0 1 2 3 4"),
        (
            "up-right right DownRight down south_west W backleft N",
            "0 1 2 3 4 5 6 7",
        ),
    ] {
        let keys = views
            .split(' ')
            .enumerate()
            .map(|(n, view)| format!("{view} = [{n}]\n"));
        let sheet = from_toml(&format!("[animations.a]\n{}", String::from_iter(keys))).unwrap();
        assert_eq!(rose(&sheet, "a"), wanted, "{views}");
    }
}

#[test]
fn rows_or_columns_may_be_the_views() {
    let rows = "rows = ['Down', 'left', 'right', 'up']\n";
    assert_eq!(rose(&from_toml(rows).unwrap(), "idle"), "6 6 6 0 3 3 3 9");
    let tables = "[animations.walk]\nframes = [2, 0]\n[animations.lower]\nfirst = 1\n\
        [animations.turned]\ncolumns = ['side', 'up']\nfirst = 1\nframes = [4]\n\
        [animations.plain]\nrows = []\nframes = [14]\n[animations.listed]\nside = [13]";
    let sheet = from_toml(&format!("{rows}{tables}")).unwrap();
    let steps = |name| {
        at_ticks(&sheet, name, (-1, 0), &[0, 8, 16, 24])
            .iter()
            .map(frame)
            .collect::<Vec<_>>()
    };
    assert_eq!(steps("walk"), ["5", "3", "5", "3"]);
    assert_eq!(steps("lower"), ["6", "7", "8", "6"]);
    assert_eq!(rose(&sheet, "turned"), "13' 13' 13' 13 13 13 13 14");
    assert_eq!(rose(&sheet, "plain"), ["14"; 8].join(" "));
    assert_eq!(steps("listed"), ["13"; 4]);
}

#[test]
fn a_fault_in_the_views_names_its_line() {
    for (toml, message) in [
        (
            "rows = ['down', 'lfet']",
            "a.toml:3:8: unknown choice `lfet`",
        ),
        ("rows = ['s', 'down']", "the view `down` is named twice"),
        (
            "columns = ['n', 'e', 's', 'w']",
            "it needs 4 columns, and the image has 3",
        ),
        (
            "rows = ['n']\ncolumns = ['s']",
            "either `rows` or `columns`",
        ),
        (
            "rows = ['n']\n[animations.a]\nframes = [3]",
            "a.toml:5:11: animation `a`: there is no frame 3 in a view",
        ),
        (
            "[animations.a]\nframes = [0]\nfirst = 1",
            "`first` needs `rows`",
        ),
        (
            "[animations.a]\nleft = [0]\nWest = [1]",
            "two keys are the view `left`",
        ),
        (
            "[animations.a]\ndown = [0]\nfront = [0]\nsw = [1]",
            "are the same view",
        ),
        (
            "[animations.a]\nrihgt = [0]",
            "a.toml:4:1: unknown key `rihgt`",
        ),
    ] {
        assert_refused(from_toml(toml), message);
    }
}

#[test]
fn tags_by_screen_or_compass_make_a_walk_that_the_engine_plays() {
    let map = crate::with_files(&[("a.csv", b"1,1,1\n1,1,1\n1,1,1")], |path| {
        bake_map(path, &Options::default().turn_steps(0))
            .unwrap()
            .leak()
    });
    let screen = [
        "right", "right", "right", "down", "left", "left", "left", "up",
    ];
    let compass = ["NE", "SE", "SE", "SW", "SW", "SW", "NW", "NW"];
    for (file, stem, views) in [("screen", "walk", screen), ("compass", "Walk", compass)] {
        let sheet = bake_sheet(case(&format!("ase-compass-tags/{file}.aseprite"))).unwrap();
        for (heading, view) in HEADINGS.into_iter().zip(views) {
            let [joined, own] = ["walk", &format!("{stem}_{view}")]
                .map(|name| at_ticks(&sheet, name, heading, &[0, 6, 12]));
            assert!(
                joined == own && own[0] != own[1] && own[0] == own[2],
                "{file} {view}"
            );
        }
        let mut stage = dimetric::stage!(&map, sprites: 1).unwrap();
        let id = stage
            .spawn(&sheet.leak(), WorldPos::new(24, 24, 6))
            .unwrap();
        let mut actor = stage.actor(id).unwrap();
        actor.play(&format!("{stem}_{}", views[0])).unwrap();
        actor.play_automatically().walk(WorldVec::new(1, 0, 0));
        stage.tick();
        assert_eq!(stage.actor(id).unwrap().animation(), "walk");
    }
}

#[test]
fn a_tag_may_name_its_view_in_many_ways() {
    for (tags, name) in [
        (["run down", "run left", "run right", "run up"], "run"),
        (["RunS", "RunW", "RunE", "RunN"], "run"),
        (["run-south", "RUN-WEST", "Run-East", "run-north"], "run"),
        (
            [
                "down_big_run",
                "left_big_run",
                "right_big_run",
                "up_big_run",
            ],
            "big_run",
        ),
        (["run/front", "run/left", "run/right", "run/back"], "run"),
        (["Down", "Left", "Right", "Up"], "idle"),
    ] {
        let sheet = from_names(&tags);
        assert_eq!(rose(&sheet, name), "2 2 2 0 1 1 1 3", "{tags:?}");
        assert_eq!(names(&sheet)[1..], tags);
    }
    let diagonal = from_names(&["run_down_left", "run_up_left", "runDownRight"]);
    assert_eq!(rose(&diagonal, "run"), "1' 2 2 0 0 0 1 1");
}

#[test]
fn tags_inside_a_tag_are_its_views() {
    let inner = |from| {
        [
            ("down", from, from),
            ("side", from + 1, from + 1),
            ("up", from + 2, from + 2),
        ]
    };
    let sheet = from_tags(&[&[("Idle", 0, 2), ("walk", 3, 5)][..], &inner(0), &inner(3)].concat());
    assert_eq!(names(&sheet), ["Idle", "walk"]);
    assert_eq!(rose(&sheet, "walk"), "4' 4' 4' 3 4 4 4 5");
}

#[test]
fn names_that_only_look_like_views_stay_as_they_are() {
    let tags = [
        "idle",
        "down",
        "get_up",
        "jump_up",
        "jump_down",
        "step_back",
        "turn_left",
    ];
    assert_eq!(names(&from_names(&tags)), tags);
    let classic = from_names(&["Wave_front", "Wave_back"]);
    assert_eq!(names(&classic), ["Wave"]);
    let taken = from_names(&["walk", "walk_left", "walk_right"]);
    assert_eq!(rose(&taken, "walk"), ["0"; 8].join(" "));
    assert_warns(taken.warnings(), "did not join the views of `walk`");
}

#[test]
fn a_shorter_view_is_drawn_out_with_a_warning() {
    let sheet = from_tags(&[("walk_left", 0, 3), ("walk_up", 4, 5)]);
    let up = at_ticks(&sheet, "walk", (0, -1), &[0, 6, 12, 18]);
    assert!(up.iter().map(frame).eq(["4", "4", "5", "5"]));
    assert_warns(sheet.warnings(), "repeated frames of `walk_up`");
}

#[test]
fn layers_named_after_views_are_not_drawn_over_each_other() {
    let layered = bake_sheet(case("ase-direction-layers/kid.aseprite")).unwrap();
    // The same art, with a tag for each view.
    let tagged = bake_sheet(case("ase-compass-tags/screen.aseprite")).unwrap();
    for heading in HEADINGS {
        let [ours, theirs] =
            [&layered, &tagged].map(|it| at_ticks(it, "walk", heading, &[0, 6, 12]));
        assert!(ours == theirs, "{heading:?}");
    }
}

#[test]
fn other_layers_show_in_every_view_and_two_names_are_not_enough() {
    let (hidden, inner) = (
        Layer {
            flags: 0,
            kind: GROUP,
            ..LAYER
        },
        Layer { level: 1, ..LAYER },
    );
    let file = |third: &str| {
        let layers = [
            LAYER.named("shadow"),
            LAYER.named("Front"),
            LAYER.named("Back"),
            hidden.named(third),
            inner.named("body"),
        ];
        let cels = [
            (0, [5, 5], ase::BLUE),
            (1, [1, 1], red(0)),
            (2, [1, 1], red(1)),
            (4, [1, 1], red(2)),
        ];
        let cels = cels.map(|(layer, at, colour)| ase::dot(layer, at, &colour));
        ase::file(8, 32, 1, &[[&layers[..], &cels].concat()])
    };
    let views = sheet(&[("a.ase", &file("Side"))]).unwrap();
    assert_eq!(rose(&views, "idle"), "2' 2' 2' 0 2 2 2 1");
    assert!(all_round(&views, "idle").iter().all(|it| it.len() == 2));
    assert_warns(views.warnings(), "took the hidden layer `Side` for a view");

    let toml = b"image = 'a.ase'\nflatten = true";
    let flattened = sheet(&[("a.toml", toml), ("a.ase", &file("Side"))]);
    for flat in [flattened, sheet(&[("a.ase", &file("sketch"))])] {
        assert_eq!(rose(&flat.unwrap(), "idle"), ["1"; 8].join(" "));
    }
}
