//! Bringing one stale sprite up to date, whatever kind it is. For the usual kind, this is the readable
//! twin of the second routine of the console's `pass.s`.

use super::Work;
use super::masks::share;
use super::queue::SPARE_TILES;
use crate::kernel::copy_words;
use crate::occlusion::{Coverage, Stencil, Workshop};
use crate::sprites::sprite::{Appearance, Sprite, flag};
use crate::terrain::Terrain;

/// What cutting takes room for on the stack.
pub(super) struct Tools<'a> {
    pub stencil: &'a mut Stencil,
    /// There is one whenever a sprite has a silhouette.
    pub workshop: Option<&'a mut Workshop>,
}

impl<'a> Tools<'a> {
    pub fn new(stencil: &'a mut Stencil, workshop: Option<&'a mut Workshop>) -> Self {
        Self { stencil, workshop }
    }

    /// Writes what scenery leaves of a picture that has just been traced, with a silhouette in `inks`.
    #[inline(always)]
    pub fn cut(
        &mut self,
        coverage: Coverage,
        picture: &[u32],
        width: u8,
        inks: u8,
        out: &mut [u32],
    ) {
        match &mut self.workshop {
            _ if coverage == Coverage::Clear => copy_words(picture, out),
            Some(workshop) if inks != 0 => {
                let stencil = (coverage != Coverage::Hidden).then_some(&*self.stencil);
                workshop.silhouette(stencil, picture, width.into(), inks, out);
            }
            _ => self.stencil.cut(picture, width.into(), out),
        }
    }
}

/// The height up to which scenery cannot hide a sprite.
#[inline(never)]
pub(super) extern "C" fn floor_under(
    sprite: &Sprite,
    appearance: &mut Appearance,
    terrain: &Terrain,
) -> i32 {
    terrain.z_occ_remembering(&sprite.position, appearance.radius, &mut appearance.spot)
}

impl Work<'_, '_> {
    /// `traced` is what the stencil says of it, if that has been found. `None` if it has no memory.
    #[inline(never)]
    pub(super) fn update(
        &mut self,
        number: usize,
        traced: Option<Coverage>,
        tools: &mut Tools,
    ) -> Option<()> {
        let flags = self.pass.sprites[number].flags();
        // Many may need the one picture that the first of them has just uploaded, as boxes do in a turn.
        if flags & flag::MASKED == 0 && self.kept.is_none() && self.show_shared(number) {
            return Some(());
        }
        self.queue.cuts += u32::from(traced.is_none());
        let coverage = match traced {
            Some(coverage) => coverage,
            None if flags & flag::MASKED == 0 => Coverage::Clear,
            None if flags & flag::LARGE != 0 => return self.cut_pieces(number, tools),
            None => self.trace(number, tools.stencil)?,
        };
        match coverage {
            // Its own tiles can be written over, where a picture to share would need new ones.
            Coverage::Clear if flags & flag::MASKED != 0 && self.must_keep_its_copy(number) => {
                self.cut(number, coverage, tools)
            }
            Coverage::Clear => self.upload(number),
            Coverage::Hidden if self.pass.appearances[number].silhouette == 0 => {
                self.pass.sprites[number].set_wholly_hidden();
                Some(())
            }
            _ => self.cut(number, coverage, tools),
        }
    }

    fn must_keep_its_copy(&self, number: usize) -> bool {
        let appearance = &self.pass.appearances[number];
        self.pass.allocator.free < SPARE_TILES / 2
            && self.kept.is_none()
            && self.pass.sprites[number].has_copy_like(appearance.step.attributes())
            && self
                .pass
                .shared
                .get(appearance.sheet, appearance.step.pixels)
                .is_none()
    }

    fn trace(&mut self, number: usize, stencil: &mut Stencil) -> Option<Coverage> {
        let pass = &mut *self.pass;
        let (sprite, appearance) = (&pass.sprites[number], &mut pass.appearances[number]);
        if sprite.flags() & flag::BOX != 0 {
            return Some(pass.trace_box?(
                stencil, pass.view, pass.state, sprite, appearance,
            ));
        }
        let floor = floor_under(sprite, appearance, pass.terrain);
        let card = sprite.card(appearance.step.opaque).on_floor(floor);
        Some(stencil.trace(pass.view, pass.state, &card, sprite.top_left()))
    }

    /// Gives a sprite that has been traced what scenery leaves of its picture.
    fn cut(&mut self, number: usize, coverage: Coverage, tools: &mut Tools) -> Option<()> {
        self.claim_bank(number)?;
        let appearance = &self.pass.appearances[number];
        let (picture, step, inks) = (
            appearance.picture(true)?,
            appearance.step,
            appearance.silhouette,
        );
        let (tile, out) =
            self.room_for_copy(number, step.attributes(), (picture.len() >> 3) as u32)?;
        tools.cut(coverage, picture, step.size[0], inks, out);
        self.show_copy(number, step.attributes(), tile);
        Some(())
    }

    pub(super) fn show_copy(&mut self, number: usize, shape: u32, tile: u32) {
        let sprite = &mut self.pass.sprites[number];
        sprite.set_tiles(shape, tile, flag::CUT);
        self.pass.appearances[number].shown = sprite.as_shown();
        self.pass.stats.recut += 1;
    }

    /// Gives a sprite its whole picture, which it uploads unless it is there.
    pub(super) fn upload(&mut self, number: usize) -> Option<()> {
        self.claim_bank(number)?;
        let appearance = &self.pass.appearances[number];
        let (picture, sheet, pixels) = (
            appearance.picture(false)?,
            appearance.sheet,
            appearance.step.pixels,
        );
        let tiles = (picture.len() >> 3) as u32;
        if self.pass.shared.get(sheet, pixels).is_none() {
            let (tile, out) = self.allocate(number, tiles)?;
            copy_words(picture, out);
            self.pass.shared.insert(sheet, pixels, tile);
            self.pass.stats.uploaded += 1;
        }
        self.show_shared(number);
        if let Some(kept) = &mut self.kept {
            kept.add_run(u32::from(self.pass.sprites[number].tiles & 0x3FF), tiles);
        }
        Some(())
    }

    /// Gives a sprite its whole picture if that is in video memory, and returns whether it is.
    fn show_shared(&mut self, number: usize) -> bool {
        let pass = &mut *self.pass;
        let (sprite, appearance) = (&mut pass.sprites[number], &mut pass.appearances[number]);
        let is_there = share(sprite, appearance, pass.shared, pass.allocator);
        if is_there {
            appearance.shown = sprite.as_shown();
        }
        is_there
    }
}
