//! Showing a stage on the console, in the same frame as the game's own agb layers and objects.

use super::{claim, hardware, vblank};
use crate::frame::{Colours, Display, Limits};
use crate::{Error, Reserve, Stage, highlight};
use agb::display::tiled::{
    RegularBackground, RegularBackgroundId, RegularBackgroundSize, TileFormat,
};
use agb::display::{Graphics, GraphicsFrame, Priority};

/// The engine's share of the video hardware.
///
/// The map takes one background layer at priority 3 and the sprites have priority 2, so the
/// game's layers and objects cover them at priorities 0 and 1. The game keeps background palette
/// banks 13 to 15, 254 4bpp tiles, and the sprite hardware that it [`Reserve`]s.
///
#[doc = concat!("```ignore\n", include_str!("example.rs"), "```")]
pub struct Screen {
    display: Display,
    /// Stays empty as far as agb knows; the engine writes its screenblock directly.
    layer: RegularBackground,
    layer_is_shown: bool,
    /// Likewise. Its four screenblocks hold the highlights' tile map and their tiles.
    highlights: Option<RegularBackground>,
    highlights_are_shown: bool,
    /// agb's `commit` returns at once, wherever the beam is, if more vblanks than this have passed.
    on_time_until: u32,
}

impl Screen {
    /// Takes the engine's share for the rest of the program.
    ///
    /// Call it once, before making any of agb's sprites, sprite palettes or background tiles.
    pub fn new(graphics: &mut Graphics<'_>, reserve: Reserve) -> Result<Self, Error> {
        let limits = Limits::new(reserve)?;
        claim::background_tiles()?;
        claim::sprites(&limits)?;
        vblank::install();

        let layer = RegularBackground::new(
            Priority::P3,
            RegularBackgroundSize::Background32x32,
            TileFormat::EightBpp,
        );
        let highlights = limits.highlights.then(|| {
            RegularBackground::new(
                Priority::P2,
                RegularBackgroundSize::Background64x64,
                TileFormat::FourBpp,
            )
        });
        // Showing the layer is the only way to learn its screenblock. Black hides what it holds.
        let mut frame = graphics.frame();
        layer.show(&mut frame);
        if let Some(highlights) = &highlights {
            highlights.show(&mut frame);
        }
        vblank::wait();
        hardware::set_colours(0, &[0; 128]);
        let on_time_until = vblank::count() + 1;
        frame.commit();
        let screenblock = hardware::screenblock_of(0).ok_or(claim::TOO_LATE)?;
        if highlights.is_some() && hardware::screenblock_of(1) != Some(highlight::SCREENBLOCK as u8)
        {
            return Err(claim::TOO_LATE);
        }
        Ok(Self {
            display: Display::new(limits, screenblock),
            layer,
            layer_is_shown: false,
            highlights,
            highlights_are_shown: false,
            on_time_until,
        })
    }

    /// Adds the map's layer to `frame` now, and returns its id for agb's blending and windows.
    /// Without this, [`Self::commit`] adds it after the game's layers.
    pub fn show(&mut self, frame: &mut GraphicsFrame<'_>) -> RegularBackgroundId {
        self.layer_is_shown = true;
        self.layer.show(frame)
    }

    /// The same for the highlights' layer, if that was reserved: blend it to make them translucent.
    pub fn show_highlights(
        &mut self,
        frame: &mut GraphicsFrame<'_>,
    ) -> Option<RegularBackgroundId> {
        self.highlights_are_shown = true;
        self.highlights.as_ref().map(|layer| layer.show(frame))
    }

    /// The cycles until the vblank that the next commit is for, rounded down to whole scanlines:
    /// 0 if it is too late for that one.
    #[inline]
    pub fn cycles_left(&self) -> u32 {
        let lines = hardware::lines_until_vblank();
        let is_late = vblank::count() != self.on_time_until;
        if is_late { 0 } else { lines * 1232 }
    }

    /// Takes the place of `frame.commit()`: waits for vblank, then shows `frame` and `stage`.
    ///
    /// After a late frame it waits for the next vblank, so the picture never tears.
    #[inline(always)]
    pub fn commit(&mut self, stage: &mut Stage, frame: GraphicsFrame<'_>) {
        self.commit_with(stage, frame, |_| false);
    }

    /// The same, spending the wait on the game's own long jobs, such as a search.
    ///
    /// Once the frame is ready, `work` is called with the [cycles left](Self::cycles_left) until it
    /// returns `false`. Only the game can tell how long a step of its work takes, so it must stop
    /// while there is still time for one.
    #[inline(always)]
    pub fn commit_with(
        &mut self,
        stage: &mut Stage,
        mut frame: GraphicsFrame<'_>,
        mut work: impl FnMut(u32) -> bool,
    ) {
        // Inlined, because agb's frame is large to move.
        self.prepare(stage, &mut frame);
        while work(self.cycles_left()) {}
        self.skip_if_late();
        frame.commit();
        self.present(stage);
    }

    #[inline(never)]
    fn prepare(&mut self, stage: &mut Stage, frame: &mut GraphicsFrame<'_>) {
        if !core::mem::take(&mut self.layer_is_shown) {
            self.layer.show(frame);
        }
        if let Some(layer) = &self.highlights
            && !core::mem::take(&mut self.highlights_are_shown)
        {
            layer.show(frame);
        }
        // SAFETY: the compositor writes whole words, within the limits, and agb does not run.
        let (_, sprites) = unsafe { hardware::video_memory() };
        stage.compose(&mut self.display, hardware::shown_objects(), sprites);
        stage.use_spare_time(|| self.cycles_left());
    }

    #[inline(always)]
    fn skip_if_late(&mut self) {
        if vblank::count().wrapping_sub(self.on_time_until) as i32 > 0 {
            vblank::wait();
        }
        self.on_time_until = vblank::count().wrapping_add(1);
    }

    /// In vblank, just after agb has written its part.
    #[inline(never)]
    fn present(&mut self, stage: &mut Stage) {
        let composed = stage.frame_mut();
        let unplaced =
            hardware::append_objects(&mut composed.hot.entries[..composed.entry_count]) as u16;
        composed.stats.drawn -= unplaced;
        composed.stats.shed_for_objects += unplaced;
        hardware::scroll(self.display.layout.screenblock, composed.background.scroll);
        if self.highlights.is_some() {
            hardware::show_highlights(composed.highlight_scroll());
        }
        self.write_colours(&composed.cold.colours);
        // SAFETY: as above.
        let (background, sprites) = unsafe { hardware::video_memory() };
        stage.finish(&self.display.layout, background, sprites);
    }

    fn write_colours(&self, colours: &Colours) {
        let limits = &self.display.limits;
        if colours.background_changed {
            hardware::set_colours(0, &colours.background);
            vblank::set_sky((colours.has_sky && limits.sky).then_some(&colours.sky));
        }
        if colours.sprites_changed {
            hardware::set_colours(
                256,
                colours.sprites[..limits.banks.count_ones() as usize].as_flattened(),
            );
        }
    }
}
