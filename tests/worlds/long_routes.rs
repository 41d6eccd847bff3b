//! The long-range finder on maps of 128×128 cells, against a plain search over all of their sub-cells.

use crate::{WALKER, at};
use dimetric::Event;
use dimetric::motion::Walker;
use dimetric::path::{LongFinder, PathError, PathFinder};
use dimetric::space::{Fx, WorldPos};
use fastrand::Rng;
use scenarios::grid::Grid;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const SIDE: i32 = 128;

/// Which cells are walls: scattered ones, long ones with a gap, or those of a winding maze.
fn walls(kind: u64, random: &mut Rng) -> Vec<bool> {
    let gaps = Vec::from_iter((0..SIDE).map(|_| random.i32(0..SIDE)));
    let is_wall = |n: i32| {
        let (x, y) = (n % SIDE, n / SIDE);
        match kind % 3 {
            0 => random.u8(..100) < 28,
            1 => y % 24 == 12 && x.abs_diff(gaps[y as usize]) > 1 || random.u8(..100) < 6,
            _ => (x % 4 == 3 || y % 4 == 3) && (x % 4 == y % 4 || random.u8(..100) < 78),
        }
    };
    (0..SIDE * SIDE).map(is_wall).collect()
}

/// The least cost to each place of a block of `size` sub-cells, on level ground among walls.
fn costs(walls: &[bool], size: i32, start: [i32; 2]) -> Vec<u32> {
    let is_open = |x: i32, y: i32| {
        x.min(y) >= 0 && x.max(y) < 2 * SIDE && !walls[(y / 2 * SIDE + x / 2) as usize]
    };
    let fits = Vec::from_iter(
        (0..4 * SIDE * SIDE)
            .map(|n| (0..size * size).all(|k| is_open(n % 256 + k % size, n / 256 + k / size))),
    );
    let fits = |x: i32, y: i32| is_open(x, y) && fits[(y * 256 + x) as usize];
    let (mut costs, mut open) = (
        vec![u32::MAX; 256 * 256],
        BinaryHeap::from([Reverse((0, start))]),
    );
    while let Some(Reverse((cost, [x, y]))) = open.pop() {
        if costs[(y * 256 + x) as usize] == u32::MAX {
            costs[(y * 256 + x) as usize] = cost;
            for (dx, dy) in (0..9).map(|n| (n % 3 - 1, n / 3 - 1)) {
                if fits(x + dx, y + dy)
                    && fits(x + dx, y)
                    && fits(x, y + dy)
                    && costs[((y + dy) * 256 + x + dx) as usize] == u32::MAX
                {
                    open.push(Reverse((
                        cost + if dx * dy == 0 { 2 } else { 3 },
                        [x + dx, y + dy],
                    )));
                }
            }
        }
    }
    costs
}

#[test]
fn journeys_across_the_largest_map_cost_within_a_twentieth_of_the_best() {
    let (mut far, mut near) = (Box::new(LongFinder::new()), Box::new(PathFinder::new()));
    let (mut worst, mut walked, mut refused) = (0.0_f64, 0, 0);
    for (seed, radius) in (0..6)
        .flat_map(|seed| [(seed, 6), (seed, 3)])
        .chain([(1, 10), (4, 14)])
    {
        let mut random = Rng::with_seed(seed);
        let (mut walls, mut grid) = (walls(seed, &mut random), Grid::flat(SIDE, SIDE));
        (0..9).for_each(|n| walls[n / 3 * SIDE as usize + n % 3] = false);
        (0..SIDE * SIDE).for_each(|n| grid.ground(n % SIDE, n / SIDE).blocked = walls[n as usize]);
        let (terrain, walker, size) = (
            grid.terrain(),
            Walker::DEFAULT.with_radius(radius),
            (i32::from(radius) + 3) / 4,
        );
        let point =
            |block: [i32; 2]| WorldPos::new(block[0] * 8 + size * 4, block[1] * 8 + size * 4, 6);
        let best = costs(&walls, size, [0, 0]);
        for _ in 0..8 {
            let goal = [(); 2].map(|()| 2 * random.i32(SIDE / 2..SIDE - 1));
            let (best, mut from, mut cost) =
                (best[(goal[1] * 256 + goal[0]) as usize], point([0, 0]), 0);
            if best == u32::MAX {
                let error = far.find(&terrain, walker, from, point(goal)).err();
                assert!(
                    size > 2
                        || matches!(error, Some(PathError::Unreachable | PathError::GoalBlocked)),
                    "{error:?}"
                );
                refused += 1;
                continue;
            }
            while from != point(goal) {
                for stop in far
                    .find(&terrain, walker, from, point(goal))
                    .unwrap()
                    .stops()
                {
                    let route = near.find(&terrain, walker, from, stop).unwrap();
                    (from, cost) = (route.goal(), cost + u32::from(route.cost()));
                }
            }
            assert!(cost >= best - 8, "{cost} for {best}");
            (worst, walked) = (worst.max(f64::from(cost) / f64::from(best)), walked + 1);
        }
    }
    println!("{walked} journeys cost at most {worst:.3} of the best; {refused} had no way");
    assert!(worst <= 1.05 && walked >= 40 && refused >= 10);
}

#[test]
fn a_journey_too_long_to_hold_is_found_again_from_its_last_stop() {
    let mut grid = Grid::flat(SIDE, SIDE);
    for (x, y) in (0..SIDE - 1).flat_map(|x| (0..10).map(move |wall| (x + wall % 2, wall * 2 + 1)))
    {
        grid.ground(x, y).blocked = true;
    }
    let (terrain, mut far) = (grid.terrain(), Box::new(LongFinder::new()));
    let journey = far
        .find(&terrain, Walker::DEFAULT, at(0, 0), at(0, 20))
        .unwrap();
    assert_eq!(
        (
            journey.is_partial(),
            journey.cost(),
            journey.stops().count()
        ),
        (true, (10 * 127 + 20) * 4, 32)
    );
    let rest = far
        .find(
            &terrain,
            Walker::DEFAULT,
            journey.stops().last().unwrap(),
            at(0, 20),
        )
        .unwrap();
    assert_eq!(
        (rest.is_partial(), rest.stops().last()),
        (false, Some(at(0, 20)))
    );
}

#[test]
fn walk_to_takes_a_detour_outside_the_window_only_with_long_routes() {
    let rows = ["1".repeat(60), "#".repeat(59) + "1", "1".repeat(60)].join(" ");
    let map = crate::bake(&crate::scene(&rows, "")).unwrap().leak();
    let stages = [
        dimetric::stage!(&map, sprites: 2, routes: 2),
        dimetric::stage!(&map, sprites: 2, long_routes: 2),
    ];
    for (stage, is_long) in stages.into_iter().zip([false, true]) {
        let mut world = crate::World {
            stage: stage.unwrap(),
            events: Vec::new(),
        };
        let walker = world.stage.spawn(&WALKER, at(0, 0)).unwrap();
        world
            .actor(walker)
            .set_speed(Fx::from_num(2))
            .walk_to(at(0, 2))
            .unwrap();
        let ticks = world.wait_for(
            if is_long {
                Event::Arrived(walker)
            } else {
                Event::Stopped(walker)
            },
            1100,
        );
        // The way is 120 cells, and it does not dawdle at its stops.
        assert!(
            if is_long {
                (960..1000).contains(&ticks)
            } else {
                ticks < 20
            },
            "{ticks}"
        );
    }
}
