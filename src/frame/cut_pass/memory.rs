//! Finding tiles and a palette bank for a sprite.
//!
//! New pixels go straight to tiles that are not on screen. When those run low they wait for
//! vblank, and go over the sprite's old copy or other tiles that this frame gives up.
//! Memory goes to the most important sprites first.

use super::CutPass;
use crate::kernel::part_mut;
use crate::sprites::sprite::{Sprite, flag};

impl CutPass<'_> {
    #[inline(never)]
    pub(super) fn rebuild_pool(&mut self) {
        let allocator = &mut *self.allocator;
        (allocator.taken, allocator.open) = (self.limits.foreign_tiles, 0);
        allocator.free =
            self.limits.tiles.len() as i32 - allocator.taken.add_shown(self.shown) as i32;
        // Rebuilding well before it is empty keeps the small blocks together at the bottom.
        allocator.low_water = allocator.free * 2 / 3 + 1;
        self.shared.retain(&allocator.taken);
    }

    /// A block's first tile, and where to write its pixels.
    pub(super) fn allocate(&mut self, number: usize, tiles: u32) -> Option<(u32, &mut [u32])> {
        if self.kept.is_none()
            && let Some(tile) = self.allocator.take(tiles)
        {
            return Some((
                tile,
                part_mut(self.memory, tile as usize * 8, tiles as usize * 8)?,
            ));
        }
        self.allocate_when_short(self.sprites[number].rank, tiles)
    }

    /// The same for a picture that may have several pieces.
    pub(super) fn allocate_run(&mut self, number: usize, tiles: u32) -> Option<(u32, &mut [u32])> {
        if self.kept.is_none()
            && let Some(tile) = self.allocator.taken.find_run(tiles)
        {
            self.allocator.taken.add_run(tile, tiles);
            self.allocator.free -= tiles as i32;
            let out = part_mut(self.memory, tile as usize * 8, tiles as usize * 8)?;
            return Some((tile, out));
        }
        self.allocate_when_short(self.sprites[number].rank, tiles)
    }

    #[inline(never)]
    fn allocate_when_short(&mut self, rank: u8, tiles: u32) -> Option<(u32, &mut [u32])> {
        if self.kept.is_none() {
            self.squeeze();
        }
        let gap = |this: &Self| match this.allocator.taken.find_run(tiles) {
            Some(tile) => Some((tile, false)),
            None => Some((this.kept.as_ref()?.find_run(tiles)?, true)),
        };
        let (tile, on_screen) = match gap(self) {
            None if self.evict_below(rank) => {
                self.squeeze();
                gap(self)?
            }
            found => found?,
        };
        let out = if on_screen {
            self.late.push(tile, tiles)?
        } else {
            part_mut(self.memory, tile as usize * 8, tiles as usize * 8)?
        };
        self.kept.as_mut()?.add_run(tile, tiles);
        self.allocator.taken.add_run(tile, tiles);
        Some((tile, out))
    }

    /// Gives up every tile that no up-to-date sprite uses.
    fn squeeze(&mut self) {
        let mut kept = self.limits.foreign_tiles;
        for sprite in self
            .in_sight()
            .filter(|sprite| sprite.flags() & (flag::STALE | flag::ABSENT) == 0)
        {
            kept.add_run(
                u32::from(sprite.tiles & 0x3FF),
                (u32::from(sprite.size[0]) * u32::from(sprite.size[1])) >> 6,
            );
        }
        self.shared.retain(&kept);
        self.allocator.taken = kept;
        self.allocator.taken.add_shown(self.shown);
        // Start the next frame with a rebuilt pool.
        self.allocator.low_water = i32::MAX;
        *self.kept = Some(kept);
    }

    /// Takes the tiles and palettes of less important sprites, which then queue for what is left.
    fn evict_below(&mut self, rank: u8) -> bool {
        let mut any = false;
        for &key in self.keys {
            let sprite = &mut self.sprites[key as u8 as usize];
            if sprite.rank < rank && sprite.flags() & (flag::STALE | flag::ABSENT) == 0 {
                sprite.invalidate();
                self.ranks |= 1 << sprite.rank;
                if !self.changed.numbers[..self.changed.count].contains(&(key as u8)) {
                    self.changed.push(key as u8);
                }
                any = true;
            }
        }
        any
    }

    /// A bank with this sprite's colours in it. Palettes change in vblank, so any that this frame
    /// does not need can be taken.
    #[inline(never)]
    pub(super) fn claim_bank(&mut self, number: usize) -> Option<()> {
        if self
            .allocator
            .holds_palette(&self.sprites[number], &self.appearances[number])
        {
            return Some(());
        }
        let bank = self.find_bank(number)?;
        let tiles = &mut self.sprites[number].tiles;
        *tiles = *tiles & 0xFFF | bank << 12;
        Some(())
    }

    fn find_bank(&mut self, number: usize) -> Option<u16> {
        let palette = self.appearances[number].palette;
        if let Some(bank) = self
            .allocator
            .banks
            .iter()
            .position(|held| held[1] == palette[1] && *held == palette)
        {
            self.appearances[number].palette = self.allocator.banks[bank];
            return Some(bank as u16);
        }
        let free = |this: &Self, ignoring: u8| {
            let users = this
                .in_sight()
                .filter(|sprite| sprite.flags() & ignoring == 0);
            users.fold(this.limits.banks, |free, sprite| {
                free & !(1 << (sprite.tiles >> 12))
            })
        };
        // Spare a bank that a stale sprite is about to ask for again, if another will do.
        let mut banks = free(self, flag::ABSENT);
        if banks == 0 {
            banks = free(self, flag::ABSENT | flag::STALE);
        }
        if banks == 0 && self.evict_below(self.sprites[number].rank) {
            banks = free(self, flag::ABSENT | flag::STALE);
        }
        let bank = banks.trailing_zeros();
        *self.allocator.banks.get_mut(bank as usize)? = palette;
        self.allocator.banks_changed = true;
        Some(bank as u16)
    }

    fn in_sight(&self) -> impl Iterator<Item = &Sprite> {
        self.keys
            .iter()
            .map(|&key| &self.sprites[key as u8 as usize])
    }
}
