//! Why a map cannot be opened.

use super::format;

/// Why a blob is not a map that this engine can open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapError {
    /// It does not start on a multiple of 4 bytes.
    Misaligned,
    /// It does not start with `DMAP`.
    NotAMap,
    /// It has a format version that this engine does not know.
    Version(u32),
    /// It is cut short.
    Truncated {
        /// The bytes that there should be.
        expected: usize,
        /// The bytes that there are.
        found: usize,
    },
    /// Something in it is impossible.
    Damaged {
        /// The part that is wrong.
        part: &'static str,
        /// Where that part, or the field that points to it, starts.
        offset: usize,
    },
}

impl core::fmt::Display for MapError {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Misaligned => write!(f, "the map is not aligned to 4 bytes"),
            Self::NotAMap => write!(f, "not a map: it does not start with DMAP"),
            Self::Version(found) => {
                write!(
                    f,
                    "the map has format version {found}; this engine reads versions 1 to {}",
                    format::VERSION
                )
            }
            Self::Truncated { expected, found } => {
                write!(f, "the map ends at byte {found} of {expected}")
            }
            Self::Damaged { part, offset } => write!(f, "damaged {part} at byte {offset}"),
        }
    }
}

impl core::error::Error for MapError {}
