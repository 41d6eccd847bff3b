//! Covers a cell's voxels with a few boxes, by merging first the pair that takes in least air.

use crate::scene::CELL;

/// World units along the side of a column of voxels, which are 1 px high.
pub(super) const GRAIN: usize = 2;
/// Columns along a cell's side.
pub(super) const COLUMNS: usize = CELL as usize / GRAIN;
/// The most boxes in a cell, for each state of a switch and each deck after the first.
const MAX_BOXES: usize = 6;
/// A box may hold this many empty voxels merely to save another box.
const SLACK: i32 = 64;

/// In voxels; `max` is outside it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Block {
    pub min: [usize; 3],
    pub max: [usize; 3],
}

impl Block {
    fn around(self, other: Self) -> Self {
        Self {
            min: [0, 1, 2].map(|n| self.min[n].min(other.min[n])),
            max: [0, 1, 2].map(|n| self.max[n].max(other.max[n])),
        }
    }

    fn common(self, other: Self) -> Option<Self> {
        let min = [0, 1, 2].map(|n| self.min[n].max(other.min[n]));
        let max = [0, 1, 2].map(|n| self.max[n].min(other.max[n]));
        (0..3).all(|n| min[n] < max[n]).then_some(Self { min, max })
    }
}

/// For each corner of the grid, by z, y and x: the empty voxels before it on all three axes.
struct Air(Vec<[[i32; COLUMNS + 1]; COLUMNS + 1]>);

impl Air {
    fn between(runs: &[Block]) -> Self {
        let height = runs.iter().map(|run| run.max[2]).max().unwrap_or(0);
        let mut empty = vec![[[1; COLUMNS]; COLUMNS]; height];
        for &Block { min, max } in runs {
            (min[2]..max[2]).for_each(|z| empty[z][min[1]][min[0]] = 0);
        }
        let mut sums = vec![[[0; COLUMNS + 1]; COLUMNS + 1]; height + 1];
        for (z, layer) in empty.iter().enumerate() {
            let mut in_layer = [0; COLUMNS];
            for (y, row) in layer.iter().enumerate() {
                let mut in_row = 0;
                for (x, voxel) in row.iter().enumerate() {
                    in_row += voxel;
                    in_layer[x] += in_row;
                    sums[z + 1][y + 1][x + 1] = sums[z][y + 1][x + 1] + in_layer[x];
                }
            }
        }
        Self(sums)
    }

    fn within(&self, Block { min, max }: Block) -> i32 {
        let below = |z: usize| {
            let sums = &self.0[z];
            sums[max[1]][max[0]] - sums[max[1]][min[0]] - sums[min[1]][max[0]]
                + sums[min[1]][min[0]]
        };
        below(max[2]) - below(min[2])
    }

    /// The air that one box around both has, and neither of them has.
    fn cost(&self, a: Block, b: Block) -> i32 {
        let shared = a.common(b).map_or(0, |common| self.within(common));
        self.within(a.around(b)) - self.within(a) - self.within(b) + shared
    }
}

/// `runs` are each one column wide.
pub(super) fn merge(runs: &[Block], storeys: usize) -> Vec<Block> {
    let air = Air::between(runs);
    let mut blocks: Vec<Block> = Vec::new();
    // Most runs merge for nothing, and need no search.
    for &run in runs {
        match blocks.iter_mut().find(|block| air.cost(**block, run) == 0) {
            Some(block) => *block = block.around(run),
            None => blocks.push(run),
        }
    }
    loop {
        let pairs = (0..blocks.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let costs = pairs.map(|(a, b)| (air.cost(blocks[a], blocks[b]), a, b));
        let is_allowed = |&(cost, a, b): &(i32, usize, usize)| {
            blocks.len() > MAX_BOXES * storeys
                || cost == 0
                || air.within(blocks[a].around(blocks[b])) <= SLACK
        };
        let Some((_, a, b)) = costs.filter(is_allowed).min() else {
            return blocks;
        };
        blocks[a] = blocks[a].around(blocks[b]);
        blocks.remove(b);
    }
}
