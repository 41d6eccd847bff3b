//! The second pass: tiles and a palette for each sprite that has changed.
//!
//! A sprite with no mask in front shares its picture with others. Otherwise it gets a cut copy.
//! New pixels go straight to tiles that are not on screen; when there are none, to tiles that
//! this frame gives up, in vblank. Memory goes to the most important sprites first.

use super::place::Changed;
use super::sprite::{FLIP, Look, RANKS, Sprite, flag, shape_bits};
use super::tile_pool::{LateUploads, SharedPictures, TileSet};
use super::{Limits, Stats};
use crate::kernel::{copy_words, max};
use crate::map::{Scenery, View};
use crate::occlusion::{Coverage, Stencil};
use crate::terrain::Terrain;

/// All of the engine's sprites have priority 2: mixed priorities against OAM order make artefacts.
const PRIORITY: u16 = 2 << 10;

/// What sprite memory and the sprite palettes hold.
pub(crate) struct Wardrobe {
    /// Tiles that are on screen, or have been handed out, or are not the engine's.
    taken: TileSet,
    /// Tiles handed out since `taken` was last rebuilt.
    handed_out: u32,
    pub banks: [&'static [u16; 16]; 16],
    pub banks_changed: bool,
    /// Whether any sprite has had a mask in front of it. Until then there is nothing to arbitrate.
    pub ever_masked: bool,
}

/// Not a palette of any sheet.
static NO_PALETTE: [u16; 16] = [0xFFFF; 16];

impl Wardrobe {
    pub const fn new() -> Self {
        Self {
            taken: TileSet::FULL,
            handed_out: u32::MAX,
            banks: [&NO_PALETTE; 16],
            banks_changed: true,
            ever_masked: false,
        }
    }
}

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
    pub stats: &'a mut Stats,
    /// Once memory has run short: the tiles that this frame's sprites use.
    pub kept: Option<TileSet>,
    /// The ranks that have stale sprites, a bit each.
    pub ranks: u8,
}

impl Dresser<'_> {
    pub fn run(&mut self) {
        let tiles = self.limits.tiles.len() as u32;
        if self.wardrobe.handed_out > tiles / 4 {
            self.rebuild_pool();
        }
        let masked = self.find_masks();
        self.wardrobe.ever_masked |= masked;
        // Clearing a stencil takes as long as a cut, so only a frame with a cut in it has one.
        if masked {
            self.dress_all(Some(&mut Stencil::new()))
        } else {
            self.dress_all(None)
        }
    }

    fn rebuild_pool(&mut self) {
        self.wardrobe.taken = self.limits.foreign_tiles;
        self.wardrobe.taken.add_shown(self.shown);
        self.shared.retain(&self.wardrobe.taken);
        self.wardrobe.handed_out = 0;
    }

    hot! {
        /// Stage 1 for each changed sprite. Returns whether any has a mask in front of it.
        fn find_masks(&mut self) -> bool {
            let (mut index, mut masked) = (0, false);
            while index < self.changed.count {
                let number = self.changed.numbers[index & 255] as usize;
                let sprite = &mut self.sprites[number];
                let mut flags = sprite.flags;
                if flags & flag::MASKED != 0 {
                    flags = flags & !flag::MASKED | flag::STALE;
                }
                if crate::space::round(sprite.position.z) < self.view.top
                    && sprite.card(self.looks[number].step.opaque).mask_in_front(self.view)
                {
                    flags |= flag::MASKED | flag::STALE;
                    masked = true;
                }
                sprite.flags = flags;
                self.ranks |= (flags & flag::STALE) << (sprite.rank & 7);
                index += 1;
            }
            masked
        }
    }

    hot! {
        fn dress_all(&mut self, mut stencil: Option<&mut Stencil>) {
            let mut rank = RANKS;
            while rank > 0 {
                rank -= 1;
                let mut index = 0;
                while self.ranks >> rank & 1 != 0 && index < self.changed.count {
                    let number = self.changed.numbers[index & 255] as usize;
                    let sprite = &self.sprites[number];
                    if sprite.rank == rank && sprite.flags & flag::STALE != 0 && self.dress(number, &mut stencil).is_none() {
                        // It stays stale, and tries again in the next frame.
                        self.sprites[number].flags |= flag::ABSENT;
                        self.stats.shed_for_memory += 1;
                    }
                    index += 1;
                }
            }
        }
    }

    #[inline(always)]
    fn dress(&mut self, number: usize, stencil: &mut Option<&mut Stencil>) -> Option<()> {
        let (sprite, look) = (&self.sprites[number], &self.looks[number]);
        let (step, size) = (look.step, sprite.size);
        let mut coverage = Coverage::Clear;
        if let Some(stencil) = stencil
            && sprite.flags & flag::MASKED != 0
        {
            let mut card = sprite.card(step.opaque);
            card.floor = max(card.floor, self.terrain.z_occ(sprite.position, look.radius));
            coverage = stencil.trace(self.view, self.scenery, &card, sprite.top_left());
        }
        let mut flags = sprite.flags & !(flag::STALE | flag::ABSENT | flag::CUT);
        if matches!(coverage, Coverage::Hidden) && look.silhouette == 0 {
            self.sprites[number].flags = flags | flag::ABSENT;
            return Some(());
        }

        let mut bank = sprite.tiles >> 12;
        if !core::ptr::eq(self.wardrobe.banks[bank as usize], look.palette) {
            bank = self.claim_bank(number)?;
        }
        let (look, mut shape) = (&self.looks[number], shape_bits(size));
        let (sheet, silhouette) = (look.sheet, look.silhouette);
        let words = (size[0] as usize * size[1] as usize) >> 3;
        let tile =
            if let (Coverage::Partial | Coverage::Hidden, Some(stencil)) = (coverage, stencil) {
                let first = (step.pixels >> 2) as usize + if step.flipped != 0 { words } else { 0 };
                let picture = part!(sheet, first, words)?;
                let (tile, out) = self.allocate(number, words)?;
                if silhouette == 0 {
                    stencil.cut(picture, size[0] as usize, out);
                } else {
                    stencil.silhouette(picture, size[0] as usize, silhouette as u32, out);
                }
                flags |= flag::CUT;
                self.stats.recut += 1;
                tile
            } else {
                if step.flipped != 0 {
                    shape |= FLIP;
                }
                let tile = match self.shared.get(sheet, step.pixels) {
                    Some(tile) => tile,
                    None => self.upload(number, words)?,
                };
                if let Some(kept) = &mut self.kept {
                    kept.add(tile, (words >> 3) as u32);
                }
                tile
            };
        let sprite = &mut self.sprites[number];
        (sprite.shape, sprite.tiles, sprite.flags) =
            (shape, tile as u16 | PRIORITY | bank << 12, flags);
        Some(())
    }

    #[inline(never)]
    fn upload(&mut self, number: usize, words: usize) -> Option<u32> {
        let Look { sheet, step, .. } = self.looks[number];
        let picture = part!(sheet, (step.pixels >> 2) as usize, words)?;
        let (tile, out) = self.allocate_cold(number, words)?;
        copy_words(picture, out);
        self.shared.insert(sheet, step.pixels, tile);
        self.stats.uploaded += 1;
        Some(tile)
    }

    /// A block's first tile, and where to write its pixels.
    #[inline(always)]
    fn allocate(&mut self, number: usize, words: usize) -> Option<(u32, &mut [u32])> {
        let tiles = (words >> 3) as u32;
        match (&self.kept, self.wardrobe.taken.find_gap(tiles)) {
            (None, Some(tile)) => {
                self.wardrobe.taken.add(tile, tiles);
                self.wardrobe.handed_out += tiles;
                Some((tile, part!(mut self.memory, tile as usize * 8, words)?))
            }
            _ => self.allocate_when_short(self.sprites[number].rank, tiles),
        }
    }

    #[inline(never)]
    fn allocate_cold(&mut self, number: usize, words: usize) -> Option<(u32, &mut [u32])> {
        self.allocate(number, words)
    }

    #[inline(never)]
    fn allocate_when_short(&mut self, rank: u8, tiles: u32) -> Option<(u32, &mut [u32])> {
        if self.kept.is_none() {
            self.squeeze();
        }
        let gap = |this: &Self| match this.wardrobe.taken.find_gap(tiles) {
            Some(tile) => Some((tile, false)),
            None => Some((this.kept.as_ref()?.find_gap(tiles)?, true)),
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
            part!(mut self.memory, tile as usize * 8, tiles as usize * 8)?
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
        self.wardrobe.handed_out = u32::MAX;
        self.kept = Some(kept);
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
    fn claim_bank(&mut self, number: usize) -> Option<u16> {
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
