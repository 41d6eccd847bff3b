//! Cell highlights: a 4bpp background layer over the map and under the sprites.
//!
//! ```text
//!   marks ──build, over several frames──► tiles + a canvas of tile numbers   in work RAM
//!                                              │ once      │ the part on screen, as it scrolls
//!   four screenblocks:                    [ 21 rows of tile map │ 214 tiles ]   in vblank
//! ```
//!
//! There are two canvases, so after a small change the old highlights stay on screen until the new
//! ones are whole. After a large one, and between docks, the layer shows [dots](dots) instead.

mod build;
mod canvas;
mod dots;
mod mark;
mod paint;
mod stamps;
mod tiles;

use crate::Error;
use crate::kernel::copy_words;
use crate::map::ShownMap;
use crate::space::ViewPos;
use crate::tactics::{Board, Spot};
use crate::terrain::Terrain;
pub use build::Entry;
use build::{Builder, Placed};
use canvas::{BLANK_ROW, COLUMNS, Canvas, MAP_ROWS, ROWS};
pub(crate) use canvas::{CHARACTER_BLOCK, SCREENBLOCK};
use dots::{Dots, NO_FLOOR};
pub(crate) use mark::COLOURS;
pub use mark::Highlight;
use mark::Mark;

/// The most cells that may be out of date while the old highlights stay on screen.
const FEW: usize = 4;

/// The builder's share of every frame, in cycles, unless the game sets another.
const USUAL_BUDGET: u32 = 30_000;

/// What the builder may reckon to spend, for it to take about this many cycles.
const fn allowance(cycles: u32) -> u32 {
    (cycles >> 10) * 897
}

/// A stage's highlights: 28 KB, and 40 bytes a cell.
pub struct Highlights<Entries: ?Sized = [Entry]> {
    /// Called through a pointer, so that a game without highlights links none of it.
    advance: build::Advance,
    builder: Builder,
    /// The builder's share of a frame.
    budget: u32,
    /// It may also have what a frame has to spare.
    hurries: bool,
    dots: Dots,
    /// They were drawn afresh in the last frame that showed them.
    drew_dots: bool,
    canvases: [Canvas; 2],
    /// The canvas that is not being built on.
    front: usize,
    /// The front canvas is right for the view, and for all but a few of the marks.
    is_whole: bool,
    /// How many marks it was built from.
    built_count: usize,
    /// The marks have changed since the last frame.
    edited: bool,
    /// The marks have changed since the last build began.
    changed: bool,
    /// The build under way took the place of an unfinished one, and so is left to finish.
    restarted: bool,
    /// The canvas's tile at the top-left of the tile map, if that is up to date.
    window: Option<[i32; 2]>,
    must_write_tiles: bool,
    must_write_map: bool,
    scroll: Option<[u16; 2]>,
    /// A bit for each cell that may have a mark, by row and column modulo 32. It saves searches.
    marked: [u32; 32],
    count: usize,
    entries: Entries,
}

impl<const CELLS: usize> Highlights<[Entry; CELLS]> {
    pub const fn new() -> Self {
        const { assert!(CELLS <= 255, "a stage holds at most 255 highlights") };
        let mark = Mark {
            spot: Spot::ground(0, 0),
            colour: Highlight::Blue,
        };
        Self {
            advance: build::advance,
            builder: Builder::new(),
            budget: allowance(USUAL_BUDGET),
            hurries: true,
            dots: Dots::new(),
            drew_dots: false,
            canvases: [const {
                Canvas {
                    origin: [0; 2],
                    rows: 0..0,
                    clipped: false,
                    dropped: 0,
                    entries: [[0; _]; _],
                }
            }; 2],
            front: 0,
            is_whole: false,
            built_count: 0,
            edited: false,
            changed: false,
            restarted: false,
            window: None,
            must_write_tiles: false,
            must_write_map: false,
            scroll: None,
            marked: [0; 32],
            count: 0,
            entries: [Entry {
                mark,
                z: 0,
                placed: Placed::new(mark),
                built: mark,
            }; CELLS],
        }
    }
}

impl Highlights {
    fn find(&self, spot: Spot) -> Option<usize> {
        if self.marked[spot.cell.y as usize & 31] >> (spot.cell.x & 31) & 1 == 0 {
            return None;
        }
        self.entries[..self.count]
            .iter()
            .position(|entry| entry.mark.spot == spot)
    }

    pub(crate) fn set(
        &mut self,
        spot: Spot,
        colour: Highlight,
        board: &Board<'_>,
    ) -> Result<(), Error> {
        let (index, capacity) = (self.find(spot).unwrap_or(self.count), self.entries.len());
        let entry = self.entries.get_mut(index).ok_or(Error::Full {
            what: "highlights",
            capacity,
        })?;
        self.edited |= index == self.count || entry.mark.colour != colour;
        (entry.mark, entry.z) = (Mark { spot, colour }, height(board, spot));
        self.count = self.count.max(index + 1);
        self.marked[spot.cell.y as usize & 31] |= 1 << (spot.cell.x & 31);
        Ok(())
    }

    pub(crate) fn remove(&mut self, spot: Spot) {
        if let Some(index) = self.find(spot) {
            self.count -= 1;
            let Entry { mark, z, .. } = self.entries[self.count];
            (self.entries[index].mark, self.entries[index].z) = (mark, z);
            self.edited = true;
        }
    }

    pub(crate) fn clear(&mut self) {
        (self.count, self.marked, self.edited) = (0, [0; 32], true);
    }

    pub(crate) fn set_budget(&mut self, cycles: Option<u32>) {
        (self.budget, self.hurries) = (allowance(cycles.unwrap_or(USUAL_BUDGET)), cycles.is_none());
    }

    /// Finds the marks' heights again, because a switch may have changed their floors.
    pub(crate) fn measure(&mut self, board: &Board<'_>) {
        for entry in &mut self.entries[..self.count] {
            entry.z = height(board, entry.mark.spot);
        }
    }

    /// Shows dots until the highlights are built again.
    pub(crate) fn forget(&mut self) {
        (self.is_whole, self.changed) = (false, true);
        self.builder.stop();
        self.dots.forget();
    }

    /// Video memory may hold anything.
    pub(crate) fn forget_tiles(&mut self) {
        self.dots.forget_tiles();
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.edited || self.changed || self.builder.is_busy()
    }

    /// The layer's scroll registers, if it shows.
    pub(crate) fn scroll(&self) -> Option<[u16; 2]> {
        self.scroll
    }

    /// Whether more than a few marks differ from those of the front canvas.
    fn is_far_behind(&self) -> bool {
        let both = &self.entries[..self.count.min(self.built_count)];
        let unmatched = self.count.abs_diff(self.built_count);
        let mut changed = both.iter().filter(|entry| entry.mark != entry.built);
        unmatched > FEW || changed.nth(FEW - unmatched).is_some()
    }

    /// Builds on, and plans what [`Self::write`] must do. Returns the tiles that are left out.
    /// With `busy_vblank` no new canvas is started on screen, for want of time to write it.
    #[inline(never)]
    pub(crate) fn compose(
        &mut self,
        shown: &ShownMap,
        camera: ViewPos,
        terrain: &Terrain<'static>,
        busy_vblank: bool,
    ) -> u16 {
        if self.count == 0 {
            self.forget();
            (self.changed, self.edited, self.scroll) = (false, false, None);
            return 0;
        }
        if core::mem::take(&mut self.edited) {
            self.changed = true;
            self.is_whole = self.is_whole && !self.is_far_behind();
            self.dots.forget();
        }
        let (projection, mut budget) = (shown.view.projection, self.budget);
        if !self.is_whole {
            let marks = &self.entries[..self.count];
            let cost = self.dots.update(marks, projection, camera);
            // Dots that are drawn again in every frame must not starve the build.
            let is_again = core::mem::replace(&mut self.drew_dots, cost != 0);
            budget -= cost.min(if is_again { budget / 3 } else { budget });
        }
        let corner = [camera.x >> 3 & !1, camera.y >> 3];
        let [a, b] = projection.coefficients();
        if a.abs() == b.abs()
            && self.build(corner, shown, terrain, budget, busy_vblank)
            && !busy_vblank
        {
            self.take_canvas();
        }
        if !self.is_whole {
            self.scroll = Some([camera.x as u16 & 7, camera.y as u16 & 7]);
            return self.dots.dropped;
        }
        let front = &self.canvases[self.front];
        let window = Some([corner[0] - front.origin[0], corner[1] - front.origin[1]]);
        self.must_write_map = core::mem::replace(&mut self.window, window) != window;
        self.scroll = Some([camera.x as u16 & 15, camera.y as u16 & 7]);
        front.dropped
    }

    /// Begins a build if one is needed, and goes on with it. Returns whether a canvas is ready.
    #[inline(always)]
    fn build(
        &mut self,
        corner: [i32; 2],
        shown: &ShownMap,
        terrain: &Terrain<'static>,
        budget: u32,
        is_new_view: bool,
    ) -> bool {
        let centred = [
            corner[0] - (COLUMNS as i32 - 32) / 2,
            corner[1] - (ROWS - MAP_ROWS) as i32 / 2,
        ];
        let front = &self.canvases[self.front];
        let strayed =
            front.origin[0].abs_diff(centred[0]) > 4 || front.origin[1].abs_diff(centred[1]) > 4;
        let busy = self.builder.is_busy();
        // Marks that change in every frame must not keep every build from finishing.
        if if busy {
            self.changed && !self.restarted
        } else {
            self.changed || front.clipped && strayed
        } {
            (self.changed, self.restarted) = (false, busy);
            self.builder
                .start(&mut self.canvases[self.front ^ 1], self.count, centred);
        }
        let (builder, back) = (&mut self.builder, &mut self.canvases[self.front ^ 1]);
        builder.is_busy()
            // Such a frame has every sprite to cut again.
            && !(is_new_view && self.hurries)
            && (self.advance)(builder, back, &mut self.entries, shown, terrain, budget)
    }

    /// Builds on for as long as the frame has time. The next frame shows what that finishes.
    #[cfg(gba)]
    #[inline(always)]
    pub(crate) fn use_spare_time(
        &mut self,
        shown: &ShownMap,
        terrain: &Terrain<'static>,
        cycles_left: impl Fn() -> u32,
    ) {
        /// The longest step, and the interrupts that may fall in it.
        const MARGIN: u32 = 20_000;
        while self.hurries
            && self.builder.is_busy()
            && let Some(spare) = cycles_left().checked_sub(MARGIN)
        {
            // Its costs are estimates, so it is given half, and asked again.
            let (builder, back) = (&mut self.builder, &mut self.canvases[self.front ^ 1]);
            if (self.advance)(
                builder,
                back,
                &mut self.entries,
                shown,
                terrain,
                spare / 2 + 1,
            ) {
                break;
            }
        }
    }

    /// Puts the finished canvas in front, and on screen unless the marks have moved on since.
    #[inline(never)]
    fn take_canvas(&mut self) {
        self.builder.stop();
        self.built_count = self.builder.count;
        for entry in &mut self.entries[..self.built_count] {
            entry.built = entry.placed.mark;
        }
        if self.changed && self.is_far_behind() {
            // If the old canvas is on screen, the next frame puts dots in its place.
            self.edited = true;
            return;
        }
        self.front ^= 1;
        (self.is_whole, self.must_write_tiles, self.window) = (true, true, None);
        self.dots.forget_tiles();
    }

    /// Carries out the plan on all 64 KB of background memory, in vblank.
    #[inline(never)]
    pub(crate) fn write(&mut self, memory: &mut [u32]) {
        let (map, tiles) = memory[SCREENBLOCK * 512..][..4 * 512].split_at_mut(MAP_ROWS * 16);
        if !self.is_whole {
            return self.dots.write(map, tiles);
        }
        if core::mem::take(&mut self.must_write_tiles) {
            tiles::write_tiles(self.builder.tiles.all(), tiles);
        }
        let (true, Some([left, top])) = (core::mem::take(&mut self.must_write_map), self.window)
        else {
            return;
        };
        let canvas = &self.canvases[self.front];
        let (skip_canvas, skip_map) = (
            (left >> 1).clamp(0, 32) as usize,
            (-left >> 1).clamp(0, 16) as usize,
        );
        let inside = skip_map == 0 && skip_canvas <= 16;
        for (row, words) in (top..).zip(map.as_chunks_mut::<16>().0) {
            let written = canvas.rows.contains(&(row as usize));
            if !(written && inside) {
                copy_words(&BLANK_ROW, words);
            }
            if written {
                copy_words(
                    &canvas.entries[row as usize][skip_canvas..],
                    &mut words[skip_map..],
                );
            }
        }
    }
}

fn height(board: &Board<'_>, spot: Spot) -> i16 {
    board.height(spot).map_or(NO_FLOOR, |z| z as i16)
}
