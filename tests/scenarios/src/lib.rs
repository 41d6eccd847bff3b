//! Seeded work that must come out the same on the console and on the host. A ROM of `tests/console`
//! and a test or a benchmark run each.
#![no_std]
#![allow(missing_docs, reason = "only tests use it")]

extern crate alloc;

pub mod beside;
pub mod grid;
pub mod highlights;
pub mod sight;
pub mod stress;
pub mod trials;
pub mod warehouse;
