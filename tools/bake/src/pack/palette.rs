//! One palette for all of a map's views: exact if the colours fit, else the nearest that do. It is
//! chosen for the exact views; a colour that only a packed view has takes the nearest entry.
//!
//! A reduction splits the colours, along the cut that removes most error, until there are as many
//! groups as entries, then lets the entries settle as k-means does.

use super::capture::{Capture, ColourTile, OPAQUE};
use crate::scene::{Color, MAX_COLORS};
use dimetric::internal::format::{GLOWS, Tile};
use rayon::prelude::*;
use std::collections::BTreeSet;

const ALL_COLOURS: usize = 1 << 15;
const SETTLING_ROUNDS: usize = 6;
/// The weights of `Color::difference`.
const CHANNEL_WEIGHTS: [f64; 3] = [3.0, 4.0, 2.0];

/// A colour, and the pixels that have it.
type Use = (Color, u64);

pub(super) struct Palette {
    /// Entries 1 and up. Those that glow come last, and have [`GLOWS`].
    pub colours: Vec<Color>,
    /// The entry for each value of a [`ColourTile`]'s pixel.
    entries: Vec<u8>,
    /// What was lost, if anything.
    pub warning: Option<String>,
}

impl Palette {
    pub fn new(views: &[Capture], glowing: &BTreeSet<Color>) -> Self {
        let mut counts = vec![0_u64; 2 * ALL_COLOURS];
        for view in views {
            let variants = view.variants.iter().map(|(tile, _)| tile);
            for &pixel in view.tiles.iter().chain(variants).flatten() {
                counts[usize::from(pixel)] += 1;
            }
        }
        let opaque = (0..).map(Color).zip(counts[ALL_COLOURS..].iter().copied());
        let uses: Vec<Use> = opaque.filter(|&(_, count)| count > 0).collect();
        // Every glowing shade has an entry, since a view between docks may be the only one to show it.
        let plain = Vec::from_iter(uses.iter().copied().filter(|it| !glowing.contains(&it.0)));
        let lights = glowing
            .iter()
            .map(|&it| (it, counts[usize::from(it.0 | OPAQUE)].max(1)));
        let share = MAX_COLORS.saturating_sub(plain.len()).max(MAX_COLORS / 4);
        let lights = reduce(&Vec::from_iter(lights), share);
        let plain = reduce(&plain, MAX_COLORS - lights.len());
        let marked = lights.iter().map(|it| Color(it.0 | GLOWS));
        let colours = Vec::from_iter(plain.iter().copied().chain(marked));

        let entry_of = |colour: u16| match glowing.contains(&Color(colour)) {
            true => (plain.len() + nearest(&lights, Color(colour))) as u8 + 1,
            false => nearest(&plain, Color(colour)) as u8 + 1,
        };
        let mut entries = vec![0; ALL_COLOURS];
        entries.par_extend((0..OPAQUE).into_par_iter().map(entry_of));
        let (mut changed, mut furthest) = (0, 0);
        for &(colour, count) in &uses {
            let entry = usize::from(entries[usize::from(colour.0 | OPAQUE)]) - 1;
            changed += count * u64::from(colours[entry].0 & !GLOWS != colour.0);
            let channels = colour.channels().into_iter().zip(colours[entry].channels());
            furthest = channels.fold(furthest, |most, (a, b)| most.max(a.abs_diff(b)));
        }
        let warning = (changed > 0).then(|| {
            let share = changed as f64 / uses.iter().map(|it| it.1).sum::<u64>() as f64;
            format!(
                "the map has {} colours and its palette holds {MAX_COLORS}, so they were reduced: \
                 {:.1}% of the pixels changed, by at most {furthest} of a channel's 31 levels",
                uses.len(),
                (share * 1000.0).ceil() / 10.0
            )
        });
        Self {
            colours,
            entries,
            warning,
        }
    }

    pub fn apply(&self, tile: &ColourTile) -> Tile {
        bytemuck::cast(tile.map(|pixel| self.entries[usize::from(pixel)]))
    }
}

fn nearest(colours: &[Color], colour: Color) -> usize {
    let entries = 0..colours.len();
    (entries.min_by_key(|&entry| colours[entry].difference(colour))).unwrap_or(0)
}

/// Sums over a group of colours.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    sums: [f64; 3],
}

impl Moments {
    fn add(&mut self, &(colour, count): &Use) {
        // The root keeps a small, vivid detail from losing to the shades of a large field.
        let weight = (count as f64).sqrt();
        self.weight += weight;
        for (sum, channel) in self.sums.iter_mut().zip(colour.channels()) {
            *sum += weight * f64::from(channel);
        }
    }

    fn of(group: &[Use]) -> Self {
        let mut moments = Self::default();
        group.iter().for_each(|it| moments.add(it));
        moments
    }

    fn mean(&self) -> Color {
        Color::from_rgb8(
            self.sums
                .map(|sum| ((sum / self.weight).round() as u8) << 3),
        )
    }

    /// The error removed by giving `part` an entry apart from the rest of this group.
    fn gain(&self, part: &Self) -> f64 {
        let rest = self.weight - part.weight;
        let apart = |n: usize| part.sums[n] / part.weight - (self.sums[n] - part.sums[n]) / rest;
        let distance: f64 = (0..3)
            .map(|n| CHANNEL_WEIGHTS[n] * apart(n) * apart(n))
            .sum();
        distance * part.weight * rest / self.weight
    }
}

/// Colours that will share an entry, and the best way to part them.
struct Group {
    /// In order along the channel of the best cut.
    members: Vec<Use>,
    cut: usize,
    gain: f64,
}

impl Group {
    fn new(mut members: Vec<Use>) -> Self {
        let sort = |members: &mut [Use], channel: usize| {
            members.sort_unstable_by_key(|&(colour, _)| (colour.channels()[channel], colour));
        };
        let whole = Moments::of(&members);
        let (mut gain, mut best_channel, mut cut) = (0.0, 0, 0);
        for channel in 0..3 {
            sort(&mut members, channel);
            let mut part = Moments::default();
            for at in 1..members.len() {
                part.add(&members[at - 1]);
                if whole.gain(&part) > gain {
                    (gain, best_channel, cut) = (whole.gain(&part), channel, at);
                }
            }
        }
        sort(&mut members, best_channel);
        Self { members, cut, gain }
    }
}

/// At most `room` colours: those of `uses`, if they fit.
fn reduce(uses: &[Use], room: usize) -> Vec<Color> {
    if uses.len() <= room {
        return uses.iter().map(|&(colour, _)| colour).collect();
    }
    // There are more colours than groups, so some group can always be cut.
    let mut groups = vec![Group::new(uses.to_vec())];
    while groups.len() < room {
        groups.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let mut best = groups.swap_remove(0);
        let rest = best.members.split_off(best.cut);
        groups.extend([best.members, rest].map(Group::new));
    }
    let mut colours: Vec<Color> = groups
        .iter()
        .map(|it| Moments::of(&it.members).mean())
        .collect();
    for _ in 0..SETTLING_ROUNDS {
        let mut moments = vec![Moments::default(); colours.len()];
        for it in uses {
            moments[nearest(&colours, it.0)].add(it);
        }
        for (colour, moments) in colours.iter_mut().zip(moments) {
            if moments.weight > 0.0 {
                *colour = moments.mean();
            }
        }
    }
    colours.sort_unstable();
    colours.dedup();
    colours
}
