//! The hardware and the stage, and the one place where a frame passes.
//!
//! ```text
//! vblank                                                              vblank
//! | map tiles | mixer | game | tick | painting, thinking… | sprites | |
//!                                   `---- spare time ----'
//! ```
//!
//! The engine cuts its sprites last, so spare time ends early enough to leave room for that.

use crate::assets::{self, sfx};
use crate::audio::Audio;
use crate::overlay::Overlay;
use crate::pad::Pad;
use crate::snow::Snow;
use crate::ui::{self, Ui};
use agb::display::Graphics;
use agb::input::Button;
use agb::sound::mixer::{Frequency, MixerController};
use alloc::boxed::Box;
use dimetric::space::{Dock, Turn};
use dimetric::{Event, Map, Stage, gba::Screen};

/// Times are in scanlines, of 1,232 cycles. A frame has this many.
const FRAME: i32 = 228;
/// What the engine needs before vblank, with a step of spare-time work that has run over.
const SPRITES_AT_REST: i32 = 60;
const SPRITES_IN_A_TURN: i32 = 90;
/// What a frame spends between the game's own code and its spare time.
const TICK: i32 = 25;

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
    pub stage: Stage,
    pub ui: Ui,
    pub overlay: Overlay,
    pub audio: Audio,
    pub pad: Pad,
    /// Any button but L and R ends a demo.
    pub is_demo: bool,
    /// START has been pressed, and nobody has answered it yet.
    pub wants_pause: bool,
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

impl Console {
    #[inline(never)]
    pub fn new(
        mut graphics: Graphics<'static>,
        mixer: &'static mut MixerController,
    ) -> Result<Box<Self>> {
        let screen = Screen::new(&mut graphics, ui::RESERVE)?;
        Ok(Box::new(Self {
            stage: dimetric::stage!(&assets::SCHOOLYARD, sprites: 40, cells: (32, 32))?,
            ui: Ui::new(),
            overlay: Overlay::new(),
            snow: Snow::new(&graphics),
            audio: Audio::new(mixer.mixer(Frequency::Hz18157)),
            pad: Pad::new(),
            is_demo: false,
            wants_pause: false,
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

    /// The same, calling `work` in the frame's spare time for as long as it returns `true`.
    #[inline(never)]
    pub fn frame_with(&mut self, work: &mut dyn FnMut() -> bool) -> Result {
        self.tick();
        self.overlay.place_numbers(&self.stage, &mut self.ui);
        let needed = self.time_for_sprites();
        let mut frame = self.graphics.frame();
        self.ui.show(&mut frame);
        self.overlay.show(&self.stage, &mut frame);
        self.snow.show(&self.stage, self.spin, &mut frame);
        while time_left() > needed && (self.ui.paint() || work()) {}
        self.screen.commit(&mut self.stage, frame);
        self.audio.frame();

        self.clock = self.clock.wrapping_add(1);
        self.pad.update();
        self.turns +=
            i32::from(self.pad.pressed(Button::R)) - i32::from(self.pad.pressed(Button::L));
        self.turns = self.turns.clamp(-2, 2);
        self.wants_pause |= self.pad.pressed(Button::Start);
        if self.is_demo
            && self
                .pad
                .pressed(Button::A | Button::B | Button::Start | Button::Select)
        {
            return Err(Stop::DemoInterrupted);
        }
        Ok(())
    }

    fn tick(&mut self) {
        if !core::mem::take(&mut self.holding_still) && !self.stage.is_turning() {
            let held = i32::from(self.pad.held(Button::R)) - i32::from(self.pad.held(Button::L));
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

    fn time_for_sprites(&self) -> i32 {
        if self.stage.is_turning() {
            SPRITES_IN_A_TURN
        } else {
            SPRITES_AT_REST
        }
    }

    pub fn wait(&mut self, frames: u32) -> Result {
        (0..frames).try_for_each(|_| self.frame())
    }

    /// Calls `work` in spare time until it returns `false`. It must take little time at a go.
    pub fn work(&mut self, mut work: impl FnMut() -> bool) -> Result {
        let mut busy = true;
        while busy && time_left() > self.time_for_sprites() + TICK {
            busy = work();
        }
        while busy {
            self.frame_with(&mut || {
                busy = busy && work();
                busy
            })?;
            self.pad.defer();
        }
        Ok(())
    }

    /// Waits for a frame that has `lines` to spare for one piece of work that cannot be divided.
    /// Meanwhile no turn begins, so one comes; if even that is too short, it is the best there is.
    pub fn make_room(&mut self, lines: i32) -> Result {
        let mut was_calm = false;
        loop {
            self.holding_still = true;
            if was_calm || time_left() > self.time_for_sprites() + TICK + lines {
                return Ok(());
            }
            was_calm = !self.stage.is_turning();
            self.frame()?;
            self.pad.defer();
        }
    }

    /// Fades out and changes the map. It returns while the screen is black and the stage empty.
    pub fn enter(&mut self, map: &Map<'static>) -> Result {
        self.overlay.clear();
        self.stage.change_map(map)?;
        self.map_changed = false;
        // At power-on there is nothing to fade out.
        while !self.map_changed && self.clock > 0 {
            self.frame()?;
        }
        self.stage.despawn_all();
        self.stage.set_dock(Dock::default());
        Ok(())
    }

    /// Turns the camera without a sound.
    pub fn turn_by_itself(&mut self) {
        self.spin = 1;
        self.stage.turn(Turn::Right);
    }
}

/// Scanlines until the next vblank.
fn time_left() -> i32 {
    const VCOUNT: *const u16 = 0x0400_0006 as _;
    // SAFETY: a register that can always be read. agb does not expose it.
    let line = i32::from(unsafe { VCOUNT.read_volatile() });
    if line < 160 {
        160 - line
    } else {
        FRAME + 160 - line
    }
}
