//! The camera's bounds, speed, dead zone and shake.

use crate::{World, at, bake, flat, scene};
use dimetric::host::Renderer;
use dimetric::space::{Cell, Dock, Fx, ScreenPos, Turn};
use dimetric::{ActorId, CameraBounds, Event, Reserve};

const SKY: u16 = 0x7C1F;

fn following(side: usize, cell: [i16; 2]) -> (World, ActorId) {
    let map = bake(&format!(
        "sky = ['#f0f', '#f0f']\n{}",
        scene(&flat(side), "")
    ))
    .unwrap();
    let mut world = World::on(&map.leak());
    let player = world.spawn(at(cell[0], cell[1]));
    world.stage.follow(player);
    world.stage.snap_camera();
    (world, player)
}

fn on_screen(world: &World, id: ActorId) -> ScreenPos {
    world.stage.to_screen(world.position(id))
}

#[test]
fn bounds_take_most_of_the_sky_out_of_the_view_and_keep_the_actor_in_it() {
    let ((mut world, player), mut renderer) = (
        following(32, [0, 0]),
        Box::new(Renderer::new(Reserve::NONE).unwrap()),
    );
    let places = [
        ([0, 0], 45),
        ([31, 0], 45),
        ([31, 31], 45),
        ([0, 31], 45),
        ([16, 0], 12),
        ([31, 16], 12),
        ([16, 16], 0),
    ];
    for (([x, y], most), dock) in places
        .into_iter()
        .flat_map(|it| Dock::ALL.map(|dock| (it, dock)))
    {
        world.actor(player).set_position(at(x, y));
        world.stage.set_dock(dock);
        let [free, bounded] = [CameraBounds::None, CameraBounds::Map].map(|bounds| {
            world.stage.set_camera_bounds(bounds);
            world.stage.snap_camera();
            renderer
                .draw(&mut world.stage)
                .iter()
                .filter(|&&pixel| pixel == SKY)
                .count()
                / 384
        });
        let foot = on_screen(&world, player);
        println!("({x}, {y}) from {dock:?}: {free}% sky without bounds, {bounded}% with");
        assert!(
            bounded <= most && bounded * 3 <= free * 2,
            "({x}, {y}) from {dock:?}: {free}% and {bounded}%"
        );
        assert!(
            (16..=224).contains(&foot.x) && (36..=156).contains(&foot.y),
            "{foot:?}"
        );
    }
}

#[test]
fn near_an_edge_the_view_never_goes_back_while_the_actor_goes_on() {
    let (mut world, player) = following(24, [0, 0]);
    world
        .stage
        .set_camera_bounds(CameraBounds::Cells(Cell::new(0, 0), Cell::new(23, 23)));
    world.stage.snap_camera();
    let mut last = world.stage.to_screen(at(0, 0));
    for _ in 0..360 {
        world.walk(player, [1, 1], 1);
        let now = world.stage.to_screen(at(0, 0));
        assert!(
            now.x == last.x && (0..=2).contains(&(last.y - now.y)),
            "{last:?} to {now:?}"
        );
        last = now;
    }
}

#[test]
fn in_the_dead_zone_the_view_stands_still() {
    let (mut world, player) = following(16, [8, 8]);
    world.stage.set_camera_dead_zone(40, 20);
    world.run(1);
    let ground = |world: &World| world.stage.to_screen(at(0, 0));
    let before = ground(&world);
    world.walk(player, [1, -1], 10);
    assert_eq!(
        (ground(&world), on_screen(&world, player)),
        (before, ScreenPos::new(140, 92))
    );
    world.walk(player, [1, -1], 10);
    assert_eq!(
        (ground(&world).x, on_screen(&world, player).x),
        (before.x - 20, 140)
    );
    world.walk(player, [-1, 1], 20);
    assert_eq!(
        (ground(&world).x, on_screen(&world, player).x),
        (before.x - 20, 100)
    );
    world.stage.turn(Turn::Right);
    world.run(60);
    assert_eq!(on_screen(&world, player), ScreenPos::new(100, 92));
}

#[test]
fn a_pan_keeps_its_speed_and_reports_its_arrival_once() {
    let (mut world, player) = following(16, [0, 0]);
    world.stage.set_camera_speed(Some(Fx::from_num(2)));
    world.stage.pan_to(at(10, 0));
    assert!((80..=82).contains(&world.wait_for(Event::CameraArrived, 100)));
    assert_eq!(world.stage.to_screen(at(10, 0)), ScreenPos::new(120, 92));
    world.stage.set_camera_speed(None);
    world.stage.pan_to_actor(player);
    assert!(world.wait_for(Event::CameraArrived, 100) < 60);
    world.stage.look_at(at(5, 5));
    world.run(100);
    assert_eq!(world.events, [], "only a pan reports");
    world.stage.pan_to(at(5, 5));
    world.wait_for(Event::CameraArrived, 2);
}

#[test]
fn a_shake_stays_within_its_size_and_ends_where_it_began() {
    let (mut world, _) = following(8, [4, 4]);
    world.stage.look_at(at(4, 4));
    world.stage.shake_camera(5, 20);
    let offsets = Vec::from_iter((0..30).map(|_| {
        world.run(1);
        let ScreenPos { x, y } = world.stage.to_screen(at(4, 4));
        (x - 120).abs().max((y - 92).abs())
    }));
    assert!(
        offsets[..4].contains(&5)
            && offsets.iter().all(|&it| it <= 5)
            && offsets[15..].iter().all(|&it| it <= 1),
        "{offsets:?}"
    );
    assert_eq!(offsets[20..], [0; 10]);
}
