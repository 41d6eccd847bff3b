//! Which patterns of height are worth a split: those that it would answer for, with a walker on every floor.

use super::capture::Capture;
use super::relief::Shape;
use super::split;
use crate::geometry::Camera;
use crate::scene::{CELL, WalkGrid};
use dimetric::internal::format::{Pattern, Split};
use glam::{DVec2, DVec3};
use indexmap::IndexMap;
use std::cmp::Reverse;

/// The most patterns that get a split, which is 24 KB of them.
const MOST_SPLITS: usize = 2048;
/// The pixels of the usual walker: to each side of its foot, and above it.
const REACH: [i32; 2] = [6, 28];
/// Where in a cell it is tried.
const SPOTS: [[f64; 2]; 3] = [[0.5, 0.5], [0.2, 0.8], [0.8, 0.2]];

/// How many of the commonest questions about a pattern each have a split made to measure, and tried.
const TRIED: usize = 8;

/// A walker's floor and depth within a tile.
type Question = (i32, i32);

/// The patterns of these views that are worth a split, each with its best. The most useful come first.
pub(super) fn in_demand<'a>(
    views: impl Iterator<Item = &'a Capture>,
    grid: &WalkGrid,
) -> Vec<(&'a Pattern, Split)> {
    let feet = feet(grid);
    let mut asked = IndexMap::<&Pattern, IndexMap<Question, u32>>::new();
    for view in views {
        for (pattern, question) in feet.iter().flat_map(|&foot| questions(view, foot)) {
            *asked
                .entry(pattern)
                .or_default()
                .entry(question)
                .or_default() += 1;
        }
    }
    let rated = (asked.into_iter()).map(|(pattern, counts)| (pattern, best_split(pattern, counts)));
    let mut rated = Vec::from_iter(rated.filter(|(_, (_, answered))| *answered > 1));
    rated.sort_by_key(|(_, (_, answered))| Reverse(*answered));
    let best = rated.into_iter().take(MOST_SPLITS);
    best.map(|(pattern, (split, _))| (pattern, split)).collect()
}

/// The split that answers most of the questions, and how many that is.
fn best_split(pattern: &Pattern, mut counts: IndexMap<Question, u32>) -> (Split, u32) {
    counts.sort_by(|_, a, _, b| b.cmp(a));
    let rated = |split: Split| {
        let answered =
            (counts.iter()).filter(|((floor, depth), _)| split.beyond(*floor, *depth).is_some());
        (split, answered.map(|(_, count)| count).sum())
    };
    let to_measure = (counts.keys().take(TRIED))
        .map(|&(floor, depth)| rated(split::for_sprite(pattern, floor, depth)));
    let usual = rated(split::at_widest_gap(pattern));
    to_measure.fold(
        usual,
        |best, other| if other.1 > best.1 { other } else { best },
    )
}

fn feet(grid: &WalkGrid) -> Vec<DVec3> {
    let mut feet = Vec::new();
    for cell in grid.places() {
        for storey in grid.storeys(cell).iter().filter(|it| !it.floor.blocked) {
            feet.extend(SPOTS.map(|spot| {
                let within = DVec2::from(spot) * CELL;
                let corner = DVec2::new(cell[0] as f64, cell[1] as f64) * CELL;
                (corner + within).extend(storey.floor.z_at(within))
            }));
        }
    }
    feet
}

/// What a trace asks of the tiles that their lowest and highest points do not settle.
fn questions(view: &Capture, foot: DVec3) -> impl Iterator<Item = (&Pattern, Question)> {
    let at = Camera::new(view.projection).project(foot).round();
    let (x, y) = (at.x as i32 - view.origin.x, at.y as i32 - view.origin.y);
    let tiles = |first: i32, last: i32, count: usize| {
        (first >> 3).max(0)..=(last >> 3).min(count as i32 - 1)
    };
    let columns = tiles(x - REACH[0], x + REACH[0] - 1, view.columns);
    let places = tiles(y - REACH[1], y - 1, view.rows)
        .flat_map(move |row| columns.clone().map(move |column| (column, row)));
    places.filter_map(move |(column, row)| {
        let shape = view.relief[row as usize * view.columns + column as usize];
        let Shape::Uneven { base, range, .. } = shape else {
            return None;
        };
        let floor = foot.z.round() as i32 - i32::from(base);
        let depth = floor + y - 1 - 8 * row;
        let is_open = floor.max(depth - 7) < i32::from(range) && floor.max(depth) >= 0;
        Some((
            view.shapes.pattern(shape).filter(|_| is_open)?,
            (floor, depth),
        ))
    })
}
