//! What a stage offers a tactics game: its board, and cell highlights.

use super::Stage;
use crate::Error;
use crate::highlight::{Entry, Highlight, Highlights};
use crate::tactics::{Board, Obstacles, Spot};

impl Stage {
    /// The terrain and the obstacles, with the switches as they stand.
    pub fn board(&self) -> Board<'_> {
        let mut obstacles = Obstacles::of(&self.shot.map);
        obstacles.states = &self.shot.scenery.states;
        Board::new(&self.terrain, obstacles)
    }

    /// For [`stage!`](crate::stage!).
    #[doc(hidden)]
    pub fn with_highlights<const CELLS: usize>(
        mut self,
        memory: Option<&'static mut Highlights<[Entry; CELLS]>>,
    ) -> Self {
        self.frame.highlights = memory.map(|memory| memory as _);
        self
    }

    /// Highlights a spot, or changes its colour. The stage needs room for
    /// [`highlights`](crate::stage!), and the screen [`Reserve::highlights`](crate::Reserve::highlights).
    ///
    /// Changes take some frames to draw, and then appear together. Highlights vanish during a
    /// turn, and a change of map removes them.
    pub fn highlight(&mut self, spot: Spot, colour: Highlight) -> Result<(), Error> {
        if self.terrain.surface_index(spot.cell, spot.level).is_err() {
            return Err(Error::Invalid("there is no surface there to highlight"));
        }
        let highlights = self.frame.highlights.as_deref_mut();
        highlights
            .ok_or(Error::Invalid("give stage! room for highlights"))?
            .set(spot, colour)
    }

    /// Removes a spot's highlight, if it has one.
    pub fn unhighlight(&mut self, spot: Spot) {
        if let Some(highlights) = &mut self.frame.highlights {
            highlights.remove(spot);
        }
    }

    /// Removes every highlight. If none is added before the next frame, they are gone in it.
    pub fn clear_highlights(&mut self) {
        if let Some(highlights) = &mut self.frame.highlights {
            highlights.clear();
        }
    }

    /// Whether the screen has yet to catch up with the highlights.
    pub fn highlights_pending(&self) -> bool {
        self.frame
            .highlights
            .as_deref()
            .is_some_and(Highlights::is_pending)
    }

    /// Changes the rim and the fill of one colour of highlight, in RGB555, from the next frame.
    /// It redraws nothing, so it suits a pulse.
    pub fn set_highlight_colours(&mut self, colour: Highlight, rim: u16, fill: u16) {
        self.frame
            .cold
            .colours
            .set_highlight(colour as usize, [rim, fill]);
    }
}
