//! Draws a [`Scene`] from any angle. Light is worked out once; each view then only rasterises.

mod inks;
pub(crate) mod lamps;
pub(crate) mod light;
pub(crate) mod outline;
mod picture;
pub(crate) mod raster;
mod renderer;
mod shadow;
mod wireframe;

pub use inks::Cycle;
pub use picture::{Ink, Layer, Picture, Pixel, View};
pub use wireframe::wireframe;

pub use renderer::{Renderer, Style};
