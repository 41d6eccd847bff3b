//! Searches, fields and followers.

use std::collections::HashSet;

use dimetric::motion::{Body, Walker};
use dimetric::path::{Follower, PathError, PathFinder, Progress, Route, Search};
use dimetric::space::{Cell, Facing, Fx, SubCell, WorldPos, WorldVec};
use dimetric::terrain::{Level, Side, Terrain};

use crate::grid::{Grid, Rng, cell};
use crate::reference::{Rules, State};

const KID: Walker = Walker::DEFAULT;
const MOUSE: Walker = KID.with_radius(4);

fn find(
    terrain: &Terrain,
    walker: Walker,
    from: WorldPos,
    to: WorldPos,
) -> Result<Route, PathError> {
    PathFinder::new().find(terrain, walker, from, to)
}

fn centre(x: i32, y: i32) -> WorldPos {
    cell(x, y).centre(6)
}

fn sub_centre(x: i16, y: i16) -> WorldPos {
    SubCell::new(x, y).centre(6)
}

fn close(terrain: &mut Terrain, x: i32, y: i32) {
    terrain
        .set_sub_cell_blocked(SubCell::new(x as i16, y as i16), Level::Ground, true)
        .unwrap();
}

/// Follows `route` until the follower stops, checking every tick against the collision code:
/// a body that is steered along the same trail must never be stopped.
fn walk(
    terrain: &Terrain,
    walker: Walker,
    pos: &mut WorldPos,
    route: Route,
    speed: f64,
) -> Progress {
    let mut body = Body::new(walker);
    body.place(pos, terrain);
    let mut follower = Follower::new(route, Fx::from_num(speed));
    for _ in 0..200_000 {
        let before = *pos;
        let progress = follower.advance(pos, &body, terrain);
        let by = *pos - before;
        let length = by.x.to_num::<f64>().hypot(by.y.to_num());
        assert!(
            length <= speed + 0.2,
            "it jumped from {before:?} to {pos:?}"
        );
        // A tick that passes a node goes by way of it, and either order of axes will do.
        let to_node = |at: Fx| (at / 4).round() * 4;
        let node = WorldPos {
            x: to_node(before.x),
            y: to_node(before.y),
            ..before
        };
        let is_clear = |mut from: WorldPos, to: WorldPos| {
            let (by, start) = (to - from, from);
            let (x, y) = (
                WorldVec { y: Fx::ZERO, ..by },
                WorldVec { x: Fx::ZERO, ..by },
            );
            [[x, y], [y, x]].iter().any(|moves| {
                let mut twin = body;
                from = start;
                moves.iter().all(|&by| !twin.walk(&mut from, by, terrain))
            })
        };
        // A documented limit: stepping off a ledge, a walker wider than a cell can brush a deck.
        let brushes_deck = walker.radius > 8
            && terrain.floor_at(before, body.level()) < Some(body.floor())
            && near(before).any(|at| terrain.cell(at).deck.is_some());
        assert!(
            brushes_deck
                || is_clear(before, *pos)
                || is_clear(before, node) && is_clear(node, *pos),
            "{body:?} at {before:?} is stopped short of {pos:?}, among {}",
            near(before)
                .map(|at| format!("\n{at:?} {:?}", terrain.cell(at)))
                .collect::<String>()
        );
        body.tick(pos, terrain);
        if progress != Progress::Walking {
            for _ in 0..60 {
                body.tick(pos, terrain);
            }
            return progress;
        }
    }
    panic!("it never stopped, and is at {pos:?}");
}

/// The five by five cells around a point.
fn near(pos: WorldPos) -> impl Iterator<Item = Cell> {
    let (x, y) = (i32::from(pos.cell().x), i32::from(pos.cell().y));
    (0..25).map(move |i| cell(x + i % 5 - 2, y + i / 5 - 2))
}

fn walk_to_goal(terrain: &Terrain, walker: Walker, mut pos: WorldPos, route: Route, speed: f64) {
    let from = pos;
    assert_eq!(
        walk(terrain, walker, &mut pos, route, speed),
        Progress::Arrived,
        "{from:?} {pos:?} {route:?}"
    );
    assert_eq!(pos, route.goal(), "{walker:?} from {from:?}");
}

struct Case {
    grid: Grid,
    terrain: Terrain<'static>,
    walker: Walker,
    closed: HashSet<(i32, i32, bool)>,
    rng: Rng,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let walker = Walker::DEFAULT
            .with_radius(rng.pick(&[2, 4, 5, 6, 6, 6, 6, 8, 10, 16, 18, 24]))
            .with_climb(rng.pick(&[0, 6, 8, 8, 12, 40]))
            .with_drop(rng.pick(&[0, 6, 16, 16, 255]))
            .with_height(rng.pick(&[12, 24, 24, 30]))
            .with_swims(rng.percent(30));
        let (width, height) = (rng.pick(&[12, 19, 32]), rng.pick(&[11, 24, 32]));
        let small = walker.radius <= 8;
        let mut grid = Grid::seeded(&mut rng, width, height, if small { 25 } else { 4 });
        let mut terrain = grid.terrain();
        let mut closed = HashSet::new();
        for _ in 0..width * height / if small { 12 } else { 100 } {
            let (x, y, up) = (rng.below(width * 2), rng.below(height * 2), rng.percent(50));
            let level = if up { Level::Deck } else { Level::Ground };
            let sub_cell = SubCell::new(x as i16, y as i16);
            if seed.is_multiple_of(2) && rng.percent(70) {
                if terrain.set_sub_cell_blocked(sub_cell, level, true).is_ok() {
                    closed.insert((x, y, up));
                }
            } else if terrain.set_occupied(sub_cell.cell(), level, true).is_ok() {
                match &mut grid.at(x / 2, y / 2).deck {
                    Some(deck) if up => deck.surface.occupied = true,
                    _ => grid.ground(x / 2, y / 2).occupied = true,
                }
            }
        }
        Self {
            grid,
            terrain,
            walker,
            closed,
            rng,
        }
    }

    fn rules(&self) -> Rules<'_> {
        Rules {
            grid: &self.grid,
            walker: self.walker,
            closed: &self.closed,
        }
    }

    /// A node that the walker can rest on, and its foot there.
    fn spot(&mut self) -> Option<(State, WorldPos)> {
        (0..200).find_map(|_| {
            let state @ (x, y, up) = (
                self.rng.below(self.grid.width * 2),
                self.rng.below(self.grid.height * 2),
                self.rng.percent(85),
            );
            let half = self.rules().size() * 4;
            let mut pos = WorldPos::new(x * 8 + half, y * 8 + half, 0);
            let deck = self.terrain.floor_at(pos, Level::Deck).filter(|_| up);
            pos.z = deck.or(self.terrain.floor_at(pos, Level::Ground))?;
            // Just above its ground, a low deck takes the place of that ground.
            let ambiguous = !up && self.terrain.level_at(pos) == Level::Deck;
            (self.rules().can_rest(state) && !ambiguous).then_some((state, pos))
        })
    }
}

#[test]
fn costs_equal_dijkstras_and_every_route_is_walked_to_its_end() {
    let mut finder = PathFinder::new();
    let mut field = PathFinder::new();
    let (mut found, mut refused, mut across_levels, mut large) = (0, 0, 0, 0);
    for seed in 0..160 {
        let mut case = Case::new(seed);
        let Some((start, from)) = case.spot() else {
            continue;
        };
        let costs = case.rules().costs_from(start);
        let range = case.rng.pick(&[15, 60, u16::MAX]);
        field
            .start_field(&case.terrain, case.walker, from, range)
            .unwrap();
        while field.resume(&case.terrain, 0).unwrap() == Search::Pending {}
        for _ in 0..25 {
            let Some((goal, to)) = case.spot() else {
                continue;
            };
            let expected = costs.get(&goal).copied();
            let route = finder.find(&case.terrain, case.walker, from, to);
            let context = format!("seed {seed}: {:?} from {start:?} to {goal:?}", case.walker);
            assert_eq!(
                route.map(|route| route.cost()),
                expected.ok_or(PathError::Unreachable),
                "{context}"
            );
            let in_range = expected.filter(|&cost| cost <= range);
            assert_eq!(field.distance(&case.terrain, to), in_range, "{context}");
            let from_field = field.route_to(&case.terrain, to);
            assert_eq!(
                from_field.ok().map(|route| route.cost()),
                in_range,
                "{context}"
            );
            for route in route.into_iter().chain(from_field) {
                assert_eq!(route.goal(), to, "{context}");
                walk_to_goal(
                    &case.terrain,
                    case.walker,
                    from,
                    route,
                    case.rng.pick(&[0.6, 1.0, 1.7]),
                );
            }
            found += usize::from(expected.is_some());
            refused += usize::from(expected.is_none());
            across_levels += usize::from(expected.is_some() && start.2 != goal.2);
            large += usize::from(expected.is_some() && case.walker.radius > 8);
        }
    }
    assert!(
        found > 1200 && refused > 500 && across_levels > 150 && large > 200,
        "{found} {refused} {across_levels} {large}"
    );
}

/// These go by the quick search, from cell to cell.
#[test]
fn costs_to_the_middles_of_cells_equal_dijkstras() {
    let (mut finder, mut found, mut refused) = (PathFinder::new(), 0, 0);
    for seed in (1..200).step_by(2) {
        let mut case = Case::new(seed);
        case.walker = case.walker.with_radius([5, 6, 8][seed as usize % 3]);
        let Some((start, from)) = case.spot() else {
            continue;
        };
        let costs = case.rules().costs_from(start);
        for _ in 0..60 {
            let Some((goal, to)) = case.spot().filter(|((x, y, _), _)| (x | y) & 1 == 0) else {
                continue;
            };
            let route = finder.find(&case.terrain, case.walker, from, to);
            let cost = route.ok().map(|route| route.cost());
            assert_eq!(
                cost,
                costs.get(&goal).copied(),
                "seed {seed}: {start:?} to {goal:?}"
            );
            match route {
                Ok(route) => walk_to_goal(&case.terrain, case.walker, from, route, 1.0),
                Err(_) => refused += 1,
            }
            found += usize::from(cost.is_some());
        }
    }
    assert!(found > 600 && refused > 100, "{found}, {refused}");
}

#[test]
fn routes_between_any_two_points_keep_their_clearance() {
    let (mut exact, mut moved) = (0, 0);
    for seed in 200..330 {
        let mut case = Case::new(seed);
        let Some((_, mut pos)) = case.spot() else {
            continue;
        };
        for _ in 0..30 {
            let Some((_, near)) = case.spot() else {
                continue;
            };
            let mut jitter = || Fx::from_bits(case.rng.below(4000) - 2000);
            let to = near
                + WorldVec {
                    x: jitter(),
                    y: jitter(),
                    z: Fx::ZERO,
                };
            let route = match find(&case.terrain, case.walker, pos, to) {
                Ok(route) => route,
                Err(error) => {
                    assert!(
                        matches!(error, PathError::GoalBlocked | PathError::Unreachable),
                        "seed {seed}: {error}"
                    );
                    continue;
                }
            };
            walk_to_goal(&case.terrain, case.walker, pos, route, 1.3);
            pos = route.goal();
            *(if (pos.x, pos.y) == (to.x, to.y) {
                &mut exact
            } else {
                &mut moved
            }) += 1;
        }
    }
    assert!(exact > 500 && moved > 100, "{exact} {moved}");
}

#[test]
fn all_eight_directions_cost_two_or_three() {
    let terrain = Grid::flat(3, 3).terrain();
    for facing in Facing::ALL {
        let (x, y) = facing.step();
        let route = find(&terrain, MOUSE, sub_centre(2, 2), sub_centre(2 + x, 2 + y)).unwrap();
        assert_eq!(route.cost(), if x != 0 && y != 0 { 3 } else { 2 });
    }
}

#[test]
fn corners_are_never_cut_and_distances_never_go_stale() {
    let mut terrain = Grid::flat(1, 1).terrain();
    let mut finder = PathFinder::new();
    let mut cost = |terrain: &Terrain| {
        finder
            .find(terrain, MOUSE, sub_centre(0, 0), sub_centre(1, 1))
            .map(|route| route.cost())
    };
    assert_eq!(cost(&terrain), Ok(3));
    close(&mut terrain, 1, 0);
    assert_eq!(cost(&terrain), Ok(4));
    close(&mut terrain, 0, 1);
    assert_eq!(cost(&terrain), Err(PathError::Unreachable));
}

#[test]
fn a_gap_of_one_sub_cell_is_too_narrow_for_radius_six_and_two_are_enough() {
    for (wall, kid_passes) in [(&[0, 1, 3][..], false), (&[0, 3], true)] {
        let mut terrain = Grid::flat(3, 2).terrain();
        wall.iter().for_each(|&y| close(&mut terrain, 3, y));
        let passes = |walker| find(&terrain, walker, centre(0, 0), centre(2, 0)).is_ok();
        assert_eq!((passes(MOUSE), passes(KID)), (true, kid_passes));
    }
}

#[test]
fn a_gate_a_ramp_and_a_bridge_one_cell_wide_are_passable() {
    let mut grid = Grid::drawn("1#..1.. 1111171 1#..1..");
    grid.ramp(2, 1, Side::East, 18);
    grid.ramp(3, 1, Side::East, 18);
    grid.ground(3, 1).z = 24;
    grid.deck(4, 1, 42).fences = [true, false, true, false];
    let terrain = grid.terrain();
    for (from, to, cost) in [
        (centre(0, 0), cell(5, 1).centre(42), 24),
        (centre(0, 0), cell(4, 1).centre(42), 20),
        (centre(4, 0), centre(4, 2), 8),
    ] {
        let route = find(&terrain, KID, from, to).unwrap();
        assert_eq!(route.cost(), cost);
        walk_to_goal(&terrain, KID, from, route, 1.0);
    }
    assert_eq!(
        find(&terrain, KID, centre(0, 0), centre(4, 1)),
        Err(PathError::Unreachable)
    );
}

#[test]
fn each_failure_has_its_own_error() {
    let terrain = Grid::drawn("1#1.").terrain();
    let error =
        |walker, from, to| find(&terrain, walker, centre(from, 0), centre(to, 0)).unwrap_err();
    assert_eq!(error(KID, 3, 0), PathError::StartBlocked);
    assert_eq!(error(KID.with_radius(12), 0, 2), PathError::StartBlocked);
    assert_eq!(error(KID, 0, 1), PathError::GoalBlocked);
    assert_eq!(error(KID, 0, -30_000), PathError::GoalBlocked);
    assert_eq!(error(KID, 0, 2), PathError::Unreachable);
    assert_eq!(
        PathFinder::new().resume(&terrain, 0),
        Err(PathError::NoSearch)
    );
    assert_eq!(PathFinder::new().route(), Err(PathError::NoSearch));
}

#[test]
fn the_window_goes_anywhere_on_the_largest_map() {
    let terrain = Grid::flat(128, 128).terrain();
    for (x, y) in [(0, 0), (96, 96), (41, 70)] {
        let route = find(&terrain, KID, centre(x + 31, y), centre(x, y + 31)).unwrap();
        assert_eq!(route.cost(), 31 * 6);
        walk_to_goal(&terrain, KID, centre(x + 31, y), route, 8.0);
    }
    assert_eq!(
        find(&terrain, KID, centre(40, 9), centre(72, 9)),
        Err(PathError::OutsideWindow)
    );
}

/// Rows of sub-cells joined at alternate ends, with pegs that force a turn every few steps.
fn maze(terrain: &mut Terrain, left: i32, rows: i32) {
    for (x, y) in (0..rows * 3).flat_map(|y| (0..64).map(move |x| (x, y))) {
        let door = if y / 3 % 2 == 0 { 63 } else { 0 };
        let peg = x % 2 == 1 && x < 62 && x / 2 % 2 == y % 3;
        if peg || y % 3 == 2 && x != door {
            close(terrain, left + x, y);
        }
    }
}

#[test]
fn a_maze_is_walked_in_parts_and_one_too_long_to_count_is_refused() {
    let mut grid = Grid::flat(90, 32);
    for y in 0..32 {
        grid.ground(19, y).blocked = true;
        grid.ground(52, y).blocked = true;
    }
    let mut terrain = grid.terrain();
    maze(&mut terrain, 40, 21);
    let (mut pos, to) = (sub_centre(103, 9), sub_centre(40, 0));
    let mut finder = PathFinder::new();
    let mut route = finder.find(&terrain, MOUSE, pos, to).unwrap();
    let mut parts = 1;
    while walk(&terrain, MOUSE, &mut pos, route, 2.0) == Progress::NeedsRest {
        assert!(route.is_partial());
        finder.start_rest(&terrain, MOUSE, pos, &route).unwrap();
        while finder.resume(&terrain, 50_000).unwrap() == Search::Pending {}
        assert!(finder.route().unwrap().cost() < route.cost());
        (route, parts) = (finder.route().unwrap(), parts + 1);
    }
    assert!(pos == to && parts > 2, "{pos:?} after {parts} parts");

    let mut terrain = Grid::flat(32, 32).terrain();
    for (x, y) in (0..32).flat_map(|y| (0..64).map(move |x| (x, y))) {
        if x != if y % 2 == 0 { 63 } else { 0 } {
            close(&mut terrain, x, y * 2 + 1);
        }
    }
    let cost_to =
        |x| find(&terrain, MOUSE, sub_centre(0, 0), sub_centre(x, 62)).map(|route| route.cost());
    assert_eq!(
        (cost_to(31), cost_to(30)),
        (Ok(4094), Err(PathError::TooFar))
    );
}

#[test]
fn a_resumed_search_finds_the_same_route() {
    let mut resumed = 0;
    for seed in 400..440 {
        let mut case = Case::new(seed);
        let (Some((_, from)), Some((_, to))) = (case.spot(), case.spot()) else {
            continue;
        };
        let mut finder = PathFinder::new();
        finder.start(&case.terrain, case.walker, from, to).unwrap();
        while finder.resume(&case.terrain, 1) == Ok(Search::Pending) {
            assert_eq!(finder.route(), Err(PathError::NoSearch));
            resumed += 1;
        }
        assert_eq!(finder.route(), find(&case.terrain, case.walker, from, to));
    }
    assert!(resumed > 200, "{resumed}");
}

#[test]
fn a_follower_leaves_its_own_cell_and_waits_at_one_that_closes() {
    let mut terrain = Grid::flat(6, 1).terrain();
    terrain
        .set_occupied(cell(0, 0), Level::Ground, true)
        .unwrap();
    let (mut pos, body) = (centre(0, 0), Body::new(KID));
    let mut follower = Follower::new(find(&terrain, KID, pos, centre(5, 0)).unwrap(), Fx::ONE);
    let mut go = |terrain: &Terrain| {
        let last = (0..200)
            .map(|_| follower.advance(&mut pos, &body, terrain))
            .last();
        (last.unwrap(), pos)
    };
    terrain
        .set_occupied(cell(2, 0), Level::Ground, true)
        .unwrap();
    close(&mut terrain, 8, 1);
    assert_eq!(go(&terrain), (Progress::Blocked, centre(1, 0)));
    terrain
        .set_occupied(cell(2, 0), Level::Ground, false)
        .unwrap();
    assert_eq!(go(&terrain), (Progress::Blocked, centre(3, 0)));
    terrain
        .set_sub_cell_blocked(SubCell::new(8, 1), Level::Ground, false)
        .unwrap();
    assert_eq!(go(&terrain), (Progress::Arrived, centre(5, 0)));
}

#[test]
fn a_follower_keeps_an_even_speed_and_never_steps_back() {
    let terrain = Grid::flat(12, 12).terrain();
    let (mut pos, to) = (WorldPos::new(19, 27, 6), WorldPos::new(157, 93, 6));
    let route = find(&terrain, KID, pos, to).unwrap();
    assert_eq!(route.points().last(), Some(to));
    assert!(
        route
            .points()
            .zip(route.points().skip(1))
            .all(|(a, b)| b.x > a.x && b.x - a.x < 13)
    );
    let mut follower = Follower::new(route, Fx::from_num(0.75));
    let mut before = pos;
    while follower.advance(&mut pos, &Body::new(KID), &terrain) == Progress::Walking {
        let (x, y) = (
            (pos - before).x.to_num::<f64>(),
            (pos - before).y.to_num::<f64>(),
        );
        assert!(
            x > 0.0 && (x.hypot(y) - 0.75).abs() < 0.1,
            "{before:?} to {pos:?}"
        );
        assert!(matches!(
            follower.facing(),
            Some(Facing::East | Facing::SouthEast)
        ));
        before = pos;
    }
    assert_eq!(pos, to);
}

#[test]
fn the_parts_are_small() {
    assert!(
        size_of::<PathFinder>() <= 20 * 1024
            && size_of::<Route>() <= 100
            && size_of::<Body>() <= 36
    );
}
