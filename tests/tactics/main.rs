//! Ranges, the cursor, flights and highlights.

mod cursor;
mod ground;
mod highlights;
mod ranges;
use dimetric_test_support as support;
mod traces;
