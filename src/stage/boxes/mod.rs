//! Boxes on a stage: actors with volume, ordered by the box sorter and solid to walkers.

mod hook;
mod marks;
mod members;
mod memory;
mod order;
mod physics;
mod push;
mod turn;

pub(super) use hook::spawn;
pub use memory::{BoxMemory, Push};
pub(super) use order::trace;
