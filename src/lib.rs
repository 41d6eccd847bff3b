//! An isometric engine for the Game Boy Advance.
#![no_std]

#[cfg(test)]
extern crate std;

#[macro_use]
mod kernel;

pub mod space;
