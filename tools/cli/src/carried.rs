//! The sources that the tool carries: the engine, the baker, the viewer, the profiler and a game to start from.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use dimetric_toolchain::write_atomically;

include!(concat!(env!("OUT_DIR"), "/carried.rs"));

const CONSOLE_MANIFEST: &str = "tools/console/Cargo.toml";

/// Tells these sources from those of any other build of the tool.
pub fn fingerprint() -> String {
    format!("{HASH:016x}")
}

/// Each file's path from the top of the repository, and its contents.
pub fn files() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    static MANIFESTS: LazyLock<[String; 2]> = LazyLock::new(|| {
        let console = ["../../examples/hud", "../../examples/viewer"];
        [
            manifest("Cargo.toml", &["tools/bake", "tools/emulator"]),
            manifest(CONSOLE_MANIFEST, &console),
        ]
    });
    FILES.iter().map(|&(name, bytes)| match name {
        "Cargo.toml" => (name, MANIFESTS[0].as_bytes()),
        CONSOLE_MANIFEST => (name, MANIFESTS[1].as_bytes()),
        _ => (name, bytes),
    })
}

/// One of the repository's two workspaces with only these members, and no mention of its tests.
pub fn manifest(name: &str, members: &[&str]) -> String {
    let (_, bytes) = FILES
        .iter()
        .find(|file| file.0 == name)
        .expect("it is carried");
    let mut manifest: toml::Table = toml::from_slice(bytes).expect("cargo has read it");
    manifest.remove("dev-dependencies");
    if let Some(profiles) = manifest
        .get_mut("profile")
        .and_then(toml::Value::as_table_mut)
    {
        // What is built from these sources bakes no map, so the baker need not be optimised.
        profiles.remove("dev");
        profiles
            .iter_mut()
            .filter_map(|it| it.1.as_table_mut())
            .for_each(|it| drop(it.remove("package")));
    }
    manifest["workspace"]["members"] = members.to_vec().into();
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
        for name in ["src/lib.rs", "src/gone.rs", "examples/gone/Cargo.toml"] {
            write_atomically(&at(name), b"old").unwrap();
        }
        unpack(folder.path()).unwrap();
        assert!(!at("src/gone.rs").exists() && !at("examples/gone").exists());
        let engine = include_bytes!("../../../src/lib.rs");
        assert_eq!(fs::read(at("src/lib.rs")).unwrap(), engine);
    }
}
