//! The save format.

use crate::fields::park;
use dimetric::space::{Dock, Facing};
use dimetric::tactics::Spot;
use snowball_rules::{
    Battle, Command, Opponent, Player, Progress, Save, SaveError, Skill, Suspended, UnitId,
};

/// A save of version 1, made in the middle of a turn. Never write it again: later versions must
/// go on reading it.
const VERSION_1: &[u8] = include_bytes!("version-1.sav");
/// The same battle in version 2, with scores, a dock and the last map.
const VERSION_2: &[u8] = include_bytes!("version-2.sav");

/// Puts a right checksum on changed bytes, bit by bit.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    let crc = bytes.iter().fold(!0_u32, |crc, &byte| {
        (0..8).fold(crc ^ u32::from(byte), |crc, _| {
            (crc >> 1) ^ ((crc & 1) * 0xEDB8_8320)
        })
    });
    bytes.extend((!crc).to_le_bytes());
    bytes
}

/// A battle in which everyone has a snowball fewer. Only a save can give one.
pub fn one_short(battle: Battle) -> Battle {
    const FIRST_UNIT: usize = 34;
    let suspended = Some(Suspended {
        map: 0,
        players: [Player::Human; 2],
        dock: Dock::new(0),
        battle,
    });
    let mut bytes = Save {
        suspended,
        ..Save::default()
    }
    .encode()
    .to_vec();
    (0..8).for_each(|unit| bytes[FIRST_UNIT + 10 * unit + 6] -= 1);
    Save::decode(&resealed(bytes))
        .unwrap()
        .suspended
        .unwrap()
        .battle
}

#[test]
fn the_fixture_of_version_2_is_read() {
    let save = Save::decode(VERSION_2).unwrap();
    assert_eq!(save.encode(), VERSION_2);
    assert_eq!(save.progress.scores, [2910, 640, 1500, 1280, 705, 0]);
    assert_eq!(save.progress.beaten[4..], [Some(Skill::Easy), None]);
    let Suspended {
        map, dock, battle, ..
    } = save.suspended.unwrap();
    assert_eq!((map, dock, battle.turn()), (5, Dock::new(3), 27));
}

#[test]
fn the_fixture_of_version_1_is_read_and_loses_nothing_when_it_is_written_again() {
    let save = Save::decode(VERSION_1).unwrap();
    assert_eq!(save.encode()[4..6], [2, 0]);
    assert_eq!(Save::decode(&save.encode()).as_ref(), Ok(&save));
    assert_eq!(
        save.progress,
        Progress {
            beaten: [Some(Skill::Hard), Some(Skill::Easy), None, None, None, None],
            scores: [0; 6],
            skill: Skill::Hard,
            flags: 0x0102
        }
    );
    let Suspended {
        map,
        players,
        dock,
        mut battle,
    } = save.suspended.unwrap();
    assert_eq!(
        (map, players),
        (2, [Player::Human, Player::Computer(Skill::Normal)])
    );
    assert_eq!(dock, Dock::new(0));
    assert!(battle.fits(&park()) && battle.has_moved() && !battle.has_acted());
    assert_eq!((battle.turn(), battle.active()), (27, UnitId::ALL[4]));
    assert_eq!(
        UnitId::ALL.map(|id| battle.unit(id).warmth),
        [0, 0, 36, 22, 30, 26, 34, 8]
    );
    let last = battle.unit(UnitId::ALL[7]);
    assert_eq!(
        (last.spot, last.facing, last.charge, last.mitten),
        (Spot::ground(7, 8), Facing::West, 4, true)
    );
    assert!(
        battle
            .items()
            .map(|(slot, item)| (slot, item.spot))
            .eq([(4, Spot::ground(7, 3))])
    );
    battle.apply(&park(), Command::Undo).unwrap();
}

#[test]
fn blank_damaged_and_newer_are_told_apart() {
    for blank in [&[][..], &[0; 300], &[0xFF; 300]] {
        assert_eq!(Save::decode(blank), Err(SaveError::Blank));
    }
    for length in 1..VERSION_1.len() {
        assert_eq!(Save::decode(&VERSION_1[..length]), Err(SaveError::Damaged));
    }
    for bit in 0..8 * VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(Save::decode(&bytes), Err(SaveError::Damaged));
    }
    let newer = [b"SNOW", &[3, 0, 0, 1][..], &[7; 256 + 4]].concat();
    assert_eq!(Save::decode(&resealed(newer)), Err(SaveError::Newer(3)));
    assert_eq!(
        Save::decode(&[&Save::default().encode(), &[9; 50][..]].concat()),
        Ok(Save::default())
    );
}

#[test]
fn whatever_is_accepted_can_be_played() {
    let field = park();
    let (mut accepted, mut refused) = (0, 0);
    for (index, value) in (8..VERSION_1.len() - 4)
        .flat_map(|index| [0, 1, 2, 7, 31, 110, 255].map(|value| (index, value)))
    {
        let mut bytes = VERSION_1.to_vec();
        bytes[index] = value;
        let Some(Suspended { mut battle, .. }) = Save::decode(&resealed(bytes))
            .ok()
            .and_then(|save| save.suspended)
        else {
            refused += 1;
            continue;
        };
        if battle.fits(&field) {
            accepted += 1;
            let (_, mut opponent) = (
                battle.apply(&field, Command::Undo),
                Opponent::new(Skill::Easy),
            );
            while battle.winner().is_none() {
                battle
                    .apply(&field, opponent.decide(&battle, &field))
                    .unwrap();
            }
            assert!(battle.apply(&field, Command::End(Facing::North)).is_err());
        }
    }
    assert!(accepted > 200 && refused > 200, "{accepted} {refused}");
}
