fn main() {
    let mut build = dimetric_bake::Build::new()
        .sheet("../../gfx/kid.toml")
        .sheet("../../gfx/crate.toml");
    for map in ["schoolyard", "millpond", "hilltop", "glen", "tower"] {
        let docks = dimetric_bake::Options::default().turn_steps(0);
        build = build.map_as(
            &format!("{map}-docks"),
            format!("../../maps/{map}.toml"),
            docks,
        );
    }
    build
        .map("../../maps/schoolyard.toml")
        .map("../../maps/town.toml")
        .map_as(
            "field-turning",
            "../../maps/field.toml",
            dimetric_bake::Options::default().turn_steps(12),
        )
        .map_as(
            "dusk",
            "dusk.toml",
            dimetric_bake::Options::default().turn_steps(0),
        )
        .map_as(
            "plaza",
            "plaza.csv",
            dimetric_bake::Options::default().only_dock(dimetric::space::Dock::new(0)),
        )
        .run();
}
