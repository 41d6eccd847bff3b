//! Going into rooms, and maps that are interiors.

use crate::{RED, World, at, bake, flat, scene};
use dimetric::host::{Pixels, Renderer};
use dimetric::space::{Cell, Dock, Turn, WorldPos};
use dimetric::{ActorId, Event, Map, Reserve};
use dimetric_bake::{Options, bake_map};

fn project_map(name: &str) -> Map<'static> {
    bake_map(
        format!("{}/maps/{name}.toml", env!("CARGO_MANIFEST_DIR")),
        &Options::default(),
    )
    .unwrap()
    .leak()
}

fn renderer() -> Box<Renderer> {
    Box::new(Renderer::new(Reserve::NONE).unwrap())
}

fn red(pixels: &Pixels) -> usize {
    pixels.iter().filter(|&&pixel| pixel == RED).count()
}

fn following(map: &Map<'static>, position: WorldPos) -> (World, ActorId) {
    let mut world = World::on(map);
    let player = world.spawn(position);
    world.stage.follow(player);
    world.stage.snap_camera();
    (world, player)
}

/// The fewest pixels of the red actors that show in any frame of a full circle.
fn least_seen_in_a_circle(world: &mut World) -> usize {
    let (mut renderer, mut least) = (renderer(), usize::MAX);
    (0..4).for_each(|_| world.stage.turn(Turn::Right));
    while world.stage.is_turning() {
        world.run(1);
        least = least.min(red(renderer.draw(&mut world.stage)));
    }
    least
}

#[test]
fn a_house_of_five_lines_opens_for_whoever_walks_in_and_closes_behind_them() {
    let house =
        "[[room]]\nat = [2, 2]\nsize = [5, 4]\ndoors = ['south']\nwindows = ['east', 'south']";
    let (mut world, player) = following(&bake(&scene(&flat(10), house)).unwrap().leak(), at(4, 8));
    let (mut renderer, mut fresh) = (renderer(), renderer());
    let outside = *renderer.draw(&mut world.stage);
    for (way, is_inside) in [(-1, true), (1, false)] {
        for _ in 0..80 {
            world.walk(player, [0, way], 1);
            assert_eq!(world.stage.room().is_some(), world.position(player).y < 96);
            renderer.commit(&mut world.stage);
        }
        // What scrolling has left on screen is what a new screen is given.
        let picture = *renderer.draw(&mut world.stage);
        assert!(picture == *fresh.draw(&mut world.stage) && (picture == outside) != is_inside);
        assert_eq!(red(&picture), 16 * 32);
    }
    world.walk(player, [1, 0], 16);
    world.walk(player, [0, -1], 80);
    assert_eq!(
        world.position(player),
        WorldPos::new(88, 102, 6),
        "the wall stops it"
    );
}

#[test]
fn in_every_corner_of_a_house_an_actor_is_seen_through_a_whole_turn() {
    let map = project_map("hamlet");
    for [x, y] in [[2, 5], [6, 5], [4, 2]] {
        let (mut world, _) = following(&map, Cell::new(x, y).centre(12));
        assert_eq!(
            world.stage.room().map(|room| (room.name, room.storey)),
            Some(("house", 0))
        );
        let least = least_seen_in_a_circle(&mut world);
        assert!(least >= 16 * 32 / 2, "({x}, {y}): {least}");
    }
}

#[test]
fn the_tower_fits_its_budget_and_shows_one_storey_at_a_time_from_every_angle() {
    let map = project_map("tower");
    println!("the tower takes {} bytes", map.as_bytes().len());
    assert!(map.as_bytes().len() <= 1_200_000);
    let on = |storey: i32, x| Cell::new(x, 5).centre(12 + 42 * storey);
    let (mut world, player) = following(&map, on(0, 6));
    let others = [0, 1, 2, 3].map(|storey| world.spawn(on(storey, 3)));
    let mut renderer = renderer();
    for storey in [0, 1, 2, 3, 1] {
        world.actor(player).walk_to(on(storey, 6)).unwrap();
        world.wait_for(Event::Arrived(player), 1500);
        world.run(40);
        assert_eq!(world.stage.room().unwrap().storey, storey as u8);
        for dock in Dock::ALL {
            world.stage.set_dock(dock);
            let seen = red(renderer.draw(&mut world.stage));
            assert!(
                (2 * 16 * 32 - 100..=2 * 16 * 32 + 60).contains(&seen),
                "storey {storey}, {dock:?}: {seen}"
            );
            assert!(
                i32::from(world.stage.stats().in_sight) <= 2 + storey,
                "those above are not drawn"
            );
        }
        assert!(least_seen_in_a_circle(&mut world) >= 16 * 32);
    }
    // What the game has hidden stays hidden when its storey comes back.
    world.actor(others[3]).set_visible(false);
    world.actor(player).set_position(on(3, 6));
    world.stage.snap_camera();
    assert_eq!(red(renderer.draw(&mut world.stage)), 16 * 32);
}

#[test]
fn rooms_that_share_a_name_open_together_and_share_their_doors() {
    let rooms = "[[room]]\nname = 'inn'\nat = [1, 1]\nsize = [3, 3]\ndoors = ['east']\n[[room]]\nname = 'inn'\nat = [4, 1]\nsize = [3, 5]\n\
                 [[room]]\nname = 'shed'\nat = [1, 7]\nsize = [2, 2]";
    let (mut world, player) = following(&bake(&scene(&flat(10), rooms)).unwrap().leak(), at(2, 2));
    world.spawn(at(5, 4));
    world.spawn(at(1, 7));
    assert_eq!(red(renderer().draw(&mut world.stage)), 2 * 16 * 32);
    world.walk(player, [1, 0], 80);
    assert_eq!(
        (
            world.position(player).x.to_num(),
            world.stage.room_at(at(1, 7)).unwrap().name
        ),
        (106, "shed")
    );
}

#[test]
fn the_floor_of_an_interior_is_seen_from_every_angle_and_its_far_walls_stay() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/worlds/cases/inward-room/map.tmx"
    );
    let imported = bake_map(path, &Options::default().interior())
        .unwrap()
        .leak();
    let hall = scene(
        "9999999 9111119 9111119 9111119 9111119 9111119 9999999",
        "[[marker]]\nname = 'start'\nat = [2, 2]\n[[solid]]\nshape = 'box'\nat = [3.25, 3.25]\nsize = [0.5, 0.5]\nheight = 40",
    );
    let hall = crate::support::map_from_toml(&format!("interior = true\n{hall}"));
    for (map, corners) in [(imported, [1, 4]), (hall, [1, 5])] {
        let z = map.marker("start").unwrap().position.z.to_num();
        for [x, y] in corners.map(|x| corners.map(|y| [x, y])).concat() {
            let (mut world, _) = following(&map, Cell::new(x, y).centre(z));
            let least = least_seen_in_a_circle(&mut world);
            assert!(least >= 16 * 32 / 2, "{map:?}, ({x}, {y}): {least}");
        }
        let (world, _) = following(&map, Cell::new(2, 2).centre(z));
        let height_at = |point| {
            world
                .stage
                .pick(world.stage.to_screen(point))
                .unwrap()
                .position
                .z
        };
        assert!(height_at(WorldPos::new(40, 16, z + 40)) > z + 38);
    }
    let (world, _) = following(&hall, at(2, 2));
    assert_eq!(
        world
            .stage
            .pick(world.stage.to_screen(WorldPos::new(56, 56, 46)))
            .unwrap()
            .position
            .z
            .round(),
        46,
        "a pillar stays whole"
    );
}

#[test]
fn an_open_rooms_floor_is_as_light_in_a_wide_doorway_as_anywhere() {
    let hall = "[light]\nshadows = false\n[[room]]\nat = [1, 1]\nsize = [7, 7]\nfloor = '#c08040'\n\
                doors = [{ side = 'east', at = 2, width = 3 }]";
    let map = bake(&scene(&flat(9), hall)).unwrap().leak();
    let mut world = World::on(&map);
    world.stage.look_at(at(6, 4));
    world.stage.snap_camera();
    world.run(1);
    let picture = *renderer().draw(&mut world.stage);
    let redness = |point| {
        let pixel = world.stage.to_screen(point);
        picture[pixel.y as usize * 240 + pixel.x as usize] & 31
    };
    let lit = redness(at(4, 4));
    assert!(world.stage.room().is_some() && lit > 16);
    for (x, y) in (112..125).flat_map(|x| (52..84).map(move |y| (x, y))) {
        assert!(4 * redness(WorldPos::new(x, y, 6)) > 3 * lit, "{x}, {y}");
    }
}
