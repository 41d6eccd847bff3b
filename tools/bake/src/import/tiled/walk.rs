//! Where walkers may go on a Tiled map.

use glam::{DVec2, DVec3, IVec2};

use super::art::Art;
use super::bodies::{Bodies, Body};
use super::layers::Layers;
use super::rect::Rect;
use super::shape::{Form, Shape, unproject};
use crate::import::surfaces::{Slab, Surfaces};
use crate::scene::{CELL, Direction, Floor, HEADROOM, Ramp, WalkGrid};

/// A prop or a wall lower than this is stepped through, in pixels.
const ANKLE: f64 = 6.0;

/// The cells whose centres are within `reach` of a rectangle of the ground.
pub(super) fn cells(min: DVec2, max: DVec2, reach: f64) -> Rect {
    let first = ((min - reach) / CELL - 0.5).ceil().as_ivec2();
    let last = ((max + reach) / CELL - 0.5 - 1e-9).floor().as_ivec2();
    Rect {
        min: first,
        max: last + 1,
    }
}

/// The cells that a body stands on.
pub(super) fn footprint(body: &Body) -> Rect {
    let shape = body.placed();
    let under = cells(shape.min.truncate(), shape.max.truncate(), CELL / 4.0 - 0.5);
    let middle = Rect::holding([shape.foot().truncate() / CELL].into_iter());
    if under.area() > 0 { under } else { middle }
}

/// The walk grid over `area`, with heights raised by `rise`.
pub(super) fn grid(
    bodies: &Bodies,
    arts: &[Art],
    layers: &Layers,
    area: Rect,
    rise: f64,
    span: f64,
) -> WalkGrid {
    let mut surfaces = Surfaces::new(area.size().x as usize, area.size().y as usize);
    let is_floor = |body: &&Body| body.shape.snug && body.shape.fills_tile(span);
    for body in bodies.all.iter().filter(is_floor) {
        let (shape, layer) = (body.placed(), layers.drawn[body.layer].element);
        let named = layer.name().trim().eq_ignore_ascii_case("water");
        let water =
            (body.hints.water.or(layer.flag("water"))).unwrap_or(named || arts[body.art].watery);
        for cell in cells(shape.min.truncate(), shape.max.truncate(), 0.0).pixels() {
            let mut floor = floor(&shape, cell, rise);
            floor.blocked = body.hints.blocked.or(layer.flag("blocked")) == Some(true);
            let underside = (shape.min.z + rise) as u16;
            surfaces.add(
                cell - area.min,
                Slab {
                    floor,
                    underside,
                    water,
                },
            );
        }
    }
    let mut grid = surfaces.into_grid();
    // An author who drew a collision layer has said what is in the way.
    let guess = !layers.collision.iter().any(|layer| !layer.tiles.is_empty());
    for body in bodies.all.iter().filter(|body| !is_floor(body)) {
        let (shape, layer) = (body.placed(), layers.drawn[body.layer].element);
        let blocks = body.hints.blocked.or(layer.flag("blocked"));
        if blocks.unwrap_or(guess && shape.size().z >= ANKLE) {
            for cell in footprint(body).pixels() {
                block(
                    &mut grid,
                    cell - area.min,
                    Some((shape.min.z + rise, shape.max.z + rise)),
                );
            }
        }
    }
    for layer in &layers.collision {
        let z = layer.setting.stated_z();
        for (at, _) in &layer.tiles {
            let corner = unproject(at.as_dvec2(), z.unwrap_or(0.0)).truncate();
            let range = z.map(|z| (z + rise, z + rise + span));
            for cell in cells(corner, corner + span, 0.0).pixels() {
                block(&mut grid, cell - area.min, range);
            }
        }
    }
    grid
}

/// Blocks the floors of a cell on which a walker would touch something between two heights; or
/// else its ground.
pub(super) fn block(grid: &mut WalkGrid, cell: IVec2, range: Option<(f64, f64)>) {
    let Some(cell) = grid.get_mut(cell.x, cell.y) else {
        return;
    };
    let deck = cell
        .deck
        .as_mut()
        .map(|deck| &mut deck.floor)
        .filter(|_| range.is_some());
    for floor in cell.ground.iter_mut().chain(deck) {
        let (feet, head) = (f64::from(floor.z), f64::from(floor.top() + HEADROOM));
        floor.blocked |= range.is_none_or(|(base, top)| base < head && top >= feet);
    }
}

fn floor(shape: &Shape, cell: IVec2, rise: f64) -> Floor {
    let centre = (cell.as_dvec2() + 0.5) * CELL;
    let up = match shape.form {
        Form::Ramp { up, .. } | Form::Stairs { up, .. } => Some(up),
        _ => None,
    };
    let half = up.map_or(DVec3::ZERO, |up| up.vector()).truncate() * CELL / 2.0;
    let [low, high] = [centre - half, centre + half].map(|at| (shape.height_at(at) + rise).round());
    let ramp = up.map(|up| Ramp {
        uphill: up,
        rise: (high - low).min(dimetric::internal::terrain::MAX_RISE.into()) as u8,
    });
    Floor {
        z: low as u16,
        ramp: ramp.filter(|ramp| ramp.rise > 0),
        ..Floor::default()
    }
}
