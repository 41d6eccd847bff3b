//! Cell highlights: a 4bpp background layer over the map and under the sprites.
//!
//! ```text
//!   marks ──build, over several frames──► tiles + a canvas of tile numbers   in work RAM
//!                                              │ once      │ the part on screen, as it scrolls
//!   four screenblocks:                    [ 21 rows of tile map │ 214 tiles ]   in vblank
//! ```
//!
//! There are two canvases, so the old highlights stay on screen until the new ones are whole.

mod build;
mod canvas;
mod mark;
mod paint;
mod tiles;

use crate::Error;
use crate::kernel::copy_words;
use crate::map::ShownMap;
use crate::space::ViewPos;
use crate::tactics::Spot;
use crate::terrain::Terrain;
pub use build::Entry;
use build::{Builder, Placed};
use canvas::{BLANK_ROW, COLUMNS, Canvas, MAP_ROWS, ROWS};
pub(crate) use canvas::{CHARACTER_BLOCK, SCREENBLOCK};
pub(crate) use mark::COLOURS;
pub use mark::Highlight;
use mark::Mark;

/// A stage's highlights: 23 KB, and 30 bytes a cell.
pub struct Highlights<Entries: ?Sized = [Entry]> {
    /// Called through a pointer, so that a game without highlights links none of it.
    advance: build::Advance,
    builder: Builder,
    canvases: [Canvas; 2],
    /// The canvas that is not being built on.
    front: usize,
    /// The front canvas is right for the view, if not for the latest marks.
    showing: bool,
    /// The marks have changed since the last build began.
    changed: bool,
    /// The build under way took the place of an unfinished one, and so is left to finish.
    restarted: bool,
    /// The canvas's tile at the top-left of the tile map, if that is up to date.
    window: Option<[i32; 2]>,
    must_write_tiles: bool,
    must_write_map: bool,
    scroll: [u16; 2],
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
            showing: false,
            changed: false,
            restarted: false,
            window: None,
            must_write_tiles: false,
            must_write_map: false,
            scroll: [0; 2],
            marked: [0; 32],
            count: 0,
            entries: [Entry {
                mark,
                placed: Placed::new(mark),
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

    pub(crate) fn set(&mut self, spot: Spot, colour: Highlight) -> Result<(), Error> {
        let (index, capacity) = (self.find(spot).unwrap_or(self.count), self.entries.len());
        let entry = self.entries.get_mut(index).ok_or(Error::Full {
            what: "highlights",
            capacity,
        })?;
        self.changed |= index == self.count || entry.mark.colour != colour;
        entry.mark = Mark { spot, colour };
        self.count = self.count.max(index + 1);
        self.marked[spot.cell.y as usize & 31] |= 1 << (spot.cell.x & 31);
        Ok(())
    }

    pub(crate) fn remove(&mut self, spot: Spot) {
        if let Some(index) = self.find(spot) {
            self.count -= 1;
            self.entries[index].mark = self.entries[self.count].mark;
            self.changed = true;
        }
    }

    pub(crate) fn clear(&mut self) {
        (self.count, self.marked, self.changed) = (0, [0; 32], true);
    }

    /// Takes the highlights off the screen until they are built again.
    pub(crate) fn forget(&mut self) {
        (self.showing, self.changed) = (false, true);
        self.builder.stop();
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.changed || self.builder.is_busy()
    }

    /// The layer's scroll registers, if it shows.
    pub(crate) fn scroll(&self) -> Option<[u16; 2]> {
        self.showing.then_some(self.scroll)
    }

    /// Builds on, and plans what [`Self::write`] must do. Returns the tiles that are left out.
    /// With `busy_vblank` no new picture is started on screen, for want of time to write it.
    #[inline(never)]
    pub(crate) fn compose(
        &mut self,
        shown: &ShownMap,
        camera: ViewPos,
        terrain: &Terrain<'static>,
        busy_vblank: bool,
    ) -> u16 {
        let [a, b] = shown.view.projection.coefficients();
        if self.count == 0 || a.abs() != b.abs() {
            self.forget();
            self.changed = self.count != 0;
            return 0;
        }
        let corner = [camera.x >> 3 & !1, camera.y >> 3];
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
        let back = &mut self.canvases[self.front ^ 1];
        if self.builder.is_busy()
            && (self.advance)(&mut self.builder, back, &mut self.entries, shown, terrain)
            && !busy_vblank
        {
            self.builder.stop();
            self.front ^= 1;
            (self.showing, self.must_write_tiles, self.window) = (true, true, None);
        }
        if !self.showing {
            return 0;
        }
        let front = &self.canvases[self.front];
        let window = Some([corner[0] - front.origin[0], corner[1] - front.origin[1]]);
        self.must_write_map = core::mem::replace(&mut self.window, window) != window;
        self.scroll = [camera.x as u16 & 15, camera.y as u16 & 7];
        front.dropped
    }

    /// Carries out the plan on all 64 KB of background memory, in vblank.
    #[inline(never)]
    pub(crate) fn write(&mut self, memory: &mut [u32]) {
        let (map, tiles) = memory[SCREENBLOCK * 512..][..4 * 512].split_at_mut(MAP_ROWS * 16);
        if core::mem::take(&mut self.must_write_tiles) {
            // In pieces, so that the mixer's interrupt does not wait long.
            for (piece, place) in self
                .builder
                .tiles
                .all()
                .as_flattened()
                .chunks(256)
                .zip(tiles.chunks_mut(256))
            {
                copy_words(piece, place);
            }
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
