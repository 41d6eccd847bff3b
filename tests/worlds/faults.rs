//! Things that once went wrong, each tried in all of its kinds.

use crate::{CRATE, LIFT, World, at, bake, case, flat, scene};
use dimetric::motion::Walker;
use dimetric::path::PathFinder;
use dimetric::space::{Cell, Facing, Fx, SubCell, WorldPos, WorldVec};
use dimetric::terrain::Level;
use dimetric::{ActorId, Event, Push};

fn carry(world: &mut World, lift: ActorId, units: i32) {
    for _ in 0..units {
        world.stage.position_mut(lift).unwrap().x += Fx::ONE;
        world.run(1);
    }
}

#[test]
fn a_box_over_a_hole_water_or_a_pit_is_boarded_and_carries_its_rider() {
    for (row, is_put_on_it) in [4, 6, 8]
        .into_iter()
        .flat_map(|row| [(row, false), (row, true)])
    {
        let mut world = World::on(&case("gaps"));
        let lift = world
            .stage
            .spawn_box(&LIFT, Cell::new(3, row).centre(16), Push::Never)
            .unwrap();
        let walker = world.spawn(Cell::new(if is_put_on_it { 3 } else { 2 }, row).centre(24));
        world.run(1);
        if !is_put_on_it {
            world.walk(walker, [1, 0], 16);
        }
        assert_eq!(world.actor(walker).standing_on(), Some(lift), "row {row}");
        carry(&mut world, lift, 32);
        assert_eq!(
            world.position(walker),
            Cell::new(5, row).centre(24),
            "row {row}"
        );
        world.walk(walker, [1, 0], 16);
        assert_eq!(
            world.position(walker),
            Cell::new(6, row).centre(24),
            "row {row}"
        );
    }
}

#[test]
fn a_rider_cannot_walk_off_into_a_gap_and_falls_if_the_box_goes() {
    for (row, bottom) in [(4, -64), (6, 0)] {
        let mut world = World::on(&case("gaps"));
        let lift = world
            .stage
            .spawn_box(&LIFT, Cell::new(4, row).centre(16), Push::Never)
            .unwrap();
        let walker = world.spawn(Cell::new(4, row).centre(24));
        world.walk(walker, [1, 0], 60);
        assert_eq!(world.actor(walker).standing_on(), Some(lift), "row {row}");
        world.stage.despawn(lift);
        world.run(60);
        assert_eq!(world.position(walker).z, bottom);
        assert!(matches!(world.events.last(), Some(Event::Fell(id, _)) if *id == walker));
    }
}

#[test]
fn a_route_that_is_followed_in_mid_air_passes_under_a_deck_and_not_through_it() {
    for (ticks_first, jumps_later) in [
        (8, None),
        (0, Some(0)),
        (0, Some(2)),
        (0, Some(6)),
        (3, Some(9)),
    ] {
        let mut world = World::on(&case("route-under-deck"));
        let (from, to) = (WorldPos::new(24, 24, 6), WorldPos::new(24, 72, 6));
        let route = PathFinder::new()
            .find(world.stage.terrain(), Walker::DEFAULT, from, to)
            .unwrap();
        let walker = world.spawn(from);
        if ticks_first > 0 {
            world.actor(walker).jump(24);
        }
        world.run(ticks_first);
        world.actor(walker).set_speed(Fx::from_num(2)).follow(route);
        for tick in 0..120 {
            if jumps_later == Some(tick) {
                world.actor(walker).jump(24);
            }
            world.run(1);
            let position = world.position(walker);
            let is_under = position.y + Fx::from_num(6) > 32 && position.y - Fx::from_num(6) < 48;
            assert!(
                !is_under || position.z + Fx::from_num(24) <= 38,
                "{position:?}"
            );
        }
        assert_eq!(
            (world.position(walker), world.count(Event::Arrived(walker))),
            (to, 1)
        );
    }
}

#[test]
fn at_any_speed_feet_are_on_a_step_three_units_past_its_edge() {
    let rows = "123456789 ".repeat(2);
    for (speed, is_routed) in [0.75, 2.0, 5.0, 8.0]
        .into_iter()
        .flat_map(|speed| [(speed, false), (speed, true)])
    {
        let mut world = World::new(&rows, "");
        let (walker, speed, top) = (
            world.spawn(at(0, 0)),
            Fx::from_num(speed),
            Cell::new(8, 0).centre(54),
        );
        if is_routed {
            world.actor(walker).set_speed(speed).walk_to(top).unwrap();
        }
        for _ in 0..200 {
            if !is_routed {
                world.actor(walker).walk(Facing::East.vector(speed));
            }
            world.run(1);
            let WorldPos { x, z, .. } = world.position(walker);
            let (floor, past) = (Fx::from_num(6 + x.to_num::<i32>() / 16 * 6), x % 16);
            assert!(
                z > floor - Fx::from_num(6) && (past < 3 || z == floor),
                "at {speed}: {z} at {x}"
            );
        }
        assert_eq!(world.position(walker).z, top.z);
    }
}

#[test]
fn a_switch_leaves_alone_what_the_game_has_blocked_or_opened() {
    let switches = "[[switch]]\nname = 'door'\nstates = ['open', 'shut']\nblocks.shut = [[1, 0], [1, 1], [1, 2]]\n\
                    [[switch]]\nname = 'gate'\nstates = ['shut', 'open']\nblocks.shut = [[3, 3], [1, 2]]\n\
                    [[bridge]]\nat = [1, 1]\nheight = 9";
    let mut world = World::new(&flat(4), switches);
    let is_blocked = |world: &World, x, y| {
        world
            .stage
            .terrain()
            .cell(Cell::new(x, y))
            .ground
            .unwrap()
            .blocked
    };
    let block = |world: &mut World, x, y, blocked| {
        world
            .stage
            .terrain_mut()
            .set_blocked(Cell::new(x, y), Level::Ground, blocked)
            .unwrap()
    };
    // A plain cell and one under a bridge, blocked while the door is open and while it is shut.
    for (y, state) in [(0, "open"), (0, "shut"), (1, "open"), (1, "shut")] {
        world.stage.set_switch("door", state).unwrap();
        block(&mut world, 1, y, true);
        for state in ["shut", "open", "open"] {
            world.stage.set_switch("door", state).unwrap();
            assert!(is_blocked(&world, 1, y));
        }
        assert!(
            !world
                .stage
                .terrain()
                .cell(Cell::new(1, 1))
                .deck
                .unwrap()
                .surface
                .blocked
        );
        block(&mut world, 1, y, false);
        for state in ["shut", "open"] {
            world.stage.set_switch("door", state).unwrap();
            assert_eq!(is_blocked(&world, 1, y), state == "shut");
        }
        assert_eq!(
            world
                .stage
                .terrain()
                .cell(Cell::new(1, y))
                .ground
                .unwrap()
                .z,
            6
        );
    }
    assert!(
        is_blocked(&world, 1, 2),
        "the gate still holds the cell that they share"
    );
    block(&mut world, 3, 3, false);
    world.stage.set_switch("door", "shut").unwrap();
    assert!(!is_blocked(&world, 3, 3));
}

#[test]
fn a_change_of_map_stops_everyone_who_is_on_their_way() {
    let mut world = World::new(&flat(8), "");
    let [routed, sent, steered] = [0, 2, 4].map(|y| world.spawn(at(0, y)));
    let route = PathFinder::new().find(world.stage.terrain(), Walker::DEFAULT, at(0, 0), at(7, 0));
    world.actor(routed).follow(route.unwrap());
    world.actor(sent).walk_to(at(7, 2)).unwrap();
    let map = world.stage.map();
    world.stage.change_map(&map).unwrap();
    world.walk(steered, [1, 0], 40);
    assert_eq!(
        world.events,
        [
            Event::Stopped(routed),
            Event::Stopped(sent),
            Event::MapChanged
        ]
    );
}

#[test]
fn a_stage_of_exactly_its_maps_size_blocks_sub_cells() {
    let map = bake(&scene(&flat(20), "")).unwrap().leak();
    let mut stage = dimetric::stage!(&map, sprites: 1, cells: (20, 20)).unwrap();
    let last = SubCell::new(39, 39);
    stage
        .terrain_mut()
        .set_sub_cell_blocked(last, Level::Ground, true)
        .unwrap();
    assert!(stage.terrain().is_sub_cell_blocked(last, Level::Ground));
}

#[test]
fn a_walker_slips_round_a_corner_of_a_box_as_round_that_of_a_wall() {
    for (facing, side, overlap) in [0, 2, 4, 6]
        .into_iter()
        .flat_map(|it| [-2, 2].map(|side| (Facing::ALL[it], side)))
        .flat_map(|(facing, side)| [1, 5, 9].map(|overlap| (facing, side, overlap)))
    {
        let mut world = World::new(&flat(7), "");
        world
            .stage
            .spawn_box(&CRATE, at(3, 3), Push::Never)
            .unwrap();
        let start = at(3, 3)
            + facing.vector(Fx::from_num(-24))
            + facing.rotated(side).vector(Fx::from_num(14 - overlap));
        let (walker, (x, y)) = (world.spawn(start), facing.step());
        world.walk(walker, [x.into(), y.into()], 50);
        // With its foot in line with the box, it is pushing, not passing.
        assert_eq!(
            world.position(walker).distance(start) > 36,
            overlap < 6,
            "{facing:?}, {side}, {overlap}"
        );
    }
    // Nor does it slip into the joint between two boxes.
    let mut world = World::new(&flat(7), "");
    [at(3, 3), at(3, 4)]
        .into_iter()
        .for_each(|spot| _ = world.stage.spawn_box(&CRATE, spot, Push::Never).unwrap());
    let walker = world.spawn(at(1, 3) + WorldVec::new(0, 9, 0));
    world.walk(walker, [1, 0], 50);
    assert_eq!(world.position(walker), WorldPos::new(42, 65, 6));
}
