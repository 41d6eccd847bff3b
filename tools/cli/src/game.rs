//! `dimetric build`, `dimetric run` and `dimetric check`, in a game's own project.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use dimetric_bake::internal::{CARTRIDGE_FILE, PROGRESS_VARIABLE, Size, TABLE_FILE, TOOL_VARIABLE};
use dimetric_toolchain::{Cartridge, Player, Program, Toolchain, has_display, write_atomically};

use crate::iwram::Iwram;
use crate::terminal;

#[derive(clap::Args, Default)]
pub struct Game {
    /// Which program, if the project has several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Turn on debug assertions and overflow checks in the game's own code, and watch the stack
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

/// The project that holds the current folder.
pub fn project_here() -> Result<PathBuf> {
    let here = std::env::current_dir().context("cannot find the current folder")?;
    let mut folders = here.ancestors();
    let Some(project) = folders.find(|folder| folder.join("Cargo.toml").is_file()) else {
        bail!(
            "{}: there is no Cargo.toml here or in a folder above\n  \
             help: start a game with `dimetric new NAME`, then `cd NAME`",
            here.display()
        );
    };
    Ok(project.into())
}

/// The compiler for a project, whose build script can have this tool bake its maps.
pub fn toolchain(project: &Path) -> Result<Toolchain> {
    let mut toolchain = Toolchain::find(project)?;
    toolchain.set_variable(TOOL_VARIABLE, std::env::current_exe()?);
    Ok(toolchain)
}

/// Compiles a project, showing each map as it is baked.
pub fn compile(project: &Path, game: &Game) -> Result<Vec<Program>> {
    let bin = game.bin.iter().map(|name| format!("--bin={name}"));
    let arguments = bin.chain(debug_settings().filter(|_| game.debug));
    let log = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
    let mut toolchain = toolchain(project)?;
    toolchain.set_variable(PROGRESS_VARIABLE, log.path());
    let programs = terminal::following(log.as_file(), || toolchain.build(arguments))?;
    ensure!(
        !programs.is_empty(),
        "{}: the project has no program to build\n  help: a game starts in src/main.rs",
        project.display()
    );
    Ok(programs)
}

/// The files in which the builds of `programs` said what each map and sheet takes.
fn tables(programs: &[Program]) -> BTreeSet<PathBuf> {
    let folders = programs.iter().filter_map(|it| it.out_folder.as_ref());
    folders
        .map(|it| it.join(TABLE_FILE))
        .filter(|it| it.is_file())
        .collect()
}

/// A program's ROM, unless it overflows IWRAM or the cartridge that its build names.
fn cartridge(program: &Program) -> Result<Cartridge> {
    let elf = &program.elf;
    let linked = fs::read(elf).with_context(|| format!("cannot read {}", elf.display()))?;
    let cartridge = Cartridge::new(&linked, &program.name)?;
    terminal::note(Iwram::of(&linked)?.room(&program.name)?);

    let named = (program.out_folder.as_ref()).and_then(|folder| {
        fs::read_to_string(folder.join(CARTRIDGE_FILE))
            .ok()?
            .parse()
            .ok()
    });
    if let Some(size) = named {
        ensure!(
            cartridge.used() <= size,
            "{} takes {} more than its cartridge of {} holds\n  help: raise `program_kb` in \
             build.rs by that much, and the maps will make room",
            program.name,
            Size(cartridge.used() - size),
            Size(size)
        );
    }
    Ok(cartridge)
}

/// Prints what each of a project's maps and sheets takes, and what its ROMs do.
pub fn check(project: &Path) -> Result<()> {
    let programs = compile(project, &Game::default())?;
    for table in tables(&programs) {
        terminal::result(fs::read_to_string(table)?);
    }
    for program in &programs {
        let used = Size(cartridge(program)?.used());
        terminal::result(format_args!(
            "As it is linked, {} takes {used}.",
            program.name
        ));
    }
    Ok(())
}

/// Builds the project that holds the current folder, and returns its ROMs.
pub fn build(game: &Game) -> Result<Vec<PathBuf>> {
    let (project, here, start) = (project_here()?, std::env::current_dir()?, SystemTime::now());
    let programs = compile(&project, game)?;
    // A build that changed only code has nothing new to say of the maps.
    for table in tables(&programs) {
        if fs::metadata(&table)?.modified()? >= start {
            terminal::note(fs::read_to_string(table)?);
        }
    }
    let mut roms = Vec::new();
    for program in programs {
        let image = cartridge(&program)?.into_bytes();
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
