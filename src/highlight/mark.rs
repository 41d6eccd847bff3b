//! A highlighted spot, and the colours that it can have.

use crate::tactics::Spot;

/// One of the four colours of highlight. They can be
/// [changed](crate::Stage::set_highlight_colours).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "colours")]
#[non_exhaustive]
pub enum Highlight {
    Blue,
    Red,
    Green,
    Yellow,
}

/// The rim and the fill of each [`Highlight`], in RGB555.
pub(crate) const COLOURS: [u16; 8] = {
    pub const fn rgb(red: u16, green: u16, blue: u16) -> u16 {
        red | green << 5 | blue << 10
    }
    [
        rgb(4, 11, 27),
        rgb(13, 21, 31),
        rgb(25, 5, 6),
        rgb(31, 16, 15),
        rgb(3, 17, 8),
        rgb(15, 27, 15),
        rgb(26, 15, 1),
        rgb(31, 27, 9),
    ]
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mark {
    pub spot: Spot,
    pub colour: Highlight,
}
