//! Stage 2: the pixels that the relief hides, and their removal from a picture.

use super::Card;
use super::cut::{self, Traced};
use super::records::{Columns, STENCIL_ROWS};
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
            columns: [[0; STENCIL_ROWS]; 9],
            offset: [0; 2],
            rows: 0,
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
    /// inside in the low four bits, and that of its outline in the high four.
    pub fn silhouette(&self, picture: &[u32], width: usize, inks: u8, out: &mut [u32]) {
        self.cut(picture, width, out);
        // The words in a row of tiles.
        let band = width & !7;
        let (inside, outline) = (u32::from(inks & 15), u32::from(inks >> 4));
        let around = |index: usize| picture.get(index).map_or(0, |&pixels| opaque(pixels));
        let tiles = picture
            .as_chunks::<8>()
            .0
            .iter()
            .zip(out.as_chunks_mut::<8>().0);
        let mut column = 0;
        for (first, (source, target)) in (0_usize..).step_by(8).zip(tiles) {
            let (is_first, is_last) = (column == 0, column + 8 == band);
            column = if is_last { 0 } else { column + 8 };
            if source.iter().fold(0, |all, row| all | row) == 0 {
                continue;
            }
            for (y, (&pixels, word)) in source.iter().zip(target).enumerate() {
                let left_by_the_cut = *word;
                if pixels == left_by_the_cut {
                    continue;
                }
                let (own, index) = (opaque(pixels), first + y);
                let above = around(index.wrapping_sub(if y == 0 { band - 7 } else { 1 }));
                let below = around(index + if y == 7 { band - 7 } else { 1 });
                // The next word matters only where the shape reaches this one's edge.
                let left = own << 4
                    | if own & 1 != 0 && !is_first {
                        around(index - 8) >> 28
                    } else {
                        0
                    };
                let right = own >> 4
                    | if own >> 28 != 0 && !is_last {
                        around(index + 8) << 28
                    } else {
                        0
                    };
                let (hidden, within) = (
                    opaque(pixels ^ left_by_the_cut),
                    above & below & left & right,
                );
                *word =
                    left_by_the_cut | ((hidden & within) * inside) | ((hidden & !within) * outline);
            }
        }
    }
}

/// The lowest bit of each pixel of a row that is not transparent.
#[inline(always)]
const fn opaque(pixels: u32) -> u32 {
    let pairs = pixels | pixels >> 2;
    (pairs | pairs >> 1) & 0x1111_1111
}

/// The readable twin of the console's `cut.s`. There it traces only what that declines: tall and
/// switched tiles, and cards over the view's edge or a cutaway's.
#[inline(never)]
fn trace_any(
    view: &View,
    state: &MapState,
    card: &Card,
    corner: ViewPos,
    columns: &mut Columns,
) -> Traced {
    #[cfg(gba)]
    if view.strip.count != 0
        && let Some(grid) = view.grid_under(
            ViewPos::new(card.left, card.top),
            ViewPos::new(card.right, card.bottom),
        )
        && let Some(traced) = cut::trace(&View { grid, ..*view }, card, corner, columns)
    {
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
