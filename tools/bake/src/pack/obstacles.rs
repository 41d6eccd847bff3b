//! Finds the boxes that stop sight and missiles: all scenery that rises above the ground.
//!
//! Each cell is voxelised in columns 2 units wide and 1 px high, and the columns' runs are merged,
//! cheapest first, into a few boxes.
//!
//! ```text
//!      /\          ┌┐
//!     /  \   →    ┌┘└┐     a roof becomes stairs, and the room under a canopy stays free
//!    /    \      ┌┘  └┐
//! ```

use super::blocks::{Block, COLUMNS, GRAIN, merge};
use crate::scene::{CELL, Face, MAX_Z, Scene, SwitchState, WalkCell};
use dimetric::internal::format::Obstacle;
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// Points are taken this far behind a face, so that a wall on a cell's edge belongs to one cell.
const INSET: f64 = 0.01;
/// A face whose normal rises less than this is a wall, not a top or an underside.
const WALL_TILT: f64 = 0.1;
/// What rises no further than this above the ground is part of it.
const GROUND_SKIN: f64 = 0.5;
/// Nothing passes through a slit lower than this, in pixels.
const SLIT: usize = 4;

/// Every obstacle, and where each cell's run starts.
pub(super) fn find(scene: &Scene) -> (Vec<Obstacle>, Vec<u32>) {
    let (width, depth) = (scene.grid.width(), scene.grid.depth());
    let mut nearby: Vec<Vec<&Face>> = vec![Vec::new(); width * depth];
    for face in &scene.faces {
        let cells = |axis: usize, count: usize| {
            let along = || face.positions().map(|at| at[axis]);
            let cell = |at: f64| ((at / CELL) as usize).min(count - 1);
            let (min, max) = (
                along().fold(f64::MAX, f64::min),
                along().fold(f64::MIN, f64::max),
            );
            cell(min - INSET)..=cell(max + INSET)
        };
        for y in cells(1, depth) {
            cells(0, width).for_each(|x| nearby[y * width + x].push(face));
        }
    }
    let by_cell: Vec<Vec<Obstacle>> = (nearby.par_iter().enumerate())
        .map_init(HashMap::new, |merged, (index, faces)| {
            in_cell(scene, index, faces, merged)
        })
        .collect();
    let mut starts = vec![0];
    for cell in &by_cell {
        starts.push(starts[starts.len() - 1] + cell.len() as u32);
    }
    (by_cell.concat(), starts)
}

/// `merged` remembers earlier answers, because a map repeats its trees and fences.
fn in_cell(
    scene: &Scene,
    index: usize,
    faces: &[&Face],
    merged: &mut HashMap<(Vec<Block>, usize), Vec<Block>>,
) -> Vec<Obstacle> {
    let size = DVec2::new(scene.grid.width() as f64, scene.grid.depth() as f64);
    let corner = DVec2::new(index as f64 % size.x, (index as f64 / size.x).floor()) * CELL;
    let cell = &scene.grid.cells()[index];
    let mut states: BTreeMap<Option<SwitchState>, Voxels> = BTreeMap::new();
    for face in faces {
        let Some(part) = part_within(face, corner, size * CELL) else {
            continue;
        };
        if part.positions().any(|at| is_above_ground(cell, at)) {
            let voxels = states
                .entry(face.state)
                .or_insert_with(|| Voxels::new(cell));
            voxels.add(scene, &part, face.plane().normal.z);
        }
    }
    let mut obstacles = Vec::new();
    let place = [index % scene.grid.width(), index / scene.grid.width()].map(|at| at as i32);
    let decks = Vec::from_iter(
        scene
            .grid
            .storeys(place)
            .iter()
            .filter_map(|it| it.underside)
            .map(usize::from),
    );
    for (state, voxels) in states {
        let blocks = merged
            .entry((voxels.runs(scene, &decks), decks.len().max(1)))
            .or_insert_with_key(|(runs, storeys)| merge(runs, *storeys));
        obstacles.extend(blocks.iter().map(|&Block { min, max }| Obstacle {
            area: [min[0], min[1], max[0], max[1]].map(|at| (at * GRAIN) as u8),
            bottom: min[2] as u16,
            top: max[2] as u16,
            switch: state.map_or(0, |it| u16::from(it.switch) + 1),
            state: state.map_or(0, |it| it.state.into()),
        }));
    }
    obstacles
}

/// The part of a face in the cell at `corner`, measured from that corner.
fn part_within(face: &Face, corner: DVec2, map: DVec2) -> Option<Face> {
    let mut part = face.clone();
    let normal = face.plane().normal;
    let is_wall = normal.z.abs() < WALL_TILT;
    let inset = INSET
        * if is_wall {
            normal
        } else {
            DVec3::Z * normal.z.signum()
        };
    for vertex in &mut part.vertices {
        let (was, inside) = (vertex.position.truncate(), vertex.position - inset);
        vertex.position = inside;
        // A fence on the map's rim must not fall off it.
        if was == was.clamp(DVec2::ZERO, map) {
            vertex.position = inside.truncate().clamp(DVec2::ZERO, map).extend(inside.z);
        }
        vertex.position -= corner.extend(0.0);
    }
    [DVec3::X, DVec3::Y]
        .into_iter()
        .try_fold(part, |part, axis| {
            part.clipped(axis, 0.0)?.clipped(-axis, -CELL)
        })
}

fn is_above_ground(cell: &WalkCell, at: DVec3) -> bool {
    at.z > cell.ground.map_or(0.0, |ground| ground.z_at(at.truncate())) + GROUND_SKIN
}

/// Which way a face looks. One that is seen from both sides bounds no solid, and counts as a wall.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Wall,
    Underside,
    Top,
}

/// A sample of a face.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    z: usize,
    kind: Kind,
    piece: usize,
}

struct Voxels<'a> {
    cell: &'a WalkCell,
    columns: Vec<Vec<Point>>,
}

impl<'a> Voxels<'a> {
    fn new(cell: &'a WalkCell) -> Self {
        let columns = vec![Vec::new(); COLUMNS * COLUMNS];
        Self { cell, columns }
    }

    /// Samples a face about once a unit. `upward` is the z of its normal.
    fn add(&mut self, scene: &Scene, face: &Face, upward: f64) {
        let texture = &scene.textures[face.texture];
        let kind = match upward {
            _ if face.two_sided || upward.abs() < WALL_TILT => Kind::Wall,
            0.0.. => Kind::Top,
            _ => Kind::Underside,
        };
        let first = &face.vertices[0];
        for pair in face.vertices[1..].windows(2) {
            let edges =
                [&pair[0], &pair[1]].map(|to| (to.position - first.position, to.uv - first.uv));
            let [across, along] = edges.map(|(edge, _)| edge.length().ceil().max(1.0) as usize);
            for (i, j) in (0..across).flat_map(|i| (0..along).map(move |j| (i, j))) {
                let mut parts = [
                    (i as f64 + 0.4) / across as f64,
                    (j as f64 + 0.4) / along as f64,
                ];
                if parts[0] + parts[1] > 1.0 {
                    // Fold the far half of the parallelogram back onto the triangle.
                    parts = parts.map(|part| 1.0 - part);
                }
                // Off the very edge, which may be the next column's.
                let parts = parts.map(|part| part * 0.9999);
                let at = first.position + edges[0].0 * parts[0] + edges[1].0 * parts[1];
                let uv = first.uv + edges[0].1 * parts[0] + edges[1].1 * parts[1];
                if texture.sample(uv, 0).is_none() || !is_above_ground(self.cell, at) {
                    continue;
                }
                let [x, y] = [at.x, at.y].map(|at| (at as usize / GRAIN).min(COLUMNS - 1));
                let z = (at.z as usize).min(MAX_Z.into());
                let piece = face.piece;
                self.columns[y * COLUMNS + x].push(Point { z, kind, piece });
            }
        }
    }

    /// Each column's unbroken stretches, with the insides of solids filled.
    /// `decks` are the heights of the cell's undersides, from the lowest.
    fn runs(self, scene: &Scene, decks: &[usize]) -> Vec<Block> {
        let mut runs: Vec<Block> = Vec::new();
        for (index, mut points) in self.columns.into_iter().enumerate() {
            let [x, y] = [index % COLUMNS, index / COLUMNS];
            let middle = (DVec2::new(x as f64, y as f64) + 0.5) * GRAIN as f64;
            let ground = self.cell.ground.map_or(0, |it| it.z_at(middle) as usize);
            let (start, mut is_inside) = (runs.len(), false);
            points.sort_unstable();
            points.dedup();
            for shell in points.chunk_by(|below, above| above.z <= below.z + SLIT) {
                let (mut bottom, top) = (shell[0].z, shell[shell.len() - 1].z);
                let all = |kind| shell.iter().filter(move |point| point.kind == kind);
                // A top with no underside of its own just below is that of something thick.
                for point in all(Kind::Top) {
                    if all(Kind::Underside).all(|it| it.piece != point.piece) {
                        let floor = decks
                            .iter()
                            .copied()
                            .rfind(|&underside| underside <= top)
                            .unwrap_or(ground);
                        bottom = bottom.min(floor.max(scene.pieces[point.piece].min.z as usize));
                    }
                }
                if bottom < ground + SLIT {
                    bottom = bottom.min(ground);
                }
                match runs[start..].last_mut() {
                    Some(run) if is_inside || bottom < run.max[2] + SLIT => run.max[2] = top + 1,
                    _ => runs.push(Block {
                        min: [x, y, bottom],
                        max: [x + 1, y + 1, top + 1],
                    }),
                }
                let last = shell.iter().rfind(|point| point.kind != Kind::Wall);
                is_inside = last.is_some_and(|point| point.kind == Kind::Underside);
            }
        }
        runs
    }
}
