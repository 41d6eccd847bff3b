//! What the scene file says about faces that a painting may show.

use glam::DVec2;
use toml::Spanned;

use crate::scene::Color;
/// One pixel of the painting.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// `None` where the painting shows a hole in the surface.
    pub color: Option<Color>,
    /// The light that the scene's sun puts there.
    pub level: i8,
    /// Whether it may be copied elsewhere.
    pub plain: bool,
}

/// What kind of thing a surface is, which decides how its gaps are filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The tops of cells.
    Ground,
    /// Their sides.
    Cliff,
    /// A wall or a roof.
    Flat,
    /// Facets of something round.
    Curved,
    /// A plane with holes.
    Cutout,
    /// Four planes with holes that show one picture.
    Cross,
}

/// Faces that look alike, so that any of them may lend pixels to the others.
#[derive(Clone, Debug)]
pub(crate) struct Surface {
    /// The solid, or the ground's material.
    pub thing: String,
    /// Which of its faces.
    pub part: String,
    pub kind: Kind,
    /// Whether the author gave it a texture, for where the painting does not show it.
    pub has_patch: bool,
    /// The surface that the author wants it to borrow from.
    pub donor: Option<Spanned<String>>,
    /// Its outline in the view from dock 0, if it is cut out of the painting by one.
    pub trace: Vec<DVec2>,
    /// Colours of the painting that are holes in it.
    pub without: Vec<Color>,
}

impl Surface {
    pub fn new(thing: String, part: String, kind: Kind) -> Self {
        Self {
            thing,
            part,
            kind,
            has_patch: false,
            donor: None,
            trace: Vec::new(),
            without: Vec::new(),
        }
    }

    /// Whether the painting gives it its holes.
    pub fn is_cut(&self) -> bool {
        !self.trace.is_empty()
            || !self.without.is_empty()
            || self.kind == Kind::Cutout && !self.has_patch
    }
}
