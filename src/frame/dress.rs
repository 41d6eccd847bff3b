//! The second pass: tiles and a palette for each sprite that has changed.
//!
//! A sprite with no mask in front shares its picture with others. Otherwise it gets a cut copy.
//! New pixels go straight to tiles that are not on screen. When those run low they wait for
//! vblank, and go over the sprite's old copy or other tiles that this frame gives up.
//! Memory goes to the most important sprites first.

use super::place::Changed;
use super::sprite::{FLIP, Look, RANKS, Sprite, flag};
use super::tile_pool::{LateUploads, SharedPictures, TileSet};
use super::{Limits, Stats};
use crate::kernel::{copy_words, max, part_mut};
use crate::map::{Scenery, View};
use crate::occlusion::{Coverage, Stencil};
use crate::space::round;
use crate::terrain::Terrain;

/// Tiles kept back from sprites that could reuse their own, for those that have none yet.
const SPARE_TILES: i32 = 64;

/// What sprite memory and the sprite palettes hold.
pub(crate) struct Wardrobe {
    /// Tiles that are on screen, or have been handed out, or are not the engine's.
    taken: TileSet,
    /// The first word of `taken` that may have a gap.
    open: usize,
    /// Tiles that are not taken.
    free: i32,
    /// The pool is rebuilt when `free` falls below this.
    low_water: i32,
    pub banks: [&'static [u16; 16]; 16],
    pub banks_changed: bool,
}

/// Not a palette of any sheet.
static NO_PALETTE: [u16; 16] = [0xFFFF; 16];

impl Wardrobe {
    pub const fn new() -> Self {
        Self {
            taken: TileSet::FULL,
            open: 0,
            free: 0,
            low_water: i32::MAX,
            banks: [&NO_PALETTE; 16],
            banks_changed: true,
        }
    }

    #[inline(always)]
    fn holds_palette(&self, sprite: &Sprite, look: &Look) -> bool {
        core::ptr::eq(self.banks[sprite.tiles as usize >> 12], look.palette)
    }

    hot! {
        /// The first tile of a block that is not on screen.
        fn take(&mut self, tiles: u32) -> Option<u32> {
            let gap = self.taken.find_gap(tiles, &mut self.open);
            if let Some(tile) = gap {
                self.taken.add(tile, tiles);
                self.free -= tiles as i32;
            }
            gap
        }
    }
}

hot! {
    /// Gives a sprite its whole picture, if that is in sprite memory.
    fn share(sprite: &mut Sprite, look: &Look, shared: &SharedPictures) -> bool {
        let [pixels, .., timing] = look.step.words();
        let Some(tile) = shared.get(look.sheet, pixels) else { return false };
        // `flipped` is the third byte of the last word, and is 0 or 1.
        sprite.wear(look.step.attributes() | timing << 12 & FLIP, tile, 0);
        true
    }
}

/// What a sprite that the fast loop could not finish still needs.
#[derive(Clone, Copy)]
enum Left {
    /// Its whole picture.
    Whole,
    /// A cut copy, by the stencil as it stands.
    Traced,
}

/// Stage 2 of the cut for a box. Only enabling boxes supplies it.
pub(crate) type TraceBox = fn(&mut Stencil, &View, &Scenery, &Sprite, &Look) -> Coverage;

/// One frame's work on the changed sprites.
pub(crate) struct Dresser<'a> {
    pub sprites: &'a mut [Sprite],
    pub looks: &'a mut [Look],
    /// The sprites in sight.
    pub keys: &'a [u32],
    pub changed: &'a mut Changed,
    pub wardrobe: &'a mut Wardrobe,
    pub shared: &'a mut SharedPictures,
    pub late: &'a mut LateUploads,
    /// The last frame's OAM entries.
    pub shown: &'a [[u32; 2]],
    /// All 32 KB of sprite memory.
    pub memory: &'a mut [u32],
    pub limits: &'a Limits,
    pub view: &'a View<'static>,
    pub scenery: &'a Scenery,
    pub terrain: &'a Terrain<'static>,
    pub trace_box: Option<TraceBox>,
    pub stats: &'a mut Stats,
    /// Once memory has run short: the tiles that this frame's sprites use.
    pub kept: &'a mut Option<TileSet>,
    /// The ranks that have stale sprites, a bit each.
    pub ranks: u8,
}

impl Dresser<'_> {
    #[inline(always)]
    pub fn run(&mut self) {
        if self.wardrobe.free < self.wardrobe.low_water {
            self.rebuild_pool();
        }
        // Clearing a stencil takes half as long as a cut, so only a frame with a cut in it has one.
        if self.find_masks() {
            self.dress_all_with_stencil()
        } else if self.ranks != 0 {
            self.dress_all(None)
        }
    }

    #[inline(never)]
    fn dress_all_with_stencil(&mut self) {
        self.dress_all(Some(&mut Stencil::new()));
    }

    #[inline(never)]
    fn rebuild_pool(&mut self) {
        let wardrobe = &mut *self.wardrobe;
        (wardrobe.taken, wardrobe.open) = (self.limits.foreign_tiles, 0);
        wardrobe.free =
            self.limits.tiles.len() as i32 - wardrobe.taken.add_shown(self.shown) as i32;
        // Rebuilding well before it is empty keeps the small blocks together at the bottom.
        wardrobe.low_water = wardrobe.free * 2 / 3 + 1;
        self.shared.retain(&wardrobe.taken);
    }

    hot! {
        /// Stage 1 for each changed sprite. Those that need nothing new are dressed at once.
        /// Returns whether any has a mask in front of it.
        fn find_masks(&mut self) -> bool {
            let (mut index, mut all_flags, mut ranks) = (0, 0, 0);
            let (sprites, looks, changed, view) = (&mut *self.sprites, &mut *self.looks, &*self.changed, self.view);
            while index < changed.count {
                let number = changed.numbers[index & 255] as usize;
                index += 1;
                if number >= sprites.len() || number >= looks.len() {
                    break;
                }
                let (sprite, look) = (&mut sprites[number], &mut looks[number]);
                let was_masked = sprite.flags & flag::MASKED != 0;
                sprite.flags = sprite.flags & !flag::MASKED | was_masked as u8;
                if round(sprite.position.z) < view.top
                    && sprite.card(look.step.words()[2].to_le_bytes()).find_mask_in_front(view, &mut look.mask, was_masked)
                {
                    sprite.flags |= flag::MASKED | flag::STALE;
                } else if sprite.flags & flag::STALE != 0 && self.wardrobe.holds_palette(sprite, look) {
                    share(sprite, look, self.shared);
                }
                all_flags |= sprite.flags;
                ranks |= (sprite.flags & flag::STALE) << (sprite.rank & 7);
            }
            self.ranks = ranks;
            all_flags & flag::MASKED != 0
        }
    }

    /// Dresses the stale sprites, the most important first.
    #[inline(never)]
    fn dress_all(&mut self, mut stencil: Option<&mut Stencil>) {
        for rank in (0..RANKS).rev() {
            let mut index = 0;
            while self.ranks >> rank & 1 != 0 && index < self.changed.count {
                // The kernel stops at any sprite that it cannot finish by itself.
                let left = match &mut stencil {
                    Some(stencil) => self.cut_all(rank, &mut index, stencil),
                    None => {
                        index += 1;
                        Left::Whole
                    }
                };
                let number = usize::from(self.changed.numbers[index - 1]);
                let Sprite {
                    rank: own_rank,
                    flags,
                    ..
                } = self.sprites[number];
                if own_rank != rank || flags & flag::STALE == 0 {
                    continue;
                }
                let dressed = match (left, &mut stencil) {
                    (_, Some(stencil)) if !flags & (flag::MASKED | flag::BOX) == 0 => {
                        self.cut_box(number, stencil)
                    }
                    (Left::Traced, Some(stencil)) => self.finish_cut(number, stencil),
                    _ => self.upload(number),
                };
                if dressed.is_none() {
                    // It stays stale, and tries again in the next frame.
                    self.sprites[number].flags =
                        self.sprites[number].flags & !flag::CUT | flag::ABSENT;
                    self.stats.shed_for_memory += 1;
                }
            }
        }
    }

    hot! {
        /// Cuts the stale sprites of one rank from `index` on, while that is plain sailing: a
        /// palette that is there, and memory to spare. It leaves `index` after the last it looked at.
        fn cut_all(&mut self, rank: u8, index: &mut usize, stencil: &mut Stencil) -> Left {
            while *index < self.changed.count {
                let number = self.changed.numbers[*index & 255] as usize;
                *index += 1;
                if number >= self.sprites.len() || number >= self.looks.len() {
                    break;
                }
                let (sprite, look) = (&mut self.sprites[number], &mut self.looks[number]);
                if sprite.rank != rank || sprite.flags & flag::STALE == 0 {
                    continue;
                }
                if sprite.flags & (flag::MASKED | flag::BOX) != flag::MASKED {
                    return Left::Whole;
                }
                let step = look.step;
                let mut card = sprite.card(step.words()[2].to_le_bytes());
                card.floor = max(card.floor, self.terrain.z_occ_remembering(&sprite.position, look.radius, &mut look.spot));
                let coverage = stencil.trace(self.view, self.scenery, &card, sprite.top_left());
                let ready = self.kept.is_none() && self.wardrobe.holds_palette(sprite, look);
                if matches!(coverage, Coverage::Clear) {
                    if ready && share(sprite, look, self.shared) {
                        continue;
                    }
                    return Left::Whole;
                }
                if look.silhouette != 0 {
                    return Left::Traced;
                }
                if matches!(coverage, Coverage::Hidden) {
                    sprite.flags = sprite.flags & !(flag::STALE | flag::CUT) | flag::ABSENT;
                    continue;
                }
                let (Some(picture), true) = (look.picture(true), ready) else { return Left::Traced };
                let (shape, words) = (step.attributes(), picture.len());
                let (mut tile, tiles) = (sprite.tiles as u32 & 0x3FF, (words >> 3) as u32);
                let out = if self.wardrobe.free < SPARE_TILES && sprite.flags & flag::CUT != 0 && sprite.shape == shape {
                    self.late.push(tile, tiles)
                } else {
                    let Some(gap) = self.wardrobe.take(tiles) else { return Left::Traced };
                    tile = gap;
                    part_mut(self.memory, tile as usize * 8, words)
                };
                let Some(out) = out else { return Left::Traced };
                stencil.cut(picture, sprite.size[0] as usize, out);
                sprite.wear(shape, tile, flag::CUT);
                self.stats.recut += 1;
            }
            Left::Whole
        }
    }

    fn cut_box(&mut self, number: usize, stencil: &mut Stencil) -> Option<()> {
        let (sprite, look) = (&mut self.sprites[number], &self.looks[number]);
        match self.trace_box?(stencil, self.view, self.scenery, sprite, look) {
            Coverage::Clear => self.upload(number),
            Coverage::Hidden if look.silhouette == 0 => {
                sprite.flags = sprite.flags & !(flag::STALE | flag::CUT) | flag::ABSENT;
                Some(())
            }
            _ => self.finish_cut(number, stencil),
        }
    }

    /// Gives a sprite that has been traced what scenery leaves of its picture.
    fn finish_cut(&mut self, number: usize, stencil: &Stencil) -> Option<()> {
        self.claim_bank(number)?;
        let look = self.looks[number];
        let (picture, width) = (look.picture(true)?, usize::from(look.step.size[0]));
        let (tile, out) = self.allocate(number, (picture.len() >> 3) as u32)?;
        match look.silhouette {
            0 => stencil.cut(picture, width, out),
            colour => stencil.silhouette(picture, width, colour.into(), out),
        }
        self.sprites[number].wear(look.step.attributes(), tile, flag::CUT);
        self.stats.recut += 1;
        Some(())
    }

    /// Gives a sprite its whole picture, which it uploads unless it is there.
    fn upload(&mut self, number: usize) -> Option<()> {
        self.claim_bank(number)?;
        let look = self.looks[number];
        let picture = look.picture(false)?;
        let tiles = (picture.len() >> 3) as u32;
        if !share(&mut self.sprites[number], &look, self.shared) {
            let (tile, out) = self.allocate(number, tiles)?;
            copy_words(picture, out);
            self.shared.insert(look.sheet, look.step.pixels, tile);
            self.stats.uploaded += 1;
            share(&mut self.sprites[number], &look, self.shared);
        }
        if let Some(kept) = self.kept {
            kept.add(u32::from(self.sprites[number].tiles & 0x3FF), tiles);
        }
        Some(())
    }

    /// A block's first tile, and where to write its pixels.
    fn allocate(&mut self, number: usize, tiles: u32) -> Option<(u32, &mut [u32])> {
        if self.kept.is_none()
            && let Some(tile) = self.wardrobe.take(tiles)
        {
            return Some((
                tile,
                part_mut(self.memory, tile as usize * 8, tiles as usize * 8)?,
            ));
        }
        self.allocate_when_short(self.sprites[number].rank, tiles)
    }

    #[inline(never)]
    fn allocate_when_short(&mut self, rank: u8, tiles: u32) -> Option<(u32, &mut [u32])> {
        if self.kept.is_none() {
            self.squeeze();
        }
        let gap = |this: &Self| match this.wardrobe.taken.find_gap(tiles, &mut 0) {
            Some(tile) => Some((tile, false)),
            None => Some((this.kept.as_ref()?.find_gap(tiles, &mut 0)?, true)),
        };
        let (tile, on_screen) = match gap(self) {
            None if self.undress_below(rank) => {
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
        self.kept.as_mut()?.add(tile, tiles);
        self.wardrobe.taken.add(tile, tiles);
        Some((tile, out))
    }

    /// Gives up every tile that no dressed sprite uses.
    fn squeeze(&mut self) {
        let mut kept = self.limits.foreign_tiles;
        for sprite in self
            .in_sight()
            .filter(|sprite| sprite.flags & (flag::STALE | flag::ABSENT) == 0)
        {
            kept.add(
                u32::from(sprite.tiles & 0x3FF),
                (u32::from(sprite.size[0]) * u32::from(sprite.size[1])) >> 6,
            );
        }
        self.shared.retain(&kept);
        self.wardrobe.taken = kept;
        self.wardrobe.taken.add_shown(self.shown);
        // Start the next frame with a rebuilt pool.
        self.wardrobe.low_water = i32::MAX;
        *self.kept = Some(kept);
    }

    /// Takes the tiles and palettes of less important sprites, which then queue for what is left.
    fn undress_below(&mut self, rank: u8) -> bool {
        let mut any = false;
        for &key in self.keys {
            let sprite = &mut self.sprites[key as u8 as usize];
            if sprite.rank < rank && sprite.flags & (flag::STALE | flag::ABSENT) == 0 {
                sprite.flags |= flag::STALE;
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
    fn claim_bank(&mut self, number: usize) -> Option<()> {
        if self
            .wardrobe
            .holds_palette(&self.sprites[number], &self.looks[number])
        {
            return Some(());
        }
        let bank = self.find_bank(number)?;
        let tiles = &mut self.sprites[number].tiles;
        *tiles = *tiles & 0xFFF | bank << 12;
        Some(())
    }

    fn find_bank(&mut self, number: usize) -> Option<u16> {
        let palette = self.looks[number].palette;
        if let Some(bank) = self
            .wardrobe
            .banks
            .iter()
            .position(|held| held[1] == palette[1] && *held == palette)
        {
            self.looks[number].palette = self.wardrobe.banks[bank];
            return Some(bank as u16);
        }
        let free = |this: &Self, ignoring: u8| {
            let users = this
                .in_sight()
                .filter(|sprite| sprite.flags & ignoring == 0);
            users.fold(this.limits.banks, |free, sprite| {
                free & !(1 << (sprite.tiles >> 12))
            })
        };
        // Spare a bank that a stale sprite is about to ask for again, if another will do.
        let mut banks = free(self, flag::ABSENT);
        if banks == 0 {
            banks = free(self, flag::ABSENT | flag::STALE);
        }
        if banks == 0 && self.undress_below(self.sprites[number].rank) {
            banks = free(self, flag::ABSENT | flag::STALE);
        }
        let bank = banks.trailing_zeros();
        *self.wardrobe.banks.get_mut(bank as usize)? = palette;
        self.wardrobe.banks_changed = true;
        Some(bank as u16)
    }

    fn in_sight(&self) -> impl Iterator<Item = &Sprite> {
        self.keys
            .iter()
            .map(|&key| &self.sprites[key as u8 as usize])
    }
}
