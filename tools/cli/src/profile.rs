//! `dimetric profile`. The profiler links mGBA's library, which the tool must run without, so it is a
//! program of its own, compiled on first use.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use dimetric_toolchain::{Toolchain, cache_folder, lock_folder};

use crate::game::{self, Game};
use crate::{carried, terminal};

const STEPS: &str = concat!(
    "Steps:\n",
    include_str!("../../emulator/src/bin/profile/steps.txt")
);

#[derive(clap::Args)]
#[command(after_help = STEPS)]
pub struct Profile {
    #[command(flatten)]
    game: Game,
    /// What to press and what to show, in order
    #[arg(value_name = "STEP")]
    steps: Vec<String>,
}

impl Profile {
    pub fn run(&self) -> Result<()> {
        let programs = game::compile(&game::project_here()?, &self.game)?;
        let [program] = &programs[..] else {
            bail!("the project has several ROMs; choose one with --bin NAME");
        };
        let mut profiler = Command::new(profiler()?);
        let status = profiler.arg(&program.elf).args(&self.steps).status();
        ensure!(
            status.context("cannot run the profiler")?.success(),
            "the profile was not finished"
        );
        Ok(())
    }
}

/// The profiler's executable. Cargo compiles it only if it is missing or out of date.
fn profiler() -> Result<PathBuf> {
    let folder = cache_folder()?.join("profiler");
    let _lock = lock_folder(&folder)?;
    let (sources, target) = (folder.join("sources"), folder.join("target"));
    let program = target.join(format!("debug/profile{}", std::env::consts::EXE_SUFFIX));
    if !program.is_file() {
        terminal::note("Compiling the profiler. This takes a minute, the first time only.");
    }
    carried::unpack(&sources)?;
    let mut cargo = Toolchain::find(&sources)?.host_cargo("build");
    cargo.args(["--quiet", "--package=dimetric-emulator", "--target-dir"]);
    cargo.arg(&target);
    for setting in [
        "debug=false",
        "lto='off'",
        "package.dimetric-emulator.opt-level=2",
    ] {
        cargo.arg(format!("--config=profile.dev.{setting}"));
    }
    ensure!(
        cargo.status().context("cannot run cargo")?.success(),
        "the profiler could not be compiled; cargo's messages are above"
    );
    Ok(program)
}
