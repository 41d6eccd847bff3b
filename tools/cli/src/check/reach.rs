//! How much of a map a walker can get to from its start, by the engine's own rules.

use std::collections::HashSet;

use anyhow::Result;
use dimetric::Map;
use dimetric::motion::Walker;
use dimetric::tactics::{Board, Mobility, Obstacles, Spot};
use dimetric::terrain::Terrain;

/// Calls `look` with a map's board, and with the spots that the default walker reaches from any
/// marker `start`.
pub fn explore<T>(map: Map<'_>, look: impl FnOnce(&Board<'_>, &HashSet<Spot>) -> T) -> Result<T> {
    let (width, depth) = map.size();
    let mut buffer = vec![0; Terrain::words(width, depth)];
    let terrain = Terrain::new(map.terrain()?, &mut buffer)?;
    let board = Board::new(&terrain, Obstacles::of(&map));
    let starts = map.markers().filter(|it| it.name == "start");
    let reached = spread(&board, starts.filter_map(|it| board.spot_at(it.into())));
    Ok(look(&board, &reached))
}

fn spread(board: &Board<'_>, starts: impl Iterator<Item = Spot>) -> HashSet<Spot> {
    let (step, usual) = (board.terrain().step_height(), Walker::DEFAULT);
    let walker = Walker::for_step(step.max(usual.climb));
    let mobility = Mobility::new(1, walker.climb.into(), walker.drop.into());
    let mut next: Vec<Spot> = starts.collect();
    let mut reached: HashSet<Spot> = next.iter().copied().collect();
    while let Some(from) = next.pop() {
        board.neighbours(from, &mobility, |to, _| {
            next.extend(reached.insert(to).then_some(to))
        });
    }
    reached
}

/// What to tell the author, if the start reaches less than a third of the open places. Roofs and
/// the tops of walls are open too, so a sound map seldom reaches all.
pub fn warning(map: Map<'_>) -> Result<Option<String>> {
    let Ok(start) = map.marker("start") else {
        return Ok(None);
    };
    let (width, depth) = map.size();
    let cells = (0..depth as i16)
        .flat_map(|y| (0..width as i16).map(move |x| dimetric::space::Cell::new(x, y)));
    explore(map, |board, reached| {
        let spots =
            cells.flat_map(|cell| board.levels(cell).map(move |level| Spot { cell, level }));
        let open = spots.filter(|&it| board.open_height(it).is_some());
        let (inside, outside): (Vec<Spot>, Vec<Spot>) = open.partition(|it| reached.contains(it));
        let (count, all) = (inside.len(), inside.len() + outside.len());
        let start = dimetric::space::WorldPos::from(start).cell();
        let distance = |it: &&Spot| it.cell.x.abs_diff(start.x) + it.cell.y.abs_diff(start.y);
        let missed = outside
            .iter()
            .min_by_key(distance)
            .filter(|_| 3 * count < all)?
            .cell;
        Some(format!(
            "from `start` on ({}, {}) a walker reaches only {count} of {all} open cells, and not \
             ({}, {}); `dimetric preview --cells` shows which",
            start.x, start.y, missed.x, missed.y
        ))
    })
}
