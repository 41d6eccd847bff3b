//! Where the cycles went, counted instruction by instruction.

use std::collections::HashMap;
use std::fmt;

use crate::{Region, Rom};

/// Every busy cycle of some frames, by the address that was running. A wait for DMA goes to the
/// instruction that it held up. Printing it lists the dearest functions.
pub struct Profile {
    rom: Rom,
    /// Cycles and executions.
    by_address: HashMap<u32, (u64, u64)>,
    /// The instruction under way, and the busy cycles that are accounted for.
    running: Option<(u32, u64)>,
    frames: usize,
}

impl Profile {
    pub(crate) fn new(rom: Rom) -> Self {
        Self {
            rom,
            by_address: HashMap::new(),
            running: None,
            frames: 0,
        }
    }

    pub(crate) fn begin_instruction(&mut self, address: u32, busy: u64) {
        self.settle(busy);
        self.by_address.entry(address).or_default().1 += 1;
        self.running = Some((address, busy));
    }

    pub(crate) fn end_frame(&mut self, busy: u64) {
        self.settle(busy);
        self.frames += 1;
    }

    fn settle(&mut self, busy: u64) {
        if let Some((address, since)) = &mut self.running {
            self.by_address.entry(*address).or_default().0 += busy - *since;
            *since = busy;
        }
    }

    /// How many frames it covers.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// All its cycles.
    pub fn total(&self) -> u64 {
        self.by_address.values().map(|(cycles, _)| cycles).sum()
    }

    /// The cycles of each group that `group_of` puts addresses in, dearest first.
    pub fn grouped(&self, mut group_of: impl FnMut(u32) -> Option<String>) -> Vec<(String, u64)> {
        let mut groups: HashMap<String, u64> = HashMap::new();
        for (&address, (cycles, _)) in &self.by_address {
            if let Some(group) = group_of(address) {
                *groups.entry(group).or_default() += cycles;
            }
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        groups
    }

    /// Each function's own cycles, with what was inlined into it, dearest first.
    pub fn functions(&self) -> Vec<(String, u64)> {
        self.grouped(|address| Some(self.function_at(address).into()))
    }

    /// The address, cycles and executions of each instruction that ran in a function whose name
    /// contains `text`, by address.
    pub fn instructions(&self, text: &str) -> Vec<(u32, u64, u64)> {
        let mut found: Vec<_> = (self.by_address.iter())
            .filter(|(address, _)| self.function_at(**address).contains(text))
            .map(|(&address, &(cycles, executions))| (address, cycles, executions))
            .collect();
        found.sort_unstable();
        found
    }

    fn function_at(&self, address: u32) -> &str {
        match self.rom.symbols().at(address) {
            // The linker's mark for the end of what it has placed in IWRAM.
            Some(symbol) if symbol.name == "__iwram_end" => "(an overlay on the stack)",
            Some(symbol) => &symbol.name,
            None if Region::of(address) == Some(Region::Bios) => "(BIOS)",
            None => "(no symbol)",
        }
    }
}

impl fmt::Display for Profile {
    /// The precision, as in `{:.50}`, is the number of rows.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rows = self.grouped(|address| {
            let region = Region::of(address).map_or("?".into(), |region| format!("{region:?}"));
            let function = self.function_at(address);
            Some(format!("{:5}  {function}", region.to_uppercase()))
        });
        writeln!(out, "cycles/frame   share  in     function")?;
        for (name, cycles) in rows.iter().take(out.precision().unwrap_or(30)) {
            let each = *cycles as f64 / self.frames as f64;
            let share = 100.0 * *cycles as f64 / self.total() as f64;
            writeln!(out, "{each:12.0}  {share:5.1}%  {name}")?;
        }
        Ok(())
    }
}
