//! Draws a town's tileset, and writes its map.

use std::collections::BTreeMap;
use std::path::PathBuf;

use dimetric_bake::internal::scene::{DVec2, DVec3};
use image::{Rgba, RgbaImage, imageops};

use super::plan::{SIDE, Town};
use super::solids::{Eye, Part, TILE};
use crate::Folder;

/// Empty rows and columns before the town's, where stacked tiles and slices are painted.
const MARGIN: i32 = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outline {
    None,
    /// The outermost pixels are dark.
    Inside,
    /// A dark line is drawn round the solid, which makes it fatter.
    Outside,
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// Of a tile's diamond, in pixels.
    pub width: u32,
    pub sun: [f64; 3],
    /// How far a texel's brightness strays, as a part of it.
    pub grain: f64,
    pub outline: Outline,
    /// Whether layers are raised by offsets, or else painted further back.
    pub offsets: bool,
}

impl Style {
    /// What is seen in a rectangle of the screen, whose corner and size are in tiles' sides.
    fn draw(&self, parts: &[Part], corner: [f64; 2], size: [u32; 2]) -> RgbaImage {
        let (per_unit, sun) = (
            f64::from(self.width) / 2.0 / TILE,
            DVec3::from(self.sun).normalize(),
        );
        let [width, height] = size.map(|it| it * self.width / 2);
        let plain = RgbaImage::from_fn(width, height, |x, y| {
            let at = DVec2::from(corner) * TILE + (DVec2::new(x.into(), y.into()) + 0.5) / per_unit;
            let hits = parts
                .iter()
                .filter_map(|it| Some((it.hit(Eye::FRONT, at)?, it.color)));
            let Some(((z, normal), color)) = hits.max_by(|a, b| a.0.0.total_cmp(&b.0.0)) else {
                return Rgba([0; 4]);
            };
            let texel = (Eye::FRONT.point(at, z) / 2.0 + 99.01).as_uvec3();
            let noise =
                fastrand::Rng::with_seed((texel.x * 7919 + texel.y * 251 + texel.z).into()).f64();
            let light = (0.65 + 0.35 * normal.dot(sun)) * (1.0 - self.grain * noise);
            let [r, g, b] = color.map(|it| (f64::from(it) * light) as u8);
            Rgba([r, g, b, 255])
        });
        RgbaImage::from_fn(width, height, |x, y| {
            let own = *plain.get_pixel(x, y);
            let around = [
                (x + 1, y),
                (x.wrapping_sub(1), y),
                (x, y + 1),
                (x, y.wrapping_sub(1)),
            ];
            let differs = |&(x, y): &(u32, u32)| {
                plain.get_pixel_checked(x, y).map_or(0, |it| it[3]) != own[3]
            };
            let side = if own[3] > 0 {
                Outline::Inside
            } else {
                Outline::Outside
            };
            if self.outline == side && around.iter().any(differs) {
                Rgba([40, 32, 48, 255])
            } else {
                own
            }
        })
    }

    /// Returns the map's path.
    pub fn write(&self, town: &Town, folder: &Folder) -> PathBuf {
        let (mut known, mut images): (Vec<&[Part]>, Vec<RgbaImage>) = (Vec::new(), Vec::new());
        let mut layers: BTreeMap<(i32, i32), BTreeMap<[i32; 2], usize>> = BTreeMap::new();
        for tile in &town.tiles {
            let level = (town.base(tile.storey) / TILE) as i32;
            let [x, y] = tile
                .cell
                .map(|it| MARGIN + it - if self.offsets { 0 } else { level });
            if tile.parts.iter().all(|it| it.max.x <= 2.0 * TILE - 8.0) {
                let id = known
                    .iter()
                    .position(|it| **it == tile.parts)
                    .unwrap_or_else(|| {
                        known.push(&tile.parts);
                        images.push(self.draw(&tile.parts, [-2.0, -3.0], [4, 5]));
                        known.len() - 1
                    });
                layers
                    .entry((tile.storey, 0))
                    .or_default()
                    .insert([x, y], id + 1);
                continue;
            }
            // Squares as wide as a tile, with a layer for each row of them.
            let whole = self.draw(&tile.parts, [-3.0, -7.0], [6, 8]);
            for (row, column) in (0..4).flat_map(|row| (-1..=1).map(move |column| (row, column))) {
                let corner = [column + 1, 3 - row].map(|it| it as u32 * self.width);
                let slice =
                    imageops::crop_imm(&whole, corner[0], corner[1], self.width, self.width)
                        .to_image();
                if slice.pixels().any(|it| it[3] > 0) {
                    known.push(&[]);
                    images.push(slice);
                    let cell = [x - 2 * row + column, y - 2 * row - column];
                    layers
                        .entry((tile.storey, 1 + row))
                        .or_default()
                        .insert(cell, images.len());
                }
            }
        }
        let (width, height, side) = (self.width, self.width / 2, SIDE + 2 * MARGIN);
        let mut map =
            format!(r#"<map orientation="isometric" tilewidth="{width}" tileheight="{height}">"#);
        for (id, image) in images.iter().enumerate() {
            folder.image(&format!("{id}.png"), image);
            // A whole tile's image has room round it, which its offset takes back.
            let [x, y] = if known[id].is_empty() {
                [0, 0]
            } else {
                [-(height as i32), height as i32]
            };
            map += &format!(
                r#"<tileset firstgid="{}"><tileoffset x="{x}" y="{y}"/>"#,
                id + 1
            );
            map += &format!(r#"<tile id="0"><image source="{id}.png"/></tile></tileset>"#);
        }
        for ((storey, _), tiles) in layers {
            let offset = if self.offsets {
                -town.base(storey) / TILE * f64::from(height)
            } else {
                0.0
            };
            let id = |index: i32| {
                tiles
                    .get(&[index % side, index / side])
                    .unwrap_or(&0)
                    .to_string()
            };
            let data = (0..side * side).map(id).collect::<Vec<_>>().join(",");
            map += &format!(r#"<layer width="{side}" height="{side}" offsety="{offset}">"#);
            map += &format!(r#"<data encoding="csv">{data}</data></layer>"#);
        }
        folder.write("town.tmx", map + "</map>")
    }
}
