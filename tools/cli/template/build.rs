//! Bakes the maps and sprite sheets that `include_assets!` declares.

fn main() {
    dimetric_bake::Build::new()
        .cartridge_mb(32)
        .maps("maps")
        .sheet("gfx/kid.toml")
        .sheet("gfx/shadow.toml")
        .sheet("gfx/items.toml")
        .run();
}
