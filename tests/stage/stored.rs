//! Maps of every format version, as they were baked at the time. Each must open whole for ever:
//! add a fixture for a new version, and change neither the old ones nor what is expected of them.

use super::{RED, Set, count, support};
use dimetric::Map;
use dimetric::internal::prelude::*;
use dimetric::map::Value;
use dimetric::space::{Cell, Dock, Turn, ViewPos, WorldPos};
use dimetric::terrain::{Level, Ramp, Side};

const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.dmap");
const VERSION_1_DOCKS: &[u8] = include_bytes!("../fixtures/version-1-docks.dmap");
const VERSION_2: &[u8] = include_bytes!("../fixtures/version-2.dmap");
const VERSION_2_EXACT: &[u8] = include_bytes!("../fixtures/version-2-exact.dmap");
const VERSION_2_FINE: &[u8] = include_bytes!("../fixtures/version-2-fine.dmap");
const VERSION_2_DOCK: &[u8] = include_bytes!("../fixtures/version-2-dock.dmap");

const VERSION_3: &[u8] = include_bytes!("../fixtures/version-3.dmap");

fn open(stored: &[u8]) -> Map<'static> {
    let words = stored.as_chunks().0.iter().copied().map(u32::from_le_bytes);
    Map::from_bytes(bytemuck::cast_slice(Vec::from_iter(words).leak())).unwrap()
}

/// Folds the screen into `digest`, by FNV-1a.
fn absorb(digest: &mut u32, set: &mut Set) {
    for &pixel in set.draw().iter() {
        *digest = (*digest ^ u32::from(pixel)).wrapping_mul(0x0100_0193);
    }
}

#[test]
fn every_version_keeps_its_places_and_its_terrain() {
    let first = [VERSION_1, VERSION_1_DOCKS].map(|stored| (open(stored), "version-1"));
    let second = [VERSION_2, VERSION_2_FINE, VERSION_2_EXACT, VERSION_2_DOCK]
        .map(|it| (open(it), "version-2"));
    for (map, name) in first.into_iter().chain(second) {
        assert_eq!((map.name(), map.size()), (name, (4, 3)));
        let (start, pond) = (map.marker("start").unwrap(), map.region("pond").unwrap());
        assert_eq!(start.position, WorldPos::new(8, 8, 6));
        assert_eq!(
            ["lives", "hidden", "greeting"].map(|name| start.properties.get(name).unwrap()),
            [
                Value::Integer(3),
                Value::Boolean(true),
                Value::Text("héllo")
            ]
        );
        assert_eq!((pond.first, pond.last), (Cell::new(1, 2), Cell::new(2, 2)));
        assert_eq!(pond.properties.get("depth"), Some(Value::Integer(-2)));

        let stage = Set::new(&map).stage;
        let cell = |x, y| stage.terrain().cell(Cell::new(x, y));
        let ground = |x, y| cell(x, y).ground.unwrap();
        assert_eq!([0, 1, 2, 3].map(|x| ground(x, 0).z), [6, 6, 12, 18]);
        assert_eq!(
            ground(1, 1).ramp,
            Some(Ramp {
                uphill: Side::East,
                rise: 6
            })
        );
        assert_eq!(ground(2, 0).fences, [false, false, true, false]);
        assert!(cell(1, 2).water && cell(2, 2).ground.is_none() && ground(3, 2).blocked);
        let deck = cell(2, 2).deck.unwrap();
        assert_eq!((deck.surface.z, deck.underside), (30, 26));
        assert_eq!(
            [cell(0, 0).tags, cell(0, 1).tags],
            [0, map.tag("ice").unwrap()]
        );
    }
}

#[test]
fn every_version_keeps_its_switch() {
    for map in [
        VERSION_1,
        VERSION_1_DOCKS,
        VERSION_2,
        VERSION_2_FINE,
        VERSION_2_EXACT,
    ]
    .map(open)
    {
        let mut set = Set::new(&map);
        set.look(Dock::new(0), Cell::new(3, 1).centre(18));
        set.spawn(
            &support::plain_sheet([8, 16], RED),
            Cell::new(3, 0).centre(18),
        );
        let [shut, open] = ["shut", "open"].map(|state| {
            set.stage.set_switch("gate", state).unwrap();
            let gate = set.stage.terrain().cell(Cell::new(3, 1)).ground.unwrap();
            let [north, south] = [0, 2].map(|y| WorldPos::new(50, y * 16 + 8, 34));
            (
                gate.blocked,
                set.stage.board().sees(north, south),
                count(&set.draw(), RED),
            )
        });
        assert_eq!((shut.0, shut.1, open.0, open.1), (true, false, false, true));
        assert!(shut.2 < open.2, "the shut gate hides the sprite");
    }
}

/// Every view and every phase of the water, with a sprite that the bridge and the gate cut.
fn digest_of_pictures(stored: &[u8]) -> u32 {
    let seen_from = |dock| {
        let mut set = Set::new(&open(stored));
        set.spawn(
            &support::plain_sheet([16, 32], RED),
            Cell::new(2, 1).centre(12),
        );
        set.look(dock, WorldPos::new(32, 24, 60));
        set
    };
    let (mut set, mut digest) = (seen_from(Dock::new(0)), 0);
    for _ in 0..8 {
        absorb(&mut digest, &mut set);
        (0..5).for_each(|_| set.stage.tick());
    }
    // Once for each view, however long a turn may come to take.
    for _ in 0..4 {
        set.stage.turn(Turn::Right);
        while set.stage.is_turning() {
            let before = set.stage.to_screen(WorldPos::new(500, 0, 0));
            set.stage.tick();
            if set.stage.to_screen(WorldPos::new(500, 0, 0)) != before && set.stage.is_turning() {
                absorb(&mut digest, &mut set);
            }
        }
    }
    for dock in Dock::ALL {
        absorb(&mut digest, &mut seen_from(dock));
    }
    digest
}

#[test]
fn version_1_keeps_its_pictures() {
    let digests = [VERSION_1, VERSION_1_DOCKS].map(digest_of_pictures);
    assert_eq!(digests, [0x0896_ADB0, 0x9781_2E0D]);
}

#[test]
fn version_2_keeps_its_pictures() {
    let digests =
        [VERSION_2, VERSION_2_FINE, VERSION_2_EXACT, VERSION_2_DOCK].map(digest_of_pictures);
    // The lamp is off, so the exact one shows just what version 1 does.
    assert_eq!(
        digests,
        [0x4577_F1A6, 0xF318_6312, 0x0896_ADB0, 0x597F_52CC]
    );
    assert_eq!(open(VERSION_2_DOCK).only_dock(), Some(Dock::new(2)));
}

#[test]
fn version_3_keeps_its_storeys_and_its_pictures() {
    let map = open(VERSION_3);
    let (start, loft) = (map.marker("start").unwrap(), map.region("loft").unwrap());
    assert_eq!(start.position, WorldPos::new(24, 24, 70));
    assert_eq!(start.properties.decimal("pace").unwrap(), 1.5);
    assert!(
        start
            .properties
            .list("loot")
            .eq(["key", "bun"].map(Value::Text))
    );
    let mut stage = Set::new(&map).stage;
    let floors = Level::ALL.map(|level| stage.terrain().floor_at(start.position, level));
    assert!(floors.into_iter().flatten().eq([6, 38, 70]));
    let holds = [6, 38, 70].map(|z| loft.holds(WorldPos::new(24, 24, z), stage.terrain()));
    assert_eq!(holds, [false, false, true]);
    let room = stage.room_at(start.position).unwrap();
    assert_eq!((room.name, room.storey), ("mill", 2));
    for (state, has_floor) in [("shut", true), ("open", false)] {
        stage.set_switch("hatch", state).unwrap();
        assert_eq!(
            stage.terrain().cell(Cell::new(2, 3)).deck.is_some(),
            has_floor
        );
    }
    assert_eq!(digest_of_pictures(VERSION_3), 0x04BC_40B5);
}

#[test]
fn docks_baked_today_have_version_1s_pixels_heights_and_masks() {
    let stored = open(VERSION_1);
    let fresh = support::map_from_toml(include_str!("../fixtures/version-1.toml"));
    for dock in 0..4 {
        let views = [stored, fresh].map(|map| map.view(4 * dock).unwrap());
        let (origin, (width, height)) = (views[0].origin(), views[0].size());
        assert_eq!(
            (origin, (width, height)),
            (views[1].origin(), views[1].size())
        );
        for (n, state) in (0..(width * height) as i32).flat_map(|n| [(n, 0), (n, 1)]) {
            let at = ViewPos::new(origin.x + n % width as i32, origin.y + n / width as i32);
            let [old, new] = [(stored, views[0]), (fresh, views[1])].map(|(map, view)| {
                let scenery = map.first_state().with(0, state).at_phase(3 * state);
                let palette: &[u16] = map.header().palette.get(map.as_bytes()).unwrap();
                let colour = palette[usize::from(view.colour_at(at, &scenery))];
                (colour, view.height_at(at, &scenery), view.masks_at(at))
            });
            assert_eq!(old, new, "dock {dock}, {at:?}");
        }
    }
}
