//! Ramps, the corners of slopes, the tiles of roofs, and stairs. All stand on a whole tile, so the
//! lower edge of the silhouette gives the base, and the upper edge has to tell them apart.

use super::Candidate;
use super::silhouette::{Column, Fit, Silhouette, mean, middle};
use crate::import::tiled::hints::Kind;
use crate::import::tiled::pattern::Pattern;
use crate::import::tiled::shape::{Build, Form, Shape};
use crate::scene::Side;

/// The least and the greatest rise across one tile, in grains.
const RISES: std::ops::RangeInclusive<u8> = 4..=32;
/// The most candidates that go on to have their shading weighed.
const KEPT: usize = 40;

/// Slopes and stairs that are solid down to the base of `tile`.
pub(super) fn closed(outline: &Silhouette, tile: Fit, up: Option<Side>) -> Vec<Candidate> {
    let patterns = Pattern::all().filter(|it| up.is_none_or(|side| it.is_high(side)));
    let mut found: Vec<_> = patterns.flat_map(|it| slopes(outline, tile, it)).collect();
    found.extend(stairs(outline, tile.shape.min.z, up, false));
    found.iter_mut().for_each(|it| it.cost += tile.below);
    cheapest(found)
}

/// Those of the kind that the author named.
pub(super) fn of_kind(
    outline: &Silhouette,
    tile: Fit,
    kind: Kind,
    up: Option<Side>,
) -> Vec<Candidate> {
    if kind == Kind::Stairs {
        let open = open_stairs(outline, up);
        return match open.is_empty() {
            true => cheapest(stairs(outline, tile.shape.min.z, up, false)),
            false => open,
        };
    }
    let patterns = Pattern::all()
        .filter(|it| kind != Kind::Ramp || it.uphill().is_some())
        .filter(|it| up.is_none_or(|side| it.is_high(side)));
    let mut found: Vec<_> = patterns.flat_map(|it| slopes(outline, tile, it)).collect();
    found.iter_mut().for_each(|it| it.cost += tile.below);
    if kind == Kind::Roof {
        found.extend(with_eaves(outline, up));
        found.extend(sheets(outline, up));
    }
    cheapest(found)
}

fn cheapest(mut found: Vec<Candidate>) -> Vec<Candidate> {
    found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let least = found.first().map_or(0.0, |it| it.cost);
    found.retain(|it| it.cost < least + 0.7);
    found.truncate(KEPT);
    found
}

/// Whether a slope is a much better fit than a block. So many slopes are on offer that one of them
/// comes near to any ragged rock.
pub(super) fn is_likely(outline: &Silhouette, tile: Fit, shape: &Shape) -> bool {
    let most = match shape.uphill() {
        Some(_) => (0.7 * tile.above).min(1.8),
        None => (0.6 * tile.above).min(0.75),
    };
    above(outline, shape) < most
}

/// The tiles of a roof whose eaves reach out over its walls.
pub(super) fn with_eaves(outline: &Silhouette, up: Option<Side>) -> Vec<Candidate> {
    let (span, grain, tile) = (outline.span, outline.grain(), outline.tile_block());
    // Eaves only ever add to the bottom of a picture.
    let base = ((tile.shape.min.z - grain) / span * 2.0).ceil() * span / 2.0;
    let tile = Fit {
        shape: Shape::tile(span, base, base),
        ..tile
    };
    let patterns =
        Pattern::all().filter(|it| !it.is_half_level() && up.is_none_or(|side| it.is_high(side)));
    let mut found = Vec::new();
    for (pattern, reach) in
        patterns.flat_map(|it| [2.0, 3.0, 4.0].map(|grains| (it, grains * grain)))
    {
        let [north, east, south, west] = Side::ALL.map(|it| reach * f64::from(pattern.is_low(it)));
        let ends = [
            f64::from(-outline.rect.min.x) - west - south,
            f64::from(outline.rect.max.x) - north - east,
        ];
        let off = ends.map(|it| (it - span).abs() / grain);
        if north + east + south + west == 0.0 || off[0].max(off[1]) > 1.5 {
            continue;
        }
        for Candidate { shape, cost } in built(outline, tile, pattern, Build::Eaves(reach)) {
            // It may be solid down to its eaves, or have only those below its base.
            let stray = |it: &Column| {
                let least = span - it.x.abs() / 2.0 - base;
                let most =
                    span + (east + south - (it.x - east + south).abs()) / 2.0 - shape.lowest();
                let is_eave = it.x.abs() > span || [south, east][usize::from(it.x > 0.0)] > 0.0;
                let least = if is_eave {
                    most.min(span + reach) - 2.0 * grain
                } else {
                    least
                };
                (least - it.bottom).max(it.bottom - most - grain).max(0.0) / grain
            };
            let (above, below) = (
                above(outline, &shape),
                mean(outline.columns.iter().map(stray)),
            );
            if above < 0.75 && below < 0.75 {
                found.push(Candidate::new(
                    shape,
                    cost + below + 0.35 + 0.1 * (off[0] + off[1]),
                ));
            }
        }
    }
    cheapest(found)
}

/// Ramps for stairs that have a wall on each side. The dip between the two is bridged, and the ramp
/// lies along their tops.
pub(super) fn between_banisters(
    outline: &Silhouette,
    tile: Fit,
    up: Option<Side>,
) -> Vec<Candidate> {
    let hull = outline.with_convex_top();
    let dip = mean(
        outline
            .columns
            .iter()
            .zip(&hull.columns)
            .map(|it| it.0.top - it.1.top),
    );
    if tile.above < 2.0 || outline.density < 0.95 || dip > 2.0 * outline.grain() {
        return Vec::new();
    }
    let ways =
        [Side::North, Side::West].map(|it| Some(it).filter(|&it| up.is_none_or(|up| up == it)));
    let ramps = Pattern::all().filter(|it| it.uphill().is_some() && ways.contains(&it.uphill()));
    let mut found = cheapest(ramps.flat_map(|it| slopes(&hull, tile, it)).collect());
    found.retain(|it| it.cost < 1.3);
    for Candidate { shape, cost } in &mut found {
        *cost += 0.4;
        let height = shape.size().z;
        if let Form::Slope { low, build, .. } = &mut shape.form {
            // The steps climb a whole level or half of one, and the banisters are the rest.
            let climb = ((height - 2.0 * outline.grain()) / outline.span * 2.0).floor()
                * outline.span
                / 2.0;
            (*low, *build) = (
                (height - climb).min(height - outline.grain()),
                Build::Banisters,
            );
        }
    }
    found
}

/// How far the top of the silhouette is from a shape's, in grains.
fn above(outline: &Silhouette, shape: &Shape) -> f64 {
    // Artists fill the corner behind the top step, so the side with the steps counts for more.
    let weight = |x: f64| match shape.form {
        Form::Stairs {
            up: Side::North, ..
        } => 1.0 - x.signum() / 2.0,
        Form::Stairs { up: Side::West, .. } => 1.0 + x.signum() / 2.0,
        _ => 1.0,
    };
    let (over, grain) = (outline.over(shape), outline.grain());
    // A line round the art makes all of it a little fatter, which says nothing about its shape.
    let fat = middle(over.iter().map(|it| it.1))
        .0
        .clamp(-0.25 * grain, grain);
    (mean(over.iter().map(|&(x, over)| weight(x) * (over - fat).abs())) + 0.1 * fat.abs()) / grain
}

/// What a rise costs for not being a half or a quarter of a tile.
fn oddness(grains: u8) -> f64 {
    match grains.trailing_zeros() {
        3.. => 0.0,
        2 => 0.06,
        _ => 0.12,
    }
}

/// A pattern at its best rise, and at the usual ones: a peak on the near side shows in no outline.
fn slopes(outline: &Silhouette, tile: Fit, pattern: Pattern) -> Vec<Candidate> {
    built(outline, tile, pattern, Build::Solid)
}

fn built(outline: &Silhouette, tile: Fit, pattern: Pattern, build: Build) -> Vec<Candidate> {
    let (base, grain) = (tile.shape.min.z, outline.grain());
    let rarity = match pattern.facets().len() {
        1 => 0.1,
        2 | 3 if !pattern.is_half_level() => 0.2,
        _ => 0.3,
    };
    let fit = |grains: u8| {
        let shape = |low: f64| Shape {
            form: Form::Slope {
                pattern,
                low,
                build,
            },
            max: tile
                .shape
                .max
                .with_z(base + low + f64::from(grains) * grain),
            ..tile.shape
        };
        let low = middle(outline.over(&shape(0.0)).iter().map(|it| it.1)).0;
        let low = match low < 1.5 * grain {
            true => 0.0,
            false => outline.snapped(base + low.round()) - base,
        };
        // On a high plinth, a valley has the outline of the corner of a wall.
        let plinth = match pattern.uphill() {
            _ if low == 0.0 => 0.0,
            Some(_) => 0.1,
            None => 0.1 + 0.025 * low / grain,
        };
        let cost = above(outline, &shape(low)) + rarity + plinth + oddness(grains);
        (grains, Candidate::new(shape(low), cost))
    };
    let by_cost = |a: &(u8, Candidate), b: &(u8, Candidate)| a.1.cost.total_cmp(&b.1.cost);
    let mut usual: Vec<_> = RISES.step_by(4).map(fit).collect();
    if let Some((near, _)) = usual
        .iter()
        .copied()
        .min_by(by_cost)
        .filter(|it| it.1.cost < 3.0)
    {
        let between = (near - 3..=near + 3).filter(|it| it % 4 != 0 && RISES.contains(it));
        usual.extend(between.map(fit).min_by(by_cost));
    }
    usual.into_iter().map(|it| it.1).collect()
}

/// For each way up and each number of steps, the stairs of the best height.
fn stairs(outline: &Silhouette, base: f64, up: Option<Side>, open: bool) -> Vec<Candidate> {
    let (span, grain) = (outline.span, outline.grain());
    // The highest point on the screen is the back corner, or else the left or the right one.
    let highest = ((-f64::from(outline.rect.min.y) - base) / grain).clamp(0.0, 200.0) as u8;
    let ways = Side::ALL
        .into_iter()
        .filter(|&it| up.is_none_or(|up| up == it));
    let kinds = ways.flat_map(|up| [2, 3, 4, 5, 6, 8].map(|steps| (up, steps)));
    let best = |(up, steps): (Side, u8)| {
        let fit = |grains: u8| {
            let shape = Shape {
                form: Form::Stairs { up, steps, open },
                ..Shape::tile(span, base, base + f64::from(grains) * grain)
            };
            Candidate::new(shape, above(outline, &shape) + 0.2 + oddness(grains))
        };
        let rises = (highest.saturating_sub(2)..=highest + 10)
            .filter(|&it| f64::from(it) * grain >= 2.5 * f64::from(steps));
        rises.map(fit).min_by(|a, b| a.cost.total_cmp(&b.cost))
    };
    kinds.filter_map(best).collect()
}

/// Slopes with nothing under them: planks, and sheets of roofing. The picture's bottom then follows
/// the lower edge of the slope itself.
pub(super) fn sheets(outline: &Silhouette, up: Option<Side>) -> Vec<Candidate> {
    let (grain, left) = (outline.grain(), outline.rect.min.x);
    let tile = Fit {
        shape: Shape::tile(outline.span, 0.0, 0.0),
        ..outline.tile_block()
    };
    let patterns =
        Pattern::all().filter(|it| tile.below > 0.5 && up.is_none_or(|side| it.is_high(side)));
    let fit = |Candidate { shape, cost }: Candidate| {
        let line = shape.edge(left, outline.rect.size().x as usize, -1.0);
        let under = outline
            .columns
            .iter()
            .map(|it| it.bottom + line[(it.x - f64::from(left)) as usize]);
        let (thickness, ragged) = middle(under.filter(|it| it.is_finite()));
        let is_thin = (-grain..=4.0 * grain).contains(&thickness) && ragged < 0.75 * grain;
        is_thin.then(|| Candidate::new(shape, cost + ragged / grain + 0.2))
    };
    let slopes = patterns.flat_map(|it| built(outline, tile, it, Build::Open));
    cheapest(slopes.filter(|it| it.cost < 1.0).filter_map(fit).collect())
}

/// Stairs with nothing under them, which climb away from dock 0. Their lowest step lies along one
/// near edge of the tile, and over the other near edge their underside climbs.
pub(super) fn open_stairs(outline: &Silhouette, up: Option<Side>) -> Vec<Candidate> {
    let (span, grain, mut found) = (outline.span, outline.grain(), Vec::new());
    for (side, way) in [(Side::North, 1.0), (Side::West, -1.0)] {
        let half = |way: f64| {
            let columns = outline.columns.iter().filter(move |it| it.x * way > 0.0);
            columns.map(|it| (it.x.abs() / span, span - it.x.abs() / 2.0 - it.bottom))
        };
        let (step, crooked) = middle(half(-way).map(|it| it.1));
        let lowest = half(-way)
            .chain(half(way))
            .map(|it| it.1)
            .fold(step, f64::min);
        if up.is_some_and(|up| up != side) || crooked > grain || step - lowest > 5.0 * grain {
            continue;
        }
        let base = (lowest / span * 2.0).round() * span / 2.0;
        let base = if (base - lowest).abs() <= 3.0 * grain {
            base
        } else {
            lowest.round()
        };
        for Candidate { shape, cost } in stairs(outline, base, Some(side), true) {
            let rise = shape.size().z;
            let (sag, ragged) = middle(half(way).map(|(part, z)| base + part * rise - z));
            if rise >= span / 2.0 && sag < rise / 3.0 && sag > -rise / 4.0 && ragged < 1.5 * grain {
                found.push(Candidate::new(
                    shape,
                    cost + (crooked + ragged / 2.0) / grain / 2.0,
                ));
            }
        }
    }
    found
}
