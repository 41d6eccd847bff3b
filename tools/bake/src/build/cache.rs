//! Keeps baked maps from one build to the next, so that an edit rebakes only what it touches.
//!
//! An entry is named by the baker, the source's path and the options. It holds the map, and a digest
//! of every file that was read for it; it is used only while those files are the same.

use super::helper::Request;
use crate::baked::{Notes, bake_scene_watched};
use crate::files::{Files, digest};
use crate::output::write_file;
use crate::progress::Progress;
use crate::{BakedMap, Options, Result, bake_map, import};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

const IS_OPTIMISED: bool = !matches!(env!("BAKER_OPT_LEVEL").as_bytes(), b"0");

#[derive(Deserialize, Serialize)]
struct Entry {
    /// One for each of the map's inputs.
    digests: Vec<u64>,
    /// That of the map's bytes, which are in a file of their own.
    map: u64,
    notes: Notes,
}

pub(super) struct Cache<'a> {
    folder: &'a Path,
    used: HashSet<PathBuf>,
    /// The source of each map that had to be baked.
    pub baked: Vec<PathBuf>,
    /// Every file that a map was made from, or that was asked for by one with a fault.
    pub inputs: Vec<PathBuf>,
    /// A map had to be baked by unoptimised code.
    pub was_slow: bool,
}

impl<'a> Cache<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self {
            folder,
            used: HashSet::new(),
            baked: Vec::new(),
            inputs: Vec::new(),
            was_slow: false,
        }
    }

    /// As [`bake_map`], and with the same bytes.
    pub fn bake(
        &mut self,
        source: &Path,
        options: &Options,
        progress: Progress,
    ) -> Result<BakedMap> {
        if Files::extension(source) == "dmap" {
            return bake_map(source, options);
        }
        let stem = self.stem(source, options);
        self.used.insert(stem.clone());
        let by_helper = || {
            let is_baked = !IS_OPTIMISED && Request::new(self.folder, source, options).send();
            let map = is_baked.then(|| fresh(&stem))??;
            self.baked.push(source.into());
            Some(map)
        };
        if let Some(map) = fresh(&stem).or_else(by_helper) {
            self.inputs.extend_from_slice(map.inputs());
            return Ok(map);
        }
        let map = self.bake_here(source, options, progress)?;
        self.was_slow = !IS_OPTIMISED;
        Ok(map)
    }

    /// Bakes in this process, and keeps the result.
    pub fn bake_here(
        &mut self,
        source: &Path,
        options: &Options,
        progress: Progress,
    ) -> Result<BakedMap> {
        let stem = self.stem(source, options);
        let mut files = Files::default();
        let scene = import::load_with(source, options, &mut files);
        self.inputs.extend_from_slice(files.paths());
        let map = bake_scene_watched(&scene?, options, progress)?;
        self.baked.push(source.into());
        // A texture that is missing now may turn up in any of several places.
        let Some(digests) = files.digests().iter().copied().collect() else {
            return Ok(map);
        };
        let entry = Entry {
            digests,
            map: digest(map.bytes()),
            notes: map.notes.clone(),
        };
        // A cache that cannot be written costs only time.
        if let Ok(entry) = serde_json::to_vec(&entry) {
            let _ = write_file(stem.with_extension("dmap"), map.bytes())
                .and_then(|()| write_file(stem.with_extension("json"), &entry));
        }
        Ok(map)
    }

    /// The files that baking `source` reads, as far as it gets, without baking it.
    pub fn inputs_of(&self, source: &Path, options: &Options) -> Vec<PathBuf> {
        if let Some(map) = fresh(&self.stem(source, options)) {
            return map.inputs().to_vec();
        }
        let mut files = Files::default();
        // A fault is reported when the map is baked.
        let _ = import::load_with(source, options, &mut files);
        files.paths().to_vec()
    }

    /// The path of an entry's two files, without their extensions.
    fn stem(&self, source: &Path, options: &Options) -> PathBuf {
        let baker = (env!("CARGO_PKG_VERSION"), env!("BAKER_FINGERPRINT"));
        // A file that was not there is not among an entry's inputs.
        let overridden = crate::import::overrides_of(source).exists();
        let name = digest((baker, source, options, overridden));
        self.folder.join(format!("{name:016x}"))
    }

    /// Deletes the entries that this build has not asked for.
    pub fn prune(&self) {
        for entry in fs::read_dir(self.folder).into_iter().flatten().flatten() {
            let path = entry.path();
            let is_entry = matches!(&*Files::extension(&path), "json" | "dmap");
            if is_entry && !self.used.contains(&path.with_extension("")) {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// A cached map, unless it is missing, damaged or out of date.
fn fresh(stem: &Path) -> Option<BakedMap> {
    let entry: Entry = serde_json::from_slice(&fs::read(stem.with_extension("json")).ok()?).ok()?;
    let mut map = BakedMap::open(stem.with_extension("dmap")).ok()?;
    map.notes = entry.notes;
    let now = |input: &PathBuf| fs::read(input).ok().as_ref().map(digest);
    let is_fresh = map
        .inputs()
        .iter()
        .map(now)
        .eq(entry.digests.into_iter().map(Some));
    (is_fresh && digest(map.bytes()) == entry.map).then_some(map)
}
