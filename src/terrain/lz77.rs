//! The BIOS's LZ77 format, with the checks that the BIOS leaves out.
//!
//! A `u32` header, `0x10 | size << 8`, is followed by groups of eight items. Each group starts
//! with a flag byte, highest bit first: 0 is a literal byte, and 1 is two bytes `a, b` that copy
//! `(a >> 4) + 3` bytes from `((a & 15) << 8 | b) + 1` bytes back.

use super::TerrainError;

/// How far back a match can reach.
pub const WINDOW: usize = 4096;

/// Room for that many bytes, which may hold anything.
pub(crate) type Window = [u8; WINDOW];

const HEADER: usize = 4;

#[derive(Clone, Copy)]
enum Item {
    Literal(u8),
    Match { length: usize, distance: usize },
}

/// A stream that is known to stay inside its input and to end exactly on its declared size.
#[derive(Clone, Copy, Debug)]
pub struct Stream<'a> {
    bytes: &'a [u8],
    size: usize,
}

impl<'a> Stream<'a> {
    /// Checks the stream at the start of `bytes`. Whatever follows it is ignored.
    pub fn new(bytes: &'a [u8]) -> Result<Self, TerrainError> {
        let [0x10, low, middle, high, ..] = *bytes else {
            return Err(TerrainError::NotLz77);
        };
        let size = u32::from_le_bytes([low, middle, high, 0]) as usize;
        let stream = Self { bytes, size };
        stream.items(|_, _| Ok(()))?;
        Ok(stream)
    }

    /// The number of bytes that it unpacks to.
    pub fn size(self) -> usize {
        self.size
    }

    /// The packed bytes, from the header on.
    #[cfg(gba)]
    pub(crate) fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// Unpacks to the start of `out`: by the BIOS on the console, else as [`Self::decode`].
    pub fn unpack(self, out: &mut [u8]) -> Result<(), TerrainError> {
        #[cfg(gba)]
        if super::bios::unpack_lz77(self, out) {
            return Ok(());
        }
        self.decode(out)
    }

    /// Unpacks to the start of `out` without the BIOS.
    pub fn decode(self, out: &mut [u8]) -> Result<(), TerrainError> {
        if out.len() < self.size {
            return Err(TerrainError::BufferTooSmall {
                needed: self.size,
                given: out.len(),
            });
        }
        self.items(|done, item| {
            match item {
                Item::Literal(byte) => out[done] = byte,
                Item::Match { length, distance } => {
                    for at in done..done + length {
                        out[at] = out[at - distance];
                    }
                }
            }
            Ok(())
        })
    }

    /// Hands each unpacked byte to `visit`, keeping only the last [`WINDOW`], in `recent`.
    #[inline(never)]
    pub(super) fn scan(
        self,
        recent: &mut Window,
        mut visit: impl FnMut(u8) -> Result<(), TerrainError>,
    ) -> Result<(), TerrainError> {
        self.items(|done, item| match item {
            Item::Literal(byte) => {
                recent[done % WINDOW] = byte;
                visit(byte)
            }
            Item::Match { length, distance } => (done..done + length).try_for_each(|at| {
                let byte = recent[(at - distance) % WINDOW];
                recent[at % WINDOW] = byte;
                visit(byte)
            }),
        })
    }

    /// Calls `visit` with the count of bytes unpacked so far and the next item.
    fn items(
        self,
        mut visit: impl FnMut(usize, Item) -> Result<(), TerrainError>,
    ) -> Result<(), TerrainError> {
        let byte = |at: usize| self.bytes.get(at).copied().ok_or(TerrainError::Truncated);
        let (mut at, mut done) = (HEADER, 0);
        while done < self.size {
            let flags = byte(at)?;
            at += 1;
            let mut flag = 0x80;
            while flag != 0 && done < self.size {
                let first = byte(at)?;
                if flags & flag == 0 {
                    visit(done, Item::Literal(first))?;
                    (at, done) = (at + 1, done + 1);
                } else {
                    let length = usize::from(first >> 4) + 3;
                    let distance = (usize::from(first & 15) << 8 | usize::from(byte(at + 1)?)) + 1;
                    if distance > done || done + length > self.size {
                        return Err(TerrainError::BadMatch { at });
                    }
                    visit(done, Item::Match { length, distance })?;
                    (at, done) = (at + 2, done + length);
                }
                flag >>= 1;
            }
        }
        Ok(())
    }
}
