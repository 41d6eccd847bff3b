//! What is taken away so that the inside of a building can be seen.

use super::{Face, Piece, Scene};
use crate::geometry::{Camera, bounds_3d, encloses};
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;

/// The height of what is left of a wall that is cut down, in pixels.
pub(crate) const STUB: f64 = 6.0;
/// The thickness of an upper floor, in pixels.
pub(crate) const SLAB: f64 = 4.0;
/// No part of a room's walls is as far from their line, in world units.
pub(crate) const WALL_REACH: f64 = 2.75;

/// The map as it looks from inside one storey of a building.
#[derive(Clone, Debug, PartialEq)]
pub struct Cutaway {
    /// The building's name, which may be empty.
    pub name: String,
    /// From 0.
    pub storey: u8,
    /// The least and the greatest corner of each room, from its floor to the next.
    pub rooms: Vec<[DVec3; 2]>,
    /// The pieces of its roofs, which may hang below their eaves.
    pub(crate) roofs: Vec<usize>,
}

/// Whether a point is over a room's floor, or within `margin` of that.
pub(crate) fn is_over([min, max]: &[DVec3; 2], at: DVec2, margin: f64) -> bool {
    at.cmpgt(min.truncate() - margin).all() && at.cmplt(max.truncate() + margin).all()
}

/// Whether a point of a face is in a room, and so not on its outside or on the floor above.
pub(crate) fn is_in(room: &[DVec3; 2], at: DVec3) -> bool {
    is_over(room, at.truncate(), -1.0) && (room[0].z - 0.01..room[1].z - SLAB).contains(&at.z)
}

impl Piece {
    pub(crate) fn middle(&self) -> DVec2 {
        (self.min + self.max).truncate() / 2.0
    }

    /// Points of a floor at height `z` that it stands in front of, from its middle away.
    pub(super) fn hides(&self, z: f64, camera: Camera) -> impl Iterator<Item = DVec2> + use<> {
        let (middle, away) = (self.middle(), -camera.ray().truncate());
        let heights = (1..(self.max.z - z) as i32).step_by(2);
        heights.map(move |height| middle + away * f64::from(height))
    }
}

impl Scene {
    /// For each piece, whether it is taken away from this angle: from inside a cutaway, or outside.
    pub(crate) fn cut_away(&self, cutaway: Option<&Cutaway>, camera: Camera) -> Vec<bool> {
        let mut hidden = vec![false; self.pieces.len()];
        for piece in self.indoors.near_walls(&self.pieces, camera) {
            hidden[piece] = true;
        }
        let Some(cutaway) = cutaway else {
            return hidden;
        };
        cutaway.roofs.iter().for_each(|&piece| hidden[piece] = true);
        for room @ [floor, ceiling] in &cutaway.rooms {
            let is_own = |piece: &Piece| is_over(room, piece.middle(), WALL_REACH);
            for (piece, hidden) in self.pieces.iter().zip(&mut hidden) {
                *hidden |= is_own(piece) && piece.min.z >= ceiling.z - SLAB - 0.01;
            }
            for &wall in &self.walls {
                let piece = &self.pieces[wall];
                let is_near = || {
                    piece
                        .hides(floor.z, camera)
                        .any(|at| cutaway.rooms.iter().any(|it| is_over(it, at, -0.01)))
                };
                hidden[wall] |= is_own(piece) && piece.min.z > floor.z && is_near();
            }
        }
        hidden
    }

    /// The room that a point of a face is in, as far as light goes. The tops of its walls count.
    pub(crate) fn room_round(&self, at: DVec3, normal: DVec3) -> Option<&[DVec3; 2]> {
        let margin = if normal.z > 0.99 { WALL_REACH } else { 0.0 };
        let rooms = self.cutaways.iter().flat_map(|it| &it.rooms);
        // From the top down, so that an upper floor belongs to the storey that it carries.
        rooms.rev().find(|room| {
            is_over(room, at.truncate(), margin)
                && (room[0].z - 0.01..room[1].z + 0.01).contains(&at.z)
        })
    }

    /// The rooms that are closed when the map is seen from inside `cutaway`, or from outside. What
    /// shows of them through a door or down a stairwell is dark.
    pub(crate) fn closed_rooms(&self, cutaway: Option<&Cutaway>) -> Vec<[DVec3; 2]> {
        let all = || {
            self.cutaways
                .iter()
                .flat_map(|it| it.rooms.iter().map(move |room| (it, room)))
        };
        let open = cutaway.map_or(&[][..], |it| &it.rooms);
        // The storeys above an open room are gone, but the stairs that reach up to them are not.
        let is_open = |[min, _]: &[DVec3; 2]| {
            open.iter()
                .any(|[floor, _]| floor.truncate() == min.truncate() && floor.z <= min.z)
        };
        let is_covered = |own: &Cutaway, [min, max]: &[DVec3; 2]| {
            own.roofs
                .iter()
                .any(|&roof| is_over(&[*min, *max], self.pieces[roof].middle(), 0.0))
                || all().any(|(_, [above, _])| *above == min.with_z(max.z))
        };
        all()
            .filter(|(own, room)| !is_open(room) && is_covered(own, room))
            .map(|(_, room)| *room)
            .collect()
    }

    /// Cuts each of some pieces in two at a height, and gives the lower part a top. Returns the
    /// upper parts.
    pub(crate) fn split_pieces(&mut self, cuts: &BTreeMap<usize, f64>) -> Vec<usize> {
        let mut own: BTreeMap<usize, Vec<Face>> = BTreeMap::new();
        let is_split = |piece: usize| {
            cuts.get(&piece)
                .is_some_and(|&z| self.pieces[piece].min.z < z - 0.01)
        };
        for face in self.faces.iter().filter(|face| is_split(face.piece)) {
            own.entry(face.piece).or_default().push(face.clone());
        }
        let mut uppers: BTreeMap<usize, usize> = cuts.keys().map(|&piece| (piece, piece)).collect();
        for (&piece, faces) in &own {
            let above = faces
                .iter()
                .filter_map(|face| face.clipped(DVec3::Z, cuts[&piece]));
            let (min, max) = bounds_3d(Vec::from_iter(above).iter().flat_map(Face::positions));
            uppers.insert(piece, self.pieces.len());
            self.pieces.push(Piece {
                min,
                max,
                ..self.pieces[piece].clone()
            });
            self.pieces[piece].max.z = cuts[&piece];
        }
        // The tops come first, so that where one meets the side of its wall the wall is seen.
        let mut faces = Vec::from_iter(
            own.iter()
                .flat_map(|(piece, faces)| caps(faces, cuts[piece])),
        );
        for face in std::mem::take(&mut self.faces) {
            let Some(&z) = cuts
                .get(&face.piece)
                .filter(|_| own.contains_key(&face.piece))
            else {
                faces.push(face);
                continue;
            };
            let is_below = face.positions().all(|at| at.z <= z);
            let above = face.clipped(DVec3::Z, z).filter(|_| !is_below);
            faces.extend(face.clipped(-DVec3::Z, -z));
            faces.extend(above.map(|above| Face {
                piece: uppers[&face.piece],
                ..above
            }));
        }
        self.faces = faces;
        uppers.into_values().collect()
    }
}

/// What closes a solid that is cut at height `z`: its tops, brought down to there. Those of a
/// lintel, which has an underside above the cut, are left out.
fn caps(faces: &[Face], z: f64) -> Vec<Face> {
    let above = |upward: f64| {
        let facing = faces
            .iter()
            .filter(move |face| !face.two_sided && face.plane().normal.z * upward > 0.3);
        facing.filter_map(move |face| face.clipped(DVec3::Z, z + 0.01))
    };
    let undersides = Vec::from_iter(
        above(-1.0).map(|face| Vec::from_iter(face.positions().map(DVec3::truncate))),
    );
    let is_hollow = |top: &Face| {
        let middle = top.positions().sum::<DVec3>().truncate() / top.vertices.len() as f64;
        undersides.iter().any(|it| encloses(it, middle))
    };
    above(1.0)
        .filter(|top| !is_hollow(top))
        .map(|top| flattened(top, z))
        .collect()
}

/// A face that looks up, brought to one height.
pub(super) fn flattened(mut top: Face, z: f64) -> Face {
    for vertex in &mut top.vertices {
        (vertex.position.z, vertex.normal) = (z, DVec3::ZERO);
    }
    Face {
        surface: None,
        glimpsed: false,
        ..top
    }
}
