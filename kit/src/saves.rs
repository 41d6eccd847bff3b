//! One saved game in SRAM, by agb's save library.
//!
//! That writes a new copy before it lets go of the old, so a power cut leaves one of them. When the new
//! copy's header is damaged it goes back to the old one, and does not say so. This finds that out.

use agb_save::{SaveSlotManager, Slot, StorageInfo, StorageMedium};
use alloc::vec::Vec;
use core::num::NonZeroUsize;

#[cfg(target_os = "none")]
use crate::gba::sram::{Manager, Peek};
#[cfg(not(target_os = "none"))]
use crate::host::sram::{Manager, Peek};

pub(crate) const SRAM: StorageInfo = StorageInfo {
    size: 0x8000,
    erase_size: None,
    write_size: NonZeroUsize::MIN,
};
/// Where agb keeps the two headers of a slot, the byte of a header that holds its state, and the state
/// of one that has been replaced.
const HEADERS: [usize; 2] = [128, 256];
const STATE: usize = 8;
const REPLACED: u8 = 2;
/// Where it keeps the game's name.
const NAME: usize = 14;

/// What the save memory holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Found {
    /// Nothing of this game's.
    Blank,
    /// The last save.
    Save(Vec<u8>),
    /// The one before the last, which is damaged. Tell the player.
    OlderSave(Vec<u8>),
    /// A save that cannot be read.
    Damaged,
    /// The memory does not work.
    NoMemory,
}

/// The cartridge's save memory.
pub struct Saves {
    manager: Option<Manager>,
    peek: Peek,
    identity: [u8; 32],
    /// The memory was this game's, but agb found its first sector damaged, and formatted it.
    was_wiped: bool,
}

impl Saves {
    /// Looks at the memory before and after `open` gives it to agb.
    pub(crate) fn opened_by(
        peek: Peek,
        name: &str,
        open: impl FnOnce([u8; 32]) -> Option<Manager>,
    ) -> Self {
        let (identity, mut before, mut after) = (identity(name), [0; HEADERS[0]], [0; HEADERS[0]]);
        peek.read(0, &mut before);
        let manager = open(identity);
        peek.read(0, &mut after);
        // The damage may be to the name itself.
        let wrong = identity.iter().zip(&before[NAME..]).filter(|(a, b)| a != b);
        Self {
            was_wiped: wrong.count() <= 1 && before != after,
            manager,
            peek,
            identity,
        }
    }

    /// Reads the save.
    pub fn read(&mut self) -> Found {
        let Some(manager) = &mut self.manager else {
            return Found::NoMemory;
        };
        if manager.slot(0) == Slot::Empty {
            return if self.was_wiped {
                Found::Damaged
            } else {
                Found::Blank
            };
        }
        let Ok(bytes) = manager.read(0) else {
            return Found::Damaged;
        };
        let newest = SaveSlotManager::<_, ()>::new(WithoutReplaced(&self.peek), 1, self.identity);
        match newest.is_ok_and(|it| it.slot(0) == Slot::Valid(&())) {
            true => Found::Save(bytes),
            false => Found::OlderSave(bytes),
        }
    }

    /// Replaces the save, and returns whether that worked. It takes most of a frame, and 30,000 cycles
    /// more for each 120 bytes.
    pub fn write(&mut self, bytes: &[u8]) -> bool {
        self.manager
            .as_mut()
            .is_some_and(|it| it.write(0, &bytes, &()).is_ok())
    }
}

/// What marks a cartridge's save as a game's: the first 32 bytes of its name, filled out with spaces.
fn identity(name: &str) -> [u8; 32] {
    core::array::from_fn(|index| name.as_bytes().get(index).copied().unwrap_or(b' '))
}

/// The memory as it would be with no old copy to go back to. It cannot be written.
struct WithoutReplaced<'a>(&'a Peek);

impl StorageMedium for WithoutReplaced<'_> {
    type Error = ();

    fn info(&self) -> StorageInfo {
        SRAM
    }

    fn read(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), ()> {
        self.0.read(offset, buffer);
        if HEADERS.contains(&offset) && buffer.get(STATE) == Some(&REPLACED) {
            buffer.fill(0xFF);
        }
        Ok(())
    }

    fn erase(&mut self, _: usize, _: usize) -> Result<(), ()> {
        Err(())
    }

    fn write(&mut self, _: usize, _: &[u8]) -> Result<(), ()> {
        Err(())
    }
}
