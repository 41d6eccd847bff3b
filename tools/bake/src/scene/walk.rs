//! Where walkers may go: for each cell the ground, and perhaps decks above it.

use super::SwitchState;
use dimetric::terrain::{Level, Ramp, Side};
use glam::{DVec2, DVec3};
use std::collections::{BTreeMap, BTreeSet};

/// World units along a cell's side.
pub(crate) const CELL: f64 = dimetric::space::CELL_UNITS as f64;

/// A side of a cell, taken as the way towards it.
pub(crate) trait Direction: Sized {
    /// From a cell to its neighbour on this side.
    fn step(self) -> (i32, i32);

    /// The side across from it.
    fn reversed(self) -> Self;

    /// The same as a unit vector.
    fn vector(self) -> DVec3 {
        let (x, y) = self.step();
        DVec3::new(x.into(), y.into(), 0.0)
    }
}

impl Direction for Side {
    fn reversed(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
    fn step(self) -> (i32, i32) {
        match self {
            Self::North => (0, -1),
            Self::East => (1, 0),
            Self::South => (0, 1),
            Self::West => (-1, 0),
        }
    }
}

/// A surface that covers one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Floor {
    /// Its exact height in pixels; for a ramp, that of the low edge.
    pub z: u16,
    /// Its slope, if it has one.
    pub ramp: Option<Ramp>,
    /// Whether nothing may stand on it.
    pub blocked: bool,
    /// Whether a fence runs along its +x edge.
    pub fence_x: bool,
    /// Whether a fence runs along its +y edge.
    pub fence_y: bool,
}

impl Floor {
    /// The height at a point given in world units from the cell's least corner.
    pub fn z_at(&self, within: DVec2) -> f64 {
        let climb = self.ramp.map_or(0.0, |ramp| {
            let along = (within / CELL - 0.5).dot(ramp.uphill.vector().truncate()) + 0.5;
            along * f64::from(ramp.rise)
        });
        f64::from(self.z) + climb
    }

    /// The height of its highest edge.
    pub fn top(&self) -> u16 {
        self.z + self.ramp.map_or(0, |ramp| ramp.rise.into())
    }
}

/// A floor above the ground: a bridge, or an upper storey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deck {
    /// Its upper surface.
    pub floor: Floor,
    /// The least height of its underside, in pixels.
    pub underside: u16,
}

/// One cell of the walk grid. The default is a gap in the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WalkCell {
    /// The ground, or the top of what stands on it. A deck may span a cell that has none.
    pub ground: Option<Floor>,
    /// Whether the ground is water.
    pub water: bool,
    /// One bit for each of [`Scene::tags`](super::Scene::tags).
    pub tags: u16,
    /// The lowest deck over it that is always there. [`WalkGrid::storeys`] has them all.
    pub deck: Option<Deck>,
}

/// The most floors in a cell, the ground included.
pub(crate) const MAX_LEVELS: usize = Level::ALL.len();

/// One of the floors of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storey {
    /// Its place among them.
    pub level: Level,
    /// Its upper surface.
    pub floor: Floor,
    /// The least height of a deck's underside. The ground has none.
    pub underside: Option<u16>,
    /// The one state in which it is there, if it belongs to a switch.
    pub state: Option<SwitchState>,
}

/// A fence or a block that a [`Floor`] cannot hold: one that is switched, or on its north or west.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Barrier {
    /// The height of the deck that it is on, or `None` for the ground. Levels change as decks are laid.
    deck: Option<u16>,
    /// The side that it fences, or `None` if it blocks the whole floor.
    pub side: Option<Side>,
    pub state: Option<SwitchState>,
}

impl Barrier {
    pub fn is_on(&self, storey: &Storey) -> bool {
        self.deck == storey.underside.map(|_| storey.floor.z)
    }
}

/// What few cells have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Stack {
    /// Every deck but [`WalkCell::deck`].
    decks: Vec<(Deck, Option<SwitchState>)>,
    barriers: Vec<Barrier>,
}

/// A map's cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WalkGrid {
    width: usize,
    depth: usize,
    cells: Vec<WalkCell>,
    stacks: BTreeMap<usize, Stack>,
}

impl WalkGrid {
    /// A grid of gaps.
    pub fn new(width: usize, depth: usize) -> Self {
        Self {
            width,
            depth,
            cells: vec![WalkCell::default(); width * depth],
            stacks: BTreeMap::new(),
        }
    }

    /// Cells along x.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Cells along y.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Every cell, a row for each y.
    pub fn cells(&self) -> &[WalkCell] {
        &self.cells
    }

    /// The cell at `x`, `y`, if that is on the map.
    pub fn get(&self, x: i32, y: i32) -> Option<&WalkCell> {
        self.index(x, y).map(|at| &self.cells[at])
    }

    /// The cell at `x`, `y`, to change.
    pub fn get_mut(&mut self, x: i32, y: i32) -> Option<&mut WalkCell> {
        self.index(x, y).map(|at| &mut self.cells[at])
    }

    fn stack(&self, [x, y]: [i32; 2]) -> Option<&Stack> {
        self.stacks.get(&self.index(x, y)?)
    }

    /// Every floor of a cell, from the lowest.
    pub fn storeys(&self, cell: [i32; 2]) -> Vec<Storey> {
        let here = self.get(cell[0], cell[1]).copied().unwrap_or_default();
        let mut decks = Vec::from_iter(here.deck.map(|deck| (deck, None)));
        decks.extend(self.stack(cell).into_iter().flat_map(|stack| &stack.decks));
        decks.sort_by_key(|(deck, _)| deck.floor.z);
        let ground = here.ground.map(|floor| Storey {
            level: Level::Ground,
            floor,
            underside: None,
            state: None,
        });
        let decks = decks
            .into_iter()
            .zip(&Level::ALL[1..])
            .map(|((deck, state), &level)| Storey {
                level,
                floor: deck.floor,
                underside: Some(deck.underside),
                state,
            });
        ground.into_iter().chain(decks).collect()
    }

    /// Lays one more deck over a cell. Returns false, and does nothing, if that has no level left.
    pub(crate) fn add_deck(
        &mut self,
        cell: [i32; 2],
        mut deck: Deck,
        state: Option<SwitchState>,
    ) -> bool {
        let is_full = self
            .storeys(cell)
            .last()
            .is_some_and(|it| it.level.index() + 1 == MAX_LEVELS);
        let Some(index) = self.index(cell[0], cell[1]).filter(|_| !is_full) else {
            return false;
        };
        match (&mut self.cells[index].deck, state) {
            (lowest @ None, None) => {
                *lowest = Some(deck);
                return true;
            }
            (Some(lowest), None) if deck.floor.z < lowest.floor.z => {
                std::mem::swap(lowest, &mut deck)
            }
            _ => {}
        }
        self.stacks
            .entry(index)
            .or_default()
            .decks
            .push((deck, state));
        true
    }

    /// One of the floors that [`Self::storeys`] gave for a cell, to change.
    fn floor_mut(&mut self, [x, y]: [i32; 2], storey: &Storey) -> Option<&mut Floor> {
        let index = self.index(x, y)?;
        let cell = &mut self.cells[index];
        if storey.underside.is_none() {
            return cell.ground.as_mut();
        }
        let others = self
            .stacks
            .get_mut(&index)
            .into_iter()
            .flat_map(|stack| &mut stack.decks);
        let mut decks = (cell.deck.iter_mut().map(|deck| (deck, None)))
            .chain(others.map(|(deck, state)| (deck, *state)));
        let found =
            decks.find(|(deck, state)| deck.floor.z == storey.floor.z && *state == storey.state);
        found.map(|(deck, _)| &mut deck.floor)
    }

    /// Gives one of a cell's floors a higher top, or a ramp. What is on it stays.
    pub(crate) fn raise(&mut self, cell: [i32; 2], storey: &Storey, top: Floor) {
        let Some(floor) = self
            .floor_mut(cell, storey)
            .filter(|floor| top.top() > floor.top())
        else {
            return;
        };
        (floor.z, floor.ramp) = (top.z, top.ramp);
        let stack = self
            .index(cell[0], cell[1])
            .and_then(|index| self.stacks.get_mut(&index));
        for barrier in stack
            .into_iter()
            .flat_map(|stack| &mut stack.barriers)
            .filter(|it| it.is_on(storey))
        {
            barrier.deck = barrier.deck.map(|_| top.z);
        }
    }

    /// Fences one side of a floor, or with `None` blocks all of it, perhaps in one state of a switch.
    pub(crate) fn bar(
        &mut self,
        cell: [i32; 2],
        storey: &Storey,
        side: Option<Side>,
        state: Option<SwitchState>,
    ) {
        let (Some(index), Some(floor)) =
            (self.index(cell[0], cell[1]), self.floor_mut(cell, storey))
        else {
            return;
        };
        match (side, state) {
            (None, None) => floor.blocked = true,
            (Some(Side::East), None) => floor.fence_x = true,
            (Some(Side::South), None) => floor.fence_y = true,
            _ => {
                let barrier = Barrier {
                    deck: storey.underside.map(|_| storey.floor.z),
                    side,
                    state,
                };
                let barriers = &mut self.stacks.entry(index).or_default().barriers;
                if !barriers.contains(&barrier) {
                    barriers.push(barrier);
                }
            }
        }
    }

    pub(crate) fn barriers(&self, cell: [i32; 2]) -> &[Barrier] {
        self.stack(cell).map_or(&[], |stack| &stack.barriers)
    }

    /// The cell and the level of every open floor that steps of at most `climb` pixels lead to from
    /// `seeds`, whatever the fences and the switches.
    pub(crate) fn joined_to(
        &self,
        seeds: impl IntoIterator<Item = ([i32; 2], Storey)>,
        climb: u16,
    ) -> BTreeSet<([i32; 2], usize)> {
        let mut waiting = Vec::from_iter(seeds);
        let mut found = BTreeSet::new();
        while let Some((cell @ [x, y], from)) = waiting.pop() {
            if from.floor.blocked || !found.insert((cell, from.level.index())) {
                continue;
            }
            for (dx, dy) in Side::ALL.map(Side::step) {
                let is_near = |to: &Storey| {
                    from.floor.z.max(to.floor.z) <= from.floor.top().min(to.floor.top()) + climb
                };
                let beside = [x + dx, y + dy];
                waiting.extend(
                    self.storeys(beside)
                        .into_iter()
                        .filter(is_near)
                        .map(|to| (beside, to)),
                );
            }
        }
        found
    }

    /// Every cell, a row for each y.
    pub(crate) fn places(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let width = self.width as i32;
        (0..self.depth as i32).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    pub(crate) fn index(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.width && y < self.depth).then(|| y * self.width + x)
    }
}
