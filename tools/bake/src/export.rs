//! A scene as OBJ, MTL and one atlas, with its light baked in, for Blender and its like.
//!
//! A cell is one unit, y is up, x is east and z is south. Switches are in their first states.
//! Comments keep what the importer needs to give the same picture back.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3, UVec2};
use image::{ImageOutputFormat, RgbaImage};

use crate::geometry::{Linear, bounds};
use crate::render::lamps::{lamp_maps, lit};
use crate::render::light::{LightMap, light_maps};
use crate::scene::{CELL, Color, Face, Scene, Z_SCALE, rgba};
use crate::{Error, Result};

/// The most texels along a side of one face's picture; a larger one is scaled down.
const LARGEST: f64 = 1024.0;
/// How far a face with holes is lifted, so that one laid on a wall does not flicker in it.
const LIFT: f64 = 0.02;

/// One face's picture.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Tile {
    size: UVec2,
    texels: Vec<Option<Color>>,
}

/// A face's lit picture with a texel to spare all round, and where its corners are in that.
fn tile(scene: &Scene, face: &Face, [sun, lamps]: [&LightMap; 2]) -> (Tile, Vec<DVec2>) {
    let texture = &scene.textures[face.texture];
    let uvs: Vec<DVec2> = face.vertices.iter().map(|vertex| vertex.uv).collect();
    let (min, max) = bounds(uvs.iter().copied());
    let scale = (LARGEST / (max - min)).min(DVec2::ONE);
    let corner = (min * scale).floor() - 1.0;
    let size = ((max * scale).ceil() + 1.0 - corner).as_uvec2();
    let position = Linear::through(&uvs, |i| face.vertices[i].position);
    let texel = |index: u32| {
        let uv = (corner + UVec2::new(index % size.x, index / size.x).as_dvec2() + 0.5) / scale;
        let at = position.map_or(face.vertices[0].position, |it| it.at(uv));
        let relight = (texture.notes.get(texture.index(uv))).map_or(0, |note| note.relight);
        let level = sun.level(at) + relight;
        Some(lit(
            texture.sample(uv, 0)?,
            level,
            lamps.level(at),
            &scene.light,
        ))
    };
    let texels = (0..size.element_product()).map(texel).collect();
    let corners = uvs.iter().map(|uv| uv * scale - corner);
    (Tile { size, texels }, corners.collect())
}

/// Lays tiles in shelves, tallest first, and returns where each went.
fn atlas(tiles: &[Tile]) -> (RgbaImage, Vec<UVec2>) {
    let area: f64 = tiles.iter().map(|tile| tile.texels.len() as f64).sum();
    let widest = tiles.iter().map(|tile| tile.size.x).max().unwrap_or(1);
    let width = widest.max(area.sqrt() as u32).next_power_of_two();
    let mut order: Vec<usize> = (0..tiles.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(tiles[index].size.y));
    let (mut places, mut next, mut height) = (vec![UVec2::ZERO; tiles.len()], UVec2::ZERO, 1);
    for index in order {
        let size = tiles[index].size;
        if next.x + size.x > width {
            next = UVec2::new(0, height);
        }
        places[index] = next;
        (next.x, height) = (next.x + size.x, height.max(next.y + size.y));
    }
    let mut image = RgbaImage::new(width, height);
    for (tile, place) in tiles.iter().zip(&places) {
        for (&texel, index) in tile.texels.iter().zip(0..) {
            let (x, y) = (index % tile.size.x, index / tile.size.x);
            image.put_pixel(place.x + x, place.y + y, rgba(texel));
        }
    }
    (image, places)
}

/// The three files of a model at `obj`, by name. The MTL and the atlas lie beside it, the atlas as
/// `NAME-atlas.png` so that it cannot take the place of a painting called `NAME.png`.
pub fn files(scene: &Scene, obj: &Path) -> Result<[(PathBuf, Vec<u8>); 3]> {
    let light = light_maps(scene, |face| face.lit);
    let (mut tiles, mut numbers, mut faces) = (Vec::new(), HashMap::new(), Vec::new());
    for ((face, sun), lamps) in scene.faces.iter().zip(&light).zip(&lamp_maps(scene)) {
        if face.state.is_some_and(|it| it.state != 0) {
            continue;
        }
        // The two sides of a face are in different light, so each becomes a face of its own.
        let mut back = face.clone();
        back.vertices.reverse();
        let sides = [face.clone(), back].into_iter().zip(sun.iter().zip(lamps));
        for (face, light) in sides.take(1 + usize::from(face.two_sided)) {
            let (tile, corners) = tile(scene, &face, light.into());
            let number = *numbers.entry(tile).or_insert_with_key(|tile| {
                tiles.push(tile.clone());
                tiles.len() - 1
            });
            faces.push((face, number, corners));
        }
    }
    let (image, places) = atlas(&tiles);
    let size = DVec2::new(image.width().into(), image.height().into());

    // OBJ parts names at spaces.
    let word = |name: &str| name.replace(char::is_whitespace, "_");
    let stem = word(&obj.file_stem().unwrap_or_default().to_string_lossy());
    let (mtl_name, atlas_name) = (format!("{stem}.mtl"), format!("{stem}-atlas.png"));
    let (width, depth) = (scene.grid.width(), scene.grid.depth());
    let mut lines = vec![format!("#dimetric map {width} {depth}\nmtllib {mtl_name}")];
    let (mut object, mut remark, mut written) = (None, "#dimetric faces 0".to_owned(), 0);
    for (face, tile, corners) in faces {
        let name = &scene.pieces[face.piece].name;
        if object.replace(name) != Some(name) {
            lines.push(format!("o {}\nusemtl atlas", word(name)));
        }
        let has_holes = tiles[tile].texels.contains(&None);
        let layers = u8::from(has_holes || face.two_sided) + u8::from(face.is_lining);
        let lift = LIFT * f64::from(layers);
        let outline = face.outline.map(|number| {
            let [r, g, b] = scene.outlines[number].to_rgb8();
            format!(" {number} #{r:02x}{g:02x}{b:02x}")
        });
        let kind = if face.is_lining { "linings" } else { "faces" };
        let next = format!("#dimetric {kind} {lift}{}", outline.unwrap_or_default());
        if next != remark {
            lines.push(next.clone());
            remark = next;
        }
        let lift = face.plane().normal * lift;
        for (at, corner) in face.positions().zip(corners) {
            let at = (at + lift) * DVec3::new(1.0, 1.0, Z_SCALE) / CELL;
            let uv = (places[tile].as_dvec2() + corner) / size;
            lines.push(format!("v {:.10} {:.10} {:.10}", at.x, at.z, at.y));
            lines.push(format!("vt {:.12} {:.12}", uv.x, 1.0 - uv.y));
        }
        // Swapping y and z turned the face inside out.
        let indices = (written + 1..=written + face.vertices.len()).rev();
        let indices: String = indices.map(|index| format!(" {index}/{index}")).collect();
        lines.push(format!("f{indices}"));
        written += face.vertices.len();
    }
    let material = format!(
        "newmtl atlas\nKd 1 1 1\nKs 0 0 0\nillum 1\nmap_Kd {atlas_name}\nmap_d {atlas_name}\n"
    );
    let (atlas_path, mut png) = (
        obj.with_file_name(atlas_name),
        std::io::Cursor::new(Vec::new()),
    );
    (image.write_to(&mut png, ImageOutputFormat::Png))
        .map_err(|error| Error::new(&atlas_path, format!("cannot encode it: {error}")))?;
    Ok([
        (obj.to_owned(), (lines.join("\n") + "\n").into_bytes()),
        (obj.with_file_name(mtl_name), material.into_bytes()),
        (atlas_path, png.into_inner()),
    ])
}
