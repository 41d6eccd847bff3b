//! Bakes sprite sheets from images, and from the TOML files that describe them.

mod animation;
mod aseprite;
mod assemble;
mod backdrop;
mod boxes;
mod colours;
mod gif;
mod grid;
mod image;
mod picture;
mod reach;
mod spec;
mod tags;
mod timeline;
mod views;
mod write;

use crate::Error;
use crate::blob::Blob;
use crate::files::Files;
use crate::import::height_map;
pub use assemble::SheetDraft;
use dimetric::internal::prelude::*;
use std::path::{Path, PathBuf};

/// The bytes of a sprite sheet, as the engine reads them.
///
/// ```no_run
/// let kid = dimetric_bake::bake_sheet("gfx/kid.toml")?.leak();
/// assert!(kid.animations().any(|name| name == "walk"));
/// # Ok::<(), dimetric_bake::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BakedSheet {
    blob: Blob,
    inputs: Vec<PathBuf>,
    warnings: Vec<String>,
}

/// Bakes a sheet from its `.toml` description, or from an Aseprite file or an image alone.
pub fn bake_sheet(path: impl AsRef<Path>) -> Result<BakedSheet, Error> {
    bake_sheet_with(path.as_ref(), &mut Files::default())
}

/// The same through `files`, which then knows what was read even if the sheet is broken.
pub fn bake_sheet_with(path: &Path, files: &mut Files) -> Result<BakedSheet, Error> {
    let art = assemble::load(path, files)?;
    BakedSheet::new(path, art, files.paths().to_vec())
}

/// Whether a file that could be a map or a sheet is more likely a sheet. An image is, unless it is
/// all grey and opaque like a height map.
pub fn is_sheet(path: &Path) -> bool {
    let mut files = Files::default();
    match &*Files::extension(path) {
        "ase" | "aseprite" | "gif" => true,
        "toml" => files.text(path).is_ok_and(|text| spec::is_sheet(&text)),
        _ if height_map::is_image(path) => {
            (files.image(path)).is_ok_and(|image| !height_map::is_plainly_one(&image))
        }
        _ => false,
    }
}

impl BakedSheet {
    fn new(path: &Path, art: write::Art, inputs: Vec<PathBuf>) -> Result<Self, Error> {
        Ok(Self {
            blob: art.write().map_err(|cause| Error::new(path, cause))?,
            inputs,
            warnings: art.warnings,
        })
    }

    /// The `.dsheet` that `include_sheet!` takes. Only the same release of the engine reads it.
    pub fn bytes(&self) -> &[u8] {
        self.blob.bytes()
    }

    /// Every file that was read, the sheet's own first.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// What was guessed or lost, such as colours that had to be merged.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The sheet, kept until the program ends, as a stage on the host needs it.
    pub fn leak(self) -> dimetric::Sheet<'static> {
        dimetric::Sheet::from_bytes(self.blob.leak()).expect("the baker wrote the header")
    }
}

impl SheetDraft {
    /// Bakes it.
    pub fn bake(&self) -> Result<BakedSheet, Error> {
        let path = Path::new("draft.toml");
        BakedSheet::new(path, assemble::draft(path, self)?, Vec::new())
    }
}
