//! Turns map files into a [`Scene`](crate::scene::Scene): one module for each format.

mod files;

pub use files::{Files, Text};
