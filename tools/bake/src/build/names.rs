//! Writes the Rust source behind `include_assets!`: a constant for each name in a game's maps and
//! sheets, so that the compiler finds a slip.

use dimetric::Map;
use dimetric::internal::format::{Span, Switch, SwitchState};
use dimetric::internal::prelude::*;
use dimetric::internal::sheet::{Animation, Header, Palette};
use indexmap::{IndexMap, IndexSet};

/// The type of a constant that could stand for several names. Using it is a type error that says why.
const AMBIGUOUS: &str = "::dimetric::internal::SeveralNamesAreSpeltLikeThis";

/// The modules `maps` and `sheets`. Each sheet is given as its bytes.
pub(super) fn source(maps: &[(&str, Map)], sheets: &[(&str, &[u8])]) -> String {
    let maps = items(maps.iter().copied(), |name, word, map| {
        let include = format!("::dimetric::Map = ::dimetric::include_map!({name:?})");
        format!("pub static {word}: {include};\n") + &module(word, &of_map(map))
    });
    let sheets = items(sheets.iter().copied(), |name, word, sheet| {
        let include = format!("::dimetric::Sheet = ::dimetric::include_sheet!({name:?})");
        format!("pub static {word}: {include};\n") + &module(word, &of_sheet(sheet))
    });
    module("maps", &maps) + &module("sheets", &sheets)
}

fn of_map(map: Map) -> String {
    let (header, blob) = (map.header(), map.as_bytes());
    let switches = list::<Switch>(header.switches, blob).iter();
    let switches = switches.filter_map(|it| Some((it.name.text(blob)?, it.states)));
    let switches = items(switches, |name, word, states| {
        let states = list::<SwitchState>(states, blob).iter().map(|it| it.name);
        constant(name, word) + &module(word, &texts(states, blob))
    });
    let tags = list::<Span>(header.tags, blob).iter().copied();
    module("markers", &constants(map.markers().map(|it| it.name)))
        + &module("regions", &constants(map.regions().map(|it| it.name)))
        + &module("tags", &texts(tags, blob))
        + &module("switches", &switches)
}

fn of_sheet(blob: &[u8]) -> String {
    let header: Header = bytemuck::pod_read_unaligned(&blob[..size_of::<Header>()]);
    let animations = list::<Animation>(header.animations, blob).iter();
    let palettes = list::<Palette>(header.palettes, blob).iter();
    let events = list::<Span>(header.events, blob).iter();
    module("animations", &texts(animations.map(|it| it.name), blob))
        + &module("palettes", &texts(palettes.map(|it| it.name), blob))
        + &module("events", &texts(events.copied(), blob))
}

fn list<T: bytemuck::Pod>(span: Span, blob: &[u8]) -> &[T] {
    span.get(blob).unwrap_or(&[])
}

fn texts(spans: impl Iterator<Item = Span>, blob: &[u8]) -> String {
    constants(spans.filter_map(|span| span.text(blob)))
}

fn constants<'a>(names: impl Iterator<Item = &'a str>) -> String {
    items(names.map(|name| (name, ())), |name, word, ()| {
        constant(name, word)
    })
}

fn constant(name: &str, word: &str) -> String {
    format!("pub const {word}: &str = {name:?};\n")
}

/// What `item` writes for each different name, given its identifier.
fn items<'a, T>(
    named: impl Iterator<Item = (&'a str, T)>,
    item: impl Fn(&str, &str, T) -> String,
) -> String {
    let mut words: IndexMap<String, (IndexSet<&str>, T)> = IndexMap::new();
    for (name, value) in named.filter(|(name, _)| !name.is_empty()) {
        let entry = words.entry(identifier(name));
        entry.or_insert((IndexSet::new(), value)).0.insert(name);
    }
    let write = |(word, (names, value)): (String, (IndexSet<&str>, T))| match names.len() {
        1 => item(names[0], &word, value),
        _ => format!("pub const {word}: {AMBIGUOUS} = {AMBIGUOUS};\n"),
    };
    words.into_iter().map(write).collect()
}

fn module(word: &str, items: &str) -> String {
    let name = match word.to_ascii_lowercase() {
        // These three cannot be raw identifiers.
        name if ["crate", "self", "super"].contains(&&*name) => name + "_",
        name => format!("r#{name}"),
    };
    format!("#[allow(dead_code, missing_docs, clippy::all)]\npub mod {name} {{\n{items}}}\n")
}

/// `front door`, `front-door` and `frontDoor` are all `FRONT_DOOR`. A letter that is not in ASCII is
/// written as its code, and so is a name of nothing but signs.
fn identifier(name: &str) -> String {
    let has_letters = name.contains(char::is_alphanumeric);
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for letter in name.chars() {
        if letter.is_ascii_alphanumeric() {
            spaced.extend((after_lower_case && letter.is_ascii_uppercase()).then_some(' '));
            spaced.push(letter.to_ascii_uppercase());
        } else if letter.is_alphanumeric() || !has_letters {
            spaced += &format!(" U{:X} ", u32::from(letter));
        } else {
            spaced.push(' ');
        }
        after_lower_case = letter.is_ascii_lowercase();
    }
    let word = Vec::from_iter(spaced.split_whitespace()).join("_");
    match word.starts_with(|first: char| first.is_ascii_digit()) {
        true => format!("_{word}"),
        false => word,
    }
}
