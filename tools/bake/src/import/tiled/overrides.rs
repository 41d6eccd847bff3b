//! The file beside a map that corrects what is guessed about it, so that neither the map nor a
//! bought tileset has to change. docs/tiled.md lists its keys.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::hints::Kind;
use super::tilesets::Tile;
use crate::Result;
use crate::files::{Files, Text};
use crate::import::schema::{Material, Name, PropKinds, Walk};
use crate::import::values::{Compass, Real, Whole};

/// What follows the stem of a map's name in the name of its overrides.
const SUFFIX: &str = "overrides.toml";
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Where a map's overrides are, if it has any.
pub fn overrides_of(map: &Path) -> PathBuf {
    let name = map.with_extension(SUFFIX);
    Files::resolve(map, &name.file_name().unwrap_or_default().to_string_lossy())
}

/// Whether a file has the name of a map's overrides, and so is no scene.
pub fn is_overrides(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    name.strip_suffix(SUFFIX)
        .is_some_and(|stem| stem.ends_with('.'))
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Rules {
    pub tile: Vec<Spanned<TileRule>>,
    layer: Vec<Spanned<LayerRule>>,
    pub materials: BTreeMap<String, Spanned<Material>>,
    pub props: PropKinds,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a tile's number in its tileset, or a list of them"
)]
enum Ids {
    One(u32),
    Many(Vec<u32>),
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TileRule {
    tileset: Option<Name>,
    id: Option<Ids>,
    pub shape: Option<Kind>,
    pub up: Option<Compass>,
    pub height: Option<Real<0, 8192>>,
    pub blocked: Option<bool>,
    pub water: Option<bool>,
    /// A kind of prop or a model's file, as in a scene.
    pub prop: Option<Name>,
    pub turn: Option<Whole<-3, 3>>,
    pub scale: Option<Real<0, 1024>>,
    pub walk: Option<Walk>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LayerRule {
    name: Option<Name>,
    pub level: Option<Real<-64, 64>>,
    pub z: Option<Real<-8192, 8192>>,
    pub visible: Option<bool>,
    pub collision: Option<bool>,
    pub blocked: Option<bool>,
    pub water: Option<bool>,
}

pub(super) struct Overrides {
    pub text: Text,
    pub rules: Rules,
    /// The rule for a tile, by its tileset and its number. Either is missing in a rule for all.
    tiles: HashMap<(Option<String>, Option<u32>), usize>,
    layers: HashMap<String, usize>,
    nothing: (TileRule, LayerRule),
}

impl TileRule {
    fn ids(&self) -> Vec<Option<u32>> {
        match &self.id {
            None => vec![None],
            Some(Ids::One(id)) => vec![Some(*id)],
            Some(Ids::Many(ids)) => ids.iter().copied().map(Some).collect(),
        }
    }

    fn fault(&self) -> Option<&'static str> {
        let for_prop = self.turn.is_some() || self.scale.is_some() || self.walk.is_some();
        let for_picture = self.shape.is_some() || self.up.is_some() || self.height.is_some();
        match self.prop {
            _ if self.tileset.is_none() && self.id.is_none() => {
                Some("a `[[tile]]` needs a `tileset`, an `id` or both")
            }
            None if for_prop => Some("`turn`, `scale` and `walk` are for a tile that has a `prop`"),
            Some(_) if for_picture || self.blocked.or(self.water).is_some() => Some(
                "a `prop` replaces the tile, so it takes no `shape`, `up`, `height`, `blocked` or `water`",
            ),
            _ => None,
        }
    }
}

impl Overrides {
    /// Those of a map; none if it has no such file.
    pub fn read(files: &mut Files, map: &Path) -> Result<Self> {
        let path = overrides_of(map);
        Files::refuse_over(&path, MAX_FILE_BYTES)?;
        let text = if path.exists() {
            files.text(&path)?
        } else {
            Text::new(path, "")
        };
        let rules: Rules = text.toml()?;
        let (mut tiles, mut layers) = (HashMap::new(), HashMap::new());
        for (index, rule) in rules.tile.iter().enumerate() {
            let (span, rule) = (rule.span(), rule.get_ref());
            let set = rule.tileset.as_ref().map(|it| it.get_ref().clone());
            let again = |id| {
                tiles
                    .insert((set.clone(), id), index)
                    .is_some_and(|it| it != index)
            };
            let again = rule
                .ids()
                .into_iter()
                .any(again)
                .then_some("an earlier `[[tile]]` is for the same tile");
            if let Some(cause) = rule.fault().or(again) {
                return Err(text.error(span, cause));
            }
        }
        for (index, rule) in rules.layer.iter().enumerate() {
            let Some(name) = &rule.get_ref().name else {
                return Err(text.error(rule.span(), "missing key `name`"));
            };
            if layers.insert(name.get_ref().clone(), index).is_some() {
                return Err(text.error(name.span(), "an earlier `[[layer]]` has this name"));
            }
        }
        Ok(Self {
            text,
            rules,
            tiles,
            layers,
            nothing: Default::default(),
        })
    }

    pub fn layer(&self, name: &str) -> &LayerRule {
        let found = self
            .layers
            .get(name)
            .map(|&it| self.rules.layer[it].get_ref());
        found.unwrap_or(&self.nothing.1)
    }

    fn find(&self, tile: &Tile) -> Option<usize> {
        if self.tiles.is_empty() {
            return None;
        }
        let (set, id) = (Some(tile.tileset().name().to_owned()), Some(tile.id));
        [(set.clone(), id), (None, id), (set, None)]
            .iter()
            .find_map(|it| self.tiles.get(it))
            .copied()
    }

    pub fn tile(&self, tile: &Tile) -> &TileRule {
        self.find(tile)
            .map_or(&self.nothing.0, |it| self.rules.tile[it].get_ref())
    }

    /// The number of the rule that puts a prop in a tile's place.
    pub fn replacement(&self, tile: &Tile) -> Option<usize> {
        self.find(tile)
            .filter(|&it| self.rules.tile[it].get_ref().prop.is_some())
    }

    /// Refuses a rule for a tileset or a layer that the map lacks, and notes one that no tile needs.
    pub fn check_use<'t>(
        &self,
        tilesets: &[&str],
        layers: &[&str],
        drawn: impl Iterator<Item = &'t Tile<'t>>,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let known =
            |what: &str, name: &Name, names: &[&str]| match names.contains(&&**name.get_ref()) {
                true => Ok(()),
                false => {
                    let cause = format!("the map has no {what} `{}`", name.get_ref());
                    Err(self
                        .text
                        .error(name.span(), cause)
                        .suggesting(name.get_ref(), names.iter().copied()))
                }
            };
        for name in self
            .rules
            .layer
            .iter()
            .filter_map(|it| it.get_ref().name.as_ref())
        {
            known("layer", name, layers)?;
        }
        let used: HashSet<usize> = drawn.filter_map(|it| self.find(it)).collect();
        let mut unused = Vec::new();
        for (index, rule) in self.rules.tile.iter().enumerate() {
            match &rule.get_ref().tileset {
                Some(name) => known("tileset", name, tilesets)?,
                None if tilesets.len() > 1 => {
                    let error = self.text.error(
                        rule.span(),
                        "the map has several tilesets, so this needs a `tileset`",
                    );
                    return Err(
                        error.with_help(format!("the choices are `{}`", tilesets.join("`, `")))
                    );
                }
                None => {}
            }
            unused.extend((!used.contains(&index)).then(|| rule.span().start));
        }
        if let [first, ..] = *unused {
            let line = self.text.content[..first].matches('\n').count() + 1;
            let (path, count) = (self.text.path.display(), unused.len());
            notes.push(format!(
                "{path} has rules for tiles that the map does not draw ({count}), as on line {line}"
            ));
        }
        Ok(())
    }
}
