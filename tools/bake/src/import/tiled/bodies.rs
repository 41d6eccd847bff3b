//! Gathers tiles into the things that they show: the ground, single solids, and buildings that
//! were cut into strips.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DVec3, IVec2};

use super::art::Art;
use super::collage::Stamp;
use super::fit::Silhouette;
use super::hints::Hints;
use super::shape::{Form, Shape, unproject};
use crate::scene::{CELL, MAX_PIECE_CELLS};

/// A picture on a shape, somewhere on its ray from dock 0.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub art: usize,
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
}

impl Body {
    /// What to add to its shape's coordinates.
    pub fn origin(&self) -> DVec3 {
        unproject(self.at.as_dvec2(), self.lift)
    }

    /// Its shape in the world.
    pub fn placed(&self) -> Shape {
        let (origin, mut shape) = (self.origin(), self.shape);
        if let Form::Ramp { low: z, .. } | Form::Gable { eaves: z, .. } = &mut shape.form {
            *z += origin.z;
        }
        Shape {
            min: shape.min + origin,
            max: shape.max + origin,
            ..shape
        }
    }
}

pub(super) struct Bodies {
    /// Layer by layer, and then what underpins them.
    pub all: Vec<Body>,
    /// For each stamp, the body that its matter belongs to.
    pub of_stamp: Vec<Option<usize>>,
    /// The usual tile of the lowest layer.
    pub ground: Shape,
}

impl Bodies {
    /// Adds to `arts` the pictures that it makes by cutting and joining.
    pub fn new(arts: &mut Vec<Art>, hints: &[Hints], stamps: &[Stamp], span: f64) -> Self {
        let outlines: Vec<_> = arts.iter().map(|art| Silhouette::of(art, span)).collect();
        let shape =
            |(outline, hints): (&Option<Silhouette>, &Hints)| Some(outline.as_ref()?.shape(*hints));
        let shapes: Vec<Option<Shape>> = outlines.iter().zip(hints).map(shape).collect();
        let mut lowest: BTreeMap<usize, usize> = BTreeMap::new();
        for stamp in stamps.iter().take_while(|stamp| stamp.layer == 0) {
            *lowest.entry(stamp.art).or_default() += 1;
        }
        let ground = usual_ground(&lowest, &outlines, &shapes, span);
        let ragged =
            |art: usize| shapes[art].is_some_and(|it| !it.snug) && hints[art].kind.is_none();
        let sunken = |art: usize| {
            let rise = outlines[art].as_ref().map(|it| it.rise_over(ground.max.z));
            hints[art].kind.is_none() && rise.is_some_and(|rise| rise <= span / 4.0)
        };
        // Banks, piers and pits have no shape that can be guessed. They are painted on the level
        // ground, and so is the water between them.
        let banks = lowest.keys().any(|&art| ragged(art) && sunken(art));
        let levelled = |art: usize| {
            let Some(shape) = shapes[art].filter(|_| sunken(art)) else {
                return false;
            };
            let lower = shape.max.z < if banks { ground.max.z } else { ground.min.z };
            ragged(art) || lower || !shape.fills_tile(span)
        };
        let levelled: HashMap<usize, bool> =
            lowest.keys().map(|&art| (art, levelled(art))).collect();
        let on_ground = |stamp: &Stamp| stamp.layer == 0 && levelled[&stamp.art];
        let strip = |stamp: &Stamp| {
            let block = shapes[stamp.art].is_some_and(|it| it.snug && it.form == Form::Block);
            hints[stamp.art].kind.is_none() && !block && !on_ground(stamp)
        };
        let buildings = join_strips(stamps, &outlines, strip, span);

        let mut bodies = Self {
            all: Vec::new(),
            of_stamp: vec![None; stamps.len()],
            ground,
        };
        let mut made: HashMap<Vec<_>, Option<(usize, Shape)>> = HashMap::new();
        for (number, stamp) in stamps.iter().enumerate() {
            let (Some(shape), Some(outline)) = (shapes[stamp.art], &outlines[stamp.art]) else {
                continue;
            };
            if bodies.of_stamp[number].is_some() {
                continue;
            }
            let (art, at, layer, hints) = (stamp.art, stamp.at, stamp.layer, hints[stamp.art]);
            let level =
                shape.form == Form::Block && shape.fills_tile(span) && shape.max.z == ground.max.z;
            let mut body = Body {
                art,
                at,
                layer,
                hints,
                shape,
                lift: 0.0,
                ground: layer == 0 && level,
                notched: outline.is_notched(),
            };
            let floor = Body {
                shape: ground,
                ground: true,
                ..body
            };
            let mut standing = None;
            bodies.of_stamp[number] = Some(bodies.all.len());
            if on_ground(stamp) {
                body = floor;
            } else if let Some(members) = buildings.get(&number) {
                let key: Vec<_> = members
                    .iter()
                    .map(|&it| (stamps[it].art, stamps[it].at - at))
                    .collect();
                let whole = made.entry(key).or_insert_with_key(|key| {
                    let parts: Vec<_> = key.iter().map(|&(art, at)| (&arts[art], at)).collect();
                    let art = Art::joined(&parts, |_| true);
                    let shape = Silhouette::of(&art, span)?.building();
                    arts.push(art);
                    Some((arts.len() - 1, shape))
                });
                (body.art, body.shape) = whole.unwrap_or((art, shape));
                for &member in members {
                    bodies.of_stamp[member] = Some(bodies.all.len());
                }
            } else if layer == 0
                && shape.form == Form::Prop
                && outline
                    .as_ground()
                    .is_some_and(|it| it.min.z == ground.min.z)
            {
                let part = made.entry(vec![(art, IVec2::ZERO)]).or_insert_with(|| {
                    let part = standing_part(&arts[art], outline, ground.max.z, span);
                    let shape = Silhouette::of(&part, span)?.prop();
                    arts.push(part);
                    Some((arts.len() - 1, shape))
                });
                standing = part.map(|(art, shape)| Body {
                    art,
                    shape,
                    lift: ground.max.z,
                    ..body
                });
                body = Body {
                    ground: false,
                    ..floor
                };
            }
            bodies.all.push(body);
            bodies.all.extend(standing);
        }
        bodies
    }

    /// Lays ground under the walls and props that have none, where other docks would see the sky.
    pub fn underpin(&mut self, span: f64) {
        let lowest = || self.all.iter().take_while(|body| body.layer == 0);
        let mut covered: HashSet<IVec2> = lowest()
            .filter(|it| it.shape.fills_tile(span))
            .map(|it| it.at)
            .collect();
        let mut uses: BTreeMap<usize, (usize, Body)> = BTreeMap::new();
        for body in lowest().filter(|body| body.ground) {
            uses.entry(body.art).or_insert((0, *body)).0 += 1;
        }
        let Some((_, usual)) = uses.into_values().max_by_key(|it| it.0) else {
            return;
        };
        let top = self.ground.max.z;
        let shape = Shape {
            min: DVec3::Z * top,
            snug: false,
            ..self.ground
        };
        let walls = self.all.iter().filter(|it| !it.shape.fills_tile(span));
        let bare =
            walls.filter(|it| it.placed().min.z == top && it.lift == 0.0 && covered.insert(it.at));
        let floors: Vec<Body> = bare
            .map(|it| Body {
                at: it.at,
                shape,
                ground: false,
                ..usual
            })
            .collect();
        self.all.extend(floors);
    }
}

/// The commonest block that fills a tile of the lowest layer; a floor at 0 if there is none.
fn usual_ground(
    uses: &BTreeMap<usize, usize>,
    outlines: &[Option<Silhouette>],
    shapes: &[Option<Shape>],
    span: f64,
) -> Shape {
    let mut counts: BTreeMap<(i32, i32), usize> = BTreeMap::new();
    for (&art, count) in uses {
        let snug =
            shapes[art].filter(|it| it.snug && it.form == Form::Block && it.fills_tile(span));
        if let Some(shape) = snug.or_else(|| outlines[art].as_ref()?.as_ground()) {
            *counts
                .entry((shape.max.z as i32, shape.min.z as i32))
                .or_default() += count;
        }
    }
    // Nothing below the grid is the ground, however much water there is, if there is any land.
    let usual = counts
        .into_iter()
        .max_by_key(|&((top, _), count)| (top >= 0, count));
    let (top, base) = usual.map_or((0, 0), |it| it.0);
    let (min, max) = (
        DVec3::Z * f64::from(base),
        DVec3::new(span, span, top.into()),
    );
    Shape {
        form: Form::Block,
        min,
        max,
        snug: true,
    }
}

/// Of a picture of ground with something on it: the columns that rise over the ground, down to
/// the middle of its diamond.
fn standing_part(art: &Art, outline: &Silhouette, z: f64, span: f64) -> Art {
    Art::joined(&[(art, IVec2::ZERO)], |at| {
        let (x, y) = (f64::from(at.x) + 0.5, f64::from(at.y) + z);
        let column = outline.columns.iter().find(|it| it.0 == x);
        y < span / 2.0 && column.is_some_and(|it| it.1 + z < x.abs() / 2.0 - 1.0)
    })
}

/// Finds rows of stamps in which each picture goes on where the last was cut off. Each row is
/// filed under its first stamp in the order of drawing.
fn join_strips(
    stamps: &[Stamp],
    outlines: &[Option<Silhouette>],
    is_strip: impl Fn(&Stamp) -> bool,
    span: f64,
) -> HashMap<usize, Vec<usize>> {
    let strips = || {
        stamps
            .iter()
            .enumerate()
            .filter(|(_, stamp)| is_strip(stamp))
    };
    let places: HashMap<_, _> = strips()
        .map(|(number, it)| ((it.layer, it.at), number))
        .collect();
    let continues = |left: &Stamp, right: &Stamp| {
        let end = *outlines[left.art].as_ref()?.columns.last()?;
        let start = *outlines[right.art].as_ref()?.columns.first()?;
        let shift = (right.at - left.at).as_dvec2();
        let off = (start.1 + shift.y - end.1)
            .abs()
            .max((start.2 + shift.y - end.2).abs());
        Some(start.0 + shift.x == end.0 + 1.0 && off <= span / 5.0 && end.2 - end.1 >= span / 3.0)
    };
    let mut next: BTreeMap<usize, usize> = BTreeMap::new();
    let mut follows = vec![false; stamps.len()];
    for (number, stamp) in strips() {
        let beside =
            [-0.5, 0.5].map(|down| stamp.at + IVec2::new(span as i32, (span * down) as i32));
        let mut beside = beside
            .iter()
            .filter_map(|&at| places.get(&(stamp.layer, at)).copied());
        if let Some(right) =
            beside.find(|&it| !follows[it] && continues(stamp, &stamps[it]) == Some(true))
        {
            next.insert(number, right);
            follows[right] = true;
        }
    }
    let longest = (MAX_PIECE_CELLS as f64 * CELL / span) as usize;
    let row = |&first: &usize| {
        let row: Vec<usize> =
            std::iter::successors(Some(first), |it| next.get(it).copied()).collect();
        Some((*row.iter().min()?, row)).filter(|(_, row)| row.len() <= longest)
    };
    next.keys()
        .filter(|&&it| !follows[it])
        .filter_map(row)
        .collect()
}
