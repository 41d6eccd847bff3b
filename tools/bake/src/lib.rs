//! Bakes maps and sprite sheets for the dimetric engine.

mod error;
pub mod heights;
pub mod import;
mod paint;
pub mod render;
pub mod scene;

pub use error::{Error, Place, Result};
