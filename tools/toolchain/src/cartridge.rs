//! A cartridge's bytes: a program behind a valid header, with any data appended.
//!
//! ```text
//! | header | program |··| data |··| data |·········|
//!                       ^ multiples of 256 ^        ^ a power of two
//! ```

use agb_gbafix::{GbaHeader, PaddingBehaviour, write_gba_file};
use anyhow::{Context, Result, ensure};

const TITLE_LENGTH: usize = 12;
const APPENDED_ALIGNMENT: usize = 256;

/// A ROM image being put together.
#[derive(Clone, Debug)]
pub struct Cartridge(Vec<u8>);

impl Cartridge {
    /// The most bytes that the console can address.
    pub const MAX_SIZE: usize = 32 << 20;

    /// Lays out a linked program. The header holds what fits of `title`, in capitals and digits.
    pub fn new(elf: &[u8], title: &str) -> Result<Self> {
        let header = GbaHeader {
            game_title: header_title(title),
            ..GbaHeader::default()
        };
        let mut bytes = Vec::new();
        write_gba_file(elf, header, PaddingBehaviour::DoNotPad, false, &mut bytes)
            .context("not a Game Boy Advance program")?;
        Ok(Self(bytes))
    }

    /// Adds `data` at the next multiple of 256 bytes. If it does not fit, nothing changes.
    pub fn append(&mut self, data: &[u8]) -> Result<()> {
        let start = self.0.len().next_multiple_of(APPENDED_ALIGNMENT);
        let end = start + data.len();
        ensure!(
            end <= Self::MAX_SIZE,
            "the ROM would take {end} bytes, and a cartridge holds {}",
            Self::MAX_SIZE
        );
        self.0.resize(start, 0);
        self.0.extend_from_slice(data);
        Ok(())
    }

    /// Its bytes so far, before any padding.
    pub fn used(&self) -> usize {
        self.0.len()
    }

    /// The finished image, padded with zeros to a power of two as flash carts expect.
    pub fn into_bytes(mut self) -> Vec<u8> {
        self.0.resize(self.0.len().next_power_of_two(), 0);
        self.0
    }
}

fn header_title(name: &str) -> [u8; TITLE_LENGTH] {
    let words = name.split(|c: char| !c.is_alphanumeric());
    let words: Vec<String> = words
        .map(|word| word.replace(|c: char| !c.is_ascii(), ""))
        .filter(|word| !word.is_empty())
        .collect();
    let text = words.join(" ").to_ascii_uppercase();
    let text = text[..text.len().min(TITLE_LENGTH)].trim_end();
    let text = if text.is_empty() { "DIMETRIC" } else { text };
    let mut title = [0; TITLE_LENGTH];
    title[..text.len()].copy_from_slice(text.as_bytes());
    title
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_are_short_plain_capitals() {
        assert_eq!(&header_title("my_map-2"), b"MY MAP 2\0\0\0\0");
        assert_eq!(&header_title("Forêt \"noire\"\n"), b"FORT NOIRE\0\0");
        assert_eq!(&header_title("a very long name"), b"A VERY LONG\0");
        assert_eq!(&header_title("雪"), b"DIMETRIC\0\0\0\0");
    }

    #[test]
    fn data_is_aligned_and_refused_past_the_end() {
        let mut cartridge = Cartridge(vec![1; 300]);
        cartridge.append(&[2; 256]).unwrap();
        cartridge.append(&[3]).unwrap();
        assert!(cartridge.append(&vec![4; Cartridge::MAX_SIZE]).is_err());
        let bytes = cartridge.into_bytes();
        assert_eq!(bytes.len(), 1024);
        let probes = [299, 300, 511, 512, 767, 768, 769].map(|at| bytes[at]);
        assert_eq!(probes, [1, 0, 0, 2, 2, 3, 0]);
    }
}
