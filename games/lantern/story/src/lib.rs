//! Lantern. The maps say what is where, by their markers: docs/lantern.md lists those.
#![no_std]
#![allow(missing_docs, reason = "a part of one program")]

extern crate alloc;

mod boss;
mod foes;
mod machines;
mod people;
mod scenes;
mod things;
pub mod tilly;
mod visit;

use alloc::boxed::Box;
use core::convert::Infallible;
use dimetric::CameraBounds;
use dimetric_kit::ui::Place;
use dimetric_kit::{Clicks, Console, Door, Key, Machine, Progress, Result, Speaker};
use visit::{Exit, Visit};

dimetric::include_assets!();
dimetric_kit::include_kit!();

/// What marks a save as this game's. Never change it.
pub const NAME: &str = "dimetric: Lantern saved game";
/// The version of what the keys below mean.
pub const VERSION: u16 = 1;

/// Hearts that she has lost.
pub const HURT: Key = Key::new("hurt");
pub const VESSELS: Key = Key::new("vessels");
pub const KEYS: Key = Key::new("keys");
pub const EMBERS: Key = Key::new("embers");
/// Sparks in her pocket, and all that she has ever found.
pub const SPARKS: Key = Key::new("sparks");
pub const FOUND: Key = Key::new("sparks found");

/// What an actor is: its tag.
pub mod tag {
    pub const TILLY: u16 = 1;
    /// Answers to A.
    pub const USABLE: u16 = 2;
    pub const HEN: u16 = 3;
    pub const SPARK: u16 = 4;
    pub const HEART: u16 = 5;
    pub const CRATE: u16 = 6;
    pub const FERRY: u16 = 7;
    pub const FOE: u16 = 8;
    pub const BOSS: u16 = 9;
    pub const DUST: u16 = 10;
    /// Goes when its animation ends.
    pub const EFFECT: u16 = 11;
}

pub fn console(machine: Machine) -> Result<Box<Console>> {
    let mut stage =
        dimetric::stage!(&maps::SQUARE, sprites: 32, cells: (16, 16), bodies: 12, routes: 2)?;
    stage.enable_boxes(dimetric::box_memory!())?;
    stage.set_camera_bounds(CameraBounds::Map);
    stage.set_camera_margin(24);
    let mut console = Console::new(machine, stage, &THEME, MAPS);
    console.clicks = Clicks {
        tick: Some(&effects::TICK),
        confirm: Some(&effects::CONFIRM),
        cancel: Some(&effects::CANCEL),
        letter: Some(&effects::LETTER),
        turn: Some(&effects::TURN),
    };
    Ok(console)
}

pub fn run(console: &mut Console) -> Result<Infallible> {
    loop {
        console.progress = title(console)?;
        play(console)?;
    }
}

fn title(console: &mut Console) -> Result<Progress> {
    console.show_backdrop(&backdrops::TITLE)?;
    let saved = console.load(VERSION)?;
    console.play_music(&music::TITLE);
    let labels = &["Go on", "New game"][usize::from(saved.is_none())..];
    loop {
        match (console.choose(Place::Centre { top: 120 }, labels)?, &saved) {
            (None, _) => {}
            (Some(_), None) => break,
            (Some(0), Some(saved)) => return Ok(saved.clone()),
            _ if console.ask(
                Speaker::NOBODY,
                "A new game takes the place of the saved one.",
                &["Keep it", "Begin again"],
            )? == 1 =>
            {
                break;
            }
            _ => {}
        }
    }
    Ok(Progress::new(VERSION))
}

/// Goes from map to map, until the story ends or the player leaves.
fn play(console: &mut Console) -> Result {
    let (mut door, mut spot) = (last_door(console), None);
    loop {
        let marker = console.enter(door)?;
        console.save()?;
        let exit = Visit::begin(console, marker, spot.take())?.run()?;
        console.ui.hide_all();
        door = match exit {
            Exit::Through(door) => door,
            Exit::BackToTheDoor => last_door(console),
            Exit::Rested(at) => {
                spot = Some(at);
                last_door(console)
            }
            Exit::Title => return Ok(()),
        };
    }
}

fn last_door(console: &Console) -> Door<'static> {
    console.last_door().unwrap_or(Door {
        map: maps::SQUARE.name(),
        marker: maps::square::markers::START,
    })
}

pub fn most_hearts(progress: &Progress) -> i32 {
    5 + progress.count(VESSELS)
}
