//! A rectangle of a view's tiles, and the slots of video memory that it is to go to.

use crate::map::format::{Tile, TileRow};
use core::ops::Range;

/// All 64 KB of background memory.
pub(crate) type VideoTiles = [Tile; 1024];

pub(crate) struct Band<'a> {
    /// The view's rows, which the band may lie partly outside.
    pub rows: &'a [TileRow],
    pub first_row: i32,
    /// For each of the band's rows, the first of its 32 slots: a multiple of 32.
    pub slots: &'a [u16],
    /// At least one, and at most 31.
    pub columns: Range<i32>,
    /// This column, and every 32nd from it, goes to a row's first slot.
    pub base: i32,
}

impl Band<'_> {
    /// Calls `write` for each run of slots, with the place of its first tile, or `None` for sky.
    /// A run ends at the ring's seam, and where a row's stretch starts or ends.
    #[inline(always)]
    pub fn for_each_run(
        &self,
        memory: &mut VideoTiles,
        mut write: impl FnMut(Option<u32>, &mut [Tile]),
    ) {
        for (row, &first_slot) in (self.first_row..).zip(self.slots) {
            let stretch = self.rows.get(row as usize).copied().unwrap_or_default();
            let (mut column, count) = (self.columns.start, i32::from(stretch.count));
            while column < self.columns.end {
                let (slot, along) = ((column - self.base) & 31, column - i32::from(stretch.first));
                let inside = (0..count).contains(&along);
                let mut run = (self.columns.end - column).min(32 - slot);
                if along < count {
                    run = run.min(if inside { count - along } else { -along });
                }
                let slot = usize::from(first_slot & 0x3E0) + slot as usize;
                let place = inside.then(|| stretch.start.wrapping_add(along as u32));
                write(place, &mut memory[slot..][..run as usize]);
                column += run;
            }
        }
    }
}
