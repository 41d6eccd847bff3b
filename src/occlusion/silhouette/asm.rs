//! The console's silhouette, which calls `fill.s`.
//!
//! The routine needs the speed of IWRAM, which is full. But the stack is there, and has room
//! during the cut, so the routine is copied to it.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::Shape;
use crate::kernel::{clear_words, copy_words};

const CODE_WORDS: usize = 116;
/// Words in a column of the grid: one for each four lines of the tallest picture, and a blank one.
const GRID_COLUMN: usize = 17;

assembly!(
    "fill.s",
    FILL_BYTES = CODE_WORDS * 4,
    FILL_GRID_COLUMN = GRID_COLUMN * 4,
    FILL_SECOND_PASS = words_at!(Job: above, out, outline, difference, columns_again, count),
);

const _: () = assert!(words_at!(Job: picture, grid, columns, halves, ones, steps) == 0);

unsafe extern "C" {
    safe static dimetric_fill: [u32; CODE_WORDS];
}

/// What the routine's two passes load into their registers.
#[repr(C)]
struct Job {
    picture: *const u32,
    /// The grid's word for the picture's top-left corner.
    grid: *mut u32,
    columns: usize,
    /// Half tiles in a column.
    halves: usize,
    ones: u32,
    /// The bytes from a tile's upper half to its lower, above those from there to the tile below.
    steps: usize,
    /// The word before `grid`.
    above: *mut u32,
    out: *mut u32,
    outline: i32,
    /// The inside's ink, less the outline's.
    difference: i32,
    columns_again: usize,
    /// One less than `halves` in the top byte, and bit 0 if all is hidden.
    count: usize,
}

/// Puts the code in `room`, and clears the grid after it. Returns `None` unless the picture is of
/// whole rows of tiles, within 64×64, and there is room.
#[inline(never)]
fn prepare(words: usize, across: usize, room: &mut [u32]) -> Option<Shape> {
    let (1 | 2 | 4 | 8) = across else { return None };
    let rows = words >> (3 + (across >> 1) - (across >> 3));
    if !(1..=8).contains(&rows) || rows * across * 8 != words {
        return None;
    }
    // The grid has a blank column on each side.
    let (code, grid) = room
        .get_mut(..CODE_WORDS + (across + 1) * GRID_COLUMN + 2 * rows + 1)?
        .split_at_mut(CODE_WORDS);
    copy_words(&dimetric_fill, code);
    clear_words(grid);
    Some(Shape {
        words,
        across,
        halves: 2 * rows,
    })
}

/// See the twin. It does nothing unless both pictures are one size, of whole rows of tiles, within 64×64.
/// `ready_for` must be `None` unless `room` is as the last call left it.
#[inline(always)]
pub(super) fn fill(
    picture: &[u32],
    across: usize,
    inks: u8,
    is_hidden: bool,
    out: &mut [u32],
    room: &mut [u32],
    ready_for: &mut Option<Shape>,
) {
    // The last picture of this shape has left the code there, and the grid's border blank.
    if !matches!(ready_for, Some(last) if last.words == picture.len() && last.across == across) {
        *ready_for = prepare(picture.len(), across, room);
    }
    let (Some(Shape { halves, .. }), true) = (*ready_for, out.len() == picture.len()) else {
        return;
    };
    let code = room.as_mut_ptr();
    let above = code.wrapping_add(CODE_WORDS + GRID_COLUMN);
    let job = Job {
        picture: picture.as_ptr(),
        grid: above.wrapping_add(1),
        columns: across,
        halves,
        ones: 0x1111_1111,
        steps: 16 << 16 | (32 * across - 16),
        above,
        out: out.as_mut_ptr(),
        outline: i32::from(inks >> 4),
        difference: i32::from(inks & 15) - i32::from(inks >> 4),
        columns_again: across,
        count: (halves - 1) << 24 | usize::from(is_hidden),
    };
    // SAFETY: `code` is a C function in ARM code that works at any address, and the console has no
    // cache to flush. It keeps within the pictures and the grid, whose sizes `prepare` has checked.
    unsafe {
        let routine: unsafe extern "C" fn(&Job) = core::mem::transmute(code);
        routine(&job);
    }
}
