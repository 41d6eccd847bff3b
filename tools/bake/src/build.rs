//! Baking from a game's `build.rs`.

use crate::output::write_file;
use crate::{Error, Options, Result, bake_map, bake_sheet};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Bakes a game's maps and sheets into `OUT_DIR`, where `include_map!` and `include_sheet!` find
/// them by their file names without the extension. Cargo bakes again when any source changes.
///
/// ```no_run
/// use dimetric_bake::{Build, Options};
///
/// Build::new()
///     .map("maps/yard.toml")
///     .map_as("yard-white", "maps/yard.toml", Options::default().white(true))
///     .sheet("gfx/kid.toml")
///     .run();
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is baked until `run` is called"]
pub struct Build {
    jobs: Vec<Job>,
}

#[derive(Clone, Debug)]
struct Job {
    source: PathBuf,
    name: String,
    /// How to bake a map; a sheet has none.
    options: Option<Options>,
}

impl Build {
    /// Nothing to bake yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a map: any file that [`bake_map`] takes.
    pub fn map(self, source: impl AsRef<Path>) -> Self {
        self.job(source.as_ref(), None, Some(Options::default()))
    }

    /// Adds a map under another name, with options. A white model turns in the same steps as the
    /// map added earlier from the same source, so that a game can swap them at any angle.
    pub fn map_as(self, name: &str, source: impl AsRef<Path>, options: Options) -> Self {
        self.job(source.as_ref(), Some(name), Some(options))
    }

    /// Adds a sprite sheet: any file that [`bake_sheet`] takes.
    pub fn sheet(self, source: impl AsRef<Path>) -> Self {
        self.job(source.as_ref(), None, None)
    }

    fn job(mut self, source: &Path, name: Option<&str>, options: Option<Options>) -> Self {
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();
        self.jobs.push(Job {
            source: source.into(),
            name: name.unwrap_or(&stem).into(),
            options,
        });
        self
    }

    /// Bakes everything. Each fault becomes an error of Cargo's, which fails the build.
    ///
    /// Outside a build script, where `OUT_DIR` is not set, it says so and exits with status 1.
    pub fn run(self) {
        let Some(folder) = std::env::var_os("OUT_DIR") else {
            eprintln!("error: OUT_DIR is not set: call `Build::run` from a build script");
            std::process::exit(1);
        };
        for line in run_build(&self, Path::new(&folder)) {
            println!("{line}");
        }
    }
}

/// Bakes everything into `folder`, and returns the instructions for Cargo.
pub fn run_build(build: &Build, folder: &Path) -> Vec<String> {
    let mut run = Run::default();
    for job in &build.jobs {
        run.watch(std::slice::from_ref(&job.source));
        if let Err(error) = run.bake(job, folder) {
            run.say("error", &error.to_string());
        }
    }
    run.lines
}

#[derive(Default)]
struct Run<'a> {
    lines: Vec<String>,
    /// The source of each file written.
    written: HashMap<String, &'a Path>,
    turn_steps: HashMap<&'a Path, u8>,
}

impl<'a> Run<'a> {
    fn say(&mut self, kind: &str, text: &str) {
        self.lines
            .extend(text.lines().map(|line| format!("cargo::{kind}={line}")));
    }

    fn watch(&mut self, paths: &[PathBuf]) {
        for path in paths {
            let line = format!("cargo::rerun-if-changed={}", path.display());
            if !self.lines.contains(&line) {
                self.lines.push(line);
            }
        }
    }

    fn bake(&mut self, job: &'a Job, folder: &Path) -> Result<()> {
        let kind = if job.options.is_some() {
            "dmap"
        } else {
            "dsheet"
        };
        let file = format!("{}.{kind}", job.name);
        if let Some(other) = self.written.insert(file.clone(), &job.source) {
            let cause = format!("the name `{}` is taken by {}", job.name, other.display());
            return Err(Error::new(&job.source, cause));
        }
        let Some(mut options) = job.options.clone() else {
            let sheet = bake_sheet(&job.source)?;
            self.watch(sheet.inputs());
            return write_file(folder.join(file), sheet.bytes());
        };
        let earlier = self.turn_steps.get(&*job.source).copied();
        options.turn.steps = options.turn.steps.or(earlier.filter(|_| options.white));
        let map = bake_map(&job.source, &options)?;
        self.turn_steps
            .insert(&job.source, map.map().header().turn_steps);
        self.watch(map.inputs());
        for warning in map.warnings() {
            let source = job.source.display();
            if !self
                .lines
                .iter()
                .any(|it| it.ends_with(&format!("{source}: {warning}")))
            {
                self.say("warning", &format!("{source}: {warning}"));
            }
        }
        write_file(folder.join(file), map.bytes())
    }
}
