//! The hardware that a [`Console`] plays on.

use super::Audio;
use crate::ui::Ui;
use crate::{Backdrop, Buttons, Console, Progress, Prompt, Result, Saves};
use agb::display::tiled::{
    RegularBackground, RegularBackgroundSize, TileEffect, TileFormat, TileSet, TileSetting,
};
use agb::display::{Graphics, Palette16, Priority, Rgb15};
use agb::external::portable_atomic::{AtomicU32, Ordering::Relaxed};
use agb::fixnum::Num;
use alloc::boxed::Box;
use core::convert::Infallible;
use dimetric::gba::Screen;
use dimetric::{Reserve, Stage};

/// The interface's share of the sprite hardware: enough for a question, its successor and a few labels.
const RESERVE: Reserve = Reserve::NONE
    .objects(56)
    .sprite_bytes(18 * 1024)
    .scanline_cycles(480)
    .palettes(3);
/// Steps of painting in a frame that has no stage to draw.
const STEPS_ON_A_BACKDROP: usize = 8;

/// How often the game has taken the buttons, not counting frames of waiting. A
/// test reads it from outside, to press in an emulator what it pressed on the host.
#[expect(unsafe_code)]
#[unsafe(no_mangle)]
static DIMETRIC_KIT_READS: AtomicU32 = AtomicU32::new(0);

enum Showing {
    Nothing,
    Stage(Screen),
    /// With its darkness, in sixteenths.
    Backdrop(RegularBackground, u8),
}

/// The console's screen, sound and save memory.
pub struct Machine {
    /// The music and the effects.
    pub audio: Audio,
    /// The save memory.
    pub saves: Saves,
    graphics: Graphics<'static>,
    showing: Showing,
}

impl Machine {
    /// Takes the hardware, has `make` make a console of it, and plays `run` on that. `name` marks the game's
    /// save: see [`Saves::open`]. If either function fails, it panics with the reason.
    ///
    /// The stack shares 32 KB with the engine's hot code. This keeps off it all that setting up needs.
    pub fn launch(
        gba: agb::Gba,
        name: &str,
        make: fn(Self) -> Result<Box<Console>>,
        run: fn(&mut Console) -> Result<Infallible>,
    ) -> ! {
        let Err(stop) = Self::set_up(gba, name, make).and_then(|mut console| run(&mut console));
        panic!("{stop:?}");
    }

    #[inline(never)]
    fn set_up(
        gba: agb::Gba,
        name: &str,
        make: fn(Self) -> Result<Box<Console>>,
    ) -> Result<Box<Console>> {
        make(Self::new(gba, name))
    }

    fn new(gba: agb::Gba, name: &str) -> Self {
        let gba = Box::leak(Box::new(gba));
        Self {
            saves: Saves::open(&mut gba.save, name),
            audio: Audio::new(&mut gba.mixer),
            graphics: gba.graphics.get(),
            showing: Showing::Nothing,
        }
    }

    pub(crate) fn show(
        &mut self,
        stage: &mut Stage,
        ui: &mut Ui,
        _: &Progress,
        prompt: Prompt<'_>,
    ) -> Result<Buttons> {
        if let Showing::Nothing = self.showing {
            self.take_screen()?;
        }
        let mut frame = self.graphics.frame();
        ui.show(&mut frame);
        match &mut self.showing {
            Showing::Stage(screen) => screen.commit_in_steps(stage, frame, || ui.paint()),
            Showing::Backdrop(layer, darkness) => {
                let id = layer.show(&mut frame);
                frame
                    .blend()
                    .darken(Num::from_raw(*darkness))
                    .enable_background(id)
                    .enable_backdrop();
                _ = (0..STEPS_ON_A_BACKDROP).all(|_| ui.paint());
                frame.commit();
            }
            Showing::Nothing => {}
        }
        let held = Buttons::held();
        DIMETRIC_KIT_READS.store(
            DIMETRIC_KIT_READS.load(Relaxed) + u32::from(prompt != Prompt::Wait),
            Relaxed,
        );
        self.audio.frame();
        Ok(held)
    }

    #[inline(never)]
    fn take_screen(&mut self) -> Result {
        self.showing = Showing::Stage(Screen::new(&mut self.graphics, RESERVE)?);
        self.audio.frame();
        Ok(())
    }

    /// The screen is black before and after this.
    #[inline(never)]
    pub(crate) fn set_backdrop(
        &mut self,
        backdrop: Option<&'static Backdrop>,
        ui: &mut Ui,
    ) -> Result {
        ui.release();
        if let Showing::Stage(screen) = core::mem::replace(&mut self.showing, Showing::Nothing) {
            screen.put_aside(&mut self.graphics);
        }
        // agb keeps what it has shown for two more frames.
        (0..2).for_each(|_| self.show_black());
        let Some(backdrop) = backdrop else {
            return Ok(());
        };
        for (bank, colours) in (0..).zip(backdrop.palette.as_chunks::<16>().0) {
            self.graphics
                .set_background_palette(bank, &Palette16::new(colours.map(Rgb15)));
        }
        #[expect(unsafe_code)]
        // SAFETY: the bytes are those of words, so they are aligned.
        let tiles =
            unsafe { TileSet::new(bytemuck::cast_slice(backdrop.tiles), TileFormat::EightBpp) };
        let mut layer = RegularBackground::new(
            Priority::P3,
            RegularBackgroundSize::Background32x32,
            TileFormat::EightBpp,
        );
        // A few rows in each frame, so that the music goes on.
        for (y, row) in (0..).zip(backdrop.places.as_chunks::<30>().0) {
            for (x, &tile) in (0..).zip(row) {
                layer.set_tile(
                    (x, y),
                    &tiles,
                    TileSetting::new(tile, TileEffect::default()),
                );
            }
            if y % 2 == 1 {
                self.show_black();
            }
        }
        self.showing = Showing::Backdrop(layer, 16);
        Ok(())
    }

    fn show_black(&mut self) {
        let mut frame = self.graphics.frame();
        frame.blend().darken(Num::new(1)).enable_backdrop();
        frame.commit();
        self.audio.frame();
    }

    pub(crate) fn set_darkness(&mut self, sixteenths: u8) {
        if let Showing::Backdrop(_, darkness) = &mut self.showing {
            *darkness = sixteenths;
        }
    }
}
