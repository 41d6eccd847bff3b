//! The box sorter's workload: 56 crates in piles of one to three on 9×9 cells, and 8 that go up and
//! down the aisles between them.

use dimetric::boxes::{Bounds, Sorter};
use dimetric::space::{WorldPos, WorldVec};

pub const BOXES: usize = 64;
/// The first boxes move, a unit in every frame.
pub const MOVING: usize = 8;
pub const FRAMES: i32 = 256;
/// The frames of four quarter turns, and a few in which the order catches up.
pub const CIRCLE_FRAMES: i32 = 4 * 24 + 12;

pub fn bounds(number: usize, frame: i32) -> Bounds {
    let number = number as i32;
    let corner = if let still @ 0.. = number - MOVING as i32 {
        // Five rows of six piles; then a second layer on 20 of them, and a third on 6.
        let (pile, layer) = match still {
            ..30 => (still, 0),
            30..50 => (still - 30, 1),
            _ => (still - 50, 2),
        };
        let place = pile * 7 % 30;
        WorldPos::new(place % 6 * 25, place / 6 * 32, layer * 16)
    } else {
        // Two to an aisle, one in each half.
        let along = ((frame + number * 13) % 112 - 56).abs();
        WorldPos::new(number % 2 * 72 + along, number / 2 * 32 + 16, 0)
    };
    Bounds::new(corner, WorldVec::new(16, 16, 16))
}

/// A number that stands for the order.
pub fn digest(sorter: &Sorter) -> u32 {
    sorter.order().fold(0, |digest, id| {
        digest.wrapping_mul(131).wrapping_add(id.index() as u32)
    })
}
