//! Streaming the map's picture through a ring of 32×21 tiles.
//!
//! Every tile on screen has a slot of its own, so a map may have any number of unique tiles.
//! A row of slots is contiguous, so a row of the picture goes in with one DMA. Rows go in from
//! the top, which keeps even a whole new screen ahead of the beam.

use crate::kernel::{clear_words, copy_words, max, min, part, part_mut};
use crate::map::format::{LiveTile, Tile};
use crate::map::{Scenery, View};
use crate::space::ViewPos;
use core::ops::Range;

/// Rows of slots: the screen's 20, and one more for when it straddles them.
pub(crate) const SLOT_ROWS: usize = 21;
/// The most columns that the screen touches.
const COLUMNS: i32 = 31;
const ROWS: i32 = SLOT_ROWS as i32;

/// Where the ring is in background memory.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The 8bpp tile that each row of 32 slots starts at.
    pub rows: [u16; SLOT_ROWS],
    /// The screenblock of the tile map.
    pub screenblock: u8,
}

impl Layout {
    /// Rows 0 to 11 are taken from agb's tiles. The rest is memory that agb never hands out: its
    /// last screenblock and everything above.
    pub const fn new(screenblock: u8) -> Self {
        let mut rows = [0; SLOT_ROWS];
        let mut row = 0;
        while row < SLOT_ROWS {
            rows[row] = 32 * row as u16
                + if row < 5 {
                    96
                } else if row < 12 {
                    128
                } else {
                    352
                };
            row += 1;
        }
        Self { rows, screenblock }
    }
}

/// What the ring holds.
pub(crate) struct Background {
    /// The view's number, unless the ring holds nothing of use.
    view: Option<u8>,
    scenery: Scenery,
    camera: ViewPos,
    /// Nothing has changed since the last frame, and there is no plan.
    up_to_date: bool,
    /// The view's tile at the top-left of what is held.
    window: [i32; 2],
    /// The view's tile that is at the top-left of the tile map.
    base: [i32; 2],
    /// The row of slots that holds the window's first row.
    first_slot_row: i32,
    /// The row of slots that each row of the tile map shows.
    mapped: [u8; 32],
    /// The plan: the window's rows that lack only `fresh_columns`. The others lack everything.
    kept_rows: Range<i32>,
    fresh_columns: Range<i32>,
    /// The switches, and the clock, that have changed since the last frame.
    switched: u32,
    /// The layer's scroll registers.
    pub scroll: [u16; 2],
}

impl Background {
    pub const fn new() -> Self {
        Self {
            view: None,
            scenery: Scenery::FIRST,
            camera: ViewPos::new(0, 0),
            up_to_date: false,
            kept_rows: 0..0,
            fresh_columns: 0..0,
            switched: 0,
            scroll: [0; 2],
            window: [0; 2],
            base: [0; 2],
            first_slot_row: 0,
            mapped: [u8::MAX; 32],
        }
    }

    /// Makes the next plan write every tile.
    pub fn forget(&mut self) {
        self.view = None;
    }

    /// Works out what the ring lacks for a camera. [`Self::write`] must follow.
    pub fn plan(&mut self, view_number: u8, view: &View, scenery: &Scenery, camera: ViewPos) {
        if self.view == Some(view_number)
            && camera == self.camera
            && scenery.differences(&self.scenery) == 0
        {
            self.up_to_date = true;
            return;
        }
        (self.camera, self.up_to_date) = (camera, false);
        let (x, y) = (camera.x - view.origin.x, camera.y - view.origin.y);
        let window = [x >> 3, y >> 3];
        let (across, down) = (window[0] - self.window[0], window[1] - self.window[1]);
        if self.view == Some(view_number) && across.abs() < COLUMNS && down.abs() < ROWS {
            self.kept_rows = max(-down, 0)..min(ROWS - down, ROWS);
            self.fresh_columns = if across < 0 {
                0..-across
            } else {
                COLUMNS - across..COLUMNS
            };
            self.switched = scenery.differences(&self.scenery);
            let row = self.first_slot_row + down;
            self.first_slot_row = if row < 0 {
                row + ROWS
            } else if row >= ROWS {
                row - ROWS
            } else {
                row
            };
        } else {
            // Starting the ring afresh means that no row wraps, and a turn leaves the tile map alone.
            (
                self.base,
                self.first_slot_row,
                self.kept_rows,
                self.switched,
            ) = (window, 0, 0..0, 0);
        }
        (self.view, self.scenery, self.window) = (Some(view_number), *scenery, window);
        self.scroll = [
            (x - self.base[0] * 8) as u16 & 0xFF,
            (y - self.base[1] * 8) as u16 & 0xFF,
        ];
    }

    /// Whether the plan takes much of vblank.
    pub fn is_heavy(&self) -> bool {
        !self.up_to_date && (self.kept_rows.len() < SLOT_ROWS - 3 || self.fresh_columns.len() > 3)
    }

    /// Carries out the plan on `memory`, all 64 KB of background memory. Returns the tiles written.
    #[inline]
    pub fn write(&mut self, view: &View, layout: &Layout, memory: &mut [u32]) -> u16 {
        let (rows, columns) = (self.kept_rows.len() as i32, self.fresh_columns.len() as i32);
        if self.up_to_date || rows == ROWS && columns == 0 && self.switched == 0 {
            return 0;
        }
        let unsettled = self.scenery.differences(&Scenery::FIRST);
        let live = unsettled | self.switched != 0 && !view.live_tiles.is_empty();
        let mut overlay = live.then_some(Overlay {
            next: 0,
            unsettled,
            written: 0,
        });
        self.write_rows(view, layout, memory.as_chunks_mut().0, &mut overlay);
        ((ROWS - rows) * COLUMNS + rows * columns) as u16
            + overlay.map_or(0, |overlay| overlay.written)
    }

    hot! {
        fn write_rows(&mut self, view: &View, layout: &Layout, memory: &mut [Tile], overlay: &mut Option<Overlay>) {
            let (mut screen_row, mut slot_row) = (0, self.first_slot_row as usize);
            while screen_row < ROWS && slot_row < SLOT_ROWS {
                let (row, first_tile) = (self.window[1] + screen_row, layout.rows[slot_row] as usize);
                let (mut first, mut end) = (self.fresh_columns.start, self.fresh_columns.end);
                if screen_row < self.kept_rows.start || screen_row >= self.kept_rows.end {
                    (first, end) = (0, COLUMNS);
                    let map_row = (row - self.base[1]) as usize & 31;
                    if self.mapped[map_row] != slot_row as u8 {
                        self.mapped[map_row] = slot_row as u8;
                        // A row of the tile map is as large as a tile.
                        point_row_at(first_tile, memory, layout.screenblock as usize * 32 + map_row);
                    }
                }
                let (first, end) = (self.window[0] + first, self.window[0] + end);
                if let Some(slots) = part_mut(memory, first_tile, 32) {
                    fill(view, row, first, end, self.base[0], slots);
                    if let Some(overlay) = overlay {
                        overlay.write_row(self, view, row, first..end, slots);
                    }
                }
                screen_row += 1;
                slot_row = if slot_row + 1 == SLOT_ROWS { 0 } else { slot_row + 1 };
            }
        }
    }
}

#[inline(never)]
fn point_row_at(first_tile: usize, memory: &mut [Tile], entries: usize) {
    let mut pair = first_tile as u32 * 0x1_0001 + 0x1_0000;
    for word in memory.get_mut(entries).into_iter().flatten() {
        *word = pair;
        pair += 0x2_0002;
    }
}

/// Writes columns `column..end` of a row of the view, in as few runs as its gaps, the ring's seam
/// and its tiles' order allow. Column `base` of the view, modulo 32, is the first of `slots`.
#[inline(always)]
fn fill(view: &View, row: i32, mut column: i32, end: i32, base: i32, slots: &mut [Tile]) {
    let (first, count, start) = match at!(view.tile_rows, row as usize) {
        Some(row) if column < end => (row.first as i32, row.count as i32, row.start as usize),
        _ => (0, 0, 0),
    };
    while column < end {
        let (slot, along) = (((column - base) & 31) as usize, column - first);
        let place = start.wrapping_add(along as usize);
        let inside = (along as u32) < count as u32;
        if let Some(&number) = at!(view.tile_indices, place)
            && inside
            && let Some(tile) = at!(view.tiles, number as usize)
        {
            copy_words(tile, &mut slots[slot]);
            column += 1;
            continue;
        }
        let mut run = min(end - column, 32 - slot as i32);
        if along < count {
            run = min(run, if inside { count - along } else { -along });
        }
        if let Some(slots) = part_mut(slots, slot, run as usize) {
            match part(view.tiles, place, run as usize) {
                Some(tiles) if inside => copy_words(tiles, slots),
                _ => clear_words(slots),
            }
        }
        column += run;
    }
}

/// Puts live tiles over what [`fill`] has written, which is their first variant.
struct Overlay {
    /// No live tile before this is in the present row or a later one.
    next: usize,
    /// The switches, and the clock, that are not in their first state.
    unsettled: u32,
    written: u16,
}

impl Overlay {
    /// Writes the row's live tiles on screen that have changed, or that are among the `fresh`.
    #[inline(never)]
    fn write_row(
        &mut self,
        ring: &Background,
        view: &View,
        row: i32,
        fresh: Range<i32>,
        slots: &mut [Tile],
    ) {
        let columns = if ring.switched == 0 {
            fresh.clone()
        } else {
            ring.window[0]..ring.window[0] + COLUMNS
        };
        if columns.is_empty() {
            return;
        }
        let rest = view.live_tiles.get(self.next..).unwrap_or(&[]);
        let before =
            |live: &LiveTile| (i32::from(live.row), i32::from(live.column)) < (row, columns.start);
        // Gallop: the tile is usually a few entries on, but a lake can put hundreds between.
        let mut reach = 4;
        while rest.get(reach).is_some_and(before) {
            reach *= 4;
        }
        self.next += rest[..reach.min(rest.len())].partition_point(before);
        while let Some(live) = view.live_tiles.get(self.next) {
            let column = i32::from(live.column);
            if i32::from(live.row) != row || column >= columns.end {
                break;
            }
            let wanted = if fresh.contains(&column) {
                self.unsettled
            } else {
                ring.switched
            };
            if live.depends & wanted != 0
                && let Some(tile) = view
                    .variant(self.next, &ring.scenery)
                    .and_then(|variant| view.tiles.get(variant.tile as usize))
            {
                copy_words(tile, &mut slots[(column - ring.base[0]) as usize & 31]);
                self.written += 1;
            }
            self.next += 1;
        }
    }
}
