//! Terrain, movement and paths, through the public API.

mod grid;
mod motion;
mod paths;
mod reference;
mod terrain;
