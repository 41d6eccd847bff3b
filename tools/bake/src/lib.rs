//! Bakes maps and sprite sheets for the dimetric engine.

pub mod heights;
