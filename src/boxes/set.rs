//! A set of boxes, a bit each.

/// The boxes that a sorter holds: as many as the console has sprites.
pub const CAPACITY: usize = 128;

/// Keeps an index within [`CAPACITY`], so that hot code needs no bounds check.
pub(crate) const SLOT: usize = CAPACITY - 1;

#[derive(Clone, Copy)]
pub(crate) struct Set(pub [u32; 4]);

impl Set {
    pub const EMPTY: Self = Self([0; 4]);

    #[inline(always)]
    pub const fn insert(&mut self, slot: usize) {
        self.0[slot >> 5 & 3] |= 1 << (slot & 31);
    }

    #[inline(always)]
    pub const fn remove(&mut self, slot: usize) {
        self.0[slot >> 5 & 3] &= !(1 << (slot & 31));
    }

    #[inline(always)]
    pub const fn contains(&self, slot: usize) -> bool {
        self.0[slot >> 5 & 3] >> (slot & 31) & 1 != 0
    }

    #[inline(always)]
    pub const fn clear(&mut self) {
        self.0 = [0; 4];
    }

    #[inline(always)]
    pub const fn is_empty(&self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn within(self, other: &Self) -> Self {
        Self(core::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    pub fn first_absent(&self) -> Option<usize> {
        Self(self.0.map(|word| !word)).pop()
    }

    /// Goes through a copy, from the least.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> + use<> {
        let mut rest = *self;
        core::iter::from_fn(move || rest.pop())
    }

    /// Takes out the least.
    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let word = self.0.iter().position(|&bits| bits != 0)?;
        let bits = self.0[word];
        self.0[word] = bits & (bits - 1);
        Some(word * 32 + bits.trailing_zeros() as usize)
    }
}
