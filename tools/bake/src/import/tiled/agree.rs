//! Chooses among each picture's candidates so that neighbours meet: slopes at one height along
//! their common edge, and walls end to end.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, DVec3, IVec2};

use super::collage::Stamp;
use super::fit::Candidate;
use super::shape::{Form, Shape, project};
use crate::scene::{Direction, Side};

/// What a candidate gains for a side along which it meets its neighbour.
const MEETING: f64 = 0.22;
/// The most times that every picture gets to change its mind.
const ROUNDS: usize = 4;

/// For each picture: how often each other picture, or none, lies on each side of it in its layer.
pub(super) struct Neighbours {
    /// The picture at each place of each layer.
    places: HashMap<(usize, IVec2), usize>,
    counts: Vec<BTreeMap<(usize, Option<usize>), usize>>,
    uses: Vec<usize>,
    span: f64,
}

impl Neighbours {
    pub fn new(stamps: &[Stamp], pictures: usize, span: f64) -> Self {
        let places = stamps.iter().map(|it| ((it.layer, it.at), it.art));
        let mut all = Self {
            places: places.collect(),
            counts: vec![BTreeMap::new(); pictures],
            uses: vec![0; pictures],
            span,
        };
        for stamp in stamps {
            all.uses[stamp.art] += 1;
            for (index, side) in Side::ALL.into_iter().enumerate() {
                let other = all.beside(stamp, side.vector());
                *all.counts[stamp.art].entry((index, other)).or_default() += 1;
            }
        }
        all
    }

    /// The picture that is a step of whole tiles from a stamp.
    pub fn beside(&self, stamp: &Stamp, step: DVec3) -> Option<usize> {
        let at = stamp.at + project(step * self.span).as_ivec2();
        self.places.get(&(stamp.layer, at)).copied()
    }

    /// The pictures that ever lie beside one.
    pub fn of(&self, art: usize) -> impl Iterator<Item = usize> + '_ {
        self.counts[art].keys().filter_map(|it| it.1)
    }

    /// One of each picture's candidates; nothing where it has none.
    pub fn choose(&self, candidates: &[Vec<Candidate>]) -> Vec<Option<Candidate>> {
        let mut chosen: Vec<_> = candidates.iter().map(|it| it.first().copied()).collect();
        for _ in 0..ROUNDS {
            let mut changed = false;
            for (art, own) in candidates.iter().enumerate().filter(|it| it.1.len() > 1) {
                let cost = |it: &Candidate| it.cost - self.gain(art, &it.shape, &chosen);
                let best = own
                    .iter()
                    .map(|it| (cost(it), *it))
                    .min_by(|a, b| a.0.total_cmp(&b.0));
                let best = best.map(|it| it.1);
                changed |= best.map(|it| it.shape) != chosen[art].map(|it| it.shape);
                chosen[art] = best;
            }
            if !changed {
                break;
            }
        }
        chosen
    }

    fn gain(&self, art: usize, shape: &Shape, chosen: &[Option<Candidate>]) -> f64 {
        let meetings = self.counts[art].iter().map(|(&(side, other), &count)| {
            // Beside itself, a picture has whatever shape is being tried.
            let other = other.and_then(|it| match it == art {
                true => Some(*shape),
                false => chosen[it].map(|it| it.shape),
            });
            count as f64 * self.meeting(shape, side, other.as_ref())
        });
        MEETING * meetings.sum::<f64>() / self.uses[art].max(1) as f64
    }

    /// From 1, where a shape goes on in what lies on one side of it, to below 0.
    fn meeting(&self, shape: &Shape, side: usize, other: Option<&Shape>) -> f64 {
        let (span, grain) = (self.span, self.span / 16.0);
        let (side, facing) = (Side::ALL[side], Side::ALL[(side + 2) % 4]);
        let reaches = |shape: &Shape, side: Side| {
            let way = side.vector();
            let edge = shape.min.dot(way).max(shape.max.dot(way));
            (shape.form == Form::Block || shape.is_wall())
                && edge >= way.element_sum().max(0.0) * span
        };
        // Whether a box about as high as this shape starts where it ends.
        let goes_on = |loose: bool| {
            let level = |it: &Shape| (it.max.z - shape.max.z).abs() < 0.45 * shape.size().z;
            other.is_some_and(|it| reaches(it, facing) && level(it) && !(loose && it.snug))
        };
        if let Form::Wall(plan) = shape.form {
            let end = |band: Option<(f64, f64)>| band.filter(|it| it.1 - it.0 < span);
            let theirs = other.and_then(|it| match it.form {
                Form::Wall(plan) => plan.band(facing, span),
                _ => None,
            });
            return match (end(plan.band(side, span)), end(theirs)) {
                (Some(a), Some(b)) => {
                    (1.0 - ((a.0 - b.0).abs() + (a.1 - b.1).abs()) / grain / 4.0).max(-0.5)
                }
                (None, Some(_)) if plan.band(side, span).is_none() => -1.0,
                (Some(_), None) if other.is_none() => -0.25,
                (Some(_), None) if goes_on(true) => 0.7,
                _ => 0.0,
            };
        } else if !shape.is_firm(span) {
            return f64::from(!shape.snug && reaches(shape, side) && goes_on(false)) * 0.7;
        }
        // A steep valley has the outline of a wall's near corner, but no wall runs into one.
        if let Some(Form::Wall(plan)) = other.map(|it| it.form)
            && shape.form != Form::Block
            && plan.band(facing, span).is_some_and(|it| it.1 - it.0 < span)
        {
            return -1.0;
        }
        let edge = |shape: &Shape, side: Side| {
            let way = side.vector().truncate();
            let along = DVec2::ONE - way.abs();
            [-0.5, 0.0, 0.5].map(|part| shape.height_at((way / 2.0 + along * part + 0.5) * span))
        };
        let own = edge(shape, side);
        // Where nothing goes on, a slope has usually come down to its lowest.
        let (wanted, weight) = match (other.filter(|it| it.is_firm(span)), shape.form) {
            (Some(other), _) => (edge(other, facing), 1.0),
            (None, Form::Slope { low, .. }) => ([shape.min.z + low; 3], 0.4),
            (None, Form::Block) => (own, 0.4),
            (None, _) => ([shape.min.z; 3], 0.4),
        };
        let gap = (0..3)
            .map(|it| (own[it] - wanted[it]).abs())
            .fold(0.0, f64::max);
        // A slope that just stops shows its inside, and a ridge that does is rarer still.
        let worst = match wanted {
            [left, middle, right] if middle > left.max(right) => -1.5,
            [left, _, right] if left != right => -0.5,
            _ => 0.0,
        };
        weight * (1.0 - gap / grain / 3.0).max(worst)
    }

    /// For each stamp, its shape once the loose pieces of walls and cliffs meet those beside them.
    pub fn close_gaps(&self, stamps: &[Stamp], shapes: &[Option<Shape>]) -> Vec<Option<Shape>> {
        let is_masonry = |it: &Shape| it.is_masonry(self.span) && it.size().z >= self.span / 2.0;
        let beside = |shape: &Shape, other: Option<usize>| {
            shapes[other?].filter(|it| is_masonry(it) && it.max.z > 0.6 * shape.max.z)
        };
        // A pillar that now and then stands near a wall is no part of it.
        let is_piece = |(art, shape): (usize, &Option<Shape>)| {
            shape
                .filter(|it| !it.snug && is_masonry(it))
                .is_some_and(|shape| {
                    let counts = self.counts[art].iter();
                    let joins = counts.filter(|it| beside(&shape, it.0.1).is_some());
                    4 * joins.map(|it| it.1).sum::<usize>() > 3 * self.uses[art]
                })
        };
        let is_piece: Vec<bool> = shapes.iter().enumerate().map(is_piece).collect();
        let closed = |stamp: &Stamp| match shapes[stamp.art] {
            Some(shape) if is_piece[stamp.art] => {
                let towards = |step: DVec3| beside(&shape, self.beside(stamp, step));
                let sides = Side::ALL.map(|side| towards(side.vector()));
                let mut around = sides;
                // Where a cliff only goes on at a corner, dock 0 may hide the gap but others do not.
                for [a, b] in [[0, 1], [1, 2], [2, 3], [3, 0]] {
                    let corner = towards(Side::ALL[a].vector() + Side::ALL[b].vector());
                    if corner.is_some() && sides[a].or(sides[b]).is_none() {
                        (around[a], around[b]) = (corner, corner);
                    }
                }
                Some(joined(shape, around, self.span))
            }
            other => other,
        };
        stamps.iter().map(closed).collect()
    }

    /// Closes the small steps that are left between neighbours of one form: the rarer picture
    /// takes the heights of the commoner. Those that are `fixed` keep theirs.
    pub fn level(&self, shapes: &mut [Option<Shape>], fixed: impl Fn(usize) -> bool) {
        let mut order: Vec<usize> = (0..shapes.len()).collect();
        order.sort_by_key(|&art| std::cmp::Reverse(self.uses[art]));
        let mut done = vec![false; shapes.len()];
        for art in order {
            done[art] = true;
            let Some(mut shape) = shapes[art].filter(|it| it.form != Form::Block && !fixed(art))
            else {
                continue;
            };
            let others = self.of(art).filter(|&it| done[it] && it != art);
            let others = others.filter_map(|it| Some((self.uses[it], shapes[it]?)));
            let near = |it: &(usize, Shape)| {
                let kin = it.1.is_on_grid(self.span) && it.1.is_wall() == shape.is_wall();
                kin && (it.1.max.z - shape.max.z).abs() <= self.span / 8.0
            };
            if let Some((_, other)) = others.filter(near).max_by_key(|it| it.0)
                && shape.is_on_grid(self.span)
            {
                shape.max.z = other.max.z;
                if shape.is_wall() && (other.min.z - shape.min.z).abs() <= self.span / 8.0 {
                    shape.min.z = other.min.z;
                }
                shapes[art] = Some(shape).filter(|it| it.size().z > 0.0).or(shapes[art]);
            }
        }
    }
}

/// A loose box that reaches the masonry on each side of it, in the order of `Side::ALL`.
///
/// What tapers is fitted too low and too wide. So if its neighbours are a little higher, it rises
/// to them, and gives way by as much on the side that is free.
fn joined(mut shape: Shape, around: [Option<Shape>; 4], span: f64) -> Shape {
    let rises = around.iter().flatten().map(|it| it.max.z - shape.max.z);
    let rise = rises
        .filter(|&it| it <= (shape.size().z / 5.0).max(span / 2.0))
        .fold(0.0, f64::max);
    for (axis, sides) in [[Side::West, Side::East], [Side::North, Side::South]]
        .into_iter()
        .enumerate()
    {
        let gaps = [shape.min[axis], span - shape.max[axis]];
        let meets =
            [0, 1].map(|end| around[sides[end] as usize].is_some() && gaps[end] <= 0.6 * span);
        let spare = (shape.size()[axis] - span / 2.0).clamp(0.0, rise);
        match meets {
            [true, true] => (shape.min[axis], shape.max[axis]) = (0.0, span),
            [true, false] => (shape.min[axis], shape.max[axis]) = (0.0, shape.max[axis] - spare),
            [false, true] => (shape.min[axis], shape.max[axis]) = (shape.min[axis] + spare, span),
            [false, false] => {}
        }
    }
    shape.max.z += rise;
    shape
}
