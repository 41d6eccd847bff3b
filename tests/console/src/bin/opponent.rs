//! Has the opponent play itself on each battle map, and times it and the rules.
#![no_std]
#![no_main]

extern crate alloc;

use alloc::boxed::Box;
use dimetric::tactics::Range;
use dimetric::{Map, include_map};
use snowball_rules::{Attack, Battle, Command, Field, Lineup, Opponent, Skill};
use stopwatch::{report, time};

static MAPS: [Map; 3] = [
    include_map!("schoolyard-docks"),
    include_map!("millpond-docks"),
    include_map!("hilltop-docks"),
];

#[agb::entry]
fn main(_gba: agb::Gba) -> ! {
    let mut buffer = alloc::vec![0; Field::WORDS];
    let mut range = Box::new(Range::new());
    for seed in 0..6 {
        let field = Field::new(&MAPS[seed % 3], &mut buffer).unwrap();
        let mut opponent = Box::new(Opponent::new([Skill::Normal, Skill::Hard][seed / 3]));
        let mut battle = Box::new(Battle::new(&field, &Lineup::EVEN, seed as u32));
        while battle.winner().is_none() {
            time("think", || opponent.begin(&battle, &field));
            let mut steps = 1;
            let command = loop {
                steps += 1;
                if let Some(command) = time("think", || opponent.step(&field)) {
                    break command;
                }
            };
            report("steps", steps);
            match command {
                Command::Move(_) => time("movement", || {
                    battle.movement(&field, battle.active(), &mut range)
                }),
                Command::Attack(attack, spot) => {
                    time("targets", || battle.targets(&field, Attack::Throw).count());
                    time("forecast", || {
                        battle.forecast(&field, attack, spot).unwrap()
                    });
                }
                _ => drop(time("order", || battle.coming_order().nth(7))),
            }
            time("apply", || battle.apply(&field, command).is_ok());
            report("hash", time("hash", || battle.hash()));
        }
    }
    stopwatch::finish()
}
