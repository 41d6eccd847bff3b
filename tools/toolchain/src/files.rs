//! The user's cache folder, and writes that cannot be left half done.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The folder for downloads and builds that all of a user's projects share. It is safe to delete.
pub fn cache_folder() -> Result<PathBuf> {
    let base = ["XDG_CACHE_HOME", "LOCALAPPDATA"]
        .into_iter()
        .filter_map(std::env::var_os)
        .map(PathBuf::from)
        .find(|path| path.is_absolute())
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .context("there is no home folder to keep a cache in; set XDG_CACHE_HOME")?;
    Ok(base.join("dimetric"))
}

/// Creates `folder` and waits until no other process holds it. Dropping the file lets the next in.
pub fn lock_folder(folder: &Path) -> Result<File> {
    let lock = || {
        fs::create_dir_all(folder)?;
        let file = File::create(folder.join(".lock"))?;
        if file.try_lock().is_err() {
            eprintln!(
                "Waiting for another build to finish with {}",
                folder.display()
            );
            file.lock()?;
        }
        std::io::Result::Ok(file)
    };
    lock().with_context(|| format!("cannot write in {}", folder.display()))
}

/// Replaces `path` in one step, so that a failure leaves what was there before.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    dimetric_files::replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
