fn main() {
    let mut build = dimetric_bake::Build::new().sheet("../../gfx/kid.toml");
    for map in ["schoolyard", "millpond", "hilltop", "glen"] {
        build = build.map(format!("../../target/maps/{map}-docks.dmap"));
    }
    build.run();
}
