//! Naming sprites: ids for games, and sets of numbers for the stage.

/// Names an actor. Once that is despawned it names nobody, until its slot is reused 32,768 times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActorId(u32);

impl ActorId {
    /// A slot's generation is odd while it is in use, and counts up at each spawn and despawn.
    pub(in crate::stage) const fn new(number: usize, generation: u16) -> Self {
        Self(number as u32 & 0xFF | (generation as u32) << 16)
    }

    #[inline(always)]
    pub(in crate::stage) const fn number(self) -> usize {
        self.0 as usize & 0xFF
    }

    #[inline(always)]
    pub(in crate::stage) const fn generation(self) -> u16 {
        (self.0 >> 16) as u16
    }
}

/// A set of sprite numbers, so that a tick visits only the sprites that need it.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(in crate::stage) struct SlotSet([u32; 8]);

impl SlotSet {
    #[inline(always)]
    pub fn insert(&mut self, number: u8) {
        self.0[number as usize >> 5] |= 1 << (number & 31);
    }

    #[inline(always)]
    pub fn remove(&mut self, number: u8) {
        self.0[number as usize >> 5] &= !(1 << (number & 31));
    }

    #[inline(always)]
    pub fn contains(&self, number: u8) -> bool {
        self.0[number as usize >> 5] >> (number & 31) & 1 != 0
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        let [a, b, c, d, e, f, g, h] = self.0;
        a | b | c | d | e | f | g | h == 0
    }

    /// Visits each number, from the least.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(u8)) {
        let mut word = 0;
        while word < 8 {
            let (mut bits, mut number) = (self.0[word], word * 32);
            while bits != 0 {
                if bits & 1 != 0 {
                    visit(number as u8);
                }
                bits >>= 1;
                number += 1;
            }
            word += 1;
        }
    }
}
