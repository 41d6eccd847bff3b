//! The assembly's trace, over heights that are kept apart from the whole map's: a cutaway's, and those
//! of switched tiles.

use super::Card;
use super::cut::{self, Traced};
use super::records::Columns;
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
    if right < left || left < 0 || right >= view.columns || top < 0 || bottom >= view.rows {
        return None;
    }
    for row in top..bottom + 1 {
        let (cut_row, cut_columns) = view.cut_away(row).unwrap_or((row, 0..0));
        for column in left..right + 1 {
            let stored = if cut_columns.contains(&column) {
                cut_row
            } else {
                row
            } as usize;
            let relief = match &view.packed {
                Some(packed) => {
                    let stretch = view.tile_rows.get(stored)?;
                    packed.tile(stretch, column - i32::from(stretch.first))
                }
                None => *view
                    .relief
                    .get(stored * view.columns as usize + column as usize)?,
            };
            *tiles.get_mut(count)? = match relief.code() {
                Relief::TALL => return None,
                Relief::LIVE => view.relief_at(column, row, state),
                _ => relief,
            };
            count += 1;
        }
    }
    let mut grid = view.grid;
    grid.origin = [view.origin.x + 8 * left, view.origin.y + 8 * top];
    grid.size = [right + 1 - left, (bottom + 1 - top).max(0)].map(|side| side as usize);
    (grid.relief, grid.packed.rows) = (tiles.as_ptr().expose_provenance(), 0);
    cut::trace_in(&grid.declining(false), card, corner, columns)
}
