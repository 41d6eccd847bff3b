//! The pathfinder's loops on the console. Their readable twins are `window/expand.rs` and
//! `survey/rows.rs`, and a ROM test compares the two.
#![expect(unsafe_code, reason = "calls into assembly")]

use core::ffi::c_void;

use super::survey::{MAX_CELLS, Plain, Row};
use super::window::{Stop, Window};

core::arch::global_asm!(
    include_str!("search.s"),
    include_str!("survey.s"),
    options(raw)
);

unsafe extern "C" {
    /// Returns a bit for each tile that it lacks, or else 0 with the reason in `stop`.
    fn dimetric_expand(window: *mut c_void, budget: &mut i32, stop: &mut u32) -> u32;
    /// Returns the bits of the cells with details, of all rows together.
    fn dimetric_read_rows(job: &ReadJob, plain: &Plain) -> u32;
    fn dimetric_write_nodes(rows: &[Row; MAX_CELLS], size: usize, nodes: *mut u16);
}

#[repr(C)]
struct ReadJob {
    rows: *mut Row,
    cells: *const u16,
    /// Null if no sub-cell is blocked.
    quarters: *const u8,
    count: usize,
}

#[inline(always)]
pub(super) fn expand(window: &mut Window, budget: &mut i32) -> Stop {
    let mut stop = 0;
    // SAFETY: `Window` asserts the layout that the routine knows. It follows only the exits of
    // surveyed nodes, and a survey makes everything outside the window solid.
    let missing = unsafe { dimetric_expand((&raw mut *window).cast(), budget, &mut stop) };
    match (missing, stop) {
        (1.., _) => Stop::NeedsTile(missing.trailing_zeros() as u8),
        (_, 0) => Stop::OutOfBudget,
        (_, 1) => Stop::Overflowed,
        (_, 2) => Stop::AtGoal,
        _ => Stop::Exhausted,
    }
}

#[inline(always)]
pub(super) fn read_plain(rows: &mut [Row], cells: &[u16], quarters: &[u8], plain: &Plain) -> bool {
    assert!(
        !rows.is_empty() && plain.columns != 0 && plain.first_column + plain.columns <= MAX_CELLS
    );
    let read = (rows.len() - 1) * plain.stride + plain.columns;
    let job = ReadJob {
        count: rows.len(),
        rows: rows.as_mut_ptr(),
        cells: cells[..read].as_ptr(),
        quarters: quarters
            .get(..read)
            .map_or(core::ptr::null(), <[u8]>::as_ptr),
    };
    // SAFETY: it reads the first `read` cells and quarters, and writes `count` rows.
    unsafe { dimetric_read_rows(&job, plain) != 0 }
}

#[inline(always)]
pub(super) fn write_nodes(rows: &[Row; MAX_CELLS], size: usize, nodes: &mut [u16]) {
    assert!((1..=6).contains(&size) && nodes.len() >= 15 * 64 + 16);
    // SAFETY: a block of up to 6 stays within the rows, and it writes 16 nodes in each of 16 rows.
    unsafe { dimetric_write_nodes(rows, size, nodes.as_mut_ptr()) }
}
