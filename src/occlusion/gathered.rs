//! The assembly's trace, over heights that it cannot read from the view's grid: a cutaway's, those of
//! switched and tall tiles, and the nothing past the view's edge.

use super::Card;
use super::cut::{self, Traced};
use super::records::{Columns, align};
use crate::map::format::Relief;
use crate::map::{MapState, View};
use crate::space::ViewPos;

/// The most tiles that are gathered: those under a picture of 32×32 pixels.
const GATHERED: usize = 5 * 5;

/// As [`cut::trace`].
#[inline(never)]
pub(super) fn trace(
    view: &View,
    state: &MapState,
    card: &Card,
    corner: ViewPos,
    columns: &mut Columns,
) -> Option<Traced> {
    let (first, last) = (
        ViewPos::new(card.left, card.top),
        ViewPos::new(card.right, card.bottom),
    );
    if view.strip.count != 0
        && let Some(grid) = view.grid_under(first, last)
        && let Some(traced) = cut::trace_in(&grid, card, corner, columns)
    {
        return Some(traced);
    }
    // Its tiles come from several places, and are put in a grid of their own.
    let tile = |at: ViewPos| [(at.x - view.origin.x) >> 3, (at.y - view.origin.y) >> 3];
    let ([left, top], [right, bottom]) = (tile(first), tile(last));
    let (mut tiles, mut count) = ([Relief(0); GATHERED], 0);
    if right < left {
        return None;
    }
    let (mut tall, mut next_live) = (0_u32, 0);
    for row in top..bottom + 1 {
        let (cut_row, cut_columns) = view.cut_away(row).unwrap_or((row, 0..0));
        for column in left..right + 1 {
            let stored = if cut_columns.contains(&column) {
                cut_row
            } else {
                row
            } as usize;
            let mut relief = match &view.packed {
                _ if row as u32 >= view.rows as u32 => Relief(0),
                Some(packed) => {
                    let stretch = view.tile_rows.get(stored)?;
                    packed.tile(stretch, column - i32::from(stretch.first))
                }
                None if column as u32 >= view.columns as u32 => Relief(0),
                None => *view
                    .relief
                    .get(stored * view.columns as usize + column as usize)?,
            };
            if relief.code() == Relief::LIVE {
                relief = view.live_relief(relief, [column, stored as i32], state, &mut next_live);
            }
            // A tall tile is traced as if flat at its lowest, which hides a part of what it does.
            if relief.code() == Relief::TALL {
                relief = Relief::new(relief.base() as u32, 0, 0);
                tall |= 1 << (count & 31);
            }
            *tiles.get_mut(count)? = relief;
            count += 1;
        }
    }
    let mut grid = view.grid;
    grid.origin = [view.origin.x + 8 * left, view.origin.y + 8 * top];
    grid.size = [right + 1 - left, (bottom + 1 - top).max(0)].map(|side| side as usize);
    (grid.relief, grid.packed.rows) = (tiles.as_ptr().expose_provenance(), 0);
    let mut traced = cut::trace_in(&grid.declining(false), card, corner, columns)?;
    if tall != 0 {
        add_tall_tiles(tall, view, state, card, corner, columns, &mut traced)?;
    }
    Some(traced)
}

/// Adds the rest of what the tall tiles under `card` hide. `tall` has a bit for each tile, row by row.
#[inline(never)]
fn add_tall_tiles(
    mut tall: u32,
    view: &View,
    state: &MapState,
    card: &Card,
    corner: ViewPos,
    columns: &mut Columns,
    traced: &mut Traced,
) -> Option<()> {
    for y in card.top >> 3..(card.bottom >> 3) + 1 {
        for x in card.left >> 3..(card.right >> 3) + 1 {
            let is_tall = tall & 1 != 0;
            tall >>= 1;
            if !is_tall {
                continue;
            }
            let relief = view.relief_at(x - (view.origin.x >> 3), y - (view.origin.y >> 3), state);
            let (bits, row) = (
                cut::tile(view, relief, card, 8 * y),
                (y - (corner.y >> 3)) as usize,
            );
            traced.note(bits, card, ViewPos::new(8 * x, 8 * y), row);
            let mut words = [bits[0], bits[1], 0];
            align(&mut words, 0..1, corner.y as u32);
            let column = columns.get_mut((x - (corner.x >> 3)) as usize)?;
            for (word, more) in column.get_mut(2 * row..)?.iter_mut().zip(words) {
                *word |= more;
            }
        }
    }
    Some(())
}
