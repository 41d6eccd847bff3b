//! The viewer with no map in it. It is compiled once, and each ROM is that program plus a map.

use std::ffi::OsStr;
use std::fs;

use anyhow::{Context, Result};
use dimetric_toolchain::{Toolchain, cache_folder, lock_folder, write_atomically};

use crate::{carried, terminal};

/// The viewer's ELF file, from the user's cache if it is there.
pub fn program() -> Result<Vec<u8>> {
    let folder = cache_folder()?.join("viewer");
    let cached = folder.join(format!("{}.elf", carried::fingerprint()));
    if let Ok(elf) = fs::read(&cached) {
        return Ok(elf);
    }
    let _lock = lock_folder(&folder)?;
    // Another process may have built it while this one waited.
    if let Ok(elf) = fs::read(&cached) {
        return Ok(elf);
    }

    terminal::note("Compiling the viewer. This takes a few minutes, the first time only.");
    let sources = folder.join("sources");
    carried::unpack(&sources)?;
    let target = std::env::var_os("CARGO_TARGET_DIR").map_or(folder.join("target"), Into::into);
    let target = std::path::absolute(target)?;
    let arguments = ["--package=viewer", "--features=appended", "--target-dir"].map(OsStr::new);
    let arguments = arguments.into_iter().chain([target.as_os_str()]);
    let programs = Toolchain::find(&sources.join("roms"))?.build(arguments)?;
    let built = &programs.first().context("cargo built no viewer")?.elf;
    let elf = fs::read(built).with_context(|| format!("cannot read {}", built.display()))?;
    write_atomically(&cached, &elf)?;
    Ok(elf)
}
