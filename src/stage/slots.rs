//! Naming sprites: ids for games, and sets of numbers for the stage.

/// Names an actor. It never names another, even after this one is despawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
pub struct ActorId {
    /// Odd while the slot is in use; it counts up at each spawn and despawn.
    pub(super) generation: u16,
    pub(super) number: u8,
}

/// A set of sprite numbers, so that a tick visits only the sprites that need it.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbers([u32; 8]);

impl Numbers {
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
