//! Writes rows of a view to video memory: the grid, a cutaway's strip in its place, and live tiles
//! over both.
//!
//! A lake can fill the screen with more animated tiles than a frame has time for. If the game has set a
//! limit, the lower rows then keep their last picture for a frame or two.

use super::format::LiveTile;
use super::state::Changes;
use super::tiles::{Band, TileWriter};
use super::{MapState, View};
use crate::kernel::{max, min};

use core::ops::Range;

pub(crate) struct Painter<'a> {
    view: &'a View<'static>,
    state: &'a MapState,
    /// Some live tile may differ from what the grid has, which is its first variant.
    has_live: bool,
    /// No live tile before this is in the present row or a later one: of the map, and of the strip.
    next_live: [usize; 2],
    /// The switches, and the clock, that are not in their first state.
    unsettled: Changes,
    /// Those that have changed since the last frame.
    switched: Changes,
    /// The column that goes to a row's first slot.
    base: i32,
    /// The live tiles written.
    pub written: u16,
    /// So many may be, before animated ones wait.
    allowed: u16,
    /// A bit for each row of slots whose animated tiles were left behind: in the last frame, and in this.
    were_behind: u32,
    pub behind: u32,
}

/// Columns of some rows of the view's arrays, and the slots that they go to.
struct Part<'a> {
    is_strip: bool,
    first_row: i32,
    slots: &'a [u16],
    /// The columns that the ring lacks, and those that are on screen.
    fresh: Range<i32>,
    shown: Range<i32>,
}

impl<'a> Painter<'a> {
    #[inline(always)]
    pub fn new(
        view: &'a View<'static>,
        state: &'a MapState,
        switched: Changes,
        base: i32,
        were_behind: u32,
        allowed: u16,
    ) -> Self {
        // A packed view's grid holds only a likeness of a live tile's first variant.
        // A game that has set a limit makes do with that.
        let unsettled = match view.is_packed() && allowed > u16::MAX / 2 {
            true => Changes::ALL,
            false => state.changes_since(&MapState::FIRST),
        };
        let is_settled = unsettled.is_empty() && switched.is_empty() && were_behind == 0;
        Self {
            view,
            state,
            has_live: !is_settled && !view.live_tiles.is_empty(),
            next_live: [0; 2],
            unsettled,
            switched,
            base,
            written: 0,
            allowed,
            were_behind,
            behind: 0,
        }
    }

    /// Writes the `fresh` columns of a row for each of `slots`, and whatever has been switched among
    /// the columns `shown`. Rows must come from the top down.
    #[inline(always)]
    pub fn write(
        &mut self,
        writer: &mut TileWriter,
        first_row: i32,
        slots: &[u16],
        fresh: Range<i32>,
        shown: Range<i32>,
    ) {
        let whole = Part {
            is_strip: false,
            first_row,
            slots,
            fresh,
            shown,
        };
        match self.view.strip.count {
            0 => self.write_part(writer, &whole),
            _ => self.write_cut_away(writer, &whole),
        }
    }

    /// Splits each row that the cutaway changes into the parts before, in and after its stretch.
    #[inline(never)]
    fn write_cut_away(&mut self, writer: &mut TileWriter, whole: &Part) {
        let mut done = 0;
        while done < whole.slots.len() {
            let row = whole.first_row + done as i32;
            let view = self.view;
            // Rows that the cutaway leaves alone go in together.
            let is_whole = |&next: &usize| view.cut_away(whole.first_row + next as i32).is_none();
            let run = || 1 + (done + 1..whole.slots.len()).take_while(is_whole).count();
            let mut write = |is_strip, first_row, count, from: i32, to: i32| {
                let clip = |all: &Range<i32>| max(all.start, from)..min(all.end, to);
                let (fresh, shown) = (clip(&whole.fresh), clip(&whole.shown));
                if !fresh.is_empty() || self.has_live && !shown.is_empty() {
                    let slots = &whole.slots[done..][..count];
                    self.write_part(
                        writer,
                        &Part {
                            is_strip,
                            first_row,
                            slots,
                            fresh,
                            shown,
                        },
                    );
                }
                count
            };
            done += if let Some((stored, columns)) = view.cut_away(row) {
                if columns.start > whole.shown.start {
                    write(false, row, 1, i32::MIN, columns.start);
                }
                if columns.end < whole.shown.end {
                    write(false, row, 1, columns.end, i32::MAX);
                }
                write(true, stored, 1, columns.start, columns.end)
            } else {
                write(false, row, run(), i32::MIN, i32::MAX)
            };
        }
    }

    #[inline(always)]
    fn write_part(&mut self, writer: &mut TileWriter, part: &Part) {
        if !part.fresh.is_empty() {
            writer.write_band(&Band {
                rows: if part.is_strip {
                    self.view.tile_rows
                } else {
                    self.view.own_rows()
                },
                first_row: part.first_row,
                slots: part.slots,
                columns: part.fresh.clone(),
                base: self.base,
            });
        }
        if self.has_live {
            for (row, &first_slot) in (part.first_row..).zip(part.slots) {
                self.write_live(writer, part, row, first_slot);
            }
        }
    }

    /// Writes the live tiles of a part's row that have changed, or that are among the fresh.
    #[inline(never)]
    fn write_live(&mut self, writer: &mut TileWriter, part: &Part, row: i32, first_slot: u16) {
        let (view, mut next) = (self.view, self.next_live[usize::from(part.is_strip)]);
        // Most rows have none.
        if view
            .live_tiles
            .get(next)
            .is_none_or(|live| i32::from(live.row) > row)
        {
            return;
        }
        let (mut unsettled, mut switched, bit) =
            (self.unsettled, self.switched, 1 << (first_slot >> 5 & 31));
        // Rows that have waited come first, or on a quick clock they would wait for ever.
        let must_wait = self.written >= self.allowed
            || self.were_behind != 0 && self.were_behind & bit == 0 && switched.has_clock();
        if self.were_behind & bit != 0 {
            switched = switched.with_clock(true);
        }
        if must_wait
            && !view.is_packed()
            && (switched.has_clock() || unsettled.has_clock() && !part.fresh.is_empty())
        {
            self.behind |= bit;
            (unsettled, switched) = (unsettled.with_clock(false), switched.with_clock(false));
            if unsettled.is_empty() && switched.is_empty() {
                return;
            }
        }
        let columns = if switched.is_empty() {
            &part.fresh
        } else {
            &part.shown
        };
        if columns.is_empty() || !part.is_strip && row >= view.rows {
            return;
        }
        let rest = view.live_tiles.get(next..).unwrap_or(&[]);
        let before =
            |live: &LiveTile| (i32::from(live.row), i32::from(live.column)) < (row, columns.start);
        // Gallop: the tile is usually a few entries on, but a lake can put hundreds between.
        let mut reach = 4;
        while rest.get(reach).is_some_and(before) {
            reach *= 4;
        }
        next += rest[..reach.min(rest.len())].partition_point(before);
        let clocks = [switched.has_clock(), unsettled.has_clock()];
        let (phase, end) = (self.state.variant(LiveTile::CLOCK, &[]), columns.end);
        let is_in_the_row =
            |live: &&LiveTile| i32::from(live.row) == row && i32::from(live.column) < end;
        for live in view
            .live_tiles
            .get(next..)
            .unwrap_or(&[])
            .iter()
            .take_while(is_in_the_row)
        {
            next += 1;
            let column = i32::from(live.column);
            let is_fresh = part.fresh.contains(&column);
            let variant = match live.depends {
                LiveTile::CLOCK if clocks[usize::from(is_fresh)] => phase,
                LiveTile::CLOCK => continue,
                depends
                    if [&switched, &unsettled][usize::from(is_fresh)]
                        .affect(depends, view.switch_sets) =>
                {
                    self.state.variant(depends, view.switch_sets)
                }
                _ => continue,
            };
            if let Some(variant) = view
                .variants
                .get((live.first as usize).wrapping_add(variant))
            {
                writer.write_tile(variant.tile, first_slot, column - self.base);
                self.written += 1;
            }
        }
        self.next_live[usize::from(part.is_strip)] = next;
    }
}
