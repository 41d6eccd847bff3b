//! The states of a map's switches.

/// The most switches in a map.
pub const MAX_SWITCHES: usize = 64;

/// A number from 0 to 3 for each switch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SwitchStates([u32; MAX_SWITCHES / 16]);

impl SwitchStates {
    /// Every switch in its first state.
    pub const FIRST: Self = Self([0; _]);

    #[inline(always)]
    pub const fn get(&self, switch: usize) -> u8 {
        (self.0[switch % MAX_SWITCHES / 16] >> (switch % 16 * 2) & 3) as u8
    }

    pub const fn set(&mut self, switch: usize, state: u8) {
        let (word, shift) = (&mut self.0[switch % MAX_SWITCHES / 16], switch % 16 * 2);
        *word = *word & !(3 << shift) | (state as u32 & 3) << shift;
    }

    /// Whether something is there that belongs to `state` of the switch `owner - 1`. With an
    /// `owner` of 0 it belongs to none, and always is.
    #[inline(always)]
    pub const fn shows(&self, owner: usize, state: u8) -> bool {
        owner == 0 || self.get(owner - 1) == state
    }

    /// `==`, without a call to the library's slow comparison of memory.
    #[inline(always)]
    pub const fn equals(&self, other: &Self) -> bool {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        a ^ e | b ^ f | c ^ g | d ^ h == 0
    }

    /// A bit for each switch that stands differently in `other`.
    #[inline(never)]
    pub fn differences(&self, other: &Self) -> u64 {
        let mut bits = 0;
        for (word, (a, b)) in self.0.into_iter().zip(other.0).enumerate() {
            let (mut unequal, mut switch) = (a ^ b, word * 16);
            while unequal != 0 {
                bits |= u64::from(unequal & 3 != 0) << switch;
                (unequal, switch) = (unequal >> 2, switch + 1);
            }
        }
        bits
    }
}
