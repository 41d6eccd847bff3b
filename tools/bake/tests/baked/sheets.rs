//! Sheets baked from files, and read back by the documented layout.

use dimetric::internal::format::Span;
use dimetric::internal::sheet::{Animation, Header, Hit, NO_ANIMATION, Palette, Point, Step};
use dimetric_bake::{BakedSheet, Result, bake_sheet};
use image::{Rgba, RgbaImage};
use std::collections::BTreeMap;
use std::path::Path;

/// RGB555 by place from the anchor.
type Shown = BTreeMap<(i32, i32), u16>;

pub fn header(sheet: &BakedSheet) -> &Header {
    bytemuck::from_bytes(&sheet.bytes()[..size_of::<Header>()])
}

pub fn animation<'a>(sheet: &'a BakedSheet, name: &str) -> (&'a Animation, &'a [Step]) {
    let blob = sheet.bytes();
    let all: &[Animation] = header(sheet).animations.get(blob).unwrap();
    let found = all
        .iter()
        .find(|it| it.name.text(blob) == Some(name))
        .expect(name);
    (found, found.steps.get(blob).unwrap())
}

pub fn shown(sheet: &BakedSheet, step: &Step, palette: usize) -> Shown {
    let blob = sheet.bytes();
    let colours = header(sheet).palettes.get::<Palette>(blob).unwrap()[palette].colours;
    let [width, height] = step.size.map(usize::from);
    let picture = &blob[step.pixels as usize + usize::from(step.flipped) * width * height / 2..];
    let (mut pixels, mut opaque) = (Shown::new(), [u8::MAX, u8::MAX, 0, 0]);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let byte = picture[(y / 8 * width / 8 + x / 8) * 32 + y % 8 * 4 + x % 8 / 2];
        let (entry, x, y) = (usize::from(byte >> (x % 2 * 4) & 15), x as u8, y as u8);
        if entry != 0 {
            let [left, top] = step.corner.map(i32::from);
            pixels.insert((left + i32::from(x), top + i32::from(y)), colours[entry]);
            opaque = [
                opaque[0].min(x),
                opaque[1].min(y),
                opaque[2].max(x),
                opaque[3].max(y),
            ];
        }
    }
    assert_eq!(step.opaque, opaque);
    pixels
}

/// Frame `n` is an L in a red of `n + 1`, with its heel at (2, 6).
fn pixel(frame: u32, x: u32, y: u32) -> [u8; 4] {
    let is_in = (x == 2 && (1..=6).contains(&y)) || (y == 6 && (2..=4).contains(&x));
    [(frame as u8 + 1) * 8, 0, 0, if is_in { 255 } else { 0 }]
}

pub fn expected(frame: u32, anchor: [i32; 2], flipped: bool) -> Shown {
    let places = (0..64).map(|n| (n % 8, n / 8));
    let place = |(x, y): (u32, u32)| {
        let (x, y) = (x as i32 - anchor[0], y as i32 - anchor[1]);
        ((if flipped { -1 - x } else { x }, y), frame as u16 + 1)
    };
    places
        .filter(|&(x, y)| pixel(frame, x, y)[3] > 0)
        .map(place)
        .collect()
}

fn grid(side: u32, columns: u32, rows: u32) -> RgbaImage {
    RgbaImage::from_fn(side * columns, side * rows, |x, y| {
        Rgba(pixel(y / side * columns + x / side, x % side, y % side))
    })
}

/// Bakes the first of some files.
fn bake_files(files: &[(&str, &[u8])]) -> Result<BakedSheet> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    bake_sheet(folder.path().join(files[0].0))
}

fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image
        .write_to(&mut bytes, image::ImageOutputFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// Six frames of 8×8; `rest` starts on line 4.
fn bake(rest: &str) -> Result<BakedSheet> {
    let toml = format!("image = 'a.png'\nsize = [8, 8]\nanchor = [3, 7]\n{rest}");
    bake_files(&[("a.toml", toml.as_bytes()), ("a.png", &png(&grid(8, 3, 2)))])
}

#[test]
fn facings_spread_clockwise_from_north_and_flip_about_the_anchor() {
    let both = "front = [0]\nback = [1]";
    let toml = format!(
        "[animations.four]\n{both}\n[animations.eight]\n{both}\ndown = [2]\nside = [3]\nup = [4]"
    );
    let sheet = bake(&toml).unwrap();
    for (name, frames) in [
        ("four", [1, 0, 0, 0, 0, 0, 1, 1]),
        ("eight", [1, 3, 0, 2, 0, 3, 1, 4]),
    ] {
        let (animation, steps) = animation(&sheet, name);
        assert_eq!(
            (animation.facings, animation.length, steps.len()),
            (8, 1, 8)
        );
        for (facing, (step, frame)) in steps.iter().zip(frames).enumerate() {
            assert_eq!(
                shown(&sheet, step, 0),
                expected(frame, [3, 7], facing < 3),
                "{name} {facing}"
            );
        }
    }
}

#[test]
fn a_picture_is_stored_once() {
    let once = bake("[animations.a]\nframes = [0, 1]").unwrap();
    let often = bake("[animations.a]\nframes = [0, 1, 0, 1, 0]").unwrap();
    assert_eq!(
        often.bytes().len() - once.bytes().len(),
        3 * size_of::<Step>()
    );
}

#[test]
fn ticks_events_roles_and_palettes_are_kept() {
    let sheet = bake(
        "[palettes.swapped]\n'#080000' = '#100000'\n'#100000' = '#00f800'\n\
         [animations.wave]\nframes = [0, 1]\nticks = [3, 200]\nevents = { 1 = 'hello' }\nloop = false\n\
         [animations.idle]\nframes = [2]",
    )
    .unwrap();
    let (wave, steps) = animation(&sheet, "wave");
    assert_eq!((wave.looping, animation(&sheet, "idle").0.looping), (0, 1));
    assert_eq!(
        [0, 1].map(|n| (steps[n].ticks, steps[n].event)),
        [(3, 0), (200, 1)]
    );
    let events: &[Span] = header(&sheet).events.get(sheet.bytes()).unwrap();
    assert_eq!(events[0].text(sheet.bytes()), Some("hello"));
    assert_eq!(header(&sheet).roles[..2], [1, NO_ANIMATION]);
    assert_eq!(
        [0, 1].map(|n| shown(&sheet, &steps[n], 1)[&(-1, -1)]),
        [2, 31 << 5]
    );
}

#[test]
fn a_step_has_a_hit_volume_or_a_point_or_both_or_neither() {
    let sheet = bake(
        "[animations.swing]\nfront = [0, 1, 2, 3]\nback = [0, 1, 2, 3]\n\
         hits.1-2 = { forward = 12, right = -127, radius = 7, bottom = -4, top = 255 }\n\
         points.2 = { forward = -6, right = 2, up = 200 }\npoints.3 = {}\n\
         [animations.carry]\nframes = [0, 1]\npoints = { 1 = { up = 9 }, all = { right = 5 } }\n\
         [animations.idle]\nframes = [0]",
    )
    .unwrap();
    let hit = Some(Hit {
        forward: 12,
        right: -127,
        radius: 7,
        bottom: -4,
        top: 255,
    });
    let point = |forward, right, up| Some(Point { forward, right, up });
    for (name, index, wanted) in [
        ("swing", 0, (None, None)),
        ("swing", 1, (hit, None)),
        ("swing", 2, (hit, point(-6, 2, 200))),
        ("swing", 3, (None, point(0, 0, 0))),
        ("swing", 4, (None, None)),
        ("carry", 0, (None, point(0, 5, 0))),
        ("carry", 1, (None, point(0, 0, 9))),
        ("idle", 0, (None, None)),
    ] {
        let (found, blob) = (animation(&sheet, name).0, sheet.bytes());
        let reach = (found.hit(blob, index), found.point(blob, index));
        assert_eq!(reach, wanted, "{name} {index}");
    }
}

#[test]
fn only_an_animation_with_hits_or_points_stores_them() {
    let plain = "[animations.a]\nframes = [0, 1, 2]\n[animations.b]\nframes = [0, 1]\n";
    let [without, with] =
        ["", "points.0 = {}"].map(|more| bake(&format!("{plain}{more}")).unwrap().bytes().len());
    assert_eq!(with - without, 2 * 16);
}

#[test]
fn a_bad_hit_or_point_names_its_key_and_limit() {
    for (line, message) in [
        (
            "hits.0 = { radius = 0, top = 9 }",
            "a.toml:6:21: animation `a`: `radius` is 1 to 127, not 0",
        ),
        (
            "hits.0 = { radius = 1, top = 256 }",
            "`top` is -127 to 255, not 256",
        ),
        (
            "hits.0 = { radius = 1, bottom = 9, top = 9 }",
            "`top` must be above `bottom`, which is 9",
        ),
        ("hits.0 = { top = 9 }", "missing key `radius`"),
        (
            "points.0 = { forward = -128 }",
            "`forward` is -127 to 127, not -128",
        ),
        (
            "points.0 = { right = 70000 }",
            "`right` is -127 to 127, not 70000",
        ),
        (
            "points.0 = { up = 1.5 }",
            "`up` is a whole number from -127 to 255, not 1.5",
        ),
        ("points.0 = { foward = 1 }", "did you mean `forward`?"),
        ("points.2 = {}", "`points` names step 2; the last is 1"),
        ("points.1-0 = {}", "`1-0` in `points` is not a step"),
        ("points.first = {}", "`first` in `points` is not a step"),
        (
            "points = { 0-1 = {}, 1 = {} }",
            "`points` names step 1 twice",
        ),
    ] {
        let error = bake(&format!("[animations.a]\nframes = [0, 1]\n{line}")).unwrap_err();
        assert!(error.to_string().contains(message), "{line}\n{error}");
    }
}

#[test]
fn a_description_adds_hits_to_aseprite_tags() {
    let toml = b"image = 'a.ase'\n[animations.sway]\nhits.5 = { radius = 3, top = 8 }";
    let sheet = bake_files(&[("a.toml", toml), ("a.ase", &aseprite(&TAGS, None))]).unwrap();
    let radius = |index| {
        Some(
            animation(&sheet, "sway")
                .0
                .hit(sheet.bytes(), index)?
                .radius,
        )
    };
    assert_eq!([4, 5].map(radius), [None, Some(3)]);
}

#[test]
fn a_bare_png_of_odd_squares_is_an_idle_loop_in_the_smallest_sprite() {
    let sheet = bake_files(&[("a.png", &png(&grid(24, 3, 1)))]).unwrap();
    let (_, steps) = animation(&sheet, "idle");
    assert_eq!(steps.len(), 3);
    for (frame, step) in (0..).zip(steps) {
        assert_eq!(step.size, [8, 8]);
        assert_eq!(shown(&sheet, step, 0), expected(frame, [12, 7], false));
    }
}

#[test]
fn magenta_is_transparent_in_an_image_with_no_alpha() {
    let (clear, mut keyed) = (grid(8, 1, 1), grid(8, 1, 1));
    for pixel in keyed.pixels_mut().filter(|pixel| pixel[3] == 0) {
        *pixel = Rgba([255, 0, 255, 255]);
    }
    let [clear, keyed] = [clear, keyed].map(|it| bake_files(&[("a.png", &png(&it))]).unwrap());
    assert_eq!(clear.bytes(), keyed.bytes());
}

#[test]
fn faults_name_the_line_and_the_cause() {
    for (rest, message) in [
        (
            "[animations.a]\nframes = [0, 6]",
            "a.toml:5:14: animation `a`: there is no frame 6",
        ),
        (
            "[animations.a]\nfront = [0]\nframes = [0]",
            "a.toml:4:13: animation `a`: give either `frames` or views",
        ),
        (
            "[animations.a]\nfront = [0]\nback = [0, 1]",
            "every facing needs as many",
        ),
        ("[animations.a]\nframes = []", "`frames` has no frames"),
        (
            "[animations.a]\nframes = [0]\nticks = 0",
            "a.toml:6:9: animation `a`: a step lasts 1 to 255",
        ),
        (
            "[animations.a]\nframes = [0]\nticks = [1, 2]",
            "2 ticks for 1 steps",
        ),
        (
            "[animations.a]\nframes = [0]\nevents = { 1 = 'x' }",
            "there is no step 1",
        ),
        ("[animations.a]\nframe = [0]", "did you mean `frames`?"),
        (
            "[animations.a]\nframes = [0]\nsize = [16, 16]",
            "a.toml:6:8: ",
        ),
        (
            "[animations.a]\nframes = [0]\nsize = [0, 8]",
            "whole number of 0×8 frames",
        ),
        (
            "[animations.a]\nframes = [0]\nanchor = [500, 0]",
            "more than 127 px",
        ),
        (
            "[animations.a]\nimage = 'b.png'",
            "a.toml:5:9: there is no file",
        ),
        (
            "[palettes.p]\n'#ffffff' = '#000000'",
            "a.toml:5:1: no frame has the colour #ffffff",
        ),
        ("[palettes.p]\n'#080000' = 'red'", "`red` is not a colour"),
    ] {
        let error = bake(rest).unwrap_err().to_string();
        assert!(error.contains(message), "{rest}\n{error}");
    }
}

#[test]
fn fifteen_colours_fit_and_a_stray_sixteenth_is_pointed_at() {
    let mut image = grid(8, 15, 1);
    let sheet = bake_files(&[("a.png", &png(&image))]).unwrap();
    assert!(sheet.warnings().is_empty());
    image.put_pixel(41, 3, Rgba([48, 8, 0, 255]));
    let sheet = bake_files(&[("a.png", &png(&image))]).unwrap();
    let warning = "reduced 16 colours to the 15 that a sprite can have: 1 of 121 pixels changed, \
        by at most 1 of 31 levels, where #300800 became #300000 at pixel (41, 3)";
    assert_eq!(sheet.warnings(), [warning]);
}

#[test]
fn the_projects_sheets_bake() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../gfx");
    for name in [
        "kid", "scout", "bruiser", "cursor", "effects", "items", "shadow",
    ] {
        let sheet = bake_sheet(folder.join(format!("{name}.toml"))).unwrap();
        assert!(sheet.inputs().len() > 1, "{name}");
        assert!(
            sheet.warnings().is_empty(),
            "{name}: {:?}",
            sheet.warnings()
        );
    }
}

/// A tag's name, first and last frame, direction and repeats.
type Tag<'a> = (&'a str, u16, u16, u8, u16);

/// Six frames of 8×8 that last 50, 100, … ms, laid out as Aseprite's file specification says.
fn aseprite(tags: &[Tag], pivot: Option<[u16; 2]>) -> Vec<u8> {
    let words = |words: &[u16]| {
        words
            .iter()
            .flat_map(|it| it.to_le_bytes())
            .collect::<Vec<u8>>()
    };
    let text = |text: &str| [words(&[text.len() as u16]), text.into()].concat();
    let sized = |body: Vec<u8>| [words(&[body.len() as u16 + 4, 0]), body].concat();
    let mut file = words(&[0xA5E0, 6, 8, 8, 32, 1, 0, 100]);
    file.resize(124, 0);
    file[30..32].fill(1);
    for frame in 0..6 {
        let mut chunks = Vec::new();
        if frame == 0 {
            chunks.push([words(&[0x2004, 1, 0, 0, 0, 0, 0, 255, 0]), text("art")].concat());
            let mut list = words(&[0x2018, tags.len() as u16, 0, 0, 0, 0]);
            for &(name, from, to, direction, repeats) in tags {
                list.extend(
                    [
                        words(&[from, to]),
                        vec![direction],
                        words(&[repeats, 0, 0, 0, 0, 0]),
                        text(name),
                    ]
                    .concat(),
                );
            }
            chunks.push(list);
            chunks.extend(pivot.map(|[x, y]| {
                let key = words(&[0, 0, 1, 0, 1, 0, 4, 0, 4, 0, x - 1, 0, y - 1, 0]);
                [words(&[0x2022, 1, 0, 2, 0, 0, 0]), text("foot"), key].concat()
            }));
        }
        let pixels = (0..64)
            .flat_map(|n| pixel(frame.into(), n % 8, n / 8))
            .collect();
        chunks.push([words(&[0x2005, 0, 0, 0, 255, 0, 0, 0, 0, 8, 8]), pixels].concat());
        let count = chunks.len() as u16;
        let chunks = chunks.into_iter().flat_map(sized).collect();
        file.extend(sized(
            [
                words(&[0xF1FA, count, 50 * (frame + 1), 0, count, 0]),
                chunks,
            ]
            .concat(),
        ));
    }
    sized(file)
}

const TAGS: [Tag; 5] = [
    ("walk_front", 0, 1, 0, 0),
    ("walk Back", 2, 3, 0, 0),
    ("get_up", 3, 5, 1, 1),
    ("sway", 0, 3, 2, 0),
    ("bounce", 0, 2, 2, 2),
];

#[test]
fn aseprite_tags_become_animations() {
    let sheet = bake_files(&[("a.aseprite", &aseprite(&TAGS, Some([3, 6])))]).unwrap();
    let (walk, steps) = animation(&sheet, "walk");
    assert_eq!((walk.facings, walk.length, walk.looping), (8, 2, 1));
    assert_eq!(shown(&sheet, &steps[1], 0), expected(3, [3, 6], true));
    assert_eq!(shown(&sheet, &steps[8], 0), expected(0, [3, 6], false));
    for (name, looping, frames) in [
        ("get_up", 0, &[5, 4, 3][..]),
        ("sway", 1, &[0, 1, 2, 3, 2, 1]),
        ("bounce", 0, &[0, 1, 2, 1, 0]),
    ] {
        let (animation, steps) = animation(&sheet, name);
        assert_eq!(
            (animation.looping, steps.len()),
            (looping, frames.len()),
            "{name}"
        );
        for (step, &frame) in steps.iter().zip(frames) {
            assert_eq!(shown(&sheet, step, 0), expected(frame, [3, 6], false));
            assert_eq!(u32::from(step.ticks), 3 * (frame + 1));
        }
    }
}

#[test]
fn a_description_adds_events_to_aseprite_tags() {
    let toml = b"image = 'a.ase'\n[animations.walk]\nevents = { 1 = 'step' }";
    let sheet = bake_files(&[("a.toml", toml), ("a.ase", &aseprite(&TAGS, None))]).unwrap();
    let (_, steps) = animation(&sheet, "walk");
    assert_eq!((steps[0].event, steps[1].event), (0, 1));
    assert_eq!(shown(&sheet, &steps[8], 0), expected(0, [4, 7], false));
    assert_eq!(sheet.leak().animations().count(), 4);
}

#[test]
fn a_damaged_aseprite_file_is_an_error_that_names_it() {
    let sound = aseprite(&TAGS, Some([3, 6]));
    for length in (0..sound.len()).step_by(37) {
        let error = bake_files(&[("a.ase", &sound[..length])]).unwrap_err();
        assert!(error.file().ends_with("a.ase"));
    }
    let refused = (4..480).filter(|&at| {
        let mut damaged = sound.clone();
        damaged[at] ^= 2;
        bake_files(&[("a.ase", &damaged)]).is_err()
    });
    assert!(refused.count() > 40);
}
