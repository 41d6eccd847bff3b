fn main() {
    let mut build = dimetric_bake::Build::new();
    for sheet in [
        "kid", "scout", "bruiser", "shadow", "items", "effects", "cursor",
    ] {
        build = build.sheet(format!("../../gfx/{sheet}.toml"));
    }
    if std::env::var_os("CARGO_FEATURE_APPENDED").is_none() {
        for map in ["schoolyard", "schoolyard-white", "glen", "glen-white"] {
            build = build.map(format!("../../target/maps/{map}.dmap"));
        }
    }
    build.run();
}
