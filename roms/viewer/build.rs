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
            let source = format!("../../maps/{map}.toml");
            // With only its docks, a white model leaves the ROM within 16 MB.
            build = build.map(&source).map_as(
                &format!("{map}-white"),
                &source,
                Options::default().white(true).turn_steps(0),
            );
        }
    }
    build.run();
}
