//! What surrounds the turns: the opening and the pause menu.

use super::{Ending, Fight};
use crate::assets::{art, sfx};
use crate::console::Result;
use crate::menu::{self, Entry, Menu, Place};
use crate::saves::Saves;
use crate::setup::Players;
use crate::telemetry::Prompt;
use crate::ui::{Picture, Slot, THEME};
use crate::{dialogue, manual};
use snowball_rules::UnitId;

const BANNER_TOP: i32 = 12;

impl Fight<'_> {
    pub(super) fn open(&mut self) -> Result {
        if self.setup.players == Players::One {
            self.converse(self.chapter().opening)?;
        }
        self.console.audio.play(&sfx::WHISTLE);
        self.drop_banner(&art::FIGHT)?;
        self.console.wait(40)?;
        self.console.ui.hide(&[Slot::Banner]);
        Ok(())
    }

    /// The camera goes to each speaker.
    pub(super) fn converse(&mut self, lines: &[dialogue::Line]) -> Result {
        for line in lines {
            self.look_at(self.position(UnitId::ALL[line.speaker]))?;
            self.make_way_for_dialogue(true);
            if !dialogue::speak(self.console, &self.battle, line)? {
                break;
            }
        }
        self.console.ui.hide(&[Slot::Dialogue]);
        Ok(())
    }

    pub(super) fn drop_banner(&mut self, picture: &'static Picture) -> Result {
        self.console
            .ui
            .centre(Slot::Banner, -64, THEME.picture(picture));
        while self.console.ui.is_painting(Slot::Banner) {
            self.console.frame()?;
        }
        for height in [50, 46, 40, 32, 22, 11, 0, 4, 7, 8, 8, 7, 4, 0, 2, 2, 0] {
            self.console
                .ui
                .move_to(Slot::Banner, (240 - picture.width) / 2, BANNER_TOP - height);
            self.console.frame()?;
        }
        Ok(())
    }

    /// Returns how the battle ends, if the player leaves it.
    pub(super) fn pause(&mut self, saves: &mut Saves) -> Result<Option<Ending>> {
        self.console.audio.play(&sfx::CONFIRM);
        self.cast.hide_cursor(&mut self.console.stage)?;
        let ending = loop {
            self.console.ui.hide_all();
            self.console.make_room()?;
            menu::hints(self.console, "Ⓐ Choose  Ⓑ Back");
            let entries = [
                "Continue",
                "How to play",
                "Suspend",
                "Start again",
                "Give up",
            ]
            .map(Entry::new);
            match Menu::open(
                self.console,
                Prompt::Pause,
                Place::Centre { top: 44 },
                &entries,
                0,
            )
            .choose(self.console, Some(0))?
            {
                0 => break None,
                1 => manual::show(self.console)?,
                2 => {
                    let replaces = saves.suspended().is_some() && !self.was_resumed;
                    let question = "Another battle is suspended.";
                    if replaces
                        && !menu::confirm(self.console, question, ["Keep that one", "Replace it"])?
                    {
                        continue;
                    }
                    if saves.suspend(self.console, self.setup, &self.battle)? {
                        dialogue::tell(
                            self.console,
                            "Saved. You can switch off now.\nChoose *Resume battle* to go on.",
                        )?;
                        break Some(Ending::Title);
                    }
                }
                row => {
                    if menu::confirm(
                        self.console,
                        "Leave this battle unfinished?",
                        ["Stay", "Leave"],
                    )? {
                        break Some(if row == 3 {
                            Ending::Play(self.setup)
                        } else {
                            Ending::Title
                        });
                    }
                }
            }
        };
        self.console.ui.hide_all();
        self.console.wants_pause = false;
        Ok(ending)
    }
}
