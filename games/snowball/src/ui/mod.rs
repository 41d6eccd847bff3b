//! Windows and text, shown as agb objects.
//!
//! The game puts a [`Panel`] in a [`Slot`]. It is painted in the time that frames have to spare,
//! and takes the place of the slot's old panel only when it is whole. So no window, however
//! large, drops a frame or shows half-drawn.

mod canvas;
mod painter;
mod panel;
pub mod text;

pub use canvas::{Ink, Picture};
pub use panel::{MARGIN, Panel, Text};

use crate::assets::art;
use agb::display::GraphicsFrame;
use alloc::vec::Vec;
use dimetric::Reserve;
use painter::{Job, Painter, Piece};

/// The interface's share of the sprite hardware: enough for the largest page and its successor.
pub const RESERVE: Reserve = Reserve::NONE
    .objects(64)
    .sprite_bytes(21 * 1024)
    .scanline_cycles(480)
    .palettes(1);

pub use art::PALETTE;

/// A place for one panel. Earlier slots cover later ones, and are painted first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Pointer,
    Menu,
    Dialogue,
    Banner,
    Note,
    Unit,
    Target,
    Order,
    Hints,
    Number1,
    Number2,
    Number3,
    Number4,
    Number5,
}

const SLOTS: usize = Slot::Number5 as usize + 1;

#[derive(Default)]
struct Pane {
    pieces: Vec<Piece>,
    /// The next panel, until its painting starts.
    waiting: Option<Panel>,
    /// Where the newest panel goes.
    corner: (i32, i32),
}

impl Pane {
    fn place(&mut self) {
        for Piece { object, offset } in &mut self.pieces {
            object.set_pos((self.corner.0 + offset.0, self.corner.1 + offset.1));
        }
    }
}

pub struct Ui {
    panes: [Pane; SLOTS],
    /// A bit for each slot that has a panel waiting.
    waiting: u16,
    job: Option<(usize, Job)>,
    painter: Painter,
}

impl Ui {
    pub fn new() -> Self {
        Self {
            panes: Default::default(),
            waiting: 0,
            job: None,
            painter: Painter::new(),
        }
    }

    /// Shows a panel with its top-left corner at `x`, `y`, as soon as it is painted.
    pub fn put(&mut self, slot: Slot, x: i32, y: i32, panel: Panel) {
        self.job.take_if(|(painting, _)| *painting == slot as usize);
        let pane = &mut self.panes[slot as usize];
        (pane.waiting, pane.corner) = (Some(panel), (x, y));
        self.waiting |= 1 << slot as usize;
    }

    /// The same, in the middle from left to right.
    pub fn centre(&mut self, slot: Slot, y: i32, panel: Panel) {
        self.put(slot, (240 - panel.width) / 2, y, panel);
    }

    pub fn move_to(&mut self, slot: Slot, x: i32, y: i32) {
        let pane = &mut self.panes[slot as usize];
        // The hardware wraps coordinates, so anything far off is kept just out of sight.
        pane.corner = (x.clamp(-240, 240), y.clamp(-64, 160));
        pane.place();
    }

    pub fn hide(&mut self, slots: &[Slot]) {
        slots.iter().for_each(|&slot| self.empty(slot as usize));
    }

    pub fn hide_all(&mut self) {
        (0..SLOTS).for_each(|index| self.empty(index));
    }

    fn empty(&mut self, index: usize) {
        self.job.take_if(|(painting, _)| *painting == index);
        self.panes[index] = Pane::default();
        self.waiting &= !(1 << index);
    }

    /// Whether a slot's newest panel is not on screen yet.
    pub fn is_painting(&self, slot: Slot) -> bool {
        self.waiting >> slot as usize & 1 != 0
            || self
                .job
                .as_ref()
                .is_some_and(|(index, _)| *index == slot as usize)
    }

    /// Paints a little. Returns `false` if there was nothing to paint.
    pub fn paint(&mut self) -> bool {
        if let Some((index, job)) = &mut self.job {
            if self.painter.advance(job) {
                let pane = &mut self.panes[*index];
                pane.pieces = core::mem::take(&mut job.pieces);
                pane.place();
                self.job = None;
            }
        } else if self.waiting != 0 {
            let index = self.waiting.trailing_zeros() as usize;
            self.waiting &= !(1 << index);
            self.job = self.panes[index]
                .waiting
                .take()
                .map(|panel| (index, self.painter.start(panel)));
        } else {
            return false;
        }
        true
    }

    pub fn show(&self, frame: &mut GraphicsFrame) {
        for pane in &self.panes {
            pane.pieces
                .iter()
                .for_each(|piece| piece.object.show(frame));
        }
    }
}
