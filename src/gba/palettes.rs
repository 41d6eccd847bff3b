//! Sharing palette memory with a game that writes it through agb.
//!
//! The hardware stores a colour's top bit and draws nothing with it, and agb's colours have it
//! clear. So the engine sets it in what it writes, and can see later what the game has replaced.

use super::hardware::{self, PALETTES};
use crate::frame::Wash;
use alloc::{boxed::Box, vec};

/// The first background bank that is the game's.
pub(super) const GAMES_BANK: usize = 13;
const MARK: u16 = 1 << 15;

fn read(entry: usize) -> u16 {
    // SAFETY: an aligned read within palette memory.
    unsafe { PALETTES.cast::<u16>().add(entry & 511).read_volatile() }
}

fn write(entry: usize, colour: u16) {
    // SAFETY: an aligned write within palette memory.
    unsafe { (PALETTES.cast::<u16>().add(entry & 511)).write_volatile(colour) };
}

/// Writes the engine's background banks, and marks one entry of each.
pub(super) fn set_background(words: &[u32; GAMES_BANK * 8]) {
    hardware::set_colours(0, words);
    for entry in (0..GAMES_BANK).map(|bank| bank * 16 + 1) {
        write(entry, read(entry) | MARK);
    }
}

/// Whether the game has written over the first bank, where agb's `set_background_palettes` starts,
/// or over the bank whose `turn` it is to be looked at.
#[inline(always)]
pub(super) fn is_overwritten(turn: u32) -> bool {
    let bank = turn as usize & 15;
    read(1) & MARK == 0 || read(bank * 16 + 1) & MARK == 0 && bank < GAMES_BANK
}

/// The game's own colours, kept while a fade stands in their place.
pub(super) struct GameColours {
    /// Its background banks, and then its sprite banks.
    kept: Box<[[u16; 16]]>,
    applied: Wash,
}

impl GameColours {
    pub fn new(sprite_banks: usize) -> Self {
        Self {
            kept: vec![[0; 16]; 16 - GAMES_BANK + sprite_banks].into(),
            applied: Wash::NONE,
        }
    }

    /// Fades the game's banks, with whatever it has written to them since the last call.
    pub fn fade(&mut self, wash: Wash) {
        let before = core::mem::replace(&mut self.applied, wash);
        if wash == Wash::NONE && before == Wash::NONE {
            return;
        }
        let mark = if wash == Wash::NONE { 0 } else { MARK };
        let first_sprite_bank = 32 + 16 - GAMES_BANK - self.kept.len();
        let banks = (GAMES_BANK..16).chain(first_sprite_bank..32);
        for (kept, bank) in self.kept.iter_mut().zip(banks) {
            let mut is_stale = wash != before;
            for (entry, kept) in (bank * 16..).zip(&mut *kept) {
                let colour = read(entry);
                if colour & MARK == 0 || before == Wash::NONE {
                    (*kept, is_stale) = (colour, true);
                }
            }
            if is_stale {
                let mut words = [0; 8];
                wash.apply(kept, &mut words);
                let words = words.map(|word| word | (u32::from(mark) * 0x1_0001));
                hardware::set_colours(bank * 16, &words);
            }
        }
    }
}
