//! The table of a stage's sprites: what each shows and where, and what must be done before it is
//! next drawn. The stage's actors change it, and the compositor draws it.

pub(crate) mod looks;
pub(crate) mod sprite;
mod table;

pub use sprite::Importance;
pub(crate) use table::{Extremes, SpriteTable, brightness};
