//! What surrounds the turns: the opening, the pause menu and the result.

use super::cast::{HEAD, above};
use super::{Ending, Fight};
use crate::assets::{art, music, sfx};
use crate::console::Result;
use crate::menu::{self, Entry, Menu, Place};
use crate::saves::Saves;
use crate::setup::{Match, Players};
use crate::telemetry::Prompt;
use crate::ui::{Picture, Slot, THEME};
use crate::{chapters, dialogue, manual};
use alloc::vec::Vec;
use dimetric::space::Facing;
use snowball_rules::{Team, UnitId};

const BANNER_TOP: i32 = 12;

impl Fight<'_> {
    pub(super) fn open(&mut self) -> Result {
        if self.setup.players == Players::One {
            self.converse(chapters::ALL[self.setup.chapter].opening)?;
        }
        self.console.audio.play(&sfx::WHISTLE);
        self.drop_banner(&art::FIGHT)?;
        self.console.wait(40)?;
        self.console.ui.hide(&[Slot::Banner]);
        Ok(())
    }

    /// The camera goes to each speaker.
    fn converse(&mut self, lines: &[dialogue::Line]) -> Result {
        for line in lines {
            self.look_at(self.position(UnitId::ALL[line.speaker]));
            if !dialogue::speak(self.console, &self.battle, line)? {
                break;
            }
        }
        self.console.ui.hide(&[Slot::Dialogue]);
        Ok(())
    }

    fn drop_banner(&mut self, picture: &'static Picture) -> Result {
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
            self.console.make_room(25_000)?;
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

    pub(super) fn celebrate(&mut self, saves: &mut Saves, winner: Team) -> Result<Ending> {
        let Match {
            chapter, players, ..
        } = self.setup;
        self.console.ui.hide_all();
        let is_victory = players == Players::One && winner == Team::Blue;
        let is_defeat = players == Players::One && winner == Team::Red;
        if players != Players::None {
            saves.finish(
                self.console,
                is_victory.then_some(self.setup),
                self.was_resumed,
            )?;
        }
        self.console.audio.play_music(if is_defeat {
            &music::DEFEAT
        } else {
            &music::VICTORY
        });
        let standing: Vec<_> = winner
            .members()
            .into_iter()
            .filter(|&id| self.battle.unit(id).is_standing())
            .collect();
        let to_camera = Facing::South.rotated(2 * i32::from(self.console.stage.dock().index()));
        for &id in standing.iter().rev() {
            self.actor(id)?.set_facing(to_camera).play("cheer")?;
            self.effect("sparkle", above(self.position(id), HEAD))?;
            self.console.stage.follow(self.cast.unit(id));
            self.rest(4)?;
        }
        self.rest(24)?;
        self.drop_banner(match winner {
            _ if is_victory => &art::VICTORY,
            _ if is_defeat => &art::DEFEAT,
            Team::Blue => &art::BLUE_WINS,
            Team::Red => &art::RED_WINS,
        })?;
        self.console.wait(120)?;
        if players == Players::None {
            return self.console.wait(90).map(|()| Ending::Title);
        }
        self.console.audio.play_music(&music::TITLE);
        let has_next = is_victory && chapter + 1 < chapters::ALL.len();
        if is_victory {
            self.converse(chapters::ALL[chapter].closing)?;
            if !has_next {
                dialogue::tell(
                    self.console,
                    "★ *The End* ★\nThe whole town's snow is yours.\nThank you for playing!",
                )?;
            }
        }

        let next = Match {
            chapter: chapter + 1,
            ..self.setup
        };
        let choices = [
            ("Next battle", Ending::Play(next)),
            ("Rematch", Ending::Play(self.setup)),
            ("Title", Ending::Title),
        ];
        let choices = &choices[usize::from(!has_next)..];
        let entries: Vec<_> = choices
            .iter()
            .map(|&(label, _)| Entry::new(label))
            .collect();
        let menu = Menu::open(
            self.console,
            Prompt::Result,
            Place::Centre { top: 106 },
            &entries,
            0,
        );
        Ok(choices[menu.choose(self.console, None)?].1)
    }
}
