//! Bakes the maps and sprite sheets, and checks the doors and the text.

fn main() {
    dimetric_bake::Build::new()
        .cartridge_mb(32)
        .maps("maps")
        .sheet("gfx/keeper.toml")
        .sheet("gfx/scout.toml")
        .sheet("gfx/shadow.toml")
        .sheet("gfx/items.toml")
        .run();
    dimetric_kit_bake::Build::new().text("src").run();
}
