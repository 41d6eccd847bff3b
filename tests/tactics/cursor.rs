//! The cell cursor.

use crate::ground::Ground;
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Projection};
use dimetric::tactics::{Board, Cursor, Obstacles, Spot};
use dimetric::terrain::{Deck, Surface};

#[test]
fn the_pad_moves_it_the_same_way_on_screen_from_every_dock() {
    let terrain = Ground::of(&[[1; 3]; 3]).terrain();
    let board = Board::new(&terrain, Obstacles::default());
    for dock in Dock::ALL {
        for (pad, pixels) in [
            ((0, -1), (16, -8)),
            ((1, 0), (16, 8)),
            ((0, 1), (-16, 8)),
            ((-5, 0), (-16, -8)),
            ((1, 1), (0, 16)),
        ] {
            let mut cursor = Cursor::new(Spot::ground(1, 1));
            let drawn = |cursor: &Cursor| {
                Projection::dock(dock).project(board.position(cursor.spot()).unwrap())
            };
            let before = drawn(&cursor);
            assert!(!cursor.step(&board, (0, 0), dock) && cursor.step(&board, pad, dock));
            assert!(!cursor.step(&board, pad, dock), "it left the map");
            assert_eq!(
                (drawn(&cursor).x - before.x, drawn(&cursor).y - before.y),
                pixels
            );
        }
    }
}

#[test]
fn it_jumps_holes_and_keeps_its_level_at_a_bridge() {
    let mut ground = Ground::of(&[[6, 0, 1, 1, 1, 0]]);
    for x in [2, 3, 4] {
        ground.at(x, 0).deck = Some(Deck {
            surface: Surface::flat(36),
            underside: 32,
        });
    }
    ground.at(4, 0).water = true;
    let terrain = ground.terrain();
    let board = Board::new(&terrain, Obstacles::default());
    let mut cursor = Cursor::new(Spot::ground(0, 0));
    let east = |cursor: &mut Cursor| {
        cursor
            .step(&board, (1, 0), Dock::new(0))
            .then(|| cursor.spot())
    };
    assert!(!cursor.switch_level(&board));
    assert_eq!(east(&mut cursor), Some(Spot::deck(2, 0)));
    assert!(cursor.switch_level(&board));
    assert_eq!(east(&mut cursor), Some(Spot::ground(3, 0)));
    assert_eq!(east(&mut cursor), Some(Spot::deck(4, 0)));
    assert_eq!(east(&mut cursor), None);
}
