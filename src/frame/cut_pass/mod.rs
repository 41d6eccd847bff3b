//! The second pass: tiles and a palette for each sprite that has changed.
//!
//! A sprite with no mask in front shares its picture with others. Otherwise it gets a cut copy.

mod large;
mod memory;

use super::allocator::SpriteAllocator;
use super::budget::{Limits, Stats};
use super::lists::Changed;
use super::tile_pool::{LateUploads, SharedPictures, TileSet};
use crate::kernel::{copy_words, part_mut};
use crate::map::{MapState, View};
use crate::occlusion::{Coverage, Stencil};
use crate::space::round;
use crate::sprites::sprite::{Appearance, FLIP, RANKS, Sprite, flag};
use crate::terrain::Terrain;

/// Tiles kept back from sprites that could reuse their own, for those that have none yet.
const SPARE_TILES: i32 = 64;

/// Gives a sprite its whole picture, if that is in sprite memory.
#[inline(always)]
fn share(sprite: &mut Sprite, appearance: &Appearance, shared: &SharedPictures) -> bool {
    let [pixels, .., timing] = appearance.step.words();
    let Some(tile) = shared.get(appearance.sheet, pixels) else {
        return false;
    };
    // `flipped` is the third byte of the last word, and is 0 or 1.
    sprite.set_tiles(appearance.step.attributes() | timing << 12 & FLIP, tile, 0);
    true
}

/// What a sprite that the fast loop could not finish still needs.
#[derive(Clone, Copy)]
enum Left {
    /// Its whole picture.
    Whole,
    /// A cut copy, by the stencil as it stands.
    Traced,
    /// The silhouette of its whole picture.
    Hidden,
}

/// Stage 2 of the cut for a box. Only enabling boxes supplies it.
pub(crate) type TraceBox = fn(&mut Stencil, &View, &MapState, &Sprite, &Appearance) -> Coverage;

/// One frame's work on the changed sprites.
pub(crate) struct CutPass<'a> {
    pub sprites: &'a mut [Sprite],
    pub appearances: &'a mut [Appearance],
    /// The sprites in sight.
    pub keys: &'a [u32],
    pub changed: &'a mut Changed,
    pub allocator: &'a mut SpriteAllocator,
    pub shared: &'a mut SharedPictures,
    pub late: &'a mut LateUploads,
    /// The last frame's OAM entries.
    pub shown: &'a [[u32; 2]],
    /// All 32 KB of sprite memory.
    pub memory: &'a mut [u32],
    pub limits: &'a Limits,
    pub view: &'a View<'static>,
    pub state: &'a MapState,
    pub terrain: &'a Terrain<'static>,
    pub trace_box: Option<TraceBox>,
    pub stats: &'a mut Stats,
    /// Once memory has run short: the tiles that this frame's sprites use.
    pub kept: &'a mut Option<TileSet>,
    /// Nothing wider than [`Stencil::NARROW`] can have been traced.
    pub are_narrow: bool,
    /// The ranks that have stale sprites, a bit each.
    pub ranks: u8,
}

impl CutPass<'_> {
    #[inline(always)]
    pub fn run(&mut self) {
        if self.allocator.free < self.allocator.low_water {
            self.rebuild_pool();
        }
        // Clearing a stencil takes half as long as a cut, so only a frame with a cut in it has one.
        if self.find_masks() {
            self.update_all_with_stencil()
        } else if self.ranks != 0 {
            self.update_all(None)
        }
    }

    #[inline(never)]
    fn update_all_with_stencil(&mut self) {
        self.update_all(Some(&mut Stencil::new()));
    }

    hot!(
        /// Stage 1 for each changed sprite. Those that need nothing new get their tiles at once.
        /// Returns whether any has a mask in front of it.
        fn find_masks(&mut self) -> bool {
            let (mut index, mut all_flags, mut ranks) = (0, 0, 0);
            let (sprites, appearances, changed, view) = (
                &mut *self.sprites,
                &mut *self.appearances,
                &*self.changed,
                self.view,
            );
            while index < changed.count {
                let number = changed.numbers[index & 255] as usize;
                index += 1;
                if number >= sprites.len() || number >= appearances.len() {
                    break;
                }
                let (sprite, appearance) = (&mut sprites[number], &mut appearances[number]);
                let was_masked = sprite.take_masked();
                if round(sprite.position.z) < view.top
                    && sprite
                        .card(appearance.step.words()[2].to_le_bytes())
                        .find_mask_in_front(view, &mut appearance.mask, was_masked)
                {
                    sprite.set_masked();
                } else if sprite.flags() & flag::STALE != 0
                    && self.allocator.holds_palette(sprite, appearance)
                {
                    share(sprite, appearance, self.shared);
                }
                all_flags |= sprite.flags();
                ranks |= (sprite.flags() & flag::STALE) << (sprite.rank & 7);
            }
            self.ranks = ranks;
            all_flags & flag::MASKED != 0
        }
    );

    /// Updates the stale sprites, the most important first.
    #[inline(never)]
    fn update_all(&mut self, mut stencil: Option<&mut Stencil>) {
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
                let (own_rank, flags) = (self.sprites[number].rank, self.sprites[number].flags());
                if own_rank != rank || flags & flag::STALE == 0 {
                    continue;
                }
                let updated = match (left, &mut stencil) {
                    _ if flags & (flag::BOX | flag::LARGE) != 0 => {
                        self.update_box_or_large(number, stencil.as_deref_mut())
                    }
                    (Left::Traced, Some(stencil)) => self.finish_cut(number, stencil, false),
                    (Left::Hidden, Some(stencil)) => self.finish_cut(number, stencil, true),
                    _ => self.upload(number),
                };
                if updated.is_none() {
                    self.sprites[number].shed();
                    self.stats.shed_for_memory += 1;
                }
            }
        }
    }

    hot!(
        /// Cuts the stale sprites of one rank from `index` on, for as long as each has a
        /// palette that is there, and memory to spare. It leaves `index` after the last it looked at.
        fn cut_all(&mut self, rank: u8, index: &mut usize, stencil: &mut Stencil) -> Left {
            while *index < self.changed.count {
                let number = self.changed.numbers[*index & 255] as usize;
                *index += 1;
                if number >= self.sprites.len() || number >= self.appearances.len() {
                    break;
                }
                let (sprite, appearance) =
                    (&mut self.sprites[number], &mut self.appearances[number]);
                if sprite.rank != rank || sprite.flags() & flag::STALE == 0 {
                    continue;
                }
                if sprite.flags() & (flag::MASKED | flag::BOX | flag::LARGE) != flag::MASKED {
                    return Left::Whole;
                }
                let step = appearance.step;
                let floor = self.terrain.z_occ_remembering(
                    &sprite.position,
                    appearance.radius,
                    &mut appearance.spot,
                );
                let card = sprite.card(step.words()[2].to_le_bytes()).on_floor(floor);
                let coverage = stencil.trace(self.view, self.state, &card, sprite.top_left());
                let ready = self.kept.is_none() && self.allocator.holds_palette(sprite, appearance);
                if matches!(coverage, Coverage::Clear) {
                    if ready && share(sprite, appearance, self.shared) {
                        continue;
                    }
                    return Left::Whole;
                }
                if appearance.silhouette != 0 {
                    return match coverage {
                        Coverage::Hidden => Left::Hidden,
                        _ => Left::Traced,
                    };
                }
                if matches!(coverage, Coverage::Hidden) {
                    sprite.set_wholly_hidden();
                    continue;
                }
                let (Some(picture), true) = (appearance.picture(true), ready) else {
                    return Left::Traced;
                };
                let (shape, words) = (step.attributes(), picture.len());
                let (mut tile, tiles) = (sprite.tiles as u32 & 0x3FF, (words >> 3) as u32);
                let out = if self.allocator.free < SPARE_TILES
                    && sprite.flags() & flag::CUT != 0
                    && sprite.shape == shape
                {
                    self.late.push(tile, tiles)
                } else {
                    let Some(gap) = self.allocator.take(tiles) else {
                        return Left::Traced;
                    };
                    tile = gap;
                    part_mut(self.memory, tile as usize * 8, words)
                };
                let Some(out) = out else { return Left::Traced };
                stencil.cut(picture, sprite.size[0] as usize, out);
                sprite.set_tiles(shape, tile, flag::CUT);
                self.stats.recut += 1;
            }
            Left::Whole
        }
    );

    /// There is a stencil whenever any sprite is masked.
    #[inline(never)]
    fn update_box_or_large(&mut self, number: usize, stencil: Option<&mut Stencil>) -> Option<()> {
        let flags = self.sprites[number].flags();
        let stencil = stencil.filter(|_| flags & flag::MASKED != 0);
        // Their traces are not bounded by the table's widest picture.
        self.are_narrow = false;
        match (stencil, flags & flag::LARGE != 0) {
            (Some(stencil), true) => self.cut_pieces(number, stencil),
            (None, true) => self.upload_pieces(number),
            (Some(stencil), false) => self.cut_box(number, stencil),
            (None, false) => self.upload(number),
        }
    }

    fn cut_box(&mut self, number: usize, stencil: &mut Stencil) -> Option<()> {
        let (sprite, appearance) = (&mut self.sprites[number], &self.appearances[number]);
        match self.trace_box?(stencil, self.view, self.state, sprite, appearance) {
            Coverage::Clear => self.upload(number),
            Coverage::Hidden if appearance.silhouette == 0 => {
                sprite.set_wholly_hidden();
                Some(())
            }
            _ => self.finish_cut(number, stencil, false),
        }
    }

    /// Gives a sprite that has been traced what scenery leaves of its picture.
    fn finish_cut(&mut self, number: usize, stencil: &mut Stencil, is_hidden: bool) -> Option<()> {
        self.claim_bank(number)?;
        let appearance = &self.appearances[number];
        let (picture, width) = (
            appearance.picture(true)?,
            usize::from(appearance.step.size[0]),
        );
        let (inks, shape) = (appearance.silhouette, appearance.step.attributes());
        if !self.are_narrow {
            stencil.forget_silhouette();
        }
        let (tile, out) = self.allocate(number, (picture.len() >> 3) as u32)?;
        match inks {
            0 => stencil.cut(picture, width, out),
            _ => stencil.silhouette(picture, width, inks, is_hidden, out),
        }
        self.sprites[number].set_tiles(shape, tile, flag::CUT);
        self.stats.recut += 1;
        Some(())
    }

    /// Gives a sprite its whole picture, which it uploads unless it is there.
    fn upload(&mut self, number: usize) -> Option<()> {
        self.claim_bank(number)?;
        let appearance = self.appearances[number];
        let picture = appearance.picture(false)?;
        let tiles = (picture.len() >> 3) as u32;
        if !share(&mut self.sprites[number], &appearance, self.shared) {
            let (tile, out) = self.allocate(number, tiles)?;
            copy_words(picture, out);
            self.shared
                .insert(appearance.sheet, appearance.step.pixels, tile);
            self.stats.uploaded += 1;
            share(&mut self.sprites[number], &appearance, self.shared);
        }
        if let Some(kept) = self.kept {
            kept.add(u32::from(self.sprites[number].tiles & 0x3FF), tiles);
        }
        Some(())
    }
}
