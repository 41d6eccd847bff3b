//! The end of a battle: the cheer, the score, and where to go next.

use super::cast::{HEAD, above};
use super::{Ending, Fight};
use crate::assets::{art, music, sfx};
use crate::console::Result;
use crate::menu::{Entry, Menu, Place};
use crate::saves::Saves;
use crate::setup::{Match, Players};
use crate::telemetry::Prompt;
use crate::ui::{self, Ink, MARGIN, Slot, THEME, ink};
use crate::{chapters, dialogue};
use alloc::format;
use alloc::vec::Vec;
use dimetric::space::Facing;
use dimetric_kit::ui::LINE;
use snowball_rules::{Score, Skill, Team};

impl Fight<'_> {
    pub(super) fn celebrate(&mut self, saves: &mut Saves, winner: Team) -> Result<Ending> {
        let Match {
            chapter,
            players,
            skill,
        } = self.setup;
        self.console.ui.hide_all();
        let is_victory = players == Players::One && winner == Team::Blue;
        let is_defeat = players == Players::One && winner == Team::Red;
        let (score, best) = (self.battle.score(winner), saves.progress().scores[chapter]);
        if players != Players::None {
            saves.finish(
                self.console,
                is_victory.then_some((self.setup, points(score, Some(skill)))),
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
            self.rest(4)?;
        }
        if let Some(&first) = standing.first() {
            self.look_at(self.position(first))?;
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
        if !is_defeat {
            self.make_way_for_dialogue(true);
            self.show_score(score, is_victory.then_some((skill, best)))?;
        }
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

    /// `beaten` is the opponent, if there was one, and the best score before this.
    fn show_score(&mut self, score: Score, beaten: Option<(Skill, u16)>) -> Result {
        const WIDTH: i32 = 152;
        const RIGHT: i32 = WIDTH - MARGIN - 2;
        self.console.make_room()?;
        let mut panel = THEME.window(WIDTH, if beaten.is_some() { 76 } else { 65 });
        let counts = [score.standing, score.warmth, score.daylight];
        let mut y = MARGIN + 1;
        for ((label, count), points) in ["Still standing", "Warmth left", "Turns to dusk"]
            .into_iter()
            .zip(counts)
            .zip(score.points())
        {
            panel
                .text(MARGIN + 2, y, Ink::PALE, label)
                .text_before(RIGHT - 40, y, Ink::TEXT, format!("{count}"))
                .text_before(RIGHT, y, Ink::TEXT, format!("{points}"));
            y += LINE;
        }
        let total = points(score, beaten.map(|(skill, _)| skill));
        if let Some((skill, best)) = beaten {
            panel
                .text(MARGIN + 2, y, Ink::PALE, ui::SKILLS[skill as usize])
                .text_before(RIGHT - 40, y, Ink::TEXT, ui::stars(skill))
                .text_before(RIGHT, y, Ink::TEXT, ["x1", "x2", "x3"][skill as usize]);
            y += LINE;
            if total > best {
                panel.text_before(RIGHT - 40, y + 3, ink::SKY, "New best!");
            }
        }
        panel
            .fill(MARGIN, y - 1, WIDTH - 2 * MARGIN, 1, ink::BLUE)
            .text(MARGIN + 2, y + 3, Ink::EMPHASIS, "Score")
            .text_before(RIGHT, y + 3, Ink::EMPHASIS, format!("{total}"));
        self.console.audio.play(&sfx::GAIN);
        dialogue::page(self.console, 158 - panel.height, panel)?;
        self.console.ui.hide(&[Slot::Dialogue]);
        Ok(())
    }
}

/// A win over the computer counts once for each of its stars.
fn points(score: Score, beaten: Option<Skill>) -> u16 {
    score.total() * beaten.map_or(1, |skill| skill as u16 + 1)
}
