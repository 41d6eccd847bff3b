//! How far a bake has come.

use std::fmt;

/// What a bake is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The terrain, and the obstacles on it.
    Terrain,
    /// Shadows and inks.
    Light,
    /// Rendering: first the docks, then the whole turn.
    Views {
        /// How many are ready.
        done: usize,
        /// How many are wanted.
        total: usize,
    },
    /// The palette, and the blob.
    Packing,
}

/// Hears of each stage, from any thread.
pub(crate) type Progress<'a> = &'a (dyn Fn(Stage) + Sync);

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Terrain => f.write_str("finding obstacles"),
            Self::Light => f.write_str("lighting"),
            Self::Views { done, total } => write!(f, "{done} of {total} views"),
            Self::Packing => f.write_str("packing"),
        }
    }
}
