//! Maps of every format version, as they were baked at the time. Each must open whole for ever:
//! add a fixture for a new version, and change neither the old ones nor what is expected of them.

use super::{RED, Set, count, support};
use dimetric::map::Value;
use dimetric::space::{Cell, Dock, Turn, WorldPos};
use dimetric::terrain::{Ramp, Side};
use dimetric::{Event, Map};

const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.dmap");
const VERSION_1_DOCKS: &[u8] = include_bytes!("../fixtures/version-1-docks.dmap");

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
fn version_1_keeps_its_places_and_its_terrain() {
    for map in [VERSION_1, VERSION_1_DOCKS].map(open) {
        assert_eq!((map.name(), map.size()), ("version-1", (4, 3)));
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
fn version_1_keeps_its_switch() {
    for map in [VERSION_1, VERSION_1_DOCKS].map(open) {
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
#[test]
fn version_1_keeps_its_pictures() {
    let digests = [VERSION_1, VERSION_1_DOCKS].map(|stored| {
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
            while !matches!(set.stage.next_event(), Some(Event::Turned(_))) {
                let before = set.stage.to_screen(WorldPos::new(500, 0, 0));
                set.stage.tick();
                if set.stage.to_screen(WorldPos::new(500, 0, 0)) != before && set.stage.is_turning()
                {
                    absorb(&mut digest, &mut set);
                }
            }
        }
        for dock in Dock::ALL {
            absorb(&mut digest, &mut seen_from(dock));
        }
        digest
    });
    assert_eq!(digests, [0x0896_ADB0, 0x9781_2E0D]);
}
