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
mod card;
mod cut;
#[cfg(gba)]
mod gathered;
mod masks;
mod records;
mod silhouette;
mod solid;
mod stencil;

pub use card::Card;
#[cfg(gba)]
pub(crate) use card::LYING;
pub(crate) use silhouette::Workshop;
pub(crate) use solid::Solid;
pub use stencil::{Coverage, Stencil};
