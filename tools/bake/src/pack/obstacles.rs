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

use crate::scene::{CELL, DVec2, DVec3, Face, MAX_Z, Scene, SwitchState, WalkCell};
use dimetric::map::format::Obstacle;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// World units along a column's side.
const GRAIN: usize = 2;
/// Columns along a cell's side.
const COLUMNS: usize = CELL as usize / GRAIN;
/// Points are taken this far behind a face, so that a wall on a cell's edge belongs to one cell.
const INSET: f64 = 0.01;
/// What rises no further than this above the ground is part of it.
const GROUND_SKIN: f64 = 0.5;
/// Nothing passes through a slit lower than this, in pixels.
const SLIT: u16 = 4;
/// The most boxes in a cell, for each state of a switch.
const MAX_BOXES: usize = 6;
/// Two boxes become one if that takes in no more empty volume than this.
const SLACK: i32 = 192;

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
    merged: &mut HashMap<Vec<Block>, Vec<Block>>,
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
    for (state, voxels) in states {
        let blocks = merged
            .entry(voxels.runs())
            .or_insert_with_key(|runs| merge(runs.clone()));
        obstacles.extend(blocks.iter().map(|&Block { min, max }| Obstacle {
            area: [min[0], min[1], max[0], max[1]].map(|at| at as u8),
            bottom: min[2],
            top: max[2],
            switch: state.map_or(0, |it| u16::from(it.switch) + 1),
            state: state.map_or(0, |it| it.state.into()),
        }));
    }
    obstacles
}

/// The part of a face in the cell at `corner`, measured from that corner.
fn part_within(face: &Face, corner: DVec2, map: DVec2) -> Option<Face> {
    let mut part = face.clone();
    let inset = face.plane().normal * INSET;
    for vertex in &mut part.vertices {
        let on_map = (vertex.position.truncate().clamp(DVec2::ZERO, map)
            - vertex.position.truncate())
        .abs()
        .max_element()
            <= INSET;
        vertex.position -= inset;
        if on_map {
            // A fence on the map's rim must not fall off it.
            let kept = vertex.position.truncate().clamp(DVec2::ZERO, map);
            vertex.position = kept.extend(vertex.position.z);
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

/// What was met in one column.
#[derive(Clone, Default)]
struct Column {
    surfaces: Vec<u16>,
    undersides: Vec<u16>,
    /// The top of a solid, and the lowest that its piece goes.
    tops: Vec<[u16; 2]>,
}

struct Voxels<'a> {
    cell: &'a WalkCell,
    columns: Vec<Column>,
}

impl<'a> Voxels<'a> {
    fn new(cell: &'a WalkCell) -> Self {
        let column = Column {
            undersides: cell.deck.iter().map(|deck| deck.underside).collect(),
            ..Column::default()
        };
        let columns = vec![column; COLUMNS * COLUMNS];
        Self { cell, columns }
    }

    /// Samples a face about once a unit. `upward` is the z of its normal.
    fn add(&mut self, scene: &Scene, face: &Face, upward: f64) {
        let texture = &scene.textures[face.texture];
        let lowest = scene.pieces[face.piece].min.z as u16;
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
                let at = first.position + edges[0].0 * parts[0] + edges[1].0 * parts[1];
                let uv = first.uv + edges[0].1 * parts[0] + edges[1].1 * parts[1];
                if texture.sample(uv, 0).is_none() || !is_above_ground(self.cell, at) {
                    continue;
                }
                let [x, y] = [at.x, at.y].map(|at| (at as usize / GRAIN).min(COLUMNS - 1));
                let (column, z) = (&mut self.columns[y * COLUMNS + x], (at.z as u16).min(MAX_Z));
                match upward {
                    0.1.. if !face.two_sided => column.tops.push([z, lowest]),
                    ..-0.1 => column.undersides.push(z),
                    _ => {}
                }
                column.surfaces.push(z);
            }
        }
    }

    /// Each column's unbroken stretches. Under a top it is solid down to the next underside.
    fn runs(&self) -> Vec<Block> {
        let mut runs: Vec<Block> = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            let [x, y] = [index % COLUMNS, index / COLUMNS].map(|at| (at * GRAIN) as u16);
            let middle = DVec2::new(x.into(), y.into()) + GRAIN as f64 / 2.0;
            let ground = self.cell.ground.map_or(0, |it| it.z_at(middle) as u16);
            let solids = column.tops.iter().map(|&[top, lowest]| {
                let undersides = column.undersides.iter().copied().filter(|&z| z <= top);
                [
                    undersides.fold(lowest.max(ground), u16::max).min(top),
                    top + 1,
                ]
            });
            let mut spans: Vec<[u16; 2]> = column.surfaces.iter().map(|&z| [z, z + 1]).collect();
            spans.extend(solids);
            spans.sort_unstable();
            let start = runs.len();
            for [bottom, top] in spans {
                match runs[start..].last_mut() {
                    Some(run) if bottom < run.max[2] + SLIT => run.max[2] = run.max[2].max(top),
                    _ => runs.push(Block {
                        min: [
                            x,
                            y,
                            if bottom < ground + SLIT {
                                ground.min(bottom)
                            } else {
                                bottom
                            },
                        ],
                        max: [x + GRAIN as u16, y + GRAIN as u16, top],
                    }),
                }
            }
        }
        runs
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Block {
    min: [u16; 3],
    max: [u16; 3],
}

impl Block {
    fn volume(self) -> i32 {
        (0..3)
            .map(|n| i32::from(self.max[n].saturating_sub(self.min[n])))
            .product()
    }

    fn around(self, other: Self) -> Self {
        Self {
            min: [0, 1, 2].map(|n| self.min[n].min(other.min[n])),
            max: [0, 1, 2].map(|n| self.max[n].max(other.max[n])),
        }
    }

    /// The volume that one box around both has and neither of them has.
    fn waste(self, other: Self) -> i32 {
        let common = Self {
            min: [0, 1, 2].map(|n| self.min[n].max(other.min[n])),
            max: [0, 1, 2].map(|n| self.max[n].min(other.max[n])),
        };
        self.around(other).volume() - self.volume() - other.volume() + common.volume()
    }
}

fn merge(mut blocks: Vec<Block>) -> Vec<Block> {
    loop {
        let pairs = (0..blocks.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let mut cheapest: Option<(i32, usize, usize)> = None;
        for (a, b) in pairs {
            let waste = blocks[a].waste(blocks[b]);
            if cheapest.is_none_or(|(least, ..)| waste < least) {
                cheapest = Some((waste, a, b));
                if waste == 0 {
                    break;
                }
            }
        }
        match cheapest {
            Some((waste, a, b)) if waste <= SLACK || blocks.len() > MAX_BOXES => {
                blocks[a] = blocks[a].around(blocks[b]);
                blocks.remove(b);
            }
            _ => return blocks,
        }
    }
}
