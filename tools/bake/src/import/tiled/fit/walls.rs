//! Walls and fences: straight, at corners and at joins, along a tile's edges or through its middle.

use glam::DVec2;

use super::silhouette::{Silhouette, middle, quantile};
use super::{Candidate, FALLBACK, SWAY};
use crate::import::tiled::shape::{Form, Plan, Shape};
use crate::scene::Side;

/// The thickest wall, in grains. Anything thicker is a block.
const THICKEST: u8 = 12;
/// The most candidates that are offered.
const KEPT: usize = 24;

/// The upper and the lower edge of a silhouette, each measured outward, in each of its columns.
struct Edges([Vec<f64>; 2]);

impl Edges {
    /// With gaps bridged at the slope of the ground's axes. That shuts a doorway, and the spaces
    /// between the posts of a fence, and leaves a plain wall as it was.
    fn bridged(&self) -> Self {
        Self(self.0.clone().map(|mut edge| {
            for _ in 0..2 {
                for index in 1..edge.len() {
                    edge[index] = edge[index].max(edge[index - 1] - 0.5);
                }
                edge.reverse();
            }
            edge
        }))
    }

    /// The edges of a plan that lies at a height of 0.
    fn of_plan(plan: &Plan, outline: &Silhouette) -> Self {
        let runs = plan.runs(outline.span);
        let (left, right) = reach(plan, outline.span);
        Self([0, 1].map(|lower| {
            let edge = |x: f64| {
                let over = runs
                    .iter()
                    .filter(|(min, max)| min.x - max.y <= x && x <= max.x - min.y);
                let outward = over.map(|&(min, max)| match lower {
                    0 => -min.element_sum() - (x - min.x + min.y).abs(),
                    _ => max.element_sum() - (x - max.x + max.y).abs(),
                });
                outward.fold(f64::MIN, f64::max) / 2.0
            };
            outline
                .columns
                .iter()
                .map(|it| edge(it.x.clamp(left, right)))
                .collect()
        }))
    }

    /// The heights of the base and the top that bring a plan's edges nearest to these, and how far
    /// apart they then are.
    fn measure(&self, plan: &Self) -> (f64, f64, f64) {
        let [(top, above), (drop, below)] =
            [0, 1].map(|edge| middle(self.0[edge].iter().zip(&plan.0[edge]).map(|it| it.0 - it.1)));
        (-drop, top, above + below)
    }
}

/// Where a plan starts and ends across the screen.
fn reach(plan: &Plan, span: f64) -> (f64, f64) {
    let [a, b] = plan
        .runs(span)
        .map(|(min, max)| (min.x - max.y, max.x - min.y));
    (a.0.min(b.0), a.1.max(b.1))
}

/// Every plan of a thickness, each with a cost for how rare it is.
fn all_plans(span: f64, thickness: f64) -> Vec<(Plan, f64)> {
    let (room, grain) = (span - thickness, span / 16.0);
    let usual = [0.0, room / 2.0, room];
    let insets = (1..(room / grain) as u8).map(|it| f64::from(it) * grain);
    let insets = insets.filter(|it| !usual.contains(it));
    let mut hubs: Vec<(DVec2, f64)> = Vec::new();
    for x in usual {
        let mixed = |y: f64| {
            if (x == usual[1]) == (y == usual[1]) {
                0.0
            } else {
                0.1
            }
        };
        hubs.extend(usual.map(|y| (DVec2::new(x, y), mixed(y))));
    }
    hubs.extend(insets.flat_map(|x| [x, room - x].map(|y| (DVec2::new(x, y), 0.25))));
    let mut plans = Vec::new();
    for (hub, rarity) in hubs {
        for bits in 0..16u8 {
            let arms = [0, 1, 2, 3].map(|side| bits >> side & 1 == 1);
            let lengths = [hub.y, room - hub.x, room - hub.y, hub.x];
            let stub = (0..4).any(|side| arms[side] && lengths[side] < 2.0 * grain);
            let plan = Plan {
                hub,
                thickness,
                arms,
            };
            let sides = Side::ALL
                .iter()
                .filter(|&&it| plan.band(it, span).is_some());
            // The hub may be anywhere along a straight wall, so only one place is tried.
            let straight = [0, 1].map(|run| is_straight(&plan, span, run));
            let again = straight.contains(&true) && hub.x != hub.y;
            if !stub && !again && sides.count() > 0 {
                let rarity = match bits.count_ones() {
                    _ if straight.contains(&true) => rarity / 2.0,
                    0 | 1 => rarity + 0.35,
                    2 => rarity + 0.1,
                    _ => rarity + 0.15,
                };
                plans.push((plan, rarity));
            }
        }
    }
    plans
}

/// Whether a plan is one run from side to side, along x for 0 and along y for 1.
fn is_straight(plan: &Plan, span: f64, axis: usize) -> bool {
    let runs = plan.runs(span);
    let length = |axis: usize| (runs[axis].1 - runs[axis].0)[axis];
    length(axis) == span && length(1 - axis) == plan.thickness
}

/// The walls that fit. With `told`, the author said that it is one, so a poor fit will do.
pub(super) fn plans(outline: &Silhouette, ground: &Shape, told: bool) -> Vec<Candidate> {
    let (span, grain) = (outline.span, outline.grain());
    let columns = || outline.columns.iter();
    let tops = columns().map(|it| -it.top).collect();
    let edges = Edges([tops, columns().map(|it| it.bottom).collect()]);
    let (bridged, ends) = (edges.bridged(), outline.ends(2.0 * grain));
    let fit = |(plan, rarity): (Plan, f64)| {
        let (left, right) = reach(&plan, span);
        let off = [
            left - f64::from(outline.rect.min.x),
            f64::from(outline.rect.max.x) - right,
        ];
        if off.iter().any(|it| it.abs() > 2.0 * grain) {
            return None;
        }
        let own = Edges::of_plan(&plan, outline);
        let (whole, pierced) = (edges.measure(&own), bridged.measure(&own.bridged()));
        let straight = is_straight(&plan, span, 0) || is_straight(&plan, span, 1);
        let gaps = 0.04 * whole.2.min(5.0 * grain) + if straight { 0.1 } else { 0.4 } * grain;
        // Bridging also smooths the stairs of pixels, which is worth half a pixel by itself.
        let has_gaps = pierced.2 + gaps + 0.5 < whole.2;
        let (base, top, error) = match has_gaps {
            true => (pierced.0, pierced.1, pierced.2 + gaps),
            false => whole,
        };
        // The rails of a fence are most of its lower edge, but it stands on its posts.
        let drops = edges.0[1].iter().zip(&own.0[1]).map(|it| it.0 - it.1);
        let feet = -quantile(drops, 0.9);
        let base = if feet < base - 2.0 * grain {
            feet
        } else {
            base
        };
        // Sliding along its ray, a box could be made to touch a tile's edge anywhere.
        let floors = [ground.max.z, ground.min.z, 0.0];
        let floor = floors
            .into_iter()
            .min_by(|a, b| (a - base).abs().total_cmp(&(b - base).abs()))?;
        let astray = (floor - base).abs() / grain;
        let base = if astray <= 2.0 { floor } else { base.round() };
        let top = outline.snapped((top + 0.3).floor());
        // A wall ends in upright edges, where a tree or a rock tapers.
        let upright = ends[0].min(ends[1]) >= if straight { 0.35 } else { 0.55 } * (top - base);
        let shape = Shape {
            form: Form::Wall(plan),
            ..Shape::tile(span, base, top)
        };
        let misfit = (error + 0.2 * (off[0].abs() + off[1].abs())) / grain;
        let cost = misfit + rarity + (0.12 * astray).min(if straight { 0.4 } else { 1.2 }) - 0.2;
        // A bench is much like a low wall or the corner of a fence, and a rock like a ruined wall.
        // Such a fit is priced so that it wins only between walls.
        let (tall, among_walls) = (top - base >= span, FALLBACK + 0.05 * cost);
        let suspect = has_gaps || misfit > 1.2 || top - base < span / 2.0;
        let likely = upright
            && cost
                < if tall && straight {
                    2.0 * FALLBACK
                } else {
                    FALLBACK + SWAY / 2.0
                };
        let is_squat = plan.thickness >= top - base && (has_gaps || misfit > 0.6);
        let cost = if cost > FALLBACK || suspect && !straight || is_squat {
            among_walls
        } else {
            cost
        };
        (top - base >= 3.0 * grain && (likely || told)).then_some(Candidate::new(shape, cost))
    };
    let plans = (1..=THICKEST).flat_map(|grains| all_plans(span, f64::from(grains) * grain));
    let mut found: Vec<Candidate> = plans.filter_map(fit).collect();
    found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    found.truncate(KEPT);
    found
}
