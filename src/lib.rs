//! An isometric engine for the Game Boy Advance.
//!
//! A game's `build.rs` bakes [`Map`]s and [`Sheet`]s with `dimetric-bake`. A [`Stage`] holds a map,
//! a camera and actors. On the console `gba::Screen` shows it beside agb's own layers and objects;
//! on a PC `host::Renderer` draws the same picture, for tests.
//!
//! [`terrain`], [`motion`], [`path`] and [`tactics`] also work without a stage.
//!
//! What these pages show keeps working in later versions. The hidden module `internal` serves the
//! macros, the baker and the tests, and may change.
#![no_std]
// Hot code is compiled for size, because IWRAM is scarce. agb needs unstable features already.
#![cfg_attr(gba, feature(optimize_attribute, allocator_api))]

#[cfg(any(heap, gba))]
extern crate alloc;
#[cfg(all(gba, clippy))]
extern crate self as dimetric;
#[cfg(test)]
extern crate std;

#[macro_use]
mod kernel;

mod assets;
pub mod boxes;
mod colour;
mod error;
mod frame;
#[cfg(gba)]
pub mod gba;
mod highlight;
#[cfg(not(gba))]
pub mod host;
#[doc(hidden)]
pub mod internal;
pub mod map;
pub mod motion;
mod occlusion;
mod order;
pub mod path;
mod sheet;
pub mod space;
mod sprites;
mod stage;
pub mod tactics;
pub mod terrain;

pub use colour::Colour;
pub use error::{Error, Name};
pub use frame::{Reserve, Stats};
pub use highlight::Highlight;
pub use map::Map;
pub use order::Bucket;
pub use sheet::Sheet;
pub use sprites::Importance;
pub use stage::{
    Actor, ActorId, ActorRef, BodyMemory, BoxMemory, CameraBounds, Event, FastMemory,
    HighlightMemory, Layer, Pick, Push, Room, RouteMemory, SlowMemory, Stage,
};
