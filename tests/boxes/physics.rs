//! Pushing, standing and riding.

use crate::support::{map_from_toml, plain_sheet};
use crate::{block, stage_on};
use dimetric::path::PathFinder;
use dimetric::space::{Fx, WorldPos, WorldVec};
use dimetric::{ActorId, Error, Event, Push, Sheet, Stage};

/// A floor 32 px high. Row 1 has a pit one crate deep, row 3 one that is two, and row 5 a wall.
struct Room {
    stage: Stage,
    cube: Sheet<'static>,
    kid: ActorId,
}

impl Room {
    fn with_kid_at(x: i32, y: i32, z: i32) -> Self {
        let rows = [2, 1, 2, 0, 2, 5, 2]
            .map(|odd| format!("2 2 2 {odd} 2 2 2 2\n"))
            .concat();
        let mut stage = stage_on(&map_from_toml(&format!(
            "turn_steps = 0\nstep = 16\ngrid.heights = '''\n{rows}'''"
        )));
        let kid = stage
            .spawn(&plain_sheet([16, 32], 1), WorldPos::new(x, y, z))
            .unwrap();
        Self {
            stage,
            cube: block([16; 3], "#f80000"),
            kid,
        }
    }

    fn put(&mut self, [x, y, z]: [i32; 3], push: Push) -> ActorId {
        self.stage
            .spawn_box(&self.cube, WorldPos::new(x, y, z), push)
            .unwrap()
    }

    fn walk_east(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.stage
                .actor(self.kid)
                .unwrap()
                .walk(WorldVec::new(1, 0, 0));
            self.stage.tick();
        }
    }

    fn wait(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.stage.tick());
    }

    fn at(&self, id: ActorId) -> [Fx; 3] {
        let at = self.stage.position(id).unwrap();
        [at.x, at.y, at.z]
    }

    fn under_kid(&mut self) -> Option<ActorId> {
        self.stage.actor(self.kid).unwrap().standing_on()
    }

    fn shift(&mut self, id: ActorId, by: WorldVec) {
        let mut actor = self.stage.actor(id).unwrap();
        actor.set_position(actor.position() + by);
        self.stage.tick();
    }
}

#[test]
fn each_kind_of_box_answers_a_push_in_its_own_way() {
    // The kid touches the box after 2 ticks, and leans for 12.
    for (push, x) in [
        (Push::Never, 24.0),
        (Push::Freely, 30.0),
        (Push::ByCell, 40.0),
        (Push::Rolls, 120.0),
    ] {
        let mut room = Room::with_kid_at(8, 8, 32);
        let id = room.put([24, 8, 32], push);
        room.walk_east(14);
        room.wait(100);
        assert_eq!(room.at(id), [x, 8.0, 32.0], "{push:?}");
        assert!(room.at(room.kid)[0] <= x - 14.0);
        assert!(!room.stage.actor(id).unwrap().is_moving());
    }
}

#[test]
fn a_brush_does_not_start_a_crate() {
    let mut room = Room::with_kid_at(8, 8, 32);
    let id = room.put([24, 8, 32], Push::ByCell);
    for _ in 0..5 {
        room.walk_east(5);
        room.wait(2);
    }
    assert_eq!(room.at(id), [24, 8, 32]);
}

#[test]
fn walls_boxes_and_actors_stop_a_box() {
    let mut room = Room::with_kid_at(8, 88, 32);
    let id = room.put([24, 88, 32], Push::ByCell);
    room.walk_east(100);
    assert_eq!(
        [room.at(id), room.at(room.kid)],
        [[40, 88, 32], [26, 88, 32]]
    );

    let mut room = Room::with_kid_at(8, 8, 32);
    let [first, second] = [24, 56].map(|x| room.put([x, 8, 32], Push::Rolls));
    room.walk_east(100);
    assert_eq!([room.at(first)[0], room.at(second)[0]], [40, 56]);
    room.stage.despawn(second);
    room.stage
        .spawn(&plain_sheet([16, 32], 1), WorldPos::new(100, 8, 32))
        .unwrap();
    room.walk_east(100);
    assert_eq!(room.at(first)[0], 86);
}

#[test]
fn a_crate_fills_a_pit_and_is_walked_over() {
    for (y, filled) in [(24, false), (56, true)] {
        let mut room = Room::with_kid_at(8, y, 32);
        if filled {
            room.put([56, y, 0], Push::ByCell);
        }
        let id = room.put([24, y, 32], Push::ByCell);
        room.walk_east(160);
        assert_eq!(
            [room.at(id), room.at(room.kid)],
            [[56, y, 16], [122, y, 32]]
        );
    }
    // Without the crates, the deep pit stops a walker.
    let mut room = Room::with_kid_at(8, 56, 32);
    room.put([56, 72, 32], Push::Never);
    room.walk_east(100);
    assert_eq!(room.at(room.kid), [42, 56, 32]);
}

#[test]
fn a_cart_rolls_over_a_filled_pit_and_into_an_open_one() {
    for (filled, end) in [(true, [120, 24, 32]), (false, [56, 24, 16])] {
        let mut room = Room::with_kid_at(8, 24, 32);
        if filled {
            room.put([56, 24, 40], Push::ByCell);
        }
        room.wait(30);
        let cart = room.put([24, 24, 32], Push::Rolls);
        room.walk_east(14);
        room.wait(100);
        assert_eq!(room.at(cart), end);
    }
}

#[test]
fn an_actor_jumps_onto_a_crate_and_falls_when_it_goes() {
    let mut room = Room::with_kid_at(8, 8, 32);
    let id = room.put([24, 8, 32], Push::ByCell);
    room.stage.actor(room.kid).unwrap().jump(16);
    room.walk_east(20);
    room.wait(20);
    assert_eq!(
        (room.at(room.kid)[2], room.under_kid()),
        (48_i16.into(), Some(id))
    );
    assert_eq!(room.at(id), [24, 8, 32]);
    room.stage.despawn(id);
    room.wait(20);
    assert_eq!(
        (room.at(room.kid)[2], room.under_kid()),
        (32_i16.into(), None)
    );
}

#[test]
fn a_lift_carries_a_pile_without_lag_but_not_through_a_wall() {
    let mut room = Room::with_kid_at(24, 88, 70);
    let (lift, load) = (
        room.put([24, 88, 32], Push::Never),
        room.put([24, 88, 50], Push::ByCell),
    );
    room.stage.actor(room.kid).unwrap().let_fall();
    room.wait(30);
    for (x, z) in [(0, 1), (1, 0), (-1, 2), (0, -1)] {
        for _ in 0..10 {
            room.shift(lift, WorldVec::new(x, 0, z));
            let [x, y, z] = room.at(lift);
            assert_eq!(
                [room.at(load), room.at(room.kid)],
                [16, 32].map(|up| [x, y, z + Fx::from_num(up)])
            );
        }
    }
    (0..24).for_each(|_| room.shift(lift, WorldVec::new(1, 0, 0)));
    assert_eq!(room.at(load), [40, 88, 68]);
    // Put far away, it leaves them to fall.
    room.shift(lift, WorldVec::new(0, -64, 0));
    room.wait(60);
    assert_eq!(
        [room.at(load), room.at(room.kid)],
        [[40, 88, 32], [40, 88, 48]]
    );
}

#[test]
fn a_route_that_meets_a_box_is_given_up() {
    let mut room = Room::with_kid_at(8, 8, 32);
    room.put([104, 8, 32], Push::ByCell);
    let [from, to] = [8, 120].map(|x| WorldPos::new(x, 8, 32));
    let route = PathFinder::new().find(room.stage.terrain(), Default::default(), from, to);
    room.stage.actor(room.kid).unwrap().follow(route.unwrap());
    room.wait(200);
    assert_eq!(room.at(room.kid), [90, 8, 32]);
    assert_eq!(
        [room.stage.next_event(), room.stage.next_event()],
        [Some(Event::Stopped(room.kid)), None]
    );
}

#[test]
fn misuse_and_full_tables_are_errors() {
    let mut room = Room::with_kid_at(8, 8, 32);
    let (origin, flat) = (WorldPos::new(8, 8, 32), plain_sheet([8, 8], 1));
    assert!(matches!(
        room.stage.spawn_box(&flat, origin, Push::Never),
        Err(Error::Invalid(_))
    ));
    assert!(matches!(
        room.stage.enable_boxes(dimetric::box_memory!()),
        Err(Error::Invalid(_))
    ));
    let mut plain = dimetric::stage!(&room.stage.map(), sprites: 4).unwrap();
    assert!(matches!(
        plain.spawn_box(&room.cube, origin, Push::Never),
        Err(Error::Invalid(_))
    ));

    let mut renderer = Box::new(dimetric::host::Renderer::new(dimetric::Reserve::NONE).unwrap());
    for n in 0..128 {
        room.put([n % 8 * 16, n / 8 * 16, 32], Push::Never);
        renderer.commit(&mut room.stage);
    }
    assert_eq!(room.stage.box_work().left_out, 1);
    assert!(matches!(
        room.stage.spawn_box(&room.cube, origin, Push::Never),
        Err(Error::Full { .. })
    ));
    room.stage.despawn_all();
    room.put([0; 3], Push::Never);
}
