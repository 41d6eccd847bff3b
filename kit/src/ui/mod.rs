//! Windows and text, shown as agb objects.
//!
//! The game puts a [`Panel`] in a slot. It is painted in the time that frames have to spare, and takes the
//! place of the slot's old panel only when it is whole. So no window, however large, drops a frame or
//! shows half-drawn.

pub(crate) mod canvas;
mod menu;
mod painter;
mod panel;
mod theme;

pub use menu::{Answer, Entry, Menu, Place};
pub use panel::{MARGIN, Panel, Text};
#[doc(hidden)]
pub use theme::Glyph;
pub use theme::{Ink, LINE, Picture, Theme};

#[cfg(target_os = "none")]
use crate::gba::objects::{Bank, Sprite, Uploader};
#[cfg(not(target_os = "none"))]
use crate::host::objects::{Bank, Sprite, Uploader};
use alloc::vec::Vec;
use painter::{Job, Painter, Piece, Typing};

/// The slots that the kit uses. Earlier slots cover later ones, and are painted first.
pub mod slot {
    /// A menu's pointer, and the sign to read on.
    pub const POINTER: usize = 0;
    /// A menu.
    pub const MENU: usize = 1;
    /// A speaker's portrait.
    pub const PORTRAIT: usize = 2;
    /// What is said.
    pub const DIALOGUE: usize = 3;
    /// A speaker's name.
    pub const NAME: usize = 4;
    /// The first that is the game's own.
    pub const FREE: usize = 5;
    /// How many there are. A panel for any later one is not shown.
    pub const COUNT: usize = 16;
}

#[derive(Default)]
struct Pane {
    pieces: Vec<Piece>,
    /// The next panel, until its painting starts.
    waiting: Option<Panel>,
    /// Where the newest panel goes.
    corner: (i32, i32),
    /// What that shows, for [`Ui::keep`].
    value: Option<u32>,
    /// It is not shown while this slot is empty.
    partner: Option<usize>,
}

impl Pane {
    fn place(&mut self) {
        for Piece { sprite, offset } in &mut self.pieces {
            sprite.set_position((self.corner.0 + offset.0, self.corner.1 + offset.1));
        }
    }
}

/// The panels on screen. A slot is a `usize`, or a game's own type that converts to one.
pub struct Ui {
    theme: &'static Theme,
    /// On the heap, because a `Ui` passes over the stack as it is made.
    panes: Vec<Pane>,
    /// A bit for each slot that has a panel waiting.
    waiting: u16,
    job: Option<(usize, Job)>,
    typing: Option<(usize, Typing)>,
    /// How many letters of that are to show.
    letters: usize,
    painter: Painter,
}

impl Ui {
    /// With nothing on screen. It takes 20 KB of the heap.
    pub fn new(theme: &'static Theme) -> Self {
        Self {
            theme,
            panes: core::iter::repeat_with(Pane::default)
                .take(slot::COUNT)
                .collect(),
            waiting: 0,
            job: None,
            typing: None,
            letters: 0,
            painter: Painter::new(),
        }
    }

    /// The theme that it was given.
    pub const fn theme(&self) -> &'static Theme {
        self.theme
    }

    /// Shows a panel with its top-left corner at `x`, `y`, as soon as it is painted.
    pub fn put(&mut self, slot: impl Into<usize>, x: i32, y: i32, panel: Panel) {
        let slot = slot.into();
        self.stop_work_on(slot);
        if panel.typed.is_some() {
            (self.typing, self.letters) = (None, 0);
        }
        if let Some(pane) = self.panes.get_mut(slot) {
            (pane.waiting, pane.corner, pane.value) = (Some(panel), (x, y), None);
            self.waiting |= 1 << slot;
        }
    }

    /// The same, in the middle from left to right.
    pub fn centre(&mut self, slot: impl Into<usize>, y: i32, panel: Panel) {
        self.put(slot, (240 - panel.width) / 2, y, panel);
    }

    /// Keeps a counter or a bar up to date. Call it in every frame: it asks for a new panel only when
    /// `value` has changed or the slot has been emptied. A negative `x` is that of its right edge, from the screen's.
    pub fn keep(
        &mut self,
        slot: impl Into<usize>,
        x: i32,
        y: i32,
        value: u32,
        panel: impl FnOnce(&'static Theme) -> Panel,
    ) {
        let slot = slot.into();
        if self
            .panes
            .get(slot)
            .is_some_and(|pane| pane.value != Some(value))
        {
            let panel = panel(self.theme);
            self.put(
                slot,
                if x < 0 { 240 + x - panel.width } else { x },
                y,
                panel,
            );
            self.panes[slot].value = Some(value);
        }
    }

    /// Holds a slot's panel back until another's is on screen.
    pub(crate) fn show_with(&mut self, slot: usize, partner: usize) {
        self.panes[slot].partner = Some(partner);
    }

    /// Shows so many letters of the newest [typed](Panel::typed) text.
    pub fn type_up_to(&mut self, letters: usize) {
        self.letters = letters;
    }

    /// Moves a panel, at once.
    pub fn move_to(&mut self, slot: impl Into<usize>, x: i32, y: i32) {
        if let Some(pane) = self.panes.get_mut(slot.into()) {
            // The hardware wraps coordinates, so anything far off is kept just out of sight.
            pane.corner = (x.clamp(-240, 240), y.clamp(-64, 160));
            pane.place();
        }
    }

    /// Empties some slots.
    pub fn hide(&mut self, slots: &[impl Into<usize> + Copy]) {
        slots.iter().for_each(|&slot| self.empty(slot.into()));
    }

    /// Empties all.
    pub fn hide_all(&mut self) {
        (0..slot::COUNT).for_each(|slot| self.empty(slot));
    }

    fn empty(&mut self, slot: usize) {
        self.stop_work_on(slot);
        if let Some(pane) = self.panes.get_mut(slot) {
            *pane = Pane::default();
            self.waiting &= !(1 << slot);
        }
    }

    fn stop_work_on(&mut self, slot: usize) {
        self.job.take_if(|(painting, _)| *painting == slot);
        self.typing.take_if(|(typing, _)| *typing == slot);
    }

    /// Whether a slot's newest panel is not on screen yet.
    pub fn is_painting(&self, slot: impl Into<usize>) -> bool {
        let slot = slot.into();
        self.panes
            .get(slot)
            .is_some_and(|pane| pane.waiting.is_some())
            || self.job.as_ref().is_some_and(|it| it.0 == slot)
    }

    /// How many pieces of 32×32 pixels have been left out, for want of sprite memory or a palette.
    pub const fn pieces_dropped(&self) -> u32 {
        self.painter.dropped
    }

    /// Paints a little, as one step of `Screen::commit_in_steps`. Returns `false` if there was nothing to paint.
    pub fn paint(&mut self) -> bool {
        if let Some((slot, job)) = &mut self.job {
            if self.painter.advance(job) {
                let pane = &mut self.panes[*slot];
                pane.pieces = core::mem::take(&mut job.pieces);
                pane.place();
                if let Some((pen, text)) = job.panel.typed.take() {
                    let (bank, height) = (job.bank.take(), job.panel.height);
                    self.typing = Some((
                        *slot,
                        Typing {
                            pen,
                            text,
                            bank,
                            height,
                            done: [0; 2],
                            stale: 0,
                        },
                    ));
                }
                self.job = None;
            }
        } else if self.waiting != 0 {
            let slot = self.waiting.trailing_zeros() as usize;
            self.waiting &= !(1 << slot);
            self.job = self.panes[slot]
                .waiting
                .take()
                .map(|panel| (slot, self.painter.start(panel)));
        } else if let Some((slot, typing)) = &mut self.typing {
            let pane = &mut self.panes[*slot];
            if !self
                .painter
                .type_on(typing, self.theme, self.letters, &mut pane.pieces)
            {
                return false;
            }
            pane.place();
        } else {
            return false;
        }
        true
    }

    /// The sprites to show, the nearest first.
    pub(crate) fn sprites(&self) -> impl Iterator<Item = &Sprite> {
        let is_shown = |pane: &&Pane| {
            pane.partner
                .is_none_or(|it| !self.panes[it].pieces.is_empty())
        };
        self.panes
            .iter()
            .filter(is_shown)
            .flat_map(|pane| &pane.pieces)
            .map(|piece| &piece.sprite)
    }

    #[cfg(target_os = "none")]
    pub(crate) fn uploader(&mut self) -> &mut Uploader {
        &mut self.painter.uploader
    }
}
