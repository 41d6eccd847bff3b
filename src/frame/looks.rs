//! After the last pass, on a stage where some sprite flashes or is translucent: changes its entries.
//!
//! A flash borrows a palette bank that no entry of this frame uses, and fills it with its colour.

use super::allocator::{NO_PALETTE, SpriteAllocator};
use super::colours::Colours;
use crate::sprites::looks::{FLASH, FLASHES, Flashes, LOOK_SHIFT, TRANSLUCENT};

/// In attributes 0 and 1: the object is blended with the layers behind it.
pub(crate) const BLENDED: u32 = 1 << 10;

/// What [`apply`] found.
#[derive(Default)]
pub(super) struct Applied {
    pub any_translucent: bool,
    /// Flashes for which no bank was free.
    pub dropped: u16,
}

/// `banks` has a bit for each that is the engine's.
#[inline(never)]
pub(super) fn apply(
    entries: &mut [[u32; 2]],
    flashes: &Flashes,
    banks: u16,
    allocator: &mut SpriteAllocator,
    colours: &mut Colours,
) -> Applied {
    let (mut applied, mut looks) = (Applied::default(), 0);
    for entry in &mut *entries {
        let look = (entry[1] >> LOOK_SHIFT) as u8;
        looks |= look;
        if look & TRANSLUCENT != 0 {
            entry[0] |= BLENDED;
        }
    }
    applied.any_translucent = looks & TRANSLUCENT != 0;
    if looks & FLASH == 0 {
        return applied;
    }

    let bank_of = |entry: &[u32; 2]| entry[1] >> 12 & 15;
    let mut free = (entries.iter()).fold(banks, |free, entry| free & !(1 << bank_of(entry)));
    let (mut lent, mut dropped) = (heapless::Vec::<_, FLASHES>::new(), 0_u16);
    for entry in entries {
        let look = (entry[1] >> LOOK_SHIFT) as u8;
        let Some(colour) = flashes.colour_of(look) else {
            continue;
        };
        let found = lent.iter().find(|(held, _)| *held == colour);
        let bank = found.map(|&(_, bank)| bank).or_else(|| {
            // From the top, because sheets' palettes are handed out from the bottom.
            let bank = free.checked_ilog2()?;
            lent.push((colour, bank)).ok()?;
            free &= !(1 << bank);
            allocator.banks[bank as usize] = &NO_PALETTE;
            colours.fill_bank(bank as usize, colour);
            Some(bank)
        });
        match bank {
            Some(bank) => entry[1] = entry[1] & !0xF000 | bank << 12,
            None => dropped |= 1 << (look & FLASH),
        }
    }
    applied.dropped = dropped.count_ones() as u16;
    applied
}
