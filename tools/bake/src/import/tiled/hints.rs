//! The custom properties of a tile that override what is guessed about it.

use serde::Deserialize;

use super::grid::Grid;
use super::overrides::TileRule;
use super::properties::{Blocking, blocking};
use super::shape::{Form, Shape};
use super::tilesets::{FLIPS, Tile};
use super::tree::Element;
use crate::Result;
use crate::error::suggestion;
use crate::scene::{MAX_Z, Side};

const KEYS: [&str; 5] = ["shape", "up", "height", "blocked", "water"];
const SIDES: [(&str, Side); 4] = [
    ("north", Side::North),
    ("east", Side::East),
    ("south", Side::South),
    ("west", Side::West),
];

/// What a tile's `shape` property may say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Floor,
    Slab,
    Block,
    Ramp,
    Stairs,
    Slope,
    Roof,
    Wall,
    Doorway,
    Building,
    Prop,
    Decal,
    /// An image layer, which no property can ask for.
    #[serde(skip)]
    Sheet,
}

impl Kind {
    pub const NAMES: [(&str, Self); 12] = [
        ("floor", Self::Floor),
        ("slab", Self::Slab),
        ("block", Self::Block),
        ("ramp", Self::Ramp),
        ("stairs", Self::Stairs),
        ("slope", Self::Slope),
        ("roof", Self::Roof),
        ("wall", Self::Wall),
        ("doorway", Self::Doorway),
        ("building", Self::Building),
        ("prop", Self::Prop),
        ("decal", Self::Decal),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES
            .iter()
            .find(|it| it.1 == self)
            .map_or("image", |it| it.0)
    }

    pub fn of(shape: &Shape, span: f64) -> Self {
        match shape.form {
            Form::Prop => Self::Prop,
            Form::Sheet => Self::Sheet,
            Form::Slope { pattern, .. } if pattern.uphill().is_some() => Self::Ramp,
            Form::Slope { pattern, .. } if pattern.is_ridge() => Self::Roof,
            Form::Slope { .. } => Self::Slope,
            Form::Stairs { .. } => Self::Stairs,
            Form::Roof { .. } => Self::Building,
            Form::Block if shape.size().z == 0.0 => Self::Floor,
            Form::Block if shape.size().truncate().min_element() > 1.25 * span => Self::Building,
            _ if !shape.is_firm(span) => Self::Wall,
            _ if shape.size().z < 0.75 * span => Self::Slab,
            _ => Self::Block,
        }
    }
}

/// What the author said about a tile.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Hints {
    pub kind: Option<Kind>,
    pub up: Option<Side>,
    /// In pixels of the view.
    pub height: Option<f64>,
    pub blocking: Option<Blocking>,
    pub water: Option<bool>,
}

/// Tilesets are shared with other engines, whose properties may have these names too. So what is
/// not understood is only noted.
pub(super) fn read(
    tile: &Tile,
    rule: &TileRule,
    global: u32,
    grid: Grid,
    mut note: impl FnMut(String),
) -> Result<Hints> {
    for property in tile.elements.iter().flat_map(|it| it.properties()) {
        let name = property.name().trim().to_lowercase();
        let near = KEYS
            .iter()
            .find(|key| key.len() > 4 && strsim::damerau_levenshtein(key, &name) == 1);
        if let Some(key) = near.filter(|_| name != "weight") {
            note(format!(
                "ignored the property `{name}`; did you mean `{key}`?"
            ));
        }
    }
    let property = |name: &str| tile.elements.iter().find_map(|it| it.property(name));
    let word = |name: &str| Some(property(name)?.value().trim().to_lowercase());
    let flag = |name: &str| tile.elements.iter().find_map(|it| it.flag(name));
    let class = tile.elements[0].class().to_lowercase();
    let height = property("height").and_then(|it| it.value().trim().parse::<f64>().ok());
    let height = rule.height.map(|it| it.0).or(height);
    let height = height.map(|height| height * grid.scale().y);
    if height.is_some_and(|height| !(0.0..=MAX_Z.into()).contains(&height)) {
        let cause = format!(
            "the height of {} must come to between 0 and {MAX_Z} px",
            tile.name
        );
        return Err(tile.file.error(tile.elements[0], cause));
    }
    let mirrored = |side| match side {
        _ if global & FLIPS[0] == 0 => side,
        Side::North => Side::West,
        Side::West => Side::North,
        Side::East => Side::South,
        Side::South => Side::East,
    };
    let kind = rule.shape.or_else(|| {
        choose("shape", &word("shape")?, &Kind::NAMES)
            .map_err(&mut note)
            .ok()
    });
    let up = rule
        .up
        .map(|it| it.0)
        .or_else(|| choose("up", &word("up")?, &SIDES).map_err(&mut note).ok());
    let own = || tile.elements.iter().find_map(|it| blocking(it));
    Ok(Hints {
        kind,
        up: up.map(mirrored),
        height,
        blocking: rule.blocked.map(Blocking::own).or_else(own),
        water: rule
            .water
            .or(flag("water"))
            .or((class == "water").then_some(true)),
    })
}

impl Hints {
    /// With what one tile object says about itself. Its other properties are the game's.
    pub fn of_object(self, object: &Element) -> Self {
        let word = object
            .property("shape")
            .map(|it| it.value().trim().to_lowercase());
        Self {
            kind: word
                .and_then(|it| choose("shape", &it, &Kind::NAMES).ok())
                .or(self.kind),
            blocking: blocking(object).or(self.blocking),
            ..self
        }
    }
}

fn choose<T: Copy>(key: &str, word: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|it| it.0 == word).map(|it| it.1);
    found.ok_or_else(|| {
        let help = suggestion(word, choices.iter().map(|it| it.0)).unwrap_or_default();
        format!("ignored `{key}` = {word:?}; {help}")
    })
}
