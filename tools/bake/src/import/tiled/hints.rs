//! The custom properties of a tile that override what is guessed about it.

use super::layers::Grid;
use super::shape::{Form, Shape};
use super::tilesets::{FLIPS, Tile};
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Floor,
    Slab,
    Block,
    Ramp,
    Stairs,
    Wall,
    Prop,
}

impl Kind {
    pub const NAMES: [(&str, Self); 7] = [
        ("floor", Self::Floor),
        ("slab", Self::Slab),
        ("block", Self::Block),
        ("ramp", Self::Ramp),
        ("stairs", Self::Stairs),
        ("wall", Self::Wall),
        ("prop", Self::Prop),
    ];

    pub fn of(shape: &Shape, span: f64) -> Self {
        match shape.form {
            Form::Prop => Self::Prop,
            Form::Ramp { .. } => Self::Ramp,
            Form::Stairs { .. } => Self::Stairs,
            Form::Block if shape.size().z == 0.0 => Self::Floor,
            _ if !shape.snug || !shape.fills_tile(span) => Self::Wall,
            _ if shape.size().z < 0.75 * span => Self::Slab,
            _ => Self::Block,
        }
    }
}

/// What the author said about a tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Hints {
    pub kind: Option<Kind>,
    pub up: Option<Side>,
    /// In pixels of the view.
    pub height: Option<f64>,
    pub blocked: Option<bool>,
    pub water: Option<bool>,
}

/// Tilesets are shared with other engines, whose properties may have these names too. So what is
/// not understood is only noted.
pub(super) fn read(tile: &Tile, global: u32, grid: Grid, notes: &mut Vec<String>) -> Result<Hints> {
    let mut note = |remark: String| notes.push(format!("{}: {remark}", tile.name));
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
    Ok(Hints {
        kind: word("shape")
            .and_then(|it| choose("shape", &it, &Kind::NAMES).map_err(&mut note).ok()),
        up: (word("up").and_then(|it| choose("up", &it, &SIDES).map_err(&mut note).ok()))
            .map(mirrored),
        height,
        blocked: flag("blocked"),
        water: flag("water").or((class == "water").then_some(true)),
    })
}

fn choose<T: Copy>(key: &str, word: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|it| it.0 == word).map(|it| it.1);
    found.ok_or_else(|| {
        let help = suggestion(word, choices.iter().map(|it| it.0)).unwrap_or_default();
        format!("ignored `{key}` = {word:?}; {help}")
    })
}
