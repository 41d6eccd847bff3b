//! Bakes maps and sprite sheets for the dimetric engine.
//!
//! A game calls [`Build`] from its `build.rs`. A tool calls [`bake_map`] or [`bake_sheet`]:
//!
//! ```no_run
//! use dimetric_bake::{Options, bake_map, write_file};
//!
//! let yard = bake_map("maps/yard.toml", &Options::default())?;
//! println!("{}", yard.report());
//! write_file("yard.dmap", yard.bytes())?;
//! # Ok::<(), dimetric_bake::Error>(())
//! ```

mod baked;
mod blob;
mod build;
mod error;
pub mod export;
mod files;
mod geometry;
pub mod heights;
pub mod import;
mod options;
mod output;
mod pack;
mod paint;
mod preview;
pub mod render;
mod report;
pub mod scene;
mod sheet;

pub use baked::{BakedMap, bake_map, bake_scene};
pub use build::Build;
pub use error::{Error, Place, Result};
pub use options::Options;
pub use output::write_file;
pub use preview::{indices, origin_picture, palette, write_png};
pub use report::{Report, Usage};
pub use sheet::{BakedSheet, SheetDraft, bake_sheet};
