//! Bakes what the check ROMs show.

use dimetric_bake::{Build, Options};

fn main() {
    let docks = || Options::default().turn_steps(0);
    Build::new()
        .map_as("schoolyard-docks", "../../maps/schoolyard.toml", docks())
        .map_as("millpond-docks", "../../maps/millpond.toml", docks())
        .map_as("hilltop-docks", "../../maps/hilltop.toml", docks())
        .map_as("glen-docks", "../../maps/glen.toml", docks())
        .sheet("../../gfx/kid.toml")
        .run();
}
