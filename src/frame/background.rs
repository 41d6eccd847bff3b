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

/// A stretch of one row of the view's tiles, and the slots for that row.
struct Stretch<'a> {
    row: i32,
    first: i32,
    end: i32,
    /// The view's column that is in the first slot, modulo 32.
    base: i32,
    slots: &'a mut [Tile],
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
        self.kept_rows.len() < SLOT_ROWS - 3 || self.fresh_columns.len() > 3
    }

    /// Carries out the plan on `memory`, all 64 KB of background memory. Returns the tiles written.
    pub fn write(&mut self, view: &View, layout: &Layout, memory: &mut [u32]) -> u16 {
        if self.up_to_date
            || self.kept_rows == (0..ROWS) && self.fresh_columns.is_empty() && self.switched == 0
        {
            return 0;
        }
        let unsettled = self.scenery.differences(&Scenery::FIRST);
        let live = unsettled | self.switched != 0 && !view.live_tiles.is_empty();
        let (mut written, mut slot_row, mut next_live) = (0, self.first_slot_row as usize, 0);
        for screen_row in 0..ROWS {
            let (row, first_tile) = (
                self.window[1] + screen_row,
                usize::from(layout.rows[slot_row]),
            );
            let mut fresh = self.fresh_columns.clone();
            if !self.kept_rows.contains(&screen_row) {
                fresh = 0..COLUMNS;
                let map_row = (row - self.base[1]) as usize & 31;
                if self.mapped[map_row] != slot_row as u8 {
                    self.mapped[map_row] = slot_row as u8;
                    point_row_at(
                        first_tile,
                        &mut memory[usize::from(layout.screenblock) * 512 + map_row * 16..][..16],
                    );
                }
            }
            let mut stretch = Stretch {
                row,
                first: self.window[0] + fresh.start,
                end: self.window[0] + fresh.end,
                base: self.base[0],
                slots: memory[first_tile * 16..][..32 * 16].as_chunks_mut().0,
            };
            written += fresh.end - fresh.start;
            stretch.fill(view);
            if live {
                written += stretch.overlay(
                    view,
                    &self.scenery,
                    &mut next_live,
                    self.window[0],
                    [unsettled, self.switched],
                );
            }
            slot_row = if slot_row + 1 == SLOT_ROWS {
                0
            } else {
                slot_row + 1
            };
        }
        written as u16
    }
}

fn point_row_at(first_tile: usize, entries: &mut [u32]) {
    let mut pair = first_tile as u32 * 0x1_0001 + 0x1_0000;
    for word in entries {
        *word = pair;
        pair += 0x2_0002;
    }
}

impl Stretch<'_> {
    hot! {
        /// Writes the stretch in as few runs as its gaps, the ring's seam and its tiles' order allow.
        fn fill(&mut self, view: &View) {
            let (first, end, start) = match at!(view.tile_rows, self.row as usize) {
                Some(row) => (row.first as i32, row.first as i32 + row.count as i32, row.start as usize),
                None => (0, 0, 0),
            };
            let mut column = self.first;
            while column < self.end {
                let slot = (column - self.base) & 31;
                let mut run = min(self.end - column, 32 - slot);
                let mut tile = usize::MAX;
                if column < first {
                    run = min(run, first - column);
                } else if column < end {
                    run = min(run, end - column);
                    tile = start.wrapping_add((column - first) as usize);
                    if !view.tile_indices.is_empty() {
                        run = 1;
                        tile = match at!(view.tile_indices, tile) {
                            Some(&number) => number as usize,
                            None => usize::MAX,
                        };
                    }
                }
                if let Some(slots) = part_mut(self.slots, slot as usize, run as usize) {
                    match part(view.tiles, tile, run as usize) {
                        Some(tiles) => copy_words(tiles, slots),
                        None => clear_words(slots),
                    }
                }
                column += run;
            }
        }
    }

    /// Writes the row's live tiles on screen that depend on `switched`, or that [`Self::fill`]
    /// has just written in their first variant and depend on `unsettled`. `next` is the first
    /// live tile that is not in an earlier row.
    fn overlay(
        &mut self,
        view: &View,
        scenery: &Scenery,
        next: &mut usize,
        left: i32,
        [unsettled, switched]: [u32; 2],
    ) -> i32 {
        let (first, end) = if switched == 0 {
            (self.first, self.end)
        } else {
            (left, left + COLUMNS)
        };
        if first == end {
            return 0;
        }
        let rest = view.live_tiles.get(*next..).unwrap_or(&[]);
        let before =
            |live: &LiveTile| (i32::from(live.row), i32::from(live.column)) < (self.row, first);
        // Gallop: the tile is usually a few entries on, but a lake can put hundreds between.
        let mut reach = 4;
        while rest.get(reach).is_some_and(before) {
            reach *= 4;
        }
        *next += rest[..reach.min(rest.len())].partition_point(before);
        let mut written = 0;
        while let Some(live) = view.live_tiles.get(*next) {
            let column = i32::from(live.column);
            if i32::from(live.row) != self.row || column >= end {
                break;
            }
            let wanted = if (self.first..self.end).contains(&column) {
                unsettled
            } else {
                switched
            };
            if live.depends & wanted != 0
                && let Some(tile) = view
                    .variant(*next, scenery)
                    .and_then(|variant| view.tiles.get(variant.tile as usize))
            {
                copy_words(tile, &mut self.slots[(column - self.base) as usize & 31]);
                written += 1;
            }
            *next += 1;
        }
        written
    }
}
