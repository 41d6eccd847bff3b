//! From dock 0 a Tiled map is the picture that Tiled draws.

use std::collections::BTreeMap;

use dimetric::space::{Dock, Projection};
use dimetric_bake::internal::import::{Files, load_with};
use dimetric_bake::internal::render::{Renderer, Style};
use dimetric_bake::internal::scene::{Color, Scene};
use dimetric_bake::{Options, bake_map};
use image::{RgbaImage, imageops};

use crate::kit::{self, *};
use crate::{Folder, Pixels, assert_says, cropped, differences, pixels};

const MIRROR: u32 = 1 << 31;
const UPEND: u32 = 1 << 30;
const TRANSPOSE: u32 = 1 << 29;

const GROUND: [[u32; 5]; 4] = [
    [BLOCK, TUFTED, BLOCK, SLAB, FLOOR],
    [BLOCK, BLOCK, RAMP_WEST, FLOOR, FLOOR],
    [STAIRS_NORTH, RAMP_WEST | MIRROR, FLOOR, FLOOR, FLOOR],
    [FLOOR, FLOOR, FLOOR, FLOOR, TUFTED | MIRROR],
];
const THINGS: [[u32; 5]; 4] = [
    [TREE, 0, 0, 0, WALL],
    [0, 0, 0, TREE | MIRROR, 0],
    [0, 0, HUT[0], HUT[1], 0],
    [WALL | UPEND, RAMP_NORTH | TRANSPOSE | MIRROR, 0, 0, 0],
];

/// Paints tiles one over another, in floating point.
#[derive(Default)]
struct Canvas(BTreeMap<(i32, i32), [f64; 4]>);

impl Canvas {
    /// `corner` gives the bottom-left corner of the tile in a column and a row.
    fn paint<const W: usize>(
        &mut self,
        rows: &[[u32; W]],
        scale: u32,
        tint: [f64; 4],
        corner: impl Fn(i32, i32) -> (i32, i32),
    ) {
        let places = (0..rows.len()).flat_map(|y| (0..W).map(move |x| (x, y)));
        let mut tiles: Vec<_> = places
            .map(|(x, y)| (corner(x as i32, y as i32), rows[y][x]))
            .collect();
        tiles.sort_by_key(|&((x, y), _)| (y, x));
        for ((left, bottom), id) in tiles.into_iter().filter(|it| it.1 != 0) {
            let mut image = kit::tile(id & 0xff, scale);
            if id & TRANSPOSE != 0 {
                image = imageops::flip_horizontal(&imageops::rotate90(&image));
            }
            if id & MIRROR != 0 {
                image = imageops::flip_horizontal(&image);
            }
            if id & UPEND != 0 {
                image = imageops::flip_vertical(&image);
            }
            self.stamp(&image, left, bottom - image.height() as i32, tint);
        }
    }

    fn stamp(&mut self, image: &RgbaImage, left: i32, top: i32, tint: [f64; 4]) {
        for (x, y, pixel) in image.enumerate_pixels().filter(|it| it.2[3] > 0) {
            let alpha = f64::from(pixel[3]) / 255.0 * tint[3];
            let below = self.0.entry((left + x as i32, top + y as i32)).or_default();
            for channel in 0..4 {
                let own = if channel == 3 {
                    1.0
                } else {
                    f64::from(pixel[channel]) * tint[channel]
                };
                below[channel] = own * alpha + below[channel] * (1.0 - alpha);
            }
        }
    }

    /// Fails unless dock 0 has each opaque pixel, and nothing where there is no paint. Blending in
    /// bytes may differ by one in 255, and so by a step of the console's colours.
    #[track_caller]
    fn assert_equals(&self, scene: &Scene) {
        let opaque = self.0.iter().filter(|it| it.1[3] > 0.999);
        let wanted: Vec<_> = opaque.map(|(at, paint)| (*at, *paint)).collect();
        let (left, top) = (
            wanted.iter().map(|it| it.0.0).min(),
            wanted.iter().map(|it| it.0.1).min(),
        );
        let found: Pixels = pixels(scene, 0);
        let (left, top) = (left.unwrap(), top.unwrap());
        for ((x, y), paint) in &wanted {
            let channels = found[&(x - left, y - top)].channels();
            for (found, wanted) in channels.into_iter().zip(paint) {
                let slack = if wanted.fract() == 0.0 { 0.0 } else { 1.5 };
                let range = (wanted - slack) as u8 >> 3..=(wanted + slack) as u8 >> 3;
                assert!(
                    range.contains(&found),
                    "({x}, {y}) is {channels:?}, not {paint:?}"
                );
            }
        }
        assert!(
            found
                .keys()
                .all(|(x, y)| self.0.contains_key(&(x + left, y + top)))
        );
    }
}

fn diamond(scale: i32, [dx, dy]: [i32; 2]) -> impl Fn(i32, i32) -> (i32, i32) {
    move |x, y| ((x - y) * 16 * scale + dx, (x + y) * 8 * scale + dy)
}

#[test]
fn every_shape_flip_and_stray_pixel_is_where_tiled_draws_it() {
    let scene = Folder::new().load("a.tmx", map(&(layer("", &GROUND) + &layer("", &THINGS))));
    let mut canvas = Canvas::default();
    canvas.paint(&GROUND, 1, [1.0; 4], diamond(1, [0, 0]));
    canvas.paint(&THINGS, 1, [1.0; 4], diamond(1, [0, 0]));
    canvas.assert_equals(&scene);
}

#[test]
fn any_heap_of_tiles_is_drawn_as_tiled_draws_it() {
    let (folder, mut random) = (Folder::new(), crate::damage::Random(7));
    for _ in 0..12 {
        let (mut canvas, mut layers) = (Canvas::default(), String::new());
        for _ in 0..3 {
            let ids = [
                0,
                0,
                0,
                FLOOR,
                BLOCK,
                SLAB,
                RAMP_NORTH,
                STAIRS_NORTH,
                WALL,
                TREE,
                TUFTED,
                HUT[0],
                HUT[1],
            ];
            let mut id = |_| ids[random.below(ids.len())];
            let rows: [[u32; 4]; 4] = std::array::from_fn(|_| std::array::from_fn(&mut id));
            let [x, y] = [[0, 0], [0, 0], [0, -16], [5, -3]][random.below(4)];
            layers += &layer(&format!(r#"offsetx="{x}" offsety="{y}""#), &rows);
            canvas.paint(&rows, 1, [1.0; 4], diamond(1, [x, y]));
        }
        canvas.assert_equals(&folder.load("a.tmx", map(&layers)));
    }
}

#[test]
fn groups_offsets_opacity_and_tints_add_up_and_hidden_layers_are_left_out() {
    let (floor, glass) = ([[FLOOR; 6]; 6], [[0, 0, 0], [0, 0, 0], [0, WATER, BLOCK]]);
    let layers = [
        layer("", &floor),
        r##"<group offsetx="3" offsety="-9" opacity="0.8" tintcolor="#ff80ff">"##.to_owned(),
        layer(r#"offsetx="4" offsety="20" opacity="0.5""#, &glass),
        r#"</group><group visible="0">"#.to_owned(),
        layer(r#"name="draft""#, &GROUND),
        r#"</group><imagelayer name="clouds"/>"#.to_owned(),
    ];
    let scene = Folder::new().load("a.tmx", map(&layers.concat()));
    let mut canvas = Canvas::default();
    canvas.paint(&floor, 1, [1.0; 4], diamond(1, [0, 0]));
    canvas.paint(
        &glass,
        1,
        [1.0, 128.0 / 255.0, 1.0, 0.4],
        diamond(1, [7, 11]),
    );
    canvas.assert_equals(&scene);
    assert_says(&scene.warnings.join("\n"), "hidden layer \"draft\"");
    assert_says(&scene.warnings.join("\n"), "image layer \"clouds\"");
}

#[test]
fn a_tile_offset_moves_only_its_own_tileset() {
    let sunk = tileset(r#"<tileoffset x="-3" y="6"/>"#).replace("gid=\"1\"", "gid=\"101\"");
    let (floor, tree) = ([[FLOOR; 3]; 3], [[0, 0], [0, TREE]]);
    let layers = layer("", &floor) + &layer("", &[[0, 0], [0, TREE + 100]]);
    let mut canvas = Canvas::default();
    canvas.paint(&floor, 1, [1.0; 4], diamond(1, [0, 0]));
    canvas.paint(&tree, 1, [1.0; 4], diamond(1, [-3, 6]));
    canvas.assert_equals(&Folder::new().load("a.tmx", map_of(&(tileset("") + &sunk), &layers)));
}

#[test]
fn staggered_maps_shift_odd_or_even_rows_or_columns() {
    for (axis, index) in [("y", "odd"), ("y", "even"), ("x", "odd"), ("x", "even")] {
        let stagger = format!(r#""staggered" staggeraxis="{axis}" staggerindex="{index}""#);
        let source = map(&layer("", &GROUND)).replace("\"isometric\"", &stagger);
        let shifted = |line: i32| i32::from((line % 2 == 1) == (index == "odd"));
        let mut canvas = Canvas::default();
        canvas.paint(&GROUND, 1, [1.0; 4], |x, y| match axis {
            "y" => (32 * x + 16 * shifted(y), 8 * y),
            _ => (16 * x, 16 * y + 8 * shifted(x)),
        });
        let scene = Folder::new().load("a.tmx", source);
        canvas.assert_equals(&scene);
        let cells = scene
            .grid
            .cells()
            .iter()
            .filter(|cell| cell.ground.is_some());
        assert_eq!(cells.count(), 20, "{axis} {index}");
    }
}

#[test]
fn large_tiles_are_scaled_to_a_cell_or_kept_on_four() {
    let folder = Folder::new();
    folder.image("kit.png", &kit::sheet(2));
    let source = map(&(layer("", &GROUND) + &layer("", &THINGS)));
    let sizes = [
        ("width=\"32\"", "width=\"64\""),
        ("t=\"16\"", "t=\"32\""),
        ("\"48\"", "\"96\""),
    ];
    let source = sizes
        .iter()
        .fold(source, |text, (from, to)| text.replace(from, to));
    let options = Options::default().cells_per_tile(2);
    let kept = load_with(
        &folder.write("a.tmx", &source),
        &options,
        &mut Files::default(),
    )
    .unwrap();
    let mut canvas = Canvas::default();
    canvas.paint(&GROUND, 2, [1.0; 4], diamond(2, [0, 0]));
    canvas.paint(&THINGS, 2, [1.0; 4], diamond(2, [0, 0]));
    canvas.assert_equals(&kept);

    let scaled = folder.load("a.tmx", source);
    assert_says(&scaled.warnings.join("\n"), "`--cells-per-tile 2` keeps");
    let ratio = pixels(&kept, 0).len() as f64 / pixels(&scaled, 0).len() as f64;
    assert!((3.9..4.1).contains(&ratio), "{ratio}");
    assert_eq!(kept.grid.width(), 2 * scaled.grid.width());
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_time() {
    let folder = Folder::new();
    let frames = r#"<frame tileid="1" duration="200"/><frame tileid="9" duration="100"/>"#;
    let animated = tileset(&format!(
        r#"<tile id="1"><animation>{frames}</animation></tile>"#
    ));
    let floors = layer("", &[[FLOOR; 3]; 3]);
    let with = |id: u32| floors.clone() + &layer("", &[[0; 3], [0; 3], [0, 0, id]]);
    let scene = folder.load("a.tmx", map_of(&animated, &with(BLOCK)));
    assert_eq!((scene.clock.phases, scene.clock.ticks), (3, 6));
    let renderer = Renderer::new(&scene);
    let picture = renderer
        .render(Projection::dock(Dock::ALL[0]), Style::Lit)
        .flattened();
    for (phase, id) in [BLOCK, BLOCK, TUFTED].into_iter().enumerate() {
        let color = |ink: u16| renderer.inks()[usize::from(ink)][phase];
        let shown = cropped(
            picture
                .pixels()
                .map(|(at, it)| ((at.x, at.y), color(it.ink)))
                .collect(),
        );
        assert_eq!(
            differences(&shown, &pixels(&folder.load("b.tmx", map(&with(id))), 0)),
            0
        );
    }
}

#[test]
fn too_many_colours_are_reduced_with_a_report() {
    let folder = Folder::new();
    let mut sheet = kit::sheet(1);
    for (x, y, pixel) in sheet.enumerate_pixels_mut() {
        let [r, g, b] = Color((x * 37 + y * 1021) as u16).to_rgb8();
        pixel.0 = [r, g, b, pixel[3]];
    }
    folder.image("kit.png", &sheet);
    let path = folder.write("a.tmx", map(&layer("", &[[BLOCK, SLAB]])));
    let baked = bake_map(path, &Options::default().turn_steps(0)).unwrap();
    assert_says(&baked.warnings().join("\n"), "colours");
}
