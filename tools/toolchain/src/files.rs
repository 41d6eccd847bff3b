//! The user's cache folder, and writes that cannot be left half done.

use std::fs::{self, File};
use std::io::Write;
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
        file.lock().map(|()| file)
    };
    lock().with_context(|| format!("cannot write in {}", folder.display()))
}

/// Replaces `path` in one step, so that a failure leaves what was there before.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        // Write through a link, and into a device or a pipe, instead of replacing them.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return fs::write(&path, bytes);
        }
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        // Made by hand, because a temporary file would be readable by its owner alone.
        let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        file.write_all(bytes)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.persist(&path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
