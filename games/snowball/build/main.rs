//! Bakes the maps and the sheets, converts the interface's pictures, and synthesises the sound.

mod pictures;
mod score;
mod synth;

use anyhow::{Context, Result};
use std::path::PathBuf;

fn main() -> Result<()> {
    let mut build = dimetric_bake::Build::new();
    for map in ["schoolyard", "millpond", "hilltop"] {
        build = build.map(format!("../../maps/{map}.toml"));
    }
    for sheet in [
        "kid", "scout", "bruiser", "items", "effects", "cursor", "shadow",
    ] {
        build = build.sheet(format!("../../gfx/{sheet}.toml"));
    }
    build.sheet("../../gfx/snowball/sheets/boulder.toml").run();

    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    for name in ["music", "effects"] {
        let file = format!("sound/{name}.toml");
        let source = score::render_all(&file, &out).context(file)?;
        std::fs::write(out.join(format!("{name}.rs")), source)?;
    }
    std::fs::write(
        out.join("art.rs"),
        pictures::convert_all("../../gfx/snowball")?,
    )?;
    std::fs::write(
        out.join("font.rs"),
        pictures::convert_font("../../gfx/font.png")?,
    )?;
    Ok(())
}
