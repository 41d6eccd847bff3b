//! A framed list with a pointer, and the line of button hints.

use crate::assets::{art, sfx};
use crate::console::{Console, Result};
use crate::telemetry::{self, Prompt};
use crate::ui::text::{self, LINE};
use crate::ui::{Ink, MARGIN, Panel, Slot, Text};
use agb::input::Button;

/// From the window's edge to its labels.
const INDENT: i32 = 13;
/// The top of the line of hints.
pub const HINTS_TOP: i32 = 148;

pub struct Entry {
    pub label: Text,
    /// Shown at the right.
    pub detail: &'static str,
    pub enabled: bool,
}

impl Entry {
    pub fn new(label: impl Into<Text>) -> Self {
        Self {
            label: label.into(),
            detail: "",
            enabled: true,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Place {
    Centre { top: i32 },
    BottomRight,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    /// The pointer has moved.
    Moved,
    /// A has been pressed on an enabled entry.
    Chosen,
    Back,
}

pub struct Menu {
    pub selected: usize,
    prompt: Prompt,
    count: usize,
    /// A bit for each entry.
    enabled: u32,
    corner: (i32, i32),
}

impl Menu {
    pub fn open(
        console: &mut Console,
        prompt: Prompt,
        place: Place,
        entries: &[Entry],
        selected: usize,
    ) -> Self {
        let width = |entry: &Entry| {
            text::width(&entry.label)
                + if entry.detail.is_empty() {
                    0
                } else {
                    text::width(entry.detail) + 6
                }
        };
        let mut panel = Panel::for_lines(
            entries.iter().map(width).max().unwrap_or(0) + INDENT + MARGIN,
            entries.len(),
        );
        let mut enabled = 0;
        for (row, entry) in (0..).zip(entries) {
            let (y, ink) = (
                MARGIN + row * LINE,
                if entry.enabled {
                    Ink::White
                } else {
                    Ink::Slate
                },
            );
            panel.text(INDENT, y, ink, entry.label.clone());
            if !entry.detail.is_empty() {
                panel.text_before(panel.width - MARGIN, y, ink, entry.detail);
            }
            enabled |= u32::from(entry.enabled) << row;
        }
        let corner = match place {
            Place::Centre { top } => ((240 - panel.width) / 2, top),
            Place::BottomRight => (238 - panel.width, HINTS_TOP - panel.height),
        };
        console.ui.put(Slot::Menu, corner.0, corner.1, panel);
        console
            .ui
            .put(Slot::Pointer, 0, 160, Panel::of(&art::POINTER));
        Self {
            selected,
            prompt,
            count: entries.len(),
            enabled,
            corner,
        }
    }

    /// Shows a frame, and says what the player did in it.
    pub fn poll(&mut self, console: &mut Console) -> Result<Option<Answer>> {
        if !console.ui.is_painting(Slot::Menu) {
            let nudge = (console.clock >> 4 & 1) as i32;
            console.ui.move_to(
                Slot::Pointer,
                self.corner.0 + 4 + nudge,
                self.corner.1 + MARGIN + self.selected as i32 * LINE,
            );
        }
        telemetry::asking(console, self.prompt, self.selected as u32)?;
        let (_, step) = console.pad.step();
        Ok(if console.pad.pressed(Button::A) {
            let enabled = self.enabled >> self.selected & 1 != 0;
            console
                .audio
                .play(if enabled { &sfx::CONFIRM } else { &sfx::REFUSE });
            enabled.then_some(Answer::Chosen)
        } else if console.pad.pressed(Button::B) {
            console.audio.play(&sfx::CANCEL);
            Some(Answer::Back)
        } else if step != 0 {
            self.selected = (self.selected as i32 + step).rem_euclid(self.count as i32) as usize;
            console.audio.play(&sfx::TICK);
            Some(Answer::Moved)
        } else {
            None
        })
    }

    /// Waits until the player does something.
    pub fn answer(&mut self, console: &mut Console) -> Result<Answer> {
        loop {
            if let Some(answer) = self.poll(console)? {
                return Ok(answer);
            }
        }
    }

    /// Waits for a choice, and closes. B gives `back`, or does nothing.
    pub fn choose(mut self, console: &mut Console, back: Option<usize>) -> Result<usize> {
        let chosen = loop {
            match (self.answer(console)?, back) {
                (Answer::Chosen, _) => break self.selected,
                (Answer::Back, Some(back)) => break back,
                _ => {}
            }
        };
        self.close(console);
        Ok(chosen)
    }

    pub fn close(self, console: &mut Console) {
        console.ui.hide(&[Slot::Menu, Slot::Pointer]);
    }
}

/// Says what the buttons do, along the bottom of the screen.
pub fn hints(console: &mut Console, line: &'static str) {
    let mut panel = Panel::clear(240, 12);
    panel
        .fill(0, 0, 240, 12, Ink::Navy)
        .text(4, 3, Ink::White, line)
        .text(190, 3, Ink::Ice, "ⓁⓇ Turn");
    console.ui.put(Slot::Hints, 0, HINTS_TOP, panel);
}

/// Asks a question whose first answer is the safe one. Returns whether the second was chosen.
pub fn confirm(
    console: &mut Console,
    question: &'static str,
    answers: [&'static str; 2],
) -> Result<bool> {
    let panel = Panel::message(question);
    console.ui.centre(Slot::Dialogue, 84 - panel.height, panel);
    let menu = Menu::open(
        console,
        Prompt::Question,
        Place::Centre { top: 86 },
        &answers.map(Entry::new),
        0,
    );
    let chosen = menu.choose(console, Some(0))?;
    console.ui.hide(&[Slot::Dialogue]);
    Ok(chosen == 1)
}
