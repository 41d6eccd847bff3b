//! `walk_to`.

use crate::{CRATE, World, at, flat};
use dimetric::motion::Walker;
use dimetric::path::{PathError, PathFinder, Search};
use dimetric::space::{Cell, Fx, WorldVec};
use dimetric::terrain::Level;
use dimetric::{Event, Push};

#[test]
fn many_set_off_in_turn_and_each_reports_once() {
    let mut world = World::new(&(flat(16) + &"#".repeat(16) + " " + &"1".repeat(16)), "");
    let walkers = Vec::from_iter((0..16).map(|y| world.spawn(at(0, y))));
    for _ in 0..400 {
        for (&id, y) in walkers.iter().zip(0..) {
            // A game may ask in every tick.
            if world.position(id) != at(15, 15 - y) && y > 0 {
                world.actor(id).walk_to(at(15, 15 - y)).unwrap();
            }
        }
        world.run(1);
    }
    world.actor(walkers[0]).walk_to(at(0, 17)).unwrap();
    assert!(world.stage.is_moving(walkers[0]));
    world.run(100);
    assert_eq!(
        (world.events.len(), world.count(Event::Stopped(walkers[0]))),
        (16, 1)
    );
    assert!(
        walkers[1..]
            .iter()
            .all(|&id| world.count(Event::Arrived(id)) == 1)
    );
}

#[test]
fn a_route_goes_round_boxes_wherever_they_stand_and_moves_none() {
    for offset in 0..16 {
        let mut world = World::new(&flat(9), "");
        let spots =
            Vec::from_iter((0..6).map(|y| at(4, y) + WorldVec::new(offset - 8, offset / 2, 0)));
        let boxes = Vec::from_iter(
            spots
                .iter()
                .map(|&spot| world.stage.spawn_box(&CRATE, spot, Push::Freely).unwrap()),
        );
        // It starts and ends touching them.
        let (from, to) = (
            spots[1] + WorldVec::new(-14, 0, 0),
            spots[1] + WorldVec::new(20, 0, 0),
        );
        let walker = world.spawn(from);
        world.actor(walker).walk_to(to).unwrap();
        world.wait_for(Event::Arrived(walker), 400);
        assert!(world.position(walker).is_within(to, 8), "{offset}");
        assert_eq!(
            Vec::from_iter(boxes.iter().map(|&id| world.position(id))),
            spots
        );
    }
}

#[test]
fn it_takes_another_way_when_a_door_shuts_or_someone_stands_in_it() {
    let rows = "111#111 1111111 111#111 111#111 1111111";
    for is_door in [true, false] {
        let mut world = World::new(
            rows,
            "[[switch]]\nname = 'door'\nstates = ['open', 'shut']\n[[fence]]\nfrom = [4, 1]\nto = [4, 2]\nswitch = 'door'\nstate = 'shut'",
        );
        let walker = world.solid(at(0, 1));
        world.actor(walker).walk_to(at(6, 1)).unwrap();
        world.run(20);
        match is_door {
            true => world.stage.set_switch("door", "shut").unwrap(),
            false => _ = world.solid(at(3, 1)),
        }
        let ticks = world.wait_for(Event::Arrived(walker), 600);
        assert!(world.position(walker) == at(6, 1) && ticks > 150, "{ticks}");
    }
}

#[test]
fn it_arrives_next_to_whoever_or_whatever_is_on_its_goal() {
    for kind in 0..3 {
        let mut world = World::new(&flat(8), "");
        match kind {
            0 => _ = world.solid(at(5, 3)),
            1 => world
                .stage
                .terrain_mut()
                .set_occupied(Cell::new(5, 3), Level::Ground, true)
                .unwrap(),
            _ => {
                _ = world
                    .stage
                    .spawn_box(&CRATE, at(5, 3), Push::Never)
                    .unwrap()
            }
        }
        let walker = world.solid(at(0, 3));
        world.actor(walker).walk_to(at(5, 3)).unwrap();
        world.wait_for(Event::Arrived(walker), 120);
        let apart = world.position(walker).distance(at(5, 3));
        assert!(
            (Fx::from_num(12)..=Fx::from_num(17)).contains(&apart),
            "{kind}: {apart}"
        );
    }
}

#[test]
fn a_finder_reaches_an_occupied_goal_only_when_asked_to() {
    let mut world = World::new(&flat(6), "");
    world
        .stage
        .terrain_mut()
        .set_occupied(Cell::new(5, 0), Level::Ground, true)
        .unwrap();
    let (mut finder, terrain) = (PathFinder::new(), world.stage.terrain());
    assert_eq!(
        finder.find(terrain, Walker::DEFAULT, at(0, 0), at(5, 0)),
        Err(PathError::GoalBlocked)
    );
    finder
        .start_approach(terrain, Walker::DEFAULT, at(0, 0), at(5, 0))
        .unwrap();
    assert_eq!(finder.resume(terrain, u32::MAX), Ok(Search::Done));
    assert_eq!(finder.route().unwrap().cost(), 20);
}

#[test]
fn it_catches_an_actor_that_moves_and_stops_if_that_is_despawned() {
    let mut world = World::new("11111111 1#####11 11111#11 11111111", "");
    let (hare, hound) = (world.solid(at(7, 0)), world.solid(at(0, 2)));
    world
        .actor(hare)
        .set_speed(Fx::from_num(0.4))
        .walk_to(at(0, 0))
        .unwrap();
    world.actor(hound).walk_to_actor(hare).unwrap();
    world.wait_for(Event::Arrived(hound), 600);
    assert!(world.position(hound).is_within(world.position(hare), 16));

    world.actor(hare).set_position(at(7, 3));
    world.actor(hound).walk_to_actor(hare).unwrap();
    world.run(10);
    world.stage.despawn(hare);
    world.wait_for(Event::Stopped(hound), 3);
}

#[test]
fn another_order_ends_an_errand_quietly() {
    let mut world = World::new(&flat(8), "");
    let walker = world.spawn(at(0, 0));
    for ticks in [0, 10] {
        world.actor(walker).walk_to(at(7, 0)).unwrap();
        world.run(ticks);
        world.walk(walker, [0, 1], 1);
        let stopped = world.position(walker);
        world.run(50);
        assert_eq!(
            (world.position(walker), &world.events[..]),
            (stopped, &[][..])
        );
    }
}
