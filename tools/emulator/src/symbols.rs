//! What a program's ELF file says about where its code and data lie.

use anyhow::{Context, Result};
use elf::ElfBytes;
use elf::abi::{SHF_ALLOC, SHN_ABS, SHN_UNDEF, STT_FILE, STT_FUNC, STT_SECTION};
use elf::endian::LittleEndian;

/// A kind of memory that holds code or data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// The system's own code.
    Bios,
    /// 256 KB of slow RAM.
    Ewram,
    /// 32 KB of fast RAM.
    Iwram,
    /// The cartridge.
    Rom,
}

impl Region {
    /// The one that holds `address`.
    pub fn of(address: u32) -> Option<Self> {
        match address >> 24 {
            0 => Some(Self::Bios),
            2 => Some(Self::Ewram),
            3 => Some(Self::Iwram),
            8 | 9 => Some(Self::Rom),
            _ => None,
        }
    }
}

/// A function, static or assembly label.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Symbol {
    /// Its path, demangled and without a hash.
    pub name: String,
    /// Its first byte.
    pub address: u32,
    /// Its bytes; 0 for assembly with no `.size`.
    pub size: u32,
    /// Whether it is a function of Thumb code.
    pub is_thumb: bool,
}

/// A program's symbols and sections. Empty for a ROM that came without its ELF file.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    by_address: Vec<Symbol>,
    /// Name, address and size.
    sections: Vec<(String, u32, u32)>,
}

impl Symbols {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        let file = ElfBytes::<LittleEndian>::minimal_parse(bytes)?;
        let mut symbols = Self::default();
        let (headers, names) = file.section_headers_with_strtab()?;
        let (headers, names) = headers.zip(names).context("it has no sections")?;
        for header in headers {
            if header.sh_flags & u64::from(SHF_ALLOC) != 0 {
                let name = names.get(header.sh_name as usize)?.into();
                let (address, size) = (header.sh_addr as u32, header.sh_size as u32);
                symbols.sections.push((name, address, size));
            }
        }
        let (table, names) = file.symbol_table()?.context("it has no symbols")?;
        for entry in table {
            let name = names.get(entry.st_name as usize)?;
            // `$a`, `$t` and `$d` only mark where ARM code, Thumb code and data begin.
            let is_marker = name.starts_with('$') || [SHN_ABS, SHN_UNDEF].contains(&entry.st_shndx);
            if is_marker || [STT_FILE, STT_SECTION].contains(&entry.st_symtype()) {
                continue;
            }
            let is_thumb = entry.st_symtype() == STT_FUNC && entry.st_value & 1 == 1;
            symbols.by_address.push(Symbol {
                name: demangle(name),
                address: entry.st_value as u32 - u32::from(is_thumb),
                size: entry.st_size as u32,
                is_thumb,
            });
        }
        (symbols.by_address).sort_by_key(|symbol| (symbol.address, symbol.size));
        Ok(symbols)
    }

    /// Every symbol, by address.
    pub fn all(&self) -> &[Symbol] {
        &self.by_address
    }

    /// The first symbol whose path is `name` or ends in `::name`.
    pub fn find(&self, name: &str) -> Option<&Symbol> {
        self.by_address.iter().find(|symbol| {
            let before = symbol.name.strip_suffix(name);
            before.is_some_and(|before| before.is_empty() || before.ends_with("::"))
        })
    }

    /// The symbol that `address` lies in. One with no size reaches to the next.
    pub fn at(&self, address: u32) -> Option<&Symbol> {
        let after = self.by_address.partition_point(|s| s.address <= address);
        let before = self.by_address[..after].iter().rev();
        let mut before = before.take_while(|s| Region::of(s.address) == Region::of(address));
        let sized = before.clone().find(|symbol| symbol.size > 0);
        sized
            .filter(|symbol| address - symbol.address < symbol.size)
            .or_else(|| before.next().filter(|symbol| symbol.size == 0))
    }

    /// The symbols that take room in `region`, largest first.
    pub fn in_region(&self, region: Region) -> Vec<&Symbol> {
        let inside =
            |symbol: &&Symbol| symbol.size > 0 && Region::of(symbol.address) == Some(region);
        let mut symbols: Vec<_> = self.by_address.iter().filter(inside).collect();
        symbols.sort_by_key(|symbol| std::cmp::Reverse(symbol.size));
        symbols
    }

    /// The bytes of `region` in symbols whose names contain `text`, such as `dimetric`.
    pub fn bytes_named(&self, region: Region, text: &str) -> u32 {
        let symbols = self.in_region(region).into_iter();
        let named = symbols.filter(|symbol| symbol.name.contains(text));
        named.map(|symbol| symbol.size).sum()
    }

    /// All that the linker placed in `region`: no stack and no heap.
    pub fn bytes_in(&self, region: Region) -> u32 {
        let sections = self.sections.iter();
        let inside = sections.filter(|(_, address, _)| Region::of(*address) == Some(region));
        inside.map(|(.., size)| size).sum()
    }

    /// The size of a section, such as `.iwram` or `.bss`.
    pub fn section_size(&self, name: &str) -> Option<u32> {
        let section = self.sections.iter().find(|section| section.0 == name);
        section.map(|(.., size)| *size)
    }

    /// The linker's long jumps out of IWRAM. Each is a slow call from fast code, and is named
    /// after the function that it reaches.
    pub fn iwram_thunks(&self) -> Vec<&Symbol> {
        let in_iwram = |symbol: &&Symbol| Region::of(symbol.address) == Some(Region::Iwram);
        let symbols = self.by_address.iter().filter(in_iwram);
        symbols.filter(|s| s.name.contains("Thunk")).collect()
    }
}

fn demangle(name: &str) -> String {
    match name.split_once("Thunk_") {
        Some((kind, target)) if kind.starts_with("__") => {
            format!("{kind}Thunk to {:#}", rustc_demangle::demangle(target))
        }
        _ => format!("{:#}", rustc_demangle::demangle(name)),
    }
}
