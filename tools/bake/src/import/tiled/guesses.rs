//! Tells the author what was guessed, and where to look if it is wrong.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::MAX_CELLS_PER_TILE;
use super::bodies::Body;
use super::hints::Kind;
use super::pictures::place;
use super::shape::Form;
use super::solved::Solved;
use crate::scene::CELL;

/// The most doubtful tiles that get a warning of their own.
const MAX_DOUBTS: usize = 6;

impl Solved<'_> {
    pub fn guesses(&self) -> Vec<String> {
        let notes = self.scaling().into_iter().chain(self.shapes());
        notes.chain(self.doubts()).chain(self.heights()).collect()
    }

    /// The first body of each picture, with how many there are of it.
    pub fn kinds(&self) -> Vec<(&Body, usize)> {
        let mut kinds: BTreeMap<usize, (&Body, usize)> = BTreeMap::new();
        for body in &self.bodies.all {
            kinds.entry(body.art).or_insert((body, 0)).1 += 1;
        }
        kinds.into_values().collect()
    }

    pub fn kind_of(&self, body: &Body) -> Kind {
        match body.host {
            Some(_) => Kind::Decal,
            None if self.has_doorway(body) => Kind::Doorway,
            None => Kind::of(&body.shape, self.span),
        }
    }

    fn has_doorway(&self, wall: &Body) -> bool {
        let carved = super::carve::carve(&self.pictures.arts[wall.art], &wall.shape, self.span);
        carved.is_some_and(|it| it.has_doorway || wall.hints.kind == Some(Kind::Doorway))
    }

    /// The tile that a body is of, and one place where it is.
    pub fn name_of(&self, body: &Body) -> (&str, String) {
        let stamp = &self.pictures.stamps[body.stamp];
        (
            &self.pictures.sources[stamp.art].name,
            place(stamp.cell, &self.layers.drawn[stamp.layer]),
        )
    }

    fn scaling(&self) -> Option<String> {
        let (tile, span) = (self.grid.tile, self.span);
        let drawn = tile * self.grid.scale();
        let cells = tile.y / CELL;
        let fits = tile.x * drawn.y == tile.y * drawn.x
            && cells.fract() == 0.0
            && cells <= f64::from(MAX_CELLS_PER_TILE);
        let hint = fits.then(|| format!("; `--cells-per-tile {cells}` keeps their size"));
        let (from, to) = (
            format!("{}×{}", tile.x, tile.y),
            format!("{}×{span}", drawn.x.round()),
        );
        let note = format!(
            "scaled the tiles from {from} to {to}{}",
            hint.unwrap_or_default()
        );
        (self.grid.scale() != DVec2::ONE).then_some(note)
    }

    fn shapes(&self) -> Option<String> {
        if self.grid.is_flat() {
            return Some("the map is orthogonal, so all of it lies flat".to_owned());
        }
        let mut counts: BTreeMap<Kind, usize> = BTreeMap::new();
        for (body, _) in self
            .kinds()
            .into_iter()
            .filter(|it| it.0.hints.kind.is_none())
        {
            *counts.entry(self.kind_of(body)).or_default() += 1;
        }
        let counts: Vec<String> = counts
            .iter()
            .map(|(kind, count)| format!("{count} {}", kind.name()))
            .collect();
        let help = "`dimetric preview --tiles` shows them, and a tile's `shape` overrides";
        (!counts.is_empty())
            .then(|| format!("guessed the tiles' shapes: {}; {help}", counts.join(", ")))
    }

    /// The tiles that fit no solid well, the commonest first.
    fn doubts(&self) -> Vec<String> {
        let mut doubts = self.kinds();
        doubts.retain(|it| it.0.doubtful && it.0.host.is_none());
        doubts.sort_by_key(|it| std::cmp::Reverse(it.1));
        let note = |&(body, _): &(&Body, usize)| {
            let (name, place) = self.name_of(body);
            let fate = match body.shape.form {
                Form::Prop => "is kept whole as a prop".to_owned(),
                _ => format!("was taken for a {}", self.kind_of(body).name()),
            };
            format!("{name}, {place}, fits no solid well and {fate}")
        };
        let mut notes: Vec<String> = doubts.iter().take(MAX_DOUBTS).map(note).collect();
        if doubts.len() > MAX_DOUBTS {
            let more = doubts.len() - MAX_DOUBTS;
            notes.push(format!(
                "more tiles fit no solid well ({more}); `dimetric preview --tiles` marks them all"
            ));
        }
        notes
    }

    fn heights(&self) -> Vec<String> {
        let mut levels = vec![BTreeSet::new(); self.levels.len()];
        for &body in self.bodies.of_stamp.iter().flatten() {
            let body = &self.bodies.all[body];
            if body.shape.is_on_grid(self.span) {
                levels[body.layer].insert((2.0 * body.lift / self.span) as i32);
            }
        }
        let note = |(index, halves): (usize, &BTreeSet<i32>)| {
            let (layer, help) = (&self.layers.drawn[index], "its `level` overrides");
            let levels: Vec<String> = halves
                .iter()
                .map(|&it| (f64::from(it) / 2.0).to_string())
                .collect();
            let (name, levels) = (layer.element.name(), levels.join(", "));
            match self.levels[index].adrift {
                true => Some(format!(
                    "the layer {name:?} is drawn over nothing, so its level is unknown; it was put on level {levels}, and {help}"
                )),
                false => (layer.told().z.is_none() && halves.last() > Some(&0)).then(|| {
                    format!("guessed that the layer {name:?} is on level {levels}; {help}")
                }),
            }
        };
        levels.iter().enumerate().filter_map(note).collect()
    }
}
