//! How a map's switches and its animation clock stand.

use super::format::{LiveTile, MAX_SWITCHES};
use crate::terrain::SwitchStates;

/// The state of each switch of a map, and the phase of its animated tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapState {
    pub(crate) switches: SwitchStates,
    /// The last state of each switch.
    lasts: SwitchStates,
    pub(crate) phase: u8,
    pub(crate) phases: u8,
}

impl MapState {
    /// Every switch and the clock in its first state.
    pub(crate) const FIRST: Self = Self {
        switches: SwitchStates::FIRST,
        lasts: SwitchStates::FIRST,
        phase: 0,
        phases: 1,
    };

    /// Everything in its first state, given how many states each switch has.
    pub(crate) fn new(counts: impl Iterator<Item = u32>, phases: u8) -> Self {
        let mut lasts = SwitchStates::FIRST;
        for (switch, count) in counts.enumerate() {
            lasts.set(switch, count.clamp(1, 4) as u8 - 1);
        }
        Self {
            switches: SwitchStates::FIRST,
            lasts,
            phase: 0,
            phases,
        }
    }

    /// The same with switch `index` in `state`, if it has such a state.
    pub const fn with(mut self, index: usize, state: u8) -> Self {
        if index < MAX_SWITCHES && state <= self.lasts.get(index) {
            self.switches.set(index, state);
        }
        self
    }

    /// The same at another phase of the clock, if it has such a phase.
    pub const fn at_phase(mut self, phase: u8) -> Self {
        if phase < self.phases {
            self.phase = phase;
        }
        self
    }

    /// Whether the switches and the clock stand as in `other`.
    #[inline(always)]
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        self.phase == other.phase && self.switches.equals(&other.switches)
    }

    /// What stands differently in `other`.
    #[inline(always)]
    pub(crate) fn changes_since(&self, other: &Self) -> Changes {
        let mut changes = Changes::NONE;
        if !self.switches.equals(&other.switches) {
            changes.switches = self.switches.differences(&other.switches);
            changes.depends =
                changes.switches as u32 & (LiveTile::CLOCK - 1) | !0 << LiveTile::SET_SHIFT;
        }
        if self.phase != other.phase {
            changes.depends |= LiveTile::CLOCK;
        }
        changes
    }

    /// Which of a live tile's variants shows. `sets` are the map's sets of switches.
    #[inline(always)]
    pub(crate) fn variant(&self, depends: u32, sets: &[[u32; 2]]) -> usize {
        if depends == LiveTile::CLOCK {
            return self.phase.into();
        }
        self.switched_variant(depends, sets)
    }

    #[inline(never)]
    fn switched_variant(&self, depends: u32, sets: &[[u32; 2]]) -> usize {
        // Most depend on one switch alone.
        if depends < LiveTile::CLOCK && depends.is_power_of_two() {
            let switch = (0..15).find(|switch| depends >> switch == 1).unwrap_or(0);
            return self.switches.get(switch).into();
        }
        let mut variant = 0_usize;
        for (mut bits, mut switch) in switches_of(depends, sets).into_iter().zip([0, 32]) {
            while bits != 0 {
                if bits & 0xFF == 0 {
                    (bits, switch) = (bits >> 8, switch + 8);
                    continue;
                }
                if bits & 1 != 0 {
                    let shifted = variant.wrapping_mul(usize::from(self.lasts.get(switch)) + 1);
                    variant = shifted.wrapping_add(self.switches.get(switch).into());
                }
                (bits, switch) = (bits >> 1, switch + 1);
            }
        }
        match depends & LiveTile::CLOCK {
            0 => variant,
            _ => variant
                .wrapping_mul(self.phases.into())
                .wrapping_add(self.phase.into()),
        }
    }
}

/// A bit for each switch that a live tile depends on.
#[inline(always)]
fn switches_of(depends: u32, sets: &[[u32; 2]]) -> [u32; 2] {
    let set = sets.get(((depends >> LiveTile::SET_SHIFT) as usize).wrapping_sub(1));
    set.copied().unwrap_or([depends & (LiveTile::CLOCK - 1), 0])
}

/// Some of a map's switches, and perhaps its clock.
#[derive(Clone, Copy)]
pub(crate) struct Changes {
    /// A live tile is not affected unless its `depends` shares a bit with this.
    depends: u32,
    switches: u64,
}

impl Changes {
    pub const NONE: Self = Self {
        depends: 0,
        switches: 0,
    };
    pub const ALL: Self = Self {
        depends: !0,
        switches: !0,
    };

    #[inline(always)]
    pub const fn has_clock(&self) -> bool {
        self.depends & LiveTile::CLOCK != 0
    }

    /// The same, with the clock among them or not.
    #[inline(always)]
    pub const fn with_clock(self, clock: bool) -> Self {
        Self {
            depends: self.depends & !LiveTile::CLOCK | if clock { LiveTile::CLOCK } else { 0 },
            ..self
        }
    }

    #[inline(always)]
    pub const fn is_empty(&self) -> bool {
        self.depends == 0
    }

    /// Whether a live tile depends on any of them.
    #[inline(always)]
    pub fn affect(&self, depends: u32, sets: &[[u32; 2]]) -> bool {
        let shared = depends & self.depends;
        shared as u16 != 0
            || shared != 0 && {
                let [low, high] = switches_of(depends, sets);
                low & self.switches as u32 | high & (self.switches >> 32) as u32 != 0
            }
    }
}
