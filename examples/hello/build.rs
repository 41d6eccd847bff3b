fn main() {
    dimetric_bake::Build::new()
        .map("../../maps/glen.toml")
        .sheet("../../gfx/kid.toml")
        .sheet("../../gfx/shadow.toml")
        .run();
}
