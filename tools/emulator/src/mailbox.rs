//! Receives what a test ROM sends through the `stopwatch` crate.

use std::collections::HashMap;
use std::ops::Range;

use crate::Symbols;
use crate::ffi::Memory;

const LONGEST_NAME: u32 = 256;

#[derive(Default)]
pub(crate) struct Mailbox {
    pub addresses: Range<u32>,
    name_address: u32,
    name: String,
    /// Spans that have begun, with the busy cycles at their start.
    open: Vec<(String, u64)>,
    pub spans: HashMap<String, Vec<u32>>,
    pub values: HashMap<String, Vec<u32>>,
    pub finished: bool,
}

impl Mailbox {
    pub fn new(symbols: &Symbols) -> Self {
        let symbol = symbols.find("STOPWATCH_MAILBOX");
        Self {
            addresses: symbol.map_or(0..0, |found| found.address..found.address + found.size),
            ..Self::default()
        }
    }

    /// Takes a write. The cases are `Word` in `tests/stopwatch/src/lib.rs`.
    pub fn receive(&mut self, address: u32, value: u32, size: u32, busy: u64, memory: Memory) {
        // The start-up code fills the mailbox with zeros, in halfwords.
        if size != 4 {
            return;
        }
        match (address - self.addresses.start) / 4 {
            0 => self.name_address = value,
            1 => {
                let name = memory.read(self.name_address, value.min(LONGEST_NAME) as usize);
                self.name = String::from_utf8_lossy(&name).into();
            }
            2 => self.open.push((self.name.clone(), busy)),
            3 => {
                if let Some((name, start)) = self.open.pop() {
                    let cycles = u32::try_from(busy - start).unwrap_or(u32::MAX);
                    self.spans.entry(name).or_default().push(cycles);
                }
            }
            4 => (self.values.entry(self.name.clone()).or_default()).push(value),
            _ => self.finished = true,
        }
    }
}
