//! How a map's switches and its animation clock stand.

use super::format::{LiveTile, MAX_SWITCHES};

/// The state of each switch of a map, and the phase of its animated tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct MapState {
    /// The switches' states, then the phase.
    pub(crate) states: [u8; MAX_SWITCHES + 1],
    /// How many states each of those has.
    pub(crate) counts: [u8; MAX_SWITCHES + 1],
}

impl MapState {
    /// Everything in its first state, given how many states each switch, then the clock, has.
    pub(crate) const fn new(counts: [u8; MAX_SWITCHES + 1]) -> Self {
        Self {
            states: [0; MAX_SWITCHES + 1],
            counts,
        }
    }

    /// The same with switch `index` in `state`. The index after the last switch is the clock.
    pub const fn with(mut self, index: usize, state: u8) -> Self {
        if index <= MAX_SWITCHES && state < self.counts[index] {
            self.states[index] = state;
        }
        self
    }

    /// Every switch and the clock in its first state.
    pub(crate) const FIRST: Self = Self::new([1; MAX_SWITCHES + 1]);

    /// A bit for each switch, and the clock, that stands differently in `other`.
    #[inline]
    pub(crate) fn differences(&self, other: &Self) -> u32 {
        let words = |state: &Self| bytemuck::cast::<_, [u32; 4]>(state.states);
        let mut bits = 0;
        for (word, (a, b)) in words(self).into_iter().zip(words(other)).enumerate() {
            if a != b {
                for (byte, difference) in (a ^ b).to_le_bytes().into_iter().enumerate() {
                    bits |= u32::from(difference != 0) << (word * 4 + byte);
                }
            }
        }
        bits
    }

    /// Which of a live tile's variants shows.
    #[inline(always)]
    pub(crate) fn variant(&self, mut depends: u32) -> usize {
        if depends == LiveTile::CLOCK {
            return self.states[MAX_SWITCHES] as usize;
        }
        let (mut variant, mut index) = (0_usize, 0);
        while depends != 0 && index <= MAX_SWITCHES {
            if depends & 1 != 0 {
                let shifted = variant.wrapping_mul(self.counts[index] as usize);
                variant = shifted.wrapping_add(self.states[index] as usize);
            }
            depends >>= 1;
            index += 1;
        }
        variant
    }
}
