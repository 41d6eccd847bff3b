//! The viewer with no map in it. It is compiled once, and each ROM is that program plus a map.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use dimetric_toolchain::{Toolchain, cache_folder, lock_folder, write_atomically};

use crate::{carried, terminal};

/// The viewer's ELF file, from the user's cache if it is there.
pub fn program() -> Result<Vec<u8>> {
    let folder = cache_folder()?.join("viewer");
    let cached = folder.join(format!("{}.viewer", carried::fingerprint()));
    if let Some(elf) = read_whole(&cached) {
        return Ok(elf);
    }
    let _lock = lock_folder(&folder)?;
    // Another process may have built it while this one waited.
    if let Some(elf) = read_whole(&cached) {
        return Ok(elf);
    }

    terminal::note("Compiling the viewer. This takes a few minutes, the first time only.");
    let sources = folder.join("sources");
    carried::unpack(&sources)?;
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or(folder.join("target"), Into::into);
    let target = std::path::absolute(target)?;
    let arguments = ["--package=viewer", "--features=appended", "--target-dir"].map(OsStr::new);
    let arguments = arguments.into_iter().chain([target.as_os_str()]);
    let programs = Toolchain::find(&sources.join("tools/console"))?.build(arguments)?;
    let built = &programs.first().context("cargo built no viewer")?.elf;
    let elf = fs::read(built).with_context(|| format!("cannot read {}", built.display()))?;
    write_atomically(&cached, &[&checksum(&elf), &elf[..]].concat())?;
    Ok(elf)
}

/// A cached viewer is its checksum and then its ELF file. A damaged one counts as missing.
fn read_whole(cached: &Path) -> Option<Vec<u8>> {
    let bytes = fs::read(cached).ok()?;
    let (stored, elf) = bytes.split_first_chunk()?;
    (*stored == checksum(elf)).then(|| elf.to_vec())
}

fn checksum(elf: &[u8]) -> [u8; 4] {
    crc32fast::hash(elf).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_viewer_counts_as_missing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        // The standard check value of CRC-32.
        let whole = b"\x26\x39\xF4\xCB123456789";
        let read = |bytes: &[u8]| {
            fs::write(file.path(), bytes).unwrap();
            read_whole(file.path())
        };
        assert_eq!(read(whole).as_deref(), Some(&b"123456789"[..]));
        for damaged in [&whole[..12], &whole[..2], b"\x26\x39\xF4\xCB123406789"] {
            assert_eq!(read(damaged), None);
        }
    }
}
