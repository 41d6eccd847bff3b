//! Stage 1: the masks that a sprite's body overlaps, found through the view's grid.

use super::Card;
use crate::kernel::{max, min};
use crate::map::format::Mask;
use crate::map::{Side, View};

impl Card {
    hot! {
        /// Whether any mask may hide a pixel. It never misses one that does.
        pub fn mask_in_front(&self, view: &View) -> bool {
            self.any_mask(view, #[inline(always)] |mask, columns, last_row| {
                mask.top() > self.depth - 1 - last_row && mask.reaches(columns[0], columns[1], self.depth)
            })
        }
    }

    hot! {
        /// Whether a mask within the card has `behind` behind it and `front` in front of it.
        /// Both are an x and a depth. One that starts above `reach` is overhead, and no barrier.
        pub(crate) fn mask_between(&self, view: &View, behind: [i32; 2], front: [i32; 2], reach: i32) -> bool {
            self.any_mask(view, #[inline(always)] |mask, _, _| {
                mask.reaches(self.left, self.right, behind[1])
                    && (mask.bottom as i32) < reach
                    && separates(mask, behind, front)
            })
        }
    }

    /// Tries `test` on each mask that overlaps the card and rises above its floor, with the
    /// first and last column and the last row of the overlap.
    #[inline(always)]
    fn any_mask(&self, view: &View, test: impl Fn(&Mask, [i32; 2], i32) -> bool) -> bool {
        let (left, right) = (self.left - view.origin.x, self.right - view.origin.x);
        let (top, bottom) = (self.top - view.origin.y, self.bottom - view.origin.y);
        let stride = view.bucket_columns();
        let (first_column, last_column) = (max(left >> 5, 0), min(right >> 5, stride - 1));
        // From the feet up, because that is where most occluders are.
        let mut row = min(bottom >> 5, (view.rows - 1) >> 2);
        while row >= max(top >> 5, 0) {
            let (first_y, last_y) = (top - row * 32, bottom - row * 32);
            let lowest = self.threshold(min(last_y, 31) + row * 32 + view.origin.y);
            let mut column = first_column;
            while column <= last_column {
                let Some(bucket) = at!(view.buckets, (row * stride + column) as usize) else {
                    return false;
                };
                if bucket.top() > lowest {
                    let (first_x, last_x) = (left - column * 32, right - column * 32);
                    let mut index = bucket.first();
                    while let Some(mask) = at!(view.masks, index) {
                        if mask.top() <= lowest {
                            break;
                        }
                        let (columns, rows) = (mask.columns(), mask.rows());
                        if columns[0] <= last_x
                            && columns[1] >= first_x
                            && rows[0] <= last_y
                            && rows[1] >= first_y
                        {
                            let last_row = min(rows[1], last_y) + self.top - first_y;
                            if test(mask, [self.left, self.right], last_row) {
                                return true;
                            }
                        }
                        if mask.is_last() {
                            break;
                        }
                        index += 1;
                    }
                }
                column += 1;
            }
            row -= 1;
        }
        false
    }
}

/// Stays in ROM: few pairs get this far.
#[inline(never)]
fn separates(mask: &Mask, behind: [i32; 2], front: [i32; 2]) -> bool {
    mask.side(behind[0], behind[1]) == Side::Behind && mask.side(front[0], front[1]) == Side::Front
}
