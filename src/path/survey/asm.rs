//! The survey's loops on the console. Their readable twins are in `rows.rs`, and a ROM test compares
//! the two.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::{MAX_CELLS, Plain, Row};

assembly!("survey.s", SURVEY_ROW_BYTES = size_of::<Row>());

// `survey.s` loads and stores each of these whole.
const _: () = {
    assert!(words_at!(ReadJob: rows, cells, quarters, count) == 0);
    assert!(
        words_at!(Row: no_east, no_west, no_south, no_north, special) == 8
            && size_of::<Row>() == 28
    );
    assert!(words_at!(Plain: stride, columns, first_column, barred_by) == 0);
    assert!(core::mem::offset_of!(Plain, drop) == 14 && core::mem::offset_of!(Plain, climb) == 15);
};

unsafe extern "C" {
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
