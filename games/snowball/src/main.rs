//! Snowball: a tactics game on dimetric. docs/snowball.md is its manual.
//!
//! The game is written as straight-line code: a menu or an animation is a function that calls
//! [`Console::frame`] until it is done. The rules are in the `snowball-rules` crate.
#![no_std]
#![no_main]

extern crate alloc;

mod assets;

mod battle;
mod chapters;
mod console;
mod dialogue;
mod manual;
mod menu;
mod overlay;

mod saves;
mod setup;
mod snow;
mod telemetry;
mod title;
mod ui;

use crate::setup::{Match, Players};
use alloc::boxed::Box;
use battle::Ending;
use console::{Console, Result, Stop};
use saves::Saves;
use snowball_rules::Skill;
use title::Choice;

#[agb::entry]
fn main(gba: agb::Gba) -> ! {
    let Err(stop) = run(Box::leak(Box::new(gba)));
    panic!("{stop:?}");
}

fn run(gba: &'static mut agb::Gba) -> Result<core::convert::Infallible> {
    let mut saves = Saves::open(&mut gba.save);
    let console = &mut *Console::new(gba.graphics.get(), &mut gba.mixer, console::new_stage()?)?;
    let mut demo = 0;
    loop {
        // From two of the docks, the title would be the back of the school's roof.
        console.may_turn = false;
        let choice = title::run(console, &mut saves)?;
        console.may_turn = true;
        let mut next = match choice {
            Choice::Play(players) => {
                title::choose_battle(console, &saves, players)?.map(|setup| (setup, false))
            }
            Choice::Resume(setup) => Some((setup, true)),
            Choice::Demo => {
                console.is_demo = true;
                let ended = battle::play(
                    console,
                    &mut saves,
                    Match {
                        chapter: demo,
                        players: Players::None,
                        skill: Skill::Hard,
                    },
                    false,
                );
                console.is_demo = false;
                demo = (demo + 1) % chapters::ALL.len();
                match ended {
                    Ok(_) | Err(Stop::DemoInterrupted) => None,
                    Err(stop) => return Err(stop),
                }
            }
        };
        while let Some((setup, resumed)) = next {
            next = match battle::play(console, &mut saves, setup, resumed)? {
                Ending::Play(setup) => Some((setup, false)),
                Ending::Title => None,
            };
        }
    }
}
