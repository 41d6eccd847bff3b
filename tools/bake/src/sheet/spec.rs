//! The keys of a sheet's TOML file.

use super::facings::{Lists, NAMES, ONLY};
use super::reach::{HitSpec, PointSpec};
use serde::Deserialize;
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
    pub palettes: Table<Table<Spanned<String>>>,
    pub animations: Table<AnimationSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct AnimationSpec {
    pub image: Option<Spanned<String>>,
    pub size: Option<Spanned<Pair<u32>>>,
    pub anchor: Option<Pair<i32>>,
    pub ticks: Option<Spanned<Ticks>>,
    pub events: Table<String>,
    pub hits: Table<HitSpec>,
    pub points: Table<PointSpec>,
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    frames: Option<Vec<Spanned<usize>>>,
    front: Option<Vec<Spanned<usize>>>,
    back: Option<Vec<Spanned<usize>>>,
    down: Option<Vec<Spanned<usize>>>,
    side: Option<Vec<Spanned<usize>>>,
    up: Option<Vec<Spanned<usize>>>,
}

impl AnimationSpec {
    fn given(&self) -> impl Iterator<Item = (&'static str, &Vec<Spanned<usize>>)> {
        let facings = [&self.front, &self.back, &self.down, &self.side, &self.up];
        let all = NAMES.into_iter().zip(facings).chain([(ONLY, &self.frames)]);
        all.filter_map(|(name, list)| Some((name, list.as_ref()?)))
    }

    pub fn frame_numbers(&self) -> impl Iterator<Item = &Spanned<usize>> {
        self.given().flat_map(|(_, list)| list)
    }

    pub fn lists(&self) -> Lists {
        self.given()
            .map(|(name, list)| (name, list.iter().map(|it| *it.get_ref()).collect()))
            .collect()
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
