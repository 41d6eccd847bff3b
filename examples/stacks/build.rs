fn main() {
    let mut build = dimetric_bake::Build::new().map("../../maps/wharf.toml");
    for sheet in ["kid", "shadow", "effects", "crate", "cart", "lift"] {
        build = build.sheet(format!("../../gfx/{sheet}.toml"));
    }
    build.run();
}
