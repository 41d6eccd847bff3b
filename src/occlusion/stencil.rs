//! Stage 2: the pixels that the relief hides, and their removal from a picture.

use super::Card;
use super::cut::{self, Traced};
use super::records::{Columns, align};
use crate::kernel::{max, min};
use crate::map::{MapState, View};
use crate::space::ViewPos;

/// How much of a card scenery covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// None of it.
    Clear,
    /// Perhaps some of it.
    Partial,
    /// All of it.
    Hidden,
}

/// The hidden pixels around one picture of up to 64×64. The assembly knows this layout.
#[repr(C)]
pub struct Stencil {
    /// The picture's top-left pixel, x above y. The stencil starts at the tile that holds it.
    pub(super) corner: i32,
    /// See [`Traced::rows`].
    pub(super) rows: u32,
    pub(super) columns: Columns,
}

impl Default for Stencil {
    fn default() -> Self {
        Self::new()
    }
}

impl Stencil {
    /// An empty stencil.
    pub const fn new() -> Self {
        Self {
            corner: 0,
            rows: 0,
            columns: [[0; _]; _],
        }
    }

    #[inline(always)]
    pub(super) const fn move_to(&mut self, corner: ViewPos) {
        self.corner = corner.x << 16 | corner.y & 0xFFFF;
    }

    /// The picture's top-left pixel within the first tile.
    #[cfg(not(gba))]
    #[inline(always)]
    pub(super) const fn offset(&self) -> [u32; 2] {
        [self.corner as u32 >> 16 & 7, self.corner as u32 & 7]
    }

    /// Finds the hidden pixels of `card`, which is the opaque part of a picture at `corner`.
    #[inline(always)]
    pub fn trace(
        &mut self,
        view: &View,
        state: &MapState,
        card: &Card,
        corner: ViewPos,
    ) -> Coverage {
        self.move_to(corner);
        let traced = match cut::trace(view, card, corner, &mut self.columns) {
            Some(traced) => traced,
            None => trace_any(view, state, card, corner, &mut self.columns),
        };
        self.rows = traced.rows;
        if traced.rows == 0 {
            Coverage::Clear
        } else if traced.wholly_hidden {
            Coverage::Hidden
        } else {
            Coverage::Partial
        }
    }

    /// Copies a 4bpp picture `width` pixels wide, in tiles, without its hidden pixels.
    #[inline(always)]
    pub fn cut(&self, picture: &[u32], width: usize, out: &mut [u32]) {
        cut::apply(self, picture, width >> 3, out);
    }
}

/// The readable twin of the console's `cut.s`. There it traces only large cards that the assembly
/// declines.
#[inline(never)]
fn trace_any(
    view: &View,
    state: &MapState,
    card: &Card,
    corner: ViewPos,
    columns: &mut Columns,
) -> Traced {
    #[cfg(gba)]
    if let Some(traced) = super::gathered::trace(view, state, card, corner, columns) {
        return traced;
    }
    let mut traced = Traced {
        rows: 0,
        wholly_hidden: true,
    };
    let first = [corner.x >> 3, corner.y >> 3];
    let rows = max((card.top >> 3) - first[1], 0)..min((card.bottom >> 3) - first[1] + 1, 9);
    let rows = rows.start as usize..max(rows.end, 0) as usize;
    for tile_x in card.left >> 3..=card.right >> 3 {
        let Some(column) = columns.get_mut((tile_x - first[0]) as usize) else {
            continue;
        };
        for row in rows.clone() {
            let top = (first[1] + row as i32) * 8;
            let (x, y) = (tile_x - (view.origin.x >> 3), (top - view.origin.y) >> 3);
            let relief = view.relief_at(x, y, state);
            let bits = cut::tile(view, relief, card, top);
            [column[2 * row], column[2 * row + 1]] = bits;
            traced.note(bits, card, ViewPos::new(8 * tile_x, top), row);
            traced.wholly_hidden &= relief.base() > card.threshold(top);
        }
        align(column, rows.clone(), corner.y as u32);
    }
    traced
}
