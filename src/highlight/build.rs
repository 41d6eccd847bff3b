//! Building the highlights a little in each frame: first each cell is placed in the view, then
//! the canvas is made a row of tiles at a time. A cell waits in the list of the next row that it
//! touches.

use super::canvas::{BLANK_ROW, COLUMNS, Canvas, ROWS};
use super::mark::Mark;
use super::paint::Face;
use super::tiles::{Tile, Tiles};
use crate::kernel::{clear_words, copy_words};
use crate::map::ShownMap;
use crate::terrain::Terrain;

/// A highlighted spot, and room for the builder's notes on one.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(super) mark: Mark,
    /// The height of the spot's middle, for its dot.
    pub(super) z: i16,
    pub(super) placed: Placed,
    /// The mark that this entry had in the last finished build.
    pub(super) built: Mark,
}

const NOBODY: u8 = u8::MAX;

/// What each step is reckoned to cost on the console, in cycles.
mod cost {
    pub const START: u32 = 5_000;
    pub const PLACE: u32 = 750;
    pub const PAINT: u32 = 1_000;
    pub const BLANK_TILE: u32 = 300;
    pub const KNOWN_TILE: u32 = 720;
    pub const NEW_TILE: u32 = 750;
    pub const NEXT_ROW: u32 = 900;
    /// What a row of a slope may take, beyond a level cell's.
    pub const SLOPE: u32 = 8_000;
}

/// A mark as it was when the build began, and where it is in the view.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub mark: Mark,
    face: Face,
    nearness: i16,
    /// The last row of the canvas that it touches.
    last_row: u8,
    /// The next in its list.
    next: u8,
}

impl Placed {
    pub const fn new(mark: Mark) -> Self {
        Self {
            mark,
            face: Face::NONE,
            nearness: 0,
            last_row: 0,
            next: NOBODY,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Idle,
    Start,
    /// With this many marks still to place.
    Place(usize),
    Paint,
    Store,
    Done,
}

pub(super) struct Builder {
    step: Step,
    pub count: usize,
    /// The first cell in the list of each row.
    heads: [u8; ROWS],
    row: usize,
    /// The row in hand. Only `first..end` has anything in it.
    strip: [Tile; COLUMNS],
    first: usize,
    end: usize,
    pub tiles: Tiles,
}

impl Builder {
    pub const fn new() -> Self {
        Self {
            step: Step::Idle,
            count: 0,
            heads: [NOBODY; _],
            row: 0,
            strip: [[0; 8]; _],
            first: COLUMNS,
            end: 0,
            tiles: Tiles::new(),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.step != Step::Idle
    }

    /// Begins a build of `count` marks on a canvas whose top-left is the view's tile `origin`.
    pub fn start(&mut self, canvas: &mut Canvas, count: usize, origin: [i32; 2]) {
        (canvas.origin, canvas.clipped, canvas.dropped) = (origin, false, 0);
        (canvas.rows.start, canvas.rows.end) = (ROWS, 0);
        (self.step, self.count) = (Step::Start, count);
    }

    pub fn stop(&mut self) {
        self.step = Step::Idle;
    }

    /// Lists run from far to near, for where scenery is drawn lower than its cell and two overlap.
    fn enlist(&mut self, row: usize, index: usize, entries: &mut [Entry]) {
        let nearness = entries[index].placed.nearness;
        let (mut before, mut next) = (NOBODY, self.heads[row]);
        while let Some(entry) = entries.get(usize::from(next))
            && entry.placed.nearness < nearness
        {
            (before, next) = (next, entry.placed.next);
        }
        entries[index].placed.next = next;
        match entries.get_mut(usize::from(before)) {
            Some(entry) => entry.placed.next = index as u8,
            None => self.heads[row] = index as u8,
        }
    }

    fn place(
        &mut self,
        index: usize,
        entries: &mut [Entry],
        canvas: &mut Canvas,
        shown: &ShownMap,
        terrain: &Terrain<'_>,
    ) {
        let placed = &mut entries[index].placed;
        let (cell, level) = (placed.mark.spot.cell, placed.mark.spot.level);
        let floor = terrain.floor_on(cell.x.into(), cell.y.into(), level);
        let Some(face) = floor
            .and_then(|floor| Face::new(cell, &floor, shown.view.projection, placed.mark.colour))
        else {
            return;
        };
        let (left, rows) = (
            face.first_column() - canvas.origin[0],
            face.tile_rows().map(|row| row - canvas.origin[1]),
        );
        let (first, last) = (rows[0].max(0), rows[1].min(ROWS as i32 - 1));
        let across = (0..=COLUMNS as i32 - 4).contains(&left);
        canvas.clipped |= !across || [first, last] != rows;
        if across && first <= last {
            (placed.face, placed.last_row) = (face, last as u8);
            placed.nearness = face.depth() + level as i16;
            self.enlist(first as usize, index, entries);
            canvas.rows =
                canvas.rows.start.min(first as usize)..canvas.rows.end.max(last as usize + 1);
        }
    }

    fn is_at_a_slope(&self, entries: &[Entry]) -> bool {
        let next = entries.get(usize::from(self.heads[self.row]));
        next.is_some_and(|entry| !entry.placed.face.is_level())
    }

    /// Paints the next cell of the row into the strip. Returns the cost, or `None` if none is left.
    fn paint(&mut self, entries: &mut [Entry], canvas: &Canvas, shown: &ShownMap) -> Option<u32> {
        let index = usize::from(self.heads[self.row]);
        let placed = &entries.get(index)?.placed;
        self.heads[self.row] = placed.next;
        if self.row < usize::from(placed.last_row) {
            self.enlist(self.row + 1, index, entries);
        }
        let placed = &entries[index].placed;
        let left = (placed.face.first_column() - canvas.origin[0]) as usize;
        (self.first, self.end) = (self.first.min(left), self.end.max(left + 4));
        let tiles = self.strip[left..].first_chunk_mut()?;
        Some(
            cost::PAINT
                + placed.face.paint(
                    canvas.origin[1] + self.row as i32,
                    &shown.view,
                    &shown.state,
                    tiles,
                ),
        )
    }

    /// Moves the strip's next two tiles to the canvas. A cell always starts in an even column.
    fn store(&mut self, canvas: &mut Canvas) -> u32 {
        let (mut pair, mut spent) = (0, 0);
        for (half, tile) in self.strip[self.first..][..2].iter_mut().enumerate() {
            let held = self.tiles.all().len();
            let entry = self.tiles.take(tile);
            spent += match entry {
                Tiles::BLANK => cost::BLANK_TILE,
                _ if self.tiles.all().len() == held => cost::KNOWN_TILE,
                _ => cost::NEW_TILE,
            };
            canvas.dropped += u16::from(entry == Tiles::NO_ROOM);
            pair |= entry << (16 * half);
        }
        canvas.entries[self.row][self.first / 2] = pair;
        self.first += 2;
        spent
    }

    fn begin_row(&mut self, row: usize, canvas: &mut Canvas) -> Step {
        (self.row, self.first, self.end) = (row, COLUMNS, 0);
        if row >= canvas.rows.end {
            return Step::Done;
        }
        copy_words(&BLANK_ROW, &mut canvas.entries[row]);
        Step::Paint
    }
}

/// The type of [`advance`].
pub(super) type Advance =
    fn(&mut Builder, &mut Canvas, &mut [Entry], &ShownMap, &Terrain<'static>, u32) -> bool;

/// Builds on, and begins no step once `budget` cycles are spent. Returns whether it is complete.
pub(super) fn advance(
    builder: &mut Builder,
    canvas: &mut Canvas,
    entries: &mut [Entry],
    shown: &ShownMap,
    terrain: &Terrain<'static>,
    budget: u32,
) -> bool {
    let mut spent = 0;
    while spent < budget {
        let cost;
        (cost, builder.step) = match builder.step {
            Step::Idle | Step::Done => break,
            Step::Start => {
                entries[..builder.count]
                    .iter_mut()
                    .for_each(|entry| entry.placed.mark = entry.mark);
                // An abandoned build may have left a row unfinished.
                clear_words(
                    builder
                        .strip
                        .get_mut(builder.first..builder.end)
                        .unwrap_or_default(),
                );
                builder.heads = [NOBODY; _];
                builder.tiles.clear();
                (cost::START, Step::Place(builder.count))
            }
            Step::Place(0) => (cost::NEXT_ROW, builder.begin_row(canvas.rows.start, canvas)),
            Step::Place(left) => {
                builder.place(left - 1, entries, canvas, shown, terrain);
                (cost::PLACE, Step::Place(left - 1))
            }
            // A slope would run far over, so it waits to be the first of a call.
            Step::Paint
                if spent + cost::SLOPE > budget && spent != 0 && builder.is_at_a_slope(entries) =>
            {
                break;
            }
            Step::Paint => builder
                .paint(entries, canvas, shown)
                .map_or((0, Step::Store), |cost| (cost, Step::Paint)),
            Step::Store if builder.first < builder.end => (builder.store(canvas), Step::Store),
            Step::Store => (cost::NEXT_ROW, builder.begin_row(builder.row + 1, canvas)),
        };
        spent += cost;
    }
    builder.step == Step::Done
}
