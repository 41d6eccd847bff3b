//! Finds the shape of each picture: fits it, joins it to its other pieces, and lets its neighbours
//! choose.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use glam::{DVec3, IVec2};
use rayon::prelude::*;

use super::agree::Neighbours;
use super::art::Art;
use super::collage::Stamp;
use super::fit::{Candidate, Silhouette, Subject, gateway, plain_block, railing};
use super::hints::{Hints, Kind};
use super::join::{self, Group, Piece};
use super::shape::{Form, Shape};

/// The pictures, and what is worked out for each. Joining and cutting add to all the lists.
pub(super) struct Study<'a> {
    arts: &'a mut Vec<Art>,
    pub hints: Vec<Hints>,
    pub outlines: Vec<Option<Silhouette>>,
    candidates: Vec<Vec<Candidate>>,
    pub ground: Shape,
    span: f64,
}

impl<'a> Study<'a> {
    /// Fits each picture by itself. `lowest` counts the uses of each in the lowest layer.
    pub fn new(
        arts: &'a mut Vec<Art>,
        hints: &[Hints],
        lowest: &BTreeMap<usize, usize>,
        span: f64,
    ) -> Self {
        let mut study = Self {
            outlines: arts
                .par_iter()
                .map(|art| Silhouette::of(art, span))
                .collect(),
            hints: hints.to_vec(),
            candidates: Vec::new(),
            ground: Shape::tile(span, 0.0, 0.0),
            arts,
            span,
        };
        study.ground = study.usual_ground(lowest);
        study.candidates = study.fit_all(|_| Some(false));
        study
    }

    fn fit(&self, art: usize, beside_slopes: bool) -> Vec<Candidate> {
        let subject = self.outlines[art].as_ref().map(|outline| Subject {
            art: &self.arts[art],
            outline,
            hints: self.hints[art],
            ground: self.ground,
        });
        subject.map_or(Vec::new(), |it| it.candidates(beside_slopes))
    }

    fn fit_all(&self, beside_slopes: impl Fn(usize) -> Option<bool> + Sync) -> Vec<Vec<Candidate>> {
        let fit = |art: usize| match beside_slopes(art) {
            Some(beside) => self.fit(art, beside),
            None => self.candidates[art].clone(),
        };
        (0..self.arts.len()).into_par_iter().map(fit).collect()
    }

    fn add(&mut self, art: Art, hints: Hints) -> usize {
        self.outlines.push(Silhouette::of(&art, self.span));
        self.hints.push(hints);
        self.arts.push(art);
        self.candidates.push(self.fit(self.arts.len() - 1, false));
        self.arts.len() - 1
    }

    /// The commonest block that fills a tile of the lowest layer; a floor at 0 if there is none.
    fn usual_ground(&self, uses: &BTreeMap<usize, usize>) -> Shape {
        let mut counts: BTreeMap<(i32, i32), usize> = BTreeMap::new();
        for (&art, count) in uses {
            let shape = self.outlines[art]
                .as_ref()
                .and_then(|outline| match self.hints[art] {
                    Hints {
                        kind: None,
                        height: None,
                        ..
                    } => outline.as_ground(),
                    _ => Some(self.fit(art, false)[0].shape).filter(|it| it.is_firm(self.span)),
                });
            if let Some(Shape { min, max, .. }) = shape {
                *counts.entry((max.z as i32, min.z as i32)).or_default() += count;
            }
        }
        // Nothing below the grid is the ground, however much water there is, if there is any land.
        let usual = counts
            .into_iter()
            .max_by_key(|&((top, _), count)| (top >= 0, count));
        let (top, base) = usual.map_or((0, 0), |it| it.0);
        Shape::tile(self.span, base.into(), top.into())
    }

    /// Banks, piers and pits have no shape that can be guessed. They are painted on the level
    /// ground, and so is the water between them. `lowest` are the stamps of the lowest layer.
    pub fn levelled(&self, lowest: &[Stamp]) -> HashSet<usize> {
        let neighbours = Neighbours::new(lowest, self.arts.len(), self.span);
        let arts: BTreeSet<usize> = lowest.iter().map(|it| it.art).collect();
        let sunken = arts.iter().filter_map(|&art| {
            let outline = self.outlines[art].as_ref()?;
            // What neither covers its tile nor ever has another beside it is a thing, and no ground.
            let is_ground = outline.spans_tile() || neighbours.of(art).next().is_some();
            let is_low = outline.rise_over(self.ground.max.z) <= self.span / 4.0;
            (self.hints[art].kind.is_none() && is_low && is_ground)
                .then(|| (art, self.candidates[art][0]))
        });
        let ragged = |&(art, it): &(usize, Candidate)| {
            let plain = self.outlines[art].as_ref().and_then(plain_block).is_some();
            let steep = it.shape.size().z >= self.span / 2.0;
            !(plain || it.is_sure() && it.shape.fills_tile(self.span) && steep)
        };
        let banks = sunken.clone().any(|it| ragged(&it));
        let level = if banks {
            self.ground.max.z
        } else {
            self.ground.min.z
        };
        let flat = sunken.filter(|it| ragged(it) || it.1.shape.max.z < level);
        flat.map(|it| it.0).collect()
    }

    /// A group as one stamp of one picture, and the member that it is anchored on. Nothing if its
    /// members are better left apart.
    fn whole(
        &mut self,
        group: &Group,
        stamps: &[Stamp],
        made: &mut HashMap<Vec<(usize, IVec2)>, usize>,
    ) -> Option<(usize, Stamp)> {
        let members = || group.members.iter().map(|&it| stamps[it]);
        let sure = members()
            .filter(|it| self.candidates[it.art][0].is_sure())
            .count();
        let thickness = |it: Stamp| match self.candidates[it.art][0].shape.form {
            Form::Wall(plan) => Some(plan.thickness),
            _ => None,
        };
        let first = members().next().and_then(thickness);
        let matches = |it: f64| first.is_some_and(|first| (first - it).abs() <= self.span / 8.0);
        let walls = members()
            .filter_map(thickness)
            .filter(|&it| matches(it))
            .count();
        let masonry = |it: &Stamp| {
            self.candidates[it.art]
                .iter()
                .any(|it| it.shape.is_masonry(self.span))
        };
        let masonry = members().filter(masonry).count();
        if group.is_row && sure.max(walls) == group.members.len() {
            return None;
        }
        let middle = members().map(|it| it.at.x).sum::<i32>() / group.members.len() as i32;
        let rank = |it: &Stamp| (it.layer, -it.at.y, (it.at.x - middle).abs());
        let anchor = *group.members.iter().min_by_key(|&&it| rank(&stamps[it]))?;
        let key = members()
            .map(|it| (it.art, it.at - stamps[anchor].at))
            .collect();
        let art = *made.entry(key).or_insert_with_key(|key| {
            let parts: Vec<_> = key
                .iter()
                .rev()
                .map(|&(art, at)| (&self.arts[art], at))
                .collect();
            let all = || key.iter().map(|it| self.hints[it.0]);
            let hints = Hints {
                kind: all().find_map(|it| it.kind),
                height: all().find_map(|it| it.height),
                blocking: all()
                    .filter_map(|it| it.blocking)
                    .max_by_key(|it| it.blocked),
                ..self.hints[stamps[anchor].art]
            };
            self.add(Art::joined(&parts, |_| true), hints)
        });
        let is_prop = self.candidates[art].first()?.shape.form == Form::Prop;
        let apart = group.is_row && is_prop && 2 * masonry > group.members.len();
        (!apart).then_some((
            anchor,
            Stamp {
                art,
                ..stamps[anchor]
            },
        ))
    }

    /// Whether a wall or a cliff goes on from two opposite ends of some stamps.
    fn is_in_wall(&self, members: &[Stamp], neighbours: &Neighbours) -> bool {
        let is_wall = |art: usize| {
            let is_tall =
                |it: &Candidate| it.shape.is_masonry(self.span) && it.shape.size().z >= self.span;
            members.iter().all(|it| it.art != art) && self.candidates[art].iter().any(is_tall)
        };
        let goes_on = |step| {
            members
                .iter()
                .filter_map(|it| neighbours.beside(it, step))
                .any(is_wall)
        };
        [DVec3::X, DVec3::Y]
            .into_iter()
            .any(|step| goes_on(step) && goes_on(-step))
    }

    /// The stamps once pieces are joined, each with its number, and for each of the first stamps
    /// the number of the one that now stands for it.
    pub fn join(
        &mut self,
        stamps: &[Stamp],
        flat: impl Fn(&Stamp) -> bool,
    ) -> (Vec<Stamp>, Vec<usize>) {
        let piece = |stamp: &Stamp| {
            let free = matches!(
                self.hints[stamp.art].kind,
                None | Some(Kind::Prop | Kind::Building)
            );
            let piece = Piece {
                art: &self.arts[stamp.art],
                outline: self.outlines[stamp.art].as_ref()?,
                alone: *self.candidates[stamp.art].first()?,
            };
            (free && !flat(stamp)).then_some(piece)
        };
        let groups = join::groups(stamps, piece, self.span);
        let (mut wholes, mut anchors) = (stamps.to_vec(), Vec::from_iter(0..stamps.len()));
        let mut made = HashMap::new();
        let neighbours = Neighbours::new(stamps, self.arts.len(), self.span);
        for group in groups {
            if let Some((anchor, whole)) = self.whole(&group, stamps, &mut made) {
                let members = Vec::from_iter(group.members.iter().map(|&it| stamps[it]));
                let is_prop = self.candidates[whole.art][0].shape.form == Form::Prop;
                let is_free = is_prop && self.hints[whole.art].kind.is_none();
                let outline = self.outlines[whole.art].as_ref().filter(|_| is_free);
                let in_wall = outline.filter(|_| self.is_in_wall(&members, &neighbours));
                let in_row = outline.filter(|_| group.is_row);
                if let Some(solid) = in_wall
                    .and_then(gateway)
                    .or_else(|| in_row.and_then(railing))
                {
                    self.candidates[whole.art] = vec![solid];
                }
                wholes[anchor] = whole;
                group.members.iter().for_each(|&it| anchors[it] = anchor);
            }
        }
        (wholes, anchors)
    }

    /// Each stamp's shape, once neighbours agree.
    pub fn choose(&mut self, stamps: &[Stamp]) -> Vec<Option<Candidate>> {
        let neighbours = Neighbours::new(stamps, self.arts.len(), self.span);
        let first = |art: usize| self.candidates[art].first().map(|it| it.shape.form);
        self.candidates = self.fit_all(|art| {
            let beside = neighbours
                .of(art)
                .any(|it| matches!(first(it), Some(Form::Slope { .. })));
            (beside && first(art) == Some(Form::Block)).then_some(true)
        });
        let chosen = neighbours.choose(&self.candidates);
        let mut shapes: Vec<_> = chosen.iter().map(|it| it.map(|it| it.shape)).collect();
        neighbours.level(&mut shapes, |art| self.hints[art].height.is_some());
        let levelled = |(stamp, shape): (&Stamp, Option<Shape>)| {
            Some(Candidate {
                shape: shape?,
                ..chosen[stamp.art]?
            })
        };
        let shapes = neighbours.close_gaps(stamps, &shapes);
        stamps.iter().zip(shapes).map(levelled).collect()
    }

    /// Of a picture of ground with something on it: a prop of the columns that rise over the
    /// ground, down to the middle of its diamond.
    pub fn standing_part(&mut self, art: usize) -> Option<(usize, Shape)> {
        let (outline, z) = (self.outlines[art].as_ref()?, self.ground.max.z);
        let part = Art::joined(&[(&self.arts[art], IVec2::ZERO)], |at| {
            let (x, y) = (f64::from(at.x) + 0.5, f64::from(at.y) + z);
            let column = outline.columns.iter().find(|it| it.x == x);
            y < self.span / 2.0 && column.is_some_and(|it| it.top + z < x.abs() / 2.0 - 1.0)
        });
        let hints = Hints {
            kind: Some(Kind::Prop),
            ..self.hints[art]
        };
        let part = self.add(part, hints);
        Some((part, self.candidates[part].first()?.shape))
    }
}
