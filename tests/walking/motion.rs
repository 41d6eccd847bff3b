//! Collision, steps, ramps, bridges and jumps.

use dimetric::internal::prelude::*;
use dimetric::motion::{Body, Walker};
use dimetric::space::{Facing, Fx, SubCell, WorldPos, WorldVec};
use dimetric::terrain::{Level, Side, Terrain};

use crate::grid::{Grid, Rng, cell};

struct Actor {
    pos: WorldPos,
    body: Body,
    terrain: Terrain<'static>,
    landings: u32,
}

impl Actor {
    fn new(grid: &Grid, x: i32, y: i32) -> Self {
        Self::with(Walker::DEFAULT, grid, WorldPos::new(x, y, 0))
    }

    fn with(walker: Walker, grid: &Grid, mut pos: WorldPos) -> Self {
        let (mut body, terrain) = (Body::new(walker), grid.terrain());
        body.place(&mut pos, &terrain);
        Self {
            pos,
            body,
            terrain,
            landings: 0,
        }
    }

    fn step(&mut self, by: WorldVec) -> bool {
        let blocked = self.body.walk(&mut self.pos, by, &self.terrain);
        self.landings += u32::from(self.body.tick(&mut self.pos, &self.terrain));
        blocked
    }

    /// Walks for some ticks, and returns the position after each.
    fn go(&mut self, x: i32, y: i32, ticks: u32) -> Vec<WorldPos> {
        let tick = |_| {
            self.step(WorldVec::new(x, y, 0));
            self.pos
        };
        (0..ticks).map(tick).collect()
    }
}

#[test]
fn walls_holes_water_and_fences_stop_the_foot_a_radius_away() {
    let mut fenced = Grid::drawn("1111");
    fenced.ground(0, 0).fences[Side::East as usize] = true;
    fenced.ground(2, 0).fences[Side::East as usize] = true;
    for grid in ["#11#", ".11.", "~11~", "3113"]
        .map(Grid::drawn)
        .iter()
        .chain([&fenced])
    {
        let mut actor = Actor::new(grid, 24, 8);
        actor.go(1, 0, 40);
        assert_eq!(actor.pos, WorldPos::new(42, 8, 6));
        assert!(
            actor.step(WorldVec::new(-500, 0, 0)),
            "no speed tunnels through"
        );
        assert_eq!(actor.pos, WorldPos::new(22, 8, 6));
    }
    let swimmer = Walker::DEFAULT.with_swims(true);
    let mut actor = Actor::with(swimmer, &Grid::drawn("1~"), WorldPos::new(8, 8, 6));
    assert!(!actor.step(WorldVec::new(16, 0, 0)));
}

#[test]
fn it_slides_along_a_wall_and_slips_round_a_corner() {
    let mut actor = Actor::new(&Grid::drawn("1# 1# 1#"), 8, 8);
    actor.go(1, 1, 20);
    assert_eq!(actor.pos, WorldPos::new(10, 28, 6));
    let gate = Grid::drawn("1#1 111 1#1");
    for (y, end) in [(17, (42, 22)), (31, (42, 26)), (12, (10, 12))] {
        let mut actor = Actor::new(&gate, 8, y);
        actor.go(1, 0, 50);
        assert_eq!(actor.pos, WorldPos::new(end.0, end.1, 6));
    }
}

#[test]
fn the_end_of_a_fence_cannot_be_straddled() {
    let mut grid = Grid::drawn("11 11");
    grid.ground(1, 0).fences[Side::South as usize] = true;
    let mut actor = Actor::new(&grid, 8, 15);
    for pos in actor.go(1, 0, 30) {
        assert!(pos.x <= 10 || pos.y <= 10, "{pos:?}");
    }
}

#[test]
fn steps_are_eased_both_ways() {
    let mut actor = Actor::new(&Grid::drawn("123321"), 8, 8);
    let trail = actor.go(1, 0, 80);
    assert!(
        trail
            .windows(2)
            .all(|pair| (pair[0].z - pair[1].z).abs() <= 1.5)
    );
    assert_eq!(
        (trail[40].z, trail[79].z),
        (Fx::from_num(18), Fx::from_num(6))
    );
    assert_eq!(actor.landings, 0);
    assert!(actor.body.is_resting(&actor.pos));
}

#[test]
fn feet_stay_on_ramps_that_face_all_four_ways() {
    for (side, (dx, dy)) in Side::ALL
        .into_iter()
        .zip([(0, -1), (1, 0), (0, 1), (-1, 0)])
    {
        let mut grid = Grid::flat(3, 3);
        grid.ramp(1, 1, side, 24);
        grid.ground(1 + dx, 1 + dy).z = 30;
        let mut actor = Actor::new(&grid, 24 - dx * 16, 24 - dy * 16);
        let up = actor.go(dx * 2, dy * 2, 16);
        assert_eq!(actor.pos.z, 30);
        for pos in up.into_iter().chain(actor.go(-dx * 3, -dy * 3, 11)) {
            assert_eq!(Some(pos.z), actor.terrain.floor_at(pos, Level::Ground));
        }
        assert_eq!(actor.pos.z, 6);
        let mut beside = Actor::new(&grid, 24 + dy * 16, 24 + dx * 16);
        beside.go(-dy, -dx, 12);
        assert_eq!(beside.pos.z, 6, "a tall side is a wall");
    }
}

#[test]
fn it_drops_only_as_far_as_it_dares_and_lands_clear_of_the_wall() {
    let mut timid = Actor::new(&Grid::drawn("41"), 8, 8);
    timid.go(1, 0, 30);
    assert_eq!(timid.pos, WorldPos::new(10, 8, 24));
    let mut actor = Actor::new(&Grid::drawn("31"), 8, 8);
    assert!(
        actor
            .go(1, 0, 30)
            .iter()
            .all(|pos| pos.z == 18 || pos.x >= 22)
    );
    assert_eq!((actor.pos.z, actor.landings), (Fx::from_num(6), 1));
}

#[test]
fn a_jump_reaches_a_ledge_of_its_height_and_no_higher() {
    for (picture, end) in [
        ("14", WorldPos::new(26, 8, 24)),
        ("15", WorldPos::new(10, 8, 6)),
    ] {
        let mut actor = Actor::new(&Grid::drawn(picture), 8, 8);
        assert!(actor.body.jump(18) && !actor.body.jump(18));
        actor.go(1, 0, 3);
        assert_eq!(actor.body.floor(), 6, "the shadow stays on the ground");
        actor.go(1, 0, 60);
        assert_eq!((actor.pos, actor.landings), (end, 1));
    }
}

#[test]
fn a_bridge_is_walked_over_and_under() {
    let mut grid = Grid::drawn("111 717 111");
    grid.deck(1, 1, 42).fences = [true, false, true, false];
    let mut over = Actor::new(&grid, 8, 24);
    assert!(over.go(1, 0, 16).iter().all(|pos| pos.z == 42));
    over.body.jump(10);
    over.go(0, -1, 40);
    assert_eq!(
        (over.pos, over.body.level()),
        (WorldPos::new(24, 22, 42), Level::Deck)
    );

    let mut under = Actor::new(&grid, 24, 8);
    assert!(under.go(0, 1, 16).iter().all(|pos| pos.z == 6));
    under.body.jump(60);
    let peak = under.go(0, 0, 40).iter().map(|pos| pos.z).max();
    assert_eq!(
        peak,
        Some(Fx::from_num(38 - 24)),
        "the head stops at the underside"
    );
    under.go(0, 1, 16);
    assert_eq!(under.pos, WorldPos::new(24, 40, 6));

    grid.deck(1, 1, 30);
    let mut too_tall = Actor::new(&grid, 24, 8);
    too_tall.go(0, 1, 16);
    assert_eq!(too_tall.pos.y, 10);
}

#[test]
fn an_occupied_cell_can_be_left_but_not_entered() {
    let mut actor = Actor::new(&Grid::drawn("111"), 8, 8);
    actor
        .terrain
        .set_occupied(cell(0, 0), Level::Ground, true)
        .unwrap();
    actor
        .terrain
        .set_sub_cell_blocked(SubCell::new(5, 1), Level::Ground, true)
        .unwrap();
    actor.go(1, 0, 40);
    assert_eq!(actor.pos.x, 34);
    actor.go(-1, 0, 40);
    assert_eq!(actor.pos.x, 22);
}

#[test]
fn it_rides_a_platform_and_falls_when_that_goes() {
    let mut actor = Actor::new(&Grid::drawn("1"), 8, 8);
    for top in (6..40).chain((30..40).rev()).map(Fx::from_num) {
        actor.body.set_platform(Some(top));
        assert_eq!(actor.go(0, 0, 1)[0].z, top);
    }
    actor.body.set_platform(None);
    actor.go(0, 0, 30);
    assert_eq!((actor.pos.z, actor.landings), (Fx::from_num(6), 1));
}

#[test]
fn positions_and_moves_far_off_the_map_do_not_panic() {
    for extreme in [Fx::MIN, Fx::MAX] {
        let mut actor = Actor::new(&Grid::drawn("11"), 8, 8);
        let (x, y, z) = (extreme, extreme, extreme);
        assert!(actor.step(WorldVec { x, y, z }));
        actor.pos = WorldPos { x, y, z };
        actor.step(WorldVec::ZERO);
        actor.body.jump(255);
        assert!(actor.step(WorldVec { x, y, z }));
        actor.terrain.z_occ(actor.pos, 255);
    }
}

#[test]
fn a_random_walk_never_enters_scenery_or_jerks() {
    let mut on_decks = 0;
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let mut grid = Grid::seeded(&mut rng, 12, 12, 20);
        *grid.at(6, 6) = Grid::flat(1, 1).get(0, 0);
        let mut actor = Actor::new(&grid, 104, 104);
        let mut by = WorldVec::ZERO;
        for _ in 0..6000 {
            if rng.percent(4) {
                by = rng
                    .pick(&Facing::ALL)
                    .vector(Fx::from_bits(100 + rng.below(400)));
            }
            if rng.percent(1) {
                actor.body.jump(20);
            }
            let before = actor.pos;
            actor.step(by);
            let (pos, level) = (actor.pos, actor.body.level());
            on_decks += u32::from(level == Level::Deck);
            assert!(
                (pos.z - before.z).abs() <= 8,
                "seed {seed}: {before:?} to {pos:?}"
            );
            let floor = actor.terrain.floor_at(pos, level).unwrap();
            assert!(pos.z >= floor - Fx::from_num(12), "seed {seed}: {pos:?}");
            let (near, far) = (Fx::from_num(-6), Fx::from_num(6) - Fx::DELTA);
            for (x, y) in [(near, near), (near, far), (far, near), (far, far)] {
                let info = actor
                    .terrain
                    .cell((pos + WorldVec { x, y, z: Fx::ZERO }).cell());
                let open = info
                    .ground
                    .is_some_and(|ground| !ground.blocked && !info.water);
                assert!(open || info.deck.is_some(), "seed {seed}: {pos:?}");
            }
        }
    }
    assert!(on_decks > 1000, "{on_decks}");
}
