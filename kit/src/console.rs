//! The stage, the interface and the machine, and the one place where a frame passes.

use crate::ui::{Theme, Ui};
use crate::{Backdrop, Buttons, Machine, Pad, Progress, Sound};
use alloc::boxed::Box;
use alloc::vec::Vec;
use dimetric::map::Marker;
use dimetric::space::Turn;
use dimetric::{ActorId, Colour, Event, Map, Stage};

/// The steps of a backdrop's fade, each a frame.
const DARKEST: u8 = 16;
/// What a frame has time for, beside a game and its sound.
const ANIMATED_TILES: u16 = 90;

/// Why a game has left what it was doing.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The engine has refused something: a fault in the game or in its data.
    Fault(dimetric::Error),
    /// A test's player has had enough. It never happens on the console.
    PowerOff,
}

impl From<dimetric::Error> for Stop {
    fn from(error: dimetric::Error) -> Self {
        Self::Fault(error)
    }
}

/// What a call that shows frames returns.
pub type Result<T = ()> = core::result::Result<T, Stop>;

/// What a frame's buttons are for. A test's player is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Prompt<'a> {
    /// The game's own [`Console::frame`].
    Play,
    /// Something is running its course. Only START counts, to skip a cutscene.
    Wait,
    /// A page is being typed out.
    Typing,
    /// This page is whole.
    Page(&'a str),
    /// A menu, with its pointer at one of its labels.
    Menu(&'a [&'static str], usize),
}

/// The sounds that the kit plays by itself. Each may be left out.
#[derive(Clone, Copy, Default)]
pub struct Clicks {
    /// A menu's pointer moves, or a page is turned.
    pub tick: Option<&'static Sound>,
    /// An entry is chosen.
    pub confirm: Option<&'static Sound>,
    /// A menu is left.
    pub cancel: Option<&'static Sound>,
    /// A few letters are typed.
    pub letter: Option<&'static Sound>,
    /// The camera turns.
    pub turn: Option<&'static Sound>,
}

/// All that a game plays on.
pub struct Console {
    /// The map and its actors.
    pub stage: Stage,
    /// The windows.
    pub ui: Ui,
    /// The buttons, as of the last frame.
    pub pad: Pad,
    /// What lasts between maps, and is saved.
    pub progress: Progress,
    /// The hardware, or a test's stand-in for it.
    pub machine: Machine,
    /// The interface's sounds.
    pub clicks: Clicks,
    /// Whether L and R turn the camera. At first they do.
    pub may_turn: bool,
    /// Dialogue goes to the top of the screen when it would cover this actor.
    pub keep_in_view: Option<ActorId>,
    pub(crate) maps: &'static [&'static Map<'static>],
    pub(crate) spawned: Vec<(ActorId, Marker<'static>)>,
    pub(crate) events: Vec<Event>,
    pub(crate) is_in_cutscene: bool,
    pub(crate) is_skipping: bool,
    /// The player has kept a save of a newer version.
    pub(crate) spares_save: bool,
    /// Whether the stage has been shown since the start or the last backdrop.
    pub(crate) is_stage_shown: bool,
    has_backdrop: bool,
    start_was_held: bool,
}

impl Console {
    /// `theme` and `maps` are the `THEME` and `MAPS` of [`include_kit!`](crate::include_kit!).
    pub fn new(
        machine: Machine,
        mut stage: Stage,
        theme: &'static Theme,
        maps: &'static [&'static Map<'static>],
    ) -> Box<Self> {
        stage.set_animation_limit(ANIMATED_TILES);
        Box::new(Self {
            stage,
            ui: Ui::new(theme),
            pad: Pad::default(),
            progress: Progress::default(),
            machine,
            clicks: Clicks::default(),
            may_turn: true,
            keep_in_view: None,
            maps,
            spawned: Vec::new(),
            events: Vec::new(),
            is_in_cutscene: false,
            is_skipping: false,
            spares_save: false,
            is_stage_shown: false,
            has_backdrop: false,
            start_was_held: false,
        })
    }

    /// Ticks the stage, shows a frame, and reads the buttons for the next.
    pub fn frame(&mut self) -> Result {
        self.frame_for(Prompt::Play)
    }

    /// The next of the events of the last frame. Those that are not taken before the next are dropped.
    pub fn next_event(&mut self) -> Option<Event> {
        (!self.events.is_empty()).then(|| self.events.remove(0))
    }

    /// Plays an effect, unless a cutscene is being skipped.
    pub fn play(&mut self, effect: &'static Sound) {
        if !self.is_skipping {
            self.machine.audio.play(effect);
        }
    }

    /// Plays a tune in place of the music, unless it is playing already.
    pub fn play_music(&mut self, tune: &'static Sound) {
        self.machine.audio.play_music(tune);
    }

    /// Fades to a picture that fills the screen. The stage is put aside and stands still until the next
    /// [`Self::enter`]. Dialogue and menus work as usual.
    #[inline(never)]
    pub fn show_backdrop(&mut self, backdrop: &'static Backdrop) -> Result {
        if self.is_stage_shown {
            self.ui.hide_all();
            self.stage.fade_to(Colour::BLACK, DARKEST);
            self.wait_for(|console| !console.stage.is_fading())?;
        }
        self.hide_backdrop()?;
        self.machine.set_backdrop(Some(backdrop), &mut self.ui)?;
        (self.has_backdrop, self.is_stage_shown) = (true, false);
        self.fade_backdrop((0..DARKEST).rev())
    }

    pub(crate) fn hide_backdrop(&mut self) -> Result {
        if self.has_backdrop {
            self.ui.hide_all();
            self.fade_backdrop(1..=DARKEST)?;
            self.machine.set_backdrop(None, &mut self.ui)?;
            self.has_backdrop = false;
        }
        Ok(())
    }

    fn fade_backdrop(&mut self, mut steps: impl Iterator<Item = u8>) -> Result {
        steps.try_for_each(|darkness| {
            self.machine.set_darkness(darkness);
            self.frame_for(Prompt::Wait)
        })
    }

    /// Shows frames until something holds, even while a cutscene is being skipped.
    pub(crate) fn wait_for(&mut self, mut is_done: impl FnMut(&Self) -> bool) -> Result {
        while !is_done(self) {
            self.frame_for(Prompt::Wait)?;
        }
        Ok(())
    }

    pub(crate) fn click(&mut self, sound: Option<&'static Sound>) {
        sound.into_iter().for_each(|sound| self.play(sound));
    }

    #[inline(never)]
    pub(crate) fn frame_for(&mut self, prompt: Prompt<'_>) -> Result {
        self.events.clear();
        if !self.has_backdrop {
            self.is_stage_shown = true;
            self.stage.tick();
            while let Some(event) = self.stage.next_event() {
                self.events.push(event);
            }
        }
        let held = self
            .machine
            .show(&mut self.stage, &mut self.ui, &self.progress, prompt)?;
        let start_was_held = core::mem::replace(&mut self.start_was_held, held.any(Buttons::START));
        self.is_skipping |= self.is_in_cutscene && self.start_was_held && !start_was_held;
        // A wait may be longer on the console than on the host. The pad sees none of it, so the same
        // buttons play the same game on both.
        if prompt == Prompt::Wait {
            self.pad.consume();
            return Ok(());
        }
        self.pad.update(held);
        for (button, turn) in [(Buttons::L, Turn::Left), (Buttons::R, Turn::Right)] {
            if self.pad.pressed(button)
                && self.may_turn
                && !self.has_backdrop
                && !self.is_in_cutscene
            {
                self.stage.turn(turn);
                self.click(self.clicks.turn);
            }
        }
        Ok(())
    }
}
