//! What ramps, bridges, fences and solids do to the walk grid, and how scenery falls into pieces.

use dimetric::space::Cell;
use dimetric::terrain::{Ramp, Side};
use dimetric_bake::internal::scene::{Floor, Scene};

use crate::{level, scene};

fn ground(scene: &Scene, x: i32, y: i32) -> Floor {
    scene.grid.get(x, y).unwrap().ground.unwrap()
}

/// A row of text for each y, with `#` where the ground is blocked.
fn blocked(scene: &Scene) -> Vec<String> {
    let mark = |cell: &dimetric_bake::internal::scene::WalkCell| match cell.ground.unwrap().blocked
    {
        true => '#',
        false => '.',
    };
    let rows = scene.grid.cells().chunks(scene.grid.width());
    rows.map(|row| row.iter().map(mark).collect()).collect()
}

#[test]
fn a_long_ramp_climbs_to_the_next_cell_in_every_direction() {
    for (up, heights, size, [low, high]) in [
        (Side::East, "1 1 4", [2, 1], [[0, 0], [1, 0]]),
        (Side::West, "4 1 1", [2, 1], [[2, 0], [1, 0]]),
        (Side::South, "1\\n1\\n4", [1, 2], [[0, 0], [0, 1]]),
        (Side::North, "4\\n1\\n1", [1, 2], [[0, 2], [0, 1]]),
    ] {
        let (at, name) = (low.min(high), format!("{up:?}").to_lowercase());
        let scene = scene(&format!(
            "grid.heights = \"{heights}\"\nramp = [{{ at = {at:?}, size = {size:?}, up = '{name}' }}]"
        ));
        for ([x, y], z) in [(low, 6), (high, 15)] {
            let floor = ground(&scene, x, y);
            assert_eq!(
                (floor.z, floor.ramp),
                (
                    z,
                    Some(Ramp {
                        uphill: up,
                        rise: 9
                    })
                )
            );
        }
    }
}

#[test]
fn a_bridge_blocks_only_ground_without_headroom_and_may_span_a_gap() {
    let scene = scene(
        "step = 1\ngrid.heights = '12 13 . 0'\nbridge = [{ at = [0, 0], size = [3, 1], height = 40 }]",
    );
    assert!(!ground(&scene, 0, 0).blocked && ground(&scene, 1, 0).blocked);
    let gap = scene.grid.get(2, 0).unwrap();
    let deck = gap.deck.unwrap();
    assert_eq!((gap.ground, deck.floor.z, deck.underside), (None, 40, 36));
}

#[test]
fn fences_mark_the_edges_that_they_run_along_on_their_own_level() {
    let scene = scene(&format!(
        "fence = [{{ from = [2, 1], to = [0, 1] }}, {{ from = [0, 0], to = [0, 3] }},
                  {{ from = [2, 2], to = [2, 3], deck = true }}]
         bridge = [{{ at = [1, 2], size = [2, 1], height = 9 }}]\n{}",
        level(3, 3, 1)
    ));
    for (index, cell) in scene.grid.cells().iter().enumerate() {
        let ground = cell.ground.unwrap();
        assert_eq!((ground.fence_x, ground.fence_y), (false, index < 2));
        assert_eq!(cell.deck.is_some_and(|it| it.floor.fence_x), index == 7);
    }
}

#[test]
fn solids_block_what_they_stand_in_but_not_what_they_overhang() {
    let scene = scene(&format!(
        "solid = [{{ name = 'hut', shape = 'box', at = [0.9, 0], size = [2.2, 2], height = 30 }},
                  {{ shape = 'gable', on = 'hut', height = 9, overhang = 0.5 }},
                  {{ shape = 'box', at = [0.5, 3], size = [0.02, 1], height = 9 }}]
         prop = [{{ kind = 'tree', at = [4, 3] }}]\n{}",
        level(6, 5, 1)
    ));
    assert_eq!(
        blocked(&scene),
        [".##...", ".##...", "......", "#...#.", "......"]
    );
}

#[test]
fn tops_become_floors_ramps_and_decks() {
    let scene = scene(&format!(
        "solid = [{{ shape = 'dome', at = [0, 0], height = 7, taper = 0.6, walk = 'top' }},
                  {{ shape = 'shed', at = [1, 0], size = [2, 1], height = 10, up = 'east', walk = 'top' }},
                  {{ shape = 'box', at = [3, 0], z = 30, height = 3, walk = 'top' }}]
         marker = [{{ name = 'on the mound', at = [0, 0] }}]\n{}",
        level(4, 1, 1)
    ));
    assert_eq!(blocked(&scene), ["...."]);
    assert!((0..4).map(|x| ground(&scene, x, 0).z).eq([13, 6, 11, 6]));
    let up = Side::East;
    assert_eq!(
        ground(&scene, 2, 0).ramp,
        Some(Ramp {
            uphill: up,
            rise: 5
        })
    );
    assert_eq!(scene.grid.get(3, 0).unwrap().deck.unwrap().floor.z, 33);
    assert_eq!(scene.markers[0].position.z, 13.0);
}

#[test]
fn a_switch_blocks_cells_only_in_its_own_state() {
    let scene = scene(&format!(
        "switch = [{{ name = 'gate', states = ['shut', 'open'], blocks.open = [[0, 0]] }}]
         prop = [{{ kind = 'crate', at = [1, 0], switch = 'gate', state = 'shut' }}]\n{}",
        level(2, 1, 1)
    ));
    assert_eq!(blocked(&scene), [".."]);
    let states = &scene.switches[0].states;
    assert_eq!(states[0].blocks, [Cell::new(1, 0)]);
    assert_eq!(states[1].blocks, [Cell::new(0, 0)]);
}

#[test]
fn a_turned_prop_turns_clockwise_about_its_cell() {
    let scene = scene(&format!(
        "props.arm = [{{ shape = 'box', at = [0, 0], size = [2, 1], height = 9 }}]
         prop = [{{ kind = 'arm', at = [1, 1], turn = 1 }}]\n{}",
        level(3, 3, 1)
    ));
    assert_eq!(blocked(&scene), ["...", ".#.", ".#."]);
}

#[test]
fn pieces_hold_their_faces_and_are_never_longer_than_eight_cells() {
    let scene = scene(&format!(
        "solid = [{{ shape = 'gable', at = [0.5, 1], size = [19, 9], height = 30 }}]
         fence = [{{ from = [0, 11], to = [20, 11] }}]
         prop = [{{ kind = 'tree', at = [3, 14] }}]\n{}",
        level(20, 16, 1)
    ));
    for face in &scene.faces {
        let piece = &scene.pieces[face.piece];
        assert!((piece.max - piece.min).truncate().max_element() <= 128.001);
        assert!(
            face.positions()
                .all(|at| at.clamp(piece.min, piece.max) == at)
        );
    }
    let count = |name: &str| scene.pieces.iter().filter(|it| it.name == name).count();
    assert_eq!((count("ground"), count("tree")), (6, 2));
}
