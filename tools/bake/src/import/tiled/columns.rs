//! The bodies that have been given their height, found by place.

use std::collections::HashMap;

use glam::{DVec2, DVec3, IVec2};

use super::bodies::Body;
use super::rect::Rect;
use super::shape::{Cuboid, Form, Shape, unproject};
use crate::scene::MAX_Z;

/// Past this many bodies on a tile, those that cannot be stood on are no longer listed there.
const CROWD: usize = 32;

struct Entry {
    shape: Shape,
    boxes: Vec<Cuboid>,
    /// Counts in the bodies.
    body: usize,
    firm: bool,
}

/// Where a ray from dock 0 first meets a body.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub z: f64,
    /// Whether that is its top, and not a side.
    pub on_top: bool,
    pub body: usize,
}

pub(super) struct Columns {
    pub span: f64,
    /// Each body is under every tile that it reaches into.
    tiles: HashMap<IVec2, Vec<Entry>>,
    lowest: f64,
    pub highest: f64,
}

impl Columns {
    pub fn new(span: f64) -> Self {
        Self {
            span,
            tiles: HashMap::new(),
            lowest: 0.0,
            highest: 0.0,
        }
    }

    fn tile(&self, at: DVec2) -> IVec2 {
        (at / self.span).floor().as_ivec2()
    }

    fn at(&self, at: DVec2) -> &[Entry] {
        self.tiles.get(&self.tile(at)).map_or(&[], |it| it)
    }

    pub fn add(&mut self, number: usize, body: &Body) {
        let shape = body.placed();
        let corners = [shape.min + 1e-6, shape.max - 1e-6].map(|it| self.tile(it.truncate()));
        for tile in Rect::around(corners.into_iter()).pixels() {
            let (column, firm) = (
                self.tiles.entry(tile).or_default(),
                body.shape.is_firm(self.span),
            );
            // Of two in one place only the later is ever met.
            if let Some(same) = column
                .iter_mut()
                .rev()
                .take(CROWD)
                .find(|it| it.shape == shape)
            {
                same.body = number;
            } else if firm || column.len() < CROWD {
                column.push(Entry {
                    shape,
                    boxes: shape.boxes(),
                    body: number,
                    firm,
                });
            }
        }
        self.lowest = self.lowest.min(shape.min.z);
        self.highest = (self.highest.max(shape.max.z)).min(self.lowest + 2.0 * f64::from(MAX_Z));
    }

    /// The first thing below `ceiling` that can be stood on, along the ray through a point of the
    /// view.
    pub fn hit(&self, at: DVec2, ceiling: f64) -> Option<Hit> {
        self.cast(at, ceiling, |it| it.firm)
    }

    /// The same for any solid, such as a wall or a building.
    pub fn hit_any(&self, at: DVec2, ceiling: f64) -> Option<Hit> {
        self.cast(at, ceiling, |it| {
            !matches!(it.shape.form, Form::Prop | Form::Sheet)
        })
    }

    fn cast(&self, at: DVec2, ceiling: f64, counts: impl Fn(&Entry) -> bool) -> Option<Hit> {
        let (lowest, mut high) = (self.lowest.floor(), self.highest.min(ceiling).ceil());
        let mut near: Vec<&Entry> = Vec::new();
        while high >= lowest {
            // The ray is over one tile from `high` down to `low`.
            let point = unproject(at, high).truncate();
            let within = point - self.tile(point).as_dvec2() * self.span;
            let low = (high - within.min_element().floor().max(0.0)).max(lowest);
            let is_near = |it: &&Entry| {
                it.shape.min.z <= high + 1e-6 && it.shape.max.z >= low - 1e-6 && counts(it)
            };
            near.clear();
            near.extend(self.at(point).iter().filter(is_near));
            let mut heights = (low as i32..=high as i32).rev().map(f64::from);
            if !near.is_empty()
                && let Some(hit) = heights.find_map(|z| meet(&near, unproject(at, z)))
            {
                return Some(hit);
            }
            high = low - 1.0;
        }
        None
    }

    /// If a shape is about on a post, a trunk or a wall: how far along its ray it is right on it.
    pub fn perch(&self, shape: &Shape) -> Option<f64> {
        let foot = shape.foot().truncate();
        let near = [-1.0, 1.0].map(|way| self.at(foot + way * self.span / 4.0));
        let mut posts = near.into_iter().flatten().filter(|it| !it.firm);
        posts.find_map(|Entry { shape: post, .. }| {
            let off = post.foot().truncate() - foot;
            let slack = if post.is_wall() { 0.5 } else { 0.75 } * self.span;
            let slide = (off.element_sum() / 2.0).round();
            let above = post.min.z + self.span / 4.0 <= shape.min.z + slide;
            let carries = match (post.form, shape.form) {
                (Form::Wall(a), Form::Wall(b)) => {
                    a.arms == b.arms && a.hub.distance(b.hub) <= self.span / 8.0
                }
                (_, Form::Wall(_)) | (Form::Sheet, _) => false,
                // A floor that is drawn over a prop is a rug beside it.
                _ => post.is_wall() || shape.size().z > 0.0,
            };
            let reaches = (post.max.z - shape.min.z).abs() <= slack;
            (off.abs().max_element() <= self.span / 4.0 && reaches && above && carries)
                .then_some(slide)
        })
    }

    /// Whether a block that fills its tile has the face towards `step` covered by others.
    pub fn covers(&self, shape: &Shape, step: IVec2) -> bool {
        let place = shape.min.truncate() + step.as_dvec2() * self.span;
        let column = self.at(place + self.span / 2.0).iter().filter(|it| it.firm);
        column.map(|it| &it.shape).any(|other| {
            let hides = match step == IVec2::ZERO {
                true => other.min.z <= shape.max.z && other.max.z > shape.max.z,
                false => other.min.z <= shape.min.z && other.max.z >= shape.max.z,
            };
            hides && other.form == Form::Block && other.min.truncate() == place
        })
    }

    /// Whether nothing that can be stood on is under a point.
    pub fn is_over_nothing(&self, at: DVec3) -> bool {
        let mut column = self.at(at.truncate()).iter();
        !column.any(|it| it.firm && it.shape.min.z < at.z)
    }
}

/// The tallest of some bodies that holds a point.
fn meet(entries: &[&Entry], point: DVec3) -> Option<Hit> {
    let holding = (entries.iter()).filter(|it| it.boxes.iter().any(|it| it.holds(point)));
    let tops = holding.map(|it| (it.shape.height_at(point.truncate()), it.body));
    let (top, body) = tops
        .filter(|it| point.z <= it.0)
        .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
    Some(Hit {
        z: point.z,
        on_top: top - point.z < 2.0,
        body,
    })
}
