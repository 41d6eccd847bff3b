//! Bakes the maps and the sheets, and makes the interface, the pictures and the sound.

fn main() {
    let people = [
        "tilly", "gran", "baker", "ferryman", "child", "miner", "hermit", "hen",
    ];
    let others = [
        "soot", "moth", "beetle", "mother", "things", "shadow", "crate", "raft",
    ];
    let mut build = dimetric_bake::Build::new().maps("../maps");
    for sheet in people.into_iter().chain(others) {
        build = build.sheet(format!("../gfx/{sheet}.toml"));
    }
    build.run();

    dimetric_kit_bake::Build::new()
        .interface("../gfx/ui")
        .icon('♥', "heart")
        .icon('♡', "no-heart")
        .icon('⚷', "key")
        .icon('✦', "spark")
        .icon('◆', "ember")
        .icon('◇', "no-ember")
        .backdrop("../gfx/title.png")
        .backdrop("../gfx/ending.png")
        .scores("../sound/music.toml")
        .scores("../sound/effects.toml")
        .text("src")
        .run();
}
