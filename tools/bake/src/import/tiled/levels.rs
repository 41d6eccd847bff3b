//! How high each body is. Tiled has no heights, and a tile one cell nearer and one level higher
//! is drawn in the very same place, so a body may be anywhere along its ray:
//!
//! ```text
//!            ▢ ← rests on the first thing that the ray through its foot meets
//!   eye ↘  ▢ ▆
//!        ▆ ▆ ▆ ▆      layers below it
//! ```

use std::collections::{BTreeMap, BinaryHeap, HashMap};

use glam::{DVec2, IVec2};

use super::bodies::{Bodies, Body};
use super::columns::Columns;
use super::hints::Kind;
use super::shape::{Form, project};
use super::terraces::{self, Raised};

/// Heights this close, in sixteenths of a tile, are the same level.
const SLACK: f64 = 3.0;
/// The most terraces that are raised out of the lowest layer. Each settles the map again.
const MAX_TERRACES: usize = 8;

/// What the author said about a layer's height.
#[derive(Clone, Copy, Default)]
pub(super) struct Told {
    pub z: Option<f64>,
    /// The number in a name such as `level 3`.
    pub number: Option<i32>,
}

/// The height that most of a layer's tiles were given.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    pub z: f64,
    /// Whether it has tiles of which none is drawn over anything, so that nothing tells its height.
    pub adrift: bool,
}

/// Sets every body's `lift`, and returns a level for each of `layers`.
pub(super) fn settle(bodies: &mut Bodies, layers: &[Told], span: f64) -> (Columns, Vec<Level>) {
    let (unsettled, mut raised) = (bodies.all.clone(), HashMap::new());
    let is_free = layers.get(bodies.lowest).is_some_and(|it| it.z.is_none());
    let mut settled = settle_layers(bodies, layers, &raised, span);
    for _ in 0..MAX_TERRACES {
        if !is_free || !terraces::raise_one(bodies, &settled.0, &mut raised) {
            break;
        }
        bodies.all.clone_from(&unsettled);
        settled = settle_layers(bodies, layers, &raised, span);
    }
    terraces::fill_hills(bodies, &mut settled.0, &settled.1);
    settled
}

/// `raised` has the lifts of terraces and their stairs.
fn settle_layers(
    bodies: &mut Bodies,
    layers: &[Told],
    raised: &Raised,
    span: f64,
) -> (Columns, Vec<Level>) {
    let (mut columns, ground) = (Columns::new(span), bodies.ground);
    let mut levels: Vec<Level> = Vec::new();
    let mut numbered: Vec<(i32, f64)> = Vec::new();
    let mut first = 0;
    for (index, told) in layers.iter().enumerate() {
        let count = bodies.all[first..]
            .iter()
            .take_while(|it| it.layer == index)
            .count();
        let layer = &mut bodies.all[first..first + count];
        let stated = told.z.or((index <= bodies.lowest).then_some(0.0));
        let (mut tiles, mut loose) = (Vec::new(), Vec::new());
        for (number, body) in (first..).zip(layer.iter_mut()) {
            if body.shape.is_on_grid(span) {
                tiles.push(body);
                continue;
            }
            // A thing's base is unknown, so its shape was fitted with its base at 0.
            body.lift = body.lift.max(ground.min.z);
            if !stand(body, stated, &columns) {
                loose.push(body);
            } else if body.notched && body.host.is_none() {
                columns.add(number, body);
            }
        }
        let by_name = told
            .number
            .map(|number| extrapolate(&numbered, number, span));
        let stacked = stated
            .is_none()
            .then(|| stack(&mut tiles, &columns, by_name))
            .flatten();
        if let Some(z) = stated {
            tiles.iter_mut().for_each(|body| body.lift = z);
        }
        for body in tiles.iter_mut().filter(|_| !raised.is_empty()) {
            body.lift = raised.get(&(index, body.at)).copied().unwrap_or(body.lift);
        }
        let z = stated.or(stacked).or(by_name).unwrap_or(0.0);
        let adrift = stated.or(stacked).is_none() && tiles.iter().any(|it| it.shape.is_firm(span));
        numbered.extend(
            told.number
                .filter(|_| !tiles.is_empty())
                .map(|number| (number, z)),
        );
        loose.iter_mut().for_each(|body| body.lift += z);
        for (number, body) in (first..).zip(&*layer).filter(|it| it.1.host.is_none()) {
            columns.add(number, body);
        }
        levels.push(Level { z, adrift });
        first += count;
    }
    (columns, levels)
}

/// The height of the layer with a number in its name, if levels go on as they did in the layers
/// `before`.
fn extrapolate(before: &[(i32, f64)], number: i32, span: f64) -> f64 {
    let (Some(&(first, low)), Some(&(last, high))) = (before.first(), before.last()) else {
        return 0.0;
    };
    let step = match last > first && high > low {
        true => ((high - low) / f64::from(last - first) / span).ceil() * span,
        false => span,
    };
    high + step * f64::from(number - last)
}

/// Stands a thing on what it is drawn over, or paints it there. False if it is over nothing.
fn stand(body: &mut Body, level: Option<f64>, columns: &Columns) -> bool {
    let (span, expected) = (columns.span, level.map(|level| level + body.lift));
    let foot = project(body.shape.foot()) + body.at.as_dvec2();
    let ceiling = expected.map_or(f64::MAX, |z| z + span / 2.0);
    let solid = columns.hit_any(foot, f64::MAX);
    let on_side = |rise: f64| {
        let hit = columns.hit_any(foot - DVec2::Y * rise, f64::MAX);
        hit.is_some_and(|it| !it.on_top)
    };
    let size = body.shape.size();
    // What is drawn all over the side of something, and clear of its foot, hangs on it.
    let hangs =
        [-1.0, 0.0, 0.7 * size.z].into_iter().all(on_side) && body.shape.form != Form::Sheet;
    if body.hints.kind == Some(Kind::Decal) || hangs && body.hints.kind.is_none() {
        body.host = solid.map(|it| it.body);
    }
    let hit = match solid.filter(|it| body.host.is_some() || it.on_top && it.z <= ceiling) {
        None => columns.hit(foot, ceiling),
        solid => solid,
    };
    let hit = hit.filter(|it| expected.is_none_or(|z| it.z >= z - span / 2.0));
    body.lift = hit.map_or(body.lift, |it| it.z);
    hit.is_some()
}

/// What one tile is drawn over.
struct Support {
    /// The least lift at which it is in front of all that.
    least: i32,
    /// The lift at which it rests on something, if it does.
    resting: Option<i32>,
    /// Whether that is a post or a wall.
    perched: bool,
}

fn support(body: &Body, columns: &Columns) -> Support {
    let (span, slack) = (columns.span, SLACK * columns.span / 16.0);
    let run = body.shape.boxes()[0];
    let foot = project(((run.min + run.max) / 2.0).with_z(run.min.z)) + body.at.as_dvec2();
    let hit = columns.hit(foot, f64::MAX);
    let hit = hit.map(|it| (it.z - body.shape.min.z, it.on_top));
    let round = |z: f64, unit: f64| ((z - slack) / unit).ceil().max(0.0) * unit;
    let (resting, lowest) = match hit {
        None => (None, 0.0),
        // A wall is drawn from the foot of its floor as often as from the top of it.
        Some((z, top)) if body.shape.is_wall() => {
            let lift = ((z + slack) / span).floor().max(0.0) * span;
            let sunk = top && z - lift > body.shape.size().z / 2.0;
            let lift = if sunk { z } else { lift };
            (top.then_some(lift), lift)
        }
        // On a slab it stands half a level up, and so half a tile off the grid.
        Some((z, true)) if z > -slack => {
            let half = round(z, span / 2.0);
            let lift = if (z - half).abs() < slack { half } else { z };
            (Some(lift), lift)
        }
        Some((z, _)) => (None, round(z, span)),
    };
    let above = (1..).map(|half| lowest + f64::from(half) * span / 2.0);
    let mut above = above.take_while(|&lift| lift < columns.highest + span);
    let on_post =
        above.find_map(|lift| Some(lift + columns.perch(&Body { lift, ..*body }.placed())?));
    let hung = resting.and_then(|lift| against_side(body, columns).filter(|&it| it >= lift + span));
    Support {
        least: lowest as i32,
        resting: on_post.or(hung).or(resting).map(|lift| lift as i32),
        perched: on_post.is_some(),
    }
}

/// The lift at which a block touches the side of another that it is drawn right over, as a bough
/// does its crown. Any lower, it would be behind that side.
fn against_side(body: &Body, columns: &Columns) -> Option<f64> {
    let (shape, half) = (body.shape, columns.span / 2.0);
    let touches = |step: IVec2| {
        let middle = (shape.min + shape.max) / 2.0 + (step.as_dvec2() * half).extend(0.0);
        let hit = columns.hit(project(middle) + body.at.as_dvec2(), f64::MAX)?;
        // A ray meets a side that is on the edge of a tile one pixel late.
        let mut lifts = [0.0, 1.0]
            .map(|late| (hit.z - middle.z).round() + late)
            .into_iter();
        lifts.find(|&lift| columns.covers(&Body { lift, ..*body }.placed(), step))
    };
    let is_block = shape.form == Form::Block && shape.snug && shape.size().z >= half;
    let steps = [IVec2::NEG_X, IVec2::NEG_Y]
        .into_iter()
        .filter(|_| is_block);
    steps.filter_map(touches).reduce(f64::max)
}

/// Gives each tile of a layer its lift, and returns the commonest, unless none rests on anything.
fn stack(tiles: &mut [&mut Body], columns: &Columns, by_name: Option<f64>) -> Option<f64> {
    let span = columns.span as i32;
    let mut supports: Vec<Support> = tiles.iter().map(|it| support(it, columns)).collect();
    let places: HashMap<IVec2, usize> = tiles.iter().map(|body| body.at).zip(0..).collect();
    let steps = [(2, 1), (2, -1), (-2, 1), (-2, -1)].map(|step| IVec2::from(step) * span / 2);
    let beside = |tile: usize, step: IVec2| places.get(&(tiles[tile].at + step)).copied();

    // A whole floor tile that has no other floor beside it is a part of the platform that it touches.
    let is_lone = |tile: usize| {
        let mut around = steps.iter().filter_map(|&step| beside(tile, step));
        tiles[tile].shape.snug && around.all(|it| tiles[it].shape.size().z > 0.0)
    };
    let is_lone: Vec<bool> = (0..tiles.len()).map(is_lone).collect();

    // What hangs in the air is level with what it touches, as a bridge is with its ends. So is a
    // block that only seems to rest on ground a whole level lower, and a flat roof over a room.
    let known = (0..tiles.len()).filter_map(|tile| Some((supports[tile].resting?, tile)));
    let mut highest: BinaryHeap<(i32, usize)> = known.collect();
    let mut counts: BTreeMap<i32, usize> = BTreeMap::new();
    while let Some((lift, from)) = highest.pop() {
        if supports[from].resting != Some(lift) {
            continue;
        }
        *counts.entry(lift).or_default() += 1;
        for to in steps.iter().filter_map(|&step| beside(from, step)) {
            let (shape, perched) = (&tiles[to].shape, supports[from].perched);
            let follows = match shape.is_wall() {
                true => perched && tiles[from].shape.is_wall(),
                false => {
                    let is_inlay = is_lone[to] && tiles[from].shape.size().z > 0.0;
                    perched || shape.size().z > 0.0 || is_inlay
                }
            };
            let rises = |own: i32| follows && lift >= own + span;
            if supports[to]
                .resting
                .map_or(lift >= supports[to].least, rises)
            {
                (supports[to].resting, supports[to].perched) = (Some(lift), perched);
                highest.push((lift, to));
            }
        }
    }
    let usual = counts
        .into_iter()
        .max_by_key(|it| it.1)
        .map(|it| f64::from(it.0));
    for (body, support) in tiles.iter_mut().zip(&supports) {
        let afloat = usual.or(by_name).unwrap_or(0.0).max(support.least.into());
        body.lift = support.resting.map_or(afloat, f64::from);
    }
    let in_front = supports
        .iter()
        .map(|it| it.least)
        .max()
        .filter(|&it| it > 0);
    usual.or(in_front.map(|_| by_name.unwrap_or(0.0)))
}
