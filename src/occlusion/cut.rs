//! The pixel cut. The console runs `cut.s`; the host runs the readable twins here, and a ROM
//! test compares the two.

use super::Card;
#[cfg(gba)]
use super::asm::{self, dimetric_apply};
use super::records::Columns;
use crate::kernel::max;
use crate::map::View;
use crate::map::format::{Pattern, Relief};
#[cfg(gba)]
use crate::map::grid::Grid;
use crate::space::ViewPos;

/// What a trace found.
#[derive(Clone, Copy)]
pub(crate) struct Traced {
    /// A bit for each four lines of the stencil in which something is hidden.
    pub rows: u32,
    /// No tile's lowest point leaves any of the card in sight.
    pub wholly_hidden: bool,
}

/// Fills the stencil's tiles under `card`. The stencil starts at the tile that holds `corner`.
///
/// Gives up, with `None`, on a tall or live tile, and outside the view or the stencil.
#[cfg(gba)]
#[inline(always)]
pub(crate) fn trace(
    view: &View,
    card: &Card,
    corner: ViewPos,
    columns: &mut Columns,
) -> Option<Traced> {
    trace_in(&view.grid, card, corner, columns)
}

/// The same in any grid.
#[cfg(gba)]
#[inline(always)]
pub(super) fn trace_in(
    grid: &Grid,
    card: &Card,
    corner: ViewPos,
    columns: &mut Columns,
) -> Option<Traced> {
    let seen = asm::trace(card, grid, columns, corner);
    if seen == u32::MAX {
        None
    } else {
        Some(Traced {
            rows: seen >> 3,
            wholly_hidden: seen & 4 == 0,
        })
    }
}

/// The readable twin is the general routine, which never gives up.
#[cfg(not(gba))]
pub(crate) fn trace(_: &View, _: &Card, _: ViewPos, _: &mut Columns) -> Option<Traced> {
    None
}

/// The hidden pixels of one tile whose first row is view row `top`.
pub(crate) fn tile(
    patterns: &[Pattern],
    relief: Relief,
    card: &Card,
    top: i32,
) -> Option<[u32; 8]> {
    const EACH_BYTE: u32 = 0x0101_0101;
    let (base, range) = (relief.base(), relief.code() as i32 * 2);
    if range > Relief::MAX_RANGE as i32 {
        return None;
    }
    if base + range <= card.threshold(top + 7) {
        return Some([0; 8]);
    }
    if base > card.threshold(top) {
        return Some([!0; 8]);
    }
    let pattern = if range == 0 {
        &[0; 16]
    } else {
        patterns.get(relief.index())?
    };
    Some(core::array::from_fn(|y| {
        // The threshold is within 7 of the tile's range, so no byte of the sum overflows, and
        // its top bit says "higher".
        let bias =
            (max(127 - (card.threshold(top + y as i32) - base), 0) as u32).wrapping_mul(EACH_BYTE);
        let higher = |heights: u32| heights.wrapping_add(bias) >> 7 & EACH_BYTE;
        (higher(pattern[y * 2]) | higher(pattern[y * 2 + 1]) << 4) * 15
    }))
}

/// The stencil under one row of one of a picture's tile columns.
#[cfg(not(gba))]
fn hidden_word(columns: &Columns, offset: [u32; 2], column: usize, row: usize) -> u32 {
    let word = |column: usize| {
        let word = columns
            .get(column)
            .and_then(|rows| rows.get(row + offset[1] as usize));
        u64::from(word.copied().unwrap_or(0))
    };
    ((word(column + 1) << 32 | word(column)) >> (offset[0] * 4)) as u32
}

/// Copies `picture`, `across` tiles wide, to `out` without the stencil's pixels.
/// `rows` is as in [`Traced`]. It does nothing unless the two are one size, of whole rows of tiles, within 64×64.
#[inline(always)]
pub(crate) fn apply(
    columns: &Columns,
    offset: [u32; 2],
    rows: u32,
    picture: &[u32],
    across: usize,
    out: &mut [u32],
) {
    let (words, row) = (picture.len(), across.wrapping_mul(8));
    let whole_rows = across & across.wrapping_sub(1) == 0 && words & row.wrapping_sub(1) == 0;
    if across > 8 || !whole_rows || words == 0 || words > row * 8 || out.len() != words {
        return;
    }
    #[cfg(gba)]
    {
        let stencil = (&raw const *columns)
            .cast::<u32>()
            .wrapping_add(offset[1] as usize & 7);
        // Four lines of the picture may straddle two fours of the stencil. A last bit marks the end.
        let end = 1 << (words >> (2 + (across >> 1) - (across >> 3)));
        let straddled = rows | if offset[1] & 3 == 0 { 0 } else { rows >> 1 };
        let touched = straddled >> (offset[1] >> 2 & 1) & (end - 1) | end;
        let shape = touched << 12 | (across as u32) << 8 | (offset[0] & 7) << 2;
        // SAFETY: both slices have `words` words, in at most 8×8 whole tiles, and the stencil has
        // a spare column and eight spare rows for the offset.
        #[expect(unsafe_code)]
        unsafe {
            dimetric_apply(picture.as_ptr(), out.as_mut_ptr(), stencil, shape);
        }
    }
    #[cfg(not(gba))]
    for (index, (pixels, word)) in picture.iter().zip(out).enumerate() {
        let y = index / row * 8 + index % 8;
        let touched = rows >> ((y as u32 + offset[1]) / 4) & 1 != 0;
        *word = if touched {
            pixels & !hidden_word(columns, offset, index / 8 % across, y)
        } else {
            *pixels
        };
    }
}
