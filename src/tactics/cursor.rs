//! A cursor that the D-pad moves from cell to cell.
//!
//! ```text
//!   left ↖   ↗ up         The pad is turned an eighth clockwise to lie along the grid,
//!          ◇              and looks the same on screen from every dock.
//!   down ↙   ↘ right
//! ```

use super::{Board, Spot};
use crate::space::{Cell, Dock, Facing};

/// A selected spot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    spot: Spot,
}

impl Cursor {
    /// A cursor on `spot`.
    pub const fn new(spot: Spot) -> Self {
        Self { spot }
    }

    /// Where it is.
    pub const fn spot(&self) -> Spot {
        self.spot
    }

    /// The direction in the world that the D-pad means from `dock`; `None` if it is not pressed.
    /// In `pad`, right and down are positive.
    pub fn direction(pad: (i32, i32), dock: Dock) -> Option<Facing> {
        let step = (pad.0.signum() as i16, pad.1.signum() as i16);
        let facing = Facing::ALL
            .into_iter()
            .find(|facing| facing.step() == step)?;
        Some(facing.rotated(2 * i32::from(dock.index())))
    }

    /// Moves to the next cell in the D-pad's direction, passing over holes. Returns whether there
    /// was one. Under a bridge it takes the open surface, or the one nearer its own height.
    pub fn step(&mut self, board: &Board<'_>, pad: (i32, i32), dock: Dock) -> bool {
        let Some((dx, dy)) = Self::direction(pad, dock).map(Facing::step) else {
            return false;
        };
        let z = board.height(self.spot).unwrap_or(0);
        let mut cell = self.spot.cell;
        loop {
            cell = Cell::new(cell.x.wrapping_add(dx), cell.y.wrapping_add(dy));
            if board.terrain.index(cell.x.into(), cell.y.into()).is_none() {
                return false;
            }
            let surfaces = board.levels(cell).rev().filter_map(|level| {
                let spot = Spot { cell, level };
                let closed = board.open_height(spot).is_none();
                Some(((closed, board.height(spot)?.abs_diff(z)), spot))
            });
            if let Some((_, spot)) = surfaces.min_by_key(|(rank, _)| *rank) {
                self.spot = spot;
                return true;
            }
        }
    }

    /// Goes up to the cell's next level, or from its highest to its lowest. Returns whether the cell
    /// has another.
    pub fn switch_level(&mut self, board: &Board<'_>) -> bool {
        let Spot { cell, level: own } = self.spot;
        let above = board.levels(cell).find(|level| level.index() > own.index());
        let other = above.or_else(|| board.levels(cell).find(|&level| level != own));
        other.map(|level| self.spot.level = level).is_some()
    }
}
