//! The input is a save of Snowball without its checksum. A right one is added.

use crate::Target;
use dimetric_bake::{Options, bake_map};
use snowball_rules::{Battle, Command, Field, Lineup, Opponent, Player, Save, Skill, Suspended};
use std::sync::LazyLock;

pub const TARGET: Target = Target {
    name: "save",
    check,
    seeds,
};

static FIELD: LazyLock<Field> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../maps/millpond.toml");
    let map = bake_map(path, &Options::default().turn_steps(0)).expect("a sound map");
    Field::new(&map.leak(), vec![0; Field::WORDS].leak()).expect("a battlefield")
});

/// Plays on for some commands, each of which must be legal.
fn play(battle: &mut Battle, commands: usize) {
    let mut opponent = Opponent::new(Skill::Easy);
    for _ in 0..commands {
        if battle.winner().is_none() {
            let command = opponent.decide(battle, &FIELD);
            battle.apply(&FIELD, command).expect("a legal command");
        }
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let mut battle = Battle::new(&FIELD, &Lineup::EVEN, 1);
    let saves = [0, 31, 60].map(|commands| {
        play(&mut battle, commands);
        let players = [Player::Human, Player::Computer(Skill::Hard)];
        let suspended = Some(Suspended {
            map: 1,
            players,
            dock: dimetric::space::Dock::new(commands as u8),
            battle: battle.clone(),
        });
        Save {
            suspended,
            ..Save::default()
        }
    });
    let unsealed = |save: Save| {
        save.encode()
            .split_last_chunk::<4>()
            .expect("a checksum")
            .0
            .to_vec()
    };
    saves
        .into_iter()
        .chain([Save::default()])
        .map(unsealed)
        .collect()
}

fn check(input: &[u8]) -> bool {
    let sealed = [input, &crc32fast::hash(input).to_le_bytes()].concat();
    let Ok(save) = Save::decode(&sealed) else {
        return false;
    };
    assert_eq!(Save::decode(&save.encode()).as_ref(), Ok(&save));
    if let Some(Suspended { mut battle, .. }) = save.suspended
        && battle.fits(&FIELD)
    {
        if battle.can_undo() {
            battle
                .clone()
                .apply(&FIELD, Command::Undo)
                .expect("an undo that is on offer");
        }
        play(&mut battle, 12);
    }
    true
}
