//! The kit's menu with Snowball's sounds, and the button hints.

use crate::assets::sfx;
use crate::console::{Console, Result};
use crate::telemetry::{self, Prompt};
use crate::ui::{self, BOTTOM_PLATES, Ink, PLATE_WIDTH, Slot, THEME};

pub use dimetric_kit::ui::{Answer, Entry, Place};

pub const BOTTOM_RIGHT: Place = Place::Corner {
    right: 240,
    bottom: BOTTOM_PLATES,
};

pub struct Menu {
    list: dimetric_kit::ui::Menu,
    prompt: Prompt,
}

impl Menu {
    pub fn open(
        console: &mut Console,
        prompt: Prompt,
        place: Place,
        entries: &[Entry],
        selected: usize,
    ) -> Self {
        Self {
            list: dimetric_kit::ui::Menu::open(&mut console.ui, place, entries, selected),
            prompt,
        }
    }

    pub const fn selected(&self) -> usize {
        self.list.selected
    }

    /// Shows a frame, and says what the player did in it. What is refused counts as nothing.
    pub fn poll(&mut self, console: &mut Console) -> Result<Option<Answer>> {
        self.list.point(&mut console.ui, console.clock);
        telemetry::asking(console, self.prompt, self.selected() as u32)?;
        let answer = self.list.answer(&console.pad);
        console.audio.play(match answer {
            None => return Ok(None),
            Some(Answer::Chosen) => &sfx::CONFIRM,
            Some(Answer::Refused) => &sfx::REFUSE,
            Some(Answer::Back) => &sfx::CANCEL,
            Some(_) => &sfx::TICK,
        });
        Ok(answer.filter(|&it| it != Answer::Refused))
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
                (Answer::Chosen, _) => break self.selected(),
                (Answer::Back, Some(back)) => break back,
                _ => {}
            }
        };
        self.close(console);
        Ok(chosen)
    }

    pub fn close(self, console: &mut Console) {
        self.list.close(&mut console.ui);
    }
}

/// Says what the buttons do, in the bottom right corner. The second line is short.
pub fn hints(console: &mut Console, lines: &'static str) {
    let mut panel = ui::plate(lines);
    panel.text_before(PLATE_WIDTH - 4, 14, Ink::PALE, "ⓁⓇ Turn");
    console
        .ui
        .put(Slot::Hints, PLATE_WIDTH, BOTTOM_PLATES, panel);
}

/// Asks a question whose first answer is the safe one. Returns whether the second was chosen.
pub fn confirm(
    console: &mut Console,
    question: &'static str,
    answers: [&'static str; 2],
) -> Result<bool> {
    let panel = THEME.message(question);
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
