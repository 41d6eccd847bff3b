//! Showing a stage on the console, in the same frame as the game's own agb layers and objects.

use super::claim::{Claim, UNKNOWN_AGB};
use super::hardware::{self, Snapshot};
use super::palettes::{self, GAMES_BANK, GameColours};
use super::steps::Steps;
use super::{deadline, vblank};
use crate::frame::{Colours, Display, Limits, MARGIN, Wash, lines_since};
use crate::{Error, Reserve, Stage, highlight};
use agb::display::tiled::{
    RegularBackground, RegularBackgroundId, RegularBackgroundSize, TileFormat,
};
use agb::display::{Graphics, GraphicsFrame, Priority};
use alloc::boxed::Box;
use core::mem::ManuallyDrop;

/// Whether a `Screen` has been made and not put aside.
static mut IS_TAKEN: bool = false;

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
    /// Its number in the frame that is being made, once it has one.
    layer_number: Option<u8>,
    /// Likewise. Their tile map and their tiles take four screenblocks.
    highlights: Option<Box<[RegularBackground; 4]>>,
    highlights_number: Option<u8>,
    /// Only [`Self::put_aside`] can give it back whole.
    claim: ManuallyDrop<Box<Claim>>,
    game_colours: Option<Box<GameColours>>,
    fades_everything: bool,
    /// The colour of the sky's first line, if it has a gradient.
    first_line: Option<u16>,
    /// The count of vblanks when the last commit ended.
    committed_at: u32,
    /// agb's `commit` returns at once, wherever the beam is, if more vblanks than this have passed.
    on_time_until: u32,
    steps: Steps,
}

impl Screen {
    /// Takes the engine's share, until [`Self::put_aside`]. The screen is black until the first commit.
    ///
    /// Call it before making any of agb's sprites, sprite palettes, tiles or backgrounds, or after
    /// dropping them. Those that were made beside an earlier `Screen` with the same `reserve` may
    /// stay. After an error the game has all that it had before.
    #[inline(never)]
    pub fn new(graphics: &mut Graphics<'_>, reserve: Reserve) -> Result<Self, Error> {
        let limits = Limits::new(reserve)?;
        // SAFETY: no interrupt uses it.
        if unsafe { IS_TAKEN } {
            return Err(Error::Invalid("put the other Screen aside first"));
        }
        vblank::install();
        let before = Snapshot::take();
        let screen = Self::take(graphics, limits).inspect_err(|_| before.restore())?;
        // SAFETY: as above.
        unsafe { IS_TAKEN = true };
        Ok(screen)
    }

    fn take(graphics: &mut Graphics<'_>, limits: Limits) -> Result<Self, Error> {
        let claim = Claim::new(&limits).or_else(|_| {
            // agb frees dropped tiles in a commit, and a frame's sprites two frames later.
            commit_in_black(graphics.frame());
            drop(graphics.frame());
            Claim::after_collecting(&limits)
        })?;

        let layer = |priority, format| {
            RegularBackground::new(priority, RegularBackgroundSize::Background32x32, format)
        };
        let map = layer(Priority::P3, TileFormat::EightBpp);
        // One by one, because agb would not join the screenblocks that it has had back to new ones.
        let highlights = (limits.highlights)
            .then(|| Box::new([(); 4].map(|()| layer(Priority::P2, TileFormat::FourBpp))));
        // Showing a layer is the only way to learn its screenblock.
        let mut frame = graphics.frame();
        map.show(&mut frame);
        if let Some([first, .., last]) = highlights.as_deref() {
            first.show(&mut frame);
            last.show(&mut frame);
        }
        let on_time_until = commit_in_black(frame);
        let screenblock = hardware::screenblock_of(0).ok_or(UNKNOWN_AGB)?;
        let wanted = [0, 3].map(|nth| Some(highlight::SCREENBLOCK as u8 + nth));
        if highlights.is_some() && [1, 2].map(hardware::screenblock_of) != wanted {
            return Err(Error::Invalid(
                "drop agb's backgrounds before making a Screen with highlights",
            ));
        }
        claim.take_tiles();
        hardware::set_colours(0, &[0; GAMES_BANK * 8]);
        Ok(Self {
            display: Display::new(limits, screenblock),
            layer: map,
            layer_number: None,
            highlights,
            highlights_number: None,
            claim: ManuallyDrop::new(Box::new(claim)),
            game_colours: None,
            fades_everything: false,
            first_line: None,
            committed_at: vblank::count(),
            on_time_until,
            steps: Steps::default(),
        })
    }

    /// Gives all of the video hardware back to agb, for a title or a full-screen picture. A stage is
    /// not affected, and carries on with the next `Screen`.
    ///
    /// It waits for vblank, and leaves only the backdrop on screen: after a fade, the fade's colour.
    /// A `Screen` that is merely dropped keeps its share.
    #[inline(never)]
    pub fn put_aside(mut self, graphics: &mut Graphics<'_>) {
        let wait = || _ = vblank::wait_if_after(self.on_time_until);
        deadline::commit_then(graphics.frame(), wait, || vblank::set_sky(None));
        if let Some(colours) = &mut self.game_colours {
            colours.fade(Wash::NONE);
        }
        ManuallyDrop::into_inner(self.claim).tiles.return_the_ring();
        // SAFETY: no interrupt uses it.
        unsafe { IS_TAKEN = false };
    }

    /// Whether the stage's fades also take the game's own layers and objects. At first they do not.
    ///
    /// They work through the game's palette banks, which it may go on setting meanwhile.
    pub fn set_fades_everything(&mut self, everything: bool) {
        self.fades_everything = everything;
        if everything && self.game_colours.is_none() {
            let banks = self.display.limits.banks.count_zeros() as usize;
            self.game_colours = Some(Box::new(GameColours::new(banks)));
        }
    }

    /// Adds the map's layer to `frame` now, and returns its id for agb's blending and windows.
    /// Without this, [`Self::commit`] adds it after the game's layers.
    #[inline]
    pub fn show(&mut self, frame: &mut GraphicsFrame<'_>) -> RegularBackgroundId {
        let id = self.layer.show(frame);
        self.layer_number = Some(hardware::number_of(id));
        id
    }

    /// The same for the highlights' layer, if that was reserved: blend it to make them translucent.
    pub fn show_highlights(
        &mut self,
        frame: &mut GraphicsFrame<'_>,
    ) -> Option<RegularBackgroundId> {
        let id = self.highlights.as_ref()?[0].show(frame);
        self.highlights_number = Some(hardware::number_of(id));
        Some(id)
    }

    /// The cycles until the vblank that the next commit is for, rounded down to whole scanlines:
    /// 0 if it is too late for that one.
    #[inline]
    pub fn cycles_left(&self) -> u32 {
        lines_left(self.committed_at) * 1232
    }

    /// Whether this frame has time for one more short step of the game's own, before its tick and its commit.
    ///
    /// It goes by the frames and the steps that [`Self::commit_in_steps`] has lately timed.
    pub fn has_time_for_a_step(&self, stage: &Stage) -> bool {
        (self.steps).fits_before_a_frame(lines_left(self.committed_at), stage.is_turning())
    }

    /// Takes the place of `frame.commit()`: waits for vblank, then shows `frame` and `stage`.
    ///
    /// After a late frame it waits for the next vblank, and it does not wait for agb to collect
    /// dropped tiles, so the picture never tears.
    #[inline(always)]
    pub fn commit(&mut self, stage: &mut Stage, mut frame: GraphicsFrame<'_>) {
        self.prepare(stage, &mut frame, false);
        self.finish(stage, frame);
    }

    /// The same, spending the wait on a long job of the game's own, such as an opponent's thinking.
    ///
    /// Once the frame is ready, `step` is called until it returns `false`, or until another step might make
    /// the frame late. The steps are timed, and each is allowed as long as the longest lately, and at least 44,000
    /// cycles. After 30 frames with no time, one is taken all the same.
    #[inline(always)]
    pub fn commit_in_steps(
        &mut self,
        stage: &mut Stage,
        mut frame: GraphicsFrame<'_>,
        step: impl FnMut() -> bool,
    ) {
        self.prepare(stage, &mut frame, true);
        self.steps.take(|| lines_left(self.committed_at), step);
        self.finish(stage, frame);
    }

    /// The same for a job that knows its own costs: `work` is called with the [cycles left](Self::cycles_left)
    /// until it returns `false`, and must stop while there is still time.
    #[inline(always)]
    pub fn commit_with(
        &mut self,
        stage: &mut Stage,
        mut frame: GraphicsFrame<'_>,
        mut work: impl FnMut(u32) -> bool,
    ) {
        self.prepare(stage, &mut frame, false);
        while work(self.cycles_left()) {}
        self.finish(stage, frame);
    }

    /// Inlined, as its callers are, because agb's frame is large to move.
    #[inline(always)]
    fn finish(&mut self, stage: &mut Stage, frame: GraphicsFrame<'_>) {
        // SAFETY: the compositor writes whole words, to its own tiles, and agb does not run.
        let (background, _) = unsafe { hardware::video_memory() };
        stage.finish_early(&self.display.layout, background);
        let mut on_time_until = self.on_time_until;
        let wait = || on_time_until = vblank::wait_if_after(on_time_until);
        deadline::commit_then(frame, wait, || self.present(stage));
        (self.committed_at, self.on_time_until) = (vblank::count(), on_time_until);
    }

    #[inline(never)]
    fn prepare(&mut self, stage: &mut Stage, frame: &mut GraphicsFrame<'_>, is_timed: bool) {
        super::stack_guard::check_if_watched();
        if self.layer_number.is_none() {
            self.show(frame);
        }
        if self.highlights.is_some() && self.highlights_number.is_none() {
            self.show_highlights(frame);
        }
        // SAFETY: the compositor writes whole words, within the limits, and agb does not run.
        let (_, sprites) = unsafe { hardware::video_memory() };
        stage.compose(&mut self.display, hardware::shown_objects(), sprites);
        if is_timed && lines_left(self.committed_at) > 0 {
            (self.steps).note_frame(lines_since(stage.ticked_on()), stage.is_turning());
        }
        stage.use_spare_time(|| lines_left(self.committed_at).saturating_sub(MARGIN as u32) * 1232);
    }

    /// In vblank, just after agb has written its part; perhaps in an interrupt.
    #[inline(never)]
    fn present(&mut self, stage: &mut Stage) {
        let composed = stage.frame_mut();
        let unplaced =
            hardware::append_objects(&mut composed.hot.entries[..composed.entry_count]) as u16;
        composed.stats.drawn -= unplaced;
        composed.stats.shed_for_objects += unplaced;
        let map = self.layer_number.take().unwrap_or(0);
        hardware::scroll(map, composed.background.scroll);
        if let Some(layer) = self.highlights_number {
            hardware::show_highlights(layer, composed.highlight_scroll());
        }
        if composed.has_translucent {
            let highlights = self.highlights_number.map_or(0, |layer| 1 << layer);
            hardware::blend_objects_with(1 << map | highlights);
        }
        self.highlights_number = None;
        self.write_colours(&composed.cold.colours);
        // SAFETY: as above.
        let (background, sprites) = unsafe { hardware::video_memory() };
        stage.finish(&self.display.layout, background, sprites);
    }

    fn write_colours(&mut self, colours: &Colours) {
        let limits = &self.display.limits;
        if colours.background_changed || palettes::is_overwritten(self.committed_at) {
            palettes::set_background(&colours.background);
            let sky = (colours.has_sky && limits.sky).then_some(&colours.sky);
            vblank::set_sky(sky);
            self.first_line = sky.map(|lines| lines[0] as u16);
        }
        // When a game sets any colour through its frame, agb writes all 256 as they were at some
        // line of the last picture.
        if let Some(colour) = self.first_line {
            hardware::set_backdrop(colour);
        }
        if colours.sprites_changed {
            hardware::set_colours(
                256,
                colours.sprites[..limits.banks.count_ones() as usize].as_flattened(),
            );
        }
        if self.game_colours.is_some() {
            self.fade_games_colours(colours);
        }
    }

    /// Not inlined, because the stack is at its deepest under [`Self::present`].
    #[inline(never)]
    fn fade_games_colours(&mut self, colours: &Colours) {
        if let Some(game_colours) = &mut self.game_colours {
            game_colours.fade(match self.fades_everything {
                true => colours.fades(),
                false => Wash::NONE,
            });
        }
    }
}

/// The whole lines until the vblank after the one with this count: 0 if that has come.
#[inline(always)]
fn lines_left(committed_at: u32) -> u32 {
    let lines = hardware::lines_until_vblank();
    if vblank::count() == committed_at {
        lines
    } else {
        0
    }
}

/// Commits in a vblank, with a black backdrop. Returns how long agb is then on time until.
fn commit_in_black(frame: GraphicsFrame<'_>) -> u32 {
    let mut on_time_until = 0;
    let wait = || {
        // If the game has missed a vblank, agb would commit at once.
        vblank::wait();
        on_time_until = vblank::count().wrapping_add(1);
    };
    deadline::commit_then(frame, wait, || hardware::set_backdrop(0));
    on_time_until
}
