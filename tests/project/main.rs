//! The manual and the source tree against each other.

mod layers;
mod manual;

use std::fs;
use std::path::Path;

/// The Rust under `path`, without its comments and line ends.
fn code(path: &Path) -> String {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.map(|entry| code(&entry.unwrap().path())).collect();
    }
    if path.extension().is_none_or(|kind| kind != "rs") {
        return String::new();
    }
    let text = fs::read_to_string(path).unwrap();
    text.lines()
        .filter_map(|line| line.split("//").next())
        .collect()
}
