//! Battles played on the host, for the console to be led through and compared with.

use super::player::ROM;
use dimetric::Map;
use snowball_rules::{Battle, Command, Field, Lineup, Opponent, Skill, Team};
use std::sync::LazyLock;

pub use snowball_rules::MAP_NAMES as MAPS;

/// One of the cartridge's maps.
pub fn map(name: &str) -> Map<'static> {
    // A map must be aligned.
    static WORDS: LazyLock<Vec<u32>> = LazyLock::new(|| {
        ROM.image()
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_ne_bytes)
            .collect()
    });
    let bytes: &[u8] = bytemuck::cast_slice(&WORDS);
    let starts = (0..bytes.len())
        .step_by(4)
        .filter(|&at| bytes[at..].starts_with(b"DMAP"));
    let map = starts
        .filter_map(|at| Map::from_bytes(&bytes[at..]).ok())
        .find(|map| map.name() == name);
    map.unwrap_or_else(|| panic!("the cartridge has no map {name}"))
}

pub fn field(name: &str) -> Field<'static> {
    Field::new(&map(name), vec![0; Field::WORDS].leak()).unwrap()
}

pub struct Step {
    pub before: Battle,
    pub command: Command,
    /// Of the battle after the command.
    pub hash: u32,
}

/// Plays to the end. Blue does nothing in the battle's first `idle` turns.
pub fn play(field: &Field, mut battle: Battle, skills: [Skill; 2], idle: u16) -> (Vec<Step>, Team) {
    let mut steps = Vec::new();
    loop {
        if let Some(winner) = battle.winner() {
            return (steps, winner);
        }
        let (before, team) = (battle.clone(), battle.active().team());
        let command = match team {
            Team::Blue if battle.turn() <= idle => {
                Command::End(battle.unit(battle.active()).facing)
            }
            _ => Opponent::new(skills[team as usize]).decide(&battle, field),
        };
        battle.apply(field, command).unwrap();
        steps.push(Step {
            before,
            command,
            hash: battle.hash(),
        });
    }
}

/// A way for blue to beat the easy opponent from this seed.
pub fn victory(field: &Field, seed: u32) -> Vec<Step> {
    let battle = Battle::new(field, &Lineup::EVEN, seed);
    let mut tries =
        (0..16).map(|idle| play(field, battle.clone(), [Skill::Hard, Skill::Easy], idle));
    tries
        .find(|(_, winner)| *winner == Team::Blue)
        .expect("blue never wins")
        .0
}

pub fn hashes(steps: &[Step]) -> Vec<u32> {
    steps.iter().map(|step| step.hash).collect()
}
