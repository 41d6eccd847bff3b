//! From a scene's walk grid to the cells that the engine stores. A cell is stacked only if it must
//! be, since the others are quicker to walk.

use crate::heights::Stacked;
use crate::scene::{Direction, Storey, WalkGrid};
use dimetric::internal::prelude::*;
use dimetric::terrain::{CellInfo, Deck, Side, Surface};
use std::collections::BTreeMap;

/// Higher than a walker and its jump together, in pixels.
const LEAP: u16 = 72;

pub(super) fn cells_and_stacks(grid: &WalkGrid) -> (Vec<CellInfo>, BTreeMap<usize, Vec<Stacked>>) {
    let (mut cells, mut stacks) = (Vec::new(), BTreeMap::new());
    for (place, cell) in grid.places().zip(grid.cells()) {
        let mut info = CellInfo::default();
        (info.water, info.tags) = (cell.water, cell.tags);
        let mut parts = Vec::new();
        for storey in grid.storeys(place) {
            let surface = surface(grid, place, &storey, &mut parts);
            let Some(underside) = storey.underside else {
                info.ground = Some(surface);
                continue;
            };
            let deck = Deck {
                surface,
                underside: underside.into(),
            };
            info.deck.get_or_insert(deck);
            let state = storey.state.map(|it| [it.switch, it.state]);
            parts.push(Stacked {
                level: storey.level,
                deck: Some(deck),
                side: None,
                state,
            });
        }
        if !matches!(
            parts[..],
            [] | [Stacked {
                deck: Some(_),
                state: None,
                ..
            }]
        ) {
            stacks.insert(cells.len(), parts);
        }
        cells.push(info);
    }
    (cells, stacks)
}

/// A floor with its fences. The barriers that it cannot hold are added to `parts`.
fn surface(
    grid: &WalkGrid,
    [x, y]: [i32; 2],
    storey: &Storey,
    parts: &mut Vec<Stacked>,
) -> Surface {
    let mut surface = Surface::flat(storey.floor.z.into());
    (surface.blocked, surface.ramp) = (storey.floor.blocked, storey.floor.ramp);
    surface.fences[Side::East as usize] = storey.floor.fence_x;
    surface.fences[Side::South as usize] = storey.floor.fence_y;
    for barrier in grid.barriers([x, y]).iter().filter(|it| it.is_on(storey)) {
        // The ground's north and west fences are kept by the ground beside it, and the map's rim needs
        // none. That would leave a way onto a low deck there.
        let is_kept_beside = |side: Side| {
            let beside = [x + side.step().0, y + side.step().1];
            let floors = grid.storeys(beside);
            let is_fenced = |it: &Storey| {
                it.underside.is_none()
                    && if side == Side::West {
                        it.floor.fence_x
                    } else {
                        it.floor.fence_y
                    }
            };
            let is_in_reach =
                |it: &Storey| it.underside.is_some_and(|z| z < storey.floor.top() + LEAP);
            grid.get(beside[0], beside[1]).is_none()
                || floors.first().is_some_and(is_fenced) && !floors.iter().any(is_in_reach)
        };
        match (barrier.side, barrier.state) {
            (Some(side), None) if storey.underside.is_some() => {
                surface.fences[side as usize] = true
            }
            (Some(side), None) if is_kept_beside(side) => {}
            (side, state) => {
                let state = state.map(|it| [it.switch, it.state]);
                parts.push(Stacked {
                    level: storey.level,
                    deck: None,
                    side,
                    state,
                });
            }
        }
    }
    surface
}
