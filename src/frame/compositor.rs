//! Runs a frame's passes in order, and keeps what must last from one frame to the next.

use super::allocator::SpriteAllocator;
use super::arbitrate;
use super::background::{Background, Layout};
use super::budget::{Limits, Stats};
use super::colours::Colours;
use super::cut_pass::{Changes, CutPass, TraceBox, find_masks};
use super::large_objects;
use super::lists::{Camera, Changed, Entries};
use super::looks;
use super::objects;
use super::pace::{Change, Pace};
use super::place;
use super::tile_pool::{LateUploads, SharedPictures};
use crate::highlight::Highlights;
use crate::kernel::{Held, copy_words};
use crate::map::ShownMap;

use crate::order::FIRST_VISIBLE;
use crate::space::ViewPos;
use crate::sprites::SpriteTable;
use crate::terrain::Terrain;

/// The compositor's tables that every frame reads or writes. They belong in IWRAM.
pub(crate) struct HotTables {
    pub entries: Entries,
    changed: Changed,
    allocator: SpriteAllocator,
}

impl HotTables {
    pub const fn new() -> Self {
        Self {
            entries: [[0; 2]; 128],
            changed: Changed::EMPTY,
            allocator: SpriteAllocator::new(),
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
struct FrameId {
    compositor: usize,
    frame: u32,
}

/// What a screen, real or on the host, tells a compositor of itself.
pub(crate) struct Display {
    pub limits: Limits,
    pub layout: Layout,
    last_frame: FrameId,
}

impl Display {
    pub fn new(limits: Limits, screenblock: u8) -> Self {
        Self {
            limits,
            layout: Layout::new(screenblock),
            last_frame: FrameId::default(),
        }
    }
}

/// What a frame is to show besides its sprites.
pub(crate) struct Setting<'a> {
    pub shown: &'a ShownMap,
    pub terrain: &'a Terrain<'static>,
    /// The view pixel at the screen's top-left corner.
    pub corner: ViewPos,
    pub brightness: u8,
    /// The slot of the actor that the camera follows.
    pub followed: Option<usize>,
}

/// Turns a stage's sprites into frames.
// In this order `stats` starts on a word, so clearing it takes a few stores and no call.
#[repr(C)]
pub(crate) struct Compositor {
    pub hot: Held<'static, HotTables>,
    pub cold: Held<'static, ColdTables>,
    pub background: Background,
    pub highlights: Option<Held<'static, Highlights>>,
    pub trace_box: Option<TraceBox>,
    /// The entries that the frame uses.
    pub entry_count: usize,
    pub stats: Stats,
    /// Whether any of them is to be blended.
    pub has_translucent: bool,
    pub pace: Pace,
    last_frame: FrameId,
}

impl Compositor {
    pub fn new(hot: Held<'static, HotTables>, cold: Held<'static, ColdTables>) -> Self {
        #[cfg(not(heap))]
        let compositor = (&raw const *hot).addr();
        // On the heap, a later stage may have the same address.
        #[cfg(heap)]
        let compositor = {
            use core::sync::atomic::{AtomicUsize, Ordering};
            static MADE: AtomicUsize = AtomicUsize::new(1);
            MADE.fetch_add(1, Ordering::Relaxed)
        };
        Self {
            hot,
            cold,
            background: Background::new(),
            highlights: None,
            trace_box: None,
            entry_count: 0,
            stats: Stats::default(),
            has_translucent: false,
            pace: Pace::default(),
            last_frame: FrameId {
                compositor,
                frame: 0,
            },
        }
    }

    /// Has the highlights built again, because the view or a switch has changed.
    pub fn forget_scenery(&mut self) {
        self.pace.change = Change::Replaced;
        if let Some(highlights) = &mut self.highlights {
            highlights.forget();
        }
    }

    /// Has all tiles and colours written again.
    pub fn forget_map(&mut self) {
        self.forget_scenery();
        if let Some(highlights) = &mut self.highlights {
            highlights.forget_tiles();
        }
        self.background.forget();
        self.cold.colours.forget();
    }

    /// Prepares a frame. It writes only to parts of `sprite_memory` that are not on screen.
    ///
    /// `oam` gives the entries on screen, which are read only if another stage put them there.
    pub fn compose(
        &mut self,
        table: &mut SpriteTable,
        setting: &Setting,
        display: &mut Display,
        oam: impl Iterator<Item = [u32; 2]>,
        sprite_memory: &mut [u32],
    ) {
        let &Setting {
            shown,
            terrain,
            corner,
            brightness,
            followed,
        } = setting;
        if display.last_frame != self.last_frame {
            self.start_afresh(table, oam);
        }
        self.last_frame.frame = self.last_frame.frame.wrapping_add(1);
        display.last_frame = self.last_frame;
        let limits = &display.limits;
        #[cfg(not(gba))]
        {
            self.pace.tiles_written = self.stats.background_tiles;
        }
        self.stats = Stats::default();
        if !self.cold.late.is_empty() {
            self.cold.late.clear();
        }
        // These come first, so that the cuts can have all the time that is left.
        self.background
            .plan(shown.view_number, &shown.view, &shown.state, corner);
        if let Some(highlights) = &mut self.highlights
            && limits.highlights
        {
            self.stats.highlight_tiles_dropped =
                highlights.compose(shown, corner, terrain, self.background.is_heavy());
        }

        let HotTables {
            entries,
            changed,
            allocator,
        } = &mut *self.hot;
        let (extremes, cold) = (table.extremes(), &mut *self.cold);
        let (has_had_large, has_silhouettes) = (table.has_had_large(), table.has_had_silhouette());
        let (sprites, appearances, keys) = table.for_frame();

        place::place(sprites, keys, &Camera::new(&shown.view, corner), changed);
        // A search is slow, so the usual few are counted.
        let is_culled = |key: &u32| *key < FIRST_VISIBLE;
        let culled = match keys.get(4).is_some_and(is_culled) {
            true => keys.partition_point(is_culled),
            false => keys.iter().take_while(|key| is_culled(key)).count(),
        };
        let keys = &mut keys[culled..];
        self.stats.in_sight = keys.len() as u16;

        #[cfg(gba)]
        let mut cuts_ended = None;
        if changed.count > 0 {
            let urgencies = find_masks(Changes {
                sprites,
                appearances,
                changed,
                shared: &cold.shared,
                allocator,
                view: &shown.view,
                followed,
                stats: &mut self.stats,
            });
            if urgencies != 0 {
                CutPass {
                    sprites,
                    appearances,
                    keys,
                    changed,
                    allocator,
                    shared: &mut cold.shared,
                    late: &mut cold.late,
                    memory: sprite_memory,
                    shown: &entries[..self.entry_count],
                    limits,
                    view: &shown.view,
                    state: &shown.state,
                    terrain,
                    trace_box: self.trace_box,
                    stats: &mut self.stats,
                    pace: &mut self.pace,
                    followed,
                    has_silhouettes,
                }
                .run(urgencies);
                #[cfg(gba)]
                {
                    cuts_ended = Some(crate::kernel::scanline());
                }
            }
        }

        (self.pace.change, self.pace.last_top) = (Change::None, corner.y);
        // Arbitration asks the masks, and a packed view has none.
        if extremes.need_arbitration() && !shown.view.is_packed() {
            self.stats.arbitrated = arbitrate::arbitrate(sprites, keys, &shown.view, extremes);
        }
        let stats = &mut self.stats;
        self.entry_count = if has_had_large {
            large_objects::fit(sprites, keys, corner, limits, entries, stats)
        } else {
            objects::fit(
                sprites,
                keys,
                corner,
                extremes.width,
                limits,
                entries,
                stats,
            )
        };

        let banks_changed = core::mem::take(&mut allocator.banks_changed);
        self.cold
            .colours
            .update(&shown.map, brightness, &allocator.banks, banks_changed);
        self.has_translucent = false;
        if table.has_looks() {
            self.apply_looks(table, limits);
        }
        #[cfg(gba)]
        if let Some(line) = cuts_ended {
            self.pace.learn_tail(line);
        }
    }

    #[inline(never)]
    fn apply_looks(&mut self, table: &SpriteTable, limits: &Limits) {
        let hot = &mut *self.hot;
        let applied = looks::apply(
            &mut hot.entries[..self.entry_count],
            table.flashes(),
            limits.banks,
            &mut hot.allocator,
            &mut self.cold.colours,
        );
        self.has_translucent = applied.any_translucent;
        self.stats.flashes_dropped = applied.dropped;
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
        shown: &ShownMap,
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
        self.stats.background_tiles = self
            .background
            .write(&shown.view, layout, background_memory);
    }

    /// Forgets what video memory holds, but for the OAM entries that are on screen.
    #[cold]
    fn start_afresh(&mut self, table: &mut SpriteTable, shown: impl Iterator<Item = [u32; 2]>) {
        self.entry_count = self
            .hot
            .entries
            .iter_mut()
            .zip(shown)
            .map(|(entry, shown)| *entry = shown)
            .count();
        self.forget_map();
        table.forget_tiles();
        let most_animated = self.background.most_animated;
        self.background = Background::new();
        self.background.most_animated = most_animated;
        self.hot.allocator = SpriteAllocator::new();
        self.cold.shared = SharedPictures::EMPTY;
    }
}
