//! What stands on a box and is drawn in one picture with it: a statue on a tomb, a chimney on a flat
//! roof. Its head shows over the box's outline, and the rest is told from the top by its colour.
//! It becomes a prop on that top, where it would otherwise be painted flat.

use std::collections::{HashMap, HashSet};

use glam::IVec2;

use super::art::{Art, Paint, Stuff};
use super::bodies::{Bodies, Body};
use super::faces::Outline;
use super::rect::Rect;
use super::shape::{Form, Shape, project, unproject};

/// How far a colour must be from the top's own, in any channel, to be of something else.
const CONTRAST: u8 = 9;

/// Adds a body for each ornament, and gives its box a picture without it.
pub(super) fn stand_up(bodies: &mut Bodies, arts: &mut Vec<Art>, span: f64) {
    let mut made = HashMap::new();
    for number in 0..bodies.all.len() {
        let body = bodies.all[number];
        let (shape, size) = (body.shape, body.shape.size());
        let is_box = shape.form == Form::Block && size.z > 0.0 && body.host.is_none();
        if !is_box || size.truncate().min_element() < 0.6 * span {
            continue;
        }
        let corners = shape.corners();
        let parts = made.entry((body.art, corners)).or_insert_with(|| {
            let first = arts.len();
            arts.extend(split(&arts[body.art], &shape, span).into_iter().flatten());
            first..arts.len()
        });
        let mut parts = parts.clone();
        bodies.all[number].art = parts.next().unwrap_or(body.art);
        bodies.all.extend(parts.map(|art| Body {
            art,
            shape: prop(arts[art].rect),
            lift: body.lift + shape.max.z,
            ground: false,
            ..body
        }));
    }
}

/// Cards that turn about the middle of what a picture stands on, which is about as deep as wide.
fn prop(Rect { min, max }: Rect) -> Shape {
    let back = ((max.x - min.x) / 4).min((max.y - min.y) / 3);
    let middle = IVec2::new((min.x + max.x) / 2, max.y - back);
    let foot = unproject(middle.as_dvec2(), 0.0);
    Shape {
        form: Form::Prop,
        ..Shape::block(foot, foot.with_z((max.y - min.y).into())).loose()
    }
}

/// The picture of the bare box, and then that of each ornament. Nothing if it has none.
fn split(art: &Art, shape: &Shape, span: f64) -> Option<Vec<Art>> {
    let grain = span / 16.0;
    let top = Outline::new(shape.tops()[0].iter().map(|&at| project(at)));
    let depth = |at: IVec2| -top.distance(at.as_dvec2() + 0.5);
    let back = shape.edge(art.rect.min.x, art.rect.size().x as usize, 1.0);
    let rise = |at: IVec2| {
        let edge = back[(at.x - art.rect.min.x) as usize];
        if edge.is_finite() {
            edge - f64::from(at.y) - 0.5
        } else {
            f64::MIN
        }
    };
    let heads: Vec<IVec2> = art.matter().filter(|&at| rise(at) > span / 4.0).collect();
    // A top that is ragged all along is a rock's.
    let over: HashSet<i32> = (art
        .matter()
        .filter(|&at| rise(at) > 1.5 * grain)
        .map(|at| at.x))
    .collect();
    if heads.is_empty() || 2 * over.len() > back.len() {
        return None;
    }
    let paint = |at: IVec2| art.rect.index(at).map_or([0; 4], |it| art.frames[0][it]);
    let inner: Vec<IVec2> = art.matter().filter(|&at| depth(at) > grain).collect();
    let rim = inner.iter().filter(|&&at| depth(at) < 3.0 * grain);
    let usual = median(rim.map(|&at| paint(at)).collect())?;
    let is_unlike = |at: IVec2| (0..3).any(|it| paint(at)[it].abs_diff(usual[it]) > CONTRAST);
    let is_part = |at: IVec2| {
        let crosses = || rise(at) > -2.0 * grain && over.contains(&at.x);
        art.is_matter(at) && (crosses() || depth(at) > grain && is_unlike(at))
    };
    let mut parts: Vec<HashSet<IVec2>> = Vec::new();
    for head in heads {
        if !parts.iter().any(|it| it.contains(&head)) {
            parts.push(filled(spread(head, is_part)));
        }
    }
    let is_taken = |at: IVec2| parts.iter().any(|it| it.contains(&at));
    // On a top with a pattern, colour tells nothing.
    if 3 * inner.iter().filter(|&&at| is_taken(at)).count() > 2 * inner.len() {
        return None;
    }
    let whole = [(art, IVec2::ZERO)];
    let mut bare = Art::joined(&whole, |at| !is_taken(at) || depth(at) > 0.0);
    for (index, _) in bare
        .rect
        .pixels()
        .enumerate()
        .filter(|it| is_taken(it.1) && depth(it.1) > 0.0)
    {
        bare.frames
            .iter_mut()
            .for_each(|frame| frame[index] = usual);
        bare.stuff[index] = Stuff::Matter;
    }
    let cut =
        |part: &HashSet<IVec2>| Art::joined(&whole, |at| part.contains(&at) && art.is_matter(at));
    Some([bare].into_iter().chain(parts.iter().map(cut)).collect())
}

/// The colour of middle brightness.
fn median(mut paints: Vec<Paint>) -> Option<Paint> {
    paints.sort_by_key(|it| it.map(u16::from).iter().sum::<u16>());
    paints.get(paints.len() / 2).copied()
}

/// The pixels that are joined to one, side by side or corner to corner.
fn spread(from: IVec2, belongs: impl Fn(IVec2) -> bool) -> HashSet<IVec2> {
    let (mut found, mut next) = (HashSet::from([from]), vec![from]);
    while let Some(at) = next.pop() {
        let around = Rect::around([at].into_iter()).grown(1).pixels();
        next.extend(around.filter(|&it| belongs(it) && found.insert(it)));
    }
    found
}

/// With each column filled from its first pixel to its last, for a part of an ornament may happen
/// to have the colour of the top.
fn filled(pixels: HashSet<IVec2>) -> HashSet<IVec2> {
    let mut columns: HashMap<i32, Rect> = HashMap::new();
    for at in pixels {
        let own = Rect::around([at].into_iter());
        columns
            .entry(at.x)
            .and_modify(|it| *it = it.union(own))
            .or_insert(own);
    }
    columns.into_values().flat_map(Rect::pixels).collect()
}
