//! A ROM to run: one of the repository's, built on demand, or any file.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use dimetric_toolchain::{BuiltRom, Cartridge, Checkout};

use crate::Symbols;

/// A cartridge image with its symbols. Cloning is cheap.
#[derive(Clone)]
pub struct Rom {
    image: Arc<[u8]>,
    elf: Arc<[u8]>,
    symbols: Arc<Symbols>,
}

impl Rom {
    /// The `bin` of that name in this repository, brought up to date once in each process.
    ///
    /// # Panics
    /// If it cannot be built: a ROM test fails, and is never skipped.
    #[track_caller]
    pub fn named(name: &str) -> Self {
        or_fail(Self::build(name))
    }

    /// Like [`Rom::named`], but returns the error.
    pub fn build(name: &str) -> Result<Self> {
        static BUILT: Mutex<BTreeMap<String, Rom>> = Mutex::new(BTreeMap::new());
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rom) = built.get(name) {
            return Ok(rom.clone());
        }
        let files = files_of(name).with_context(|| format!("cannot build the ROM `{name}`"))?;
        let mut rom = Self::open(&files.elf)?;
        rom.image = fs::read(&files.image)?.into();
        built.insert(name.into(), rom.clone());
        Ok(rom)
    }

    /// A `.gba` image, which has no symbols, or an ELF file, which does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || Self::from_bytes(fs::read(path)?);
        open().with_context(|| format!("cannot load {}", path.display()))
    }

    /// The contents of either kind of file.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        if bytes.starts_with(b"\x7fELF") {
            return Ok(Self {
                image: Cartridge::new(&bytes, "")?.into_bytes().into(),
                symbols: Symbols::parse(&bytes)?.into(),
                elf: bytes.into(),
            });
        }
        ensure!(
            bytes.len() <= Cartridge::MAX_SIZE && bytes.get(0xb2) == Some(&0x96),
            "not a Game Boy Advance ROM"
        );
        Ok(Self {
            image: bytes.into(),
            elf: Arc::default(),
            symbols: Arc::default(),
        })
    }

    /// The same program with `data` at `offset`, which must be past its end.
    pub fn with_data(&self, offset: usize, data: &[u8]) -> Self {
        assert!(self.image.len() <= offset && offset + data.len() <= Cartridge::MAX_SIZE);
        let mut image = self.image.to_vec();
        image.resize(offset, 0);
        image.extend(data);
        Self {
            image: image.into(),
            ..self.clone()
        }
    }

    /// The cartridge's bytes.
    pub fn image(&self) -> &[u8] {
        &self.image
    }

    /// The linked program; empty if only an image was loaded.
    pub fn elf(&self) -> &[u8] {
        &self.elf
    }

    /// Where its code and data lie.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }
}

fn files_of(name: &str) -> Result<BuiltRom> {
    static CHECKOUT: LazyLock<Result<Checkout>> = LazyLock::new(Checkout::open);
    // `./run test` has just built them all, and one of its tests keeps cargo's lock for minutes.
    if std::env::var_os("DIMETRIC_ROMS_ARE_BUILT").is_some() {
        return Checkout::last_built(name);
    }
    let checkout = CHECKOUT.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    checkout
        .build(&[name], &["--quiet"])?
        .pop()
        .context("cargo built nothing")
}

/// Panics with the error's causes on one line.
#[track_caller]
pub(crate) fn or_fail<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error:#}"),
    }
}
