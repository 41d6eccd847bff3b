//! Jumps, falls and knock-back.

use crate::{World, at, case, flat};
use dimetric::Event;
use dimetric::motion::{Fall, Walker};
use dimetric::space::{Cell, Facing, Fx, WorldPos};

/// Runs east along a row of `gaps`, and jumps at the bank.
fn leap(row: i16, leaps: bool, height: u8) -> (World, dimetric::ActorId) {
    let mut world = World::on(&case("gaps"));
    let walker = world.spawn(Cell::new(2, row).centre(24));
    world
        .actor(walker)
        .set_walker(Walker::DEFAULT.with_leaps(leaps));
    world.walk(walker, [1, 0], 10);
    assert_eq!(world.position(walker).x, 42, "nobody walks off a bank");
    world.actor(walker).jump(height);
    world.walk(walker, [1, 0], 70);
    (world, walker)
}

#[test]
fn only_a_walker_that_leaps_clears_a_hole_or_a_stream() {
    for row in [0, 2] {
        let (world, walker) = leap(row, true, 16);
        assert_eq!(
            (world.position(walker), &world.events[..]),
            (
                WorldPos::new(112, row as i32 * 16 + 8, 24),
                &[Event::Landed(walker)][..]
            )
        );
        let (world, walker) = leap(row, false, 40);
        assert_eq!(world.position(walker).x, 42);
    }
}

#[test]
fn a_leap_that_falls_short_ends_in_the_water_or_out_of_the_world_once() {
    let (mut world, walker) = leap(4, true, 8);
    assert_eq!(
        (world.position(walker).z, &world.events[..]),
        (
            Fx::from_num(-64),
            &[Event::Fell(walker, Fall::OutOfWorld)][..]
        )
    );
    world.actor(walker).jump(100);
    world.run(5);
    assert_eq!(world.position(walker).z, -64);
    let (world, walker) = leap(6, true, 8);
    assert_eq!(
        world.events,
        [Event::Landed(walker), Event::Fell(walker, Fall::InWater)]
    );
}

#[test]
fn a_leap_does_not_pass_a_fence_beside_a_hole_or_the_maps_rim() {
    let fences = "[[fence]]\nfrom = [2, 0]\nto = [2, 1]\n[[fence]]\nfrom = [1, 1]\nto = [1, 2]";
    for (from, way, limit) in [
        (at(2, 0), -1, 38),
        (at(0, 1), 1, 10),
        (at(0, 0), 1, 26),
        (at(2, 1), 1, 42),
    ] {
        let mut world = World::new("1.1 1.1", fences);
        let walker = world.spawn(from);
        world
            .actor(walker)
            .set_walker(Walker::DEFAULT.with_leaps(true))
            .jump(60);
        world.walk(walker, [way, 0], 30);
        assert_eq!(world.position(walker).x, limit);
    }
}

/// The height and the ticks of a jump of 32 px, with the button held for some ticks.
fn jump(held: usize, gravity: f32) -> (Fx, usize) {
    let mut world = World::new(&flat(2), "");
    let walker = world.spawn(at(0, 0));
    world
        .actor(walker)
        .set_gravity(Fx::from_num(gravity))
        .set_position(at(1, 1))
        .jump(32);
    let (mut peak, mut ticks) = (Fx::ZERO, 0);
    while world.actor(walker).is_airborne() {
        if ticks >= held {
            world.actor(walker).release_jump();
        }
        world.run(1);
        (peak, ticks) = (
            peak.max(world.position(walker).z - Fx::from_num(6)),
            ticks + 1,
        );
    }
    (peak, ticks)
}

#[test]
fn a_jumps_height_follows_the_button_and_its_time_follows_gravity() {
    let peaks = [1, 4, 8, 99].map(|held| jump(held, 0.25).0);
    assert!(
        peaks.is_sorted_by(|a, b| *a + Fx::from_num(6) < *b) && peaks[0] < 8 && peaks[3] >= 32,
        "{peaks:?}"
    );
    let ((high, slow), (also_high, usual)) = (jump(999, 0.0625), jump(999, 0.25));
    assert!(
        high.dist(also_high) <= 2 && slow.abs_diff(2 * usual) <= 3,
        "{high} in {slow}; {also_high} in {usual}"
    );
}

#[test]
fn knock_back_throws_an_actor_its_distance_or_to_a_wall_and_takes_over_meanwhile() {
    let mut world = World::new("1111111# 1111111#", "");
    let walker = world.spawn(at(1, 0));
    world
        .actor(walker)
        .set_facing(Facing::West)
        .knock_back(at(0, 0), 40);
    let mut ticks = 0;
    while world.actor(walker).read().is_knocked_back() {
        world.walk(walker, [0, 1], 1);
        ticks += 1;
    }
    assert!((10..30).contains(&ticks));
    assert_eq!(
        (world.position(walker), world.actor(walker).facing()),
        (WorldPos::new(64, 8, 6), Facing::West)
    );
    world.actor(walker).knock_back(at(0, 0), 200);
    world.run(80);
    assert_eq!(world.position(walker).x, 106);

    world.actor(walker).walk_to(at(0, 1)).unwrap();
    world.run(30);
    world.actor(walker).knock_back(at(0, 0), 30);
    world.wait_for(Event::Arrived(walker), 300);
    assert_eq!(
        (world.position(walker), world.count(Event::Stopped(walker))),
        (at(0, 1), 0)
    );
}
