//! Paths and fields on random worlds of storeys, against the reference.

use crate::model::{Model, SIDE, SWITCHES, flip};
use crate::reference::{Patch, Rules, State, cell_of};
use dimetric::motion::{Body, Walker};
use dimetric::path::{Follower, MIN_BUDGET, PathError, PathFinder, Progress, Route, Search};
use dimetric::space::{Fx, SubCell, WorldPos};
use dimetric::terrain::Terrain;
use fastrand::Rng;
use std::collections::HashSet;

/// The point of a floor that is `[x, y]` world units from the map's corner.
fn point(model: &Model, (sub_cell, index): Patch, at: [i32; 2]) -> WorldPos {
    let cell = cell_of(sub_cell);
    let z = model.floors(cell)[index]
        .height([0, 1].map(|axis| f64::from(at[axis] - cell[axis] * 16) / 16.0));
    WorldPos {
        z: Fx::from_num(z),
        ..WorldPos::new(at[0], at[1], 0)
    }
}

/// Where the foot is in a block.
fn foot(rules: &Rules, state: &State) -> WorldPos {
    let size = rules.size();
    point(
        rules.model,
        state[size / 2 * size + size / 2],
        state[0].0.map(|at| at * 8 + 4 * size as i32),
    )
}

fn random_patch(model: &Model, random: &mut Rng) -> Option<Patch> {
    let at = [(); 2].map(|()| random.i32(0..2 * SIDE));
    Some((at, random.choice(0..model.floors(cell_of(at)).len())?))
}

/// Walks a route, and returns where that ends.
fn walk(route: Route, mut position: WorldPos, walker: Walker, terrain: &Terrain) -> WorldPos {
    let (mut body, mut follower) = (Body::new(walker), Follower::new(route, Fx::from_num(1.5)));
    body.tick(&mut position, terrain);
    for _ in 0..5000 {
        let progress = follower.advance(&mut position, &body, terrain);
        body.tick(&mut position, terrain);
        if progress != Progress::Walking {
            assert_eq!(progress, Progress::Arrived, "at {position:?}, on {route:?}");
            (0..60).for_each(|_| _ = body.tick(&mut position, terrain));
            break;
        }
    }
    position
}

#[test]
fn paths_and_fields_cost_what_the_reference_finds_on_every_level() {
    let (mut finder, mut field) = (Box::new(PathFinder::new()), Box::new(PathFinder::new()));
    let (mut found, mut refused, mut climbs, mut highest) = (0, 0, 0, 0);
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        let mut model = Model::seeded(&mut random);
        let mut stage =
            dimetric::stage!(&model.bake(), sprites: 1, cells: (12, 12), levels: 8).unwrap();
        (0..SWITCHES)
            .filter(|_| random.bool())
            .for_each(|switch| flip(&mut model, &mut stage, switch));
        let closed = HashSet::from_iter(
            (0..seed % 3 * 20).filter_map(|_| random_patch(&model, &mut random)),
        );
        for &(at, index) in &closed {
            let z = model.floors(cell_of(at))[index].z;
            let (sub_cell, board) = (SubCell::new(at[0] as i16, at[1] as i16), stage.board());
            let mut levels = board.levels(sub_cell.cell());
            let level = levels.nth(index).unwrap();
            assert_eq!(
                stage.terrain().surface(sub_cell.cell(), level).unwrap().z,
                z
            );
            stage
                .terrain_mut()
                .set_sub_cell_blocked(sub_cell, level, true)
                .unwrap();
        }
        for (radius, drop) in [(6, 16), (3, 16), (6, 80), (10, 16)] {
            let walker = Walker::DEFAULT.with_radius(radius).with_drop(drop);
            let (rules, terrain) = (
                Rules {
                    model: &model,
                    walker,
                    closed: &closed,
                },
                stage.terrain(),
            );
            let mut blocks =
                std::iter::repeat_with(|| rules.block_from(random_patch(&model, &mut random)?))
                    .flatten();
            // Of two starts, that which leads to more.
            let starts = blocks
                .by_ref()
                .take(2)
                .map(|start| (rules.costs_from(start.clone()), start));
            let (costs, start) = starts.max_by_key(|(costs, _)| costs.len()).unwrap();
            let from = foot(&rules, &start);
            field.start_field(terrain, walker, from, 4000).unwrap();
            while field.resume(terrain, MIN_BUDGET).unwrap() == Search::Pending {}
            for (index, goal) in blocks.take(60).enumerate() {
                let (to, expected) = (foot(&rules, &goal), costs.get(&goal).copied());
                let when = format!("seed {seed}, {walker:?}, from {from:?} to {to:?}");
                assert_eq!(field.distance(terrain, to), expected, "{when}");
                if index % 4 != 0 {
                    continue;
                }
                let route = finder.find(terrain, walker, from, to);
                assert_eq!(
                    route.map(|it| it.cost()),
                    expected.ok_or(PathError::Unreachable),
                    "{when}"
                );
                refused += usize::from(route.is_err());
                for route in [route, field.route_to(terrain, to)]
                    .into_iter()
                    .flatten()
                    .filter(|it| !it.is_partial())
                {
                    assert_eq!(walk(route, from, walker, terrain), to, "{when}");
                    found += 1;
                    climbs += usize::from((to.z - from.z).abs() > 60);
                    highest = highest.max(terrain.level_at(to).index());
                }
            }
        }
    }
    println!(
        "{found} routes walked, {climbs} over two storeys, up to level {highest}; {refused} refused"
    );
    assert!(found > 600 && climbs > 80 && refused > 200 && highest >= 5);
}
