//! The ROMs of this repository: every `bin` of the workspace in `tools/console`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::compiler::TARGET;
use crate::{Cartridge, Program, Toolchain, write_atomically};

/// The package whose programs exist only to be tested.
const CHECKS: &str = "checks";

/// A ROM on disk.
#[derive(Clone, Debug)]
pub struct BuiltRom {
    /// The cartridge image.
    pub image: PathBuf,
    /// The program with its symbols.
    pub elf: PathBuf,
}

/// The repository that this crate was compiled in.
#[derive(Debug)]
pub struct Checkout(Toolchain);

impl Checkout {
    /// The repository's top folder.
    pub fn root() -> &'static Path {
        let here = Path::new(env!("CARGO_MANIFEST_DIR"));
        here.ancestors().nth(2).unwrap_or(here)
    }

    /// Finds or installs the toolchain.
    pub fn open() -> Result<Self> {
        Toolchain::find(&Self::root().join("tools/console")).map(Self)
    }

    /// `cargo SUBCOMMAND` for the console.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = self.0.cargo(subcommand);
        cargo.arg("--target-dir").arg(Self::build_folder());
        cargo
    }

    /// Builds the named ROMs, or all if none is named, passing `flags` to cargo. They go to
    /// `target/roms/`, and those of `tests/console` to `target/checks/`.
    pub fn build(&self, names: &[&str], flags: &[&str]) -> Result<Vec<BuiltRom>> {
        let folder = Self::build_folder();
        let folder = folder.to_string_lossy();
        // With the whole workspace selected, features are the same whichever ROM is asked for,
        // so that nothing is compiled twice.
        let mut arguments = vec!["--workspace", "--target-dir", &folder];
        arguments.extend(flags);
        arguments.extend(names.iter().flat_map(|name| ["--bin", name]));
        self.0.build(arguments)?.into_iter().map(write).collect()
    }

    /// Builds every ROM that is meant to be played.
    pub fn build_playable(&self) -> Result<Vec<BuiltRom>> {
        let programs = self.0.programs()?;
        let playable = programs.iter().filter(|(package, _)| package != CHECKS);
        let names: Vec<_> = playable.map(|(_, name)| name.as_str()).collect();
        self.build(&names, &[])
    }

    /// A ROM as it was last built, without asking cargo whether it is up to date.
    pub fn last_built(name: &str) -> Result<BuiltRom> {
        let images = ["roms", CHECKS].map(|folder| image_path(folder, name));
        let image = images.into_iter().find(|image| image.is_file());
        Ok(BuiltRom {
            image: image.context("it has not been built")?,
            elf: Self::build_folder().join(format!("{TARGET}/release/{name}")),
        })
    }

    // Apart from the host's builds, because cargo locks the folder that it builds in.
    fn build_folder() -> PathBuf {
        Self::root().join("target/gba")
    }
}

fn image_path(folder: &str, name: &str) -> PathBuf {
    Checkout::root().join(format!("target/{folder}/{name}.gba"))
}

fn write(program: Program) -> Result<BuiltRom> {
    let is_check = program.manifest.ends_with("tests/console/Cargo.toml");
    let folder = if is_check { CHECKS } else { "roms" };
    let image = image_path(folder, &program.name);
    let elf = program.elf;
    let linked = fs::read(&elf).with_context(|| format!("cannot read {}", elf.display()))?;
    let cartridge = Cartridge::new(&linked, &program.name)?;
    write_atomically(&image, &cartridge.into_bytes())?;
    Ok(BuiltRom { image, elf })
}
