//! The dice: 32 bits of state, and no division.

/// A small generator: a counter, scrambled by MurmurHash3's finaliser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Random(pub(crate) u32);

impl Random {
    /// A generator. Every seed is as good as any other.
    pub const fn new(seed: u32) -> Self {
        Self(scramble(seed))
    }

    /// A number from 0 up to, but not including, `bound`.
    pub const fn below(&mut self, bound: u16) -> u16 {
        self.0 = self.0.wrapping_add(0x9E37_79B9);
        (((scramble(self.0) >> 16) * bound as u32) >> 16) as u16
    }
}

const fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x85EB_CA6B);
    bits = (bits ^ bits >> 13).wrapping_mul(0xC2B2_AE35);
    bits ^ bits >> 16
}
