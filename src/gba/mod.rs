//! The console layer: showing a stage on the real hardware, beside agb.
#![allow(unsafe_code, reason = "this is where the engine meets the hardware")]

mod art;
mod claim;
mod deadline;
// Rustdoc cannot test an example for the console, so the lint compiles it.
#[cfg(clippy)]
#[expect(dead_code)]
mod example;
mod hardware;
mod palettes;
mod screen;
pub(crate) mod stack_guard;
mod steps;
mod tiles;
mod vblank;

pub use art::Art;
pub use screen::Screen;
