//! A framed list with a pointer.

use super::{Ink, LINE, MARGIN, Text, Ui, slot};
use crate::{Buttons, Pad};
use alloc::vec::Vec;

/// From the window's edge to its labels.
const INDENT: i32 = 13;
/// The most entries that fit on the screen. A longer menu scrolls.
const ROWS: usize = 12;

/// One line of a [`Menu`].
#[derive(Clone)]
pub struct Entry {
    /// Shown at the left.
    pub label: Text,
    /// Shown at the right.
    pub detail: &'static str,
    /// Whether it can be chosen.
    pub enabled: bool,
}

impl Entry {
    /// One that can be chosen, with no detail.
    pub fn new(label: impl Into<Text>) -> Self {
        Self {
            label: label.into(),
            detail: "",
            enabled: true,
        }
    }
}

/// Where a [`Menu`] goes on the screen.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are its edges")]
pub enum Place {
    /// In the middle from left to right.
    Centre { top: i32 },
    /// By its bottom right corner.
    Corner { right: i32, bottom: i32 },
}

/// What the player has done to a [`Menu`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// The pointer has moved.
    Moved,
    /// A has been pressed on an entry that can be chosen.
    Chosen,
    /// A has been pressed on one that cannot.
    Refused,
    /// B has been pressed.
    Back,
}

/// A menu for a game's own loop: in each frame, [`Self::point`] before it is shown and [`Self::answer`]
/// after. [`Console::choose`](crate::Console::choose) does all of that.
pub struct Menu {
    /// The entry that the pointer is at.
    pub selected: usize,
    entries: Vec<Entry>,
    /// The first entry on screen.
    first: usize,
    place: Place,
    corner: (i32, i32),
}

impl Menu {
    /// Puts it on screen.
    pub fn open(ui: &mut Ui, place: Place, entries: &[Entry], selected: usize) -> Self {
        let first = selected.saturating_sub(ROWS - 1);
        let mut menu = Self {
            selected,
            entries: entries.into(),
            first,
            place,
            corner: (0, 0),
        };
        menu.paint(ui);
        ui.put(
            slot::POINTER,
            0,
            160,
            ui.theme().picture(ui.theme().pointer),
        );
        menu
    }

    fn paint(&mut self, ui: &mut Ui) {
        let theme = ui.theme();
        let width = |entry: &Entry| {
            theme.width(&entry.label)
                + if entry.detail.is_empty() {
                    0
                } else {
                    theme.width(entry.detail) + 6
                }
        };
        let widest = self.entries.iter().map(width).max().unwrap_or(0);
        let mut panel = theme.for_lines(widest + INDENT + MARGIN, self.entries.len().min(ROWS));
        for (row, entry) in (0..ROWS as i32).zip(self.entries.iter().skip(self.first)) {
            let (y, ink) = (
                MARGIN + row * LINE,
                if entry.enabled { Ink::TEXT } else { Ink::GREY },
            );
            panel.text(INDENT, y, ink, entry.label.clone());
            if !entry.detail.is_empty() {
                panel.text_before(panel.width - MARGIN, y, ink, entry.detail);
            }
        }
        self.corner = match self.place {
            Place::Centre { top } => ((240 - panel.width) / 2, top),
            Place::Corner { right, bottom } => (right - panel.width, bottom - panel.height),
        };
        ui.put(slot::MENU, self.corner.0, self.corner.1, panel);
    }

    /// Puts the pointer by the selected entry. It nods in time with `clock`, a count of frames.
    pub fn point(&mut self, ui: &mut Ui, clock: u32) {
        let first = self
            .first
            .clamp(self.selected.saturating_sub(ROWS - 1), self.selected);
        if core::mem::replace(&mut self.first, first) != first {
            self.paint(ui);
        }
        if !ui.is_painting(slot::MENU) {
            let (x, row) = (4 + (clock >> 4 & 1) as i32, (self.selected - first) as i32);
            ui.move_to(
                slot::POINTER,
                self.corner.0 + x,
                self.corner.1 + MARGIN + row * LINE,
            );
        }
    }

    /// Obeys the buttons, and says what they did.
    pub fn answer(&mut self, pad: &Pad) -> Option<Answer> {
        let (_, step) = pad.step();
        if pad.pressed(Buttons::A) {
            let is_enabled = self.entries.get(self.selected).is_some_and(|it| it.enabled);
            Some(if is_enabled {
                Answer::Chosen
            } else {
                Answer::Refused
            })
        } else if pad.pressed(Buttons::B) {
            Some(Answer::Back)
        } else if step != 0 && !self.entries.is_empty() {
            self.selected =
                (self.selected as i32 + step).rem_euclid(self.entries.len() as i32) as usize;
            Some(Answer::Moved)
        } else {
            None
        }
    }

    /// Takes it off the screen.
    pub fn close(self, ui: &mut Ui) {
        ui.hide(&[slot::MENU, slot::POINTER]);
    }
}
