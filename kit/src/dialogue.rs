//! Windows that wait for the player: speech, questions and menus.

use crate::ui::{Answer, Entry, Ink, LINE, MARGIN, Menu, Picture, Place, slot};
use crate::{Buttons, Console, Prompt, Result};
use alloc::vec::Vec;

const LINES: usize = 3;
/// The window's corner and size. It has a second place, at the top of the screen.
const LEFT: i32 = 4;
const LOW: i32 = 111;
const HIGH: i32 = 3;
const WIDTH: i32 = 232;
const HEIGHT: i32 = 46;
/// Ticks before the first letter, in which the window is painted.
const PAUSE: usize = 8;

/// Somebody who speaks.
#[derive(Clone, Copy)]
pub struct Speaker {
    /// Shown over the window, unless it is empty.
    pub name: &'static str,
    /// Shown at the window's left. It has room for 32×32 pixels.
    pub portrait: Option<&'static Picture>,
}

impl Speaker {
    /// For signs and narration.
    pub const NOBODY: Self = Self {
        name: "",
        portrait: None,
    };
}

impl Console {
    /// Types out a text of any length, a page at a time. A or B hurries a page, and then turns it.
    pub fn say(&mut self, speaker: Speaker, text: &str) -> Result {
        self.type_out(speaker, text, self.window_top(), true)?;
        self.close_dialogue();
        Ok(())
    }

    /// The same with no speaker.
    pub fn tell(&mut self, text: &str) -> Result {
        self.say(Speaker::NOBODY, text)
    }

    /// Says a question, and returns the place of the answer that is chosen.
    pub fn ask(
        &mut self,
        speaker: Speaker,
        question: &str,
        answers: &[&'static str],
    ) -> Result<usize> {
        let was_in_one = core::mem::take(&mut self.is_in_cutscene);
        self.is_skipping = false;
        let top = self.window_top();
        self.type_out(speaker, question, top, false)?;
        let chosen = self.run_menu(
            Place::Corner {
                right: LEFT + WIDTH,
                bottom: if top == LOW { LOW } else { 157 },
            },
            answers,
            false,
        )?;
        self.close_dialogue();
        self.is_in_cutscene = was_in_one;
        Ok(chosen.unwrap_or(0))
    }

    /// Shows a menu, and returns the place of the label that is chosen, or `None` for B.
    pub fn choose(&mut self, place: Place, labels: &[&'static str]) -> Result<Option<usize>> {
        self.run_menu(place, labels, true)
    }

    fn run_menu(
        &mut self,
        place: Place,
        labels: &[&'static str],
        may_leave: bool,
    ) -> Result<Option<usize>> {
        let entries = Vec::from_iter(labels.iter().copied().map(Entry::new));
        let (mut menu, mut clock) = (Menu::open(&mut self.ui, place, &entries, 0), 0);
        let chosen = loop {
            clock += 1;
            menu.point(&mut self.ui, clock);
            self.frame_for(Prompt::Menu(labels, menu.selected))?;
            match menu.answer(&self.pad) {
                Some(Answer::Moved) => self.click(self.clicks.tick),
                Some(Answer::Chosen) => break Some(menu.selected),
                Some(Answer::Back) if may_leave || labels.is_empty() => break None,
                _ => {}
            }
        };
        self.click(chosen.map_or(self.clicks.cancel, |_| self.clicks.confirm));
        self.pad.consume();
        menu.close(&mut self.ui);
        Ok(chosen)
    }

    fn window_top(&self) -> i32 {
        let foot = self
            .keep_in_view
            .and_then(|actor| self.stage.position(actor))
            .filter(|_| self.is_stage_shown);
        if foot.is_some_and(|foot| self.stage.to_screen(foot).y > LOW - 6) {
            HIGH
        } else {
            LOW
        }
    }

    fn close_dialogue(&mut self) {
        self.ui
            .hide(&[slot::POINTER, slot::PORTRAIT, slot::DIALOGUE, slot::NAME]);
        self.pad.consume();
    }

    fn type_out(
        &mut self,
        speaker: Speaker,
        text: &str,
        top: i32,
        waits_at_the_end: bool,
    ) -> Result {
        if self.is_skipping {
            return Ok(());
        }
        let theme = self.ui.theme();
        let indent = MARGIN + 1 + speaker.portrait.map_or(0, |it| it.width + 4);
        // Laying a long text out takes time, which a frame that has had a game's own work may not have.
        self.frame_for(Prompt::Typing)?;
        let pages = theme.pages(text, WIDTH - indent - MARGIN - 4, LINES);
        let count = pages.len();
        for (number, page) in (1..).zip(pages) {
            let mut panel = theme.window(WIDTH, HEIGHT);
            panel.typed(indent, MARGIN, Ink::TEXT, page.clone());
            self.ui.put(slot::DIALOGUE, LEFT, top, panel);
            if number == 1 {
                self.introduce(speaker, top);
            }
            self.type_page(&page)?;
            if number < count || waits_at_the_end {
                self.wait_for_reader(&page, top)?;
            }
            if self.is_skipping {
                break;
            }
        }
        Ok(())
    }

    fn introduce(&mut self, speaker: Speaker, top: i32) {
        let theme = self.ui.theme();
        if let Some(portrait) = speaker.portrait {
            self.ui.put(
                slot::PORTRAIT,
                LEFT + MARGIN,
                top + (HEIGHT - portrait.height) / 2,
                theme.picture(portrait),
            );
            self.ui.show_with(slot::PORTRAIT, slot::DIALOGUE);
        }
        if !speaker.name.is_empty() {
            self.ui.put(
                slot::NAME,
                LEFT + 4,
                if top == LOW {
                    LOW - LINE
                } else {
                    HIGH + HEIGHT - 1
                },
                theme.label(Ink::EMPHASIS, speaker.name),
            );
        }
    }

    fn type_page(&mut self, page: &str) -> Result {
        let letters = page.chars().count();
        for tick in 0..PAUSE + letters {
            self.ui.type_up_to(tick.saturating_sub(PAUSE));
            self.frame_for(Prompt::Typing)?;
            if self.is_skipping || tick >= PAUSE && self.pad.pressed(Buttons::A | Buttons::B) {
                break;
            } else if tick >= PAUSE && tick % 4 == 0 {
                self.click(self.clicks.letter);
            }
        }
        self.ui.type_up_to(letters);
        Ok(())
    }

    fn wait_for_reader(&mut self, page: &str, top: i32) -> Result {
        let (theme, x, y) = (self.ui.theme(), LEFT + WIDTH - 14, top + HEIGHT - 9);
        self.ui.put(slot::POINTER, x, y, theme.picture(theme.more));
        for clock in (0..32).cycle() {
            if self.is_skipping {
                break;
            }
            self.ui.move_to(slot::POINTER, x, y + clock / 16);
            self.frame_for(Prompt::Page(page))?;
            if self.pad.pressed(Buttons::A | Buttons::B) {
                break;
            }
        }
        self.click(self.clicks.tick);
        self.ui.hide(&[slot::POINTER]);
        Ok(())
    }
}
