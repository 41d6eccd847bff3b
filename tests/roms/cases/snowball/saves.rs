//! The save memory: suspending, power cuts, and memory that is blank, damaged or newer.

use super::player::{Player, Prompt};
use super::script;
use agb_save::{SaveSlotManager, StorageInfo, StorageMedium};
use dimetric_emulator::Keys;
use snowball_rules::{Battle, Lineup, Random, Save, Skill, Team};
use std::convert::Infallible;
use std::num::NonZeroUsize;

/// A cartridge of format 1, suspended in the middle of a turn. It must load for ever.
const FIXTURE: &[u8] = include_bytes!("fixtures/version-1.sav");
/// The same in format 2: two players at the lock, from dock 1, after the bridges have changed.
const SECOND_FIXTURE: &[u8] = include_bytes!("fixtures/version-2.sav");

/// Save memory for agb's save library on the host. It lists the bytes written, in order.
struct Sram {
    bytes: Vec<u8>,
    written: Vec<(usize, u8)>,
}

impl StorageMedium for &mut Sram {
    type Error = Infallible;

    fn info(&self) -> StorageInfo {
        StorageInfo {
            size: self.bytes.len(),
            erase_size: None,
            write_size: NonZeroUsize::MIN,
        }
    }

    fn read(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), Infallible> {
        buffer.copy_from_slice(&self.bytes[offset..][..buffer.len()]);
        Ok(())
    }

    fn erase(&mut self, _: usize, _: usize) -> Result<(), Infallible> {
        Ok(())
    }

    fn write(&mut self, offset: usize, data: &[u8]) -> Result<(), Infallible> {
        self.bytes[offset..][..data.len()].copy_from_slice(data);
        self.written.extend((offset..).zip(data.iter().copied()));
        Ok(())
    }
}

impl Sram {
    fn of(bytes: &[u8]) -> Self {
        Self {
            bytes: bytes.to_vec(),
            written: Vec::new(),
        }
    }

    fn open(&mut self) -> SaveSlotManager<&mut Self, ()> {
        SaveSlotManager::new(self, 1, *b"dimetric: Snowball saved game   ").unwrap()
    }

    fn data(&mut self) -> Vec<u8> {
        self.open().read(0).unwrap()
    }

    fn store(mut self, data: &[u8]) -> Self {
        self.open().write(0, &data, &()).unwrap();
        self
    }
}

pub fn save_in(sram: &[u8]) -> Save {
    Save::decode(&Sram::of(sram).data()).unwrap()
}

fn suspend(player: &mut Player) {
    player.read_on();
    player.press(Keys::START);
    player.choose(Prompt::Pause, 2);
    assert_eq!(player.asked(), Prompt::Page);
}

/// Powers on and resumes.
fn resume(sram: &[u8]) -> Player {
    let mut player = Player::power_on(Some(sram));
    player.choose(Prompt::Title, 0);
    assert_eq!(player.read_on(), Prompt::Orders);
    player
}

#[test]
fn a_suspended_battle_goes_on_as_if_the_power_had_stayed_on() {
    let mut player = Player::power_on(None);
    player.start(0, Some(Skill::Easy));
    let steps = script::victory(&script::field("schoolyard"), player.telemetry().seed);
    let is_blue = |battle: &Battle| battle.active().team() == Team::Blue;
    let is_midturn = |battle: &Battle| {
        is_blue(battle) && battle.turn() > 8 && battle.can_undo() && !battle.has_acted()
    };
    let pause = steps
        .iter()
        .position(|step| is_midturn(&step.before))
        .unwrap();
    for (index, step) in steps[..pause + 16].iter().enumerate() {
        if index == pause {
            player.read_on();
            player.press(Keys::L);
            assert_eq!(player.settle(), 3);
            suspend(&mut player);
            let sram = player.gba.sram().to_vec();
            assert_eq!(save_in(&sram).suspended.unwrap().battle, step.before);

            player = resume(&sram);
            assert_eq!(player.settle(), 3);
            assert_eq!(player.telemetry().hash, step.before.hash());
        }
        if is_blue(&step.before) {
            player.give(&step.before, step.command);
        }
    }
    player.read_on();
    assert_eq!(
        player.hashes[..16],
        script::hashes(&steps[pause..pause + 16])
    );
}

#[test]
fn a_save_of_the_first_version_loads() {
    let battle = save_in(FIXTURE).suspended.unwrap().battle;
    assert!(battle.turn() > 8 && battle.can_undo());
    assert_eq!(resume(FIXTURE).telemetry().hash, battle.hash());
}

#[test]
fn a_save_of_the_second_version_loads_at_its_dock() {
    let battle = save_in(SECOND_FIXTURE).suspended.unwrap().battle;
    assert_eq!(battle.raised_bridge(&script::field("lock")), Some(1));
    let mut player = resume(SECOND_FIXTURE);
    assert_eq!(player.telemetry().hash, battle.hash());
    assert_eq!(player.settle(), 1);
}

/// The fixture has no stars, so some are written into it, where version 1 has them.
#[test]
fn the_first_versions_stars_and_battle_are_kept_when_it_is_written_as_the_second() {
    let mut data = Sram::of(FIXTURE).data();
    assert_eq!(data[4], 1);
    data.truncate(data.len() - 4);
    data[8..11].copy_from_slice(&[3, 1, 2]);
    data.extend(crc32fast::hash(&data).to_le_bytes());
    let old = Sram::of(FIXTURE).store(&data).bytes;

    let mut player = resume(&old);
    suspend(&mut player);
    assert_eq!(Sram::of(player.gba.sram()).data()[4], 2);
    let new = save_in(player.gba.sram());
    let stars = [Skill::Hard, Skill::Easy, Skill::Normal].map(Some);
    assert_eq!(new.progress.beaten, [stars, [None; 3]].concat()[..]);
    assert_eq!(new.suspended, save_in(FIXTURE).suspended);

    // Three wins open the fourth battle, but not the fifth.
    let mut player = Player::power_on(Some(&old));
    player.choose(Prompt::Title, 1);
    player.choose(Prompt::Battles, 4);
    player.choose(Prompt::Battles, 3);
    assert_eq!(player.asked(), Prompt::Skill);
}

#[test]
fn a_power_cut_at_any_byte_keeps_the_old_save_or_the_new() {
    let mut player = resume(FIXTURE);
    let old = save_in(FIXTURE);
    player.choose(Prompt::Orders, 0);
    suspend(&mut player);
    let after = player.gba.sram().to_vec();
    let new = save_in(&after);
    assert_ne!(old, new);

    // The console's own library, run here, gives the order of the bytes that the console wrote.
    let replay = Sram::of(FIXTURE).store(&new.encode());
    assert!(replay.bytes == after);
    let (mut cut, mut kept) = (FIXTURE.to_vec(), [0; 2]);
    for (count, &(address, byte)) in replay.written.iter().enumerate() {
        cut[address] = byte;
        let found = save_in(&cut);
        kept[[&old, &new]
            .iter()
            .position(|save| **save == found)
            .unwrap()] += 1;
        if count % 64 == 32 {
            assert_eq!(
                resume(&cut).telemetry().hash,
                found.suspended.unwrap().battle.hash()
            );
        }
    }
    assert!(kept[0] > 0 && kept[1] > 0);
}

/// Pixels in which the bottom of the title screen is the interface's navy: a notice's strip.
fn notice_pixels(player: &mut Player) -> usize {
    assert_eq!(player.asked(), Prompt::Title);
    player.wait(30);
    player.gba.screen().pixels()[148 * 240..]
        .iter()
        .filter(|&&colour| colour == 0x30A4)
        .count()
}

#[test]
fn blank_or_random_memory_gets_a_new_save_without_a_word() {
    let mut dice = Random::new(3);
    let noise = (0..0x8000).map(|_| dice.below(256) as u8).collect();
    for sram in [vec![0x00; 0x8000], vec![0xFF; 0x8000], noise] {
        let mut player = Player::watching(Some(&sram));
        assert!(notice_pixels(&mut player) < 100);
        assert_eq!(save_in(player.gba.sram()), Save::default());
        player.start(0, Some(Skill::Easy));
        assert_eq!(player.read_on(), Prompt::Orders);
    }
}

#[test]
fn a_damaged_save_is_reported_and_replaced() {
    let mut data = Sram::of(FIXTURE).data();
    let mut flipped = FIXTURE.to_vec();
    flipped[FIXTURE
        .windows(32)
        .position(|bytes| bytes == &data[..32])
        .unwrap()
        + 20] ^= 4;
    data[20] ^= 4;
    // agb formats the memory if its first sector is damaged: in its own mark, or in the game's name.
    let [mark, name] = [9, 20].map(|at| {
        let mut sram = FIXTURE.to_vec();
        sram[at] ^= 1;
        sram
    });
    for sram in [flipped, Sram::of(FIXTURE).store(&data).bytes, mark, name] {
        let mut player = Player::power_on(Some(&sram));
        assert_eq!(player.asked(), Prompt::Page);
        player.start(0, None);
        let fresh = Battle::new(
            &script::field("schoolyard"),
            &Lineup::EVEN,
            player.telemetry().seed,
        );
        suspend(&mut player);
        assert_eq!(resume(player.gba.sram()).telemetry().hash, fresh.hash());
    }
}

#[test]
fn the_player_is_told_when_the_older_copy_is_used() {
    let mut flipped = FIXTURE.to_vec();
    flipped[144] ^= 1;
    let mut player = Player::power_on(Some(&flipped));
    assert_eq!(player.asked(), Prompt::Page);
    assert_eq!(player.read_on(), Prompt::Title);
    assert_eq!(player.power_cycle().asked(), Prompt::Title);
}

#[test]
fn a_newer_save_is_erased_only_when_the_player_says_so() {
    let mut data = [
        b"SNOW".as_slice(),
        &(Save::VERSION + 1).to_le_bytes(),
        &[3, 0],
        &[1, 2, 3],
    ]
    .concat();
    data.extend(crc32fast::hash(&data).to_le_bytes());
    let newer = Sram::of(FIXTURE).store(&data).bytes;

    let mut player = Player::power_on(Some(&newer));
    player.choose(Prompt::Question, 0);
    player.start(0, None);
    suspend(&mut player);
    assert_eq!(player.read_on(), Prompt::Pause);
    assert!(player.gba.sram() == newer);

    let mut player = player.power_cycle();
    player.choose(Prompt::Question, 1);
    assert_eq!(player.asked(), Prompt::Title);
    assert_eq!(save_in(player.gba.sram()), Save::default());
}
