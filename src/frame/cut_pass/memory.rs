//! Finding tiles and a palette bank for a sprite.
//!
//! New pixels go straight to tiles that are not on screen, or that the beam has passed. When those
//! run low they wait for vblank, and go over the sprite's old copy or other tiles that this frame
//! gives up. Memory goes to the most important sprites first.

use super::queue::SPARE_TILES;
use super::{CutPass, Work};
use crate::kernel::part_mut;
use crate::sprites::sprite::{Sprite, flag};

impl CutPass<'_> {
    fn in_sight(&self) -> impl Iterator<Item = &Sprite> {
        self.keys
            .iter()
            .map(|&key| &self.sprites[key as u8 as usize])
    }

    #[inline(always)]
    fn block(&mut self, tile: u32, tiles: u32) -> Option<(u32, &mut [u32])> {
        Some((
            tile,
            part_mut(self.memory, tile as usize * 8, tiles as usize * 8)?,
        ))
    }
}

impl Work<'_, '_> {
    /// The first tile for a sprite's cut copy, and where to write its pixels.
    pub(super) fn room_for_copy(
        &mut self,
        number: usize,
        shape: u32,
        tiles: u32,
    ) -> Option<(u32, &mut [u32])> {
        let sprite = &self.pass.sprites[number];
        if self.kept.is_none() && sprite.has_copy_like(shape) {
            let (own, placed) = (
                u32::from(sprite.tiles & 0x3FF),
                self.pass.appearances[number].shown.placed,
            );
            if self
                .queue
                .has_passed(self.queue.top_for_tiles, placed, sprite.size[1])
            {
                return self.pass.block(own, tiles);
            }
            let free = self.pass.allocator.free;
            if free < SPARE_TILES && self.pass.late.has_room_for(tiles) {
                return Some((own, self.pass.late.push(own, tiles)?));
            }
            if free < SPARE_TILES / 2 && self.waits_for_memory(number) {
                return None;
            }
        }
        self.allocate(number, tiles)
    }

    /// The same in a new block.
    pub(super) fn allocate(&mut self, number: usize, tiles: u32) -> Option<(u32, &mut [u32])> {
        if self.kept.is_none() {
            let allocator = &mut *self.pass.allocator;
            if self.pass.sprites[number].flags() & flag::LARGE == 0 {
                if let Ok(tile) = allocator.take(tiles).try_into() {
                    return self.pass.block(tile, tiles);
                }
            } else if let Some(tile) = allocator.taken.find_run(tiles) {
                allocator.taken.add_run(tile, tiles);
                allocator.free -= tiles as i32;
                return self.pass.block(tile, tiles);
            }
        }
        self.take_from_the_stale(number)?;
        self.allocate_when_short(self.pass.sprites[number].rank, tiles)
    }

    #[inline(never)]
    fn allocate_when_short(&mut self, rank: u8, tiles: u32) -> Option<(u32, &mut [u32])> {
        if self.kept.is_none() {
            self.squeeze();
        }
        let gap = |this: &Self| match this.pass.allocator.taken.find_run(tiles) {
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
            self.pass.late.push(tile, tiles)?
        } else {
            part_mut(self.pass.memory, tile as usize * 8, tiles as usize * 8)?
        };
        self.kept.as_mut()?.add_run(tile, tiles);
        self.pass.allocator.taken.add_run(tile, tiles);
        Some((tile, out))
    }

    /// Gives up every tile that no up-to-date sprite uses.
    fn squeeze(&mut self) {
        let mut kept = self.pass.limits.foreign_tiles;
        for sprite in self
            .pass
            .in_sight()
            .filter(|sprite| sprite.flags() & (flag::STALE | flag::ABSENT) == 0)
        {
            kept.add_run(
                u32::from(sprite.tiles & 0x3FF),
                (u32::from(sprite.size[0]) * u32::from(sprite.size[1])) >> 6,
            );
        }
        self.pass.shared.retain(&kept);
        self.pass.allocator.taken = kept;
        self.pass.allocator.taken.add_shown(self.pass.shown);
        // Start the next frame with a rebuilt pool.
        self.pass.allocator.low_water = i32::MAX;
        self.kept = Some(kept);
    }

    /// Takes the tiles and palettes of less important sprites, which then queue for what is left.
    fn evict_below(&mut self, rank: u8) -> bool {
        let mut any = false;
        for &key in self.pass.keys {
            let sprite = &mut self.pass.sprites[key as u8 as usize];
            if sprite.rank < rank && sprite.flags() & (flag::STALE | flag::ABSENT) == 0 {
                sprite.invalidate();
                self.waiting.has_stragglers = true;
                let listed = &self.pass.changed.list[..self.pass.changed.count];
                if listed.iter().all(|it| it.number != key as u8) {
                    self.pass.changed.push(key as u8);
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
            .pass
            .allocator
            .holds_palette(&self.pass.sprites[number], &self.pass.appearances[number])
        {
            return Some(());
        }
        let bank = self.find_bank(number)?;
        let tiles = &mut self.pass.sprites[number].tiles;
        *tiles = *tiles & 0xFFF | bank << 12;
        Some(())
    }

    fn find_bank(&mut self, number: usize) -> Option<u16> {
        let palette = self.pass.appearances[number].palette;
        if let Some(bank) = self
            .pass
            .allocator
            .banks
            .iter()
            .position(|held| held[1] == palette[1] && *held == palette)
        {
            self.pass.appearances[number].palette = self.pass.allocator.banks[bank];
            return Some(bank as u16);
        }
        let free = |this: &Self, ignoring: u8| {
            let users = this
                .pass
                .in_sight()
                .filter(|sprite| sprite.flags() & ignoring == 0);
            users.fold(this.pass.limits.banks, |free, sprite| {
                free & !(1 << (sprite.tiles >> 12))
            })
        };
        // Spare a bank that a stale sprite is about to ask for again, if another will do.
        let mut banks = free(self, flag::ABSENT);
        if banks == 0 {
            self.take_from_the_stale(number)?;
            banks = free(self, flag::ABSENT | flag::STALE);
        }
        if banks == 0 && self.evict_below(self.pass.sprites[number].rank) {
            banks = free(self, flag::ABSENT | flag::STALE);
        }
        let bank = banks.trailing_zeros();
        *self.pass.allocator.banks.get_mut(bank as usize)? = palette;
        self.pass.allocator.banks_changed = true;
        Some(bank as u16)
    }
}
