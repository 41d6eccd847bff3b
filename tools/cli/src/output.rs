//! The file that `-o` names.

use dimetric_bake::internal::import;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::terminal;

/// What else a game is made of, besides maps.
const OTHER_SOURCES: [&str; 12] = [
    "ase", "aseprite", "bmp", "gif", "jpeg", "jpg", "mtl", "png", "rs", "tsj", "tsx", "tx",
];

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    (path.extension()).is_some_and(|found| found.eq_ignore_ascii_case(wanted))
}

/// A slip in `-o` must not cost anyone their map or its textures.
pub fn protect(inputs: &[PathBuf], output: &Path) -> Result<()> {
    let Ok(target) = fs::canonicalize(output) else {
        return Ok(());
    };
    ensure!(
        !(inputs.iter()).any(|input| fs::canonicalize(input).is_ok_and(|found| found == target)),
        "{}: the map is made from this file, so it will not be overwritten",
        output.display()
    );
    Ok(())
}

/// Refuses to put a baked map or a ROM in the place of something that a person made.
pub fn protect_sources(output: &Path) -> Result<()> {
    let is_source =
        import::is_map(output) || OTHER_SOURCES.iter().any(|it| has_extension(output, it));
    ensure!(
        !(is_source && output.is_file()),
        "{}: this is a source file, so it will not be overwritten\n  \
         help: a baked map's name ends in .dmap, and a ROM's in .gba",
        output.display()
    );
    Ok(())
}

pub fn announce(output: &Path) {
    terminal::note(format_args!("Wrote {}", output.display()));
}
