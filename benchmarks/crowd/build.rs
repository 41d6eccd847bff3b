fn main() {
    let mut build = dimetric_bake::Build::new()
        .map("../../maps/field.toml")
        .map("../../maps/town.toml");
    for sheet in ["marcher", "kid", "scout", "bruiser"] {
        build = build.sheet(format!("../../gfx/{sheet}.toml"));
    }
    build.run();
}
