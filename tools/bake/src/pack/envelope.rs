//! Packs the heights between docks. Each tile becomes one of a few hundred patterns, lifted until it
//! is nowhere below the true relief.
//!
//! A relief that was ever too low would let a hidden walker show through a roof as specks, which is
//! far worse than losing a few pixels of one that should be seen.

use super::cluster::{cluster, mean};
use super::exposure::Weights;
use super::relief::{Heights, pattern_of};
use crate::blob::Blob;
use dimetric::internal::format::{Packing, Pattern, Relief};
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use std::ops::RangeInclusive;

/// Rounds in which the covers settle; in the first few, idle ones are replaced as well.
const ROUNDS: usize = 7;
/// Covers are added while they are on average this many pixels too high where a walker can be.
/// That hides about 3.5% of a walker's pixels wrongly.
const BEARABLE_EXCESS: f64 = 1.5;
/// The steps that a cover takes downhill in a round.
const DESCENTS: usize = 12;
/// The weighted error that a tile accepts in order to take one byte and not three.
const WORTH_TWO_BYTES: i32 = 500;

/// Heights above the lowest, within a pattern's range.
type Form = [i16; 64];

/// A tile's lowest height, and its form. What lies too far below the top is raised.
fn form_of(heights: &[i16; 64]) -> (i16, Form) {
    let [least, most] = [Iterator::min, Iterator::max].map(|end| end(heights.iter().copied()));
    let base = least.max(most.map(|most| most - Relief::MAX_RANGE as i16));
    let base = base.unwrap_or(0);
    (base, heights.map(|z| (z - base).max(0)))
}

/// A form that is to be covered, and what an error in each of its pixels counts for.
struct Wanted {
    form: Form,
    weights: Weights,
    /// The sum of `weights`.
    weight: i32,
}

impl Wanted {
    fn new(form: Form, weights: Weights) -> Self {
        let weight = weights.iter().map(|&it| i32::from(it)).sum();
        Self {
            form,
            weights,
            weight,
        }
    }

    /// How far `cover` must be lifted to cover it.
    #[inline(always)]
    fn lift(&self, cover: &Form) -> i16 {
        // Wrapping operations have no overflow check, which would keep this from being vectorised.
        let mut lift = i16::MIN;
        for (n, over) in cover.iter().enumerate() {
            lift = lift.max(self.form[n].wrapping_sub(*over));
        }
        lift
    }

    /// The weighted room under `cover` at that lift. The less, the fewer pixels are hidden wrongly.
    #[inline(always)]
    fn volume(&self, cover: &Form, lift: i16) -> i32 {
        let mut sum = self.weight.wrapping_mul(lift.into());
        for (n, &z) in cover.iter().enumerate() {
            sum = sum.wrapping_add(i32::from(z).wrapping_mul(self.weights[n].into()));
        }
        sum
    }

    fn least_volume(&self, cover: &Form) -> i32 {
        self.volume(cover, self.lift(cover))
    }
}

/// A cover that fits `members` at least as well as `cover`.
///
/// Raising one of its pixels costs every member that pixel's weight, but lets the members that rest
/// on that pixel sink. Each pixel moves the way that pays, by steps that shrink when it turns back.
fn improved(cover: &Form, members: &[&Wanted]) -> Form {
    let (mut best, mut least) = (*cover, i64::MAX);
    let (mut heights, mut steps) = (cover.map(f32::from), [0.0_f32; 64]);
    for _ in 0..DESCENTS {
        let cover = form_of(&heights.map(|z| z.round() as i16)).1;
        let (mut total, mut slopes) = (0, [0_i32; 64]);
        for wanted in members {
            let lift = wanted.lift(&cover);
            total += i64::from(wanted.volume(&cover, lift));
            let rests: [bool; 64] = std::array::from_fn(|n| wanted.form[n] - cover[n] == lift);
            let share = 16 * wanted.weight / rests.iter().filter(|&&it| it).count() as i32;
            for n in 0..64 {
                slopes[n] = slopes[n]
                    .wrapping_add(16 * i32::from(wanted.weights[n]) - share * i32::from(rests[n]));
            }
        }
        if total < least {
            (best, least) = (cover, total);
        }
        for ((z, step), slope) in heights.iter_mut().zip(&mut steps).zip(slopes) {
            let way = -slope.signum() as f32;
            *step = match *step * way {
                0.0 => way,
                went if went > 0.0 => *step * 1.4,
                _ => *step * -0.5,
            };
            *z += *step;
        }
    }
    best
}

/// A second cover for some of the `members` of `cover`, and the volume that it would save them.
fn helper(cover: &Form, members: &[&Wanted]) -> (i64, Form) {
    let gains = |other: Form| {
        let gain = move |it: &&Wanted| (it.least_volume(cover) - it.least_volume(&other)).max(0);
        members.iter().map(gain)
    };
    let rated = |other: Form| (gains(other).map(i64::from).sum::<i64>(), other);
    let tried = members.iter().step_by(members.len() / 16 + 1);
    let (_, seed) = tried.map(|it| rated(it.form)).max().unwrap_or((0, *cover));
    let won = members.iter().zip(gains(seed)).filter(|it| it.1 > 0);
    rated(improved(&seed, &Vec::from_iter(won.map(|it| *it.0))))
}

/// For each cover: the forms that chose it, the volume that they would lose without it, and the
/// volume that they waste under it.
struct Fit<'a> {
    members: Vec<Vec<&'a Wanted>>,
    use_of: Vec<i64>,
    waste: Vec<i64>,
}

/// The shapes that a map's packed heights name: flat, then the patterns, then live.
pub(super) struct Envelopes {
    covers: Vec<Form>,
    /// The entries that tiles have most often.
    common: IndexSet<u32>,
    shape_bits: u16,
}

impl Envelopes {
    /// Learns as many shapes as `tiles` need, within `count`, for a map that is nowhere higher than
    /// `top`.
    pub fn learn(tiles: &[(Heights, Weights)], count: RangeInclusive<usize>, top: u16) -> Self {
        let wanted = |(heights, weights): &(Heights, Weights)| {
            Wanted::new(form_of(&bytemuck::cast(*heights)).1, *weights)
        };
        let forms = Vec::from_iter(tiles.iter().map(wanted).filter(|it| it.form != [0; 64]));

        let centred = |wanted: &Wanted| {
            let middle = wanted.form.iter().sum::<i16>() / 64;
            (
                bytemuck::cast(wanted.form.map(|z| z - middle)),
                wanted.weight as u32,
            )
        };
        let samples = Vec::from_iter(forms.iter().map(centred));
        let clusters = cluster::<16>(&samples, count.start() - 2, 1);
        let middles = clusters.iter().map(|it| bytemuck::cast(mean(&samples, it)));
        let covers = [[0; 64]].into_iter().chain(middles);
        let mut envelopes = Self {
            covers: covers.map(|form| form_of(&form).1).collect(),
            common: IndexSet::new(),
            shape_bits: 16,
        };
        let exposed: f64 = tiles
            .iter()
            .flat_map(|it| it.1)
            .map(|it| f64::from(it - 1))
            .sum();
        let mut rounds_left = ROUNDS;
        while rounds_left > 0 {
            let fit = envelopes.settle(&forms);
            let waste = fit.waste.iter().sum::<i64>() as f64;
            let room = count.end() - 1 - envelopes.covers.len();
            rounds_left -= 1;
            if rounds_left == 2 && waste > BEARABLE_EXCESS * exposed && envelopes.grow(&fit, room) {
                rounds_left = 5;
            } else if rounds_left > 2 {
                envelopes.replace_idle(&fit);
            }
        }
        // An entry takes two bytes if they have room for any shape at any height.
        let spare_bits = top.max(1).leading_zeros();
        if envelopes.covers.len() < 1 << spare_bits {
            envelopes.shape_bits = spare_bits as u16;
        }

        let mut counts = IndexMap::<u32, u32>::new();
        for entry in Vec::from_par_iter(tiles.par_iter().map(|it| envelopes.pack(&it.0, &it.1))) {
            *counts.entry(entry).or_default() += 1;
        }
        counts.sort_by(|_, a, _, b| b.cmp(a));
        let mut common = IndexSet::from_iter([0].into_iter().chain(counts.into_keys()));
        common.truncate(Packing::COMMON_HEIGHTS);
        envelopes.common = common;
        envelopes
    }

    /// Gives each form to the cover that fits it best, and fits each cover to what it was given.
    fn settle<'a>(&mut self, forms: &'a [Wanted]) -> Fit<'a> {
        // For each form: its best cover, the volume under that, and what the second best would add.
        let best = forms.par_iter().map(|wanted| {
            let (mut best, mut least, mut second) = (0, i32::MAX, i32::MAX);
            for (number, cover) in self.covers.iter().enumerate() {
                let volume = wanted.least_volume(cover);
                second = second.min(volume.max(least));
                if volume < least {
                    (best, least) = (number, volume);
                }
            }
            (best, least, second - least)
        });
        let count = self.covers.len();
        let (mut members, mut use_of, mut waste) =
            (vec![Vec::new(); count], vec![0; count], vec![0; count]);
        for (wanted, (best, volume, gain)) in forms.iter().zip(best.collect::<Vec<_>>()) {
            members[best].push(wanted);
            use_of[best] += i64::from(gain);
            waste[best] += i64::from(volume - wanted.volume(&wanted.form, 0));
        }
        // The first stays flat, so that level ground is exact.
        let covers = self.covers.par_iter_mut().zip(&members).skip(1);
        covers.for_each(|(cover, members)| *cover = improved(cover, members));
        Fit {
            members,
            use_of,
            waste,
        }
    }

    /// A helper for each of the `count` covers that waste most, and what it would save.
    fn helpers(&self, fit: &Fit, count: usize) -> Vec<(i64, Form)> {
        let mut wasteful = Vec::from_iter(0..self.covers.len());
        wasteful.sort_by_key(|&number| -fit.waste[number]);
        let wasteful = wasteful.par_iter().take(count);
        wasteful
            .map(|&it| helper(&self.covers[it], &fit.members[it]))
            .collect()
    }

    /// The covers that would be missed least give their places to helpers that are of more use.
    fn replace_idle(&mut self, fit: &Fit) {
        let mut idle = Vec::from_iter(1..self.covers.len());
        idle.sort_by_key(|&number| fit.use_of[number]);
        for (idle, (gain, cover)) in idle
            .into_iter()
            .zip(self.helpers(fit, self.covers.len() / 8))
        {
            if gain > fit.use_of[idle] {
                self.covers[idle] = cover;
            }
        }
    }

    /// Adds up to a third as many covers again, within `room`. Returns whether it added any.
    fn grow(&mut self, fit: &Fit, room: usize) -> bool {
        let before = self.covers.len();
        let helpers = self.helpers(fit, room.min(before / 3));
        self.covers
            .extend(helpers.into_iter().filter(|it| it.0 > 0).map(|it| it.1));
        self.covers.len() > before
    }

    /// A tile's entry, in the form of `Packing::rare_heights`.
    pub fn pack(&self, heights: &Heights, weights: &Weights) -> u32 {
        let (base, form) = form_of(&bytemuck::cast(*heights));
        // Level ground that came out too high would cut off the feet of all who stood on it.
        if form == [0; 64] {
            return (base as u32) << self.shape_bits;
        }
        // A cover's lowest point is 0, so it is never lifted above the tile's highest.
        let wanted = Wanted::new(form, *weights);
        let fit = |cover| {
            let lift = wanted.lift(cover);
            (base + lift, wanted.volume(cover, lift))
        };
        let fits = Vec::from_iter(self.covers.iter().map(fit));
        let tight = (0..).zip(&fits).map(|(number, &(base, volume))| {
            (
                volume + WORTH_TWO_BYTES,
                (base as u32) << self.shape_bits | number,
            )
        });
        let common = self.common.iter().filter_map(|&entry| {
            let (number, base) = self.parts(entry);
            let (least, volume) = fits[number];
            (base >= least).then(|| (volume + wanted.weight * i32::from(base - least), entry))
        });
        tight.chain(common).min().map_or(0, |(_, entry)| entry)
    }

    /// An entry's shape and its lowest height.
    fn parts(&self, entry: u32) -> (usize, i16) {
        let number = entry & ((1 << self.shape_bits) - 1);
        (number as usize, (entry >> self.shape_bits) as i16)
    }

    /// The entry of a tile whose heights depend on a switch.
    pub fn live(&self) -> u32 {
        self.covers.len() as u32
    }

    /// What an entry of [`Self::pack`] stands for.
    pub fn relief(&self, entry: u32) -> Relief {
        let (number, base) = self.parts(entry);
        let range = self.covers[number].into_iter().fold(0, i16::max);
        Relief::new(base as u32, range as u32, number.saturating_sub(1) as u16)
    }

    /// Writes the `entries` of all packed tiles, and the shapes that they name.
    pub fn write(&self, entries: &[u32], packing: &mut Packing, blob: &mut Blob) {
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
        packing.rare_heights = match self.shape_bits {
            16 => blob.push(&heights),
            _ => blob.push(&Vec::from_iter(heights.into_iter().map(|it| it as u16))),
        };
        packing.shapes = blob.push(&Vec::from_iter(shapes.chain([Relief::live(0)])));
    }

    /// The patterns that the shapes name.
    pub fn patterns(&self) -> Vec<Pattern> {
        let pattern = |cover: &Form| pattern_of(&bytemuck::cast(*cover), 0);
        self.covers[1..].iter().map(pattern).collect()
    }
}
