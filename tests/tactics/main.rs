//! Ranges, the cursor, flights and highlights.

mod cursor;
mod ground;
mod highlights;
mod ranges;
#[path = "../support/mod.rs"]
mod support;
mod traces;
