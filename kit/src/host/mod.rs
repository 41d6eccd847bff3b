//! The kit in tests: a machine with no screen, whose buttons a closure holds.

pub(crate) mod objects;
pub(crate) mod sram;

pub use sram::Sram;

use crate::ui::Ui;
use crate::{Backdrop, Buttons, Progress, Prompt, Result, Saves, Sound, Stop};
use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use dimetric::Stage;

/// What a test's player knows in a frame.
#[non_exhaustive]
pub struct Sight<'a> {
    /// The stage, after this frame's tick.
    pub stage: &'a mut Stage,
    /// The windows, all painted.
    pub ui: &'a Ui,
    /// The flags and counters.
    pub progress: &'a Progress,
    /// What the buttons are for.
    pub prompt: Prompt<'a>,
    /// The name of the picture that fills the screen, if one does.
    pub backdrop: Option<&'static str>,
    /// What was held in the last frame that was not one of waiting.
    pub held: Buttons,
    /// Frames so far.
    pub frames: u32,
}

impl Sight<'_> {
    /// Presses a button, or lets go if it is held, so that it can be pressed in the next frame.
    pub fn tap(&self, button: Buttons) -> Buttons {
        if self.held.any(button) {
            Buttons::NONE
        } else {
            button
        }
    }

    /// What a patient reader presses: A on a whole page or a menu, and otherwise nothing.
    pub fn read_on(&self) -> Buttons {
        match self.prompt {
            Prompt::Page(_) | Prompt::Menu(..) => self.tap(Buttons::A),
            _ => Buttons::NONE,
        }
    }
}

/// The names of what has been played.
#[derive(Default)]
#[non_exhaustive]
pub struct Audio {
    /// The last tune.
    pub music: Option<&'static str>,
    /// Every effect, in order.
    pub effects: Vec<&'static str>,
}

impl Audio {
    /// Notes a tune.
    pub fn play_music(&mut self, tune: &'static Sound) {
        self.music = Some(tune.name);
    }

    /// Notes silence.
    pub fn stop_music(&mut self) {
        self.music = None;
    }

    /// Notes an effect.
    pub fn play(&mut self, effect: &'static Sound) {
        self.effects.push(effect.name);
    }
}

type Player = dyn FnMut(&mut Sight<'_>) -> Option<Buttons>;

/// Stands in for the console.
pub struct Machine {
    /// What has been heard.
    pub audio: Audio,
    /// The save memory.
    pub saves: Saves,
    /// Every page that has been shown whole.
    pub pages: Vec<String>,
    /// What the game has been given each time that it took the buttons. In an emulator, hold the one that
    /// the ROM's counter `DIMETRIC_KIT_READS` points to, and it plays the same game.
    pub tape: Vec<Buttons>,
    /// Frames so far.
    pub frames: u32,
    player: Box<Player>,
    backdrop: Option<&'static str>,
    was_on_a_page: bool,
}

impl Machine {
    /// `player` is asked for the buttons in each frame. With `None` it switches off, and the game ends
    /// with [`Stop::PowerOff`].
    pub fn new(
        saves: Saves,
        player: impl FnMut(&mut Sight<'_>) -> Option<Buttons> + 'static,
    ) -> Self {
        Self {
            audio: Audio::default(),
            saves,
            pages: Vec::new(),
            tape: Vec::new(),
            frames: 0,
            player: Box::new(player),
            backdrop: None,
            was_on_a_page: false,
        }
    }

    pub(crate) fn show(
        &mut self,
        stage: &mut Stage,
        ui: &mut Ui,
        progress: &Progress,
        prompt: Prompt<'_>,
    ) -> Result<Buttons> {
        while ui.paint() {}
        if let (Prompt::Page(page), false) = (prompt, self.was_on_a_page) {
            self.pages.push(page.into());
        }
        self.was_on_a_page = matches!(prompt, Prompt::Page(_));
        let (held, backdrop, frames) = (
            self.tape.last().copied().unwrap_or_default(),
            self.backdrop,
            self.frames,
        );
        let held = (self.player)(&mut Sight {
            stage,
            ui,
            progress,
            prompt,
            backdrop,
            held,
            frames,
        })
        .ok_or(Stop::PowerOff)?;
        self.frames += 1;
        self.tape.extend((prompt != Prompt::Wait).then_some(held));
        Ok(held)
    }

    pub(crate) fn set_backdrop(
        &mut self,
        backdrop: Option<&'static Backdrop>,
        ui: &mut Ui,
    ) -> Result {
        ui.hide_all();
        self.backdrop = backdrop.map(|it| it.name);
        Ok(())
    }

    pub(crate) fn set_darkness(&mut self, _: u8) {}
}
