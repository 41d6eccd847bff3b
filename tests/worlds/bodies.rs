//! Solid actors, touches and regions.

use crate::{World, at, flat};
use dimetric::motion::Walker;
use dimetric::path::PathFinder;
use dimetric::space::{Facing, Fx, WorldPos, WorldVec};
use dimetric::{ActorId, Event};

fn follow(world: &mut World, id: ActorId, to: WorldPos) {
    let route = PathFinder::new().find(
        world.stage.terrain(),
        Walker::DEFAULT,
        world.position(id),
        to,
    );
    world.actor(id).follow(route.unwrap());
}

#[test]
fn a_steered_actor_slides_round_another_and_touches_it_once() {
    for aside in [0, 1, -4, 9] {
        let mut world = World::new(&flat(8), "");
        let (other, player) = (
            world.solid(at(3, 3)),
            world.solid(at(1, 3) + WorldVec::new(0, aside, 0)),
        );
        for _ in 0..110 {
            world.walk(player, [1, 0], 1);
            assert!(world.position(player).distance(at(3, 3)) >= 12);
            assert_eq!(world.actor(player).facing(), Facing::East);
        }
        assert!(
            world.position(player).x > 72,
            "{aside}: {:?}",
            world.position(player)
        );
        assert_eq!(
            (world.position(other), &world.events[..]),
            (at(3, 3), &[Event::Touched(player, other)][..])
        );
    }
}

#[test]
fn only_those_who_are_solid_alive_and_level_stop_each_other() {
    let mut world = World::new(&flat(8), "[[bridge]]\nat = [3, 3]\nheight = 6");
    let (plain, coin, corpse) = (
        world.spawn(at(1, 3)),
        world.spawn(at(2, 3)),
        world.solid(at(4, 3)),
    );
    world.solid(WorldPos {
        z: Fx::from_num(36),
        ..at(3, 3)
    });
    world.actor(coin).set_touchable(true).unwrap();
    world.actor(corpse).lie_down();
    let player = world.solid(at(0, 3));
    world.walk(player, [1, 0], 96);
    assert_eq!(
        (world.position(player), world.position(plain)),
        (at(6, 3), at(1, 3))
    );
    assert_eq!(
        world.events,
        [Event::Touched(player, coin), Event::Touched(player, corpse)]
    );
}

#[test]
fn one_who_lands_on_a_head_slips_off_and_two_who_are_put_together_part() {
    let mut world = World::new(&flat(6), "");
    let (under, faller) = (
        world.solid(at(2, 2)),
        world.solid(at(2, 2) + WorldVec::new(1, 0, 60)),
    );
    world.actor(faller).let_fall();
    world.wait_for(Event::Landed(faller), 60);
    assert_eq!(
        (world.position(faller).z, world.actor(faller).standing_on()),
        (Fx::from_num(30), Some(under))
    );
    world.run(80);
    assert!(world.position(faller).z == 6 && world.position(faller).distance(at(2, 2)) >= 12);

    let twins = [(); 2].map(|()| world.solid(at(4, 4)));
    world.run(60);
    assert!(world.position(twins[0]).distance(world.position(twins[1])) >= 12);
}

/// Sends two along a corridor from its two ends, and returns how many arrive.
fn meet(rows: &str, ends: [[i16; 2]; 2], by_walk_to: bool, speeds: [f32; 2]) -> usize {
    let mut world = World::new(rows, "");
    let spots = ends.map(|[x, y]| at(x, y));
    let ids = spots.map(|spot| world.solid(spot));
    for (index, &id) in ids.iter().enumerate() {
        world.actor(id).set_speed(Fx::from_num(speeds[index]));
        match by_walk_to {
            true => _ = world.actor(id).walk_to(spots[1 - index]).unwrap(),
            false => follow(&mut world, id, spots[1 - index]),
        }
    }
    for _ in 0..9000 {
        world.run(1);
        assert!(world.position(ids[0]).distance(world.position(ids[1])) >= 12);
    }
    for id in ids {
        assert_eq!(
            world.count(Event::Arrived(id)) + world.count(Event::Stopped(id)),
            1,
            "{rows}: {:?}",
            world.events
        );
    }
    (0..2)
        .filter(|&index| {
            world.count(Event::Arrived(ids[index])) == 1
                && world.position(ids[index]) == spots[1 - index]
        })
        .count()
}

#[test]
fn two_who_meet_in_a_corridor_get_past_wherever_there_is_room() {
    const SPEEDS: [[f32; 2]; 6] = [
        [0.75, 0.75],
        [1.5, 0.75],
        [0.75, 1.5],
        [0.5, 1.0],
        [0.4, 0.6],
        [2.0, 2.0],
    ];
    let corridors = [
        (
            "two cells wide",
            "########## 1111111111 1111111111",
            [[0, 1], [9, 1]],
        ),
        (
            "along its other wall",
            "1111111111 1111111111 ##########",
            [[0, 1], [9, 1]],
        ),
        (
            "an alcove behind one",
            "#######1## 1111111111 ##########",
            [[0, 1], [9, 1]],
        ),
        (
            "an alcove behind the other",
            "########## 1111111111 ##1#######",
            [[0, 1], [9, 1]],
        ),
        (
            "rooms at its ends",
            "111####111 1111111111 111####111",
            [[0, 1], [9, 1]],
        ),
        (
            "a doorway",
            "11111#1111 1111111111 11111#1111",
            [[1, 1], [9, 1]],
        ),
    ];
    let mut failed = Vec::new();
    for (name, rows, ends) in corridors {
        for (by_walk_to, speeds) in [false, true]
            .into_iter()
            .flat_map(|it| SPEEDS.map(|speeds| (it, speeds)))
        {
            failed.extend(
                (meet(rows, ends, by_walk_to, speeds) != 2).then_some((name, by_walk_to, speeds)),
            );
        }
    }
    assert_eq!(failed, []);
}

#[test]
fn two_who_meet_where_there_is_no_room_give_up() {
    for by_walk_to in [false, true] {
        assert_eq!(
            meet("1111111111", [[0, 0], [9, 0]], by_walk_to, [0.75; 2]),
            0
        );
    }
}

#[test]
fn a_ring_of_followers_crosses_through_its_middle() {
    let mut world = World::new(&flat(12), "");
    let middle = WorldPos::new(96, 96, 6);
    let walkers = Facing::ALL.map(|facing| {
        let (id, goal) = (
            world.solid(middle + facing.vector(Fx::from_num(64))),
            middle + facing.vector(Fx::from_num(-80)),
        );
        follow(&mut world, id, goal);
        (id, goal)
    });
    world.run(700);
    assert_eq!(
        walkers.map(|(id, _)| world.position(id)),
        walkers.map(|(_, goal)| goal),
        "{:?}",
        world.events
    );
}

#[test]
fn a_watcher_enters_and_leaves_regions_by_cell_level_and_height() {
    let more = "[[bridge]]\nat = [2, 0]\nheight = 9\n\
                [[region]]\nname = 'start'\nat = [0, 0]\n\
                [[region]]\nname = 'mat'\nat = [1, 0]\n\
                [[region]]\nname = 'bridge'\nat = [2, 0]\nlevel = 1\n\
                [[region]]\nname = 'bell'\nat = [3, 0]\nheights = [20, 60]";
    let mut world = World::new("11111", more);
    let (player, other) = (world.spawn(at(0, 0)), world.spawn(at(0, 0)));
    world.actor(player).watch_regions(true).unwrap();
    world.walk(other, [1, 0], 48);
    world.walk(player, [1, 0], 48);
    assert_eq!(
        std::mem::take(&mut world.events),
        [
            Event::Left(player, "start"),
            Event::Entered(player, "mat"),
            Event::Left(player, "mat")
        ]
    );
    world.actor(player).jump(24);
    world.run(40);
    world
        .actor(player)
        .set_position(at(2, 0) + WorldVec::new(0, 0, 48));
    world.run(1);
    assert_eq!(
        std::mem::take(&mut world.events),
        [
            Event::Entered(player, "bell"),
            Event::Left(player, "bell"),
            Event::Landed(player),
            Event::Entered(player, "bridge")
        ]
    );

    // Arriving on a new map's doormat does not send it straight back.
    let map = world.stage.map();
    world.stage.change_map(&map).unwrap();
    world.wait_for(Event::MapChanged, 30);
    world.actor(player).set_position(at(1, 0));
    world.run(5);
    assert_eq!(world.events, []);
}
