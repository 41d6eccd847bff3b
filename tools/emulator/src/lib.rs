//! Runs ROMs in the system's mGBA library, and measures them from outside.
//!
//! ```no_run
//! use dimetric_emulator::{Gba, Keys};
//!
//! let mut gba = Gba::boot("viewer"); // builds it first
//! gba.run(30);
//! let walk = gba.hold(Keys::RIGHT | Keys::DOWN, 120);
//! assert_eq!(walk.never_idle(), 0);
//! gba.screen().save_png("target/walk.png");
//! ```
//!
//! It is made for tests, so it panics when a ROM does not build, when the ROM panics, and on any
//! access that is wrong on hardware.

mod ffi;
mod frames;
mod gba;
mod keys;
mod mailbox;
mod objects;
mod profile;
mod recording;
mod rom;
mod screen;
mod symbols;
mod watch;

pub use frames::{FRAME_CYCLES, Frame, Frames};
pub use gba::Gba;
pub use keys::Keys;
pub use objects::Object;
pub use profile::Profile;
pub use recording::Recording;
pub use rom::Rom;
pub use screen::{HEIGHT, Screen, WIDTH};
pub use symbols::{Region, Symbol, Symbols};
pub use watch::{Area, Write};
