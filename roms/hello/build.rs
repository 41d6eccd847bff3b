fn main() {
    // `tools/maps` has baked this map already. A game of your own names the scene: "maps/glen.toml".
    dimetric_bake::Build::new()
        .map("../../target/maps/glen.dmap")
        .sheet("../../gfx/kid.toml")
        .sheet("../../gfx/shadow.toml")
        .run();
}
