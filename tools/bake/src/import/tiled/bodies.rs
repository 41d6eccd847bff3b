//! Turns stamps into the things that they show: the ground, single solids, and things that were cut
//! into several tiles.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DVec3, IVec2};

use super::art::Art;
use super::collage::Stamp;
use super::fit::Candidate;
use super::hints::Hints;
use super::shape::{Form, Shape, unproject};
use super::study::Study;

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

impl Bodies {
    /// Adds to `arts` the pictures that it makes by cutting and joining.
    pub fn new(
        arts: &mut Vec<Art>,
        hints: &[Hints],
        stamps: &[Stamp],
        lowest: usize,
        span: f64,
    ) -> Self {
        let mut uses: BTreeMap<usize, usize> = BTreeMap::new();
        let in_lowest = Vec::from_iter(stamps.iter().copied().filter(|it| it.layer == lowest));
        for stamp in &in_lowest {
            *uses.entry(stamp.art).or_default() += 1;
        }
        let mut study = Study::new(arts, hints, &uses, span);
        let levelled = study.levelled(&in_lowest);
        let flat = |stamp: &Stamp| stamp.layer == lowest && levelled.contains(&stamp.art);
        let (wholes, anchors) = study.join(stamps, flat);
        let numbers = || (0..stamps.len()).filter(|&it| anchors[it] == it);
        let chosen = study.choose(&Vec::from_iter(numbers().map(|it| wholes[it])));

        let (mut all, mut of_anchor, ground) = (Vec::new(), vec![None; stamps.len()], study.ground);
        let mut parts: HashMap<usize, Option<(usize, Shape)>> = HashMap::new();
        for (number, chosen) in numbers().zip(chosen) {
            let Stamp { art, at, layer, .. } = wholes[number];
            let (Some(chosen @ Candidate { shape, .. }), Some(outline)) =
                (chosen, &study.outlines[art])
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
                doubtful: hints.kind.is_none() && chosen.is_doubtful(outline),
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

    /// Of bodies that are the same solid in the same place, paints all on the last, which hides them.
    pub fn merge_doubles(&mut self, span: f64) {
        let mut last: HashMap<_, usize> = HashMap::new();
        let mut hosts = vec![None; self.all.len()];
        for (number, body) in self
            .all
            .iter()
            .enumerate()
            .rev()
            .filter(|it| it.1.host.is_none())
        {
            // A block has no holes of its own, so its picture does not matter.
            let is_block = body.shape.form == Form::Block && body.shape.is_firm(span);
            let corners = body.shape.corners();
            let key = (
                body.at,
                body.lift.to_bits(),
                corners,
                (!is_block).then_some(body.art),
            );
            hosts[number] = Some(*last.entry(key).or_insert(number)).filter(|&it| it != number);
        }
        for (body, &host) in self.all.iter_mut().zip(&hosts) {
            body.host = host.or(body.host.map(|it| hosts[it].unwrap_or(it)));
        }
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
