//! A sprite as a flat card in a view.

use crate::space::ViewPos;

/// A depth behind everything, so that only height decides what covers a lying sprite.
/// One instruction can make it.
pub(crate) const LYING: i32 = !0xFF00;

/// A sprite as placed in a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Card {
    /// The first column of pixels that matter.
    pub left: i32,
    /// The first row.
    pub top: i32,
    /// The last column.
    pub right: i32,
    /// The last row.
    pub bottom: i32,
    /// The anchor's row plus the foot's height, both rounded.
    pub depth: i32,
    /// Scenery no higher than this hides nothing; at least 0.
    pub floor: i32,
}

impl Card {
    /// The same card above a walkable surface of height `floor`, which must not hide its feet.
    #[inline(always)]
    pub(crate) const fn on_floor(self, floor: i32) -> Self {
        Self {
            floor: crate::kernel::max(self.floor, floor),
            ..self
        }
    }

    /// The same card flat on its floor: anything higher covers it.
    #[inline(always)]
    pub const fn lying(self) -> Self {
        Self {
            depth: LYING,
            ..self
        }
    }

    /// The top-left pixel.
    #[inline(always)]
    pub const fn corner(&self) -> ViewPos {
        ViewPos::new(self.left, self.top)
    }

    /// The greatest height that hides nothing in view row `y`.
    #[inline(always)]
    pub(crate) const fn threshold(&self, y: i32) -> i32 {
        let on_card = self.depth - 1 - y;
        if on_card > self.floor {
            on_card
        } else {
            self.floor
        }
    }
}
