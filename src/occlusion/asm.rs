//! The routines of `masks.s`, `cut.s` and `packed.s`.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::cut::Columns;
use super::{Card, MaskPlace};
use crate::map::View;
use crate::map::format::{Packing, Relief};
use crate::map::grid::Grid;
use crate::space::ViewPos;
use core::mem::offset_of;

core::arch::global_asm!(include_str!("cut.s"), include_str!("masks.s"), options(raw));
core::arch::global_asm!(
    include_str!("packed.s"),
    PATTERNS = const offset_of!(Grid, patterns),
    PATTERN_COUNT = const offset_of!(Grid, pattern_count),
    ROWS = const offset_of!(Grid, packed.rows),
    NUMBERS = const offset_of!(Grid, packed.numbers),
    COMMON = const offset_of!(Grid, packed.common),
    STARTS = const offset_of!(Grid, packed.starts),
    SHAPE_BITS = const offset_of!(Grid, packed.shape_bits),
    COMMON_HEIGHTS = const Packing::COMMON_HEIGHTS,
    LIVE = const Relief::LIVE,
);

unsafe extern "C" {
    /// `shape` is the touched rows << 12 | tiles across << 8 | the stencil's shift in bits.
    pub(super) fn dimetric_apply(
        picture: *const u32,
        out: *mut u32,
        stencil: *const u32,
        shape: u32,
    );
}

/// See the twin, `Card::find_mask_in_front`.
#[inline(always)]
pub(super) fn find_mask(card: &Card, view: &View, found: &mut MaskPlace, again: bool) -> bool {
    let (card, found) = ((&raw const *card).cast(), (&raw mut *found).cast());
    // SAFETY: the routine checks each square against the grid's size, which `View::open` found the
    // buckets to cover, and each mask against their count.
    unsafe { (view.grid.find_mask)(card, &view.grid, found, again as i32) != 0 }
}

/// Returns bit 2 if not everything is hidden and from bit 3 the rows, or all ones if it gave up.
#[inline(always)]
pub(super) fn trace(card: &Card, view: &View, columns: &mut Columns, corner: ViewPos) -> u32 {
    let (card, columns) = ((&raw const *card).cast(), (&raw mut *columns).cast());
    let corner = corner.x << 16 | corner.y & 0xFFFF;
    // SAFETY: the routine checks its tiles against the stencil and against the grid's size, which
    // `View::open` found the relief to have, and each pattern's number against their count. For a
    // packed view it first checks each index against its array's length.
    unsafe { (view.grid.trace)(card, &view.grid, columns, corner) }
}
