//! The surface of a set of voxels, as few rectangles, each with a texel for every voxel.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, IVec3};

use super::mesh::{MAX_TRIANGLES, Model, too_many_triangles};
use crate::scene::{Color, Face, Texture, Vertex};

/// A voxel's side in world units, and its height in pixels. Its edges then fall on the 2:1 grid.
const VOXEL: f64 = 2.0;
/// Voxels along the side of a block of the index. No rectangle crosses from one to the next.
const BLOCK: i32 = 16;
/// The most blocks that hold a voxel.
const MAX_BLOCKS: usize = 1 << 14;

type Block = [Option<Color>; (BLOCK * BLOCK * BLOCK) as usize];
type Sheet = [[Option<Color>; BLOCK as usize]; BLOCK as usize];

fn index(at: IVec3) -> usize {
    (at & (BLOCK - 1)).dot(IVec3::new(1, BLOCK, BLOCK * BLOCK)) as usize
}

/// Of two voxels in one place, the later is seen.
pub(super) fn surface(voxels: impl Iterator<Item = (IVec3, Color)>) -> Result<Model, String> {
    let mut blocks: HashMap<[i32; 3], Box<Block>> = HashMap::new();
    for (at, color) in voxels {
        let block = blocks.entry((at & !(BLOCK - 1)).into());
        block.or_insert_with(|| Box::new([None; _]))[index(at)] = Some(color);
        if blocks.len() > MAX_BLOCKS {
            return Err(format!(
                "voxels may lie in at most {MAX_BLOCKS} blocks of {BLOCK}×{BLOCK}×{BLOCK}"
            ));
        }
    }
    // In order, so that a file always bakes to the same bytes.
    let blocks = BTreeMap::from_iter(blocks);
    // All are found before any gets a texture, so that too many are refused quickly.
    let mut found = Vec::new();
    // Nothing is ever seen from below, but undersides give a bridge its headroom.
    let sides = (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]);
    for (&corner, block) in &blocks {
        let corner = IVec3::from(corner);
        for (axis, sign) in sides.clone() {
            let [along, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            let beside = blocks.get(&(corner + along * sign * BLOCK).to_array());
            for depth in 0..BLOCK {
                let next = if (0..BLOCK).contains(&(depth + sign)) {
                    Some(block)
                } else {
                    beside
                };
                let open = |x: usize, y: usize| {
                    let at = along * depth + u * x as i32 + v * y as i32;
                    block[index(at)]
                        .filter(|_| next.is_none_or(|it| it[index(at + along * sign)].is_none()))
                };
                let mut sheet: Sheet = std::array::from_fn(|y| std::array::from_fn(|x| open(x, y)));
                for ([x, y], rows) in rectangles(&mut sheet) {
                    let start =
                        corner + along * (depth + sign.max(0)) + u * x as i32 + v * y as i32;
                    found.push(([start, u, v, along * sign], rows));
                }
            }
        }
        if 2 * found.len() > MAX_TRIANGLES {
            return Err(too_many_triangles());
        }
    }
    Ok(textured(found))
}

/// Faces from rectangles: the corner, two edges' directions and outward direction of each, and its rows.
fn textured(rectangles: Vec<([IVec3; 4], Vec<Vec<Color>>)>) -> Model {
    let mut model = Model {
        names: vec!["voxels".to_owned()],
        ..Model::default()
    };
    let mut textures = HashMap::new();
    for (place, rows) in rectangles {
        let [start, u, v, outward] = place.map(|it| it.as_dvec3());
        let size = DVec2::new(rows[0].len() as f64, rows.len() as f64);
        let texture = *textures.entry(rows).or_insert_with_key(|rows| {
            model.textures.push(bordered(rows));
            model.textures.len() - 1
        });
        let vertex = |at: DVec2| Vertex::new((start + u * at.x + v * at.y) * VOXEL, at + 1.0);
        let corners = [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)].map(vertex);
        model
            .faces
            .push(Face::new(corners.to_vec(), outward, texture));
    }
    model
}

/// Empties a sheet into rectangles: the corner of each, and its rows.
fn rectangles(sheet: &mut Sheet) -> Vec<([usize; 2], Vec<Vec<Color>>)> {
    let mut found = Vec::new();
    for y in 0..sheet.len() {
        while let Some(x) = sheet[y].iter().position(Option::is_some) {
            let width = sheet[y][x..].iter().take_while(|it| it.is_some()).count();
            let take = |row: &mut [Option<Color>; BLOCK as usize]| {
                let colors: Vec<Color> =
                    row[x..x + width].iter().copied().collect::<Option<_>>()?;
                row[x..x + width].fill(None);
                Some(colors)
            };
            found.push(([x, y], sheet[y..].iter_mut().map_while(take).collect()));
        }
    }
    found
}

/// With its edge repeated all round, as a ray through the very edge would otherwise wrap.
fn bordered(rows: &[Vec<Color>]) -> Texture {
    let (width, height) = (rows[0].len() as i32, rows.len() as i32);
    Texture::from_fn(width as u32 + 2, height as u32 + 2, |x, y| {
        Some(rows[(y - 1).clamp(0, height - 1) as usize][(x - 1).clamp(0, width - 1) as usize])
    })
}
