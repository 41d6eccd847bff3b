//! Asking about actors and properties.

use crate::{WALKER, World, at, flat, support};
use dimetric::host::Renderer;
use dimetric::map::Value;
use dimetric::motion::Walker;
use dimetric::space::{Facing, Fx, WorldPos, WorldVec};
use dimetric::tactics::Hitbox;
use dimetric::{ActorId, Layer, Reserve};
use fastrand::Rng;

#[test]
fn searches_find_exactly_those_that_plain_arithmetic_does() {
    let (mut world, mut random) = (World::new(&flat(12), ""), Rng::with_seed(1));
    let mut point = || [random.i32(0..192), random.i32(0..192), random.i32(0..60)];
    let mut all: Vec<(ActorId, [i32; 3], i32)> = Vec::new();
    for index in 0..100 {
        let (foot, radius) = (point(), [3, 6, 20][index % 3]);
        let id = world.spawn(WorldPos::new(foot[0], foot[1], foot[2]));
        world
            .actor(id)
            .set_tag(index as u16)
            .set_walker(Walker::DEFAULT.with_radius(radius as u8));
        match index % 10 {
            0 => world.stage.despawn(id),
            1 => {
                _ = world.actor(id).set_shadow(Some(&WALKER)).unwrap().attach(
                    &WALKER,
                    [0; 2],
                    Layer::Behind,
                )
            }
            _ => {}
        }
        all.extend((index % 10 != 0).then_some((id, foot, radius)));
    }
    let sorted = |ids: &mut dyn Iterator<Item = ActorId>| {
        let mut tags = Vec::from_iter(ids.map(|id| world.stage.get(id).unwrap().tag()));
        tags.sort_unstable();
        tags
    };
    assert_eq!(
        sorted(&mut world.stage.actors().map(|it| it.id())),
        sorted(&mut all.iter().map(|it| it.0))
    );
    let mut found = 0;
    for [x, y, z] in std::iter::repeat_with(point).take(200) {
        let (centre, apart) = (WorldPos::new(x, y, z), |foot: [i32; 3]| {
            [foot[0] - x, foot[1] - y, foot[2] - z]
        });
        let near = all
            .iter()
            .filter(|it| matches!(apart(it.1), [dx, dy, -24..=24] if dx * dx + dy * dy <= 30 * 30));
        let near = sorted(&mut near.map(|it| it.0));
        assert_eq!(
            sorted(&mut world.stage.actors_near(centre, 30).map(|it| it.id())),
            near
        );
        let inside = all.iter().filter(
            |it| matches!(apart(it.1), [dx, dy, -23..10] if dx.abs().max(dy.abs()) < 9 + it.2),
        );
        let inside = sorted(&mut inside.map(|it| it.0));
        assert_eq!(
            sorted(
                &mut world
                    .stage
                    .actors_in(Hitbox::new(centre, 9, 10))
                    .map(|it| it.id())
            ),
            inside
        );
        found += near.len().min(inside.len());
    }
    assert!(found > 200);
    world.stage.for_each_actor(|mut actor| _ = actor.set_tag(7));
    assert!(world.stage.actors().all(|actor| actor.tag() == 7));
}

#[test]
fn the_actor_in_front_is_the_nearest_within_reach_and_45_degrees() {
    for facing in Facing::ALL {
        let mut world = World::new(&flat(8), "");
        let player = world.spawn(at(4, 4));
        world.actor(player).set_facing(facing);
        let mut put = |eighths, distance, up| {
            world.spawn(
                at(4, 4)
                    + facing.rotated(eighths).vector(Fx::from_num(distance))
                    + WorldVec::new(0, 0, up),
            )
        };
        let [_behind, _beside, _above, near, far] = [
            put(4, 12, 0),
            put(2, 12, 0),
            put(0, 12, 30),
            put(0, 15, 0),
            put(0, 19, 0),
        ];
        let in_front =
            |world: &World, reach| world.stage.actor_in_front(player, reach).map(|it| it.id());
        assert_eq!(
            [2, 8].map(|reach| in_front(&world, reach)),
            [None, Some(near)]
        );
        world.stage.despawn(near);
        assert_eq!(in_front(&world, 8), Some(far));
    }
}

#[test]
fn a_swing_strikes_ahead_only_in_its_steps_and_what_is_held_follows_the_hand() {
    let toml = "[animations.idle]\nframes = [0]\n[animations.swing]\nframes = [0, 0, 0]\nticks = 4\nloop = false\n\
                hits.1 = { forward = 12, right = 2, radius = 7, bottom = 4, top = 20 }\n\
                points.0 = { right = 5, up = 20 }\npoints.1 = { forward = 9, up = 12 }";
    let fencer = support::sheet_from_pixels([8, 8], [4, 8], 1, toml, |_, _, _| Some(0x7FFF));
    let (mut world, mut renderer) = (
        World::new(&flat(8), ""),
        Box::new(Renderer::new(Reserve::NONE).unwrap()),
    );
    let player = world.stage.spawn(&fencer, at(4, 4)).unwrap();
    let sword = world.actor(player).hold(&WALKER).unwrap();
    let target = world.spawn(at(3, 4));
    world
        .actor(player)
        .set_facing(Facing::West)
        .play("swing")
        .unwrap();
    let offset = |x, y, z| at(4, 4) + WorldVec::new(x, y, z);
    for (volume, hand) in [
        (None, Some(offset(0, -5, 20))),
        (
            Some(Hitbox::new(offset(-12, -2, 4), 7, 16)),
            Some(offset(-9, 0, 12)),
        ),
        (None, None),
    ] {
        renderer.commit(&mut world.stage);
        let actor = world.stage.get(player).unwrap();
        assert_eq!(
            (actor.hit_volume(), actor.attachment_point()),
            (volume, hand)
        );
        assert_eq!(world.stage.stats().in_sight, 2 + u16::from(hand.is_some()));
        assert!(hand.is_none_or(|hand| world.position(sword) == hand));
        assert!(
            volume.is_none_or(|volume| world.stage.actors_in(volume).any(|it| it.id() == target))
        );
        world.run(4);
    }
}

#[test]
fn distances_hold_from_a_hair_to_the_ends_of_the_numbers() {
    let origin = WorldPos::default();
    for scale in [1, 7, 100, 10_000] {
        let far = WorldPos::new(3 * scale, -4 * scale, 50);
        assert_eq!(origin.distance(far), 5 * scale);
        assert!(
            origin.is_within(far, 5 * scale as u16) && !origin.is_within(far, 5 * scale as u16 - 1)
        );
    }
    let [least, most] = [Fx::MIN, Fx::MAX].map(|at| WorldPos {
        x: at,
        y: at,
        z: at,
    });
    assert_eq!(
        (least.distance(most), least.is_within(most, u16::MAX)),
        (Fx::MAX, false)
    );
}

#[test]
fn properties_are_read_by_their_type() {
    let marker = "[[marker]]\nname = 'guard'\nat = [0, 0]\n\
                  properties = { speed = 1.5, lives = 3, angry = true, loot = { item = 'key' }, route = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] }";
    let properties = World::new("1", marker)
        .stage
        .map()
        .marker("guard")
        .unwrap()
        .properties;
    assert_eq!(
        [properties.decimal("speed"), properties.decimal("lives")],
        [1.5, 3.0].map(|it| Ok(Fx::from_num(it)))
    );
    assert_eq!(
        (
            properties.integer("lives"),
            properties.boolean("angry"),
            properties.text("loot.item")
        ),
        (Ok(3), Ok(true), Ok("key"))
    );
    assert!(properties.list("route").eq((0..12).map(Value::Integer)));
    assert_eq!(
        properties.integer("speed").unwrap_err().to_string(),
        "no whole number is called \"speed\""
    );
}
