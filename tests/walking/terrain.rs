//! Unpacking, damaged streams, and queries.

use dimetric::internal::prelude::*;
use dimetric::internal::terrain::lz77::Stream;
use dimetric::internal::terrain::records::{self, Body, Container};
use dimetric::space::{Fx, SubCell, WorldPos};
use dimetric::terrain::{Level, Side, Terrain, TerrainError, TerrainSource};

use crate::grid::{Grid, Rng, cell, container};

fn source(heights: &[u8]) -> TerrainSource<'_> {
    dimetric::internal::TerrainParts {
        width: 16,
        height: 16,
        step_height: 8,
        heights,
        details: &[],
        stacks: &[],
    }
    .source()
}

const FIRST: [u8; 31] = [
    0x11, 0xFF, 0xFF, 0xFF, 0x10, 0x14, 0, 0, 0, 0, 0, 6, 0, 2, 0, 3, 1, 0, 1, 2, 0x22, 0, 2, 0, 4,
    0, 0, 0, 0, 0, 0,
];

#[test]
fn records_fill_a_zeroed_grid() {
    let mut buffer = [u32::MAX; Terrain::words(16, 16)];
    let terrain = Terrain::new(source(&FIRST), &mut buffer).unwrap();
    let found: Vec<_> = (0..256)
        .filter_map(|index| {
            let info = terrain.cell(cell(index % 16, index / 16));
            info.ground
                .map(|ground| (index, ground.z, ground.blocked, info.water))
        })
        .collect();
    assert_eq!(
        found,
        [
            (0, 16, false, false),
            (1, 24, true, false),
            (2, 8, false, true),
            (17, 32, false, false)
        ]
    );
}

#[test]
fn a_plain_patch_is_applied_over_its_parent() {
    let patch = Container::new(&[1, 0, 0, 0, 2, 0, 2, 0, 5, 0, 0, 0, 0, 0]).unwrap();
    let Body::Plain(body) = patch.body else {
        panic!("{patch:?}")
    };
    let mut grid = [2, 0, 3, 1, 1, 2];
    records::apply(body, &mut grid).unwrap();
    assert_eq!((patch.parent, grid), (Some(0), [2, 0, 5, 0, 1, 2]));
}

#[test]
fn matches_may_overlap_but_not_overrun() {
    let stream = |size, distance: u8| [0x10, size, 0, 0, 0b0010_0000, 7, 8, 0x30, distance - 1];
    let mut out = [0; 8];
    Stream::new(&stream(8, 2))
        .unwrap()
        .decode(&mut out)
        .unwrap();
    assert_eq!(out, [7, 8, 7, 8, 7, 8, 7, 8]);
    // The BIOS would write the first past the declared size, and read the second before its start.
    for bad in [stream(4, 2), stream(8, 3)] {
        assert_eq!(
            Stream::new(&bad).err(),
            Some(TerrainError::BadMatch { at: 7 })
        );
    }
}

#[test]
fn bad_records_are_refused_with_their_place() {
    for (body, error) in [
        (
            &[1, 0, 2, 0, 9, 9, 0, 0][..],
            TerrainError::BadRecord { at: 0 },
        ),
        (&[0, 0, 1, 0, 9, 0, 0, 0], TerrainError::BadRecord { at: 0 }),
        (&[0, 2, 2, 0, 9, 9, 0, 0], TerrainError::BadRecord { at: 0 }),
        (
            &[8, 0, 2, 0, 9, 9, 2, 0, 2, 0, 9, 9, 0, 0],
            TerrainError::BadRecord { at: 6 },
        ),
        (&[0, 0, 2, 0, 9, 9], TerrainError::Truncated),
        (&[0, 0, 8, 0, 9, 9, 0, 0], TerrainError::Truncated),
        (&[0; 600], TerrainError::TooLong),
    ] {
        let bytes = container(body);
        assert_eq!(source(&bytes).validate(), Err(error));
        assert_eq!(
            Terrain::new(source(&bytes), &mut [0; 200]).err(),
            Some(error)
        );
    }
}

#[test]
fn validation_foresees_exactly_what_unpacking_finds() {
    let mut rng = Rng::new(1);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut bytes = FIRST.to_vec();
        for _ in 0..=rng.below(3) {
            let any = rng.below(256) as u8;
            bytes[rng.below(31) as usize] = rng.pick(&[0, 2, 4, any]);
        }
        bytes.truncate(31 - rng.pick(&[0, 0, 0, 1, 9, 28]));
        let unpacked = Terrain::new(source(&bytes), &mut [0; Terrain::words(16, 16)]).map(drop);
        assert_eq!(source(&bytes).validate(), unpacked, "{bytes:?}");
        accepted += usize::from(unpacked.is_ok());
    }
    assert!((1000..19_000).contains(&accepted), "{accepted}");
}

#[test]
fn a_failed_change_of_map_keeps_the_old_one() {
    let mut terrain = Grid::drawn("12 34").terrain();
    terrain
        .set_sub_cell_blocked(SubCell::new(0, 0), Level::Ground, true)
        .unwrap();
    let cut_short = Box::leak(Box::new(Grid::drawn("55 55").stored().cut_short(18))).source();
    assert_eq!(terrain.load(cut_short), Err(TerrainError::Truncated));
    let too_large = terrain.load(Grid::flat(9, 9).source());
    assert!(matches!(
        too_large,
        Err(TerrainError::BufferTooSmall { .. })
    ));
    assert_eq!(terrain.cell(cell(1, 1)).ground.unwrap().z, 24);
    terrain.load(Grid::drawn("7.").source()).unwrap();
    assert_eq!(
        (terrain.cell(cell(0, 0)).ground.unwrap().z, terrain.height()),
        (42, 1)
    );
    assert!(!terrain.is_sub_cell_blocked(SubCell::new(0, 0), Level::Ground));
}

#[test]
fn marks_keep_to_their_level() {
    let mut grid = Grid::drawn("1#.");
    grid.deck(0, 0, 40);
    let mut terrain = grid.terrain();
    terrain.set_occupied(cell(0, 0), Level::Deck, true).unwrap();
    terrain
        .set_blocked(cell(1, 0), Level::Ground, false)
        .unwrap();
    let info = terrain.cell(cell(0, 0));
    assert!(info.deck.unwrap().surface.occupied && !info.ground.unwrap().occupied);
    assert!(!terrain.cell(cell(1, 0)).ground.unwrap().blocked);
    for (x, level) in [(1, Level::Deck), (2, Level::Ground), (-1, Level::Ground)] {
        assert_eq!(
            terrain.set_blocked(cell(x, 0), level, true),
            Err(TerrainError::NoSurface)
        );
    }
    let mut tight = [0; Terrain::words(3, 1)];
    let mut terrain = Terrain::new(grid.source(), &mut tight).unwrap();
    let refused = terrain.set_sub_cell_blocked(SubCell::new(0, 0), Level::Ground, true);
    assert!(matches!(refused, Err(TerrainError::BufferTooSmall { .. })));
}

#[test]
fn floors_follow_ramps_and_levels() {
    let mut grid = Grid::drawn("11");
    grid.ramp(0, 0, Side::North, 16);
    grid.deck(1, 0, 40);
    let terrain = grid.terrain();
    let floor = |x, y, level| {
        terrain
            .floor_at(WorldPos::new(x, y, 0), level)
            .map(Fx::to_num::<i32>)
    };
    assert_eq!(floor(3, 4, Level::Ground), Some(18));
    assert_eq!(floor(3, 4, Level::Deck), None);
    assert_eq!(
        (floor(20, 4, Level::Ground), floor(20, 4, Level::Deck)),
        (Some(6), Some(40))
    );
    assert_eq!(floor(-1, 4, Level::Ground), None);
    assert_eq!(terrain.level_at(WorldPos::new(20, 4, 12)), Level::Ground);
    assert_eq!(terrain.level_at(WorldPos::new(20, 4, 40)), Level::Deck);
}

#[test]
fn z_occ_counts_steps_and_ramps_but_not_ledges() {
    let mut grid = Grid::drawn("12 14 15 11");
    grid.ramp(0, 2, Side::East, 24);
    grid.deck(1, 3, 40);
    let terrain = grid.terrain();
    let z_occ = |x, y, z| terrain.z_occ(WorldPos::new(x, y, z), 6);
    assert_eq!(z_occ(10, 8, 6), 6, "touching is not overlapping");
    assert_eq!(z_occ(11, 8, 6), 12, "a step");
    assert_eq!(z_occ(14, 24, 6), 6, "a ledge");
    assert_eq!(
        z_occ(8, 40, 18),
        27,
        "a ramp's high end under the footprint"
    );
    assert_eq!(z_occ(11, 40, 22), 30, "the top of a steep ramp");
    assert_eq!(z_occ(24, 56, 6), 6, "under a bridge");
    assert_eq!(z_occ(24, 56, 38), 40, "stepping onto it");
    assert_eq!(z_occ(8, 8, 50), 50, "in the air");
    assert_eq!(z_occ(-500, 9000, 3), 3, "off the map");
}
