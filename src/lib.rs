//! An isometric engine for the Game Boy Advance.
#![no_std]
// Hot code is compiled for size, because IWRAM is scarce. agb needs unstable features already.
#![cfg_attr(gba, feature(optimize_attribute))]

#[cfg(test)]
extern crate std;

#[macro_use]
mod kernel;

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
pub use stage::{Actor, ActorId, Event, Layer, Pick, Stage};

/// What the macros expand to.
#[doc(hidden)]
pub mod internal {
    pub use crate::highlight::{Entry, Highlights};
    pub use crate::stage::{FastMemory, SlowMemory};
    #[cfg(gba)]
    pub use static_cell::ConstStaticCell;
}

/// Gives included bytes the alignment that maps and sheets need.
#[doc(hidden)]
#[repr(C, align(4))]
pub struct Aligned<T: ?Sized>(pub T);
