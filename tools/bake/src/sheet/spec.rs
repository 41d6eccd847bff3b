//! The keys of a sheet's TOML file.

use super::backdrop::Key;
use super::reach::{HitSpec, PointSpec};
use super::views::{self, Lists, ONLY, VIEWS};
use crate::files::Text;
use crate::scene::Color;
use serde::Deserialize;
use serde::de::{self, IgnoredAny};
use std::collections::BTreeMap;
use toml::Spanned;

/// A table whose keys know where they stand in the file.
pub(super) type Table<T> = BTreeMap<Spanned<String>, T>;

/// A table's entries in the file's order.
pub(super) fn in_order<T>(table: &Table<T>) -> Vec<(&Spanned<String>, &T)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SheetSpec {
    pub image: Option<Spanned<String>>,
    pub size: Option<Spanned<Pair<u32>>>,
    pub anchor: Option<Pair<i32>>,
    pub rows: Option<Spanned<Lines>>,
    pub columns: Option<Spanned<Lines>>,
    pub transparent: Transparent,
    pub flatten: bool,
    pub glow: Vec<Spanned<String>>,
    pub palettes: Table<Table<Spanned<String>>>,
    pub animations: Table<AnimationSpec>,
}

/// Whether a TOML file has a sheet's keys, and not a scene's.
pub(super) fn is_sheet(text: &Text) -> bool {
    let keys: BTreeMap<String, IgnoredAny> = text.toml().unwrap_or_default();
    let has = |key: &str| keys.contains_key(key);
    !has("grid")
        && ["image", "size", "animations", "palettes", "box"]
            .into_iter()
            .any(has)
}

#[derive(Debug, Default)]
pub(super) struct AnimationSpec {
    pub image: Option<Spanned<String>>,
    pub size: Option<Spanned<Pair<u32>>>,
    pub anchor: Option<Pair<i32>>,
    pub ticks: Option<Spanned<Ticks>>,
    pub events: Table<String>,
    pub hits: Table<HitSpec>,
    pub points: Table<PointSpec>,
    pub looping: Option<bool>,
    /// Its `rows`, with true, or its `columns`.
    pub lines: Option<(bool, Spanned<Lines>)>,
    pub first: Option<Spanned<usize>>,
    lists: BTreeMap<&'static str, Vec<Spanned<usize>>>,
}

impl AnimationSpec {
    pub fn frame_numbers(&self) -> impl Iterator<Item = &Spanned<usize>> {
        self.lists.values().flatten()
    }

    pub fn lists(&self) -> Lists {
        let numbers = |list: &Vec<Spanned<usize>>| list.iter().map(|it| *it.get_ref()).collect();
        let lists = self.lists.iter();
        lists.map(|(&view, list)| (view, numbers(list))).collect()
    }
}

/// A key of an animation's table: one of [`Self::PLAIN`], or a view by any of its names.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct AnimationKey(Word);

/// By this name, serde does not take it for a borrow from the file.
type Word = &'static str;

impl AnimationKey {
    const PLAIN: [&str; 12] = [
        ONLY, "image", "size", "anchor", "ticks", "events", "hits", "points", "loop", "rows",
        "columns", "first",
    ];
}

impl TryFrom<String> for AnimationKey {
    type Error = String;

    fn try_from(key: String) -> Result<Self, String> {
        let plain = Self::PLAIN.into_iter().find(|plain| *plain == key);
        plain.or(views::named(&key)).map(Self).ok_or_else(|| {
            let known = [&Self::PLAIN[..], &VIEWS.map(|view| view.0)].concat();
            // In serde's words, from which the error takes its suggestion.
            format!("unknown field `{key}`, expected `{}`", known.join("`, `"))
        })
    }
}

impl<'de> Deserialize<'de> for AnimationSpec {
    fn deserialize<D: de::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for AnimationSpec {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an animation's table")
    }

    fn visit_map<M: de::MapAccess<'de>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(AnimationKey(key)) = map.next_key()? {
            match key {
                "image" => self.image = map.next_value()?,
                "size" => self.size = map.next_value()?,
                "anchor" => self.anchor = map.next_value()?,
                "ticks" => self.ticks = map.next_value()?,
                "events" => self.events = map.next_value()?,
                "hits" => self.hits = map.next_value()?,
                "points" => self.points = map.next_value()?,
                "loop" => self.looping = map.next_value()?,
                "first" => self.first = map.next_value()?,
                "rows" | "columns" => {
                    if (self.lines.replace((key == "rows", map.next_value()?))).is_some() {
                        return Err(de::Error::custom(ROWS_OR_COLUMNS));
                    }
                }
                view => {
                    if self.lists.insert(view, map.next_value()?).is_some() {
                        return Err(de::Error::custom(format!("two keys are the view `{view}`")));
                    }
                }
            }
        }
        Ok(self)
    }
}

pub(super) const ROWS_OR_COLUMNS: &str = "give either `rows` or `columns`, not both";

/// The view in each row of an image, or in each column.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(super) struct Lines(pub Vec<&'static str>);

impl TryFrom<Vec<String>> for Lines {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        let mut found = Vec::new();
        for name in names {
            match views::named(&name) {
                Some(view) if !found.contains(&view) => found.push(view),
                Some(view) => return Err(format!("the view `{view}` is named twice")),
                None => {
                    let known = VIEWS.map(|view| view.0).join("`, `");
                    return Err(format!("unknown variant `{name}`, expected `{known}`"));
                }
            }
        }
        Ok(Self(found))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "ColourOrFlag")]
pub(super) struct Transparent(pub Key);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a colour, or false")]
enum ColourOrFlag {
    Colour(String),
    Flag(bool),
}

impl TryFrom<ColourOrFlag> for Transparent {
    type Error = &'static str;

    fn try_from(value: ColourOrFlag) -> Result<Self, Self::Error> {
        let key = match value {
            ColourOrFlag::Colour(text) => Color::from_hex(&text).map(Key::Colour),
            ColourOrFlag::Flag(flag) => (!flag).then_some(Key::None),
        };
        key.map(Self)
            .ok_or("`transparent` is a colour such as \"#00ff00\", or false")
    }
}

/// Exactly two numbers; a plain array would let a third pass unseen.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<T>")]
pub(super) struct Pair<T>(pub [T; 2]);

impl<T> TryFrom<Vec<T>> for Pair<T> {
    type Error = &'static str;

    fn try_from(numbers: Vec<T>) -> Result<Self, Self::Error> {
        let pair = numbers.try_into().map(Self);
        pair.map_err(|_| "expected two numbers, across and down")
    }
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a whole number of ticks, or a list")]
pub(super) enum Ticks {
    All(i64),
    Each(Vec<i64>),
}

impl Ticks {
    /// The ticks of each of `steps`, or what is wrong with them.
    pub fn spread(&self, steps: usize) -> Result<Vec<u8>, String> {
        let each = match self {
            Self::All(ticks) => vec![*ticks; steps],
            Self::Each(list) if list.len() == steps => list.clone(),
            Self::Each(list) => return Err(format!("{} ticks for {steps} steps", list.len())),
        };
        let check = |ticks: i64| match u8::try_from(ticks) {
            Ok(ticks @ 1..) => Ok(ticks),
            _ => Err(format!("a step lasts 1 to 255 ticks, not {ticks}")),
        };
        each.into_iter().map(check).collect()
    }
}
