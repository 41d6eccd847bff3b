//! An isometric engine for the Game Boy Advance.
#![no_std]

#[cfg(test)]
extern crate std;

#[macro_use]
mod kernel;

mod error;
#[cfg(gba)]
mod gba;
pub mod map;
pub mod motion;
#[doc(hidden)]
pub mod occlusion;
#[doc(hidden)]
pub mod sheet;
pub mod space;
pub mod terrain;

pub use error::{Error, Name};
pub use map::Map;
pub use sheet::Sheet;

/// Gives included bytes the alignment that maps and sheets need.
#[doc(hidden)]
#[repr(C, align(4))]
pub struct Aligned<T: ?Sized>(pub T);
