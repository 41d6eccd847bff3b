//! How far a bake has come.

use std::fmt;

/// What a bake is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The terrain, and the obstacles on it.
    Terrain,
    /// Shadows and inks.
    Light,
    /// Rendering the docks.
    Docks {
        /// How many are ready.
        done: usize,
        /// How many are wanted.
        total: usize,
    },
    /// Rendering some views between docks, to learn from.
    Examples {
        /// How many are ready.
        done: usize,
        /// How many are wanted.
        total: usize,
    },
    /// Choosing the blocks and the shapes that packed views are made of.
    Learning,
    /// Rendering the turn, and packing it.
    Views {
        /// How many are ready.
        done: usize,
        /// How many are wanted.
        total: usize,
    },
    /// Writing the blob.
    Packing,
}

/// Hears of each stage, from any thread.
pub(crate) type Progress<'a> = &'a (dyn Fn(Stage) + Sync);

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Terrain => f.write_str("finding obstacles"),
            Self::Light => f.write_str("lighting"),
            Self::Docks { done, total } => write!(f, "{done} of {total} docks"),
            Self::Examples { done, total } => write!(f, "{done} of {total} sample views"),
            Self::Learning => f.write_str("making the codebook"),
            Self::Views { done, total } => write!(f, "{done} of {total} views"),
            Self::Packing => f.write_str("packing"),
        }
    }
}
