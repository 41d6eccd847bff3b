use dimetric_bake::{Build, Options};

fn main() {
    let mut build = Build::new();
    for sheet in [
        "kid", "scout", "bruiser", "shadow", "items", "effects", "cursor",
    ] {
        build = build.sheet(format!("../../gfx/{sheet}.toml"));
    }
    if std::env::var_os("CARGO_FEATURE_APPENDED").is_none() {
        for map in ["schoolyard", "glen"] {
            let (source, white) = (
                format!("../../maps/{map}.toml"),
                Options::default().white(true),
            );
            build = build
                .map(&source)
                .map_as(&format!("{map}-white"), &source, white);
        }
    }
    build.run();
}
