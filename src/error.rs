//! What can go wrong in a call to the engine.

use crate::map::MapError;
use crate::terrain::TerrainError;

/// Why the engine refused a request. Nothing has changed when one is returned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The map cannot be opened.
    Map(MapError),
    /// The map's heights cannot be unpacked, or a cell cannot be changed.
    Terrain(TerrainError),
    /// The bytes are not a sheet from this version of the baker.
    BadSheet,
    /// The map or the sheet has nothing of that name.
    NotFound {
        /// What was looked for: a marker, an animation, a palette and so on.
        kind: &'static str,
        /// The start of the name.
        name: Name,
    },
    /// A capacity is too small.
    Full {
        /// What there is too little room for.
        what: &'static str,
        /// How many there is room for.
        capacity: usize,
    },
    /// The actor has been despawned.
    NoSuchActor,
    /// The request makes no sense, for the reason given.
    Invalid(&'static str),
}

/// The first bytes of a name that was not found.
#[derive(Clone, PartialEq, Eq)]
pub struct Name(heapless::String<19, u8>);

impl core::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl core::fmt::Debug for Name {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "\"{}\"", self.0)
    }
}

impl Error {
    pub(crate) fn not_found(kind: &'static str, name: &str) -> Self {
        let start = &name[..name.floor_char_boundary(19)];
        Self::NotFound {
            kind,
            name: Name(start.try_into().unwrap_or_default()),
        }
    }
}

impl From<MapError> for Error {
    fn from(error: MapError) -> Self {
        Self::Map(error)
    }
}

impl From<TerrainError> for Error {
    fn from(error: TerrainError) -> Self {
        Self::Terrain(error)
    }
}

impl core::fmt::Display for Error {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Map(error) => error.fmt(f),
            Self::Terrain(error) => error.fmt(f),
            Self::BadSheet => write!(f, "not a sprite sheet from this version of the baker"),
            Self::NotFound { kind, name } => write!(f, "no {kind} is called {name:?}"),
            Self::Full { what, capacity } => write!(f, "there is room for only {capacity} {what}"),
            Self::NoSuchActor => write!(f, "the actor has been despawned"),
            Self::Invalid(reason) => f.write_str(reason),
        }
    }
}

impl core::error::Error for Error {}
