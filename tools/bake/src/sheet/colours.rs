//! Reduces a sheet's colours to those of one palette. Each that goes gives way to one that stays,
//! so no new colour appears, and a sheet's palettes can still name the artist's own.

use super::picture::Picture;
use super::write::{Art, MAX_COLOURS};
use crate::scene::Color;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// Comparing every pair takes too long with more colours than this.
const MOST_COMPARED: usize = 1024;

/// How far a sheet's colours were reduced.
pub(super) struct Reduction {
    /// The colours that it had.
    pub colours: usize,
    /// The opaque pixels of its pictures, and those that changed.
    pub pixels: u64,
    pub changed: u64,
    /// The colour that moved furthest, what it became, and by how many levels of one channel.
    pub worst: (u16, u16, u8),
}

/// Leaves `art` with at most [`MAX_COLOURS`], among them those in `kept` if they fit.
pub(super) fn reduce(art: &mut Art, kept: &[u16]) -> Option<Reduction> {
    let mut counts = vec![0_u64; 1 << 15];
    for picture in art.pictures() {
        for &colour in picture.pixels.iter().flatten() {
            counts[usize::from(colour & 0x7FFF)] += 1;
        }
    }
    let used: Vec<(u16, u64)> = (0..).zip(counts).filter(|it| it.1 > 0).collect();
    if used.len() <= MAX_COLOURS {
        return None;
    }
    let weigh = |&(colour, count): &(u16, u64)| match kept.contains(&colour) {
        true => (colour, 1e30),
        false => (colour, count as f64),
    };
    let palette = choose(coarsen(used.iter().map(weigh).collect()));
    let mut heirs = vec![0; 1 << 15];
    for &(colour, _) in &used {
        let nearest = (palette.keys()).min_by_key(|&&it| Color(colour).difference(Color(it)));
        heirs[usize::from(colour)] = nearest.copied().unwrap_or(colour);
    }
    let heir = |colour: u16| heirs[usize::from(colour & 0x7FFF)];

    // Each old picture is held on to, so that its address stays its own.
    let mut redrawn: HashMap<*const Picture, (Rc<Picture>, Rc<Picture>)> = HashMap::new();
    let facings = art.animations.iter_mut().flat_map(|it| &mut it.facings);
    for pose in facings.flatten() {
        let old = pose.picture.clone();
        let (_, new) = redrawn.entry(Rc::as_ptr(&old)).or_insert_with(|| {
            let pixels = old.pixels.iter().map(|pixel| pixel.map(heir)).collect();
            let size = old.size;
            (old, Rc::new(Picture { size, pixels }))
        });
        pose.picture = new.clone();
    }

    let moved = || used.iter().filter(|it| heir(it.0) != it.0);
    let distance = |&(colour, _): &(u16, u64)| {
        let [from, to] = [colour, heir(colour)].map(|it| Color(it).channels());
        let levels = (0..3).map(|at| from[at].abs_diff(to[at])).max();
        (colour, heir(colour), levels.unwrap_or(0))
    };
    Some(Reduction {
        colours: used.len(),
        pixels: used.iter().map(|it| it.1).sum(),
        changed: moved().map(|it| it.1).sum(),
        worst: moved().map(distance).max_by_key(|it| it.2)?,
    })
}

/// Of a photograph's thousands of colours, keeps the commonest in each small cube of colours.
fn coarsen(mut areas: BTreeMap<u16, f64>) -> BTreeMap<u16, f64> {
    for mask in [0b11110, 0b11100].map(|bits: u16| bits * 0x421) {
        if areas.len() > MOST_COMPARED {
            let mut commonest_first = Vec::from_iter(areas);
            commonest_first.sort_by(|a, b| b.1.total_cmp(&a.1));
            let mut cubes: BTreeMap<u16, (u16, f64)> = BTreeMap::new();
            for (colour, area) in commonest_first {
                cubes.entry(colour & mask).or_insert((colour, 0.0)).1 += area;
            }
            areas = cubes.into_values().collect();
        }
    }
    areas
}

/// Merges the colours that are missed least into their nearest, until the rest fit.
fn choose(mut areas: BTreeMap<u16, f64>) -> BTreeMap<u16, f64> {
    while areas.len() > MAX_COLOURS {
        let loss = |(&colour, area): (&u16, &f64)| {
            let others = areas.keys().filter(|&&other| other != colour);
            let apart = others.map(|&other| (Color(colour).difference(Color(other)), other));
            let (difference, heir) = apart.min().unwrap_or((0, colour));
            // The root keeps a small detail from losing its colour to a large area's shades.
            (area.sqrt() * f64::from(difference), colour, heir)
        };
        let mut losses: Vec<_> = areas.iter().map(loss).collect();
        losses.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Hundreds are too many to take one at a time.
        for &(_, colour, heir) in &losses[..(losses.len() / 32).max(1)] {
            if areas.contains_key(&heir) {
                let area = areas.remove(&colour).unwrap_or_default();
                *areas.entry(heir).or_default() += area;
            }
        }
    }
    areas
}
