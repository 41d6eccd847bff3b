//! Everything that the build script makes.

pub use effects as sfx;
pub use maps::{HILLTOP, MILLPOND, SCHOOLYARD};
pub use sheets::{BOULDER, BRUISER, CURSOR, EFFECTS, ITEMS, KID, SCOUT, SHADOW};

dimetric::include_assets!();
dimetric_kit::include_kit!();

/// The children's names, in the order of the units.
pub const NAMES: [&str; 8] = [
    "Pip", "Wren", "Otto", "Milo", "Rufus", "Tansy", "Bram", "Nico",
];
