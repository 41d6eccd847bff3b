//! Cuts doorways, arches and windows through a wall. A hole goes straight through, so wherever the
//! picture shows air at any depth of the wall, there is no wall at any depth.

use glam::DVec3;

use super::art::Art;
use super::shape::{Cuboid, Form, Shape, project};
use super::tunnel::Tunnel;

/// A wall that would take more boxes than this is left whole, with holes in its faces.
const MAX_BOXES: usize = 24;

/// What is left of a wall.
pub(super) struct Carved {
    pub boxes: Vec<Cuboid>,
    /// Whether it is a fence or a grille: too fine to carve, so that its faces have the holes.
    pub lacy: bool,
    /// What is in a walker's way: the wall without its doorways.
    pub barriers: Vec<Cuboid>,
    pub has_doorway: bool,
}

/// One run of a wall seen straight on, in squares of a grain.
struct Elevation {
    run: Cuboid,
    /// 0 if it runs along x, and 1 along y.
    axis: usize,
    /// For each column, whether each square from the base up is solid.
    columns: Vec<Vec<bool>>,
}

impl Elevation {
    fn new(art: &Art, run: Cuboid, grain: f64) -> Self {
        let (size, axis) = (run.size(), usize::from(run.size().y > run.size().x));
        let count = (size / grain).round().max(DVec3::ONE);
        // An outline is ragged by a pixel or so, which is no hole.
        let inset = DVec3::splat(1.5 * grain).min(size / 2.0);
        let solid = |along: usize, up: usize| {
            let depths = (size[1 - axis] as usize).max(1);
            (0..depths).all(|depth| {
                let mut at = DVec3::new(along as f64 + 0.5, along as f64 + 0.5, up as f64 + 0.5);
                at = (at * size / count).clamp(inset, size - inset);
                let margin = (0.75 * grain).min(size[1 - axis] / 2.0);
                at[1 - axis] = (depth as f64 + 0.5).clamp(margin, size[1 - axis] - margin);
                art.is_matter(project(run.min + at).floor().as_ivec2())
            })
        };
        let column = |along| (0..count.z as usize).map(|up| solid(along, up)).collect();
        Self {
            run,
            axis,
            columns: (0..count[axis] as usize).map(column).collect(),
        }
    }

    /// The box over some columns and rows.
    fn part(&self, columns: [usize; 2], rows: [usize; 2]) -> Cuboid {
        let [min, max] = [0, 1].map(|end| {
            let mut part = DVec3::splat(end as f64);
            part[self.axis] = columns[end] as f64 / self.columns.len() as f64;
            part.z = rows[end] as f64 / self.columns[0].len() as f64;
            self.run.min + part * self.run.size()
        });
        Cuboid { min, max }
    }

    fn boxes(&self) -> Vec<Cuboid> {
        let mut boxes = Vec::new();
        for (columns, column) in stretches(&self.columns) {
            let solid = stretches(column).filter(|it| *it.1);
            boxes.extend(solid.map(|(rows, _)| self.part(columns, rows)));
        }
        boxes
    }

    /// The columns of its widest opening that reaches from the ground to half its height.
    fn doorway(&self) -> Option<[usize; 2]> {
        let clear = |it: &Vec<bool>| !it[..it.len().div_ceil(2).min(16)].contains(&true);
        let clear: Vec<bool> = self.columns.iter().map(clear).collect();
        let openings = stretches(&clear).filter(|it| *it.1).map(|it| it.0);
        let framed = openings.filter(|it| it[0] > 0 && it[1] < clear.len());
        // Between the pickets of a fence the sky shows. Over a doorway there is a lintel.
        let spanned = |it: &[usize; 2]| self.columns[(it[0] + it[1]) / 2].contains(&true);
        let widest = framed.max_by_key(|it| it[1] - it[0])?;
        let tall = self.columns[0].len() >= 14 && spanned(&widest);
        (widest[1] - widest[0] >= if tall { 3 } else { 7 }).then_some(widest)
    }
}

/// The stretches of equal values: where each starts and ends, and its value.
fn stretches<T: PartialEq>(values: &[T]) -> impl Iterator<Item = ([usize; 2], &T)> {
    values.chunk_by(T::eq).scan(0, |end, chunk| {
        *end += chunk.len();
        Some(([*end - chunk.len(), *end], &chunk[0]))
    })
}

/// Nothing for a shape that is neither a wall nor a box with a doorway through it.
pub(super) fn carve(art: &Art, shape: &Shape, span: f64) -> Option<Carved> {
    let runs = shape.boxes();
    let tunnelled = || {
        let wall = runs.first().copied().filter(|_| runs.len() == 1)?;
        let tunnel = Tunnel::find(art, wall, span)?;
        let [far, near] = tunnel.jambs(wall, f64::MAX);
        Some(Carved {
            boxes: vec![far, tunnel.lintel(wall), near],
            lacy: false,
            barriers: tunnel.jambs(wall, wall.size()[tunnel.axis] / 8.0).to_vec(),
            has_doorway: true,
        })
    };
    match shape.form {
        Form::Wall(_) => match seen_through(art, runs.clone(), span / 16.0) {
            carved if carved.has_doorway || carved.lacy => Some(carved),
            carved => tunnelled().or(Some(carved)),
        },
        Form::Block if !shape.is_firm(span) => tunnelled(),
        _ => None,
    }
}

/// A wall without the parts through which its picture shows air.
fn seen_through(art: &Art, runs: Vec<Cuboid>, grain: f64) -> Carved {
    let elevations: Vec<_> = runs
        .iter()
        .map(|&it| Elevation::new(art, it, grain))
        .collect();
    let squares = || elevations.iter().flat_map(|it| it.columns.iter().flatten());
    let pierced = squares().filter(|&&solid| !solid).count() * 12 > squares().count();
    let mut barriers = Vec::new();
    for it in &elevations {
        let (end, rows) = (it.columns.len(), [0, it.columns[0].len()]);
        match it.doorway().filter(|_| pierced) {
            // Jambs are widened in the picture by whatever hangs on them, such as an open door.
            Some([from, to]) => {
                let jambs = [[0, from.min(end / 4)], [to.max(end - end / 4), end]];
                barriers.extend(jambs.map(|columns| it.part(columns, rows)));
            }
            None => barriers.push(it.run),
        }
    }
    let boxes: Vec<Cuboid> = elevations.iter().flat_map(Elevation::boxes).collect();
    let thin = runs[0].size().truncate().min_element() < 2.5 * grain;
    let lacy = pierced && (thin || boxes.is_empty() || boxes.len() > MAX_BOXES);
    Carved {
        has_doorway: barriers.len() > runs.len(),
        boxes: if pierced && !lacy { boxes } else { runs },
        lacy,
        barriers,
    }
}
