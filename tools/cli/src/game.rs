//! `dimetric build` and `dimetric run`, in a game's own project.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use dimetric_toolchain::{Cartridge, Player, Toolchain, has_display, write_atomically};

use crate::terminal;

/// Builds the project that holds the current folder, and returns its ROMs.
pub fn build(bin: Option<&str>) -> Result<Vec<PathBuf>> {
    let here = std::env::current_dir().context("cannot find the current folder")?;
    let mut folders = here.ancestors();
    let Some(project) = folders.find(|folder| folder.join("Cargo.toml").is_file()) else {
        bail!(
            "{}: there is no Cargo.toml here or in a folder above\n  \
             help: start a game with `dimetric new NAME`, then `cd NAME`",
            here.display()
        );
    };
    let programs = Toolchain::find(project)?.build(bin.map(|name| format!("--bin={name}")))?;
    ensure!(
        !programs.is_empty(),
        "{}: the project has no program to build\n  help: a game starts in src/main.rs",
        project.display()
    );
    let mut roms = Vec::new();
    for program in programs {
        let elf = &program.elf;
        let linked = fs::read(elf).with_context(|| format!("cannot read {}", elf.display()))?;
        let image = Cartridge::new(&linked, &program.name)?.into_bytes();
        let rom = project.join(format!("target/roms/{}.gba", program.name));
        write_atomically(&rom, &image)?;
        terminal::result(rom.strip_prefix(&here).unwrap_or(&rom).display());
        roms.push(rom);
    }
    Ok(roms)
}

/// Builds the game and opens it in mGBA.
pub fn run(bin: Option<&str>) -> Result<()> {
    let roms = build(bin)?;
    let [rom] = &roms[..] else {
        bail!("the project has several ROMs; choose one with --bin NAME");
    };
    let player = Player::find()?;
    ensure!(
        has_display(),
        "there is no display to open mGBA on; the ROM is {}",
        rom.display()
    );
    player.play(rom)
}
