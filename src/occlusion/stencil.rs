//! Stage 2: the pixels that the relief hides, and their removal from a picture.

use super::Card;
use super::cut::{self, Traced};
use super::records::{Columns, STENCIL_ROWS};
use super::silhouette;
use crate::map::format::Relief;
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

/// The hidden pixels around one picture of up to 64×64, four bits each, on the view's tile grid.
pub struct Stencil {
    pub(super) columns: Columns,
    /// The picture's top-left pixel within the first tile.
    pub(super) offset: [u32; 2],
    /// See [`Traced::rows`].
    pub(super) rows: u32,
    /// What the last silhouette has left the last columns ready for.
    ready_for: Option<silhouette::Shape>,
}

impl Default for Stencil {
    fn default() -> Self {
        Self::new()
    }
}

/// The columns that a narrow picture straddles.
const NARROW_COLUMNS: usize = Stencil::NARROW as usize / 8 + 1;

impl Stencil {
    /// The width in pixels up to which a trace leaves the silhouettes' columns alone.
    pub const NARROW: u8 = 32;

    /// An empty stencil.
    pub const fn new() -> Self {
        Self {
            columns: [[0; STENCIL_ROWS]; 9],
            offset: [0; 2],
            rows: 0,
            ready_for: None,
        }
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
        self.offset = [corner.x as u32 & 7, corner.y as u32 & 7];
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
        cut::apply(
            &self.columns,
            self.offset,
            self.rows,
            picture,
            width >> 3,
            out,
        );
    }

    /// As [`Self::cut`], but the hidden pixels stay as a plain shape. `inks` has the palette entry of its
    /// inside in the low four bits, and that of its outline in the high four. `is_hidden` says that the
    /// trace found all of it hidden, which saves the cut. The stencil is spoilt until the next trace.
    #[inline(always)]
    pub fn silhouette(
        &mut self,
        picture: &[u32],
        width: usize,
        inks: u8,
        is_hidden: bool,
        out: &mut [u32],
    ) {
        if !is_hidden {
            self.cut(picture, width, out);
        }
        let room = self.columns[NARROW_COLUMNS..].as_flattened_mut();
        silhouette::fill(
            picture,
            width >> 3,
            inks,
            is_hidden,
            out,
            room,
            &mut self.ready_for,
        );
    }

    /// Must be called before a silhouette, unless no picture that has been traced since the last was
    /// over `NARROW` pixels wide.
    #[inline(always)]
    pub fn forget_silhouette(&mut self) {
        self.ready_for = None;
    }
}

/// The readable twin of the console's `cut.s`. There it traces only what that declines: tall
/// tiles, large cards over switched ones, and cards over the view's edge.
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
    let (mut traced, first_tile) = (
        Traced {
            rows: 0,
            wholly_hidden: true,
        },
        [corner.x >> 3, corner.y >> 3],
    );
    for tile_x in card.left >> 3..=card.right >> 3 {
        for tile_y in card.top >> 3..=card.bottom >> 3 {
            let (x, y) = (tile_x - (view.origin.x >> 3), tile_y - (view.origin.y >> 3));
            let relief = view.relief_at(x, y, state);
            let first_row = (tile_y - first_tile[1]) as usize;
            let column = columns.get_mut((tile_x - first_tile[0]) as usize);
            let Some(words) =
                column.and_then(|column| column.as_chunks_mut::<8>().0.get_mut(first_row))
            else {
                continue;
            };
            if relief.code() == Relief::TALL {
                *words = tall_tile(view, relief, card, tile_y * 8);
            } else {
                *words = cut::tile(view.patterns, relief, card, tile_y * 8).unwrap_or([0; 8]);
            }
            // The lower half of a patterned tile counts only if the card reaches it.
            let has_lower = relief.code() == 0 || card.bottom >= tile_y * 8 + 4;
            let [upper, lower] = [0, 4]
                .map(|line| words[line] | words[line + 1] | words[line + 2] | words[line + 3] != 0);
            traced.rows |=
                (u32::from(upper) | u32::from(lower && has_lower) << 1) << (2 * first_row);
            traced.wholly_hidden &= relief.base() > card.threshold(tile_y * 8);
        }
    }
    traced
}

fn tall_tile(view: &View, relief: Relief, card: &Card, top: i32) -> [u32; 8] {
    let mut words = [0; 8];
    let Some(pair) = view.patterns.get(relief.index()..relief.index() + 2) else {
        return words;
    };
    let heights: &[u16] = bytemuck::cast_slice(pair);
    for (y, (word, row)) in words.iter_mut().zip(heights.chunks(8)).enumerate() {
        let threshold = card.threshold(top + y as i32);
        *word = row.iter().rev().fold(0, |word, &z| {
            word << 4 | if i32::from(z) > threshold { 15 } else { 0 }
        });
    }
    words
}
