//! Writes files so that nobody ever sees half of one.

use crate::{Error, Result};
use std::path::Path;

/// Replaces the file at `path`, making its folder if need be. After an error, what was there is
/// still there.
pub fn write_file(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    dimetric_files::replace(path, bytes)
        .map_err(|cause| Error::new(path, format!("cannot write it: {cause}")))
}
