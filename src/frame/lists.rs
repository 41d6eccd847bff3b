//! What the passes over all sprites are given and fill in, for the assembly and its twins alike.
use crate::map::View;
use crate::space::{Projection, ViewPos};
/// The numbers of the sprites in sight that have changed since the last frame.
#[repr(C)]
pub(crate) struct Changed {
    pub count: usize,
    pub numbers: [u8; 256],
}

impl Changed {
    #[inline(always)]
    pub fn push(&mut self, number: u8) {
        self.numbers[self.count & 255] = number;
        self.count += 1;
    }
}

/// What placing a sprite depends on.
#[derive(Clone, Copy)]
pub(crate) struct Camera {
    pub projection: Projection,
    /// The view pixel at the screen's top-left corner.
    pub corner: ViewPos,
    /// No scenery is higher, so a foot at this height or above is never hidden.
    pub top: i32,
}

impl Camera {
    pub fn new(view: &View, corner: ViewPos) -> Self {
        Self {
            projection: view.projection,
            corner,
            top: view.top,
        }
    }
}

/// The entries of OAM: attributes 0 and 1, then attribute 2 and room for an affine parameter.
pub(crate) type Entries = [[u32; 2]; 128];

/// What a pass over the sprites found, for a quick look at the limits.
#[repr(C)]
pub(crate) struct Tally {
    /// The entries written.
    pub count: usize,
    /// The bits of all their heights.
    pub heights: u32,
    /// The width of the sprites whose top row is in each 8 lines, wrapping at 256 like OAM.
    pub bands: [u32; 32],
}
