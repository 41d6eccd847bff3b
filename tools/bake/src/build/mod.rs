//! Baking from a game's `build.rs`.

mod budget;
mod cache;
mod helper;
mod names;
mod plan;
mod run;
mod stale;

pub use helper::{HELPER_COMMAND, TOOL_VARIABLE};
pub use plan::Build;
pub use run::{Outcome, run_build};
pub use stale::remove_stale;

use crate::output::write_file;
use crate::progress::Stage;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The file in `OUT_DIR` that has the table of what each map and sheet takes.
pub const TABLE_FILE: &str = "dimetric-table.txt";
/// The file there that has the cartridge's size in bytes, if the build named one; else it is empty.
pub const CARTRIDGE_FILE: &str = "dimetric-cartridge.txt";
/// The file there that `include_assets!` includes.
const NAMES_FILE: &str = "dimetric-assets.rs";
/// Cargo shows nothing that a build script prints, so progress is added to the file that this
/// variable names, for the tool that started Cargo to show.
pub const PROGRESS_VARIABLE: &str = "DIMETRIC_PROGRESS";
/// How long a map bakes before it gets another line of progress.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

impl Build {
    /// Bakes everything, and prints what each map and sheet takes. Each fault becomes an error of
    /// Cargo's, which fails the build. Cargo shows the rest only with `-vv`; `dimetric build` and
    /// `dimetric check` show it too.
    ///
    /// Outside a build script, where `OUT_DIR` is not set, it says so and exits with status 1.
    pub fn run(self) {
        let Some(folder) = std::env::var_os("OUT_DIR").map(PathBuf::from) else {
            eprintln!("error: OUT_DIR is not set: call `Build::run` from a build script");
            std::process::exit(1);
        };
        let last_line = Mutex::new(Instant::now());
        let progress = |source: &Path, stage| log_progress(source, stage, &last_line);
        let mut outcome = run_build(&self, &folder, &cache_folder(&folder), &progress);
        let cartridge = self.cartridge.map_or(String::new(), |it| it.to_string());
        for (name, text) in [
            (TABLE_FILE, &outcome.table),
            (CARTRIDGE_FILE, &cartridge),
            (NAMES_FILE, &outcome.names),
        ] {
            let fault = write_file(folder.join(name), text.as_bytes()).err();
            outcome.errors.extend(fault.map(|it| it.to_string()));
        }
        // A script may run several builds.
        static WRITTEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        if let (true, Ok(mut written)) = (outcome.errors.is_empty(), WRITTEN.lock()) {
            written.extend(outcome.written.iter().cloned());
            let fault = remove_stale(&folder, &written).err();
            outcome.errors.extend(fault.map(|it| it.to_string()));
        }
        println!("{}", outcome.table);
        for line in outcome.instructions() {
            println!("{line}");
        }
    }
}

/// The tool's side of [`HELPER_COMMAND`]. Returns whether the map was baked.
pub fn bake_for_build(request: &str) -> bool {
    helper::Request::read(request).is_some_and(|request| {
        let last_line = Mutex::new(Instant::now());
        let progress = |stage| log_progress(&request.source, stage, &last_line);
        let mut cache = cache::Cache::new(&request.cache);
        cache
            .bake_here(&request.source, &request.options(), &progress)
            .is_ok()
    })
}

/// A folder in Cargo's target folder, so that builds for the console and for tests share their maps.
fn cache_folder(out: &Path) -> PathBuf {
    // Cargo tags its target folder, and in that the folder of each target that is asked for by name.
    let is_tagged = |folder: &&Path| folder.join("CACHEDIR.TAG").is_file();
    let top = out.ancestors().take(6).filter(is_tagged).last();
    let package = std::env::var_os("CARGO_PKG_NAME").unwrap_or_default();
    top.unwrap_or(out).join("dimetric-cache").join(package)
}

fn log_progress(source: &Path, stage: Stage, last_line: &Mutex<Instant>) {
    let (Some(log), Ok(mut last_line)) = (std::env::var_os(PROGRESS_VARIABLE), last_line.lock())
    else {
        return;
    };
    let line = match stage {
        Stage::Terrain => format!("Baking {}\n", source.display()),
        _ if last_line.elapsed() < PROGRESS_INTERVAL => return,
        _ => format!("Baking {}: {stage}\n", source.display()),
    };
    *last_line = Instant::now();
    // A build goes on whether or not anyone is watching.
    let log = std::fs::File::options().append(true).open(log);
    let _ = log.and_then(|mut log| log.write_all(line.as_bytes()));
}
