//! Builds a view's mask index: for each 32×32 px square, a mask for each piece seen in it.

use super::relief::height;
use crate::geometry::Camera;
use crate::render::{self, Picture};
use crate::scene::{Piece, Scene};
use dimetric::internal::format::{BUCKET_SIZE, Bucket, Mask};
use dimetric::space::{Projection, ViewPos};
use glam::{DVec2, DVec3};

#[derive(Default)]
pub(super) struct MaskIndex {
    pub buckets: Vec<Bucket>,
    pub masks: Vec<Mask>,
}

/// What has been seen of one piece in one square.
struct Sighting {
    piece: usize,
    mask: Mask,
    top: u32,
    columns: [u32; 2],
    rows: [u32; 2],
}

/// `views` are that of the whole map, and then those from inside its cutaways.
pub(super) fn index(scene: &Scene, projection: Projection, views: &[render::View]) -> MaskIndex {
    let (fixed, camera) = (&views[0].picture, Camera::new(projection));
    let mut index = MaskIndex::default();
    let mut sightings = Vec::new();
    for top in (0..fixed.height as i32).step_by(BUCKET_SIZE as usize) {
        for left in (0..fixed.width as i32).step_by(BUCKET_SIZE as usize) {
            let corner = ViewPos::new(fixed.origin.x + left, fixed.origin.y + top);
            // Every cutaway and every state of every switch, so that the masks hold however they stand.
            for view in views {
                for picture in view
                    .layers
                    .iter()
                    .map(|layer| &layer.picture)
                    .chain([&view.picture])
                {
                    survey(scene, camera, picture, corner, &mut sightings);
                }
            }
            sightings.sort_by_key(|seen| (std::cmp::Reverse(seen.top), seen.piece));
            let highest = sightings.first().map_or(0, |seen| seen.top);
            index
                .buckets
                .push(Bucket::new(index.masks.len() as u32, highest));
            let count = sightings.len();
            index
                .masks
                .extend(sightings.drain(..).zip(1..).map(|(seen, number)| Mask {
                    area: Mask::pack_area(seen.top, number == count, seen.columns, seen.rows),
                    ..seen.mask
                }));
        }
    }
    index
}

/// Grows `sightings` to take in every raised pixel of `picture` in the square at `corner`.
fn survey(
    scene: &Scene,
    camera: Camera,
    picture: &Picture,
    corner: ViewPos,
    sightings: &mut Vec<Sighting>,
) {
    let overlap = |square: i32, start: i32, length: usize| {
        square.max(start)..(square + BUCKET_SIZE).min(start + length as i32)
    };
    let mut current = 0;
    for y in overlap(corner.y, picture.origin.y, picture.height) {
        for x in overlap(corner.x, picture.origin.x, picture.width) {
            let Some(pixel) = picture.at(ViewPos::new(x, y)) else {
                continue;
            };
            let z = height(pixel);
            if z == 0 {
                continue;
            }
            let piece = scene.faces[pixel.face as usize].piece;
            let (column, row) = ((x - corner.x) as u32, (y - corner.y) as u32);
            if sightings
                .get(current)
                .is_none_or(|seen| seen.piece != piece)
            {
                let known = sightings.iter().position(|seen| seen.piece == piece);
                current = known.unwrap_or_else(|| {
                    sightings.push(Sighting {
                        piece,
                        mask: diamond(&scene.pieces[piece], camera),
                        top: 0,
                        columns: [column; 2],
                        rows: [row; 2],
                    });
                    sightings.len() - 1
                });
            }
            let seen = &mut sightings[current];
            seen.top = seen.top.max(z.into());
            seen.columns = [seen.columns[0].min(column), seen.columns[1].max(column)];
            seen.rows = [seen.rows[0].min(row), seen.rows[1].max(row)];
            reach(&mut seen.mask, x, y + i32::from(z));
        }
    }
}

/// Pushes the diamond forward until it reaches a pixel that rounding has left in front of it.
fn reach(mask: &mut Mask, x: i32, depth: i32) {
    while !mask.reaches(x, x, depth) {
        let across = x - i32::from(mask.front[0]);
        // No push brings a side that is seen edge on any further across.
        match mask.sides {
            [0, 1..=255, ..] if across < -1 => mask.sides[0] = 1,
            [.., 0, 1..=255] if across > 0 => mask.sides[2] = 1,
            _ => mask.front[1] += 1,
        }
    }
}

/// The footprint of a piece's box, with no area yet.
fn diamond(piece: &Piece, camera: Camera) -> Mask {
    let (along_x, along_y) = (camera.project(DVec3::X), camera.project(DVec3::Y));
    // On each axis: the end that is nearer to the camera, and the way back from it.
    let nearer = |axis: DVec2, min: f64, max: f64| match axis.y >= 0.0 {
        true => (max, -axis, max - min),
        false => (min, axis, max - min),
    };
    let (x, back_x, length_x) = nearer(along_x, piece.min.x, piece.max.x);
    let (y, back_y, length_y) = nearer(along_y, piece.min.y, piece.max.y);
    let front = camera.project(DVec3::new(x, y, 0.0)).round();
    let mut edges = [back_x * length_x, back_y * length_y];
    if back_x.x > back_y.x {
        edges.reverse();
    }
    let [left, right] = edges.map(|edge| edge.abs().round());
    Mask {
        area: 0,
        front: [front.x as i16, front.y as i16],
        sides: [left.x, left.y, right.x, right.y].map(|length| length as u8),
        bottom: piece.min.z.round() as u32,
    }
}
