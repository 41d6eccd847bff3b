//! Progress and the suspended battle, in SRAM.
//!
//! The format's version is inside the data, because agb wipes a save whose name differs.

use crate::console::{Console, Result};
use crate::setup::{Match, Players};
use crate::{dialogue, menu};
use agb::save::SaveManager;
use alloc::boxed::Box;
use dimetric_kit::Found;
use snowball_rules::{Battle, Player, Progress, Save, SaveError, Skill, Suspended};

/// Never change this: see above.
const NAME: &str = "dimetric: Snowball saved game";

pub struct Saves {
    /// `None` if the memory does not work, or holds a newer save that the player has kept.
    memory: Option<dimetric_kit::Saves>,
    save: Box<Save>,
    /// What the player has still to be told.
    news: Option<News>,
}

enum News {
    NoMemory,
    /// The last save is damaged, and the one before it has been read.
    Older,
    Unusable(SaveError),
}

impl Saves {
    #[inline(never)]
    pub fn open(manager: &mut SaveManager) -> Self {
        let mut memory = dimetric_kit::Saves::open(manager, NAME);
        let (save, news) = match memory.read() {
            Found::NoMemory => {
                return Self {
                    memory: None,
                    save: Box::default(),
                    news: Some(News::NoMemory),
                };
            }
            Found::Save(bytes) => (Save::decode(&bytes), None),
            Found::OlderSave(bytes) => (Save::decode(&bytes), Some(News::Older)),
            Found::Blank => (Err(SaveError::Blank), None),
            _ => (Err(SaveError::Damaged), None),
        };
        let (save, news) = save.map_or_else(
            |error| (Box::default(), Some(News::Unusable(error))),
            |save| (Box::new(save), news),
        );
        Self {
            memory: Some(memory),
            save,
            news,
        }
    }

    /// Tells the player, once, what was wrong with the save.
    pub fn greet(&mut self, console: &mut Console) -> Result {
        match self.news.take() {
            None => {}
            Some(News::NoMemory) => dialogue::tell(
                console,
                "*The save memory does not work.*\nYou can play, but nothing will be kept.",
            )?,
            Some(News::Older) => {
                dialogue::tell(
                    console,
                    "*The last save is damaged.*\nThe one before it has been loaded.",
                )?;
                self.write(console)?;
            }
            Some(News::Unusable(SaveError::Blank)) => _ = self.write(console)?,
            Some(News::Unusable(SaveError::Damaged)) => {
                dialogue::tell(
                    console,
                    "*The saved game is damaged*\nand cannot be read.\nA new game has been started.",
                )?;
                self.write(console)?;
            }
            Some(News::Unusable(SaveError::Newer(_))) => {
                let question = "The saved game is from a *newer*\n*version* of Snowball.";
                if menu::confirm(
                    console,
                    question,
                    ["Keep it, and play without saving", "Erase it"],
                )? {
                    self.write(console)?;
                } else {
                    self.memory = None;
                }
            }
        }
        Ok(())
    }

    pub fn progress(&self) -> &Progress {
        &self.save.progress
    }

    pub fn suspended(&self) -> Option<(Match, &Suspended)> {
        let suspended = self.save.suspended.as_ref()?;
        let (players, skill) = match suspended.players[1] {
            Player::Human => (Players::Two, Skill::default()),
            Player::Computer(skill) => (Players::One, skill),
        };
        Some((
            Match {
                chapter: suspended.map.into(),
                players,
                skill,
            },
            suspended,
        ))
    }

    /// Puts a battle aside, in place of any other. Returns whether it has reached the cartridge.
    pub fn suspend(
        &mut self,
        console: &mut Console,
        setup: Match,
        battle: &Battle,
    ) -> Result<bool> {
        if self.memory.is_none() {
            dialogue::tell(
                console,
                "Saving is off, so the battle\ncannot be suspended.",
            )?;
            return Ok(false);
        }
        let red = if setup.players == Players::Two {
            Player::Human
        } else {
            Player::Computer(setup.skill)
        };
        self.save.suspended = Some(Suspended {
            map: setup.chapter as u8,
            players: [Player::Human, red],
            dock: console.stage.dock(),
            battle: battle.clone(),
        });
        self.write(console)
    }

    /// Records a victory and its score, if there was one, and drops the suspended battle if it is over.
    pub fn finish(
        &mut self,
        console: &mut Console,
        won: Option<(Match, u16)>,
        drop_suspended: bool,
    ) -> Result {
        if let Some((Match { chapter, skill, .. }, score)) = won {
            let progress = &mut self.save.progress;
            progress.skill = skill;
            progress.scores[chapter] = progress.scores[chapter].max(score);
            if progress.beaten[chapter].is_none_or(|best| (best as u8) < skill as u8) {
                progress.beaten[chapter] = Some(skill);
            }
        }
        if drop_suspended {
            self.save.suspended = None;
        }
        if won.is_some() || drop_suspended {
            self.write(console)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn write(&mut self, console: &mut Console) -> Result<bool> {
        let Some(memory) = &mut self.memory else {
            return Ok(false);
        };
        let bytes = console.when_free(|| self.save.encode().to_vec())?;
        let written = console.when_free(|| memory.write(&bytes))?;
        if !written {
            dialogue::tell(
                console,
                "*Saving failed.*\nThe cartridge's memory may be faulty.",
            )?;
        }
        Ok(written)
    }
}
