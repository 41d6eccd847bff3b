//! A short answer for the commonest patterns of height.
//!
//! Most uneven tiles show two surfaces, such as a wall's top and the ground beyond it. For any
//! sprite that stands between the two, the hidden pixels are the same, so the baker works them out.
//!
//! A pixel's *depth* here is its height above the tile's lowest, plus its row in the tile.

use bytemuck::{Pod, Zeroable};

/// A bit for each pixel of a tile. Each word is four rows, in which bit `y` of nibble `x` is the
/// pixel at `(x, y)`. So one shift moves four rows sideways, and one mask picks a row.
pub type TileBits = [u32; 2];

/// A [`Pattern`](super::format::Pattern), split into near pixels and far ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Split {
    /// The near pixels.
    pub near: TileBits,
    /// Twice the greatest depth of a far pixel, plus one if they all have the tile's lowest height.
    pub far: u8,
    /// The least height of a near pixel.
    pub near_height: u8,
    /// The least depth of a near pixel.
    pub near_depth: u8,
    /// The greatest depth of any pixel.
    pub nearest: u8,
}

impl Split {
    /// The pixels that are higher than `floor` and deeper than `depth`, if it can tell. One of those
    /// two is not negative.
    pub fn beyond(&self, floor: i32, depth: i32) -> Option<TileBits> {
        if depth >= i32::from(self.nearest) {
            return Some([0; 2]);
        }
        let has_near = depth < i32::from(self.near_depth) && floor < i32::from(self.near_height);
        let lacks_far = depth >= i32::from(self.far >> 1) || self.far & 1 != 0 && floor >= 0;
        (has_near && lacks_far).then_some(self.near)
    }
}
