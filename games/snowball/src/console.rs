//! The hardware and the stage, and the one place where a frame passes.
//!
//! ```text
//! vblank                                                           vblank
//! | map tiles | mixer | game | tick | sprites | painting, thinking… |
//!                                             `---- spare time ----'
//! ```
//!
//! Work that can be divided is done in spare time. For the rest the game first makes room.

use crate::assets::{self, sfx};
use crate::overlay::Overlay;
use crate::snow::Snow;
use crate::telemetry;
use crate::ui::{self, Ui};
use agb::display::{Graphics, Layer};
use agb::fixnum::num;
use agb::sound::mixer::MixerController;
use alloc::boxed::Box;
use dimetric::space::{Dock, Turn};
use dimetric::{CameraBounds, Event, Highlight, Map, Stage, gba::Screen};
use dimetric_kit::{Audio, Buttons, Pad};

/// The camera's margin when it shows one child. That keeps them clear of the menu and the dialogue.
pub const LEAST_MARGIN: u8 = 38;

/// Why the game has left what it was doing.
#[derive(Debug)]
pub enum Stop {
    DemoInterrupted,
    /// A fault in the game or in its data.
    Fault(#[expect(dead_code, reason = "the panic message prints it")] alloc::string::String),
}

impl<E: core::error::Error> From<E> for Stop {
    #[cold]
    fn from(error: E) -> Self {
        Self::Fault(alloc::format!("{error}"))
    }
}

pub type Result<T = ()> = core::result::Result<T, Stop>;

pub struct Console {
    pub stage: Box<Stage>,
    pub ui: Ui,
    pub overlay: Overlay,
    pub audio: Audio,
    pub pad: Pad,
    /// Any button but L and R ends a demo.
    pub is_demo: bool,
    /// START has been pressed, and nobody has answered it yet.
    pub wants_pause: bool,
    /// Whether L and R turn the map.
    pub may_turn: bool,
    /// What the camera's margin is to be. It gets there a pixel at a time, so the view does not jump.
    pub wanted_margin: u8,
    margin: u8,
    /// Frames since power-on.
    pub clock: u32,
    /// A thrower let go of a snowball in the last frame.
    pub released: bool,
    map_changed: bool,
    /// Turns asked for and not yet begun; negative to the left.
    turns: i32,
    /// The way that the camera last turned.
    spin: i32,
    /// No turn may begin in the next frame.
    holding_still: bool,
    snow: Snow,
    screen: Screen,
    graphics: Graphics<'static>,
}

/// Apart from [`Console::new`], so that the stack need not hold both at once.
#[inline(never)]
pub fn new_stage() -> Result<Box<Stage>> {
    let mut stage =
        dimetric::stage!(&assets::SCHOOLYARD, sprites: 40, cells: (32, 32), highlights: 128)?;
    // Deeper than the engine's, because they are blended with snow.
    stage.set_highlight_colours(Highlight::Blue, 0x58A1, 0x7E26);
    stage.set_highlight_colours(Highlight::Red, 0x1056, 0x295F);
    stage.set_animation_limit(200);
    stage.set_camera_bounds(CameraBounds::Map);
    stage.set_camera_margin(LEAST_MARGIN);
    Ok(Box::new(stage))
}

impl Console {
    #[inline(never)]
    pub fn new(
        mut graphics: Graphics<'static>,
        mixer: &'static mut MixerController,
        stage: Box<Stage>,
    ) -> Result<Box<Self>> {
        let screen = Screen::new(&mut graphics, ui::RESERVE.highlights())?;
        let mut ui = Ui::new(&ui::THEME);
        let palette = ui
            .palette()
            .ok_or(dimetric::Error::Invalid("no sprite palette is free"))?;
        Ok(Box::new(Self {
            stage,
            ui,
            overlay: Overlay::new(&palette),
            snow: Snow::new(&graphics),
            audio: Audio::new(mixer),
            pad: Pad::default(),
            is_demo: false,
            wants_pause: false,
            may_turn: true,
            wanted_margin: LEAST_MARGIN,
            margin: LEAST_MARGIN,
            clock: 0,
            released: false,
            map_changed: false,
            turns: 0,
            spin: 1,
            holding_still: false,
            screen,
            graphics,
        }))
    }

    /// Shows one frame, and reads the buttons for the next.
    pub fn frame(&mut self) -> Result {
        self.frame_with(&mut || false)
    }

    /// The same, taking steps of `work` in the frame's spare time for as long as it returns `true`.
    #[inline(never)]
    pub fn frame_with(&mut self, work: &mut dyn FnMut() -> bool) -> Result {
        self.tick();
        telemetry::camera(&self.stage);
        self.overlay.place_numbers(&self.stage, &mut self.ui);

        let mut frame = self.graphics.frame();
        let map = self.screen.show(&mut frame);
        if let Some(highlights) = self.screen.show_highlights(&mut frame) {
            frame
                .blend()
                .alpha(num!(0.625), num!(0.375))
                .enable_background(Layer::Top, highlights)
                .enable_background(Layer::Bottom, map);
        }
        self.ui.show(&mut frame);
        self.overlay.show(&self.stage, &mut frame);
        self.snow.show(&self.stage, self.spin, &mut frame);
        self.screen
            .commit_in_steps(&mut self.stage, frame, || self.ui.paint() || work());
        self.audio.frame();

        self.clock = self.clock.wrapping_add(1);
        self.pad.update(Buttons::held());
        self.turns +=
            i32::from(self.pad.pressed(Buttons::R)) - i32::from(self.pad.pressed(Buttons::L));
        self.turns = self.turns.clamp(-2, 2) * i32::from(self.may_turn);
        self.wants_pause |= self.pad.pressed(Buttons::START);
        if self.is_demo
            && self
                .pad
                .pressed(Buttons::A | Buttons::B | Buttons::START | Buttons::SELECT)
        {
            return Err(Stop::DemoInterrupted);
        }
        Ok(())
    }

    fn tick(&mut self) {
        if !core::mem::take(&mut self.holding_still) && self.may_turn && !self.stage.is_turning() {
            let held = i32::from(self.pad.held(Buttons::R)) - i32::from(self.pad.held(Buttons::L));
            let asked = self.turns.signum();
            self.turns -= asked;
            if asked != 0 || held != 0 {
                self.spin = if asked != 0 { asked } else { held };
                self.stage.turn(if self.spin < 0 {
                    Turn::Left
                } else {
                    Turn::Right
                });
                self.audio.play(&sfx::SWISH);
            }
        }
        if self.margin != self.wanted_margin {
            self.margin = self.wanted_margin.clamp(self.margin - 1, self.margin + 1);
            self.stage.set_camera_margin(self.margin);
        }
        self.stage.tick();
        self.released = false;
        while let Some(event) = self.stage.next_event() {
            match event {
                Event::Animation(_, "step") => self.audio.play(&sfx::STEP),
                Event::Animation(_, "release") => self.released = true,
                Event::MapChanged => self.map_changed = true,
                _ => {}
            }
        }
    }

    pub fn wait(&mut self, frames: u32) -> Result {
        (0..frames).try_for_each(|_| self.frame())
    }

    /// Shows a frame in which no turn begins, and keeps its buttons for the next.
    pub fn pause_briefly(&mut self) -> Result {
        self.holding_still = true;
        self.frame()?;
        self.pad.defer();
        Ok(())
    }

    /// Calls `step` in spare time, until it returns `false`.
    pub fn work(&mut self, mut step: impl FnMut() -> bool) -> Result {
        let mut busy = true;
        while busy {
            self.frame_with(&mut || {
                busy = step();
                busy
            })?;
            self.pad.defer();
        }
        Ok(())
    }

    /// Takes one step in spare time, and returns its result.
    pub fn step<T>(&mut self, mut step: impl FnMut() -> T) -> Result<T> {
        let mut result = None;
        self.work(|| {
            result = Some(step());
            false
        })?;
        Ok(result.ok_or(dimetric::Error::Invalid("the step was not taken"))?)
    }

    /// Does a long piece of work that cannot be divided, in a frame with as little else to do as there can be:
    /// the map at rest, and no highlight being drawn. Meanwhile no turn begins, so one comes.
    pub fn when_free<T>(&mut self, work: impl FnOnce() -> T) -> Result<T> {
        let mut calm_frames = 0;
        // The two frames after a turn or a new room still have its tiles to write.
        while calm_frames < 2 || self.stage.highlights_pending() && calm_frames < 8 {
            calm_frames += u32::from(!self.stage.is_turning());
            self.pause_briefly()?;
        }
        let result = work();
        self.pause_briefly()?;
        Ok(result)
    }

    /// Waits, if it must, for a frame with time for a step of the game's own code.
    /// Meanwhile no turn begins, so one comes; if even that is too short, it is the best there is.
    pub fn make_room(&mut self) -> Result {
        let mut was_calm = false;
        while !was_calm && !self.screen.has_time_for_a_step(&self.stage) {
            was_calm = !self.stage.is_turning();
            self.pause_briefly()?;
        }
        self.holding_still = true;
        Ok(())
    }

    /// Fades out and changes the map. It returns while the screen is black and the stage empty.
    pub fn enter(&mut self, map: &Map<'static>) -> Result {
        self.overlay.clear();
        self.stage.change_map(map)?;
        self.map_changed = false;
        // At power-on there is nothing to fade out.
        while !self.map_changed && self.clock > 0 {
            self.frame()?;
            self.pad.defer();
        }
        self.stage.despawn_all();
        self.stage.set_dock(Dock::default());
        self.stage.set_camera_margin(LEAST_MARGIN);
        (self.margin, self.wanted_margin) = (LEAST_MARGIN, LEAST_MARGIN);
        Ok(())
    }

    /// Turns the camera without a sound.
    pub fn turn_by_itself(&mut self, turn: Turn) {
        if !self.stage.is_turning() {
            self.spin = if turn == Turn::Left { -1 } else { 1 };
            self.stage.turn(turn);
        }
    }
}
