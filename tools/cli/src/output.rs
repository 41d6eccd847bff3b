//! The file that `-o` names.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::terminal;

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

pub fn announce(output: &Path) {
    terminal::note(format_args!("Wrote {}", output.display()));
}
