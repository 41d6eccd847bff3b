//! Packs the pictures between docks by vector quantisation. Each is on screen for two frames, while
//! everything moves, so it need not be exact.
//!
//! One codebook of 4×4 px blocks serves all of a map's angles. The tiles that need it most get four
//! blocks of their own; the rest take the nearest of 256 common quads, for one byte.

use super::cluster::{Finder, Sample, Vector, cluster, distance, mean};
use super::tile_set::{Block, Entry, blocks_of};
use crate::scene::Color;
use dimetric::internal::format::{GLOWS, Quad, Tile, TileSet};
use indexmap::{IndexMap, IndexSet};
use std::collections::HashMap;

/// Roughly the roots of the weights of `Color::difference`.
const CHANNEL_WEIGHTS: [f32; 3] = [7.0, 8.0, 6.0];
/// How far the backdrop is from every colour, so that the map keeps its outline against the sky.
const BACKDROP_DISTANCE: i16 = 150;
const SETTLING_ROUNDS: usize = 4;
/// A change of hue shows more than one of brightness, so differences from grey are stretched.
const CHROMA: f32 = 1.4;
/// A mean is duller than what it stands for, and the map would seem to fog over as it left a dock.
/// So each block's contrast is raised by this much.
const SHARPNESS: f32 = 1.2;

/// Where each palette entry is in the space in which pictures are compared.
struct Space([[i16; 4]; 256]);

impl Space {
    /// Entry 0 of `palette` is the backdrop.
    fn new(palette: &[Color]) -> Self {
        Self(std::array::from_fn(|entry| {
            let colour = palette.get(entry).copied().unwrap_or_default();
            let channels = colour.channels().map(f32::from);
            let grey = channels.iter().sum::<f32>() / 3.0;
            let axis = |n: usize| (grey + (channels[n] - grey) * CHROMA) * CHANNEL_WEIGHTS[n];
            let [r, g, b] = [0, 1, 2].map(|n| axis(n) as i16);
            let kind = match entry {
                0 => BACKDROP_DISTANCE,
                // A wall that stood in for a window of like colour would give itself away at night.
                _ if colour.0 & GLOWS != 0 => -BACKDROP_DISTANCE,
                _ => 0,
            };
            [r, g, b, kind]
        }))
    }

    fn vector<const N: usize>(&self, pixels: &[u8; N]) -> Vector<N> {
        pixels.map(|entry| self.0[usize::from(entry)])
    }

    /// How far a tile is from being of one colour.
    fn contrast(&self, tile: &Pixels) -> u32 {
        let points = self.vector(tile);
        distance(&points, &[middle(&points).map(|axis| axis as i16); 64])
    }

    /// At most `count` pictures that stand for `pictures`, each with the weight that it stands for.
    fn summarise<const N: usize>(
        &self,
        pictures: &IndexMap<[u8; N], u32>,
        count: usize,
    ) -> Vec<([u8; N], u32)> {
        let sample = |(pixels, &weight)| (self.vector(pixels), weight);
        let samples: Vec<Sample<N>> = pictures.iter().map(sample).collect();
        let pictures = Vec::from_iter(pictures.keys());
        let summary = |members: Vec<usize>| {
            let centre = sharpened(mean(&samples, &members));
            // The palette's nearest colour to a mean can be of quite another material, and would
            // show as a speck. So each pixel takes a colour that some member has there.
            let pixel = |n: usize| {
                let entries = members.iter().map(|&member| pictures[member][n]);
                entries.min_by_key(|&entry| distance(&self.vector(&[entry]), &[centre[n]]))
            };
            let weight = members.iter().map(|&member| samples[member].1).sum();
            (std::array::from_fn(|n| pixel(n).unwrap_or(0)), weight)
        };
        let clusters = cluster(&samples, count, SETTLING_ROUNDS);
        clusters.into_iter().map(summary).collect()
    }
}

fn middle(points: &[[i16; 4]]) -> [f32; 4] {
    let sum = |axis: usize| points.iter().map(|it| f32::from(it[axis])).sum::<f32>();
    [0, 1, 2, 3].map(|axis| sum(axis) / points.len() as f32)
}

fn sharpened<const N: usize>(mut points: Vector<N>) -> Vector<N> {
    let middle = middle(&points);
    for point in &mut points {
        for (axis, middle) in point[..3].iter_mut().zip(middle) {
            *axis = (middle + (f32::from(*axis) - middle) * SHARPNESS) as i16;
        }
    }
    points
}

/// A tile's palette indices, row by row.
type Pixels = [u8; 64];

fn is_opaque(pixels: &[u8]) -> bool {
    !pixels.contains(&0)
}

fn counted<T: std::hash::Hash + Eq>(items: impl Iterator<Item = (T, u32)>) -> IndexMap<T, u32> {
    let mut counts = IndexMap::new();
    items.for_each(|(item, weight)| *counts.entry(item).or_insert(0) += weight);
    counts
}

/// Blocks, and the way to the nearest.
struct Blocks {
    /// The first is empty.
    all: IndexSet<Block>,
    any: Finder<16>,
    opaque: Finder<16>,
}

impl Blocks {
    fn new(space: &Space, learnt: impl Iterator<Item = Block>) -> Self {
        let all = IndexSet::from_iter([[0; 16]].into_iter().chain(learnt));
        let finder = |wanted: fn(&[u8]) -> bool| {
            let blocks = all.iter().enumerate().filter(|(_, block)| wanted(*block));
            Finder::new(blocks.map(|(number, block)| (number, space.vector(block))))
        };
        Self {
            any: finder(|_| true),
            opaque: finder(is_opaque),
            all,
        }
    }

    /// The sky stays clean, and no hole opens in the scenery.
    fn quad(&self, space: &Space, tile: &Pixels) -> Quad {
        blocks_of(tile).map(|block| {
            let nearest = |finder: &Finder<16>| finder.nearest(&space.vector(&block));
            let opaque = is_opaque(&block).then(|| nearest(&self.opaque));
            let opaque = opaque.filter(|&(_, distance)| distance < u32::MAX);
            let number = (self.all.get_index_of(&block))
                .unwrap_or_else(|| opaque.unwrap_or_else(|| nearest(&self.any)).0);
            4 * number as u16
        })
    }

    fn pixels(&self, quad: Quad) -> Pixels {
        std::array::from_fn(|n| {
            let (x, y) = (n % 8, n / 8);
            self.all[usize::from(quad[y / 4 * 2 + x / 4] / 4)][y % 4 * 4 + x % 4]
        })
    }
}

/// The two ways to store a tile, and how much better the dearer one looks.
#[derive(Clone, Copy)]
struct Choice {
    own: Quad,
    common: u8,
    gain: u32,
}

/// What has been learnt of a map's looks.
pub(super) struct Codebook {
    space: Space,
    blocks: Blocks,
    /// The common quads. The first is empty, and the others are opaque.
    pub quads: Vec<Quad>,
    common: Finder<64>,
}

impl Codebook {
    /// Learns at most `size` blocks from `tiles`, of which a share `own` will have their own quads.
    pub fn learn(palette: &[Color], tiles: &[Tile], size: usize, own: f64) -> Self {
        let space = Space::new(palette);
        let tiles: &[Pixels] = bytemuck::cast_slice(tiles);
        let (mut opaque, edges): (Vec<&Pixels>, Vec<&Pixels>) =
            tiles.iter().partition(|tile| is_opaque(*tile));
        let plain_count = ((tiles.len() as f64 * (1.0 - own)) as usize).min(opaque.len());

        // The common quads are for the tiles that they suit best, and at first those are taken to
        // be the ones that are most nearly of one colour.
        let mut common = Vec::new();
        opaque.sort_by_cached_key(|tile| space.contrast(tile));
        for _ in 0..2 {
            let plain = counted(opaque[..plain_count].iter().map(|&&tile| (tile, 1)));
            common = space.summarise(&plain, TileSet::COMMON_QUADS - 1);
            let finder = Finder::new(common.iter().map(|it| space.vector(&it.0)).enumerate());
            opaque.sort_by_cached_key(|tile| finder.nearest(&space.vector(tile)).1);
        }

        let detailed = opaque[plain_count..].iter().chain(&edges);
        let wanted = detailed
            .map(|&&tile| (tile, 1))
            .chain(common.iter().copied());
        let wanted = wanted.flat_map(|(tile, weight)| blocks_of(&tile).map(|it| (it, weight)));
        let wanted = counted(wanted.filter(|(block, _)| *block != [0; 16]));
        let learnt = space.summarise(&wanted, size - 1);
        let blocks = Blocks::new(&space, learnt.into_iter().map(|it| it.0));

        let mut quads = vec![Quad::default()];
        quads.extend(common.iter().map(|(tile, _)| blocks.quad(&space, tile)));
        let looks = quads.iter().map(|&quad| space.vector(&blocks.pixels(quad)));
        Self {
            common: Finder::new(looks.enumerate().skip(1)),
            space,
            blocks,
            quads,
        }
    }

    /// The blocks, one after another.
    pub fn words(&self) -> Vec<u32> {
        bytemuck::pod_collect_to_vec(&Vec::from_iter(self.blocks.all.iter().copied()))
    }

    /// Packs a view's tiles. The share `own` of them that gain most by it get quads of their own,
    /// and so do any more that the sky shows in. A gain counts for as much as its tile's `importance`.
    pub fn pack(&self, tiles: &[Tile], importance: &[u32], own: f64) -> Vec<Entry> {
        let mut known = HashMap::new();
        let tiles: &[Pixels] = bytemuck::cast_slice(tiles);
        let choices = tiles
            .iter()
            .map(|tile| *known.entry(tile).or_insert_with(|| self.choice(tile)));
        let weigh = |(choice, &importance): (Choice, &u32)| Choice {
            gain: choice.gain.saturating_mul(importance),
            ..choice
        };
        let choices = Vec::from_iter(choices.zip(importance).map(weigh));
        let mut gains = Vec::from_iter(choices.iter().map(|choice| choice.gain));
        gains.sort_unstable_by(|a, b| b.cmp(a));
        let least = gains.get((tiles.len() as f64 * own) as usize);
        let least = least.map_or(0, |&gain| gain.min(u32::MAX - 1));
        let entry = |choice: Choice| match choice.gain > least {
            true => Entry::Own(choice.own),
            false => Entry::Common(choice.common),
        };
        choices.into_iter().map(entry).collect()
    }

    fn choice(&self, tile: &Pixels) -> Choice {
        let own = self.blocks.quad(&self.space, tile);
        let (common, gain) = match self.common.nearest(&self.space.vector(tile)) {
            _ if own == Quad::default() => (0, 0),
            (common, error) if error < u32::MAX && is_opaque(tile) => {
                let gain = error.saturating_sub(self.difference(tile, &self.blocks.pixels(own)));
                (common as u8, gain)
            }
            _ => (0, u32::MAX),
        };
        Choice { own, common, gain }
    }

    /// Packs the looks that a tile has as switches stand. `None` if one of them would come out
    /// nearer to another than to itself, as a small sign's might.
    pub fn pack_looks(&self, looks: &[Tile]) -> Option<Vec<Entry>> {
        let looks: &[Pixels] = bytemuck::cast_slice(looks);
        let distinct = IndexSet::<&Pixels>::from_iter(looks);
        let entry = |look: &Pixels| {
            let quad = self.blocks.quad(&self.space, look);
            let error = |truth: &Pixels| self.difference(truth, &self.blocks.pixels(quad));
            let is_true = |&other: &&Pixels| other == look || error(look) < error(other);
            distinct.iter().all(is_true).then_some(Entry::Own(quad))
        };
        looks.iter().map(entry).collect()
    }

    fn difference(&self, a: &Pixels, b: &Pixels) -> u32 {
        distance(&self.space.vector(a), &self.space.vector(b))
    }
}
