//! `dimetric build` and `dimetric run`, in a game's own project.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use dimetric_toolchain::{Cartridge, Player, Toolchain, has_display, write_atomically};

use crate::terminal;

#[derive(clap::Args)]
pub struct Game {
    /// Which program, if the project has several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Turn on debug assertions and overflow checks in the game's own code
    #[arg(long)]
    debug: bool,
}

/// A debug build is the release one with checks in the game's own code. Cargo's `dev` profile would
/// compile `core`, agb and the baker a second time, and put checks in the engine's scarce IWRAM.
fn debug_settings() -> impl Iterator<Item = String> {
    let scopes = [
        ("", true),
        (".package.'*'", false),
        (".build-override", false),
    ];
    scopes.into_iter().flat_map(|(scope, on)| {
        ["debug-assertions", "overflow-checks"]
            .map(|key| format!("--config=profile.release{scope}.{key}={on}"))
    })
}

/// Builds the project that holds the current folder, and returns its ROMs.
pub fn build(game: &Game) -> Result<Vec<PathBuf>> {
    let here = std::env::current_dir().context("cannot find the current folder")?;
    let mut folders = here.ancestors();
    let Some(project) = folders.find(|folder| folder.join("Cargo.toml").is_file()) else {
        bail!(
            "{}: there is no Cargo.toml here or in a folder above\n  \
             help: start a game with `dimetric new NAME`, then `cd NAME`",
            here.display()
        );
    };
    let bin = game.bin.iter().map(|name| format!("--bin={name}"));
    let arguments = bin.chain(debug_settings().filter(|_| game.debug));
    let programs = Toolchain::find(project)?.build(arguments)?;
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
pub fn run(game: &Game) -> Result<()> {
    let roms = build(game)?;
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
