//! What a game's `build.rs` asks for.

use crate::{Error, Options, Result};
use std::path::{Path, PathBuf};

/// Bakes a game's maps and sheets into `OUT_DIR`, where `include_map!` and `include_sheet!` find
/// them by their file names without the extension, and `include_assets!` finds them all. A map is
/// baked again only when a file that it is made from changes.
///
/// If everything does not fit the cartridge, the dearest maps get a coarser or a shorter turn, with
/// a warning for each. What a scene or its options ask for is kept.
///
/// ```no_run
/// use dimetric_bake::{Build, Options};
///
/// Build::new()
///     .cartridge_mb(8)
///     .maps("maps")
///     .map_as("yard-white", "maps/yard.toml", Options::default().white(true))
///     .sheet("gfx/kid.toml")
///     .run();
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is baked until `run` is called"]
pub struct Build {
    pub(super) jobs: Vec<Job>,
    /// In bytes, if the game has said.
    pub(super) cartridge: Option<usize>,
    pub(super) program: Option<usize>,
}

/// A map, a sheet or a folder of maps.
#[derive(Clone, Debug)]
pub(super) struct Job {
    pub source: PathBuf,
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Map(Options),
    Sheet,
    Folder,
}

impl Job {
    pub fn new(source: &Path, name: Option<&str>, kind: Kind) -> Self {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        Self {
            source: source.into(),
            name: name.unwrap_or(&stem).into(),
            kind,
        }
    }
}

impl Build {
    /// Nothing to bake yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a map: any file that [`bake_map`](crate::bake_map) takes.
    pub fn map(self, source: impl AsRef<Path>) -> Self {
        self.job(source.as_ref(), None, Kind::Map(Options::default()))
    }

    /// Adds a map under another name, with options. A white model turns in the same steps as the
    /// map added earlier from the same source, so that a game can swap them at any angle.
    pub fn map_as(self, name: &str, source: impl AsRef<Path>, options: Options) -> Self {
        self.job(source.as_ref(), Some(name), Kind::Map(options))
    }

    /// Adds every map in a folder, but not those in folders within it.
    ///
    /// A file that one of them reads, such as a CSV of heights, is not taken for a map. To give one
    /// options, add it with [`Self::map_as`] under its own name as well.
    pub fn maps(self, folder: impl AsRef<Path>) -> Self {
        self.job(folder.as_ref(), None, Kind::Folder)
    }

    /// Adds a sprite sheet: any file that [`bake_sheet`](crate::bake_sheet) takes.
    pub fn sheet(self, source: impl AsRef<Path>) -> Self {
        self.job(source.as_ref(), None, Kind::Sheet)
    }

    /// Sets the cartridge's size: 1, 2, 4, 8, 16 or 32 MB. It is an error if the game cannot be made
    /// to fit. Without this the size is 32 MB, and that is only a warning.
    pub fn cartridge_mb(mut self, megabytes: u32) -> Self {
        self.cartridge = Some((megabytes as usize).saturating_mul(1 << 20));
        self
    }

    /// Sets how much of the cartridge is kept for all else: code, sound and other pictures. Without
    /// this it is 512 KB.
    pub fn program_kb(mut self, kilobytes: u32) -> Self {
        self.program = Some((kilobytes as usize).saturating_mul(1 << 10));
        self
    }

    fn job(mut self, source: &Path, name: Option<&str>, kind: Kind) -> Self {
        self.jobs.push(Job::new(source, name, kind));
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        match self.cartridge.map(|bytes| bytes >> 20) {
            None | Some(1 | 2 | 4 | 8 | 16 | 32) => Ok(()),
            Some(size) => {
                let cause = format!("a cartridge has 1, 2, 4, 8, 16 or 32 MB, not {size}");
                Err(Error::new("build.rs", cause))
            }
        }
    }
}
