//! Turns stamps into the things that they show: the ground, single solids, and things that were cut
//! into several tiles.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DVec3, IVec2};
use rayon::prelude::*;

use super::agree::Neighbours;
use super::art::Art;
use super::collage::Stamp;
use super::fit::{Candidate, Silhouette, Subject, plain_block};
use super::hints::{Hints, Kind};
use super::join::{self, Group, Piece};
use super::shape::{Form, Shape, unproject};

/// A picture on a shape, somewhere on its ray from dock 0.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub art: usize,
    /// The stamp that stands for it in messages.
    pub stamp: usize,
    /// Where the least corner of its tile is drawn.
    pub at: IVec2,
    /// The height of that corner. Changing it slides the body along its ray.
    pub lift: f64,
    pub layer: usize,
    pub shape: Shape,
    pub hints: Hints,
    /// Whether its top is part of the lowest layer's usual floor.
    pub ground: bool,
    /// Whether its top is cut out to fit under a block, as a trunk's is under its crown.
    pub notched: bool,
    /// Whether its picture is much like a solid that it does not fit well.
    pub doubtful: bool,
    /// The body that it is only painted on, as a window is on a wall. It then has no faces.
    pub host: Option<usize>,
}

impl Body {
    /// What to add to its shape's coordinates.
    pub fn origin(&self) -> DVec3 {
        unproject(self.at.as_dvec2(), self.lift)
    }

    /// Its shape in the world.
    pub fn placed(&self) -> Shape {
        self.shape.moved(self.origin())
    }
}

pub(super) struct Bodies {
    /// Layer by layer, and then what underpins them.
    pub all: Vec<Body>,
    /// For each stamp, the body that its matter belongs to.
    pub of_stamp: Vec<Option<usize>>,
    /// The lowest layer of tiles.
    pub lowest: usize,
    /// That layer's usual tile.
    pub ground: Shape,
}

/// The pictures, and what is worked out for each. Joining and cutting add to all the lists.
struct Study<'a> {
    arts: &'a mut Vec<Art>,
    hints: Vec<Hints>,
    outlines: Vec<Option<Silhouette>>,
    candidates: Vec<Vec<Candidate>>,
    ground: Shape,
    span: f64,
}

impl Study<'_> {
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
    /// ground, and so is the water between them.
    fn levelled(&self, lowest: &BTreeMap<usize, usize>) -> HashSet<usize> {
        let sunken = lowest.keys().filter_map(|&art| {
            let rise = self.outlines[art].as_ref()?.rise_over(self.ground.max.z);
            (self.hints[art].kind.is_none() && rise <= self.span / 4.0)
                .then(|| (art, self.candidates[art][0]))
        });
        let ragged = |&(art, it): &(usize, Candidate)| {
            let plain = self.outlines[art].as_ref().and_then(plain_block).is_some();
            !plain && !(it.is_sure() && it.shape.fills_tile(self.span))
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

    /// The stamps once pieces are joined, each with its number, and for each of the first stamps
    /// the number of the one that now stands for it.
    fn join(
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
        for group in groups {
            if let Some((anchor, whole)) = self.whole(&group, stamps, &mut made) {
                wholes[anchor] = whole;
                group.members.iter().for_each(|&it| anchors[it] = anchor);
            }
        }
        (wholes, anchors)
    }

    /// Each picture's shape, once neighbours agree.
    fn choose(&mut self, stamps: &[Stamp]) -> Vec<Option<Candidate>> {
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
        neighbours.close_gaps(&mut shapes);
        let levelled = |(chosen, shape): (Option<Candidate>, Option<Shape>)| {
            Some(Candidate {
                shape: shape?,
                ..chosen?
            })
        };
        chosen.into_iter().zip(shapes).map(levelled).collect()
    }

    /// Of a picture of ground with something on it: a prop of the columns that rise over the
    /// ground, down to the middle of its diamond.
    fn standing_part(&mut self, art: usize) -> Option<(usize, Shape)> {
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

impl Bodies {
    /// Adds to `arts` the pictures that it makes by cutting and joining.
    pub fn new(
        arts: &mut Vec<Art>,
        hints: &[Hints],
        stamps: &[Stamp],
        lowest: usize,
        span: f64,
    ) -> Self {
        let mut study = Study {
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
        let mut uses: BTreeMap<usize, usize> = BTreeMap::new();
        for stamp in stamps.iter().filter(|it| it.layer == lowest) {
            *uses.entry(stamp.art).or_default() += 1;
        }
        study.ground = study.usual_ground(&uses);
        study.candidates = study.fit_all(|_| Some(false));
        let levelled = study.levelled(&uses);
        let flat = |stamp: &Stamp| stamp.layer == lowest && levelled.contains(&stamp.art);
        let (wholes, anchors) = study.join(stamps, flat);
        let numbers = || (0..stamps.len()).filter(|&it| anchors[it] == it);
        let chosen = study.choose(&Vec::from_iter(numbers().map(|it| wholes[it])));

        let (mut all, mut of_anchor, ground) = (Vec::new(), vec![None; stamps.len()], study.ground);
        let mut parts: HashMap<usize, Option<(usize, Shape)>> = HashMap::new();
        for number in numbers() {
            let Stamp { art, at, layer, .. } = wholes[number];
            let (Some(Candidate { shape, .. }), Some(outline)) =
                (chosen[art], &study.outlines[art])
            else {
                continue;
            };
            let (hints, stands) = (study.hints[art], outline.as_ground());
            let level =
                shape.form == Form::Block && shape.fills_tile(span) && shape.max.z == ground.max.z;
            let body = Body {
                art,
                stamp: number,
                at,
                layer,
                hints,
                shape,
                lift: 0.0,
                ground: layer == lowest && level,
                notched: outline.is_notched(),
                doubtful: hints.kind.is_none()
                    && chosen[art].is_some_and(|it| it.is_doubtful(outline)),
                host: None,
            };
            let floor = Body {
                shape: ground,
                ground: true,
                doubtful: false,
                ..body
            };
            of_anchor[number] = Some(all.len());
            let has_ground = layer == lowest && stands.is_some_and(|it| it.min.z == ground.min.z);
            if flat(&wholes[number]) {
                all.push(floor);
            } else if has_ground && shape.form == Form::Prop {
                all.push(Body {
                    ground: false,
                    ..floor
                });
                let part = *parts.entry(art).or_insert_with(|| study.standing_part(art));
                all.extend(part.map(|(art, shape)| Body {
                    art,
                    shape,
                    lift: ground.max.z,
                    ..body
                }));
            } else {
                all.push(body);
            }
        }
        Self {
            all,
            of_stamp: anchors.iter().map(|&it| of_anchor[it]).collect(),
            lowest,
            ground,
        }
    }

    /// The commonest body of the usual floor.
    pub fn usual_floor(&self) -> Option<Body> {
        let mut uses: BTreeMap<usize, (usize, Body)> = BTreeMap::new();
        for body in self.all.iter().filter(|body| body.ground) {
            uses.entry(body.art).or_insert((0, *body)).0 += 1;
        }
        uses.into_values().max_by_key(|it| it.0).map(|it| it.1)
    }

    /// Lays ground under the walls and props that have none, where other docks would see the sky.
    pub fn underpin(&mut self, stamps: &[Stamp], span: f64) {
        let Some(usual) = self.usual_floor() else {
            return;
        };
        let floors = self
            .all
            .iter()
            .filter(|it| it.layer == self.lowest && it.shape.is_firm(span));
        let mut covered: HashSet<IVec2> = floors.map(|it| it.at).collect();
        let (top, half) = (self.ground.max.z, IVec2::new(2, 1) * span as i32 / 2);
        for (stamp, body) in stamps.iter().zip(&self.of_stamp) {
            let on_grid =
                stamp.at % half == IVec2::ZERO && (stamp.at / half).element_sum() % 2 == 0;
            let stands = |it: Body| {
                let thing = !it.shape.is_firm(span) && it.shape.size().z > 0.0 && it.host.is_none();
                thing && it.placed().min.z == top && it.lift == 0.0
            };
            // The upper parts of a sliced tree are drawn over places that it does not stand on.
            let under = body.is_some_and(|it| {
                let body = self.all[it];
                stands(body) && (body.shape.form != Form::Prop || body.at == stamp.at)
            });
            if on_grid && under && covered.insert(stamp.at) {
                self.all.push(Body {
                    at: stamp.at,
                    shape: Shape::tile(span, top, top),
                    ground: false,
                    ..usual
                });
            }
        }
    }
}
