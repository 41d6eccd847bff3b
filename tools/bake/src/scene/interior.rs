//! A map that is an interior as a whole: from each angle, the walls that would hide its floor are cut
//! down.
//!
//! Nothing says what is a wall in an imported map. Here it is whatever rises a walker's height
//! beside the floor that the markers lead to, and is joined to the map's rim. So a statue in the
//! middle of a hall stays whole.

use super::cutaway::flattened;
use super::{CELL, Face, HEADROOM, Piece, STUB, Scene, Storey, Vertex, is_over, plane_axes};
use crate::geometry::{Camera, Linear, bounds};
use glam::{BVec2, DVec2, DVec3};
use std::collections::{BTreeMap, HashMap};

/// The highest step that counts as walkable, in pixels.
const CLIMB: u16 = 12;

type ByCell<T> = HashMap<[i32; 2], T>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Indoors {
    /// The upper parts of the walls, each with the height of the floor beside it.
    walls: Vec<(usize, f64)>,
    /// The height of the lowest floor that can be walked to, in each cell that has one.
    floors: ByCell<f64>,
}

fn cell_of(at: DVec2) -> [i32; 2] {
    (at / CELL).floor().as_ivec2().into()
}

/// The cells under a piece, and `margin` world units round it.
fn cells_under(piece: &Piece, margin: f64) -> impl Iterator<Item = [i32; 2]> + use<> {
    let ([left, top], [right, bottom]) = (
        cell_of(piece.min.truncate() - margin),
        cell_of(piece.max.truncate() + margin),
    );
    (top..=bottom).flat_map(move |y| (left..=right).map(move |x| [x, y]))
}

impl Indoors {
    /// The pieces that may be cut down. They cast no shadows, since the floor is seen without them.
    pub fn walls(&self) -> impl Iterator<Item = usize> {
        self.walls.iter().map(|&(piece, _)| piece)
    }

    /// The walls that stand in front of some floor from this angle.
    pub fn near_walls(&self, pieces: &[Piece], camera: Camera) -> impl Iterator<Item = usize> {
        let is_near = move |&&(wall, z): &&(usize, f64)| {
            let piece = &pieces[wall];
            let (min, max) = (piece.min.truncate(), piece.max.truncate());
            // A thin wall may stand on the very cell whose floor is in front of it.
            let is_thin = (max - min).cmple(DVec2::splat(CELL / 2.0));
            let across = if is_thin.any() { is_thin } else { BVec2::TRUE };
            let is_beyond =
                |at: &DVec2| ((at.cmplt(min - 1.0) | at.cmpgt(max + 1.0)) & across).any();
            let reach = ((max - min) / 2.0 - 1.0).max(DVec2::ZERO);
            // One piece may be a whole side of the map, so it is sampled every half cell.
            let steps = (reach / (CELL / 2.0)).ceil().max(DVec2::ONE);
            let [columns, rows] = steps.to_array().map(|steps| -steps as i32..=steps as i32);
            let spots = rows.flat_map(|y| {
                columns
                    .clone()
                    .map(move |x| DVec2::new(x.into(), y.into()) / steps * reach)
            });
            let hidden = spots.flat_map(|spot| piece.hides(z, camera).map(move |at| at + spot));
            hidden.filter(is_beyond).any(|at| {
                self.floors
                    .get(&cell_of(at))
                    .is_some_and(|&floor| floor < piece.max.z)
            })
        };
        self.walls.iter().filter(is_near).map(|&(wall, _)| wall)
    }
}

impl Scene {
    /// Finds its walls, and cuts each in two, ready to be cut down.
    pub(crate) fn make_interior(&mut self) {
        let (floors, feet) = self.walkable();
        let mut by_cell: ByCell<Vec<usize>> = HashMap::new();
        for (number, piece) in self.pieces.iter().enumerate() {
            cells_under(piece, 0.5).for_each(|cell| by_cell.entry(cell).or_default().push(number));
        }
        let pieces = &self.pieces;
        let touching = |piece: &Piece, gap: f64| {
            let (min, max) = (piece.min.truncate() - gap, piece.max.truncate() + gap);
            let near = cells_under(piece, 0.5)
                .flat_map(|cell| by_cell.get(&cell))
                .flatten()
                .copied();
            Vec::from_iter(near.filter(|&it| {
                pieces[it].min.truncate().cmplt(max).all()
                    && pieces[it].max.truncate().cmpgt(min).all()
            }))
        };
        // For each piece that is part of something tall: the floor beside it, and that thing's top.
        let tall = |piece: &Piece| {
            let floor = cells_under(piece, 3.0 * CELL)
                .filter_map(|cell| floors.get(&cell).copied())
                .reduce(f64::min)?;
            let top = touching(piece, -0.5)
                .into_iter()
                .map(|it| self.pieces[it].max.z)
                .fold(piece.max.z, f64::max);
            let carries = |at: &DVec3| {
                at.z > floor + STUB
                    && at.cmpge(piece.min - 0.5).all()
                    && at.cmple(piece.max + 0.5).all()
            };
            let is_walked_on = cells_under(piece, 0.0)
                .flat_map(|cell| feet.get(&cell))
                .flatten()
                .any(carries);
            (piece.max.z > floor + STUB + 0.5
                && top >= floor + f64::from(HEADROOM)
                && !is_walked_on)
                .then_some((floor, top))
        };
        let tall = Vec::from_iter(self.pieces.iter().map(tall));
        let is_on_the_rim =
            |piece: &Piece| cells_under(piece, 6.0).any(|cell| self.grid.storeys(cell).is_empty());
        let mut waiting = Vec::from_iter(
            (0..tall.len()).filter(|&it| tall[it].is_some() && is_on_the_rim(&self.pieces[it])),
        );
        let mut walls = BTreeMap::new();
        while let Some(piece) = waiting.pop() {
            if let Some(found) = tall[piece]
                && walls.insert(piece, found).is_none()
            {
                waiting.extend(touching(&self.pieces[piece], 1.0));
            }
        }
        if walls.is_empty() {
            self.warnings
                .push("this is to be an interior, but it has no wall to cut down".to_owned());
        }
        let cuts: BTreeMap<_, _> = walls
            .iter()
            .map(|(&piece, &(floor, _))| (piece, floor + STUB))
            .collect();
        let uppers = self.split_pieces(&cuts);
        for (&upper, &(_, top)) in uppers.iter().zip(walls.values()) {
            // Every block of a pile hides as much as the whole pile, so that they go together.
            self.pieces[upper].max.z = top;
        }
        let walls = Vec::from_iter(
            uppers
                .into_iter()
                .zip(walls.values().map(|&(floor, _)| floor)),
        );
        self.close_walls(&walls, &cuts);
        self.indoors = Indoors { walls, floors };
    }

    /// Importers leave out the faces where two blocks meet, and those show once one is cut down. This
    /// adds the ends of the upper `walls`, and a top for each stub that was under another block.
    fn close_walls(&mut self, walls: &[(usize, f64)], stubs: &BTreeMap<usize, f64>) {
        let floors = BTreeMap::from_iter(walls.iter().copied());
        let faces = Vec::from_iter(
            self.faces
                .iter()
                .filter(|face| floors.contains_key(&face.piece) && !face.two_sided),
        );
        let sides = Vec::from_iter(
            faces
                .iter()
                .copied()
                .filter(|face| face.plane().normal.z.abs() < 0.01),
        );
        let mut by_cell: ByCell<Vec<usize>> = HashMap::new();
        for &piece in floors.keys().chain(stubs.keys()) {
            cells_under(&self.pieces[piece], 0.0)
                .for_each(|cell| by_cell.entry(cell).or_default().push(piece));
        }
        let over = |at: DVec2| {
            let near = by_cell.get(&cell_of(at)).into_iter().flatten().copied();
            Vec::from_iter(
                near.filter(|&it| is_over(&[self.pieces[it].min, self.pieces[it].max], at, 0.0)),
            )
        };
        let mut added = Vec::new();
        for &top in faces.iter().filter(|face| face.plane().normal.z > 0.99) {
            let (cut, middle) = (
                floors[&top.piece] + STUB,
                top.positions().sum::<DVec3>() / top.vertices.len() as f64,
            );
            let stub = over(middle.truncate())
                .into_iter()
                .find(|it| !floors.contains_key(it));
            if let Some(piece) = stub.filter(|_| stubs.contains_key(&top.piece)) {
                added.push(Face {
                    piece,
                    ..flattened(top.clone(), cut)
                });
            }
            for (from, to) in top.edges().map(|(from, to)| (from.position, to.position)) {
                let outward = (to - from).cross(DVec3::Z).normalize_or_zero();
                let beyond = over((from.midpoint(to) + outward).truncate());
                let is_joint =
                    beyond.iter().any(|it| floors.contains_key(it)) && !beyond.contains(&top.piece);
                // Art that has its own light is right only on a face that looks the same way.
                let likeness = |side: &&&Face| {
                    (
                        side.plane().normal.dot(outward) > 0.99,
                        side.piece == top.piece,
                    )
                };
                if let Some(donor) = is_joint
                    .then(|| sides.iter().max_by_key(likeness))
                    .flatten()
                {
                    let corners = [from, to, to.with_z(cut), from.with_z(cut)];
                    added.extend(patterned_like(donor, corners, outward).map(|face| Face {
                        piece: top.piece,
                        state: top.state,
                        ..face
                    }));
                }
            }
        }
        // They come first, so that where one meets a face that was there, that is seen.
        self.faces.splice(..0, added);
    }

    /// The floors that can be walked to from the markers or, with none, from the lowest open floor:
    /// for each cell, the height of the lowest, and the middle of each.
    fn walkable(&self) -> (ByCell<f64>, ByCell<Vec<DVec3>>) {
        let grid = &self.grid;
        let open = |cell: [i32; 2]| {
            grid.storeys(cell)
                .into_iter()
                .filter(|it| !it.floor.blocked)
                .map(move |it| (cell, it))
        };
        let under = |at: DVec3| {
            open(cell_of(at.truncate())).rfind(|(_, it)| f64::from(it.floor.z) <= at.z + 1.0)
        };
        let mut seeds = Vec::from_iter(
            self.markers
                .iter()
                .filter_map(|marker| under(marker.position)),
        );
        if seeds.is_empty() {
            let lowest = grid.places().flat_map(open).map(|(_, it)| it.floor.z).min();
            seeds.extend(
                grid.places()
                    .flat_map(open)
                    .filter(|(_, it)| Some(it.floor.z) == lowest),
            );
        }
        let (mut floors, mut feet) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (cell, level) in grid.joined_to(seeds, CLIMB) {
            let is_it = |it: &Storey| it.level.index() == level;
            for Storey { floor, .. } in grid.storeys(cell).into_iter().filter(is_it) {
                floors.entry(cell).or_insert(f64::from(floor.z));
                let middle = DVec2::splat(CELL / 2.0);
                feet.entry(cell).or_default().push(
                    (DVec2::from(cell.map(f64::from)) * CELL + middle).extend(floor.z_at(middle)),
                );
            }
        }
        (floors, feet)
    }
}

/// An upright face with the texture of another, hung from its top corner as that is.
fn patterned_like(donor: &Face, corners: [DVec3; 4], outward: DVec3) -> Option<Face> {
    let unrolled = |points: Vec<DVec3>, normal: DVec3| {
        let flat = Vec::from_iter(
            points
                .iter()
                .map(|at| DVec2::new(plane_axes(normal)[0].dot(*at), -at.z)),
        );
        let (corner, _) = bounds(flat.iter().copied());
        Vec::from_iter(flat.into_iter().map(|at| at - corner))
    };
    let uv = Linear::through(
        &unrolled(donor.positions().collect(), donor.plane().normal),
        |it| donor.vertices[it].uv,
    )?;
    let places = unrolled(corners.to_vec(), outward);
    let vertices = corners
        .into_iter()
        .zip(places)
        .map(|(at, place)| Vertex::new(at, uv.at(place)));
    Some(Face {
        lit: donor.lit,
        ..Face::new(vertices.collect(), outward, donor.texture)
    })
}
