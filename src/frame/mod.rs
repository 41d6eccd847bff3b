//! From sprites and a view to what the hardware needs: OAM entries, sprite pixels, tiles and
//! colours. The console and the host renderer take the same data from here.
//!
//! ```text
//! place (project, cull, bucket, sort) → dress (masks, cut, palettes) → arbitrate → fit OAM
//! ```
//!
//! [`Compositor::compose`] does all that while the last frame is still on screen, and
//! [`Compositor::finish`] the little that must wait for vblank.

mod arbitrate;
#[cfg(gba)]
mod asm;
mod background;
mod budget;
mod colours;
mod dress;
mod objects;
mod place;
pub(crate) mod sprite;
mod tile_pool;

use arbitrate::Extremes;
pub(crate) use background::Layout;
pub(crate) use budget::Limits;
#[cfg(gba)]
pub(crate) use budget::SPRITE_BLOCK;
pub use budget::{Reserve, Stats};
pub(crate) use colours::{BRIGHT, Colours};
pub use sprite::Importance;

use crate::highlight::Highlights;
use crate::kernel::copy_words;
use crate::map::Shot;
use crate::motion::Walker;
use crate::order::FIRST_VISIBLE;
use crate::terrain::{LevelSpot, Terrain};
use background::Background;
use dress::{Dresser, Wardrobe};
use objects::Entries;
use place::{Camera, Changed};
use sprite::{Look, Sprite, flag};
use tile_pool::{LateUploads, SharedPictures};

/// The compositor's tables that every frame reads or writes. They belong in IWRAM.
pub(crate) struct HotTables {
    pub entries: Entries,
    changed: Changed,
    wardrobe: Wardrobe,
}

impl HotTables {
    pub const fn new() -> Self {
        Self {
            entries: [[0; 2]; 128],
            changed: Changed {
                count: 0,
                numbers: [0; 256],
            },
            wardrobe: Wardrobe::new(),
        }
    }
}

/// Its larger and rarer tables.
pub(crate) struct ColdTables {
    pub colours: Colours,
    shared: SharedPictures,
    late: LateUploads,
}

impl ColdTables {
    pub const fn new() -> Self {
        Self {
            colours: Colours::new(),
            shared: SharedPictures::EMPTY,
            late: LateUploads::new(),
        }
    }
}

/// Names the last frame that a display took, so that a compositor can tell whether video memory
/// still holds what it put there. A game may show several stages in turn on one screen.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Receipt {
    compositor: usize,
    frame: u32,
}

/// What a screen, real or on the host, tells a compositor of itself.
pub(crate) struct Display {
    pub limits: Limits,
    pub layout: Layout,
    receipt: Receipt,
}

impl Display {
    pub fn new(limits: Limits, screenblock: u8) -> Self {
        Self {
            limits,
            layout: Layout::new(screenblock),
            receipt: Receipt::default(),
        }
    }
}

/// Turns a stage's sprites into frames.
pub(crate) struct Compositor {
    pub sprites: &'static mut [Sprite],
    pub looks: &'static mut [Look],
    /// The keys of the `live` sprites, in the last frame's order.
    keys: &'static mut [u32],
    live: usize,
    pub extremes: Extremes,
    pub hot: &'static mut HotTables,
    pub cold: &'static mut ColdTables,
    pub background: Background,
    pub highlights: Option<&'static mut Highlights>,
    pub trace_box: Option<dress::TraceBox>,
    /// The entries that the frame uses.
    pub entry_count: usize,
    pub stats: Stats,
    frames: u32,
}

impl Compositor {
    pub fn new(
        sprites: &'static mut [Sprite],
        looks: &'static mut [Look],
        keys: &'static mut [u32],
        hot: &'static mut HotTables,
        cold: &'static mut ColdTables,
    ) -> Self {
        let (background, stats) = (Background::new(), Stats::default());
        Self {
            sprites,
            looks,
            keys,
            live: 0,
            extremes: Extremes {
                width: 0,
                radius: Walker::DEFAULT.radius,
            },
            hot,
            cold,
            background,
            highlights: None,
            trace_box: None,
            entry_count: 0,
            stats,
            frames: 0,
        }
    }

    /// Starts drawing sprite `number`.
    pub fn add(&mut self, number: u8) {
        self.keys[self.live] = number.into();
        self.live += 1;
    }

    /// Stops drawing sprite `number`.
    pub fn remove(&mut self, number: u8) {
        if let Some(index) = self.keys[..self.live]
            .iter()
            .position(|&key| key as u8 == number)
        {
            self.keys.copy_within(index + 1..self.live, index);
            self.live -= 1;
        }
    }

    /// Has every sprite cut again, because the scenery in front of it may have changed.
    pub fn scenery_changed(&mut self) {
        if let Some(highlights) = &mut self.highlights {
            highlights.forget();
        }
        for &key in &self.keys[..self.live] {
            let flags = &mut self.sprites[key as u8 as usize].flags;
            *flags = *flags & !flag::MASKED | flag::STALE;
        }
    }

    pub fn map_changed(&mut self) {
        self.looks
            .iter_mut()
            .for_each(|look| look.spot = LevelSpot::NONE);
        self.scenery_changed();
        self.background.forget();
        self.cold.colours.forget();
    }

    /// Prepares a frame. It writes only to parts of `sprite_memory` that are not on screen.
    ///
    /// `oam` gives the entries on screen, which are read only if another stage put them there.
    pub fn compose(
        &mut self,
        shot: &Shot,
        terrain: &Terrain<'static>,
        display: &mut Display,
        oam: impl Iterator<Item = [u32; 2]>,
        sprite_memory: &mut [u32],
    ) {
        let Display {
            limits, receipt, ..
        } = display;
        let compositor = (&raw const *self.hot).addr();
        if *receipt
            != (Receipt {
                compositor,
                frame: self.frames,
            })
        {
            self.start_afresh(oam);
        }
        self.frames = self.frames.wrapping_add(1);
        *receipt = Receipt {
            compositor,
            frame: self.frames,
        };
        self.stats = Stats::default();
        if !self.cold.late.is_empty() {
            self.cold.late.clear();
        }

        let HotTables {
            entries,
            changed,
            wardrobe,
        } = self.hot;
        let keys = &mut self.keys[..self.live];

        place::place(
            self.sprites,
            keys,
            &Camera::new(&shot.view, shot.corner),
            changed,
        );
        let culled = if keys.first().is_some_and(|&key| key < FIRST_VISIBLE) {
            keys.partition_point(|&key| key < FIRST_VISIBLE)
        } else {
            0
        };
        let keys = &mut keys[culled..];
        self.stats.in_sight = keys.len() as u16;

        if changed.count > 0 {
            let mut kept = None;
            Dresser {
                sprites: self.sprites,
                looks: self.looks,
                keys,
                changed,
                wardrobe,
                shared: &mut self.cold.shared,
                late: &mut self.cold.late,
                shown: &entries[..self.entry_count],
                memory: sprite_memory,
                limits,
                view: &shot.view,
                scenery: &shot.scenery,
                terrain,
                trace_box: self.trace_box,
                stats: &mut self.stats,
                kept: &mut kept,
                ranks: 0,
            }
            .run();
        }
        // Arbitration asks the masks, and a packed view has none.
        if self.extremes.need_arbitration() && !shot.view.is_packed() {
            self.stats.arbitrated =
                arbitrate::arbitrate(self.sprites, keys, &shot.view, self.extremes);
        }
        self.entry_count = objects::fit(
            self.sprites,
            keys,
            shot.corner,
            self.extremes.width,
            limits,
            entries,
            &mut self.stats,
        );
        self.stats.drawn = self.entry_count as u16;

        let banks_changed = core::mem::take(&mut wardrobe.banks_changed);
        self.cold
            .colours
            .update(&shot.map, shot.brightness, &wardrobe.banks, banks_changed);
        self.background
            .plan(shot.view_number, &shot.view, &shot.scenery, shot.corner);
        if let Some(highlights) = &mut self.highlights
            && limits.highlights
        {
            self.stats.highlight_tiles_dropped =
                highlights.compose(shot, terrain, self.background.is_heavy());
        }
    }

    /// Memory that is free between frames.
    pub fn scratch<const BYTES: usize>(&mut self) -> &mut [u8; BYTES] {
        self.cold.late.scratch()
    }

    /// The scroll registers of the highlights' layer, if it shows.
    pub fn highlight_scroll(&self) -> Option<[u16; 2]> {
        self.highlights.as_deref().and_then(Highlights::scroll)
    }

    /// Writes the tiles that had to wait for vblank.
    pub fn finish(
        &mut self,
        shot: &Shot,
        layout: &Layout,
        background_memory: &mut [u32],
        sprite_memory: &mut [u32],
    ) {
        if !self.cold.late.is_empty() {
            for (first, words) in self.cold.late.iter() {
                copy_words(words, &mut sprite_memory[first..]);
            }
        }
        // Before the map, whose last rows may be written after vblank, ahead of the beam.
        if let Some(highlights) = &mut self.highlights {
            highlights.write(background_memory);
        }
        self.stats.background_tiles = self.background.write(&shot.view, layout, background_memory);
    }

    /// Forgets what video memory holds, but for the OAM entries that are on screen.
    #[cold]
    fn start_afresh(&mut self, shown: impl Iterator<Item = [u32; 2]>) {
        self.entry_count = self
            .hot
            .entries
            .iter_mut()
            .zip(shown)
            .map(|(entry, shown)| *entry = shown)
            .count();
        self.map_changed();
        self.sprites
            .iter_mut()
            .for_each(|sprite| sprite.flags &= !flag::CUT);
        self.background = Background::new();
        self.hot.wardrobe = Wardrobe::new();
        self.cold.shared = SharedPictures::EMPTY;
    }
}
