//! One run of a [`Build`]: bake everything, fit it to the cartridge, and write it.

use super::budget::{Budget, Price};
use super::cache::Cache;
use super::names;
use super::plan::{Build, Job, Kind};
use crate::baked::report;
use crate::files::Files;
use crate::output::write_file;
use crate::progress::Stage;
use crate::report::{CARTRIDGE, Size};
use crate::turn::{Turn, TurnChoice};
use crate::{BakedMap, BakedSheet, Error, Options, Result, bake_sheet, import};
use indexmap::{IndexMap, IndexSet};
use std::path::{Path, PathBuf};

/// Room for a game's code, sound and other pictures, unless its build says otherwise.
const DEFAULT_PROGRAM: usize = 512 << 10;

const SLOW_BAKE: &str = "baking was slow, because the baker is not optimised and no `dimetric` tool of \
    the same version baked for it. Put that tool on PATH, or set `opt-level = 2` under \
    `[profile.dev.package.dimetric-bake]` and the same for `release`, in Cargo.toml";

/// What a run has to tell.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The files and folders on which it depends.
    pub inputs: IndexSet<PathBuf>,
    /// What the author should hear of.
    pub warnings: IndexSet<String>,
    /// Each fault.
    pub errors: Vec<String>,
    /// What each map and sheet takes; empty if any could not be baked.
    pub table: String,
    /// Rust source with a constant for each name in them.
    pub names: String,
    /// The source of each map that was not in the cache.
    pub baked: Vec<PathBuf>,
    /// The name of each file that it put in its folder.
    pub written: Vec<String>,
}

impl Outcome {
    /// The instructions for Cargo.
    pub fn instructions(&self) -> Vec<String> {
        let lines = |kind: &str, text: &String| {
            Vec::from_iter(text.lines().map(|line| format!("cargo::{kind}={line}")))
        };
        let watch = |path: &PathBuf| format!("cargo::rerun-if-changed={}", path.display());
        (self.inputs.iter().map(watch))
            .chain(self.warnings.iter().flat_map(|it| lines("warning", it)))
            .chain(self.errors.iter().flat_map(|it| lines("error", it)))
            .collect()
    }
}

/// Hears which map is being baked, and how far that has come.
pub type Progress<'a> = &'a (dyn Fn(&Path, Stage) + Sync);

/// Bakes everything into `folder`, keeping maps for the next time in `cache`.
pub fn run_build(build: &Build, folder: &Path, cache: &Path, progress: Progress) -> Outcome {
    let mut run = Run {
        cache: Cache::new(cache),
        progress,
        maps: Vec::new(),
        sheets: Vec::new(),
        taken: IndexMap::new(),
        outcome: Outcome::default(),
    };
    run.note(build.check());
    for job in &build.jobs {
        run.add(job, &build.jobs);
    }
    if run.outcome.errors.is_empty() {
        let fitted = run.fit(build);
        run.note(fitted);
    }
    run.write(folder);
    if run.outcome.errors.is_empty() {
        run.cache.prune();
    }
    if run.cache.was_slow {
        run.outcome.warnings.insert(SLOW_BAKE.into());
    }
    Outcome {
        baked: run.cache.baked,
        ..run.outcome
    }
}

/// A map of the build.
struct Map {
    name: String,
    source: PathBuf,
    options: Options,
    baked: BakedMap,
    /// What its author asked for, and the turn that that gave.
    choice: Option<TurnChoice>,
    wanted: Turn,
    /// For a white model: the map whose steps it keeps to.
    leader: Option<usize>,
}

impl Map {
    fn price(&self) -> Price<'_> {
        Price::new(&self.name, &self.baked, self.choice, self.leader)
    }
}

struct Run<'a> {
    cache: Cache<'a>,
    progress: Progress<'a>,
    maps: Vec<Map>,
    sheets: Vec<(String, BakedSheet)>,
    /// The source of each name, for maps and for sheets.
    taken: IndexMap<(String, bool), PathBuf>,
    outcome: Outcome,
}

impl Run<'_> {
    fn note(&mut self, result: Result<()>) {
        self.outcome
            .errors
            .extend(result.err().map(|it| it.to_string()));
    }

    fn bake(&mut self, source: &Path, options: &Options) -> Result<BakedMap> {
        let progress = self.progress;
        let baked = self
            .cache
            .bake(source, options, &|stage| progress(source, stage));
        self.outcome.inputs.extend(self.cache.inputs.drain(..));
        baked
    }

    /// `listed` are all of the build's own jobs.
    fn add(&mut self, job: &Job, listed: &[Job]) {
        self.outcome.inputs.insert(job.source.clone());
        let added = match &job.kind {
            Kind::Map(options) => self.add_map(job, options),
            Kind::Sheet => self.add_sheet(job),
            Kind::Folder => self.add_folder(&job.source, listed),
        };
        self.note(added);
    }

    fn add_sheet(&mut self, job: &Job) -> Result<()> {
        self.claim(job)?;
        let sheet = bake_sheet(&job.source)?;
        self.outcome.inputs.extend(sheet.inputs().iter().cloned());
        let warn = |warning| format!("{}: {warning}", job.source.display());
        (self.outcome.warnings).extend(sheet.warnings().iter().map(warn));
        self.sheets.push((job.name.clone(), sheet));
        Ok(())
    }

    fn claim(&mut self, job: &Job) -> Result<()> {
        let key = (job.name.clone(), matches!(job.kind, Kind::Sheet));
        match self.taken.insert(key, job.source.clone()) {
            Some(other) => {
                let cause = format!("the name `{}` is taken by {}", job.name, other.display());
                Err(Error::new(&job.source, cause))
            }
            None => Ok(()),
        }
    }

    fn add_map(&mut self, job: &Job, options: &Options) -> Result<()> {
        self.claim(job)?;
        let follows = options.white && options.turn.steps.is_none();
        let leader = (self.maps.iter()).rposition(|map| follows && map.source == job.source);
        let mut options = options.clone();
        if let Some(leader) = leader {
            options = options.turn_steps(self.maps[leader].wanted.steps);
        }
        let baked = self.bake(&job.source, &options)?;
        let warn = |warning| format!("{}: {warning}", job.source.display());
        self.outcome
            .warnings
            .extend(baked.warnings().iter().map(warn));
        self.maps.push(Map {
            name: job.name.clone(),
            source: job.source.clone(),
            options,
            choice: baked.notes.turn,
            wanted: report(&baked).turn(),
            baked,
            leader,
        });
        Ok(())
    }

    /// Adds the maps in `folder`, but for those that are `listed` under the same name.
    fn add_folder(&mut self, folder: &Path, listed: &[Job]) -> Result<()> {
        let sources = maps_in(folder)?;
        let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
        // A file that another map reads, such as its heights or a model of a prop, is no map itself.
        let read = sources
            .iter()
            .map(|it| self.cache.inputs_of(it, &Options::default()));
        let parts = IndexSet::<_>::from_iter(
            read.flat_map(|it| it.into_iter().skip(1))
                .map(|it| real(&it)),
        );
        for source in sources
            .iter()
            .filter(|source| !parts.contains(&real(source)))
        {
            let job = Job::new(source, None, Kind::Map(Options::default()));
            let is_same =
                |other: &Job| other.name == job.name && real(&other.source) == real(source);
            if !listed.iter().any(is_same) {
                self.add(&job, listed);
            }
        }
        Ok(())
    }

    /// Lowers turns until everything fits, and says what it did.
    fn fit(&mut self, build: &Build) -> Result<()> {
        let budget = Budget {
            cartridge: build.cartridge.unwrap_or(CARTRIDGE),
            program: build.program.unwrap_or(DEFAULT_PROGRAM),
        };
        let sheets: usize = self.sheets.iter().map(|it| it.1.bytes().len()).sum();
        // Each round goes by what the last really took, since an estimate can fall short.
        while self.lower(budget, sheets)? {}

        let prices = Vec::from_iter(self.maps.iter().map(Map::price));
        for (map, price) in self.maps.iter().zip(&prices) {
            if price.turn() != map.wanted && map.leader.is_none() {
                self.outcome.warnings.insert(format!(
                    "{}: {}, to fit a cartridge of {}",
                    map.source.display(),
                    price.turn().shortfall(map.wanted),
                    Size(budget.cartridge)
                ));
            }
        }
        if !budget.holds(prices.iter().map(Price::bytes).sum::<usize>() + sheets) {
            let shortfall = budget.shortfall(&prices, sheets);
            // A build that names no cartridge may be for several ROMs, each with some of the maps.
            match build.cartridge {
                Some(_) => self.outcome.errors.push(shortfall),
                None => _ = self.outcome.warnings.insert(shortfall),
            }
        }
        let sheets = self
            .sheets
            .iter()
            .map(|(name, it)| (&**name, it.bytes().len()));
        self.outcome.table = budget.table(&prices, &Vec::from_iter(sheets));
        Ok(())
    }

    /// Bakes again the maps whose turns must give way. Returns whether there were any.
    fn lower(&mut self, budget: Budget, sheets: usize) -> Result<bool> {
        let prices = Vec::from_iter(self.maps.iter().map(Map::price));
        let before = Vec::from_iter(prices.iter().map(Price::turn));
        let turns = budget.fit(&prices, sheets);
        for number in 0..turns.len() {
            let map = &self.maps[number];
            let Turn { steps, quality } = turns[number];
            if turns[number] != before[number] {
                let options = map.options.clone().turn_steps(steps).turn_quality(quality);
                self.maps[number].baked = self.bake(&map.source.clone(), &options)?;
            }
        }
        Ok(turns != before)
    }

    fn write(&mut self, folder: &Path) {
        let maps = (self.maps.iter()).map(|map| (format!("{}.dmap", map.name), map.baked.bytes()));
        let sheets = (self.sheets.iter()).map(|(name, it)| (format!("{name}.dsheet"), it.bytes()));
        for (name, bytes) in maps.chain(sheets) {
            match write_file(folder.join(&name), bytes) {
                Ok(()) => self.outcome.written.push(name),
                Err(fault) => self.outcome.errors.push(fault.to_string()),
            }
        }

        let maps = self.maps.iter().map(|map| (&*map.name, map.baked.map()));
        let sheets = self.sheets.iter().map(|(name, it)| (&**name, it.bytes()));
        self.outcome.names = names::source(&Vec::from_iter(maps), &Vec::from_iter(sheets));
    }
}

/// The files in a folder whose extensions are those of maps, in the order of their names.
fn maps_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries =
        entries.map_err(|cause| Error::new(folder, format!("cannot list it: {cause}")))?;
    // Editors and file managers leave hidden files about.
    let shown = entries
        .iter()
        .filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
    let is_map = |path: &PathBuf| import::is_map(path) || Files::extension(path) == "dmap";
    let mut paths = Vec::from_iter(
        shown
            .map(|it| it.path())
            .filter(|it| is_map(it) && !it.is_dir() && !import::is_overrides(it)),
    );
    paths.sort();
    if paths.is_empty() {
        let error = Error::new(folder, "there is no map in this folder");
        return Err(error.with_help("folders within it are not searched"));
    }
    Ok(paths)
}
