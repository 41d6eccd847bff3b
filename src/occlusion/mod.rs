//! Hiding the parts of a sprite that scenery covers.
//!
//! A standing sprite is a vertical card through its foot point. One of its pixels is hidden when
//! the surface seen there is nearer than the card and higher than the sprite's floor:
//!
//! ```text
//! hidden(x, y) = relief(x, y) > max(floor, depth − 1 − y)
//! ```
//!
//! Stage 1, [`Card::mask_in_front`], asks the diamond masks whether that can happen at all; a
//! packed view has none, and always says yes.
//! Stage 2, a [`Stencil`], finds the pixels and removes them from a copy of the picture.

#[cfg(gba)]
mod asm;
mod cut;
mod masks;
mod solid;
mod stencil;

pub(crate) use masks::MaskPlace;
pub(crate) use solid::Solid;
pub use stencil::{Coverage, Stencil};

use crate::space::{Projection, ViewPos, WorldPos, round};

/// A depth behind everything, so that only height decides what covers a lying sprite.
const LYING: i32 = -(1 << 16);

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
    /// A standing picture of `size` pixels whose top-left corner is `corner` from its foot.
    ///
    /// `floor` is the highest walkable surface under it, which must not eat its feet.
    pub fn standing(
        projection: Projection,
        foot: WorldPos,
        corner: [i32; 2],
        size: [i32; 2],
        floor: i32,
    ) -> Self {
        let (anchor, z) = (projection.project(foot), round(foot.z));
        let (left, top) = (anchor.x + corner[0], anchor.y + corner[1]);
        Self {
            left,
            top,
            right: left + size[0] - 1,
            bottom: top + size[1] - 1,
            depth: anchor.y + z,
            floor: floor.max(z).max(0),
        }
    }

    /// The same picture flat on its floor: anything higher covers it.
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
