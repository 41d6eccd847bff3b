//! The parts of a map that do not depend on the camera.

use crate::{YARD, bake, flat, scene};
use dimetric::internal::format::{Switch, SwitchState};
use dimetric::internal::prelude::*;
use dimetric::map::Value;
use dimetric::space::{Cell, WorldPos};
use dimetric::terrain::{Ramp, Side, Terrain};

#[test]
fn markers_regions_and_switches_arrive() {
    let map = bake(&scene(YARD), 0).leak();
    assert_eq!(
        (map.name(), map.size(), map.header().phase_ticks),
        ("yard", (6, 5), 9)
    );
    let start = map.marker("start").unwrap();
    assert_eq!(start.position, WorldPos::new(44, 56, 6));
    assert_eq!(
        Vec::from_iter(start.properties.iter()),
        [
            ("gold", Value::Integer(-7)),
            ("hidden", Value::Boolean(true)),
            ("says", Value::Text("héllo"))
        ]
    );
    let pond = map.region("pond").unwrap();
    assert_eq!((pond.first, pond.last), (Cell::new(4, 2), Cell::new(5, 4)));

    let blob = map.as_bytes();
    let gate = map.header().switches.get::<Switch>(blob).unwrap()[0];
    let open = gate.states.get::<SwitchState>(blob).unwrap()[1];
    assert_eq!(
        (gate.name.text(blob), open.name.text(blob)),
        (Some("gate"), Some("open"))
    );
    assert_eq!(open.blocks.get::<[u16; 2]>(blob).unwrap(), [[2, 4]]);
}

#[test]
fn the_terrain_arrives() {
    let map = bake(&scene(YARD), 0).leak();
    let mut buffer = vec![0; Terrain::words(6, 5)];
    let terrain = Terrain::new(map.terrain().unwrap(), &mut buffer).unwrap();
    let cell = |x, y| terrain.cell(Cell::new(x, y));
    let ground = |x, y| cell(x, y).ground.unwrap();
    assert_eq!(
        [ground(0, 0).z, ground(5, 0).z, ground(4, 2).z],
        [42, 18, 0]
    );
    assert!(cell(1, 4).ground.is_none() && cell(4, 2).water && ground(5, 3).blocked);
    assert_eq!(
        ground(1, 3).ramp,
        Some(Ramp {
            uphill: Side::West,
            rise: 12
        })
    );
    assert_eq!(ground(3, 3).fences, [false, false, true, false]);
    let deck = cell(1, 0).deck.unwrap();
    assert_eq!((deck.surface.z, deck.underside), (42, 38));
    assert_eq!(
        (cell(3, 4).tags, cell(2, 4).tags),
        (map.tag("ice").unwrap(), 0)
    );
}

#[test]
fn the_sky_runs_from_top_to_bottom_unless_it_is_plain() {
    let map = bake(&scene(YARD), 0).leak();
    let sky: &[u16] = map.header().sky.get(map.as_bytes()).unwrap();
    assert!(sky.is_sorted() && (sky[0], sky[159]) == (0x7C00, 0x7FFF));

    let map = bake(
        &scene(&format!("sky = ['#f80000', '#f80000']\n{}", flat(1))),
        0,
    )
    .leak();
    let palette: &[u16] = map.header().palette.get(map.as_bytes()).unwrap();
    assert_eq!((map.header().sky.count, palette[0]), (0, 31));
}
