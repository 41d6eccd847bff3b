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
use super::shape::{Form, Shape, project, unproject};
use crate::scene::MAX_Z;

/// Heights this close, in sixteenths of a tile, are the same level.
const SLACK: f64 = 3.0;

/// The bodies placed so far, by the tile under their foot.
pub(super) struct Columns {
    span: f64,
    /// Those that fill a tile and can be stood on.
    firm: HashMap<IVec2, Vec<Shape>>,
    /// The others.
    things: HashMap<IVec2, Vec<Shape>>,
    lowest: f64,
    highest: f64,
}

impl Columns {
    fn tile(&self, at: DVec2) -> IVec2 {
        (at / self.span).floor().as_ivec2()
    }

    fn add(&mut self, body: &Body) {
        let shape = body.placed();
        let tile = self.tile(shape.foot().truncate());
        if shape.snug && body.shape.fills_tile(self.span) {
            self.firm.entry(tile).or_default().push(shape);
        } else {
            self.things.entry(tile).or_default().push(shape);
        }
        self.lowest = self.lowest.min(shape.min.z);
        self.highest = self
            .highest
            .max(shape.max.z)
            .min(self.lowest + 2.0 * f64::from(MAX_Z));
    }

    /// The height at which the ray through a point of the view first meets something firm, and
    /// whether that is its top.
    pub fn hit(&self, at: DVec2, ceiling: f64) -> Option<(f64, bool)> {
        let mut column = (IVec2::MAX, None);
        let heights = self.lowest.floor() as i32..=self.highest.min(ceiling).ceil() as i32;
        heights.rev().map(f64::from).find_map(|z| {
            let point = unproject(at, z).truncate();
            if self.tile(point) != column.0 {
                column = (self.tile(point), self.firm.get(&self.tile(point)));
            }
            let met = column
                .1?
                .iter()
                .filter(|it| it.min.z <= z && z <= it.height_at(point));
            let top = met.map(|it| it.height_at(point)).reduce(f64::max)?;
            Some((z, top - z < 2.0))
        })
    }

    /// If a shape is about on a post, a trunk or a wall: how far along its ray it is right on it.
    fn perch(&self, shape: &Shape) -> Option<f64> {
        let foot = shape.foot().truncate();
        let tiles = [-1.0, 1.0].map(|way| self.tile(foot + way * self.span / 4.0));
        let mut posts = tiles.iter().filter_map(|it| self.things.get(it)).flatten();
        posts.find_map(|post| {
            let off = post.foot().truncate() - foot;
            let reaches = (post.max.z - shape.min.z).abs() <= 0.75 * self.span;
            let slide = (off.element_sum() / 2.0).round();
            let above = post.min.z + self.span / 4.0 <= shape.min.z + slide;
            (off.abs().max_element() <= self.span / 4.0 && reaches && above).then_some(slide)
        })
    }

    /// Whether a block that fills its tile has the face towards `step` covered by others.
    pub fn covers(&self, shape: &Shape, step: IVec2) -> bool {
        let column = self.firm.get(&(self.tile(shape.foot().truncate()) + step));
        let place = shape.min.truncate() + step.as_dvec2() * self.span;
        column.into_iter().flatten().any(|other| {
            let hides = match step == IVec2::ZERO {
                true => other.min.z <= shape.max.z && other.max.z > shape.max.z,
                false => other.min.z <= shape.min.z && other.max.z >= shape.max.z,
            };
            hides && other.form == Form::Block && other.min.truncate() == place
        })
    }
}

/// Sets every body's `lift`. `stated` has the height of each layer that the author gave one.
pub(super) fn settle(bodies: &mut Bodies, stated: &[Option<f64>], span: f64) -> Columns {
    let (firm, things) = (HashMap::new(), HashMap::new());
    let mut columns = Columns {
        span,
        firm,
        things,
        lowest: 0.0,
        highest: 0.0,
    };
    let ground = bodies.ground;
    for layer in bodies.all.chunk_by_mut(|a, b| a.layer == b.layer) {
        let first = layer[0].layer == 0;
        let stated = stated[layer[0].layer].or(first.then_some(0.0));
        let (mut tiles, mut things): (Vec<&mut Body>, Vec<&mut Body>) = layer
            .iter_mut()
            .partition(|body| body.shape.fills_tile(span));
        // A thing's base is unknown, so its shape was fitted with its base at 0.
        let mut loose = Vec::new();
        for body in &mut things {
            body.lift = body.lift.max(ground.min.z);
            let expected = stated.map(|level| level + body.lift);
            let foot = project(body.shape.foot()) + body.at.as_dvec2();
            let hit = columns.hit(foot, expected.map_or(f64::MAX, |z| z + span / 2.0));
            match hit.filter(|hit| expected.is_none_or(|z| hit.0 >= z - span / 2.0)) {
                Some((z, _)) => {
                    body.lift = z;
                    if body.notched {
                        columns.add(body);
                    }
                }
                None => loose.push(body),
            }
        }
        let level = stated.unwrap_or_else(|| stack(&mut tiles, &columns));
        if stated.is_some() {
            tiles.iter_mut().for_each(|body| body.lift = level);
        }
        loose.iter_mut().for_each(|body| body.lift += level);
        layer.iter().for_each(|body| columns.add(body));
    }
    columns
}

/// Gives each tile of a layer its lift, and returns the commonest.
fn stack(tiles: &mut [&mut Body], columns: &Columns) -> f64 {
    let (span, slack) = (columns.span, SLACK * columns.span / 16.0);
    // The least lift at which each is in front of all that it is drawn over.
    let mut least = Vec::new();
    let mut lifts: Vec<Option<i32>> = Vec::new();
    for body in tiles.iter() {
        let foot = project(body.shape.foot()) + body.at.as_dvec2();
        let hit = columns
            .hit(foot, f64::MAX)
            .map(|(z, top)| (z - body.shape.min.z, top));
        let round = |z: f64, unit: f64| ((z - slack) / unit).ceil().max(0.0) * unit;
        // On a slab it stands half a level up, and so half a tile off the grid.
        let snapped = |z: f64| Some(round(z, span / 2.0)).filter(|half| (z - half).abs() < slack);
        let resting = hit.filter(|&(z, top)| top && z > -slack);
        let resting = resting.map(|(z, _)| snapped(z).unwrap_or(z));
        let lowest = resting.or(hit.map(|(z, _)| round(z, span))).unwrap_or(0.0);
        let above = (1..).map(|half| lowest + f64::from(half) * span / 2.0);
        let mut above =
            above.take_while(|&lift| body.shape.size().z > 0.0 && lift < columns.highest + span);
        let on_post =
            above.find_map(|lift| Some(lift + columns.perch(&Body { lift, ..**body }.placed())?));
        least.push(lowest as i32);
        lifts.push(on_post.or(resting).map(|lift| lift as i32));
    }
    let places: HashMap<IVec2, usize> = tiles.iter().map(|body| body.at).zip(0..).collect();
    let steps =
        [(2, 1), (2, -1), (-2, 1), (-2, -1)].map(|step| IVec2::from(step) * span as i32 / 2);
    let beside = |tile: usize, step: IVec2| places.get(&(tiles[tile].at + step)).copied();

    // What hangs in the air is level with what it touches, as a bridge is with its ends. So is a
    // block that only seems to rest on ground a whole level lower.
    let known = (0..tiles.len()).filter_map(|tile| Some((lifts[tile]?, tile)));
    let mut highest: BinaryHeap<(i32, usize)> = known.collect();
    let mut counts: BTreeMap<i32, usize> = BTreeMap::new();
    while let Some((lift, from)) = highest.pop() {
        if lifts[from] != Some(lift) {
            continue;
        }
        *counts.entry(lift).or_default() += 1;
        for to in steps.iter().filter_map(|&step| beside(from, step)) {
            let rises = |own: i32| tiles[to].shape.size().z > 0.0 && lift >= own + span as i32;
            if lifts[to].map_or(lift >= least[to], rises) {
                lifts[to] = Some(lift);
                highest.push((lift, to));
            }
        }
    }
    let usual = counts
        .into_iter()
        .max_by_key(|it| it.1)
        .map_or(0, |it| it.0);
    for (index, body) in tiles.iter_mut().enumerate() {
        body.lift = lifts[index].unwrap_or(usual.max(least[index])).into();
    }
    usual.into()
}
