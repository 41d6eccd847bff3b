//! How much it matters that a pixel of a packed relief is too high: whether a walker can be just in
//! front of it. On open ground one often is; before a roof or a treetop, hardly ever.

use super::relief::Heights;
use crate::scene::{CELL, WalkGrid};
use dimetric::internal::prelude::*;
use dimetric::space::{Projection, ViewPos};
use glam::DVec2;

/// How far above a floor a walker's pixels reach.
const WALKER_HEIGHT: f32 = 32.0;
/// How far above a surface each pixel's ray is tried.
const RISES: [f32; 2] = [3.0, 12.0];
/// What each of those adds if a walker can be there. Every pixel counts 1, for things in the air.
const WALKER_WEIGHT: i16 = 6;

/// For each pixel of a tile, row by row, what an error there counts for.
pub(super) type Weights = [i16; 64];

/// How much a tile's looks matter, from 3 to 9. The camera and the eye stay where the walkers are.
pub(super) fn importance(weights: &Weights) -> u32 {
    3 + weights.iter().sum::<i16>() as u32 / 128
}

/// The height in the middle of each of a cell's floors that can be walked on.
pub(super) struct Exposure {
    floors: Vec<Vec<f32>>,
    width: usize,
}

impl Exposure {
    pub fn new(grid: &WalkGrid) -> Self {
        let heights = |cell| {
            let open = grid
                .storeys(cell)
                .into_iter()
                .filter(|it| !it.floor.blocked);
            open.map(|it| it.floor.z_at(DVec2::splat(CELL / 2.0)) as f32)
                .collect()
        };
        Self {
            floors: grid.places().map(heights).collect(),
            width: grid.width(),
        }
    }

    /// For the tile of a view whose top-left pixel is `corner`.
    pub fn weights(&self, projection: Projection, corner: ViewPos, heights: &Heights) -> Weights {
        // From view pixels to cells: the projection's inverse is half its transpose.
        let [a, b] = projection
            .coefficients()
            .map(|it| it as f32 / (2.0 * 16384.0 * CELL as f32));
        std::array::from_fn(|n| {
            let (across, down) = (
                (corner.x + n as i32 % 8) as f32,
                (corner.y + n as i32 / 8) as f32,
            );
            let is_open = |rise: &&f32| {
                let z = f32::from(heights[n]) + **rise;
                let twice_depth = 2.0 * (down + z);
                self.holds_a_walker(
                    across * a + twice_depth * b,
                    twice_depth * a - across * b,
                    z,
                )
            };
            1 + WALKER_WEIGHT * RISES.iter().filter(is_open).count() as i16
        })
    }

    fn holds_a_walker(&self, x: f32, y: f32, z: f32) -> bool {
        let is_inside = x >= 0.0 && y >= 0.0 && (x as usize) < self.width;
        let floors = is_inside.then(|| self.floors.get(y as usize * self.width + x as usize));
        let mut floors = floors.flatten().into_iter().flatten();
        floors.any(|floor| (0.0..WALKER_HEIGHT).contains(&(z - floor)))
    }
}
