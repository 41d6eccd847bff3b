fn main() {
    let mut build = dimetric_bake::Build::new()
        .map("../../maps/hamlet.toml")
        .map("../../maps/tower.toml");
    for sheet in ["kid", "keeper", "scout", "shadow", "items", "lift"] {
        build = build.sheet(format!("../../gfx/{sheet}.toml"));
    }
    build.run();
}
