//! A picture that is larger than the hardware's largest object is shown as up to four of them.
//!
//! ```text
//!      64      32
//!  ┌────────┬────┐     Its sides are multiples of 32, so each piece has one of the hardware's
//!  │   0    │ 1  │ 64  sizes. The pieces' tiles follow one another in this order, in ROM and in
//!  ├────────┼────┤     sprite memory.
//!  │   2    │ 3  │ 32
//!  └────────┴────┘
//! ```

/// The longest side of one hardware object.
pub const MAX_OBJECT_SIDE: u8 = 64;
/// The longest side of a picture.
pub const MAX_PICTURE_SIDE: u8 = 2 * MAX_OBJECT_SIDE;
/// The sides of a picture of several pieces are multiples of this.
pub const PIECE_GRAIN: u8 = 32;

/// The part of a picture that one hardware object shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// From the picture's top-left corner.
    pub corner: [u8; 2],
    /// Its width and height.
    pub size: [u8; 2],
    /// The tiles of the pieces before it.
    pub first_tile: u32,
}

impl Piece {
    /// How many a picture of this size has: 1, 2 or 4.
    #[inline(always)]
    pub const fn count([width, height]: [u8; 2]) -> usize {
        1 << ((width > MAX_OBJECT_SIDE) as u32 + (height > MAX_OBJECT_SIDE) as u32)
    }

    /// Those of a picture of this size, in order.
    pub fn all(size: [u8; 2]) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (0..Self::count(size)).map(move |index| Self::nth(size, index))
    }

    /// One of [`Self::all`].
    pub fn nth([width, height]: [u8; 2], index: usize) -> Self {
        let (is_right, is_lower) = match width > MAX_OBJECT_SIDE {
            true => (index & 1 != 0, index & 2 != 0),
            false => (false, index != 0),
        };
        let part = |side: u8, is_second| match is_second {
            true => (MAX_OBJECT_SIDE, side.wrapping_sub(MAX_OBJECT_SIDE)),
            false => (0, side.min(MAX_OBJECT_SIDE)),
        };
        let ((x, across), (y, down)) = (part(width, is_right), part(height, is_lower));
        Self {
            corner: [x, y],
            size: [across, down],
            first_tile: (u32::from(y) * u32::from(width) + u32::from(x) * u32::from(down)) >> 6,
        }
    }

    /// Its 8×8 tiles.
    pub const fn tiles(&self) -> u32 {
        (self.size[0] as u32 * self.size[1] as u32) >> 6
    }
}
