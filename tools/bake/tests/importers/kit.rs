//! A small tileset, drawn by casting rays at heights, and TMX around it.

use image::{Rgba, RgbaImage};

use crate::Folder;

pub const FLOOR: u32 = 1;
pub const BLOCK: u32 = 2;
pub const SLAB: u32 = 3;
pub const RAMP_NORTH: u32 = 4;
pub const RAMP_WEST: u32 = 5;
pub const STAIRS_NORTH: u32 = 6;
pub const WALL: u32 = 7;
pub const TREE: u32 = 8;
/// A translucent blue slab.
pub const WATER: u32 = 9;
/// A block with a tuft that sticks out of its top.
pub const TUFTED: u32 = 10;
/// A hut two tiles long, in strips that go at (0, 0) and (1, 0).
pub const HUT: [u32; 2] = [11, 12];
pub const COUNT: u32 = 12;

/// The colour at a point of a tile's picture, measured from the top vertex of its diamond.
fn pixel(tile: u32, sx: f64, sy: f64) -> Option<[u8; 4]> {
    let speckle = ((sx + 32.0) as u8 % 3 + (sy + 64.0) as u8 % 2) * 8;
    let shade = |face: u8| {
        [
            tile as u8 * 16 + speckle,
            200 - face * 48,
            40 + speckle,
            255,
        ]
    };
    if tile == TREE {
        let (crown, trunk) = (
            sx.hypot(sy + 20.0) < 11.0,
            sx.abs() < 2.0 && (-12.0..9.0).contains(&sy),
        );
        let shadow = (sx - 6.0).hypot(2.0 * (sy - 8.0)) < 7.0;
        return (crown || trunk)
            .then(|| shade(u8::from(!crown)))
            .or(shadow.then_some([0, 0, 0, 128]));
    } else if tile == TUFTED && (5.0..8.0).contains(&sx) && (-19.0..-8.0).contains(&sy) {
        return Some([240, 240, 80, 255]);
    }
    let (from, to) = match tile {
        _ if tile == HUT[0] && sx > 0.0 => return None,
        _ if tile == HUT[0] => (0.0, 32.0),
        _ if tile == HUT[1] => (-16.0, 16.0),
        _ => (0.0, 16.0),
    };
    let height = |x: f64, y: f64| match tile {
        _ if !(from..to).contains(&x) || !(0.0..16.0).contains(&y) => -1.0,
        FLOOR => 0.0,
        SLAB | WATER => 8.0,
        RAMP_NORTH => 16.0 - y,
        RAMP_WEST => 16.0 - x,
        STAIRS_NORTH => 16.0 - (y / 4.0).floor() * 4.0,
        WALL if y > 4.0 => -1.0,
        WALL => 28.0,
        _ if HUT.contains(&tile) => 24.0 - (y - 8.0).abs(),
        _ => 16.0,
    };
    (0..=32 * 8)
        .rev()
        .map(|eighths| f64::from(eighths) / 8.0)
        .find_map(|z| {
            let (x, y) = (sy + z + sx / 2.0, sy + z - sx / 2.0);
            let face = if height(x, y) - z < 0.3 {
                0
            } else {
                1 + u8::from(x > to - 0.2)
            };
            (height(x, y) >= z).then(|| {
                if tile == WATER {
                    [32, 96, 224, 160]
                } else {
                    shade(face)
                }
            })
        })
}

/// One tile, 32×48 px at a `scale` of 1.
pub fn tile(tile: u32, scale: u32) -> RgbaImage {
    RgbaImage::from_fn(32 * scale, 48 * scale, |x, y| {
        let [x, y] = [x, y].map(|at| (f64::from(at) + 0.5) / f64::from(scale));
        Rgba(pixel(tile, x - 16.0, y - 32.0).unwrap_or_default())
    })
}

/// All of them, four in a row.
pub fn sheet(scale: u32) -> RgbaImage {
    let mut sheet = RgbaImage::new(128 * scale, 144 * scale);
    for index in 0..COUNT {
        let (x, y) = (index % 4 * 32 * scale, index / 4 * 48 * scale);
        image::imageops::replace(&mut sheet, &tile(index + 1, scale), x.into(), y.into());
    }
    sheet
}

/// An embedded tileset with `extra` inside it.
pub fn tileset(extra: &str) -> String {
    let size = r#"tilewidth="32" tileheight="48""#;
    format!(r#"<tileset firstgid="1" name="kit" {size}><image source="kit.png"/>{extra}</tileset>"#)
}

pub fn csv(ids: &[u32]) -> String {
    ids.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

/// A layer with `extra` inside it.
pub fn layer_with<const W: usize>(attributes: &str, extra: &str, rows: &[[u32; W]]) -> String {
    let (height, data) = (rows.len(), csv(rows.as_flattened()));
    let data = format!(r#"<data encoding="csv">{data}</data>"#);
    format!("<layer width=\"{W}\" height=\"{height}\" {attributes}>{extra}{data}</layer>\n")
}

pub fn layer<const W: usize>(attributes: &str, rows: &[[u32; W]]) -> String {
    layer_with(attributes, "", rows)
}

pub fn property(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

/// An isometric map of 32×16 tiles.
pub fn map_of(tileset: &str, layers: &str) -> String {
    let grid = r#"orientation="isometric" tilewidth="32" tileheight="16""#;
    format!("<?xml version=\"1.0\"?>\n<map {grid}>\n{tileset}\n{layers}</map>\n")
}

pub fn map(layers: &str) -> String {
    map_of(&tileset(""), layers)
}

/// The colour at a point of a tile's picture, measured from the top vertex of its diamond.
pub type Brush<'a> = &'a dyn Fn(f64, f64) -> Option<[u8; 4]>;

/// Saves the kit's sheet with some tiles drawn anew.
pub fn redraw(folder: &Folder, tiles: &[(u32, Brush)]) {
    let mut sheet = sheet(1);
    for (id, color) in tiles {
        let pixel =
            |x: u32, y: u32| color(f64::from(x) - 15.5, f64::from(y) - 31.5).unwrap_or_default();
        let tile = RgbaImage::from_fn(32, 48, |x, y| Rgba(pixel(x, y)));
        image::imageops::replace(
            &mut sheet,
            &tile,
            ((id - 1) % 4 * 32).into(),
            ((id - 1) / 4 * 48).into(),
        );
    }
    folder.image("kit.png", &sheet);
}
