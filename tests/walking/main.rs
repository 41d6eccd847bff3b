//! Terrain, movement and paths, through the public API.

mod motion;
mod paths;
mod reference;
mod terrain;

use scenarios::grid;
