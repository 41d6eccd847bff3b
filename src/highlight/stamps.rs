//! The tiles that a dot is made of, for every place that it can have among them.
//!
//! A dot is 10×6 pixels and starts in an even column, so it always lies in two columns of tiles,
//! and in one or two rows. With mirror images, 28 tiles are enough for each colour.

use super::canvas::FIRST_TILE;
use super::paint::FIRST_INK;
use super::tiles::{BANK, FLIP_SHIFT, Tile};

/// `o` is the rim, and `#` the fill.
const DOT: [&[u8; 10]; 6] = [
    b"   oooo   ",
    b" oo####oo ",
    b"o########o",
    b"o########o",
    b" oo####oo ",
    b"   oooo   ",
];

pub(super) const IN_A_COLOUR: usize = 4 * 7;
/// The first is blank.
pub(super) const COUNT: usize = 1 + 4 * IN_A_COLOUR;

/// The stamps as they are, and then in each of a tile map's three flips.
pub(super) static STAMPS: [[Tile; COUNT]; 4] = {
    let (mut all, mut index) = ([[[0; 8]; COUNT]; 4], 0);
    while index < 4 * (COUNT - 1) {
        let (flips, number) = (index % 4, index / 4);
        let (colour, place) = (number / IN_A_COLOUR, number % IN_A_COLOUR);
        let (left, top) = (place as i32 % 4 * 2, place as i32 / 4 + 1);
        all[flips][1 + number] = tile(
            if flips & 1 == 0 { left } else { -2 - left },
            if flips & 2 == 0 { top } else { 2 - top },
            colour as u32,
        );
        index += 1;
    }
    all
};

/// The tile map's entries for a dot of the first colour, in reading order, or 0 where it has no
/// pixel. The dot's corner is at row `index / 4` and column `index % 4 * 2` of the first tile.
pub(super) static ENTRIES: [[u16; 4]; 32] = {
    let (mut all, mut index) = ([[0; 4]; 32], 0);
    while index < 4 * 32 {
        let (place, quarter) = (index as i32 / 4, index as i32 % 4);
        let (left, top) = (place % 4 * 2 - quarter % 2 * 8, place / 4 - quarter / 2 * 8);
        if !matches!(tile(left, top, 0), [0, 0, 0, 0, 0, 0, 0, 0]) {
            let flips = (left < 0) as u32 | ((top < 1) as u32) << 1;
            let left = if left < 0 { -2 - left } else { left };
            let top = if top < 1 { 2 - top } else { top };
            let number = FIRST_TILE as u32 + 1 + ((top - 1) * 4 + left / 2) as u32;
            all[index / 4][index % 4] = (BANK | flips << FLIP_SHIFT | number) as u16;
        }
        index += 1;
    }
    all
};

/// The tile in which a dot's top-left corner is at this pixel, which may be outside it.
const fn tile(left: i32, top: i32, colour: u32) -> Tile {
    let (mut rows, mut pixel) = ([0; 8], 0);
    while pixel < 60 {
        let (x, y) = (left + pixel as i32 % 10, top + pixel as i32 / 10);
        let letter = DOT[pixel / 10][pixel % 10];
        if letter != b' ' && x >= 0 && x < 8 && y >= 0 && y < 8 {
            rows[y as usize] |= (FIRST_INK + 2 * colour + (letter == b'#') as u32) << (4 * x);
        }
        pixel += 1;
    }
    rows
}
