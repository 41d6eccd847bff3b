//! Finds a few vectors that stand for many (k-means), and the nearest of them to another.
//!
//! Every sum is taken in a fixed order, so any number of threads gets the same result.

use rayon::prelude::*;
use std::collections::BinaryHeap;

/// Rounds in which the two halves of a split settle.
const SPLIT_ROUNDS: usize = 4;
/// The groups of centres that a search looks through.
const GROUPS_SEARCHED: usize = 5;

/// `N` points of four axes each. Every value is within ±400, so no distance overflows.
pub(super) type Vector<const N: usize> = [[i16; 4]; N];

/// A vector, and how many it counts for.
pub(super) type Sample<const N: usize> = (Vector<N>, u32);

/// The squared distance.
#[inline(always)]
pub(super) fn distance<const N: usize>(a: &Vector<N>, b: &Vector<N>) -> u32 {
    // Wrapping operations have no overflow check, which would keep this from being vectorised.
    let (a, b, mut sum) = (a.as_flattened(), b.as_flattened(), 0_i32);
    for n in 0..4 * N {
        let difference = i32::from(a[n].wrapping_sub(b[n]));
        sum = sum.wrapping_add(difference.wrapping_mul(difference));
    }
    sum as u32
}

/// The weighted mean of some of the samples.
pub(super) fn mean<const N: usize>(samples: &[Sample<N>], members: &[usize]) -> Vector<N> {
    let (mut sums, mut total) = ([[0_f32; 4]; N], 0.0);
    for (vector, weight) in members.iter().map(|&member| &samples[member]) {
        total += *weight as f32;
        for (sum, &value) in sums
            .as_flattened_mut()
            .iter_mut()
            .zip(vector.as_flattened())
        {
            *sum += f32::from(value) * *weight as f32;
        }
    }
    sums.map(|point| point.map(|sum| (sum / total).round() as i16))
}

/// Parts the samples into at most `count` clusters, and returns each one's members.
///
/// It splits the worst cluster until there are enough, then lets them settle for `rounds`.
pub(super) fn cluster<const N: usize>(
    samples: &[Sample<N>],
    count: usize,
    rounds: usize,
) -> Vec<Vec<usize>> {
    let mut clusters = split_into(samples, count);
    for _ in 0..rounds {
        let centres = clusters.iter().map(|members| mean(samples, members));
        let finder = Finder::new(centres.enumerate());
        let nearest = samples
            .par_iter()
            .map(|(vector, _)| finder.nearest(vector).0);
        clusters.iter_mut().for_each(Vec::clear);
        for (member, centre) in nearest.collect::<Vec<_>>().into_iter().enumerate() {
            clusters[centre].push(member);
        }
        clusters.retain(|members| !members.is_empty());
    }
    clusters
}

fn split_into<const N: usize>(samples: &[Sample<N>], count: usize) -> Vec<Vec<usize>> {
    let with_error = |members: Vec<usize>| {
        let centre = mean(samples, &members);
        let error = |&member: &usize| {
            let (vector, weight) = &samples[member];
            u64::from(distance(vector, &centre)) * u64::from(*weight)
        };
        (members.iter().map(error).sum::<u64>(), members)
    };
    let mut heap = BinaryHeap::new();
    heap.extend((!samples.is_empty()).then(|| with_error((0..samples.len()).collect())));
    while heap.len() < count
        && heap.peek().is_some_and(|&(error, _)| error > 0)
        && let Some((_, members)) = heap.pop()
    {
        match split(samples, &members) {
            Some(halves) => heap.extend(halves.map(with_error)),
            None => heap.push((0, members)),
        }
    }
    heap.into_sorted_vec().into_iter().map(|it| it.1).collect()
}

/// Two halves of a cluster, unless its members are all alike.
fn split<const N: usize>(samples: &[Sample<N>], members: &[usize]) -> Option<[Vec<usize>; 2]> {
    let centre = mean(samples, members);
    let vectors = members.iter().map(|&member| &samples[member].0);
    let furthest = *vectors.max_by_key(|vector| distance(vector, &centre))?;
    // The first cut goes through the middle, so that it does not merely peel off that one.
    let opposite = std::array::from_fn(|n| [0, 1, 2, 3].map(|a| 2 * centre[n][a] - furthest[n][a]));
    let (mut seeds, mut best) = ([furthest, opposite], None);
    for _ in 0..SPLIT_ROUNDS {
        let is_first = |&member: &usize| {
            distance(&samples[member].0, &seeds[0]) < distance(&samples[member].0, &seeds[1])
        };
        let halves: [Vec<usize>; 2] = members.iter().copied().partition(is_first).into();
        if halves.iter().any(Vec::is_empty) {
            break;
        }
        seeds = halves.each_ref().map(|half| mean(samples, half));
        best = Some(halves);
    }
    best
}

/// Finds the nearest of some centres, or nearly always does: it sorts them into groups, and looks
/// only through the groups that are nearest.
pub(super) struct Finder<const N: usize> {
    middles: Vec<Vector<N>>,
    groups: Vec<Vec<(usize, Vector<N>)>>,
}

impl<const N: usize> Finder<N> {
    /// Each centre comes with the number that [`Self::nearest`] is to give for it.
    pub fn new(centres: impl Iterator<Item = (usize, Vector<N>)>) -> Self {
        let centres = Vec::from_iter(centres);
        let samples = Vec::from_iter(centres.iter().map(|&(_, centre)| (centre, 1)));
        let groups = split_into(&samples, 2 * centres.len().isqrt());
        let members = |group: &Vec<usize>| group.iter().map(|&it| centres[it]).collect();
        Self {
            middles: groups.iter().map(|group| mean(&samples, group)).collect(),
            groups: groups.iter().map(members).collect(),
        }
    }

    /// The centre's number and its distance; with no centres, 0 and the greatest distance.
    pub fn nearest(&self, vector: &Vector<N>) -> (usize, u32) {
        let mut near = [(u32::MAX, usize::MAX); GROUPS_SEARCHED + 1];
        for (group, middle) in self.middles.iter().enumerate() {
            // It moves up past those that are further off.
            let (found, mut place) = (distance(vector, middle), GROUPS_SEARCHED);
            while place > 0 && found < near[place - 1].0 {
                place -= 1;
                near[place + 1] = near[place];
                near[place] = (found, group);
            }
        }
        let mut best = (0, u32::MAX);
        for group in near[..GROUPS_SEARCHED]
            .iter()
            .filter_map(|&(_, group)| self.groups.get(group))
        {
            for (number, centre) in group {
                let found = distance(vector, centre);
                if found < best.1 {
                    best = (*number, found);
                }
            }
        }
        best
    }
}
