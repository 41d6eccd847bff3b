//! Animations, events, facing, shadows and movement on a stage.

use super::{BLUE, GREEN, RED, Set, field, grid, support};
use dimetric::Event;
use dimetric::space::{Dock, Facing, Fx, ScreenPos, WorldPos};

const MIDDLE: WorldPos = WorldPos::new(56, 56, 6);

fn events(set: &mut Set) -> Vec<Event> {
    std::iter::from_fn(|| set.stage.next_event()).collect()
}

#[test]
fn an_animation_raises_its_events_on_time_and_hands_back_to_idle() {
    let toml = "[animations.idle]\nframes = [0]\n[animations.throw]\nframes = [1, 1, 1]\nticks = [3, 255, 2]\nevents = { 2 = \"release\" }\nloop = false";
    let mut set = Set::new(&field(7, ""));
    let actor = set.spawn(
        &support::sheet_from_pixels([8, 8], [4, 8], 2, toml, |frame, _, _| {
            Some([RED, BLUE][frame])
        }),
        MIDDLE,
    );
    set.actor(actor).play("throw").unwrap();
    let mut log = Vec::new();
    for tick in 1..=600 {
        set.stage.tick();
        log.extend(events(&mut set).into_iter().map(|event| (tick, event)));
        assert_eq!(
            set.actor(actor).animation(),
            if tick < 260 { "throw" } else { "idle" }
        );
    }
    assert_eq!(
        log,
        [
            (258, Event::Animation(actor, "release")),
            (260, Event::Finished(actor))
        ]
    );
    assert_eq!(
        set.actor(actor).play("thorw").err().unwrap().to_string(),
        "no animation is called \"thorw\""
    );
}

#[test]
fn four_facings_are_back_flipped_front_flipped_front_and_back() {
    // The art has a green left half.
    let sheet = support::sheet_from_pixels(
        [8, 8],
        [4, 8],
        2,
        "[animations.idle]\nfront = [0]\nback = [1]",
        |frame, x, _| Some(if x < 4 { GREEN } else { [RED, BLUE][frame] }),
    );
    let mut set = Set::new(&field(7, ""));
    let actor = set.spawn(&sheet, MIDDLE);
    for (dock, facing) in Dock::ALL
        .into_iter()
        .flat_map(|dock| (0..4).map(move |facing| (dock, facing)))
    {
        set.look(dock, MIDDLE);
        set.actor(actor).set_facing(Facing::ALL[2 * facing]);
        let pixels = set.draw();
        let expected = [[BLUE, GREEN], [RED, GREEN], [GREEN, RED], [GREEN, BLUE]]
            [(facing + 4 - usize::from(dock.index())) % 4];
        assert_eq!([pixels[88 * 240 + 118], pixels[88 * 240 + 122]], expected);
    }
}

#[test]
fn eight_facings_each_have_their_own_picture() {
    let toml = "[animations.idle]\ndown = [0]\nfront = [1]\nside = [2]\nback = [3]\nup = [4]";
    let mut set = Set::new(&field(7, ""));
    let actor = set.spawn(
        &support::sheet_from_pixels([8, 8], [4, 8], 5, toml, |frame, _, _| {
            Some(RED - frame as u16)
        }),
        MIDDLE,
    );
    for dock in Dock::ALL {
        for ((x, y), frame) in [
            ((0, 1), 0),
            ((-1, 1), 1),
            ((1, 1), 1),
            ((-1, 0), 2),
            ((1, 0), 2),
            ((-1, -1), 3),
            ((1, -1), 3),
            ((0, -1), 4),
        ] {
            set.look(dock, MIDDLE);
            set.actor(actor).set_position(MIDDLE).steer(x, y);
            assert_eq!(set.step()[88 * 240 + 120], RED - frame);
        }
    }
}

#[test]
fn a_palette_recolours_one_actor() {
    let toml = "[palettes.rival]\n\"#ff0000\" = \"#0000ff\"\n[animations.idle]\nframes = [0]";
    let sheet = support::sheet_from_pixels([8, 8], [4, 8], 1, toml, |_, _, _| Some(RED));
    let mut set = Set::new(&field(7, ""));
    set.spawn(&sheet, MIDDLE);
    let rival = set.spawn(&sheet, WorldPos::new(80, 56, 6));
    assert_eq!(set.count(RED), 128);
    set.actor(rival).set_palette("rival").unwrap();
    assert_eq!((set.count(RED), set.count(BLUE)), (64, 64));
}

#[test]
fn a_jump_leaves_the_shadow_and_the_camera_on_the_ground() {
    let mut set = Set::new(&field(7, ""));
    let kid = set.spawn(&support::project_sheet("kid"), MIDDLE);
    set.actor(kid)
        .set_shadow(Some(&support::sheet_from_pixels(
            [8, 8],
            [4, -4],
            1,
            "",
            |_, _, _| Some(BLUE),
        )))
        .unwrap();
    set.stage.follow(kid);
    set.actor(kid).jump(14);
    let mut highest = Fx::ZERO;
    while !events(&mut set).contains(&Event::Landed(kid)) {
        assert_eq!(set.step()[100 * 240 + 120], BLUE);
        assert_eq!(set.stage.to_screen(MIDDLE), ScreenPos::new(120, 92));
        assert_eq!(
            set.actor(kid).animation() == "jump",
            set.actor(kid).is_airborne()
        );
        highest = highest.max(set.actor(kid).position().z);
    }
    assert!(highest >= 20);
    assert_eq!(set.stage.position(kid), Some(MIDDLE));
    set.actor(kid).set_visible(false);
    assert_eq!((set.count(BLUE), set.stage.stats().in_sight), (0, 0));
}

#[test]
fn a_steered_actor_climbs_a_step_stops_at_a_cliff_and_stays_still_on_screen() {
    let mut set = Set::new(&support::map_from_toml(&format!(
        "turn_steps = 0\n{}",
        grid(7, |x, _| [1, 1, 1, 2, 2, 6, 6][x])
    )));
    let kid = set.spawn(&support::project_sheet("kid"), WorldPos::new(10, 56, 6));
    set.stage.follow(kid);
    set.stage.snap_camera();
    for _ in 0..150 {
        set.actor(kid).steer(1, 1);
        set.stage.tick();
        assert_eq!(set.actor(kid).animation(), "walk");
        assert_eq!(set.stage.to_screen(set.stage.position(kid).unwrap()).x, 120);
    }
    let end = set.stage.position(kid).unwrap();
    assert_eq!((end.x.round(), end.z), (Fx::from_num(74), Fx::from_num(12)));
    assert_eq!(set.stage.to_screen(end), ScreenPos::new(120, 92));
    set.stage.tick();
    assert!(set.actor(kid).animation() == "idle" && !set.actor(kid).is_moving());
}

#[test]
fn absurd_positions_are_culled_not_fatal() {
    let mut set = Set::new(&field(3, ""));
    let kid = set.spawn(&support::project_sheet("kid"), MIDDLE);
    set.actor(kid)
        .set_shadow(Some(&support::project_sheet("shadow")))
        .unwrap();
    let extremes = [
        Fx::MIN,
        Fx::from_num(-65_536),
        Fx::from_num(65_536),
        Fx::MAX,
    ];
    for (x, y, z) in extremes.into_iter().flat_map(|x| {
        extremes
            .into_iter()
            .flat_map(move |y| extremes.map(|z| (x, y, z)))
    }) {
        set.actor(kid).set_position(WorldPos { x, y, z });
        set.stage.follow(kid);
        set.step();
        set.stage.snap_camera();
        set.step();
    }
    set.look(Dock::new(0), MIDDLE);
    set.actor(kid)
        .set_position(WorldPos::new(56 + 32_768, 56 - 32_768, 6));
    set.step();
    assert_eq!(set.stage.stats().in_sight, 0);
}

#[test]
fn a_walker_on_a_long_straight_still_stops_at_a_cell_that_closes() {
    use dimetric::{motion::Walker, path::PathFinder, space::Cell, terrain::Level};

    let mut set = Set::new(&field(12, ""));
    let [from, to] = [1, 10].map(|x| Cell::new(x, 3).centre(6));
    let walker = set.spawn(&support::plain_sheet([8, 8], RED), from);
    // The stage takes several steps at once only when the terrain has been left alone for a while.
    (0..130).for_each(|_| set.stage.tick());
    let route = PathFinder::new().find(set.stage.terrain(), Walker::DEFAULT, from, to);
    set.actor(walker).follow(route.unwrap());
    (0..8).for_each(|_| set.stage.tick());
    let terrain = set.stage.terrain_mut();
    terrain
        .set_occupied(Cell::new(3, 3), Level::Ground, true)
        .unwrap();
    (0..200).for_each(|_| set.stage.tick());
    assert_eq!(set.stage.position(walker), Some(Cell::new(2, 3).centre(6)));
    assert_eq!(set.stage.next_event(), Some(Event::Stopped(walker)));
}
