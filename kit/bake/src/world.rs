//! The maps that `dimetric-bake` has baked: their list, and what is wrong with their doors and texts.

use crate::text;
use anyhow::{Context, Result};
use dimetric::Map;
use dimetric::map::{Properties, Value};
use dimetric::space::Cell;
use std::collections::BTreeSet;
use std::path::Path;

/// Each map's constant and words.
pub struct Maps(Vec<(String, Vec<u32>)>);

impl Maps {
    /// The folder may hold maps that the game no longer has, so the list is that of `include_assets!`.
    pub fn read(out: &Path) -> Result<Self> {
        let names = std::fs::read_to_string(out.join("dimetric-assets.rs"))
            .context("run `dimetric_bake::Build` first")?;
        let declared = names.lines().filter_map(|line| {
            line.strip_prefix("pub static ")?
                .strip_suffix(");")?
                .split_once(": ::dimetric::Map = ::dimetric::include_map!(")
        });
        let read = |(word, name): (&str, &str)| {
            let bytes = std::fs::read(out.join(text::unquoted(name)? + ".dmap"))?;
            Ok((word.to_owned(), bytemuck::pod_collect_to_vec(&bytes)))
        };
        declared.map(read).collect::<Result<_>>().map(Self)
    }

    pub fn source(&self) -> String {
        let list = String::from_iter(self.0.iter().map(|(word, _)| format!("&maps::{word}, ")));
        format!(
            "/// Every map.\n#[allow(dead_code)]\npub static MAPS: &[&::dimetric::Map] = &[{list}];\n"
        )
    }

    pub fn faults(&self, letters: &BTreeSet<char>) -> Result<Vec<String>> {
        let maps = self
            .0
            .iter()
            .map(|(_, words)| Map::from_bytes(bytemuck::cast_slice(words)))
            .collect::<Result<Vec<_>, _>>()?;
        let mut faults = Vec::new();
        for map in &maps {
            let markers = map
                .markers()
                .map(|it| ("marker", it.name, it.position.cell(), it.properties));
            for (kind, name, Cell { x, y }, properties) in markers.chain(
                map.regions()
                    .map(|it| ("region", it.name, it.first, it.properties)),
            ) {
                let texts = properties.iter().filter_map(|(_, value)| {
                    if let Value::Text(text) = value {
                        text::fault(text, letters)
                    } else {
                        None
                    }
                });
                let door = (kind == "region")
                    .then(|| door_fault(properties, &maps))
                    .flatten();
                let all = texts.chain(door).chain(facing_fault(properties));
                faults.extend(all.map(|fault| {
                    format!(
                        "map {:?}, {kind} {name:?} at ({x}, {y}): {fault}",
                        map.name()
                    )
                }));
            }
        }
        Ok(faults)
    }
}

fn door_fault(properties: Properties<'_>, maps: &[Map<'_>]) -> Option<String> {
    if let Some((key, _)) = properties
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case("door") && *key != "door")
    {
        return Some(format!("write `{key}` as `door`"));
    }
    properties.get("door")?;
    let Some((map, marker)) = properties
        .text("door")
        .ok()
        .and_then(|it| it.split_once('/'))
    else {
        return Some("a `door` is \"MAP/MARKER\"".into());
    };
    let (map, marker, list) = (map.trim(), marker.trim(), |names: BTreeSet<&str>| {
        Vec::from_iter(names).join(", ")
    });
    let Some(found) = maps.iter().find(|it| it.name() == map) else {
        return Some(format!(
            "its door leads to the map {map:?}, and the maps are {}",
            list(maps.iter().map(Map::name).collect())
        ));
    };
    match found.markers().filter(|it| it.name == marker).count() {
        0 => Some(format!(
            "its door leads to the marker {marker:?}, and those of {map:?} are {}",
            list(found.markers().map(|it| it.name).collect())
        )),
        1 => None,
        count => Some(format!(
            "its door leads to the marker {marker:?}, and {map:?} has {count} of that name"
        )),
    }
}

fn facing_fault(properties: Properties<'_>) -> Option<String> {
    let facing = properties.text("facing").ok()?.to_lowercase();
    (!["north", "east", "south", "west"].contains(&&*facing))
        .then(|| "`facing` is north, east, south or west".into())
}
