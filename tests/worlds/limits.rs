//! Past a limit, the baker names the place and the limit, and the stage returns an error.

use crate::{CRATE, WALKER, at, bake, flat, scene};
use dimetric::motion::Walker;
use dimetric::path::{PathError, PathFinder};
use dimetric::space::Cell;
use dimetric::terrain::{Level, TerrainError};
use dimetric::{Error, Push};
use dimetric_bake::Place;

#[test]
fn the_baker_names_the_line_and_the_limit() {
    let many = |count, part: &dyn Fn(usize) -> String| String::from_iter((0..count).map(part));
    let room = |more: &str| format!("[[room]]\nat = [1, 1]\nsize = [5, 4]\n{more}");
    // Each with the line of the fault, counted from the last.
    let cases = [
        (
            many(8, &|n| {
                format!("[[bridge]]\nat = [2, 3]\nheight = {}\n", 7 + 6 * n)
            }),
            2,
            "cell (2, 3) may have 7 decks",
        ),
        (
            many(2, &|_| "[[bridge]]\nat = [2, 3]\nheight = 7\n".into()),
            2,
            "cell (2, 3) already has a deck at 42 px",
        ),
        (
            many(65, &|n| {
                format!("[[switch]]\nstates = ['a', 'b']\nname = 's{n}'\n")
            }),
            0,
            "may have 64 switches",
        ),
        (
            many(65, &|n| {
                format!("[[room]]\nsize = [1, 1]\nat = [{}, {}]\n", n % 9, n / 9)
            }),
            0,
            "may have 64 storeys",
        ),
        (room("storeys = 9"), 0, "from 1 to 8"),
        (
            room("storeys = 8\nheight = 127\nroof = 'tiles'"),
            5,
            "nothing may pass 1023",
        ),
        (
            room("doors = [{ side = 'south', at = 5 }]"),
            0,
            "this wall has 5 cells",
        ),
        (room("doors = ['up']"), 0, "unknown choice `up`"),
        (
            room("windows = [{ side = 'east', storey = 1 }]"),
            0,
            "this room has 1 storeys",
        ),
        (
            room("storeys = 2\nstairs = [{ at = [1, 1], up = 'east' }]"),
            0,
            "a cell of the room before them",
        ),
        (
            room("[[room]]\nsize = [2, 2]\nat = [5, 4]"),
            0,
            "cell (5, 4) is in an earlier room",
        ),
        (
            "[[room]]\nsize = [2, 2]\nstoreys = 2\nat = [1, 1]".into(),
            0,
            "no wall free for its stairs",
        ),
        (
            room("[[marker]]\nname = 'm'\nstorey = 1\nat = [2, 2]"),
            0,
            "cell (2, 2) has no floor on storey 1",
        ),
        (
            "[[marker]]\nname = 'm'\nlevel = 2\nat = [2, 2]".into(),
            0,
            "cell (2, 2) has no level 2",
        ),
        (
            "[[region]]\nname = 'r'\nat = [2, 2]\nheights = [30, 10]".into(),
            0,
            "the least and then the greatest",
        ),
        (
            "[[solid]]\nshape = 'box'\nat = [2, 2]\nsize = [2, 2]\nheight = 9\nwalk = 'wall'"
                .into(),
            5,
            "between no cells",
        ),
    ];
    for (more, from_last, cause) in cases {
        let text = scene(&flat(9), &more);
        let error = bake(&text).map(|_| ()).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
        let line = text.lines().count() - from_last;
        assert!(
            matches!(error.place(), Some(Place::Text { line: found, .. }) if *found == line),
            "not line {line}: {error}"
        );
    }
}

#[test]
fn a_stage_says_what_it_has_no_room_for_and_changes_nothing() {
    let map = bake(&scene(
        &flat(7),
        "[[room]]\nat = [1, 1]\nsize = [5, 4]\nstoreys = 4",
    ))
    .unwrap()
    .leak();
    let mut bare = dimetric::stage!(&map, sprites: 4, cells: (7, 7)).unwrap();
    let actor = bare.spawn(&WALKER, at(0, 0)).unwrap();
    assert_eq!(
        bare.actor(actor).unwrap().set_solid(true).err(),
        Some(Error::Invalid("give stage! room for bodies"))
    );
    assert_eq!(
        bare.actor(actor).unwrap().walk_to(at(0, 3)).err(),
        Some(Error::Invalid("give stage! room for routes"))
    );
    assert!(!bare.get(actor).unwrap().is_solid() && !bare.is_moving(actor));
    assert!(matches!(
        bare.terrain_mut()
            .set_blocked(Cell::new(3, 2), Level::Deck2, true),
        Err(TerrainError::BufferTooSmall { .. })
    ));
    assert_eq!(
        bare.terrain_mut()
            .set_blocked(Cell::new(3, 2), Level::Deck4, true),
        Err(TerrainError::NoSurface)
    );

    let mut stage =
        dimetric::stage!(&map, sprites: 4, cells: (7, 7), levels: 4, bodies: 1, routes: 1).unwrap();
    stage.enable_boxes(dimetric::box_memory!()).unwrap();
    stage
        .terrain_mut()
        .set_blocked(Cell::new(3, 2), Level::Deck2, true)
        .unwrap();
    let [first, second] = [0, 6].map(|x| stage.spawn(&WALKER, at(x, 0)).unwrap());
    stage
        .actor(first)
        .unwrap()
        .set_solid(true)
        .unwrap()
        .walk_to(at(0, 6))
        .unwrap();
    assert_eq!(
        stage.actor(second).unwrap().watch_regions(true).err(),
        Some(Error::Full {
            what: "bodies",
            capacity: 1
        })
    );
    assert_eq!(
        stage.actor(second).unwrap().walk_to(at(6, 6)).err(),
        Some(Error::Full {
            what: "routes",
            capacity: 1
        })
    );
    stage.despawn(first);
    stage
        .actor(second)
        .unwrap()
        .set_solid(true)
        .unwrap()
        .walk_to(at(6, 6))
        .unwrap();
    let block = stage.spawn_box(&CRATE, at(0, 0), Push::Never).unwrap();
    assert!(matches!(
        stage.actor(block).unwrap().set_solid(true),
        Err(Error::Invalid(_))
    ));
}

#[test]
fn a_search_over_more_floors_than_it_has_room_for_says_so() {
    let hall = |storeys| {
        format!(
            "only_dock = 0\nlight.shadows = false\n{}",
            scene(
                &flat(28),
                &format!("[[room]]\nat = [0, 0]\nsize = [28, 28]\nstoreys = {storeys}")
            )
        )
    };
    let stage = dimetric::stage!(&bake(&hall(3)).unwrap().leak(), sprites: 1).unwrap();
    let mut finder = PathFinder::new();
    let mut cost = |z| {
        finder
            .find(
                stage.terrain(),
                Walker::DEFAULT,
                at(27, 27),
                Cell::new(0, 0).centre(z),
            )
            .map(|route| route.cost())
    };
    assert_eq!(cost(6), Ok(27 * 6));
    finder
        .start_field(stage.terrain(), Walker::DEFAULT, at(27, 27), 4000)
        .unwrap();
    assert_eq!(
        finder.resume(stage.terrain(), u32::MAX),
        Err(PathError::TooManyFloors)
    );
}
