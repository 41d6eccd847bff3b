//! Finds the source of an instruction in a program's debug information.

use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian};
use anyhow::{Context, Result};
use elf::ElfBytes;

pub struct Source<'a>(addr2line::Context<EndianSlice<'a, LittleEndian>>);

impl<'a> Source<'a> {
    pub fn new(elf: &'a [u8]) -> Result<Self> {
        let file = ElfBytes::<elf::endian::LittleEndian>::minimal_parse(elf)
            .context("this needs a ROM's name or its ELF file")?;
        let dwarf = Dwarf::load(|section| -> Result<_> {
            let bytes = match file.section_header_by_name(section.name())? {
                Some(header) => file.section_data(&header)?.0,
                None => &[],
            };
            Ok(EndianSlice::new(bytes, LittleEndian))
        })?;
        let context = addr2line::Context::from_dwarf(dwarf);
        Ok(Self(context.map_err(anyhow::Error::msg)?))
    }

    /// The line and the function that `address` came from. What was inlined from Rust's own
    /// libraries counts as its caller, where the choice to use it was made.
    pub fn locate(&self, address: u32) -> (String, String) {
        let mut found = ("(no source)".into(), "(no source)".into());
        let Ok(mut frames) = self.0.find_frames(address.into()).skip_all_loads() else {
            return found;
        };
        while let Ok(Some(frame)) = frames.next() {
            let place = frame.location.and_then(|at| Some((at.file?, at.line)));
            let Some((file, line)) = place else { continue };
            let name = frame.function.as_ref().and_then(|f| f.demangle().ok());
            let mut parts: Vec<_> = file.rsplit('/').take(3).collect();
            parts.reverse();
            found = (
                format!("{}:{}", parts.join("/"), line.unwrap_or(0)),
                name.unwrap_or_default().into(),
            );
            if !file.contains("/library/") {
                break;
            }
        }
        found
    }
}
