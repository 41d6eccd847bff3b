//! The console layer.

pub(crate) mod bios;
