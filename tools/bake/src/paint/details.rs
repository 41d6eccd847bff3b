//! Tells a surface's details (a door, a clock, a footprint) from its material, by their colours:
//! a material's are all over the surface, and a detail's keep to one part of it.

use super::surface::Sample;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::IVec2;

use super::Kind;
use super::chart::{around, spots};
use crate::scene::Color;

/// Columns in each strip of a wall in which colours are looked for.
const STRIP: i32 = 4;
/// The widest frame around a detail.
const FRAME: usize = 4;
/// Fewer odd pixels together than this are a fleck of the material.
const FLECK: usize = 6;
/// A rule that leaves fewer plain pixels than this has taken the material for a detail.
const ENOUGH: usize = 12;

/// A colour in one level of light: shade is no detail, however small it is.
type Tone = (Option<Color>, i8);

fn tone(sample: &Sample) -> Tone {
    (sample.color, sample.level)
}

/// The tones that are in under half of a wall's strips or, if `strict`, stop short of an end.
fn local_tones(samples: &[(IVec2, Sample)], strict: bool) -> HashSet<Tone> {
    let mut of_tone: HashMap<Tone, BTreeSet<i32>> = HashMap::new();
    let mut of_level: HashMap<i8, BTreeSet<i32>> = HashMap::new();
    for (at, sample) in samples {
        of_tone.entry(tone(sample)).or_default().insert(at.x);
        of_level.entry(sample.level).or_default().insert(at.x);
    }
    let strips = |columns: &BTreeSet<i32>| {
        let strips = columns.iter().map(|x| x.div_euclid(STRIP));
        strips.collect::<BTreeSet<i32>>().len()
    };
    let ends =
        |columns: &BTreeSet<i32>| [columns.first(), columns.last()].map(|x| x.map_or(0, |x| *x));
    let is_local = |(tone, columns): &(Tone, BTreeSet<i32>)| {
        let all = &of_level[&tone.1];
        let ([first, last], [left, right]) = (ends(columns), ends(all));
        let margin = ((right - left) / 8).max(1);
        let short = first > left + margin || last < right - margin;
        2 * strips(columns) < strips(all) || strict && short
    };
    of_tone
        .into_iter()
        .filter(is_local)
        .map(|it| it.0)
        .collect()
}

/// The tones that cover little of what is in their level of light.
fn rare_tones(samples: &[(IVec2, Sample)]) -> HashSet<Tone> {
    let mut of_tone: HashMap<Tone, usize> = HashMap::new();
    let mut of_level: HashMap<i8, usize> = HashMap::new();
    for (_, sample) in samples {
        *of_tone.entry(tone(sample)).or_default() += 1;
        *of_level.entry(sample.level).or_default() += 1;
    }
    let is_rare = |(tone, count): &(Tone, usize)| count * 50 < of_level[&tone.1];
    of_tone.into_iter().filter(is_rare).map(|it| it.0).collect()
}

/// The spots whose colours are not among the commonest, which make up most of the material.
fn off_colour(samples: &[(IVec2, Sample)], odd: &HashSet<Tone>) -> HashSet<IVec2> {
    let mut counts: BTreeMap<Tone, usize> = BTreeMap::new();
    for (_, sample) in samples.iter().filter(|it| !odd.contains(&tone(&it.1))) {
        *counts.entry(tone(sample)).or_default() += 1;
    }
    let is_main = |sample: &Sample| {
        let Some(&own) = counts.get(&tone(sample)) else {
            return false;
        };
        let alike = || {
            counts
                .iter()
                .filter(|it| it.0.1 == sample.level)
                .map(|it| *it.1)
        };
        let commoner: usize = alike().filter(|&count| count > own).sum();
        commoner * 10 < alike().sum::<usize>() * 6
    };
    let off = samples.iter().filter(|it| !is_main(&it.1));
    off.map(|it| it.0).collect()
}

/// A rectangle, grown over each line beside it that is mostly off colour: a frame or a sill may
/// be of a stone that is all over the wall.
fn with_frame(mut min: IVec2, mut max: IVec2, off_colour: &HashSet<IVec2>) -> (IVec2, IVec2) {
    for _ in 0..FRAME {
        for axis in [IVec2::X, IVec2::Y] {
            let line = (max - min) * (1 - axis) + 1;
            let is_frame = |corner: IVec2| {
                let off = spots(corner, line).filter(|at| off_colour.contains(at));
                2 * off.count() as i32 > line.element_product()
            };
            let (before, after) = (min - axis, min + (max - min + 1) * axis);
            min -= axis * i32::from(is_frame(before));
            max += axis * i32::from(is_frame(after));
        }
    }
    (min, max)
}

/// The spots that clusters of odd tones take, with a margin for their frames. If `boxed`, a
/// cluster takes its whole rectangle, since a window's bars may be the colour of the wall.
fn clusters(samples: &[(IVec2, Sample)], odd: &HashSet<Tone>, boxed: bool) -> HashSet<IVec2> {
    let off_colour = off_colour(samples, odd);
    let odd = samples.iter().filter(|it| odd.contains(&tone(&it.1)));
    let mut unvisited: HashSet<IVec2> = odd.clone().map(|it| it.0).collect();
    let mut taken = HashSet::new();
    for &(start, _) in odd {
        let mut cluster = Vec::from_iter(unvisited.take(&start));
        let mut next = 0;
        while let Some(&at) = cluster.get(next) {
            cluster.extend(around(at, 1).filter(|near| unvisited.remove(near)));
            next += 1;
        }
        if cluster.len() >= FLECK && boxed {
            let min = cluster.iter().copied().fold(start, IVec2::min);
            let max = cluster.iter().copied().fold(start, IVec2::max);
            let (min, max) = with_frame(min, max, &off_colour);
            taken.extend(spots(min - 1, max - min + 3));
        } else if cluster.len() >= FLECK {
            taken.extend(cluster.into_iter().flat_map(|at| around(at, 1)));
        }
    }
    taken
}

/// The spots of a surface that belong to details.
pub(super) fn find(samples: &[(IVec2, Sample)], kind: Kind) -> HashSet<IVec2> {
    let rules = match kind {
        Kind::Cutout | Kind::Cross => vec![],
        Kind::Ground | Kind::Curved | Kind::Cliff => vec![(rare_tones(samples), false)],
        Kind::Flat => vec![
            (local_tones(samples, true), true),
            (local_tones(samples, false), true),
            (local_tones(samples, false), false),
        ],
    };
    let leaves_enough = |taken: &HashSet<IVec2>| {
        let plain = samples
            .iter()
            .filter(|it| it.1.plain && !taken.contains(&it.0));
        plain.count() >= ENOUGH.max(samples.len() / 12)
    };
    let mut found = rules
        .iter()
        .map(|(odd, boxed)| clusters(samples, odd, *boxed));
    found.find(leaves_enough).unwrap_or_default()
}
