//! `dimetric check`: what a map, a folder of maps or a whole game takes of the console.

pub mod reach;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use dimetric_bake::Build;
use dimetric_bake::internal::{digest, report, run_build};
use dimetric_toolchain::cache_folder;

use crate::source::{Flags, Source};
use crate::{game, terminal};

#[derive(clap::Args)]
pub struct Check {
    /// A map, a folder of maps, or a game's folder [default: the game in this folder]
    #[arg(value_name = "MAP_OR_DIR")]
    path: Option<PathBuf>,
    /// For a folder of maps: the cartridge that they must fit [default: 32]
    #[arg(long, value_name = "MB")]
    cartridge_mb: Option<u32>,
    #[command(flatten)]
    flags: Flags,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let path = self.path.map_or_else(game::project_here, Ok)?;
        let (shown, is_game) = (
            path.display().to_string(),
            path.join("Cargo.toml").is_file(),
        );
        ensure!(
            self.cartridge_mb.is_none() || path.is_dir() && !is_game,
            "{shown}: --cartridge-mb is for a folder of maps; a game names its own in build.rs"
        );
        if !path.is_dir() {
            let source = Source {
                map: path,
                flags: self.flags,
            };
            let (baked, _) = source.bake_as_it_is()?;
            source.warn(dimetric_bake::internal::advice(&baked));
            source.warn(reach::warning(baked.map())?.as_slice());
            let report = report(&baked);
            terminal::result(format_args!("{shown}: {report}"));
            return Ok(());
        }
        ensure!(
            self.flags == Flags::default(),
            "{shown}: options for baking are for a single map, and this is a folder"
        );
        match is_game {
            true => game::check(&path),
            false => check_folder(&path, self.cartridge_mb.unwrap_or(32)),
        }
    }
}

fn check_folder(folder: &Path, megabytes: u32) -> Result<()> {
    let build = Build::new().cartridge_mb(megabytes).maps(folder);
    let out = tempfile::tempdir().context("cannot make a temporary folder")?;
    let name = digest(std::path::absolute(folder)?);
    let cache = cache_folder()?.join(format!("checked/{name:016x}"));
    let outcome = terminal::with_stages("Baking", |show| {
        let progress = |source: &Path, stage| show(format!("{}: {stage}", source.display()));
        run_build(&build, out.path(), &cache, &progress)
    });
    for warning in &outcome.warnings {
        terminal::note(format_args!("warning: {warning}"));
    }
    if !outcome.table.is_empty() {
        terminal::result(&outcome.table);
    }
    if !outcome.errors.is_empty() {
        bail!("{}", outcome.errors.join("\nerror: "));
    }
    Ok(())
}
