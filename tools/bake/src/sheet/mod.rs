//! Bakes sprite sheets from TOML and PNG, or from Aseprite.

mod aseprite;
mod assemble;
mod boxes;
mod facings;
mod image;
mod picture;
mod reach;
mod spec;
mod timeline;
mod write;

use crate::Error;
use crate::blob::Blob;
use crate::files::Files;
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
}

/// Bakes a sheet from its `.toml` description, or from an Aseprite or PNG file alone.
pub fn bake_sheet(path: impl AsRef<Path>) -> Result<BakedSheet, Error> {
    let (path, mut files) = (path.as_ref(), Files::default());
    let art = assemble::load(path, &mut files)?;
    let inputs = files.paths().to_vec();
    let blob = art.write().map_err(|cause| Error::new(path, cause))?;
    Ok(BakedSheet { blob, inputs })
}

impl BakedSheet {
    /// The `.dsheet` that `include_sheet!` takes. Only the same release of the engine reads it.
    pub fn bytes(&self) -> &[u8] {
        self.blob.bytes()
    }

    /// Every file that was read, the sheet's own first.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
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
        let art = assemble::draft(path, self)?;
        let blob = art.write().map_err(|cause| Error::new(path, cause))?;
        let inputs = Vec::new();
        Ok(BakedSheet { blob, inputs })
    }
}
