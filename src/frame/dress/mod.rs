//! The second pass: tiles and a palette for each sprite that has changed.
//!
//! A sprite with no mask in front shares its picture with others. Otherwise it gets a cut copy.

mod wardrobe;

pub(crate) use wardrobe::Wardrobe;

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
                // The fast loop stops at any sprite that it cannot finish by itself.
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
}
