//! Cargo never empties `OUT_DIR`, so a game could go on including a map that its build no longer
//! names, until someone built it afresh.

use crate::Result;
use crate::output::write_file;
use std::collections::BTreeSet;
use std::path::Path;

/// Lists what the build script last baked. Whatever else it writes there is its own.
const LIST_FILE: &str = "dimetric-baked.txt";

/// Deletes the files that were `baked` into a folder the last time, and are not now.
pub fn remove_stale(folder: &Path, baked: &BTreeSet<String>) -> Result<()> {
    let earlier = std::fs::read_to_string(folder.join(LIST_FILE)).unwrap_or_default();
    for name in earlier.lines().filter(|&it| !baked.contains(it)) {
        // It may be gone already.
        let _ = std::fs::remove_file(folder.join(name));
    }
    let list: String = baked.iter().flat_map(|name| [name, "\n"]).collect();
    write_file(folder.join(LIST_FILE), list.as_bytes())
}
