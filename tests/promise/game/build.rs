//! Bakes the maps and sprite sheets that `include_map!` and `include_sheet!` name.

fn main() {
    dimetric_bake::Build::new()
        .map("maps/yard.toml")
        .sheet("gfx/kid.toml")
        .sheet("gfx/shadow.toml")
        .sheet("gfx/items.toml")
        .run();
}
