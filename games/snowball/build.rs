//! Bakes the maps and the sheets, converts the interface's pictures, and synthesises the sound.

fn main() {
    let mut build = dimetric_bake::Build::new();
    for map in snowball_rules::MAP_NAMES {
        build = build.map(format!("../../maps/{map}.toml"));
    }
    for sheet in [
        "kid", "scout", "bruiser", "items", "effects", "cursor", "shadow",
    ] {
        build = build.sheet(format!("../../gfx/{sheet}.toml"));
    }
    for sheet in ["boulder", "muffs"] {
        build = build.sheet(format!("../../gfx/snowball/sheets/{sheet}.toml"));
    }
    build.run();

    dimetric_kit_bake::Build::new()
        .interface("../../gfx/snowball")
        .icon('♥', "heart")
        .icon('●', "ball")
        .icon('○', "no-ball")
        .icon('★', "star")
        .icon('☆', "no-star")
        .scores("sound/music.toml")
        .scores("sound/effects.toml")
        .text("src")
        .run();
}
