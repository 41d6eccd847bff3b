//! Packs the heights between docks. Each tile becomes one of a few hundred patterns, lifted until it
//! is nowhere below the true relief.
//!
//! A relief that was ever too low would let a hidden walker show through a roof as specks, which is
//! far worse than losing a few pixels of one that should be seen.

use super::cluster::{cluster, mean};
use super::relief::{Heights, pattern_of};
use crate::blob::Blob;
use dimetric::map::format::{Packing, Pattern, Relief};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

const ROUNDS: usize = 8;
/// In each pixel, a pattern tries lying above this many hundredths of its tiles.
const PERCENTILES: [usize; 5] = [100, 97, 90, 75, 50];
/// The room, in pixels of height over a tile's 64, that it may waste to take one byte and not three.
const WORTH_TWO_BYTES: i32 = 40;

/// Heights above the lowest, within a pattern's range.
type Form = [i16; 64];

/// A tile's lowest height, and its form. What lies too far below the top is raised.
fn form_of(heights: &[i16; 64]) -> (i16, Form) {
    let [least, most] = [Iterator::min, Iterator::max].map(|end| end(heights.iter().copied()));
    let base = least.max(most.map(|most| most - Relief::MAX_RANGE as i16));
    let base = base.unwrap_or(0);
    (base, heights.map(|z| (z - base).max(0)))
}

/// A form that others are fitted with, and the sum of its heights.
#[derive(Clone, Copy)]
struct Cover(Form, i32);

impl Cover {
    fn new(heights: &[i16; 64]) -> Self {
        let (_, form) = form_of(heights);
        Self(form, form.iter().map(|&z| i32::from(z)).sum())
    }

    /// How far it must be lifted to cover `form`.
    #[inline]
    fn lift(&self, form: &Form) -> i16 {
        let gaps = form.iter().zip(&self.0).map(|(z, own)| z.wrapping_sub(*own));
        gaps.fold(i16::MIN, i16::max)
    }

    /// The room under it when it covers `form`. The less, the fewer pixels are hidden wrongly.
    #[inline]
    fn volume(&self, form: &Form) -> i32 {
        self.1.wrapping_add(i32::from(self.lift(form)) << 6)
    }

    /// The best for `members` of itself and a few like it.
    fn improved(self, members: &[(&Form, u32)]) -> Self {
        let lifts = Vec::from_iter(members.iter().map(|(form, _)| self.lift(form)));
        let pixels: [Vec<i16>; 64] = std::array::from_fn(|n| {
            let lowered = members.iter().zip(&lifts).map(|((form, _), lift)| form[n] - lift);
            let mut heights = Vec::from_iter(lowered);
            heights.sort_unstable();
            heights
        });
        let others = PERCENTILES.map(|percent| {
            let rank = (members.len() - 1) * percent / 100;
            Self::new(&pixels.each_ref().map(|heights| heights[rank]))
        });
        let total = |cover: &Self| -> i64 {
            let volume = |&(form, count): &(&Form, u32)| i64::from(cover.volume(form)) * i64::from(count);
            members.iter().map(volume).sum()
        };
        [self].into_iter().chain(others).min_by_key(total).unwrap_or(self)
    }
}

/// The shapes that a map's packed heights name: flat, then the patterns, then live.
pub(super) struct Envelopes {
    covers: Vec<Cover>,
    /// The entries that tiles have most often.
    common: IndexSet<u16>,
    shape_bits: u16,
}

impl Envelopes {
    /// Learns at most `count` shapes from `tiles`, for a map that is nowhere higher than `top`.
    pub fn learn(tiles: &[Heights], count: usize, top: u16) -> Self {
        let shape_bits = top.max(1).leading_zeros() as u16;
        let count = count.min(1 << shape_bits) - 2;
        let mut forms = IndexMap::<Form, u32>::new();
        for heights in tiles {
            *forms.entry(form_of(&bytemuck::cast(*heights)).1).or_default() += 1;
        }
        forms.swap_remove(&[0; 64]);
        let forms = Vec::from_iter(forms);

        let centred = |&(form, count): &(Form, u32)| {
            let middle = (Cover::new(&form).1 / 64) as i16;
            (bytemuck::cast(form.map(|z| z - middle)), count)
        };
        let samples = Vec::from_iter(forms.iter().map(centred));
        let clusters = cluster::<16>(&samples, count, 1);
        let middles = clusters.iter().map(|it| bytemuck::cast(mean(&samples, it)));
        let covers = [[0; 64]].into_iter().chain(middles);
        let mut envelopes = Self {
            covers: covers.map(|form| Cover::new(&form)).collect(),
            common: IndexSet::new(),
            shape_bits,
        };
        (0..ROUNDS).for_each(|_| envelopes.settle(&forms));

        let mut counts = IndexMap::<u16, u32>::new();
        for entry in Vec::from_par_iter(tiles.par_iter().map(|tile| envelopes.pack(tile))) {
            *counts.entry(entry).or_default() += 1;
        }
        counts.sort_by(|_, a, _, b| b.cmp(a));
        let mut common = IndexSet::from_iter([0].into_iter().chain(counts.into_keys()));
        common.truncate(Packing::COMMON_HEIGHTS);
        envelopes.common = common;
        envelopes
    }

    /// Gives each form to the cover that fits it best, and fits each cover to what it was given.
    fn settle(&mut self, forms: &[(Form, u32)]) {
        let best: Vec<usize> = forms.par_iter().map(|(form, _)| self.best(form)).collect();
        let mut members = vec![Vec::new(); self.covers.len()];
        let mut worst = Vec::new();
        for ((form, count), best) in forms.iter().zip(best) {
            members[best].push((form, *count));
            let excess = self.covers[best].volume(form) - Cover::new(form).1;
            worst.push((i64::from(excess) * i64::from(*count), form));
        }
        worst.sort_unstable();
        // The first stays flat, so that level ground is exact.
        let covers = self.covers.par_iter_mut().zip(&members).skip(1);
        let unused: Vec<&mut Cover> = covers
            .filter_map(|(cover, members)| match members.is_empty() {
                true => Some(cover),
                false => {
                    *cover = cover.improved(members);
                    None
                }
            })
            .collect();
        for (cover, (_, form)) in unused.into_iter().zip(worst.into_iter().rev()) {
            *cover = Cover::new(form);
        }
    }

    fn best(&self, form: &Form) -> usize {
        let numbers = 0..self.covers.len();
        numbers.min_by_key(|&n| self.covers[n].volume(form)).unwrap_or(0)
    }

    /// A tile's entry, in the form of `Packing::rare_heights`.
    pub fn pack(&self, heights: &Heights) -> u16 {
        let (base, form) = form_of(&bytemuck::cast(*heights));
        // Level ground that came out too high would cut off the feet of all who stood on it.
        if form == [0; 64] {
            return (base as u16) << self.shape_bits;
        }
        // A cover's lowest point is 0, so it is never lifted above the tile's highest.
        let bases = Vec::from_iter(self.covers.iter().map(|cover| base + cover.lift(&form)));
        let volume = |number: usize, base: i16| self.covers[number].1 + 64 * i32::from(base);
        let tight = (0..).zip(&bases).map(|(number, &base)| {
            let entry = (base as u16) << self.shape_bits | number;
            (volume(number.into(), base) + WORTH_TWO_BYTES, entry)
        });
        let common = self.common.iter().filter_map(|&entry| {
            let (number, base) = self.parts(entry);
            (base >= bases[number]).then(|| (volume(number, base), entry))
        });
        tight.chain(common).min().map_or(0, |(_, entry)| entry)
    }

    /// An entry's shape and its lowest height.
    fn parts(&self, entry: u16) -> (usize, i16) {
        let number = entry & ((1 << self.shape_bits) - 1);
        (number.into(), (entry >> self.shape_bits) as i16)
    }

    /// The entry of a tile whose heights depend on a switch.
    pub fn live(&self) -> u16 {
        self.covers.len() as u16
    }

    /// What an entry of [`Self::pack`] stands for.
    pub fn relief(&self, entry: u16) -> Relief {
        let (number, base) = self.parts(entry);
        let range = self.covers[number].0.into_iter().fold(0, i16::max);
        Relief::new(base as u32, range as u32, number.saturating_sub(1) as u16)
    }

    /// Writes the `entries` of all packed tiles, and the shapes that they name.
    pub fn write(&self, entries: &[u16], packing: &mut Packing, blob: &mut Blob) {
        let mut common = Vec::from_iter(self.common.iter().map(|&entry| self.relief(entry)));
        common.resize(Packing::COMMON_HEIGHTS, Relief(0));
        let (mut numbers, mut starts, mut heights) = (Vec::new(), Vec::new(), Vec::new());
        for group in entries.chunks(32) {
            let mut rare = IndexSet::new();
            numbers.extend(group.iter().map(|&entry| {
                let rare = || Packing::COMMON_HEIGHTS + rare.insert_full(entry).0;
                self.common.get_index_of(&entry).unwrap_or_else(rare) as u8
            }));
            starts.push(heights.len() as u32);
            heights.extend(rare);
        }
        let shapes = (0..self.live()).map(|number| self.relief(number));
        packing.shape_bits = self.shape_bits;
        packing.height_numbers = blob.push(&numbers);
        packing.height_starts = blob.push(&starts);
        packing.common_heights = blob.push(&common);
        packing.rare_heights = blob.push(&heights);
        packing.shapes = blob.push(&Vec::from_iter(shapes.chain([Relief::live(0)])));
    }

    /// The patterns that the shapes name.
    pub fn patterns(&self) -> Vec<Pattern> {
        let pattern = |cover: &Cover| pattern_of(&bytemuck::cast(cover.0), 0);
        self.covers[1..].iter().map(pattern).collect()
    }
}
