//! All that the engine shares with its macros, the baker and this repository's tests.
//!
//! **None of this is covered by the compatibility promise.** It may change in any release.

mod access;
#[cfg(not(gba))]
mod card;
mod cut_job;
mod macros;

pub use crate::map::mask::DiamondSide;
pub use crate::map::state::MapState;
pub use crate::map::view::View;
pub use access::TerrainParts;
pub use macros::*;

/// Gives public types the methods that only the baker and the tests need.
pub mod prelude {
    pub use super::access::{
        BodyAccess, CellAccess, MapAccess, ObstaclesAccess, ProjectionAccess, SheetAccess,
        SourceAccess, StageAccess, SurfaceAccess, TerrainAccess,
    };
}

/// The layout of a `.dmap`.
pub mod format {
    pub use crate::map::format::*;
}

/// The layout of a `.dsheet`.
pub mod sheet {
    pub use crate::sheet::format::*;
}

/// How a terrain is stored.
pub mod terrain {
    pub use crate::terrain::cell::{CellDetail, MAX_RISE, MAX_Z};
    pub use crate::terrain::stack::StackEntry;

    /// The most cells along a map's side.
    pub const MAX_SIDE: u16 = crate::terrain::MAX_SIDE;

    /// The BIOS's LZ77.
    pub mod lz77 {
        pub use crate::terrain::lz77::*;
    }

    /// Packed records of heights.
    pub mod records {
        pub use crate::terrain::records::*;
    }
}

/// The two stages of the cut.
pub mod occlusion {
    #[cfg(not(gba))]
    pub use super::card::{Placement, card_of};
    pub use super::cut_job::CutJob;
    pub use crate::occlusion::{Card, Coverage, Stencil};
}
