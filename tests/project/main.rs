//! The manual and the source tree against each other.

mod layers;
mod manual;
