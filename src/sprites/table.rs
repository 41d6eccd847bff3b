//! Adding and changing sprites. A change that the next frame must act on marks its sprite here.

use super::looks::{FLASH, Flashes, TRANSLUCENT};
use super::sprite::{Appearance, Importance, Sprite, flag};
use crate::Colour;
use crate::kernel::Held;
use crate::motion::Walker;
use crate::order::Bucket;
use crate::sheet::format::{Header, Step};
use crate::space::WorldPos;
use crate::terrain::LevelSpot;

/// Bounds on the sprites of a stage, which rule out most pairs unseen.
#[derive(Clone, Copy)]
pub(crate) struct Extremes {
    /// No sprite has been wider.
    pub width: u8,
    /// No walker has kept less far from walls.
    pub radius: u8,
}

impl Extremes {
    /// Two feet with a wall between them are this much further apart across the screen than in
    /// `x + y`, less a pixel of rounding for each.
    pub fn clearance(self) -> i32 {
        4 * i32::from(self.radius) - 2
    }

    /// Whether any two pictures can overlap across a wall and be misordered.
    #[inline]
    pub fn need_arbitration(self) -> bool {
        i32::from(self.width) > self.clearance()
    }
}

/// Sprites by their slot, which is also that of their actor.
pub(crate) struct SpriteTable {
    sprites: Held<'static, [Sprite]>,
    appearances: Held<'static, [Appearance]>,
    /// The sort keys of the `live` sprites, in the last frame's order. A key's low byte is its slot.
    keys: Held<'static, [u32]>,
    live: usize,
    extremes: Extremes,
    has_had_large: bool,
    has_had_silhouette: bool,
    flashes: Held<'static, Flashes>,
    /// Whether any sprite may flash or be translucent.
    has_looks: bool,
    /// Whether a flash may be running, or a glide of the stage's colours. One flag serves both, so
    /// that a tick without either costs one test.
    pub has_timed_colours: bool,
}

impl SpriteTable {
    /// The three slices have the same length.
    pub fn new(
        sprites: Held<'static, [Sprite]>,
        appearances: Held<'static, [Appearance]>,
        keys: Held<'static, [u32]>,
        flashes: Held<'static, Flashes>,
    ) -> Self {
        let extremes = Extremes {
            width: 0,
            radius: Walker::DEFAULT.radius,
        };
        Self {
            sprites,
            appearances,
            keys,
            live: 0,
            extremes,
            has_had_large: false,
            has_had_silhouette: false,
            flashes,
            has_looks: false,
            has_timed_colours: false,
        }
    }

    /// Starts drawing a free slot. It has no picture until [`Self::show_step`].
    pub fn add(
        &mut self,
        slot: usize,
        position: WorldPos,
        sheet: &'static [u32],
        palette: &'static [u16; 16],
    ) {
        self.appearances[slot] = Appearance {
            sheet,
            palette,
            radius: Walker::DEFAULT.radius,
            ..Appearance::EMPTY
        };
        self.sprites[slot] = Sprite::EMPTY;
        self.sprites[slot].position = position;
        self.sprites[slot].rank = Importance::Normal as u8;
        if sheet.get(core::mem::offset_of!(Header, large) / 4) != Some(&0) {
            self.sprites[slot].make_large();
            self.has_had_large = true;
        }
        self.keys[self.live] = slot as u32;
        self.live += 1;
    }

    /// Stops drawing a slot.
    pub fn remove(&mut self, slot: u8) {
        let live = &mut self.keys[..self.live];
        if let Some(index) = live.iter().position(|&key| key as u8 == slot) {
            live.copy_within(index + 1.., index);
            self.live -= 1;
            self.sprites[usize::from(slot)].look = 0;
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &[Sprite] {
        &self.sprites
    }

    /// For loops that move sprites or change their depths. Each frame notices both by itself.
    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [Sprite] {
        &mut self.sprites
    }

    #[inline(always)]
    pub fn appearance(&self, slot: usize) -> &Appearance {
        &self.appearances[slot]
    }

    /// For the compositor: the sprites, their appearances, and the keys of those that are live.
    #[inline(always)]
    pub fn for_frame(&mut self) -> (&mut [Sprite], &mut [Appearance], &mut [u32]) {
        (
            &mut self.sprites,
            &mut self.appearances,
            &mut self.keys[..self.live],
        )
    }

    #[inline(always)]
    pub fn extremes(&self) -> Extremes {
        self.extremes
    }

    /// Whether any sprite may have several pieces.
    #[inline(always)]
    pub fn has_had_large(&self) -> bool {
        self.has_had_large
    }

    /// Whether any sprite may have a silhouette.
    #[inline(always)]
    pub fn has_had_silhouette(&self) -> bool {
        self.has_had_silhouette
    }

    /// Shows a step of an animation, `offset` pixels from where its sheet puts it.
    #[inline(always)]
    pub fn show_step(&mut self, slot: usize, step: &'static Step, offset: [i8; 2]) {
        let (sprites, appearances) = (&mut *self.sprites, &mut *self.appearances);
        if slot < appearances.len() && slot < sprites.len() {
            let (sprite, [x, y, width, height]) =
                (&mut sprites[slot], step.words()[1].to_le_bytes());
            sprite.corner_x = (x as i8).wrapping_add(offset[0]);
            sprite.corner_y = (y as i8).wrapping_add(offset[1]);
            sprite.size = [width, height];
            sprite.invalidate();
            appearances[slot].step = step;
        }
    }

    /// Notes that an animation with pictures this wide has started.
    pub fn expect_width(&mut self, width: u8) {
        self.extremes.width = self.extremes.width.max(width);
    }

    pub fn set_palette(&mut self, slot: usize, palette: &'static [u16; 16]) {
        self.appearances[slot].palette = palette;
        self.sprites[slot].invalidate();
    }

    /// `entry` is its colour in the sprite's palette, or 0 for none.
    pub fn set_silhouette(&mut self, slot: usize, entry: u8) {
        let appearance = &mut self.appearances[slot];
        // An entry that the sheet does not use is 0.
        let darkness =
            |index: &u8| brightness(appearance.palette[usize::from(*index)]).wrapping_sub(1);
        let outline = (1..16)
            .min_by_key(darkness)
            .filter(|_| entry != 0)
            .unwrap_or(0);
        appearance.silhouette = entry | outline << 4;
        self.has_had_silhouette |= entry != 0;
        self.sprites[slot].invalidate();
    }

    /// With no ticks it ends the sprite's flash.
    pub fn flash(&mut self, slot: usize, colour: Colour, ticks: u8) {
        let flash = match ticks {
            0 => 0,
            _ => self.flashes.start(colour, ticks, &mut self.sprites),
        };
        self.set_look(slot, self.sprites[slot].look & !FLASH | flash);
    }

    pub fn set_translucent(&mut self, slot: usize, translucent: bool) {
        let bit = if translucent { TRANSLUCENT } else { 0 };
        self.set_look(slot, self.sprites[slot].look & !TRANSLUCENT | bit);
    }

    pub fn copy_look(&mut self, from: usize, to: usize) {
        self.set_look(to, self.sprites[from].look);
    }

    fn set_look(&mut self, slot: usize, look: u8) {
        if core::mem::replace(&mut self.sprites[slot].look, look) != look {
            // The next tick finds out whether they are still so.
            (self.has_looks, self.has_timed_colours) = (true, true);
        }
    }

    /// Returns whether any is still running.
    pub fn tick_flashes(&mut self) -> bool {
        let is_running = self.flashes.tick(&mut self.sprites);
        if self.has_looks && !is_running {
            self.has_looks = self.sprites.iter().any(|sprite| sprite.look != 0);
        }
        is_running
    }

    #[inline(always)]
    pub fn has_looks(&self) -> bool {
        self.has_looks
    }

    pub fn flashes(&self) -> &Flashes {
        &self.flashes
    }

    /// Sets how far it keeps from walls.
    pub fn set_radius(&mut self, slot: usize, radius: u8) {
        self.appearances[slot].radius = radius;
        self.extremes.radius = self.extremes.radius.min(radius);
    }

    /// `nudge` is how many depths it is sorted in front of its place.
    pub fn set_bucket(&mut self, slot: usize, bucket: Bucket, nudge: i32) {
        self.sprites[slot].set_bucket(bucket, slot as u8, nudge);
    }

    pub fn set_visible(&mut self, slot: usize, visible: bool) {
        self.sprites[slot].set_invisible(!visible);
        self.sprites[slot].invalidate();
    }

    /// Shows it only while `owner` shows, and then only if `visible`. This is for every frame.
    #[inline(always)]
    pub fn show_with(&mut self, slot: usize, owner: usize, visible: bool) {
        let is_owner_hidden = self.sprites[owner].flags() & flag::INVISIBLE != 0;
        self.sprites[slot].set_invisible(is_owner_hidden || !visible);
    }

    /// Has scenery cut it by its faces.
    pub fn make_box(&mut self, slot: usize) {
        self.sprites[slot].make_box();
    }

    /// Has every sprite cut again, because the scenery in front of it may have changed.
    pub fn forget_cuts(&mut self) {
        self.sprites.iter_mut().for_each(Sprite::invalidate);
    }

    /// The same for another map, on which the ground under them is new too.
    pub fn forget_map(&mut self) {
        self.appearances
            .iter_mut()
            .for_each(|it| it.spot = LevelSpot::NONE);
        self.forget_cuts();
    }

    /// The same when sprite memory no longer holds their tiles.
    pub fn forget_tiles(&mut self) {
        self.forget_map();
        self.sprites.iter_mut().for_each(Sprite::forget_tiles);
    }
}

impl core::ops::Index<usize> for SpriteTable {
    type Output = Sprite;

    #[inline(always)]
    fn index(&self, slot: usize) -> &Sprite {
        &self.sprites[slot]
    }
}

impl core::ops::IndexMut<usize> for SpriteTable {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut Sprite {
        &mut self.sprites[slot]
    }
}

/// How light a colour looks.
pub(crate) fn brightness(colour: u16) -> u16 {
    (colour & 31) * 3 + (colour >> 5 & 31) * 6 + (colour >> 10 & 31)
}
