//! An isometric engine for the Game Boy Advance.
//!
//! A game's `build.rs` bakes [`Map`]s and [`Sheet`]s with `dimetric-bake`. A [`Stage`] holds a map,
//! a camera and actors. On the console `gba::Screen` shows it beside agb's own layers and objects;
//! on a PC `host::Renderer` draws the same picture, for tests.
//!
//! [`terrain`], [`motion`], [`path`] and [`tactics`] also work without a stage.
//!
//! What these pages show keeps working in later versions. Items marked `#[doc(hidden)]` serve the
//! macros, the baker and the tests, and may change.
#![no_std]
// Hot code is compiled for size, because IWRAM is scarce. agb needs unstable features already.
#![cfg_attr(gba, feature(optimize_attribute))]

#[cfg(all(gba, clippy))]
extern crate self as dimetric;
#[cfg(test)]
extern crate std;

#[macro_use]
mod kernel;

pub mod boxes;
mod error;
mod frame;
#[cfg(gba)]
pub mod gba;
mod highlight;
#[cfg(not(gba))]
pub mod host;
pub mod map;
pub mod motion;
#[doc(hidden)]
pub mod occlusion;
mod order;
pub mod path;
#[doc(hidden)]
pub mod sheet;
pub mod space;
mod stage;
pub mod tactics;
pub mod terrain;

pub use error::{Error, Name};
pub use frame::{Importance, Reserve, Stats};
pub use highlight::Highlight;
pub use map::Map;
pub use order::Bucket;
pub use sheet::Sheet;
pub use stage::{Actor, ActorId, Event, Layer, Pick, Push, Stage};

/// What the macros expand to.
#[doc(hidden)]
pub mod internal {
    pub use crate::highlight::{Entry, Highlights};
    pub use crate::stage::{BoxMemory, FastMemory, SlowMemory};
    #[cfg(gba)]
    pub use static_cell::ConstStaticCell;
}

/// Gives included bytes the alignment that maps and sheets need.
#[doc(hidden)]
#[repr(C, align(4))]
pub struct Aligned<T: ?Sized>(pub T);
