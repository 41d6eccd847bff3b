//! Bakes `maps/` into `target/maps/`, where the build scripts in `roms/` pick them up.
//!
//! A game of your own bakes its maps in its `build.rs`. Here that would optimise the baker a second
//! time, and bake a map again for each ROM that shows it, and again for the lint.

use std::fs;
use std::path::Path;

use anyhow::Result;
use dimetric_bake::{Options, bake_map};
use dimetric_toolchain::{Checkout, lock_folder, write_atomically};

const WHOLE: [&str; 7] = [
    "field",
    "glen",
    "hilltop",
    "millpond",
    "schoolyard",
    "town",
    "wharf",
];
/// Also as `NAME-docks`, for the ROMs in `roms/checks`.
const DOCKS: [&str; 4] = ["glen", "hilltop", "millpond", "schoolyard"];
/// Also as `NAME-white`.
const WHITE: [&str; 2] = ["glen", "schoolyard"];

fn main() -> Result<()> {
    let folder = Checkout::root().join("target/maps");
    let _lock = lock_folder(&folder)?;
    let docks = Options::default().turn_steps(0);
    for (names, suffix, options) in [
        (&WHOLE[..], "", Options::default()),
        (&DOCKS, "-docks", docks),
        (&WHITE, "-white", Options::default().white(true)),
    ] {
        for name in names {
            let source = Checkout::root().join(format!("maps/{name}.toml"));
            bake(
                &source,
                &options,
                &folder.join(format!("{name}{suffix}.dmap")),
            )?;
        }
    }
    Ok(())
}

/// Does nothing if the last bake is newer than this program and all that the map was made from.
fn bake(source: &Path, options: &Options, output: &Path) -> Result<()> {
    let list = output.with_extension("inputs");
    if output.exists() && is_newer_than_all_it_lists(&list) {
        return Ok(());
    }
    let map = bake_map(source, options)?;
    for warning in map.warnings() {
        eprintln!("warning: {}: {warning}", source.display());
    }
    // An untouched file spares its ROMs a rebuild.
    if !fs::read(output).is_ok_and(|found| found == map.bytes()) {
        write_atomically(output, map.bytes())?;
    }
    let inputs = [map.inputs(), &[std::env::current_exe()?]].concat();
    let lines: String = inputs
        .iter()
        .map(|path| format!("{}\n", path.display()))
        .collect();
    write_atomically(&list, lines.as_bytes())
}

fn is_newer_than_all_it_lists(list: &Path) -> bool {
    let time = |path: &Path| fs::metadata(path).and_then(|found| found.modified()).ok();
    let is_older =
        |input: &str| time(Path::new(input)).is_some_and(|changed| Some(changed) < time(list));
    fs::read_to_string(list).is_ok_and(|inputs| inputs.lines().all(is_older))
}
