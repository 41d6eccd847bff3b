//! The pixel cut. The console runs `cut.s`; the host runs the readable twins here, and a ROM
//! test compares the two.

use super::max;
use crate::map::View;
use crate::map::format::{Pattern, Relief};
use crate::occlusion::Card;

/// Rows in a column of the stencil: a 64 px picture straddles nine tiles.
pub(crate) const STENCIL_ROWS: usize = 72;

/// A word for each row of each column of tiles, with all four bits set for a hidden pixel.
pub(crate) type Columns = [[u32; STENCIL_ROWS]; 9];

/// What a trace wrote.
pub(crate) struct Traced {
    /// Not zero if any pixel is hidden.
    pub(crate) any: u32,
    /// All ones if every pixel is.
    pub(crate) all: u32,
}

/// Fills the stencil's tiles under `card`, with `first_tile` of the view at the stencil's start.
///
/// Gives up, with `None`, on a tall or live tile and outside the view.
#[inline(always)]
pub(crate) fn trace(
    view: &View,
    card: &Card,
    first_tile: [i32; 2],
    columns: &mut Columns,
) -> Option<Traced> {
    let (left, top) = (
        (card.left - view.origin.x) >> 3,
        (card.top - view.origin.y) >> 3,
    );
    let (right, bottom) = (
        (card.right - view.origin.x) >> 3,
        (card.bottom - view.origin.y) >> 3,
    );
    let (column, row) = (
        (card.left >> 3) - first_tile[0],
        (card.top >> 3) - first_tile[1],
    );
    let (across, down) = (right - left + 1, bottom - top + 1);
    let room = (9 - column - across)
        | (9 - row - down)
        | (view.columns - 1 - right)
        | (view.rows - 1 - bottom);
    if (left | top | column | row | (across - 1) | (down - 1) | room) < 0 {
        return None;
    }
    let first = (top * view.columns + left) as usize;

    #[cfg(gba)]
    {
        let job = TraceJob {
            relief: view.relief.as_ptr().wrapping_add(first),
            out: (&raw mut *columns)
                .cast::<u32>()
                .wrapping_add(column as usize * STENCIL_ROWS + row as usize * 8),
            on_card: card.depth - 1 - (card.top & !7),
            floor: card.floor,
            down,
            across,
            stride: view.columns * 4,
            patterns: view.patterns.as_ptr(),
            pattern_count: view.patterns.len(),
        };
        // SAFETY: the tiles are inside both the stencil and the relief, which `View::open` found
        // to have `columns × rows` entries. The routine checks each pattern's number itself.
        #[expect(unsafe_code)]
        let seen = unsafe { dimetric_trace(&job) };
        if seen & 4 != 0 {
            None
        } else {
            Some(Traced {
                any: seen & 1,
                all: if seen & 2 == 0 { !0 } else { 0 },
            })
        }
    }
    #[cfg(not(gba))]
    {
        let mut traced = Traced { any: 0, all: !0 };
        for (x, y) in (0..across).flat_map(|x| (0..down).map(move |y| (x, y))) {
            let relief = view.relief[first + (y * view.columns + x) as usize];
            let words = tile(view.patterns, relief, card, (card.top & !7) + y * 8)?;
            columns[(column + x) as usize][(row + y) as usize * 8..][..8].copy_from_slice(&words);
            traced.any |= words.iter().fold(0, |any, word| any | word);
            // Like the assembly, count a tile as wholly hidden only when its range says so.
            if relief.base() <= card.threshold((card.top & !7) + y * 8) {
                traced.all = 0;
            }
        }
        Some(traced)
    }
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
pub(crate) fn hidden_word(columns: &Columns, offset: [u32; 2], column: usize, row: usize) -> u32 {
    let word = |column: usize| {
        let word = columns
            .get(column)
            .and_then(|rows| rows.get(row + offset[1] as usize));
        u64::from(word.copied().unwrap_or(0))
    };
    ((word(column + 1) << 32 | word(column)) >> (offset[0] * 4)) as u32
}

/// Copies `picture`, `across` tiles wide, to `out` without the stencil's pixels.
/// It does nothing unless the two are one size, of whole rows of tiles, within 64×64.
#[inline(always)]
pub(crate) fn apply(
    columns: &Columns,
    offset: [u32; 2],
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
        let shape = (words as u32) << 16 | (across as u32) << 8 | (offset[0] & 7) << 2;
        // SAFETY: both slices have `words` words, in at most 8×8 whole tiles, and the stencil has
        // a spare column and eight spare rows for the offset.
        #[expect(unsafe_code)]
        unsafe {
            dimetric_apply(picture.as_ptr(), out.as_mut_ptr(), stencil, shape);
        }
    }
    #[cfg(not(gba))]
    for (index, (pixels, word)) in picture.iter().zip(out).enumerate() {
        *word = pixels
            & !hidden_word(
                columns,
                offset,
                index / 8 % across,
                index / row * 8 + index % 8,
            );
    }
}

/// The arguments of `dimetric_trace`, in the order in which it loads them.
#[cfg(gba)]
#[repr(C)]
struct TraceJob {
    relief: *const Relief,
    out: *mut u32,
    /// The card's own height in the first row of the first tile.
    on_card: i32,
    floor: i32,
    down: i32,
    across: i32,
    /// Bytes in a row of the relief.
    stride: i32,
    patterns: *const Pattern,
    pattern_count: usize,
}

#[cfg(gba)]
#[expect(unsafe_code)]
mod assembly {
    core::arch::global_asm!(include_str!("cut.s"), options(raw));

    unsafe extern "C" {
        /// Returns bit 0 if anything is hidden, bit 1 if not everything is, and bit 2 if it gave up.
        pub(super) fn dimetric_trace(job: &super::TraceJob) -> u32;
        /// `shape` is words << 16 | tiles across << 8 | the stencil's shift in bits.
        pub(super) fn dimetric_apply(
            picture: *const u32,
            out: *mut u32,
            stencil: *const u32,
            shape: u32,
        );
    }
}
#[cfg(gba)]
use assembly::{dimetric_apply, dimetric_trace};
