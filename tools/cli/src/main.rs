//! The `dimetric` tool: turns maps into pictures, blobs and ROMs, and starts and builds games.

mod carried;
mod check;
mod clippy;
mod game;
mod iwram;
mod maps;
mod new;
mod output;
mod preview;
mod profile;
mod sheet;
mod source;
mod terminal;
mod turntable;
mod viewer;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use dimetric_bake::internal::{HELPER_COMMAND, bake_for_build};

use sheet::Either;
use source::Source;

/// Turns isometric maps into Game Boy Advance ROMs, and starts games of your own
#[derive(Parser)]
#[command(name = "dimetric", version)]
enum Command {
    /// Check a map, a sprite sheet, a folder of maps or a game, and show what it takes of the console
    Check(Either<check::Check>),
    /// Draw the whole map as the console shows it, or every animation and facing of a sprite sheet
    Preview(Either<preview::Preview>),
    /// Write the blob that the engine reads
    Bake {
        #[command(flatten)]
        source: Source,
        /// The file to write
        #[arg(short, long, value_name = "OUT.dmap")]
        output: PathBuf,
    },
    /// Make a ROM in which to walk and turn the map
    Rom {
        #[command(flatten)]
        source: Source,
        /// The file to write
        #[arg(short, long, value_name = "OUT.gba")]
        output: PathBuf,
    },
    /// Write the map as OBJ, MTL and a texture atlas, for Blender
    Export {
        #[command(flatten)]
        source: Source,
        /// The model; the other two files go beside it
        #[arg(short, long, value_name = "OUT.obj")]
        output: PathBuf,
    },
    /// Take a height map from your own dump of Final Fantasy Tactics Advance
    ImportFfta {
        /// The American or the European release
        rom: PathBuf,
        /// Which map, from 0 to 161
        #[arg(long, value_name = "N")]
        map: usize,
        /// The file to write
        #[arg(short, long, value_name = "OUT.csv")]
        output: PathBuf,
    },
    /// Start a game in a new folder
    New {
        /// A new or empty folder; the game is named after it
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Depend on this checkout or git URL, instead of keeping a copy of the engine
        #[arg(long, value_name = "PATH_OR_URL")]
        engine: Option<String>,
        /// The game to start from
        #[arg(long, value_enum, default_value_t, ignore_case = true)]
        template: new::Template,
    },
    /// Build the game in this folder into target/roms/NAME.gba
    Build(game::Game),
    /// Build the game in this folder, and open it in mGBA
    Run(game::Game),
    /// Lint the game as it is built for the console
    Clippy(clippy::Clippy),
    /// Run the game with scripted keys, and show where its cycles and memory go
    Profile(profile::Profile),
    /// Bake a map for a game's build script
    #[command(hide = true, name = HELPER_COMMAND)]
    BakeForBuild { request: String },
}

fn main() -> ExitCode {
    let succeeded = match Command::command().try_get_matches() {
        Ok(matches) => run(&matches).inspect_err(terminal::error).is_ok(),
        // Help and the version arrive here too.
        Err(usage) => {
            let _ = usage.print();
            !usage.use_stderr()
        }
    };
    ExitCode::from(u8::from(!succeeded))
}

fn run(matches: &ArgMatches) -> Result<()> {
    let (name, given) = matches.subcommand().expect("one is required");
    let for_sheet = |path| {
        let tool = Command::command();
        let command = tool.find_subcommand(name).expect("it was parsed");
        sheet::refuse_map_options(path, command, given).map(|()| path)
    };
    match Command::from_arg_matches(matches)? {
        Command::Check(check) => match check.sheet(given, "path") {
            Some(path) => sheet::check(for_sheet(path)?),
            None => check.for_map.run(),
        },
        Command::Preview(preview) => match preview.sheet(given, "map") {
            Some(path) => sheet::preview(for_sheet(path)?, given),
            None => preview.for_map.run(),
        },
        Command::Bake { source, output } => maps::bake(&source, &output),
        Command::Rom { source, output } => maps::rom(&source, &output),
        Command::Export { source, output } => maps::export(&source, &output),
        Command::ImportFfta { rom, map, output } => maps::import_ffta(rom, map, &output),
        Command::New {
            folder,
            engine,
            template,
        } => new::create(&folder, engine.as_deref(), template),
        Command::Build(game) => game::build(&game).map(drop),
        Command::Run(game) => game::run(&game),
        Command::Clippy(clippy) => clippy.run(),
        Command::Profile(profile) => profile.run(),
        Command::BakeForBuild { request } => {
            ensure!(bake_for_build(&request), "the map was not baked");
            Ok(())
        }
    }
}
