//! The ground that a battle is fought on. It never changes, so it is not part of a save.

use crate::unit::Kind;
use dimetric::map::{Map, MapError};
use dimetric::space::{Cell, WorldPos};
use dimetric::tactics::{Board, Mobility, Obstacles, Spot};
use dimetric::terrain::{Level, Terrain, TerrainError};

const MARKERS: [&str; 12] = [
    "blue-1", "blue-2", "blue-3", "blue-4", "red-1", "red-2", "red-3", "red-4", "item-1", "item-2",
    "item-3", "item-4",
];

/// Why a map cannot be fought on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldError {
    /// It has more than [`Field::MAX_SIDE`] cells a side.
    TooLarge,
    /// It cannot be opened.
    Map(MapError),
    /// Its heights cannot be unpacked.
    Terrain(TerrainError),
    /// It lacks this marker.
    Missing(&'static str),
    /// This marker is where nobody can stand, or shares a spot with another.
    Misplaced(&'static str),
}

impl core::fmt::Display for FieldError {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::TooLarge => write!(
                f,
                "a battle's map has at most {} cells a side",
                Field::MAX_SIDE
            ),
            Self::Map(error) => error.fmt(f),
            Self::Terrain(error) => error.fmt(f),
            Self::Missing(name) => write!(f, "the map has no marker {name}"),
            Self::Misplaced(name) => {
                write!(f, "the marker {name} is not on a free spot of its own")
            }
        }
    }
}

impl core::error::Error for FieldError {}

/// A map as the rules see it. It has a terrain of its own, so nothing that the game does to its
/// stage can change a battle.
#[derive(Debug)]
pub struct Field<'a> {
    terrain: Terrain<'a>,
    obstacles: Obstacles<'a>,
    /// The spot of each of [`MARKERS`].
    pub(crate) places: [Spot; 12],
    /// A spot on the bank beside each drawbridge.
    pub(crate) banks: Option<[Spot; 2]>,
    /// The most floors that any cell has, up to [`Self::LEVELS`].
    pub(crate) levels: usize,
}

impl<'a> Field<'a> {
    /// The most cells along a side.
    pub const MAX_SIDE: u16 = 32;
    /// The floors of a cell that can be stood on, from its ground up.
    pub const LEVELS: usize = 3;
    /// A length of buffer that suits every field.
    pub const WORDS: usize = Terrain::words(Self::MAX_SIDE, Self::MAX_SIDE);

    /// Opens a map that has the markers `blue-1` to `blue-4`, `red-1` to `red-4` and `item-1` to
    /// `item-4`. If it has `bridge-1` and `bridge-2`, the decks in their rows are drawbridges, which
    /// must be down in the first states of the map's switches.
    pub fn new(map: &Map<'a>, buffer: &'a mut [u32]) -> Result<Self, FieldError> {
        let source = map.terrain().map_err(FieldError::Map)?;
        // First, or a map that is too large would be blamed on the buffer.
        Self::check_size(map.size())?;
        let terrain = Terrain::new(source, buffer).map_err(FieldError::Terrain)?;
        let marker = |name: &str| map.marker(name).ok().map(|marker| marker.position);
        Self::from_parts(terrain, Obstacles::of(map), marker)
    }

    /// A field without a baked map. `marker` gives the position of each marker by its name.
    pub fn from_parts(
        terrain: Terrain<'a>,
        obstacles: Obstacles<'a>,
        marker: impl Fn(&str) -> Option<WorldPos>,
    ) -> Result<Self, FieldError> {
        Self::check_size((terrain.width(), terrain.height()))?;
        let mut field = Self {
            terrain,
            obstacles,
            places: [Spot::default(); 12],
            banks: None,
            levels: 1,
        };
        for y in 0..field.terrain.height() as i16 {
            for x in 0..field.terrain.width() as i16 {
                let cell = Cell::new(x, y);
                while let Some(&level) = Level::ALL[..Self::LEVELS].get(field.levels)
                    && field.board().height(Spot { cell, level }).is_some()
                {
                    field.levels += 1;
                }
            }
        }
        for (index, name) in MARKERS.into_iter().enumerate() {
            let spot = field
                .board()
                .spot_at(marker(name).ok_or(FieldError::Missing(name))?);
            let free =
                spot.filter(|spot| field.is_open(*spot) && !field.places[..index].contains(spot));
            field.places[index] = free.ok_or(FieldError::Misplaced(name))?;
        }
        let bank = |name| {
            let spot = field
                .board()
                .spot_at(marker(name).ok_or(FieldError::Missing(name))?);
            spot.filter(|&spot| spot.level == Level::Ground && field.is_open(spot))
                .ok_or(FieldError::Misplaced(name))
        };
        if marker("bridge-1").is_some() {
            field.banks = Some([bank("bridge-1")?, bank("bridge-2")?]);
        }
        Ok(field)
    }

    fn check_size((width, height): (u16, u16)) -> Result<(), FieldError> {
        if width.max(height) > Self::MAX_SIDE {
            return Err(FieldError::TooLarge);
        }
        Ok(())
    }

    /// The board, for a cursor to move on.
    #[inline]
    pub const fn board(&self) -> Board<'_> {
        Board::new(&self.terrain, self.obstacles)
    }

    /// Where a unit on `spot` has its feet; at height 0 if there is no such surface.
    pub fn position(&self, spot: Spot) -> WorldPos {
        spot.cell.centre(self.height(spot))
    }

    /// The height of a spot's centre in pixels; 0 if there is no such surface.
    #[inline(never)]
    pub fn height(&self, spot: Spot) -> i32 {
        self.board().height(spot).unwrap_or(0)
    }

    /// Whether a unit could stand on `spot`.
    pub fn is_open(&self, spot: Spot) -> bool {
        spot.level.index() < Self::LEVELS && self.board().open_height(spot).is_some()
    }

    /// Whether there is snow to scoop on `spot`: everywhere but over water.
    #[inline]
    pub fn has_snow(&self, spot: Spot) -> bool {
        spot.level == Level::Ground || !self.terrain.cell(spot.cell).water
    }

    /// Whether it has a building of several storeys.
    pub(crate) const fn has_storeys(&self) -> bool {
        self.levels > 2
    }

    /// How a kind of unit gets about here.
    pub fn mobility(&self, kind: Kind) -> Mobility {
        let (stats, step) = (kind.stats(), u16::from(self.terrain.step_height()));
        Mobility::new(
            stats.steps,
            u16::from(stats.climb) * step,
            u16::from(stats.drop) * step,
        )
    }
}
