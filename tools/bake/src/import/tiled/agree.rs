//! Chooses among each picture's candidates so that neighbours meet: slopes at one height along
//! their common edge, and walls end to end.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, IVec2};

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
    counts: Vec<BTreeMap<(usize, Option<usize>), usize>>,
    uses: Vec<usize>,
    span: f64,
}

impl Neighbours {
    pub fn new(stamps: &[Stamp], pictures: usize, span: f64) -> Self {
        let places: HashMap<(usize, IVec2), usize> = stamps
            .iter()
            .map(|it| ((it.layer, it.at), it.art))
            .collect();
        let (mut counts, mut uses) = (vec![BTreeMap::new(); pictures], vec![0; pictures]);
        for stamp in stamps {
            uses[stamp.art] += 1;
            for (index, side) in Side::ALL.into_iter().enumerate() {
                let at = stamp.at + project(side.vector() * span).as_ivec2();
                let other = places.get(&(stamp.layer, at)).copied();
                *counts[stamp.art].entry((index, other)).or_default() += 1;
            }
        }
        Self { counts, uses, span }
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

    /// Stretches each loose box to the sides of its tile on which a wall or a cliff usually goes on.
    pub fn close_gaps(&self, shapes: &mut [Option<Shape>]) {
        let before = shapes.to_vec();
        let is_masonry = |it: &Shape| it.is_masonry(self.span) && it.size().z >= self.span / 2.0;
        for (art, shape) in shapes.iter_mut().enumerate() {
            let Some(shape) = shape.as_mut().filter(|it| !it.snug && is_masonry(it)) else {
                continue;
            };
            let (mut counts, top) = ([0; 4], shape.max.z);
            for (&(side, other), count) in &self.counts[art] {
                let other = other.and_then(|it| before[it]).filter(is_masonry);
                counts[side] += count * usize::from(other.is_some_and(|it| it.max.z > 0.6 * top));
            }
            // A pillar that only stands near a wall is no part of it.
            let gaps = [
                shape.min.y,
                self.span - shape.max.x,
                self.span - shape.max.y,
                shape.min.x,
            ];
            let goes_on = |side: usize| {
                4 * counts[side] > 3 * self.uses[art] && gaps[side] <= 0.4 * self.span
            };
            for side in Side::ALL.into_iter().filter(|&it| goes_on(it as usize)) {
                match side {
                    Side::North => shape.min.y = 0.0,
                    Side::East => shape.max.x = self.span,
                    Side::South => shape.max.y = self.span,
                    Side::West => shape.min.x = 0.0,
                }
            }
        }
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
