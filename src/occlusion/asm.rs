//! The routines of `masks.s` and `cut.s`.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::cut::Columns;
use super::{Card, MaskPlace};
use crate::map::View;

core::arch::global_asm!(include_str!("cut.s"), include_str!("masks.s"), options(raw));

unsafe extern "C" {
    fn dimetric_find_mask(card: &Card, grid: *const u8, found: &mut MaskPlace, again: bool)
    -> bool;
    /// Returns bit 2 if not everything is hidden and from bit 3 the rows, or all ones if it gave up.
    pub(super) fn dimetric_trace(
        card: &Card,
        grid: *const u8,
        columns: &mut Columns,
        corner: i32,
    ) -> u32;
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
    // SAFETY: the routine checks each square against the grid's size, which `View::open` found the
    // buckets to cover, and each mask against their count.
    unsafe { dimetric_find_mask(card, (&raw const view.grid).cast(), found, again) }
}
