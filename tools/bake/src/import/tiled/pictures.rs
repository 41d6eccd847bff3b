//! Gathers the picture of every tile that a map draws, once for each flip and tint.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::animation;
use super::art::Art;
use super::collage::Stamp;
use super::hints::{self, Hints};
use super::layers::{Grid, Layers};
use super::tilesets::{self, Tilesets};
use super::tree::Document;
use crate::Result;
use crate::files::Files;
use crate::scene::Clock;

/// The most pixels that all of a map's tiles may draw, counting those that are drawn over.
const MAX_DRAWN_PIXELS: usize = 1 << 26;

/// Every picture that is drawn, and where.
pub(super) struct Pictures {
    pub arts: Vec<Art>,
    /// One for each picture.
    pub hints: Vec<Hints>,
    pub stamps: Vec<Stamp>,
    pub clock: Clock,
}

impl Pictures {
    pub fn read(
        file: &Document,
        files: &mut Files,
        grid: Grid,
        layers: &Layers,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let external = tilesets::read_external(file, files)?;
        let mut tilesets = Tilesets::new(file, &external)?;
        let used = layers.drawn.iter().flat_map(|layer| &layer.tiles);
        let (mut tiles, mut unknown) = (BTreeMap::new(), Vec::new());
        for global in used.map(|it| it.1).collect::<BTreeSet<u32>>() {
            match tilesets.tile(files, global)? {
                Some(tile) => drop(tiles.insert(global, tile)),
                None => unknown.push(global),
            }
        }
        if let [first, ..] = *unknown {
            notes.push(format!(
                "ignored tile numbers that no tileset has ({}, such as {first})",
                unknown.len()
            ));
        }
        if tiles
            .values()
            .any(|tile| tile.elements[0].child("objectgroup").is_some())
        {
            notes.push(
                "ignored the collision shapes of tiles; give such a tile `blocked`".to_owned(),
            );
        }
        let (clock, exact) = animation::clock(tiles.values());
        if !exact {
            notes.push(format!(
                "animations were fitted to one loop of {} phases",
                clock.phases
            ));
        }
        let mut found = Self {
            arts: Vec::new(),
            hints: Vec::new(),
            stamps: Vec::new(),
            clock,
        };
        let mut numbers = HashMap::new();
        let (mut made, mut drawn, mut remarks) = (0, 0, Vec::new());
        for (layer, source) in layers.drawn.iter().enumerate() {
            let tint = source.setting.tint;
            for &(at, global) in &source.tiles {
                let Some(tile) = tiles.get(&global) else {
                    continue;
                };
                let art = *numbers
                    .entry((global, tint.map(f64::to_bits)))
                    .or_insert(found.arts.len());
                if art == found.arts.len() {
                    found
                        .arts
                        .push(Art::new(tile, global, tint, grid, clock, &mut made)?);
                    found
                        .hints
                        .push(hints::read(tile, global, grid, &mut remarks)?);
                }
                drawn += found.arts[art].rect.area();
                found.stamps.push(Stamp { art, at, layer });
            }
            if drawn > MAX_DRAWN_PIXELS {
                let cause =
                    format!("a map's tiles may draw at most {MAX_DRAWN_PIXELS} pixels in all");
                return Err(file.error(source.element, cause));
            }
        }
        notes.extend(remarks.into_iter().collect::<BTreeSet<_>>());
        Ok(found)
    }
}
