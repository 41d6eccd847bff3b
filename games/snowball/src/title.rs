//! The title screen and the list of battles.

use crate::assets::{art, music};
use crate::battle::Backdrop;
use crate::console::{Console, Result};
use crate::menu::{self, Answer, Entry, Menu, Place};
use crate::saves::Saves;
use crate::setup::{Match, Players};
use crate::telemetry::Prompt;
use crate::ui::{self, BOTTOM_PLATES, Slot, THEME, stars};
use crate::{chapters, manual};
use dimetric_kit::Buttons;

use alloc::format;
use alloc::vec::Vec;
use dimetric::space::{Dock, Turn};
use snowball_rules::Skill;

/// Frames without a button before the demo: ten seconds.
const DEMO_AFTER: u32 = 600;
/// Frames between the camera's turns.
const TURN_EVERY: u32 = 210;

pub enum Choice {
    Play(Players),
    Resume(Match),
    Demo,
}

pub fn run(console: &mut Console, saves: &mut Saves) -> Result<Choice> {
    console.ui.hide_all();
    let mut backdrop = Backdrop::enter(
        console,
        Match {
            chapter: 0,
            players: Players::Two,
            skill: Skill::default(),
        },
    )?;
    console.audio.play_music(&music::TITLE);
    while console.stage.is_fading() {
        console.frame()?;
    }
    saves.greet(console)?;
    loop {
        console
            .ui
            .centre(Slot::Banner, 6, THEME.picture(&art::LOGO));
        let suspended = saves.suspended().map(|(setup, _)| setup);
        let labels = ["Resume battle", "One player", "Two players", "How to play"];
        let first = usize::from(suspended.is_none());
        let entries: Vec<_> = labels[first..].iter().copied().map(Entry::new).collect();
        let mut menu = Menu::open(
            console,
            Prompt::Title,
            Place::Centre {
                top: 89 + 11 * first as i32,
            },
            &entries,
            0,
        );
        let mut idle = 0;
        loop {
            backdrop.tick(&mut console.stage)?;
            let answer = menu.poll(console)?;
            if answer == Some(Answer::Chosen) || console.pad.pressed(Buttons::START) {
                break;
            }
            idle = if console.pad.pressed(Buttons::ALL) {
                0
            } else {
                idle + 1
            };
            if idle == DEMO_AFTER {
                return Ok(Choice::Demo);
            } else if idle % TURN_EVERY == TURN_EVERY - 1
                || console.pad.pressed(Buttons::L | Buttons::R)
            {
                // To and fro, between the docks that see the school's front.
                let is_home = console.stage.dock() == Dock::default();
                console.turn_by_itself(if is_home { Turn::Right } else { Turn::Left });
            }
        }
        backdrop.rest(&mut console.stage)?;
        match (menu.selected() + first, suspended) {
            (0, Some(setup)) => return Ok(Choice::Resume(setup)),
            (1, _) => return Ok(Choice::Play(Players::One)),
            (2, _) => return Ok(Choice::Play(Players::Two)),
            _ => manual::show(console)?,
        }
    }
}

/// Lists the battles, each over its own map. One player must win each to open the next.
pub fn choose_battle(
    console: &mut Console,
    saves: &Saves,
    players: Players,
) -> Result<Option<Match>> {
    console.ui.hide_all();
    let progress = saves.progress();
    let beaten = progress
        .beaten
        .map(|best| best.filter(|_| players == Players::One));
    let is_open =
        |chapter: usize| players == Players::Two || chapter == 0 || beaten[chapter - 1].is_some();
    let entries: Vec<_> = (chapters::ALL.iter().zip(beaten).enumerate())
        .map(|(index, (chapter, best))| Entry {
            label: chapter.name.into(),
            detail: best.map_or("", stars),
            enabled: is_open(index),
        })
        .collect();
    let mut setup = Match {
        chapter: beaten.iter().position(Option::is_none).unwrap_or(0),
        players,
        skill: progress.skill,
    };
    let mut shown = 0;
    menu::hints(console, "Ⓐ Choose  Ⓑ Back");
    let mut menu = Menu::open(
        console,
        Prompt::Battles,
        menu::BOTTOM_RIGHT,
        &entries,
        setup.chapter,
    );
    loop {
        setup.chapter = menu.selected();
        let summary = match is_open(setup.chapter) {
            true => chapters::ALL[setup.chapter].summary,
            false => "Win the battle before this one\nto open it.",
        };
        console.ui.centre(Slot::Note, 3, THEME.message(summary));
        match progress.scores[setup.chapter] {
            best @ 1.. if players == Players::One => {
                let panel = ui::plate(format!("Best score\n*{best}*"));
                console.ui.put(Slot::Unit, 0, BOTTOM_PLATES, panel);
            }
            _ => console.ui.hide(&[Slot::Unit]),
        }
        if core::mem::replace(&mut shown, setup.chapter) != setup.chapter {
            Backdrop::enter(console, setup)?;
        }
        match menu.answer(console)? {
            Answer::Moved => {}
            Answer::Chosen if players == Players::Two => return Ok(Some(setup)),
            Answer::Chosen => match choose_skill(console, setup.skill)? {
                Some(skill) => return Ok(Some(Match { skill, ..setup })),
                None => {
                    menu = Menu::open(
                        console,
                        Prompt::Battles,
                        menu::BOTTOM_RIGHT,
                        &entries,
                        setup.chapter,
                    )
                }
            },
            _ => return Ok(None),
        }
    }
}

fn choose_skill(console: &mut Console, usual: Skill) -> Result<Option<Skill>> {
    console
        .ui
        .centre(Slot::Note, 3, THEME.message("How well do the Reds play?"));
    let entries = Skill::ALL.map(|skill| Entry {
        detail: stars(skill),
        ..Entry::new(ui::SKILLS[skill as usize])
    });
    let menu = Menu::open(
        console,
        Prompt::Skill,
        menu::BOTTOM_RIGHT,
        &entries,
        usual as usize,
    );
    Ok(Skill::ALL
        .get(menu.choose(console, Some(entries.len()))?)
        .copied())
}
