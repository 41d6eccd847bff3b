//! Fills its frames with steps of a length that the test chooses, and reports how many each has had.
#![no_std]
#![no_main]

use dimetric::gba::Screen;
use dimetric::{Map, include_map};

static MAP: Map = include_map!("dusk");

/// The scanlines that the game takes before each tick, and that each step takes.
#[unsafe(no_mangle)]
static mut LINES: [u8; 2] = [0; 2];

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, dimetric::Reserve::NONE).unwrap();
    let mut stage = dimetric::stage!(&MAP, sprites: 8).unwrap();
    loop {
        // SAFETY: only the emulator writes it, between instructions.
        let [game, step] = unsafe { (&raw const LINES).read_volatile() };
        stopwatch::spend_scanlines(game.into());
        stopwatch::report("has time", screen.has_time_for_a_step(&stage).into());
        stage.tick();
        let mut steps = 0;
        screen.commit_in_steps(&mut stage, graphics.frame(), || {
            stopwatch::spend_scanlines(step.into());
            steps += 1;
            step > 0
        });
        stopwatch::report("steps", steps);
    }
}
