//! How finely a map's turn is baked, what that costs, and what gives way first when ROM is short.

use dimetric::internal::format::{Pattern, TileSet};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::RangeInclusive;

/// Angles in a quarter turn, unless the author or a budget says otherwise.
const DEFAULT_STEPS: u8 = 12;
/// With fewer angles than this a turn would jerk, so the engine fades between docks.
pub(crate) const FEWEST_STEPS: u8 = 4;

/// How closely the views between docks follow the scene. The docks are always exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TurnQuality {
    /// Blockier. The turn takes about four fifths of its usual ROM.
    Coarse,
    /// Small details blur, which is hard to see while the map turns.
    #[default]
    Normal,
    /// Close to exact, for a little over twice the ROM.
    Fine,
    /// Every pixel and every cut is exact, for about thirteen times the ROM.
    Exact,
}

impl TurnQuality {
    /// In the order of the numbers that a `.dmap` stores.
    pub(crate) const ALL: [Self; 4] = [Self::Coarse, Self::Normal, Self::Fine, Self::Exact];
}

impl fmt::Display for TurnQuality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["coarse", "normal", "fine", "exact"][*self as usize])
    }
}

/// What an author has asked of a turn. A budget changes only what is left open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct TurnChoice {
    /// Angles in a quarter turn; under 4, the view fades.
    pub steps: Option<u8>,
    /// How closely they follow the scene.
    pub quality: Option<TurnQuality>,
    /// The one dock of a map for a fixed camera.
    pub only_dock: Option<u8>,
}

impl TurnChoice {
    /// This, with what it leaves open taken from `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            steps: self.steps.or(other.steps),
            quality: self.quality.or(other.quality),
            only_dock: self.only_dock.or(other.only_dock),
        }
    }

    /// The turn that it gets if there is room.
    pub(crate) fn best(self) -> Turn {
        match self.steps.unwrap_or(DEFAULT_STEPS) {
            steps if steps < FEWEST_STEPS || self.only_dock.is_some() => Turn::FADE,
            steps => Turn {
                steps,
                quality: self.quality.unwrap_or_default(),
            },
        }
    }

    /// The next cheaper turn: quality goes first, then steps, and last the turn itself.
    pub(crate) fn lowered(self, turn: Turn) -> Option<Turn> {
        if turn == Turn::FADE {
            None
        } else if self.quality.is_none() && turn.quality != TurnQuality::Coarse {
            let quality = TurnQuality::Coarse;
            Some(Turn { quality, ..turn })
        } else if self.steps.is_some() {
            None
        } else if turn.steps > FEWEST_STEPS {
            let steps = turn.steps - 1;
            Some(Turn { steps, ..turn })
        } else {
            Some(Turn::FADE)
        }
    }
}

/// A turn as it is baked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    /// Views in a quarter turn, counting one dock.
    pub steps: u8,
    /// That of the views between docks.
    pub quality: TurnQuality,
}

/// How to pack the views between docks.
pub(crate) struct Recipe {
    /// The most blocks in the codebook.
    pub blocks: usize,
    /// The share of the tiles that get a quad of their own.
    pub own: f64,
    /// The fewest and the most shapes of relief.
    pub shapes: RangeInclusive<usize>,
}

impl Turn {
    /// The docks alone.
    pub(crate) const FADE: Self = Self {
        steps: 1,
        quality: TurnQuality::Exact,
    };

    /// The views between docks, in a whole circle.
    pub(crate) fn views_between(self) -> usize {
        4 * usize::from(self.steps - 1)
    }

    /// For a map with `tiles` in a view. `None` if nothing is to be packed with loss.
    pub(crate) fn recipe(self, tiles: usize) -> Option<Recipe> {
        // A codebook is paid for once, so a larger map affords a larger one.
        let tiles = tiles * self.views_between();
        let (blocks, own, shapes) = match self.quality {
            TurnQuality::Coarse => ((tiles / 32).min(TileSet::SHORT_BLOCKS), 0.2, 256..=256),
            TurnQuality::Normal => ((tiles / 16).min(TileSet::SHORT_BLOCKS), 0.47, 256..=1024),
            TurnQuality::Fine => ((tiles / 6).min(TileSet::MAX_WORDS / 4), 0.9, 512..=1024),
            TurnQuality::Exact => return None,
        };
        Some(Recipe {
            blocks: blocks.max(512),
            own,
            shapes,
        })
    }

    /// Roughly the bytes that it adds to a map whose `docks` take so many, with `tiles` in each.
    pub(crate) fn estimate(self, tiles: usize, docks: usize) -> usize {
        let Some(recipe) = self.recipe(tiles) else {
            return self.views_between() * docks / 4;
        };
        let quad = if recipe.blocks > TileSet::SHORT_BLOCKS {
            8.0
        } else {
            5.0
        };
        // A tile has its heights, its bit and its share of a row, and a quad or the number of one.
        let tile = 1.9 + recipe.own * quad + (1.0 - recipe.own);
        let shared = recipe.blocks * 16 + recipe.shapes.start() * size_of::<Pattern>();
        shared + ((self.views_between() * tiles) as f64 * tile) as usize
    }

    /// What has become of the turn `wanted`, in words that can follow the map's name.
    pub(crate) fn shortfall(self, wanted: Self) -> String {
        let Self { steps, quality } = self;
        let fewer = format!("has {steps} steps a quarter, not {}", wanted.steps);
        match (steps == wanted.steps, quality == wanted.quality) {
            _ if self == Self::FADE => "the view fades from dock to dock instead of turning".into(),
            (true, _) => format!("the turn is {quality}, not {}", wanted.quality),
            (false, true) => format!("the turn {fewer}"),
            (false, false) => format!("the turn is {quality} and {fewer}"),
        }
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::FADE => f.write_str("a fade"),
            Self { steps, quality } => write!(f, "{steps} steps, {quality}"),
        }
    }
}
