//! Opens a ROM in mGBA's window.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Whether a window can be opened.
pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// An installed mGBA.
#[derive(Debug)]
pub struct Player(PathBuf);

impl Player {
    /// Looks on `PATH`, then where installers put it.
    pub fn find() -> Result<Self> {
        let path = env::var_os("PATH").unwrap_or_default();
        let usual = [
            "/usr/games",
            "/usr/local/games",
            "/Applications/mGBA.app/Contents/MacOS",
            r"C:\Program Files\mGBA",
        ];
        env::split_paths(&path)
            .chain(usual.map(PathBuf::from))
            .flat_map(|folder| ["mgba-qt", "mgba", "mGBA", "mGBA.exe"].map(|n| folder.join(n)))
            .find(|file| file.is_file())
            .map(Self)
            .context(
                "the emulator mGBA is not installed (Debian and Ubuntu: apt-get install \
                 mgba-sdl; Homebrew: brew install mgba)",
            )
    }

    /// Plays `rom` at four times the console's size, until the window is closed.
    pub fn play(&self, rom: &Path) -> Result<()> {
        eprintln!(
            "Keys: arrows; X is A, Z is B, A is L, S is R, Enter is START, Backspace is SELECT"
        );
        let status = Command::new(&self.0)
            .arg("-4")
            .arg(rom)
            .status()
            .with_context(|| format!("cannot run {}", self.0.display()))?;
        ensure!(status.success(), "{}: {status}", self.0.display());
        Ok(())
    }
}
