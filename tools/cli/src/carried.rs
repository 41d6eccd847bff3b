//! The sources that the tool carries: the engine, the baker, the viewer and a game to start from.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use dimetric_toolchain::write_atomically;

include!(concat!(env!("OUT_DIR"), "/carried.rs"));

/// Tells these sources from those of any other build of the tool.
pub fn fingerprint() -> String {
    format!("{HASH:016x}")
}

/// Each file's path from the top of the repository, and its contents.
pub fn files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    static MANIFEST: LazyLock<String> = LazyLock::new(engine_manifest);
    FILES.iter().map(|&(name, bytes)| match name {
        "Cargo.toml" => (name, MANIFEST.as_bytes()),
        _ => (name, bytes),
    })
}

/// The repository's manifest, less all mention of what is not carried.
fn engine_manifest() -> String {
    let whole = include_str!("../../../Cargo.toml").parse::<toml::Table>();
    let mut manifest = whole.expect("cargo has read it");
    for key in ["dev-dependencies", "test", "bench", "example", "profile"] {
        manifest.remove(key);
    }
    manifest["workspace"]["members"] = vec!["tools/bake"].into();
    manifest.to_string()
}

/// Makes `folder` hold the sources and nothing else. A file that is already right is left
/// untouched, so that cargo does not rebuild it.
pub fn unpack(folder: &Path) -> Result<()> {
    for (name, bytes) in files() {
        let path = folder.join(name);
        if !fs::read(&path).is_ok_and(|found| found == bytes) {
            write_atomically(&path, bytes)?;
        }
    }
    let wanted: Vec<_> = files().map(|(name, _)| folder.join(name)).collect();
    remove_others(folder, &wanted).with_context(|| format!("cannot tidy {}", folder.display()))
}

fn remove_others(folder: &Path, wanted: &[PathBuf]) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        let is_wanted = wanted.iter().any(|file| file.starts_with(&path));
        match (entry.file_type()?.is_dir(), is_wanted) {
            (true, true) => remove_others(&path, wanted)?,
            (true, false) => fs::remove_dir_all(&path)?,
            (false, false) => fs::remove_file(&path)?,
            (false, true) => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unpacking_replaces_an_older_version() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        for name in ["src/lib.rs", "src/gone.rs", "roms/gone/Cargo.toml"] {
            write_atomically(&at(name), b"old").unwrap();
        }
        unpack(folder.path()).unwrap();
        assert!(!at("src/gone.rs").exists() && !at("roms/gone").exists());
        let engine = include_bytes!("../../../src/lib.rs");
        assert_eq!(fs::read(at("src/lib.rs")).unwrap(), engine);
    }
}
