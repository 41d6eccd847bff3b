//! Runs the drill that a test has put in the cartridge, and reports each frame that it shows.
#![no_std]
#![no_main]

use core::convert::Infallible;
use dimetric::gba::Screen;
use dimetric::{Error, Reserve};
use drill::{Drill, KIT_OFFSET, Kit, Script};

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let Err(error) = run(&mut gba);
    panic!("{error}");
}

fn run(gba: &mut agb::Gba) -> Result<Infallible, Error> {
    // SAFETY: all of the cartridge's address space can be read, and none of it changes.
    let kit = Kit::open(unsafe {
        core::slice::from_raw_parts(
            (0x0800_0000 + KIT_OFFSET) as *const u8,
            (32 << 20) - KIT_OFFSET,
        )
    })?;
    let script = kit.script;
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(
        &mut graphics,
        if script == Script::Chaos {
            drill::RESERVE
        } else {
            Reserve::NONE
        },
    )?;
    let mut stage = dimetric::stage!(&kit.maps[0], sprites: drill::SPRITES)?;
    let mut drill = Drill::new(kit, &mut stage)?;
    loop {
        drill.step(&mut stage)?;
        // Alone, twice running, and with one frame between.
        if script == Script::Late && matches!(drill.frames % 13, 0 | 4 | 5 | 8 | 10) {
            spend_scanlines(296);
        }
        screen.commit(&mut stage, graphics.frame());
        stopwatch::report("shown", drill.frames);
        if script == Script::Scatter {
            stopwatch::report("recut", stage.stats().recut.into());
        }
    }
}

fn spend_scanlines(lines: u32) {
    // SAFETY: the scanline counter can always be read.
    let line = || unsafe { (0x0400_0006 as *const u16).read_volatile() };
    for _ in 0..lines {
        let now = line();
        while line() == now {}
    }
}
