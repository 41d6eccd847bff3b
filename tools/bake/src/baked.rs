//! A baked map: made from a source, or opened from a `.dmap` and verified.

use crate::blob::Blob;
use crate::files::Files;
use crate::import;
use crate::progress::Progress;
use crate::report::{CARTRIDGE, Report};
use crate::scene::Scene;
use crate::turn::TurnChoice;
use crate::{Error, Options, Place, Result, pack};
use dimetric::Map;
use dimetric::internal::format::Header;
use dimetric::internal::prelude::*;
use dimetric::map::MapError;
use serde::{Deserialize, Serialize};
use std::mem::offset_of;
use std::path::{Path, PathBuf};

/// The bytes of a `.dmap`, known to be sound.
///
/// ```no_run
/// use dimetric_bake::{Options, bake_map};
///
/// let baked = bake_map("maps/yard.toml", &Options::default())?;
/// for warning in baked.warnings() {
///     eprintln!("warning: {warning}");
/// }
/// assert!(baked.map().marker("start").is_ok());
/// # Ok::<(), dimetric_bake::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct BakedMap {
    blob: Blob,
    pub(crate) notes: Notes,
}

/// What is known of a map's making, besides its bytes.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Notes {
    budget: usize,
    /// What the options and the scene asked of the turn; `None` for a map that was only opened.
    pub turn: Option<TurnChoice>,
    warnings: Vec<String>,
    /// What `check` says, and a bake does not.
    pub advice: Vec<String>,
    inputs: Vec<PathBuf>,
}

/// Bakes a map from a CSV of heights, a TOML scene, a Tiled map, an OBJ or a MagicaVoxel model,
/// told by its extension. A `.dmap` is [opened](BakedMap::open) as it is, and takes no options.
pub fn bake_map(path: impl AsRef<Path>, options: &Options) -> Result<BakedMap> {
    let path = path.as_ref();
    if Files::extension(path) != "dmap" {
        return bake_scene(
            &import::load_with(path, options, &mut Files::default())?,
            options,
        );
    }
    let cause = if options.white {
        "a baked map has no geometry to make a white model from"
    } else if options.turn != TurnChoice::default() {
        "a baked map's turn cannot be changed"
    } else if options.interior {
        "a baked map has no walls to cut down"
    } else if options.cells_per_tile.is_some() {
        "a baked map has no tiles to give cells to"
    } else {
        return BakedMap::open(path);
    };
    Err(Error::new(path, cause).with_help("give the map's source"))
}

/// Bakes a scene that was imported or built in code.
pub fn bake_scene(scene: &Scene, options: &Options) -> Result<BakedMap> {
    bake_scene_watched(scene, options, &|_| {})
}

/// The same, telling `progress` how far it has come.
pub fn bake_scene_watched(
    scene: &Scene,
    options: &Options,
    progress: Progress,
) -> Result<BakedMap> {
    let indoors = (options.interior || scene.interior).then(|| {
        let mut scene = scene.clone();
        scene.make_interior();
        scene
    });
    let scene = indoors.as_ref().unwrap_or(scene);
    let mut warnings = scene.warnings.clone();
    Ok(BakedMap {
        blob: pack::pack(scene, options, progress, &mut warnings)?,
        notes: Notes {
            budget: pack::budget(scene),
            turn: Some(options.turn.or(scene.turn)),
            warnings,
            advice: scene.advice.clone(),
            inputs: scene.files.clone(),
        },
    })
}

impl BakedMap {
    /// Reads a `.dmap` and verifies its structure, its checksum and its heights.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let blob = Blob::copy_of(&Files::default().bytes(path)?);
        verify(blob.bytes()).map_err(|(offset, cause)| {
            let place = Place::Named(format!("byte {offset}"));
            Error::new(path, cause)
                .at(place)
                .with_help("bake the map again")
        })?;
        Ok(Self {
            blob,
            notes: Notes {
                budget: CARTRIDGE,
                turn: None,
                warnings: Vec::new(),
                advice: Vec::new(),
                inputs: vec![path.into()],
            },
        })
    }

    /// The `.dmap`, aligned for `Map::from_bytes`.
    pub fn bytes(&self) -> &[u8] {
        self.blob.bytes()
    }

    /// The map as the engine sees it.
    pub fn map(&self) -> Map<'_> {
        Map::from_bytes(self.bytes()).expect("it was baked or verified")
    }

    /// The same, kept until the program ends, as a stage on the host needs it.
    pub fn leak(self) -> Map<'static> {
        Map::from_bytes(self.blob.leak()).expect("it was baked or verified")
    }

    /// What the author should hear of, such as a reduced palette or a shortened turn.
    pub fn warnings(&self) -> &[String] {
        &self.notes.warnings
    }

    /// Every file that was read, the map's own first.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.notes.inputs
    }
}

/// What a map takes of the console.
pub fn report(baked: &BakedMap) -> Report {
    Report::new(baked.map(), baked.notes.budget)
}

/// The offset and the cause of the first fault.
fn verify(bytes: &[u8]) -> Result<(), (usize, String)> {
    let locate = |fault| match fault {
        MapError::Damaged { part, offset } => (offset, format!("damaged {part}")),
        MapError::Truncated { found, .. } => (found, fault.to_string()),
        MapError::Version(_) => (offset_of!(Header, version), fault.to_string()),
        _ => (0, fault.to_string()),
    };
    let map = Map::from_bytes(bytes).map_err(locate)?;
    let (header, length) = (map.header(), map.as_bytes().len());
    if bytes.len() > length {
        let cause = format!("the map ends here, but the file has {} bytes", bytes.len());
        return Err((length, cause));
    }
    let checksum = crc32fast::hash(&bytes[pack::UNCHECKED..]);
    if checksum != header.checksum {
        let cause = format!(
            "the file is damaged: its checksum should be {:08x} and is {checksum:08x}",
            header.checksum
        );
        return Err((offset_of!(Header, checksum), cause));
    }
    let terrain = map.terrain().map_err(locate)?;
    let offset = header.heights.offset as usize;
    (terrain.validate()).map_err(|fault| (offset, format!("damaged heights: {fault}")))
}

/// What may be a mistake in a map's source, though it is allowed.
pub fn advice(map: &BakedMap) -> &[String] {
    &map.notes.advice
}
