//! Why a terrain could not be built or changed.

use core::fmt;

/// Why a terrain could not be built or changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TerrainError {
    /// A side is not 1 to 128 cells, or the step height is 0.
    BadSize,
    /// The buffer cannot hold what is asked of it.
    BufferTooSmall {
        /// Bytes needed.
        needed: usize,
        /// Bytes in the buffer.
        given: usize,
    },
    /// The table of details does not fit the map.
    BadDetails,
    /// The container's type is not one that can be read here.
    UnknownContainer(u8),
    /// The container is a patch to another map.
    HasParent,
    /// The compressed stream does not start with the BIOS's LZ77 header.
    NotLz77,
    /// The data ends too soon.
    Truncated,
    /// The stream unpacks to more than a map of this size can need.
    TooLong,
    /// A match reaches before the start of the output, or past its end.
    BadMatch {
        /// The match's offset in the compressed stream.
        at: usize,
    },
    /// A record is misaligned, out of order or outside the grid.
    BadRecord {
        /// The record's offset in the unpacked body.
        at: usize,
    },
    /// The map has no such cell, or the cell has no such level.
    NoSurface,
}

impl fmt::Display for TerrainError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BadSize => f.write_str("a map is 1 to 128 cells a side, with a step above 0"),
            Self::BufferTooSmall { needed, given } => {
                write!(f, "the buffer has {given} bytes and needs {needed}")
            }
            Self::BadDetails => f.write_str("the table of cell details does not match the map"),
            Self::UnknownContainer(kind) => write!(f, "unknown container type {kind:#04x}"),
            Self::HasParent => f.write_str("the heights are a patch to another map"),
            Self::NotLz77 => f.write_str("the heights have no LZ77 header"),
            Self::Truncated => f.write_str("the heights end too soon"),
            Self::TooLong => f.write_str("the heights unpack to more than the map can hold"),
            Self::BadMatch { at } => {
                write!(f, "the LZ77 match at byte {at} reaches outside the output")
            }
            Self::BadRecord { at } => write!(
                f,
                "the record at byte {at} is misaligned, out of order or outside the grid"
            ),
            Self::NoSurface => f.write_str("the map has no surface there"),
        }
    }
}

impl core::error::Error for TerrainError {}
