//! The routines of `masks.s`, `cut.s` and `packed.s`.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::card::Card;
use super::records::{Column, Columns};
use super::stencil::Stencil;
use crate::map::View;
use crate::map::format::{Mask, Packing, Relief, Split};
use crate::map::grid::Grid;
use crate::space::ViewPos;
use core::mem::offset_of;

assembly!(
    "cut.s",
    STENCIL_COLUMN = size_of::<Column>(),
    STENCIL_ROWS = words_at!(Stencil: corner, rows, columns) + 4,
    STENCIL_COLUMNS = offset_of!(Stencil, columns),
    TRACE_RELIEF = offset_of!(Grid, relief),
    TRACE_PATTERNS = offset_of!(Grid, patterns),
    TRACE_SPLITS = offset_of!(Grid, splits),
    TRACE_MOST_CODE = Relief::MAX_RANGE / 2,
);
assembly!(
    "masks.s",
    CARD_BOTTOM = offset_of!(Card, bottom),
    GRID_ORIGIN_Y = offset_of!(Grid, origin) + 4,
    GRID_COLUMNS = offset_of!(Grid, size),
    GRID_TILE_ROWS = offset_of!(Grid, size) + 4,
    GRID_BUCKETS = offset_of!(Grid, buckets),
    GRID_MASKS = offset_of!(Grid, masks),
    GRID_MASK_COUNT = offset_of!(Grid, mask_count),
    MASK_BYTES = size_of::<Mask>(),
    MASK_FRONT = offset_of!(Mask, front),
    MASK_SIDES = offset_of!(Mask, sides),
);
assembly!(
    "packed.s",
    GRID_PATTERNS = offset_of!(Grid, patterns),
    GRID_ROWS = words_at!(Grid: packed.rows, packed.row_count, packed.numbers, packed.number_count),
    GRID_NUMBERS = offset_of!(Grid, packed.numbers),
    GRID_COMMON = offset_of!(Grid, packed.common),
    GRID_STARTS = words_at!(Grid: packed.starts, packed.rare, packed.rare_count, packed.shapes,
        packed.shape_count),
    GRID_SHAPE_BITS = offset_of!(Grid, packed.shape_bits),
    GRID_COMMON_HEIGHTS = Packing::COMMON_HEIGHTS,
    GRID_LIVE = Relief::LIVE,
);

// What the routines load from the start of a struct with one instruction, or reach by a shift.
const _: () = {
    assert!(words_at!(Card: left, top, right, bottom, depth, floor) == 0);
    assert!(offset_of!(Grid, origin) == 0 && offset_of!(Grid, size) == 8);
    assert!(words_at!(Grid: relief, patterns, pattern_count, splits, split_count) == 16);
    assert!(
        size_of::<Split>() == 12 && offset_of!(Split, far) == 8 && offset_of!(Split, nearest) == 11
    );
    assert!(offset_of!(Split, near_height) == 9 && offset_of!(Stencil, corner) == 0);
    assert!(size_of::<Mask>() == 16 && offset_of!(Mask, area) == 0 && size_of::<Column>() == 80);
};

unsafe extern "C" {
    /// `size` is the picture's height in pixels above eight bits of its width.
    pub(super) fn dimetric_apply(
        picture: *const u32,
        out: *mut u32,
        stencil: &Stencil,
        size: usize,
    );
}

/// See the twin, `Card::mask_in_front`.
#[inline(always)]
pub(super) fn find_mask(card: &Card, view: &View) -> bool {
    // SAFETY: the routine checks each square against the grid's size, which `View::open` found the
    // buckets to cover, and each mask against their count.
    unsafe { (view.grid.find_mask)((&raw const *card).cast(), &view.grid) != 0 }
}

/// Returns bit 2 if not everything is hidden and from bit 3 the rows, or all ones if it gave up.
#[inline(always)]
pub(super) fn trace(card: &Card, grid: &Grid, columns: &mut Columns, corner: ViewPos) -> u32 {
    let (card, columns) = ((&raw const *card).cast(), (&raw mut *columns).cast());
    let corner = corner.x << 16 | corner.y & 0xFFFF;
    // SAFETY: the routine checks its tiles against the stencil and against the grid's size, which
    // its maker found the relief to have, and the number of each pattern and split against their count. For a
    // packed view it first checks each index against its array's length.
    unsafe { (grid.trace)(card, grid, columns, corner) }
}
