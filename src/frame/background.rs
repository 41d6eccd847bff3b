//! Streaming the map's picture through a ring of 32×21 tiles.
//!
//! Every tile on screen has a slot of its own, so a map may have any number of unique tiles.
//! A row of slots is contiguous, so a row of the picture is unpacked in one run. Rows go in from
//! the top, which keeps even a whole new screen ahead of the beam.

use crate::kernel::{max, min};

use crate::map::{Changes, MapState, Painter, TileWriter, VideoTiles, View};
use crate::space::ViewPos;
use core::ops::Range;

/// Rows of slots: the screen's 20, and one more for when it straddles them.
pub(crate) const SLOT_ROWS: usize = 21;
/// The most columns that the screen touches.
const COLUMNS: i32 = 31;
/// So many ordinary tiles take as long to write as an animated one.
const PLAIN_FOR_A_LIVE: u16 = 4;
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
    state: MapState,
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
    switched: Changes,
    /// For a whole new screen: the row of slots that is at the top of the last, if that is this stage's.
    #[cfg(gba)]
    replaces: Option<i32>,
    /// A bit for each row of slots that has been written before vblank.
    early: u32,
    /// A bit for each row of slots whose animated tiles have yet to catch up.
    behind: u32,
    /// See [`Stage::set_animation_limit`](crate::Stage::set_animation_limit).
    pub most_animated: u16,
    /// The layer's scroll registers.
    pub scroll: [u16; 2],
}

impl Background {
    pub const fn new() -> Self {
        Self {
            view: None,
            state: MapState::FIRST,
            camera: ViewPos::new(0, 0),
            up_to_date: false,
            kept_rows: 0..0,
            fresh_columns: 0..0,
            switched: Changes::NONE,
            #[cfg(gba)]
            replaces: None,
            early: 0,
            behind: 0,
            most_animated: u16::MAX,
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
    pub fn plan(&mut self, view_number: u8, view: &View, state: &MapState, camera: ViewPos) {
        if self.view == Some(view_number)
            && camera == self.camera
            && state.looks_like(&self.state)
            && self.behind == 0
        {
            self.up_to_date = true;
            return;
        }
        (self.camera, self.up_to_date) = (camera, false);
        let switched = state.changes_since(&self.state);
        if self.view.is_none() || !switched.is_empty() {
            self.state = *state;
        }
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
            self.switched = switched;
            let row = self.first_slot_row + down;
            self.first_slot_row = if row < 0 {
                row + ROWS
            } else if row >= ROWS {
                row - ROWS
            } else {
                row
            };
        } else {
            self.behind = 0;
            #[cfg(gba)]
            {
                self.replaces = self.view.map(|_| self.first_slot_row);
            }
            // Starting the ring afresh means that no row wraps, and a turn leaves the tile map alone.
            (
                self.base,
                self.first_slot_row,
                self.kept_rows,
                self.switched,
            ) = (window, 0, 0..0, Changes::NONE);
        }
        (self.view, self.window) = (Some(view_number), window);
        self.scroll = [
            (x - self.base[0] * 8) as u16 & 0xFF,
            (y - self.base[1] * 8) as u16 & 0xFF,
        ];
    }

    /// Whether the plan takes much of vblank.
    pub fn is_heavy(&self) -> bool {
        !self.up_to_date && (self.kept_rows.len() < SLOT_ROWS - 3 || self.fresh_columns.len() > 3)
    }

    /// Whether [`Self::write_early`] has anything to do.
    #[cfg(gba)]
    #[inline(always)]
    pub fn can_write_early(&self) -> bool {
        self.replaces.is_some()
    }

    /// Starts on a whole new screen while the last is still being drawn, in the rows that the beam has
    /// passed. That evens out the two frames of a step of a turn. Nothing may delay the frame after this.
    #[cfg(gba)]
    #[inline(never)]
    pub fn write_early(
        &mut self,
        view: &View<'static>,
        layout: &Layout,
        memory: &mut [u32],
        last_line: i32,
    ) {
        let (Some(top_slot_row), Some(memory)) = (
            self.replaces.take(),
            memory.as_chunks_mut().0.first_chunk_mut(),
        ) else {
            return;
        };
        let lines_a_row = if view.live_tiles.is_empty() {
            5
        } else {
            5 * (1 + i32::from(PLAIN_FOR_A_LIVE))
        };
        let (state, [left, top]) = (self.state, self.window);
        let mut painter = self.painter(view, &state, (ROWS * COLUMNS) as u16);
        let mut writer = TileWriter::new(view.picture, memory);
        for row in 0..ROWS {
            let (line, shown_at) = (crate::kernel::scanline() as i32, row - top_slot_row);
            if line + lines_a_row > last_line {
                break;
            }
            if 8 * (shown_at + if shown_at < 0 { ROWS + 1 } else { 1 }) <= line {
                let columns = left..left + COLUMNS;
                painter.write(
                    &mut writer,
                    top + row,
                    &layout.rows[row as usize..][..1],
                    columns.clone(),
                    columns,
                );
                self.early |= 1 << row;
            }
        }
        self.behind = painter.behind;
    }

    /// `plain` is the number of ordinary tiles that the plan writes.
    #[inline(always)]
    fn painter<'a>(&self, view: &'a View<'static>, state: &'a MapState, plain: u16) -> Painter<'a> {
        let allowed = self.most_animated.saturating_sub(plain / PLAIN_FOR_A_LIVE);
        let were_behind = if self.early == 0 { self.behind } else { 0 };
        Painter::new(
            view,
            state,
            self.switched,
            self.base[0],
            were_behind,
            allowed,
        )
    }

    /// Carries out the plan on `memory`, all 64 KB of background memory. Returns the tiles written.
    #[inline]
    pub fn write(&mut self, view: &View<'static>, layout: &Layout, memory: &mut [u32]) -> u16 {
        let (rows, columns) = (self.kept_rows.len() as i32, self.fresh_columns.len() as i32);
        if self.up_to_date
            || rows == ROWS && columns == 0 && self.switched.is_empty() && self.behind == 0
        {
            return 0;
        }
        let Some(memory) = memory.as_chunks_mut().0.first_chunk_mut() else {
            return 0;
        };
        let plain = ((ROWS - rows) * COLUMNS + rows * columns) as u16;
        plain + self.write_rows(view, layout, memory, plain)
    }

    /// Returns the live tiles written.
    #[inline(never)]
    fn write_rows(
        &mut self,
        view: &View<'static>,
        layout: &Layout,
        memory: &mut VideoTiles,
        plain: u16,
    ) -> u16 {
        let state = self.state;
        let mut painter = self.painter(view, &state, plain);
        let early = core::mem::take(&mut self.early);
        let mut writer = TileWriter::new(view.picture, memory);
        let ([left, top], mut screen_row) = (self.window, 0);
        while screen_row < ROWS {
            let (row, mut slot_row) = (top + screen_row, self.first_slot_row + screen_row);
            slot_row -= if slot_row >= ROWS { ROWS } else { 0 };
            // Kept rows lack little, and go in together. New ones go one by one, each with its
            // live tiles, because the beam may be close behind.
            let (columns, count) = if self.kept_rows.contains(&screen_row) {
                let count = min(self.kept_rows.end - screen_row, ROWS - slot_row);
                (
                    left + self.fresh_columns.start..left + self.fresh_columns.end,
                    count,
                )
            } else {
                self.map_row(row, slot_row as usize, layout, writer.memory());
                (left..left + COLUMNS, 1)
            };
            let slots = &layout.rows[slot_row as usize..][..count as usize];
            if early >> slot_row & 1 == 0 {
                painter.write(&mut writer, row, slots, columns, left..left + COLUMNS);
            }
            screen_row += count;
        }
        self.behind = painter.behind | if early == 0 { 0 } else { self.behind };
        painter.written
    }

    /// Makes the tile map show a row of slots where it shows `row` of the view.
    fn map_row(&mut self, row: i32, slot_row: usize, layout: &Layout, memory: &mut VideoTiles) {
        let map_row = (row - self.base[1]) as usize & 31;
        if core::mem::replace(&mut self.mapped[map_row], slot_row as u8) == slot_row as u8 {
            return;
        }
        let mut pair = u32::from(layout.rows[slot_row]) * 0x1_0001 + 0x1_0000;
        // A row of the tile map is as large as a tile.
        for word in &mut memory[usize::from(layout.screenblock & 31) * 32 + map_row] {
            *word = pair;
            pair += 0x2_0002;
        }
    }
}
