//! The cartridge's save memory.

use crate::saves::{SRAM, Saves};
use agb::save::{SaveManager, SaveSlotManager};

pub type Manager = SaveSlotManager;

/// Reads the memory as it is, which agb has no call for.
pub struct Peek;

impl Peek {
    pub fn read(&self, offset: usize, buffer: &mut [u8]) {
        for (byte, offset) in buffer.iter_mut().zip(offset..SRAM.size) {
            *byte = read_byte(offset);
        }
    }
}

/// Code in ROM shares the cartridge's bus, and cannot read SRAM.
#[expect(unsafe_code)]
#[inline(never)]
#[unsafe(link_section = ".ewram.dimetric_kit_read_byte")]
fn read_byte(offset: usize) -> u8 {
    // SAFETY: the caller keeps within SRAM, which is read a byte at a time.
    unsafe { ((0x0E00_0000 + offset) as *const u8).read_volatile() }
}

impl Saves {
    /// Opens the memory. The first 32 bytes of `name` mark a save as this game's, and any other is
    /// erased, so never change them.
    pub fn open(manager: &mut SaveManager, name: &str) -> Self {
        Self::opened_by(Peek, name, |identity| manager.init_sram(1, identity).ok())
    }
}
