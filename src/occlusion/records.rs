//! The stencil's words, for the assembly and its twins alike.
//!
//! A word is four rows of eight pixels, as in [`TileBits`]. Columns are those of the view's tiles, but
//! rows are moved up to where the picture's start, so that the cut has only to shift sideways.

use crate::map::format::TileBits;

/// Words in a column: a 64 px picture straddles nine tiles, whose last rows spill into another word.
pub(crate) const COLUMN_WORDS: usize = 20;

pub(crate) type Column = [u32; COLUMN_WORDS];
pub(crate) type Columns = [Column; 9];

/// The first row of a word.
pub(super) const FIRST_ROW: u32 = 0x1111_1111;

/// Takes a column that has whole tiles in its words `tiles`, and moves their rows up by `offset & 3`,
/// but a word further on. What is left of the last goes in the word after them.
#[inline(always)]
pub(super) fn align(column: &mut [u32], tiles: core::ops::Range<usize>, offset: u32) {
    let (offset, mut carried) = (offset & 3, 0);
    let kept = FIRST_ROW * (15 >> offset);
    let Some([words @ .., last]) = column.get_mut(2 * tiles.start..2 * tiles.end + 1) else {
        return;
    };
    for word in words {
        let turned = word.rotate_right(offset);
        (*word, carried) = (carried | (turned & !kept).rotate_left(4), turned & kept);
    }
    *last = carried;
}

/// The bits of a tile's pixels for which `is_set(x, y)`.
#[inline(always)]
pub(super) fn bits_where(is_set: impl Fn(usize, usize) -> bool) -> TileBits {
    let mut bits = [0; 2];
    for n in 0..64 {
        let (x, y) = (n % 8, n / 8);
        bits[y / 4] |= u32::from(is_set(x, y)) << (4 * x + y % 4);
    }
    bits
}
