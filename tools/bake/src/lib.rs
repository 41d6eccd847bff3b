//! Bakes maps and sprite sheets for the dimetric engine.
//!
//! A game calls [`Build`] from its `build.rs`. Its host tests, or a tool of its own, call
//! [`bake_map`] or [`bake_sheet`]:
//!
//! ```no_run
//! use dimetric_bake::{Options, bake_map};
//!
//! let yard = bake_map("maps/yard.toml", &Options::default())?;
//! std::fs::write("yard.dmap", yard.bytes())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each group uses only those above it.
mod blob;
mod error;
mod files;
mod geometry;
mod heights;
mod output;
mod progress;
mod srgb;
mod turn;

mod options;
mod report;

mod scene;

mod render;

mod paint;

mod import;

mod export;
mod pack;
mod sheet;

mod baked;

mod build;
mod preview;

#[doc(hidden)]
pub mod internal;

pub use baked::{BakedMap, bake_map};
pub use build::Build;
pub use error::{Error, Place, Result};
pub use options::Options;
pub use sheet::{BakedSheet, bake_sheet};
pub use turn::TurnQuality;
