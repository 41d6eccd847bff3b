//! The console's unpacking of a band, which calls `unpack.s`.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::band::{Band, VideoTiles};
use super::set::Tiles;
use crate::kernel::Overlay;
use crate::map::format::{Group, TileNumber, TileRow, TileSet};
use core::mem::offset_of;

const WORDS: usize = 144;

assembly!(
    "unpack.s",
    UNPACK_BYTES = WORDS * 4,
    UNPACK_COLUMN = offset_of!(Job, column),
    UNPACK_END_COLUMN = offset_of!(Job, end_column),
    UNPACK_FIRST_COLUMN = offset_of!(Job, first_column),
    UNPACK_END_ROW = offset_of!(Job, end_row),
    UNPACK_ARRAYS = words_at!(Job: arrays.first_number, arrays.tiles, arrays.groups, arrays.blocks,
        arrays.own, arrays.common, arrays.last_own, arrays.last_common, arrays.is_long),
    UNPACK_IS_LONG = offset_of!(Job, arrays.is_long),
    UNPACK_QUADS = offset_of!(Job, arrays.quads),
    UNPACK_LAST_BLOCK = offset_of!(Job, arrays.last_block),
);

const _: () = {
    assert!(words_at!(Job: slots, row, column, rows, row_count, end_column, base, memory) == 0);
    assert!(words_at!(TileRow: first, start) == 0 && offset_of!(TileRow, count) == 2);
    assert!(words_at!(Group: own, own_before) == 0);
};

unsafe extern "C" {
    /// The routine, to be copied.
    safe static dimetric_unpack: [u32; WORDS];
}

/// A [`Band`], and how far the routine has come.
#[derive(Default)]
#[repr(C)]
struct Job {
    slots: usize,
    row: i32,
    column: i32,
    rows: usize,
    row_count: usize,
    end_column: i32,
    base: i32,
    memory: usize,
    first_column: i32,
    end_row: i32,
    arrays: Arrays,
}

/// A tile set.
#[derive(Default)]
#[repr(C)]
struct Arrays {
    first_number: u32,
    /// The tiles whose group has another after it. With no set open, there are none.
    tiles: usize,
    groups: usize,
    blocks: usize,
    own: usize,
    common: usize,
    /// The last entry of each of those at which a run may start.
    last_own: usize,
    last_common: usize,
    /// 1 if an own quad is two words, and 0 if it is short.
    is_long: usize,
    quads: usize,
    /// The last word at which a block may start, above 16 set bits.
    last_block: usize,
}

impl Arrays {
    /// `Tiles::open` has checked the arrays' lengths.
    fn new(set: usize, tiles: &Tiles) -> Self {
        let is_long = tiles.quad_length - 1;
        Self {
            first_number: TileNumber::new(set, 0).0,
            tiles: tiles.groups.len().saturating_sub(1).min(1 << 19) * 32,
            groups: tiles.groups.as_ptr().expose_provenance(),
            blocks: tiles.blocks.as_ptr().expose_provenance(),
            own: tiles.own.as_ptr().expose_provenance(),
            common: tiles.common.as_ptr().expose_provenance(),
            last_own: (tiles.own.len() >> is_long) - TileSet::PADDING,
            last_common: tiles.common.len() - TileSet::PADDING,
            is_long,
            quads: tiles.quads.as_ptr().expose_provenance(),
            last_block: (tiles.blocks.len() - 4) << 16 | 0xFFFF,
        }
    }
}

/// Keeps the routine, and the last tile set, from one band to the next.
pub(super) struct Unpacker {
    code: Overlay<WORDS>,
    job: Job,
    is_loaded: bool,
}

impl Unpacker {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            code: Overlay::EMPTY,
            job: Job::default(),
            is_loaded: false,
        }
    }

    /// `sets` and `blob` must be the same in every call.
    #[inline(always)]
    pub fn unpack(&mut self, sets: &[TileSet], blob: &[u8], band: &Band, memory: &mut VideoTiles) {
        if !(1..=TileSet::PADDING).contains(&band.columns.len()) {
            return;
        }
        if !core::mem::replace(&mut self.is_loaded, true) {
            self.code.load(&dimetric_unpack);
        }
        let job = &mut self.job;
        (job.rows, job.row_count) = (band.rows.as_ptr().expose_provenance(), band.rows.len());
        (job.first_column, job.end_column) = (band.columns.start, band.columns.end);
        (job.base, job.memory) = (band.base, memory.as_mut_ptr().expose_provenance());
        (job.row, job.end_row) = (band.first_row, band.first_row + band.slots.len() as i32);
        while let Some(slots @ [_, ..]) = band.slots.get((job.row - band.first_row) as usize..) {
            (job.slots, job.column) = (slots.as_ptr().expose_provenance(), job.first_column);
            // SAFETY: the routine writes only within rows of 32 slots, of which `memory` has 32. It
            // checks each row against their number, each tile against `tiles`, where each run starts
            // in the padded lists, and each block against `last_block`. Any byte names a quad.
            unsafe { self.code.call(job) };
            let Some(row) = band
                .rows
                .get(job.row as usize)
                .filter(|_| job.row < job.end_row)
            else {
                break;
            };
            let set = TileNumber(row.start).set();
            let is_open = job.arrays.tiles > 0 && TileNumber(job.arrays.first_number).set() == set;
            let tiles = sets.get(set).filter(|_| !is_open);
            match tiles.and_then(|set| Tiles::open(set, blob)) {
                Some(tiles) if tiles.groups.len() > 1 => job.arrays = Arrays::new(set, &tiles),
                // The row is damaged.
                _ => job.row += 1,
            }
        }
    }
}
