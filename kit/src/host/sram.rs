//! Save memory for tests.

use crate::saves::{SRAM, Saves};
use agb_save::{SaveSlotManager, StorageInfo, StorageMedium};
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

pub type Manager = SaveSlotManager<Medium, ()>;
pub type Peek = Sram;

/// A cartridge's 32 KB. Clones are the same memory, so a test can keep one while the game has another.
#[derive(Clone)]
pub struct Sram(Rc<RefCell<Contents>>);

struct Contents {
    bytes: Vec<u8>,
    writes: Vec<(usize, u8)>,
}

impl Sram {
    /// Memory that starts with these bytes, and is blank after them.
    pub fn new(bytes: &[u8]) -> Self {
        let mut bytes = bytes.to_vec();
        bytes.resize(SRAM.size, 0xFF);
        Self(Rc::new(RefCell::new(Contents {
            bytes,
            writes: Vec::new(),
        })))
    }

    /// What it holds, as an emulator's `.sav` file does.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.borrow().bytes.clone()
    }

    /// Each byte that has been written and its place, in order. A power cut leaves only the first few.
    pub fn writes(&self) -> Vec<(usize, u8)> {
        self.0.borrow().writes.clone()
    }

    pub(crate) fn read(&self, offset: usize, buffer: &mut [u8]) {
        buffer.copy_from_slice(&self.0.borrow().bytes[offset..][..buffer.len()]);
    }
}

pub struct Medium(Sram);

impl StorageMedium for Medium {
    type Error = ();

    fn info(&self) -> StorageInfo {
        SRAM
    }

    fn read(&mut self, offset: usize, buffer: &mut [u8]) -> Result<(), ()> {
        self.0.read(offset, buffer);
        Ok(())
    }

    fn erase(&mut self, _: usize, _: usize) -> Result<(), ()> {
        Ok(())
    }

    fn write(&mut self, offset: usize, data: &[u8]) -> Result<(), ()> {
        let mut contents = self.0.0.borrow_mut();
        contents.bytes[offset..][..data.len()].copy_from_slice(data);
        contents.writes.extend((offset..).zip(data.iter().copied()));
        Ok(())
    }
}

impl Saves {
    /// Opens the memory as the console does. The first 32 bytes of `name` mark a save as this game's.
    pub fn open(memory: &Sram, name: &str) -> Self {
        Self::opened_by(memory.clone(), name, |identity| {
            Manager::new(Medium(memory.clone()), 1, identity).ok()
        })
    }
}
