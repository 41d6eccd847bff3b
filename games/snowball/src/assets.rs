//! Everything that the build script makes.

use dimetric::{Map, Sheet, include_map, include_sheet};

/// The children's names, in the order of the units.
pub const NAMES: [&str; 8] = [
    "Pip", "Wren", "Otto", "Milo", "Rufus", "Tansy", "Bram", "Nico",
];

pub static SCHOOLYARD: Map = include_map!("schoolyard");
pub static MILLPOND: Map = include_map!("millpond");
pub static HILLTOP: Map = include_map!("hilltop");

pub static KID: Sheet = include_sheet!("kid");
pub static SCOUT: Sheet = include_sheet!("scout");
pub static BRUISER: Sheet = include_sheet!("bruiser");
pub static ITEMS: Sheet = include_sheet!("items");
pub static EFFECTS: Sheet = include_sheet!("effects");
pub static BOULDER: Sheet = include_sheet!("boulder");
pub static CURSOR: Sheet = include_sheet!("cursor");
pub static SHADOW: Sheet = include_sheet!("shadow");

/// The pictures in `gfx/snowball`, and their palette.
pub mod art {
    use crate::ui::Picture;
    use agb::display::{Palette16, Rgb15};
    include!(concat!(env!("OUT_DIR"), "/art.rs"));
}

/// The scores in `sound/music.toml`.
pub mod music {
    use agb::sound::mixer::SoundData;
    include!(concat!(env!("OUT_DIR"), "/music.rs"));
}

/// The scores in `sound/effects.toml`.
pub mod sfx {
    use agb::sound::mixer::SoundData;
    include!(concat!(env!("OUT_DIR"), "/effects.rs"));
}
