//! What the passes over all sprites are given and fill in, for the assembly and its twins alike.
use crate::map::View;
use crate::space::{Projection, ViewPos};

/// The sprites in sight that have changed since the last frame.
#[repr(C)]
pub(crate) struct Changed {
    pub count: usize,
    pub list: [Due; 256],
}

/// One of those.
#[derive(Clone, Copy)]
#[repr(C, align(2))]
pub(crate) struct Due {
    pub number: u8,
    /// From stage 1 of the cut on: its [`Sprite::urgency`](crate::sprites::sprite::Sprite::urgency), or
    /// [`Self::TAKEN`].
    pub urgency: u8,
}

impl Due {
    /// It has had its turn in the queue.
    pub const TAKEN: u8 = 32;
}

impl Changed {
    pub const EMPTY: Self = Self {
        count: 0,
        list: [Due {
            number: 0,
            urgency: 0,
        }; 256],
    };

    #[inline(always)]
    pub fn push(&mut self, number: u8) {
        self.list[self.count & 255] = Due {
            number,
            urgency: Due::TAKEN,
        };
        self.count += 1;
    }

    #[inline(always)]
    pub const fn number_at(&self, place: usize) -> usize {
        self.list[place & 255].number as usize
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

/// What a pass over the sprites found, for a quick look at the scanlines' load.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Bands {
    /// The width of the sprites whose top row is in each 8 lines, wrapping at 256 like OAM.
    pub widths: [u32; 32],
    /// In its second byte, the bits of all their heights.
    pub sizes: u32,
}
