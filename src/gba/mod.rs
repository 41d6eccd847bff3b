//! The console layer: showing a stage on the real hardware, beside agb.
#![allow(unsafe_code, reason = "this is where the engine meets the hardware")]

mod claim;
mod hardware;
mod screen;
mod vblank;

pub use screen::Screen;
