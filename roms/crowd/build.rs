fn main() {
    let mut build = dimetric_bake::Build::new()
        .map("../../target/maps/field.dmap")
        .map("../../target/maps/town.dmap");
    for sheet in ["marcher", "kid", "scout", "bruiser"] {
        build = build.sheet(format!("../../gfx/{sheet}.toml"));
    }
    build.run();
}
