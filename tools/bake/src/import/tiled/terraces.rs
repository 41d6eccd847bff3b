//! Hills that are only drawn, and not built: their inside is left out, or they are painted in the
//! ground's own layer, a cell further back for each level.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, IVec2};

use super::bodies::{Bodies, Body};
use super::columns::Columns;
use super::levels::Level;
use super::shape::{Form, Shape, project};
use crate::scene::{Direction, Side};

/// Lifts that are settled beforehand, by layer and by where the tile is drawn.
pub(super) type Raised = HashMap<(usize, IVec2), f64>;

/// Finds stairs that lead to nothing, though from dock 0 they end on an island of the lowest layer.
/// That island is a terrace, and `raised` gets the lift of its tiles. False if there is none.
pub(super) fn raise_one(bodies: &Bodies, columns: &Columns, raised: &mut Raised) -> bool {
    let span = columns.span;
    let mut tiles: Option<HashSet<IVec2>> = None;
    let mut joined: HashSet<IVec2> = HashSet::new();
    for stairs in bodies.all.iter().filter(|it| it.layer != bodies.lowest) {
        let (shape, Some(up)) = (stairs.placed(), stairs.shape.uphill()) else {
            continue;
        };
        let top = shape.height_at((shape.foot() + up.vector() * span / 2.0).truncate());
        let landing = (shape.foot() + up.vector() * span).with_z(top);
        let ground = |at: DVec3| {
            let hit = columns
                .hit(project(at), at.z + 1.0)
                .filter(|it| it.on_top)?;
            Some((hit.z, bodies.all[hit.body])).filter(|it| it.1.layer == bodies.lowest)
        };
        let Some(((z, seen), (_, under))) =
            ground(landing).zip(ground(shape.foot() - up.vector() * span))
        else {
            continue;
        };
        let levels = ((top - z) / span).round();
        let whole_levels = levels >= 1.0 && (top - z - levels * span).abs() <= span / 8.0;
        if !whole_levels || seen.shape.size().z < span / 2.0 || joined.contains(&seen.at) {
            continue;
        }
        let in_lowest = bodies.all.iter().filter(|it| it.layer == bodies.lowest);
        let island = island(
            &seen,
            tiles.get_or_insert_with(|| in_lowest.map(|it| it.at).collect()),
            span,
        );
        if !island.contains(&under.at) {
            raised.extend(
                island
                    .into_iter()
                    .map(|at| ((seen.layer, at), seen.lift + levels * span)),
            );
            raised.insert((stairs.layer, stairs.at), stairs.lift);
            return true;
        }
        joined.extend(island);
    }
    false
}

/// Those of `tiles` that are joined to a body's, side by side.
fn island(body: &Body, tiles: &HashSet<IVec2>, span: f64) -> HashSet<IVec2> {
    let (mut island, mut next) = (HashSet::from([body.at]), vec![body.at]);
    while let Some(from) = next.pop() {
        let beside = Side::ALL.map(|side| from + project(side.vector() * span).as_ivec2());
        next.extend(
            beside
                .into_iter()
                .filter(|&at| tiles.contains(&at) && island.insert(at)),
        );
    }
    island
}

/// Authors leave out the blocks inside a hill, which Tiled would never show. Other docks would, so
/// the blocks that hang over nothing are carried down to the ground, as far as dock 0 cannot tell.
pub(super) fn fill_hills(bodies: &mut Bodies, columns: &mut Columns, levels: &[Level]) {
    let (span, floor) = (columns.span, bodies.ground.min.z);
    let usual = bodies.usual_floor();
    let is_hidden = |shape: &Shape, columns: &Columns| {
        let along = [0.1, 0.5, 0.9]
            .into_iter()
            .flat_map(|it| [(it, 1.0), (1.0, it)]);
        let points = along.flat_map(|(x, y)| [0.1, 0.9].map(|z| DVec3::new(x, y, z)));
        points
            .map(|part| shape.min + part * shape.size())
            .all(|at| {
                let hit = columns.hit(project(at), f64::MAX);
                hit.is_some_and(|it| it.z >= at.z - 1.0)
            })
    };
    for number in 0..bodies.all.len() {
        let mut body = bodies.all[number];
        // Under a slope or stairs goes the usual ground.
        if let Some(usual) =
            usual.filter(|_| body.shape.is_firm(span) && body.shape.form != Form::Block)
        {
            (body.art, body.shape, body.hints) = (usual.art, usual.shape, usual.hints);
        }
        let (shape, height) = (body.shape, body.shape.size().z);
        let is_block = shape.is_firm(span) && shape.form == Form::Block && height >= span / 2.0;
        let raised = is_block && body.lift > 0.0 && !levels[body.layer].adrift;
        if !raised || !columns.is_over_nothing(body.placed().foot()) {
            continue;
        }
        while body.placed().min.z - height >= floor {
            (body.lift, body.at.y) = (body.lift - height, body.at.y + height as i32);
            if !is_hidden(&body.placed(), columns) {
                break;
            }
            columns.add(bodies.all.len(), &body);
            bodies.all.push(body);
        }
    }
}
