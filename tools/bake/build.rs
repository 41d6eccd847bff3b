//! Fingerprints the baker's source, so that no baker takes another's cached maps for its own.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    absorb(Path::new("src"), &mut hasher)?;
    println!("cargo::rerun-if-changed=src");
    println!(
        "cargo::rustc-env=BAKER_FINGERPRINT={:016x}",
        hasher.finish()
    );
    let level = std::env::var("OPT_LEVEL").expect("set by cargo");
    println!("cargo::rustc-env=BAKER_OPT_LEVEL={level}");
    Ok(())
}

fn absorb(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| absorb(path, hasher))
}
