//! What a build chooses about a map, beyond what its file says.

use crate::turn::{TurnChoice, TurnQuality};
use dimetric::space::Dock;

/// How to bake a map. The default follows its file.
///
/// ```no_run
/// use dimetric_bake::{Options, bake_map};
///
/// // A test of the game's rules needs no turn, and bakes many times sooner without one.
/// let docks = Options::default().turn_steps(0);
/// let yard = bake_map("maps/yard.toml", &docks)?;
/// # Ok::<(), dimetric_bake::Error>(())
/// ```
#[derive(Clone, Debug, Default, Hash)]
pub struct Options {
    pub(crate) white: bool,
    pub(crate) interior: bool,
    pub(crate) turn: TurnChoice,
    pub(crate) cells_per_tile: Option<u8>,
}

impl Options {
    /// Sets the cells along a side of each tile of a Tiled map, from 1 to 8. With 2, art of
    /// 64×32 px keeps its size. Any other kind of map is then refused.
    #[must_use]
    pub fn cells_per_tile(mut self, cells: u8) -> Self {
        self.cells_per_tile = Some(cells);
        self
    }

    /// Makes the whole map an interior, whatever it says itself: from each angle, the walls that
    /// would hide its floor are cut down.
    #[must_use]
    pub fn interior(mut self) -> Self {
        self.interior = true;
        self
    }

    /// Bakes the bare geometry, white in the scene's light, in place of the textures.
    #[must_use]
    pub fn white(mut self, white: bool) -> Self {
        self.white = white;
        self
    }

    /// Sets the angles in a quarter turn, up to 16, whatever the map says. Under 4 the view fades
    /// from dock to dock.
    #[must_use]
    pub fn turn_steps(mut self, steps: u8) -> Self {
        self.turn.steps = Some(steps);
        self
    }

    /// Sets how closely the views between docks follow the scene, whatever the map says.
    #[must_use]
    pub fn turn_quality(mut self, quality: TurnQuality) -> Self {
        self.turn.quality = Some(quality);
        self
    }

    /// Bakes one dock alone, for a game whose camera never turns.
    #[must_use]
    pub fn only_dock(mut self, dock: Dock) -> Self {
        self.turn.only_dock = Some(dock.index());
        self
    }
}
