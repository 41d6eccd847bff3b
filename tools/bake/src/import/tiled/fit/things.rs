//! What stands anywhere, on or off the grid: boxes, whole buildings and props. Their base cannot be
//! told from their picture, so it is put at 0.

use glam::{DVec2, DVec3, IVec2};

use super::Candidate;
use super::silhouette::{Fit, Silhouette, middle, quantile};
use crate::import::tiled::shape::{Form, Shape, unproject};
use crate::scene::{Direction, Side};

/// Where each column would put the lowest vertex of a box whose front edge is at `front`.
fn bottoms(outline: &Silhouette, front: i32) -> impl Iterator<Item = f64> + Clone + '_ {
    let columns = outline.columns.iter();
    columns.map(move |it| it.bottom + (it.x - f64::from(front)).abs() / 2.0)
}

/// The same for the highest vertex.
fn tops(outline: &Silhouette, front: i32) -> impl Iterator<Item = f64> + Clone + '_ {
    let back = f64::from(outline.rect.min.x + outline.rect.max.x - front);
    let columns = outline.columns.iter();
    columns.map(move |it| it.top - (it.x - back).abs() / 2.0)
}

/// The box as wide as the silhouette with these lowest and highest vertices.
fn between(outline: &Silhouette, front: i32, bottom: f64, top: f64) -> Shape {
    let size = IVec2::new(front - outline.rect.min.x, outline.rect.max.x - front);
    let size = size.max(IVec2::ONE).as_dvec2();
    let near = unproject(DVec2::new(front.into(), (bottom * 2.0).round() / 2.0), 0.0);
    let height = (bottom - top - size.element_sum() / 2.0).round().max(0.0);
    Shape::block(near - size.extend(0.0), near.with_z(height))
}

fn front_of(shape: &Shape) -> i32 {
    (shape.max.x - shape.max.y).round() as i32
}

/// The box with any footprint for which `error` is least.
fn best_box(outline: &Silhouette, error: fn(&Fit) -> f64) -> Fit {
    let (left, right) = (outline.rect.min.x, outline.rect.max.x);
    let fit = |front: i32| {
        let (bottom, below) = middle(bottoms(outline, front));
        let (top, above) = middle(tops(outline, front));
        let lacking = (outline.width() / 2.0 - (bottom - top)).max(0.0);
        Fit {
            shape: between(outline, front, bottom - 0.3, top + 0.3),
            above: (above + lacking) / outline.grain(),
            below: below / outline.grain(),
        }
    };
    let fits = (left + 1..right).step_by((right - left) as usize / 128 + 1);
    let best = fits.map(fit).min_by(|a, b| error(a).total_cmp(&error(b)));
    best.unwrap_or_else(|| fit(right))
}

/// A box that the picture fills, such as a crate.
pub(super) fn crate_box(outline: &Silhouette) -> Option<Candidate> {
    let fit = best_box(outline, Fit::error);
    let large = outline.width() >= 0.75 * outline.span && outline.density > 0.9;
    (large && fit.error() < 0.9).then(|| Candidate::new(fit.shape, fit.error() + 0.15))
}

/// A box that holds most of the picture. If it is about on its tile, it is made to end where the
/// tile does, and so where the next piece starts.
pub(super) fn loose_box(outline: &Silhouette) -> Shape {
    let fit = best_box(outline, Fit::error);
    // The foot of a cliff's corner may be one straight line, though the rock over it is no plank.
    let is_thin = fit.shape.size().truncate().min_element() < outline.span / 4.0;
    let front = match is_thin && fit.above > 2.0 && outline.density > 0.9 {
        true => (outline.rect.min.x + outline.rect.max.x) / 2,
        false => front_of(&fit.shape),
    };
    let bottom = quantile(bottoms(outline, front), 0.6);
    let mut shape = between(outline, front, bottom, quantile(tops(outline, front), 0.3)).loose();
    if is_within_tile(outline, &shape) {
        let (span, near) = (outline.span, 1.75 * outline.grain());
        for axis in 0..2 {
            let (min, max) = (shape.min[axis], shape.max[axis]);
            shape.max[axis] = if max > span - near {
                span
            } else {
                max.max(1.0)
            };
            shape.min[axis] = if min < near {
                0.0
            } else {
                min.min(shape.max[axis] - 1.0)
            };
        }
    }
    shape
}

fn is_within_tile(outline: &Silhouette, shape: &Shape) -> bool {
    let slack = 4.5 * outline.grain();
    shape.min.truncate().min_element() >= -slack
        && shape.max.truncate().max_element() <= outline.span + slack
}

/// A loose box for what may be a buttress or the corner of a cliff, if its neighbours are the rest.
pub(super) fn masonry(outline: &Silhouette) -> Option<Shape> {
    let (shape, fit) = (loose_box(outline), best_box(outline, Fit::error));
    let upright = outline
        .ends(outline.width() / 4.0)
        .iter()
        .any(|&it| it > 0.6 * outline.height());
    let sturdy = outline.density > 0.9 && outline.width() >= 0.75 * outline.span && fit.below < 2.0;
    (upright && sturdy && shape.size().z > outline.span / 2.0 && is_within_tile(outline, &shape))
        .then_some(shape)
}

/// An upright plane along one of the grid's axes, for a fence that is too sparse or too broken to
/// have a wall's outline. It has a post at each end, and is much lower seen straight on.
pub(super) fn panel(outline: &Silhouette) -> Option<Shape> {
    let ends = outline.ends(5.0 * outline.grain());
    railing(outline).filter(|it| {
        let (height, slant) = (it.size().z, outline.height() - it.size().z);
        ends.iter().all(|&it| it > 0.7 * height) && slant > 0.3 * outline.width()
    })
}

/// The same plane for anything that is long, low and mostly air.
pub(super) fn railing(outline: &Silhouette) -> Option<Shape> {
    let width = outline.width();
    if width < outline.span || outline.is_tree() {
        return None;
    }
    let along = |front: i32| {
        let bottom = quantile(bottoms(outline, front), 0.95);
        between(outline, front, bottom, quantile(tops(outline, front), 0.05))
    };
    let [x, y] = [outline.rect.max.x - 1, outline.rect.min.x + 1].map(along);
    let shape = if x.size().z < y.size().z { x } else { y };
    let height = shape.size().z;
    let matter: f64 = outline.columns.iter().map(|it| it.bottom - it.top).sum();
    let is_sparse = matter * outline.density < 0.7 * width * height;
    let slants = outline.height() - height > 0.15 * width;
    (is_sparse && slants && height <= 1.5 * outline.span).then_some(shape.loose())
}

/// For a picture that no solid fits: a loose box if it is a piece of a cliff or a ruin, which has
/// to stay in line with the next piece; or else a prop.
pub(super) fn fallback(outline: &Silhouette) -> Shape {
    let (span, grain, tall) = (outline.span, outline.grain(), outline.height());
    let fit = best_box(outline, Fit::error);
    let (error, size) = (fit.error() * grain, fit.shape.size().truncate());
    let round = outline.roundness().iter().sum::<f64>() < 0.8 * fit.error();
    let ends = outline.ends(grain);
    let edges = [outline.rect.min.x, outline.rect.max.x].map(|it| f64::from(it.abs()));
    // A wall that goes on in the next tile ends in a long upright edge, or runs the tile's length.
    let cut = (0..2).any(|end| ends[end] > 0.4 * tall && edges[end] > span - 2.0 * grain);
    let square = outline.ends(3.0 * grain).iter().all(|&it| it > 0.3 * tall);
    let boxy = outline.width() > 1.5 * span && error < 0.13 * tall && fit.below < 1.5 && square;
    let (long, short) = (size.max_element(), size.min_element());
    let thin = long > 2.5 * short && long > 0.75 * span && error < 0.16 * tall && square;
    match !round && (thin || (cut || boxy) && outline.density > 0.9) {
        true => building(outline, false)
            .filter(|it| it.form != Form::Block && !cut)
            .unwrap_or_else(|| loose_box(outline)),
        false => prop(outline),
    }
}

/// A box with a flat, a gabled or a hipped roof, if the picture stands on the straight edges of
/// one, or the author `told` so.
pub(super) fn building(outline: &Silhouette, told: bool) -> Option<Shape> {
    let (grain, walls) = (outline.grain(), best_box(outline, |it| it.below));
    let front = front_of(&walls.shape);
    // Eaves reach past the walls, so the worst columns do not count.
    let spread = |values: &[f64]| {
        let usual = quantile(values.iter().copied(), 0.5);
        quantile(values.iter().map(|it| (it - usual).abs()), 0.7) / grain
    };
    let crooked = spread(&Vec::from_iter(bottoms(outline, front)));
    let straight = crooked < 1.0 + outline.width() / grain / 60.0;
    let round = outline.roundness()[1] < 0.8 * walls.below;
    if !told && (!straight || round || outline.density < 0.9) {
        return None;
    }
    let flat = walls.shape.loose();
    let mut best = (flat, 0.8 * walls.above);
    for (side, hip) in [Side::East, Side::South]
        .into_iter()
        .flat_map(|it| [(it, false), (it, true)])
    {
        let run = flat.size().dot(side.vector()) / 2.0;
        // Under a pitch of 1 the far slope is seen, and near 1 so flat that it would be streaks.
        for pitch in [0.5, 1.0, 1.25, 1.5, 2.0] {
            let roof = |eaves: f64| Shape {
                form: Form::Roof { side, eaves, hip },
                max: flat.max.with_z(eaves + run * pitch),
                ..flat
            };
            let (eaves, error) = middle(outline.over(&roof(0.0)).iter().map(|it| it.1));
            let odds = if hip { 1.15 } else { 1.0 } * if pitch < 1.0 { 2.0 } else { 1.0 };
            let error = odds * (error + (-eaves).max(0.0)) / grain;
            if error < best.1 {
                best = (roof(eaves.round().max(0.0)), error);
            }
        }
    }
    let over: Vec<f64> = outline.over(&best.0).iter().map(|it| it.1).collect();
    let fits =
        spread(&over) * grain < 0.15 * outline.height() && outline.roundness()[0] > 0.8 * best.1;
    (told || fits).then_some(best.0)
}

/// Cards around the place where the picture touches the ground.
pub(super) fn prop(outline: &Silhouette) -> Shape {
    let bottom = f64::from(outline.rect.max.y);
    let within = |depth: f64| {
        outline
            .columns
            .iter()
            .filter(|it| it.bottom > bottom - depth)
            .count()
    };
    // What is wide and has no trunk, such as a boat, lies on a stretch of ground.
    let lies = outline.width() > 2.0 * outline.span
        && outline.width() > 0.75 * outline.height()
        && outline.density > 0.95
        && !outline.is_tree()
        && 2 * within(outline.width() / 6.0) > 3 * within(4.0 * outline.grain());
    let band = if lies {
        outline.width() / 3.0
    } else {
        4.0 * outline.grain()
    };
    let low = outline
        .columns
        .iter()
        .filter(|it| it.bottom > bottom - band);
    let (left, right) = low.fold((f64::MAX, f64::MIN), |(a, b), it| {
        (a.min(it.x), b.max(it.x))
    });
    let back = if lies {
        ((right - left) / 4.0 - 0.375 * outline.span)
            .max(0.0)
            .round()
    } else {
        0.0
    };
    let near = unproject(
        DVec2::new(((left + right) / 2.0).round(), bottom - back),
        0.0,
    );
    let side = ((right - left) / 2.0)
        .round()
        .clamp(1.0, outline.span * 0.75);
    let shape = Shape {
        form: Form::Prop,
        min: near - DVec3::new(side, side, 0.0),
        max: near.with_z(outline.height()),
        snug: false,
    };
    // What seems to stand near the middle of its tile stands on it.
    let off = Shape::tile(outline.span, 0.0, 0.0).foot() - shape.foot();
    shape.moved(if off.length() <= 3.0 * outline.grain() {
        off
    } else {
        DVec3::ZERO
    })
}

/// An image that lies flat.
pub(super) fn sheet(outline: &Silhouette) -> Shape {
    let middle = unproject((outline.rect.min + outline.rect.max).as_dvec2() / 2.0, 0.0);
    Shape {
        form: Form::Sheet,
        ..Shape::block(middle, middle).loose()
    }
}
