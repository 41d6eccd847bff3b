//! Packed records, and the container that holds them.
//!
//! A container is a type byte, a 24-bit parent and a body. The body fills a zeroed grid by
//! records: a `u16` offset, a `u16` length in bytes, and the bytes. The first record always runs;
//! after each, a zero `u16` ends the body. Everything is little-endian.

use super::TerrainError;
use super::lz77::{Stream, Window};

/// The container type whose body is a BIOS LZ77 stream.
pub const COMPRESSED: u8 = 0x11;
/// The container type whose body is stored as it is.
pub const PLAIN: u8 = 0x01;
const NO_PARENT: u32 = 0xFF_FFFF;
const HEADER: usize = 4;

/// What a container holds.
#[derive(Clone, Copy, Debug)]
pub enum Body<'a> {
    /// Records, compressed.
    Compressed(Stream<'a>),
    /// Records.
    Plain(&'a [u8]),
}

/// A container, opened.
#[derive(Clone, Copy, Debug)]
pub struct Container<'a> {
    /// The map that this one is applied over.
    pub parent: Option<u32>,
    /// The records.
    pub body: Body<'a>,
}

impl<'a> Container<'a> {
    /// Opens the container at the start of `bytes`, and checks its compression.
    pub fn new(bytes: &'a [u8]) -> Result<Self, TerrainError> {
        let [kind, low, middle, high, ref rest @ ..] = *bytes else {
            return Err(TerrainError::Truncated);
        };
        let parent = u32::from_le_bytes([low, middle, high, 0]);
        Ok(Self {
            parent: (parent != NO_PARENT).then_some(parent),
            body: match kind {
                COMPRESSED => Body::Compressed(Stream::new(rest)?),
                PLAIN => Body::Plain(rest),
                _ => return Err(TerrainError::UnknownContainer(kind)),
            },
        })
    }
}

/// Where one record's bytes are in the body, and where they go in the grid.
#[derive(Clone, Copy)]
struct Record {
    data: usize,
    offset: usize,
    length: usize,
}

impl Record {
    /// Reads the record at byte `at` of a body of `size` bytes; `None` is the end mark.
    /// `header` starts at that byte.
    fn read(
        header: &[u8],
        at: usize,
        size: usize,
        grid: usize,
    ) -> Result<Option<Self>, TerrainError> {
        let (offset, length) = match *header {
            [0, 0, ..] if at != 0 => return Ok(None),
            [a, b, c, d, ..] => (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d])),
            _ => return Err(TerrainError::Truncated),
        };
        let (data, offset, length) = (at + HEADER, usize::from(offset), usize::from(length));
        if (offset | length) & 1 != 0 || offset + length > grid {
            return Err(TerrainError::BadRecord { at });
        }
        if data + length > size {
            return Err(TerrainError::Truncated);
        }
        Ok(Some(Self {
            data,
            offset,
            length,
        }))
    }

    /// Checks that it follows the first `filled` bytes of the grid, and that writing it spares
    /// the unread part of a body that starts at byte `base` of the same buffer.
    fn check_in_place(self, filled: usize, base: usize) -> Result<(), TerrainError> {
        if self.offset < filled || self.offset > base + self.data {
            return Err(TerrainError::BadRecord {
                at: self.data - HEADER,
            });
        }
        Ok(())
    }
}

/// Writes the records of `body`, in any order, over `grid`.
pub fn apply(body: &[u8], grid: &mut [u8]) -> Result<(), TerrainError> {
    let mut at = 0;
    while let Some(record) = Record::read(&body[at..], at, body.len(), grid.len())? {
        at = record.data + record.length;
        grid[record.offset..][..record.length].copy_from_slice(&body[record.data..at]);
    }
    Ok(())
}

/// Expands the body at `buffer[base..]` into the first `grid` bytes of the same buffer.
pub(super) fn expand(buffer: &mut [u8], base: usize, grid: usize) -> Result<(), TerrainError> {
    let size = buffer.len() - base;
    let (mut at, mut filled) = (0, 0);
    while let Some(record) = Record::read(&buffer[base + at..], at, size, grid)? {
        record.check_in_place(filled, base)?;
        at = record.data + record.length;
        buffer[filled..record.offset].fill(0);
        buffer.copy_within(base + record.data..base + at, record.offset);
        filled = record.offset + record.length;
    }
    buffer[filled..grid].fill(0);
    Ok(())
}

/// Finds whatever [`expand`] would refuse in this stream, with no buffer to unpack it to.
pub(super) fn check(
    stream: Stream<'_>,
    base: usize,
    grid: usize,
    window: &mut Window,
) -> Result<(), TerrainError> {
    let size = stream.size();
    let mut header = [0; HEADER];
    let (mut seen, mut filled, mut next) = (0, 0, 0);
    const ENDED: usize = usize::MAX;
    stream.scan(window, |byte| {
        seen += 1;
        if seen <= next {
            return Ok(());
        }
        let held = seen - next;
        header[held - 1] = byte;
        if held == HEADER || seen == size {
            next = match Record::read(&header[..held], next, size, grid)? {
                Some(record) => {
                    record.check_in_place(filled, base)?;
                    filled = record.offset + record.length;
                    record.data + record.length
                }
                None => ENDED,
            };
        }
        Ok(())
    })?;
    if next == ENDED {
        Ok(())
    } else {
        Err(TerrainError::Truncated)
    }
}
