//! `dimetric check` and `dimetric preview` on a sprite sheet.

mod contents;
mod gallery;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, ValueEnum};
use dimetric_bake::BakedSheet;
use dimetric_bake::internal::import::Files;
use dimetric_bake::internal::preview::write_png;
use dimetric_bake::internal::{bake_sheet_with, is_sheet, write_file};

use crate::output::{announce, has_extension, protect};
use crate::{terminal, watch};
use contents::Contents;

/// The arguments of a command that takes either a map or a sheet.
#[derive(Args)]
pub struct Either<T: Args> {
    #[command(flatten)]
    pub for_map: T,
    /// What the file is, if that is guessed wrongly; a grey, opaque image is taken for a height map
    #[arg(long = "as", value_name = "KIND", ignore_case = true)]
    kind: Option<Kind>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Map,
    Sheet,
}

impl<T: Args> Either<T> {
    /// The sheet that the argument `id` names, unless it names a map.
    pub fn sheet<'a>(&self, arguments: &'a ArgMatches, id: &str) -> Option<&'a Path> {
        let path: &PathBuf = arguments.get_one(id)?;
        let is_one = (self.kind).map_or_else(|| is_sheet(path), |kind| kind == Kind::Sheet);
        is_one.then_some(path)
    }
}

/// Refuses the options of `command` that are for maps.
pub fn refuse_map_options(path: &Path, command: &clap::Command, given: &ArgMatches) -> Result<()> {
    for option in command.get_arguments() {
        let id = option.get_id().as_str();
        if let Some(name) = option.get_long()
            && !["kind", "output", "watch", "help"].contains(&id)
            && given.value_source(id) == Some(ValueSource::CommandLine)
        {
            bail!(
                "{}: --{name} is for a map, and this is a sprite sheet",
                path.display()
            );
        }
    }
    Ok(())
}

pub fn check(path: &Path) -> Result<()> {
    let sheet = bake(path, &mut Files::default())?;
    terminal::result(format_args!("{}: {}", path.display(), Contents::of(&sheet)));
    Ok(())
}

pub fn preview(path: &Path, arguments: &ArgMatches) -> Result<()> {
    let output: &PathBuf = arguments.get_one("output").expect("it is required");
    ensure!(
        has_extension(output, "png") || has_extension(output, "gif"),
        "{}: a preview is a .png or a .gif",
        output.display()
    );
    if !arguments.get_flag("watch") {
        return draw(path, output, &mut Files::default());
    }
    terminal::note("Watching for changes; Ctrl-C stops");
    loop {
        let (start, mut files) = (SystemTime::now(), Files::default());
        if let Err(error) = draw(path, output, &mut files) {
            terminal::error(&error);
        }
        watch::wait_for_change(&[&[path.to_owned()], files.paths()].concat(), start);
    }
}

fn bake(path: &Path, files: &mut Files) -> Result<BakedSheet> {
    let label = format!("Baking {}", path.display());
    let sheet = terminal::with_progress(&label, || bake_sheet_with(path, files))?;
    for warning in sheet.warnings() {
        terminal::note(format_args!("warning: {}: {warning}", path.display()));
    }
    Ok(sheet)
}

fn draw(path: &Path, output: &Path, files: &mut Files) -> Result<()> {
    let sheet = bake(path, files)?;
    protect(sheet.inputs(), output)?;
    let contents = Contents::of(&sheet);
    match has_extension(output, "gif") {
        true => write_file(output, &gallery::playing(&contents)?)?,
        false => write_png(output, &gallery::every_step(&contents)?)?,
    }
    announce(output);
    Ok(())
}
