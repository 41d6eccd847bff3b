//! Puts things in walkers' way: on whole cells, or as fences between two. Places are the scene's.

use glam::{DVec2, IVec2};

use super::figure::Figure;
use super::rect::Rect;
use super::shape::Cuboid;
use crate::geometry::bounds;
use crate::scene::{CELL, Floor, HEADROOM, WalkGrid};

/// A wall that reaches no further than this into a cell leaves room to walk there, in units.
const VERGE: f64 = 5.0;

/// The heights between which something is in the way. Without them it is on the ground.
pub(super) type Heights = Option<(f64, f64)>;

/// The cells whose centres are within `reach` of a rectangle of the ground.
pub(super) fn cells(min: DVec2, max: DVec2, reach: f64) -> Rect {
    let first = ((min - reach) / CELL - 0.5).ceil();
    let last = ((max + reach) / CELL - 0.5 - 1e-9).floor();
    let [min, max] =
        [first, last + 1.0].map(|it| it.clamp(DVec2::splat(-1e9), DVec2::splat(1e9)).as_ivec2());
    Rect { min, max }
}

pub(super) fn whole(grid: &WalkGrid) -> Rect {
    Rect {
        min: IVec2::ZERO,
        max: IVec2::new(grid.width() as i32, grid.depth() as i32),
    }
}

/// Changes the floors of a cell on which a walker would touch something.
pub(super) fn change(
    grid: &mut WalkGrid,
    cell: IVec2,
    heights: Heights,
    edit: impl Fn(&mut Floor),
) {
    let Some(cell) = grid.get_mut(cell.x, cell.y) else {
        return;
    };
    let deck = cell
        .deck
        .as_mut()
        .map(|deck| &mut deck.floor)
        .filter(|_| heights.is_some());
    for floor in cell.ground.iter_mut().chain(deck) {
        let (feet, head) = (f64::from(floor.z), f64::from(floor.top() + HEADROOM));
        if heights.is_none_or(|(base, top)| base < head && top >= feet) {
            edit(floor);
        }
    }
}

pub(super) fn block(grid: &mut WalkGrid, area: Rect, heights: Heights) {
    for cell in area.overlap(whole(grid)).pixels() {
        change(grid, cell, heights, |floor| floor.blocked = true);
    }
}

/// Parts a cell from the next one along an axis.
fn fence(grid: &mut WalkGrid, cell: IVec2, axis: usize, heights: Heights) {
    change(grid, cell, heights, |floor| match axis {
        0 => floor.fence_x = true,
        _ => floor.fence_y = true,
    });
}

/// A wall blocks the cells whose middle it reaches, and fences those that it only runs between.
pub(super) fn add_wall(grid: &mut WalkGrid, wall: Cuboid) {
    let (min, max, heights) = (
        wall.min.truncate(),
        wall.max.truncate(),
        Some((wall.min.z, wall.max.z - 1.0)),
    );
    let solid = cells(min, max, CELL / 2.0 - VERGE - 0.01);
    block(grid, solid, heights);
    for axis in (0..2).filter(|&axis| solid.size()[axis] == 0) {
        let mut edge = cells(min, max, 0.0);
        edge.min[axis] = ((min[axis] + max[axis]) / 2.0 / CELL).round() as i32 - 1;
        edge.max[axis] = edge.min[axis] + 1;
        // The jamb of a doorway is too short to part two cells.
        if (max - min)[1 - axis] >= CELL / 2.0 {
            edge.pixels()
                .for_each(|cell| fence(grid, cell, axis, heights));
        }
    }
}

/// A figure blocks the cells whose centres it holds, and fences the other steps that would cross
/// it. One that is too small for either blocks the cell that it is on. Only cells `within` count.
pub(super) fn add_figure(grid: &mut WalkGrid, figure: &Figure, within: Rect, heights: Heights) {
    let (min, max) = bounds(figure.points.iter().copied());
    let (area, mut touched) = (cells(min, max, CELL).overlap(within), false);
    // A line that runs right through centres must pass all of them on one side.
    let centre = |index: i32, axis: usize| (f64::from(index) + 0.5) * CELL + [1e-4, 3e-4][axis];
    for axis in 0..2 {
        for line in area.min[1 - axis]..area.max[1 - axis] {
            let crossings = figure.crossings(axis, centre(line, 1 - axis));
            let before = |index: i32| crossings.partition_point(|&it| it < centre(index, axis));
            for index in area.min[axis] - 1..area.max[axis] {
                let cell = if axis == 0 {
                    IVec2::new(index, line)
                } else {
                    IVec2::new(line, index)
                };
                let [here, next] = [index, index + 1].map(before);
                let inside = [here, next].map(|count| figure.closed && count % 2 == 1);
                if inside[0] && index >= area.min[axis] {
                    change(grid, cell, heights, |floor| floor.blocked = true);
                    touched = true;
                } else if next > here && inside == [false; 2] {
                    fence(grid, cell, axis, heights);
                    touched = true;
                }
            }
        }
    }
    if !touched && figure.closed && area.area() > 0 {
        let cell = (figure.middle() / CELL).floor();
        let near = cells(min, max, CELL / 2.0).overlap(within);
        if near.area() > 0 {
            let cell = cell.as_ivec2().clamp(near.min, near.max - 1);
            change(grid, cell, heights, |floor| floor.blocked = true);
        }
    }
}
