//! What a tactics game asks of a map: where a unit can go, where the cursor goes, and what a
//! missile or a line of sight meets.
//!
//! Everything here works in whole cells and integers, so the console and the host agree exactly.

mod cursor;
mod flight;
mod range;
mod trace;

pub use cursor::Cursor;
pub use flight::Flight;
pub use range::{Mobility, Passage, Range, Way};
pub use trace::{Hit, Hitbox, Struck};

use crate::Map;
use crate::map::format::Obstacle;
use crate::space::{Cell, WorldPos};
use crate::terrain::{Floor, Level, Side, SwitchStates, Terrain, bits};

/// A place for one unit: a cell's ground, or a deck over it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spot {
    /// The cell.
    pub cell: Cell,
    /// Which of its surfaces.
    pub level: Level,
}

impl Spot {
    /// The ground of the cell in column `x` and row `y`.
    #[inline]
    pub const fn ground(x: i16, y: i16) -> Self {
        Self {
            cell: Cell::new(x, y),
            level: Level::Ground,
        }
    }

    /// The bridge over the cell in column `x` and row `y`.
    #[inline]
    pub const fn deck(x: i16, y: i16) -> Self {
        Self {
            cell: Cell::new(x, y),
            level: Level::Deck,
        }
    }

    /// Columns plus rows between two spots.
    #[inline]
    pub const fn distance(self, other: Self) -> u32 {
        self.cell.x.abs_diff(other.cell.x) as u32 + self.cell.y.abs_diff(other.cell.y) as u32
    }
}

/// The cell across one side of another.
#[inline(always)]
const fn beside(cell: Cell, side: Side) -> Cell {
    match side {
        Side::North => Cell::new(cell.x, cell.y.wrapping_sub(1)),
        Side::East => Cell::new(cell.x.wrapping_add(1), cell.y),
        Side::South => Cell::new(cell.x, cell.y.wrapping_add(1)),
        Side::West => Cell::new(cell.x.wrapping_sub(1), cell.y),
    }
}

/// The scenery that stands on a map's ground, as boxes that stop sight and missiles.
/// The default has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Obstacles<'a> {
    boxes: &'a [Obstacle],
    /// Where each cell's boxes start, and where the last cell's end.
    starts: &'a [u32],
    /// The states of the switches, unless all are in their first.
    pub(crate) switches: Option<&'a SwitchStates>,
}

impl<'a> Obstacles<'a> {
    /// A map's obstacles, with every switch in its first state.
    pub fn of(map: &Map<'a>) -> Self {
        let header = map.header();
        Self::from_parts(
            map.array(header.obstacles),
            map.array(header.obstacle_starts),
        )
    }

    /// Obstacles laid out as in a map.
    pub(crate) const fn from_parts(boxes: &'a [Obstacle], starts: &'a [u32]) -> Self {
        Self {
            boxes,
            starts,
            switches: None,
        }
    }

    #[inline(always)]
    fn in_cell(&self, index: usize) -> &'a [Obstacle] {
        match self.starts.get(index..index + 2) {
            Some(&[first, end]) => self.boxes.get(first as usize..end as usize).unwrap_or(&[]),
            _ => &[],
        }
    }

    fn is_there(&self, obstacle: &Obstacle) -> bool {
        let switches = self.switches.unwrap_or(&SwitchStates::FIRST);
        switches.shows(obstacle.switch.into(), obstacle.state as u8)
    }
}

/// A terrain and its obstacles, to ask questions of. It only borrows them, and is cheap to make.
///
/// ```
/// use dimetric::tactics::{Board, Mobility, Obstacles, Passage, Range, Spot};
///
/// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
/// # let mut buffer = [0; dimetric::terrain::Terrain::words(4, 3)];
/// # let terrain = dimetric::terrain::Terrain::new(yard.terrain()?, &mut buffer)?;
/// // Or `stage.board()`.
/// let board = Board::new(&terrain, Obstacles::of(&yard));
/// let mut range: Range = Range::new();
/// range.search(&board, Spot::ground(0, 0), Mobility::new(1, 6, 12), |_| Passage::Open);
/// assert!(range.contains(Spot::ground(1, 0)) && !range.contains(Spot::ground(2, 0)));
///
/// let eye = |x, y| Spot::ground(x, y).cell.centre(20);
/// assert!(board.sees(eye(0, 0), eye(2, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Board<'a> {
    terrain: &'a Terrain<'a>,
    obstacles: Obstacles<'a>,
}

impl<'a> Board<'a> {
    /// A board from the terrain and the obstacles of one map.
    #[inline]
    pub const fn new(terrain: &'a Terrain<'a>, obstacles: Obstacles<'a>) -> Self {
        Self { terrain, obstacles }
    }

    /// The terrain.
    #[inline]
    pub const fn terrain(&self) -> &'a Terrain<'a> {
        self.terrain
    }

    /// The height of a spot's centre in pixels, or `None` if there is no such surface.
    pub fn height(&self, spot: Spot) -> Option<i32> {
        self.floor(spot)
            .map(|floor| floor.z + ((floor.east + floor.south) >> 1))
    }

    /// The same, but also `None` if the spot is blocked or water.
    pub fn open_height(&self, spot: Spot) -> Option<i32> {
        let floor = self
            .floor(spot)
            .filter(|floor| floor.flags & (bits::BLOCKED | bits::WATER) == 0);
        floor.map(|floor| floor.z + ((floor.east + floor.south) >> 1))
    }

    /// Where a unit on `spot` has its feet, or `None` if there is no such surface.
    pub fn position(&self, spot: Spot) -> Option<WorldPos> {
        self.height(spot).map(|z| spot.cell.centre(z))
    }

    /// The levels that a cell has, from the lowest.
    pub fn levels(&self, cell: Cell) -> impl DoubleEndedIterator<Item = Level> + use<> {
        let mut found = 0_u8;
        let ground = self
            .terrain
            .floor_where(cell.x.into(), cell.y.into(), |deck, _| {
                found |= 1 << deck.level.index();
                false
            });
        found |= u8::from(ground.is_some());
        Level::ALL
            .into_iter()
            .filter(move |level| found >> level.index() & 1 != 0)
    }

    /// The spot that something at `position` is on or over.
    pub fn spot_at(&self, position: WorldPos) -> Option<Spot> {
        let spot = Spot {
            cell: position.cell(),
            level: self.terrain.level_at(position),
        };
        self.floor(spot).map(|_| spot)
    }

    #[inline(always)]
    fn floor(&self, Spot { cell, level }: Spot) -> Option<Floor> {
        let floor = self
            .terrain
            .floor_where(cell.x.into(), cell.y.into(), |deck, _| deck.level == level);
        floor.filter(|floor| floor.level == level)
    }
}
