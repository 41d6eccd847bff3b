//! Packs tiles without loss. Each distinct 4×4 block is stored once, and one whose first rows are
//! another's last overlaps it: the same texture is often seen again a few pixels higher up.

use super::tile_set::{self, Block, Entry, blocks_of};
use crate::blob::Blob;
use dimetric::internal::format::{Quad, Tile, TileNumber, TileSet};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;
use std::ops::Range;

/// A block as its four rows.
type Rows = [u32; 4];

/// Names tiles that were added together, and stay together.
#[derive(Clone, Copy)]
pub(super) struct Run(usize);

/// Tiles that are waiting to be written.
#[derive(Default)]
pub(super) struct ExactTiles {
    blocks: IndexSet<Block>,
    /// Each one's places in `blocks`.
    tiles: Vec<[u32; 4]>,
    runs: Vec<Range<usize>>,
    lone_tiles: HashMap<Tile, Run>,
}

/// Where each [`Run`] has gone.
pub(super) struct Places(Vec<TileNumber>);

impl Places {
    pub fn of(&self, run: Run) -> TileNumber {
        self.0[run.0]
    }
}

impl ExactTiles {
    /// Adds tiles that must have consecutive numbers.
    pub fn add_row(&mut self, tiles: &[Tile]) -> Run {
        let start = self.tiles.len();
        for tile in tiles {
            let blocks = blocks_of(bytemuck::cast_ref(tile));
            (self.tiles).push(blocks.map(|block| self.blocks.insert_full(block).0 as u32));
        }
        self.runs.push(start..self.tiles.len());
        Run(self.runs.len() - 1)
    }

    /// Adds a tile, unless it has been added in this way before.
    pub fn add(&mut self, tile: Tile) -> Run {
        let known = self.lone_tiles.get(&tile).copied();
        let run = known.unwrap_or_else(|| self.add_row(&[tile]));
        self.lone_tiles.insert(tile, run);
        run
    }

    /// Adds as many sets to `sets` as the blocks need.
    pub fn write(&self, sets: &mut Vec<TileSet>, blob: &mut Blob) -> Places {
        let mut places = Vec::new();
        // How far blocks overlap is known only afterwards. This many fit if they do by half.
        let mut most_blocks = TileSet::MAX_WORDS / 2;
        while places.len() < self.runs.len() {
            let (runs, blocks) = self.runs_with(most_blocks, &self.runs[places.len()..]);
            let rows = blocks
                .iter()
                .map(|&it| bytemuck::cast(self.blocks[it as usize]));
            let (mut words, starts) = overlap(&Vec::from_iter(rows));
            if words.len() > TileSet::MAX_WORDS {
                most_blocks = blocks.len() * TileSet::MAX_WORDS / words.len() * 31 / 32;
                continue;
            }
            // A set has at least one block.
            words.resize(words.len().max(4), 0);
            let start_of = |block| {
                blocks
                    .get_index_of(&block)
                    .map_or(0, |it| starts[it] as u16)
            };
            let mut quads = Vec::new();
            for run in runs {
                places.push(TileNumber::new(sets.len(), quads.len()));
                quads.extend(
                    self.tiles[run.clone()]
                        .iter()
                        .map(|tile| tile.map(start_of)),
                );
            }
            let common = most_used(&quads);
            let entry = |quad: &Quad| match common.get_index_of(quad) {
                Some(number) => Entry::Common(number as u8),
                None => Entry::Own(*quad),
            };
            let entries = Vec::from_iter(quads.iter().map(entry));
            sets.push(tile_set::write(
                &entries,
                &Vec::from_iter(common),
                &words,
                blob,
            ));
        }
        Places(places)
    }

    /// The first of `runs`, until they have `most_blocks` between them, and those blocks.
    fn runs_with<'a>(
        &self,
        most_blocks: usize,
        runs: &'a [Range<usize>],
    ) -> (&'a [Range<usize>], IndexSet<u32>) {
        let mut blocks = IndexSet::new();
        for (taken, run) in runs.iter().enumerate() {
            let before = blocks.len();
            blocks.extend(self.tiles[run.clone()].as_flattened());
            if blocks.len() > most_blocks && taken > 0 {
                blocks.truncate(before);
                return (&runs[..taken], blocks);
            }
        }
        (runs, blocks)
    }
}

fn most_used(quads: &[Quad]) -> IndexSet<Quad> {
    let mut counts = IndexMap::<Quad, u32>::new();
    quads
        .iter()
        .for_each(|&quad| *counts.entry(quad).or_default() += 1);
    counts.sort_by(|_, a, _, b| b.cmp(a));
    counts.into_keys().take(TileSet::COMMON_QUADS).collect()
}

/// Words in which every block stands, and where each starts. Blocks are joined into chains, first
/// all that share three rows, then two, then one.
fn overlap(blocks: &[Rows]) -> (Vec<u32>, Vec<usize>) {
    // For each block, the next in its chain and the rows that they share.
    let mut next: Vec<Option<(usize, usize)>> = vec![None; blocks.len()];
    let mut is_first = vec![true; blocks.len()];
    // For a block at either end of a chain, the one at the other.
    let mut other_end = Vec::from_iter(0..blocks.len());
    for shared in [3, 2, 1] {
        let mut firsts = HashMap::<&[u32], Vec<usize>>::new();
        for (block, rows) in blocks.iter().enumerate().filter(|it| is_first[it.0]) {
            firsts.entry(&rows[..shared]).or_default().push(block);
        }
        for (last, rows) in blocks.iter().enumerate() {
            // A chain must not be joined to its own start.
            if next[last].is_none()
                && let Some(fitting) = firsts.get_mut(&rows[4 - shared..])
                && let Some(place) = fitting.iter().rposition(|&it| it != other_end[last])
            {
                let first = fitting.swap_remove(place);
                (next[last], is_first[first]) = (Some((first, shared)), false);
                let (start, end) = (other_end[last], other_end[first]);
                (other_end[start], other_end[end]) = (end, start);
            }
        }
    }
    let (mut words, mut starts) = (Vec::new(), vec![0; blocks.len()]);
    for first in (0..blocks.len()).filter(|&block| is_first[block]) {
        for (block, shared) in std::iter::successors(Some((first, 0)), |it| next[it.0]) {
            starts[block] = words.len() - shared;
            words.extend(&blocks[block][shared..]);
        }
    }
    (words, starts)
}
