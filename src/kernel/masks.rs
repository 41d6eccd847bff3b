//! The console's search for a mask in front of a card, which calls `masks.s`.
#![allow(unsafe_code, reason = "calls into assembly")]

use crate::map::View;
use crate::occlusion::{Card, MaskPlace};

core::arch::global_asm!(include_str!("masks.s"), options(raw));

unsafe extern "C" {
    fn dimetric_find_mask(card: &Card, grid: *const u8, found: &mut MaskPlace, again: bool)
    -> bool;
}

/// See the twin, `Card::find_mask_in_front`.
#[inline(always)]
pub(crate) fn find_mask(card: &Card, view: &View, found: &mut MaskPlace, again: bool) -> bool {
    // SAFETY: the routine checks each square against the grid's size, which `View::open` found the
    // buckets to cover, and each mask against their count.
    unsafe { dimetric_find_mask(card, (&raw const view.grid).cast(), found, again) }
}
