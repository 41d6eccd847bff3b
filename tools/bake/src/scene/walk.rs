//! Where walkers may go: for each cell the ground, and perhaps a deck above it.

use dimetric::terrain::{Ramp, Side};
use glam::{DVec2, DVec3};

/// World units along a cell's side.
pub(crate) const CELL: f64 = dimetric::space::CELL_UNITS as f64;

/// A side of a cell, taken as the way towards it.
pub(crate) trait Direction: Sized {
    /// From a cell to its neighbour on this side.
    fn step(self) -> (i32, i32);

    /// The same as a unit vector.
    fn vector(self) -> DVec3 {
        let (x, y) = self.step();
        DVec3::new(x.into(), y.into(), 0.0)
    }
}

impl Direction for Side {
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

/// A second floor above the ground: a bridge.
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
    /// The bridge over it.
    pub deck: Option<Deck>,
}

/// A map's cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WalkGrid {
    width: usize,
    depth: usize,
    cells: Vec<WalkCell>,
}

impl WalkGrid {
    /// A grid of gaps.
    pub fn new(width: usize, depth: usize) -> Self {
        Self {
            width,
            depth,
            cells: vec![WalkCell::default(); width * depth],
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

    pub(crate) fn index(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.width && y < self.depth).then(|| y * self.width + x)
    }
}
