//! Stage 1: the masks that a sprite's body overlaps, found through the view's grid.

use super::Card;

use crate::kernel::{max, min};
use crate::map::format::Mask;
use crate::map::{DiamondSide, View};

impl Card {
    /// Whether any mask may hide a pixel. It never misses one that does.
    #[cfg(gba)]
    #[inline(always)]
    pub fn mask_in_front(&self, view: &View) -> bool {
        super::asm::find_mask(self, view)
    }

    /// Whether any mask may hide a pixel. This is the readable twin of the console's `masks.s`.
    #[cfg(not(gba))]
    pub fn mask_in_front(&self, view: &View) -> bool {
        view.is_packed() || self.any_mask(view, |mask, square| self.is_behind(mask, square))
    }

    /// Whether a mask over the card has `behind` behind it and `front` in front of it. Both are
    /// an x and a depth. One that starts above `reach` is overhead, and no barrier.
    pub(crate) fn mask_between(
        &self,
        view: &View,
        behind: [i32; 2],
        front: [i32; 2],
        reach: i32,
    ) -> bool {
        self.any_mask(view, |mask, square| {
            self.is_behind(mask, square)
                && (mask.bottom as i32) < reach
                && mask.side(behind[0], behind[1]) == DiamondSide::Behind
                && mask.side(front[0], front[1]) == DiamondSide::Front
        })
    }

    /// `x` and `y` are the corner of the mask's square.
    fn is_behind(&self, mask: &Mask, [x, y]: [i32; 2]) -> bool {
        let (columns, rows) = (mask.columns(), mask.rows());
        x + columns[0] <= self.right
            && x + columns[1] >= self.left
            && y + rows[0] <= self.bottom
            && y + rows[1] >= self.top
            && mask.top() > self.threshold(min(y + rows[1], self.bottom))
            && mask.reaches(self.left, self.right, self.depth)
    }

    /// Tries `test` on the masks of each square that the card touches, as far down each list as
    /// they are high enough to matter.
    fn any_mask(&self, view: &View, mut test: impl FnMut(&Mask, [i32; 2]) -> bool) -> bool {
        let stride = view.bucket_columns();
        let first_column = max((self.left - view.origin.x) >> 5, 0);
        let last_column = min((self.right - view.origin.x) >> 5, stride - 1);
        let first_row = max((self.top - view.origin.y) >> 5, 0);
        // From the feet up, because that is where most occluders are.
        let mut row = min((self.bottom - view.origin.y) >> 5, (view.rows - 1) >> 2);
        while row >= first_row {
            let y = view.origin.y + row * 32;
            let lowest = self.threshold(min(self.bottom, y + 31));
            let mut column = first_column;
            while column <= last_column {
                let Some(bucket) = at!(view.buckets, (row * stride + column) as usize) else {
                    return false;
                };
                let corner = [view.origin.x + column * 32, y];
                let mut index = if bucket.top() > lowest {
                    bucket.first()
                } else {
                    usize::MAX
                };
                while let Some(mask) = at!(view.masks, index) {
                    if mask.top() <= lowest {
                        break;
                    }
                    if test(mask, corner) {
                        return true;
                    }
                    if mask.is_last() {
                        break;
                    }
                    index += 1;
                }
                column += 1;
            }
            row -= 1;
        }
        false
    }
}
