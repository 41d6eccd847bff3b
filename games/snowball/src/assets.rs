//! Everything that the build script makes.

pub use effects as sfx;
pub use maps::{HILLTOP, ICEHOUSE, KEEP, LOCK, MILLPOND, SCHOOLYARD};
pub use sheets::{BOULDER, BRUISER, CURSOR, EFFECTS, ITEMS, KID, MUFFS, SCOUT, SHADOW};

dimetric::include_assets!();
dimetric_kit::include_kit!();

/// The children's names, in the order of the units.
pub const NAMES: [&str; 8] = [
    "Pip", "Wren", "Otto", "Milo", "Rufus", "Tansy", "Bram", "Nico",
];
