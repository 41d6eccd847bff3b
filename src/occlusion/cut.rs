//! The pixel cut. The console runs `cut.s`; the host runs the readable twins here, and a ROM
//! test compares the two.

#[cfg(gba)]
use super::asm::{self, dimetric_apply};
use super::records::Columns;
use super::{Card, Stencil};
use crate::kernel::max;
use crate::map::View;
use crate::map::format::{Pattern, Relief, TileBits};
#[cfg(gba)]
use crate::map::grid::Grid;
use crate::space::ViewPos;

/// What a trace found.
#[derive(Clone, Copy)]
pub(crate) struct Traced {
    /// A bit for each half of a tile, from the stencil's top, in whose lines some of the card is hidden.
    pub rows: u32,
    /// No tile's lowest point leaves any of the card in sight.
    pub wholly_hidden: bool,
}

impl Traced {
    /// Notes the hidden pixels of the view's tile at this corner, which is in this row of the stencil.
    #[inline(always)]
    pub(super) fn note(&mut self, [upper, lower]: TileBits, card: &Card, at: ViewPos, row: usize) {
        let within = |x: i32| 4 * (x - at.x).clamp(0, 7);
        let under_card = u32::MAX << within(card.left) & u32::MAX >> (28 - within(card.right));
        let has_upper = upper & under_card != 0 && card.top < at.y + 4;
        let has_lower = lower & under_card != 0 && card.bottom >= at.y + 4;
        self.rows |= (u32::from(has_upper) | u32::from(has_lower) << 1) << (2 * row);
    }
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
pub(super) fn tile(view: &View, relief: Relief, card: &Card, top: i32) -> TileBits {
    const EACH_BYTE: u32 = 0x0101_0101;
    let (base, range) = (relief.base(), relief.code() as i32 * 2);
    if base > card.threshold(top) {
        return [!0; 2];
    }
    if range > Relief::MAX_RANGE as i32 {
        let half = |half: usize| view.patterns.get(relief.index() + half);
        return [0, 1].map(|n| half(n).map_or(0, |it| tall_half(it, card, top + 4 * n as i32)));
    }
    if base + range <= card.threshold(top + 7) {
        return [0; 2];
    }
    let split = view.splits.get(relief.index()).filter(|_| range != 0);
    let (floor, depth) = (card.floor - base, card.depth - 1 - top - base);
    if let Some(bits) = split.and_then(|split| split.beyond(floor, depth)) {
        return bits;
    }
    let pattern = view.patterns.get(relief.index()).filter(|_| range != 0);
    let mut bits = [0; 2];
    for (y, [even, odd]) in pattern.unwrap_or(&[0; 16]).as_chunks().0.iter().enumerate() {
        // The threshold is within 7 of the tile's range, so no byte of the sum overflows, and
        // its top bit says "higher".
        let bias =
            (max(127 - (card.threshold(top + y as i32) - base), 0) as u32).wrapping_mul(EACH_BYTE);
        let higher = |heights: &u32| heights.wrapping_add(bias) >> 7 & EACH_BYTE;
        bits[y / 4] |= (higher(even) | higher(odd) << 4) << (y % 4);
    }
    bits
}

/// The hidden pixels in four rows of a tall tile, whose heights come two to a word.
#[inline(never)]
fn tall_half(heights: &Pattern, card: &Card, top: i32) -> u32 {
    const EACH_HALF: u32 = 0x0001_0001;
    let mut bits = 0;
    for (y, [a, b, c, d]) in heights.as_chunks().0.iter().enumerate() {
        // The top bit of each half of the sum says "higher".
        let bias = max(0x7FFF - card.threshold(top + y as i32), 0) as u32 * EACH_HALF;
        let higher = |pair: &u32| pair.wrapping_add(bias) >> 15 & EACH_HALF;
        let nibbles = |four: u32| (four | four >> 12) & 0x1111;
        let left = nibbles(higher(a) | higher(b) << 8);
        bits |= (left | nibbles(higher(c) | higher(d) << 8) << 16) << y;
    }
    bits
}

/// The stencil under one row of one of a picture's tile columns, with four bits for each pixel.
#[cfg(not(gba))]
fn hidden_word(stencil: &Stencil, column: usize, row: usize) -> u32 {
    let [x, y] = stencil.offset();
    let word = |column: usize| u64::from(stencil.columns[column][1 + y as usize / 4 + row / 4]);
    let shifted = (word(column + 1) << 32 | word(column)) >> (4 * x + row as u32 % 4);
    (shifted as u32 & super::records::FIRST_ROW) * 15
}

/// Copies `picture`, `across` tiles wide, to `out` without the stencil's pixels. It does nothing
/// unless the two are one size, of whole rows of tiles, within 64×64.
#[inline(always)]
pub(super) fn apply(stencil: &Stencil, picture: &[u32], across: usize, out: &mut [u32]) {
    let (words, row) = (picture.len(), across.wrapping_mul(8));
    let whole_rows = across & across.wrapping_sub(1) == 0 && words & row.wrapping_sub(1) == 0;
    if across > 8 || !whole_rows || words == 0 || words > row * 8 || out.len() != words {
        return;
    }
    #[cfg(gba)]
    {
        let height = words >> ((across >> 1) - (across >> 3));
        // SAFETY: both slices have `words` words, in at most 8×8 whole tiles, and the stencil has
        // a spare column and spare rows for the offset.
        #[expect(unsafe_code)]
        unsafe {
            dimetric_apply(
                picture.as_ptr(),
                out.as_mut_ptr(),
                stencil,
                row | height << 8,
            );
        }
    }
    #[cfg(not(gba))]
    for (index, (pixels, word)) in picture.iter().zip(out).enumerate() {
        let y = index / row * 8 + index % 8;
        let touched = stencil.rows >> ((y as u32 + stencil.offset()[1]) / 4) & 1 != 0;
        *word = if touched {
            pixels & !hidden_word(stencil, index / 8 % across, y)
        } else {
            *pixels
        };
    }
}
