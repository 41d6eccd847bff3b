//! The layout of a baked sprite sheet. A game's build makes it afresh, so nobody stores one.

pub use super::pieces::*;
use crate::map::format::Span;
use bytemuck::{Pod, Zeroable};

/// The first four bytes of a sheet.
pub const MAGIC: [u8; 4] = *b"DSH1";
/// In [`Header::roles`]: the sheet has no such animation.
pub const NO_ANIMATION: u8 = 0xFF;
/// The animations that the engine plays by itself.
pub const ROLES: [&str; 5] = ["idle", "walk", "jump", "fall", "down"];

/// No side of a box is longer.
pub const MAX_BOX_SIDE: u8 = 64;

/// The start of the blob.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// [`MAGIC`].
    pub magic: [u8; 4],
    /// The number of the animation for each of [`ROLES`].
    pub roles: [u8; 5],
    /// The length, breadth and height of the box that it shows, or zeros.
    pub box_size: [u8; 3],
    /// 1 if any picture has several [`Piece`]s, else 0.
    pub large: u32,
    /// [`Animation`]s: 1 to 255.
    pub animations: Span,
    /// [`Palette`]s; at least the one called `default`, which is first.
    pub palettes: Span,
    /// [`Span`]s of text: the names of events 1 and up.
    pub events: Span,
}

/// A named sequence of steps.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Animation {
    /// Text.
    pub name: Span,
    /// [`Step`]s: `length` for the first facing, then `length` for the next, and so on.
    pub steps: Span,
    /// Steps in one facing; at least 1.
    pub length: u8,
    /// 1; or 8, in the order of `Facing::ALL` as seen from dock 0; or a greater multiple of 4
    /// for a box, with one for each camera angle from dock 0 round.
    pub facings: u8,
    /// 1 if it starts again after its last step, else 0.
    pub looping: u16,
    /// The offset of `length` [`Reach`]es, which every facing shares, or 0 if no step has any.
    pub reaches: u32,
}

impl Animation {
    /// The hit volume of step `index`, if it has one. `blob` is the whole sheet.
    pub fn hit(&self, blob: &[u8], index: u8) -> Option<Hit> {
        Some(self.reach(blob, index)?.hit).filter(|hit| *hit != Hit::NONE)
    }

    /// The attachment point of step `index`, if it has one. `blob` is the whole sheet.
    pub fn point(&self, blob: &[u8], index: u8) -> Option<Point> {
        Some(self.reach(blob, index)?.point).filter(|point| point.up != Point::NONE.up)
    }

    #[inline(always)]
    fn reach<'a>(&self, blob: &'a [u8], index: u8) -> Option<&'a Reach> {
        if self.reaches == 0 {
            return None;
        }
        let (offset, count) = (self.reaches, self.length.into());
        Span { offset, count }.get(blob)?.get(usize::from(index))
    }
}

/// Where a step strikes and where it holds things. Both are measured from the actor's feet along
/// its heading, in world units, so they are the same from every dock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Reach {
    /// Or [`Hit::NONE`].
    pub hit: Hit,
    /// Or [`Point::NONE`].
    pub point: Point,
}

/// An upright cylinder that a step strikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Hit {
    /// Of its centre: −127 to 127.
    pub forward: i16,
    /// Of its centre, on the actor's own right: −127 to 127.
    pub right: i16,
    /// 1 to 127.
    pub radius: i16,
    /// Above the feet: −127 to 255.
    pub bottom: i16,
    /// Above `bottom`, and at most 255.
    pub top: i16,
}

impl Hit {
    /// Stored for a step that strikes nothing.
    pub const NONE: Self = bytemuck::zeroed();
}

/// Where a step holds whatever is attached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Point {
    /// −127 to 127.
    pub forward: i16,
    /// On the actor's own right: −127 to 127.
    pub right: i16,
    /// Above the feet: −127 to 255.
    pub up: i16,
}

impl Point {
    /// Stored for a step that has none.
    pub const NONE: Self = Self {
        forward: 0,
        right: 0,
        up: i16::MIN,
    };
}

/// One picture of an animation, as seen in one facing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Step {
    /// The offset of the unflipped picture, in 4bpp tiles row by row, one [`Piece`] after another.
    /// Its mirror image follows it if any step shows it flipped, so that the cut never has to flip pixels.
    pub pixels: u32,
    /// The picture's top-left corner as shown, from the anchor.
    pub corner: [i8; 2],
    /// Its width and height: one of the hardware's twelve sizes, or that of several [`Piece`]s.
    pub size: [u8; 2],
    /// The first column, first row, last column and last row, as shown, that have opaque pixels.
    pub opaque: [u8; 4],
    /// Ticks that it lasts; at least 1.
    pub ticks: u8,
    /// The event raised when it starts, or 0.
    pub event: u8,
    /// 1 if it is shown mirrored, else 0.
    pub flipped: u8,
    /// [`Self::shape_of`] the size of its first [`Piece`].
    pub shape: u8,
}

impl Step {
    /// The hardware's shape code in bits 6 and 7 and size code in bits 4 and 5, if it has this size.
    pub const fn shape_of(size: [u8; 2]) -> Option<u8> {
        let [width, height] = size;
        let (shape, long, short) = if width == height {
            (0, width, height)
        } else if width > height {
            (1, width, height)
        } else {
            (2, height, width)
        };
        let code = match (long, short) {
            (8, 8) | (16, 8) => 0,
            (16, 16) | (32, 8) => 1,
            (32, 32) | (32, 16) => 2,
            (64, 64) | (64, 32) => 3,
            _ => return None,
        };
        Some(shape << 6 | code << 4)
    }

    /// OAM attributes 0 and 1, unflipped and without a position.
    #[inline(always)]
    pub(crate) const fn attributes(&self) -> u32 {
        Self::attributes_of(self.words()[3] >> 24)
    }

    /// The same for a value of [`Self::shape_of`].
    #[inline(always)]
    pub(crate) const fn attributes_of(shape: u32) -> u32 {
        (shape << 26 | shape << 8) & 0xC000_C000
    }

    /// Its four words. ROM gives a word almost as fast as a byte.
    #[inline(always)]
    pub(crate) const fn words(&self) -> [u32; 4] {
        bytemuck::must_cast(*self)
    }
}

/// Sixteen RGB555 colours; the first is transparent.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Palette {
    /// Text.
    pub name: Span,
    /// The colours, some with [`GLOWS`](crate::map::format::GLOWS).
    pub colours: [u16; 16],
}
