//! Floors over floors, floors and fences that are switched, and thin walls.

use crate::{World, at, bake, case, flat, scene};
use dimetric::host::Renderer;
use dimetric::motion::Fall;
use dimetric::space::{Cell, Dock, Fx, SubCell, WorldPos};
use dimetric::tactics::{Cursor, Flight, Mobility, Passage, Range, Spot, Struck};
use dimetric::terrain::Level;
use dimetric::{Event, Highlight, Reserve};
use dimetric_bake::internal::import;

const TOWER: &str = "[[room]]\nat = [1, 1]\nsize = [5, 4]\nstoreys = 8\ndoors = ['east']\n\
                     [[marker]]\nname = 'top'\nat = [3, 2]\nstorey = 7\n[[marker]]\nname = 'fifth'\nat = [3, 2]\nlevel = 5";

fn floor(storey: usize) -> i32 {
    6 + 42 * storey as i32
}

fn spot(storey: usize) -> Spot {
    Spot {
        cell: Cell::new(3, 2),
        level: Level::ALL[storey],
    }
}

#[test]
fn two_bridges_over_one_cell_make_three_floors() {
    let stage = World::on(&case("three-storeys")).stage;
    let heights = Level::ALL.map(|level| Some(stage.terrain().surface(Cell::new(1, 1), level)?.z));
    assert_eq!(heights[..4], [Some(6), Some(42), Some(78), None]);
}

#[test]
fn a_walker_climbs_eight_storeys_and_comes_down_again() {
    let mut world = World::new(&flat(7), TOWER);
    let [top, fifth] =
        ["top", "fifth"].map(|name| world.stage.map().marker(name).unwrap().position);
    assert_eq!([top.z, fifth.z], [floor(7), floor(5)]);
    let walker = world.spawn(at(6, 6));
    for goal in [top, fifth, at(0, 0)] {
        world
            .actor(walker)
            .set_speed(Fx::from_num(2))
            .walk_to(goal)
            .unwrap();
        world.wait_for(Event::Arrived(walker), 1500);
        assert_eq!(world.position(walker), goal);
    }
}

#[test]
fn ranges_cursors_marks_and_sight_know_every_level() {
    let mut world = World::new(&flat(7), TOWER);
    for storey in 0..7 {
        let (board, mut range) = (world.stage.board(), Range::<200>::new());
        range.search(&board, spot(storey), Mobility::new(15, 8, 16), |_| {
            Passage::Open
        });
        let way = Vec::from_iter(range.way_to(spot(storey + 1)).unwrap());
        let heights = Vec::from_iter(way.iter().map(|&it| board.height(it).unwrap()));
        assert!(
            way.last() == Some(&spot(storey + 1)) && heights.is_sorted() && way.len() >= 6,
            "{way:?}"
        );
        assert!(
            range
                .spots()
                .enumerate()
                .all(|(index, a)| range.spots().take(index).all(|b| a != b))
        );

        let mut cursor = Cursor::new(spot(storey));
        assert!(cursor.switch_level(&board) && cursor.spot() == spot(storey + 1));
        assert!(
            cursor.step(&board, (0, 1), Dock::new(0))
                && board.height(cursor.spot()) == Some(floor(storey + 1))
        );

        let eye = |x, storey| Cell::new(x, 2).centre(floor(storey) + 20);
        assert!(
            board.sees(eye(1, storey), eye(5, storey))
                && !board.sees(eye(0, storey), eye(3, storey))
        );
        let hit = board
            .trace(&Flight::line(eye(3, storey), eye(3, storey + 1)), &[])
            .unwrap();
        assert_eq!(
            (hit.struck, hit.position.z.round()),
            (
                Struck::Surface(spot(storey + 1)),
                Fx::from_num(floor(storey + 1) - 4)
            )
        );
    }
    let terrain = world.stage.terrain_mut();
    terrain
        .set_blocked(spot(0).cell, Level::Deck3, true)
        .unwrap();
    terrain
        .set_occupied(spot(0).cell, Level::Deck6, true)
        .unwrap();
    terrain
        .set_sub_cell_blocked(SubCell::new(6, 4), Level::Deck2, true)
        .unwrap();
    for level in Level::ALL {
        let surface = terrain.surface(spot(0).cell, level).unwrap();
        let marks = [
            surface.blocked,
            surface.occupied,
            terrain.is_sub_cell_blocked(SubCell::new(6, 4), level),
        ];
        assert_eq!(
            marks,
            [Level::Deck3, Level::Deck6, Level::Deck2].map(|it| it == level)
        );
    }
}

#[test]
fn the_floor_of_every_storey_is_picked_and_highlighted_from_every_dock() {
    let map = bake(&scene(&flat(7), TOWER)).unwrap().leak();
    let mut stage = dimetric::stage!(&map, sprites: 1, highlights: 4).unwrap();
    let reserve = Reserve::NONE.highlights();
    let mut renderer = Box::new(Renderer::new(reserve).unwrap());
    stage.set_highlight_colours(Highlight::Red, crate::RED, crate::RED);
    for (storey, dock) in (0..8).flat_map(|storey| Dock::ALL.map(|dock| (storey, dock))) {
        // No stairs stand between these and their docks.
        let [x, y] = [[4, 2], [2, 2], [2, 3], [4, 3]][usize::from(dock.index())];
        let cell = Cell::new(x, y);
        let (point, spot) = (
            cell.centre(floor(storey)),
            Spot {
                cell,
                level: Level::ALL[storey],
            },
        );
        stage.set_dock(dock);
        stage.look_at(point);
        stage.snap_camera();
        stage.clear_highlights();
        stage.highlight(spot, Highlight::Red).unwrap();
        while stage.highlights_pending() {
            renderer.commit(&mut stage);
        }
        let pick = stage.pick(stage.to_screen(point)).unwrap();
        assert_eq!(
            Spot {
                cell: pick.cell,
                level: pick.level
            },
            spot,
            "{dock:?}"
        );
        assert_eq!(
            renderer.draw(&mut stage)[92 * 240 + 120],
            crate::RED,
            "{spot:?}, {dock:?}"
        );
    }
}

#[test]
fn a_switched_bridge_is_there_only_in_its_state() {
    let mut stage = World::on(&case("switch-bridge")).stage;
    for (state, z) in [("up", None), ("down", Some(42)), ("up", None)] {
        stage.set_switch("g", state).unwrap();
        assert_eq!(
            stage
                .terrain()
                .cell(Cell::new(3, 0))
                .deck
                .map(|deck| deck.surface.z),
            z
        );
        assert_eq!(
            stage.board().sees(at(3, 0), Cell::new(3, 0).centre(60)),
            z.is_none()
        );
    }
}

#[test]
fn a_drawbridge_carries_walkers_drops_them_and_lifts_them() {
    let more = "[[switch]]\nname = 'bridge'\nstates = ['up', 'down']\n[[bridge]]\nat = [1, 0]\nsize = [3, 1]\nheight = 2\nswitch = 'bridge'\nstate = 'down'";
    let mut world = World::new("2~~.2", more);
    let bank = |x| Cell::new(x, 0).centre(12);
    let walker = world.spawn(bank(0));
    world.actor(walker).walk_to(bank(4)).unwrap();
    world.wait_for(Event::Stopped(walker), 10);
    world.stage.set_switch("bridge", "down").unwrap();
    world.actor(walker).walk_to(bank(4)).unwrap();
    world.wait_for(Event::Arrived(walker), 100);

    let [over_water, over_hole, bird] =
        [bank(2), bank(3), Cell::new(2, 0).centre(40)].map(|spot| world.spawn(spot));
    world.stage.set_switch("bridge", "up").unwrap();
    world.wait_for(Event::Fell(over_water, Fall::InWater), 30);
    world.wait_for(Event::Fell(over_hole, Fall::OutOfWorld), 60);
    world.stage.set_switch("bridge", "down").unwrap();
    world.run(5);
    assert_eq!(
        [walker, over_water, over_hole, bird].map(|id| world.position(id).z),
        [12, 12, -64, 40]
    );
}

#[test]
fn each_of_64_switches_changes_its_own_floor_and_picture() {
    let tile = |n: usize| {
        format!(
            "[[switch]]\nname = 's{n}'\nstates = ['whole', 'gone']\n[[bridge]]\nat = [{}, {}]\nheight = 1\nmaterial = 'paving'\nswitch = 's{n}'\nstate = 'whole'\n",
            n % 8,
            n / 8
        )
    };
    let grid = format!("{}1 ", ".".repeat(8)).repeat(8);
    let mut world = World::new(&grid, &String::from_iter((0..64).map(tile)));
    let [mut renderer, mut fresh] =
        [(); 2].map(|()| Box::new(Renderer::new(Reserve::NONE).unwrap()));
    world.stage.look_at(WorldPos::new(64, 64, 6));
    world.stage.snap_camera();
    for n in (0..64).map(|n| n * 27 % 64) {
        let middle = at(n % 8, n / 8);
        let (pixel, before) = (
            world.stage.to_screen(middle),
            *renderer.draw(&mut world.stage),
        );
        assert_eq!(
            world.stage.pick(pixel).map(|it| it.cell),
            Some(middle.cell())
        );
        world.stage.set_switch(&format!("s{n}"), "gone").unwrap();
        let (after, index) = (
            *renderer.draw(&mut world.stage),
            (pixel.y * 240 + pixel.x) as usize,
        );
        assert!(
            before[index] != after[index] && world.stage.stats().background_tiles <= 20,
            "s{n}"
        );
        assert!(after == *fresh.draw(&mut world.stage), "s{n}");
        assert_eq!(
            (
                world.stage.terrain().cell(middle.cell()).deck,
                world.stage.pick(pixel)
            ),
            (None, None)
        );
    }
}

#[test]
fn switched_scenery_casts_the_shadow_of_fixed_scenery_only_when_asked() {
    let pillar = "[[solid]]\nshape = 'box'\nat = [2, 3]\nheight = 40\n";
    let picture = |more: String, state: &str| {
        let mut world = World::new(&flat(6), &more);
        let _ = world.stage.set_switch("pillar", state);
        Renderer::new(Reserve::NONE)
            .unwrap()
            .draw(&mut world.stage)
            .to_vec()
    };
    let switched = |shadows: bool| {
        format!(
            "{pillar}switch = 'pillar'\nstate = 'up'\n[[switch]]\nname = 'pillar'\nstates = ['down', 'up']\nshadows = {shadows}"
        )
    };
    let (fixed, bare) = (picture(pillar.into(), ""), picture(String::new(), ""));
    let differing = |picture: &[u16]| {
        picture
            .iter()
            .zip(fixed.iter())
            .filter(|(a, b)| a != b)
            .count()
    };
    assert_eq!(differing(&picture(switched(true), "up")[..]), 0);
    assert!(differing(&picture(switched(false), "up")[..]) > 100);
    assert!(picture(switched(true), "down") == bare);
}

#[test]
fn a_thin_wall_is_advised_of_and_blocks_along_its_line_once_it_is_a_wall() {
    let source = include_str!("cases/thin-wall.toml");
    let advice = |text: &str| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.toml"), text).unwrap();
        import::load(folder.path().join("scene.toml"))
            .unwrap()
            .advice
    };
    assert!(
        matches!(&advice(source)[..], [advice] if advice.starts_with("line 16: ") && advice.contains("walk = \"wall\""))
    );
    assert_eq!(bake(source).unwrap().warnings(), [""; 0]);
    for (key, end) in [("", 90), ("walk = 'through'", 90), ("walk = 'wall'", 42)] {
        let text = format!("{source}\n{key}");
        let mut world = World::on(&bake(&text).unwrap().leak());
        let walker = world.spawn(at(1, 1));
        world.walk(walker, [1, 0], 80);
        assert_eq!(
            (world.position(walker).x, advice(&text).len()),
            (Fx::from_num(end), usize::from(key.is_empty()))
        );
    }
    for name in ["glen", "wharf", "hamlet", "tower"] {
        assert_eq!(
            import::load(format!("{}/maps/{name}.toml", env!("CARGO_MANIFEST_DIR")))
                .unwrap()
                .advice,
            [""; 0],
            "{name}"
        );
    }
}

#[test]
fn invisible_walls_stop_walkers_and_neither_the_eye_nor_sight() {
    let draw = |world: &mut World| {
        Renderer::new(Reserve::NONE)
            .unwrap()
            .draw(&mut world.stage)
            .to_vec()
    };
    let bare = draw(&mut World::new(&flat(4), ""));
    for wall in [
        "[[fence]]\nfrom = [2, 0]\nto = [2, 4]",
        "[[solid]]\nshape = 'box'\nat = [2, 0]\nsize = [1, 4]\nheight = 30",
    ] {
        let mut world = World::new(&flat(4), &format!("{wall}\nvisible = false"));
        assert!(
            draw(&mut world) == bare
                && world
                    .stage
                    .board()
                    .sees(Cell::new(0, 1).centre(12), Cell::new(3, 1).centre(12))
        );
        let walker = world.spawn(at(0, 1));
        world.walk(walker, [1, 0], 50);
        assert_eq!(world.position(walker).x, 26);
    }
}

#[test]
fn a_game_can_choose_which_room_is_open() {
    let tower = TOWER.replace("storeys = 8", "storeys = 2");
    let tower = tower.split("[[marker]]").next().unwrap();
    let map = bake(&scene(&flat(7), tower)).unwrap().leak();
    let mut stage = dimetric::stage!(&map, sprites: 1).unwrap();
    let [hall, loft] = [0, 1].map(|storey| Cell::new(3, 2).centre(floor(storey)));
    let outside = Cell::new(0, 0).centre(floor(0));
    stage.look_at(hall);
    for (point, storey) in [
        (Some(loft), Some(1)),
        (Some(outside), None),
        (None, Some(0)),
    ] {
        stage.open_room_at(point);
        stage.tick();
        assert_eq!(stage.room().map(|room| room.storey), storey);
    }
    stage.open_room_at(Some(loft));
    stage.change_map(&map).unwrap();
    (0..30).for_each(|_| stage.tick());
    assert_eq!(stage.room().map(|room| room.storey), Some(0));
}
