//! Plays a script of highlights in a turn, and of silhouettes.
#![no_std]
#![no_main]

extern crate alloc;

use dimetric::gba::Screen;
use dimetric::{Map, Sheet, include_map, include_sheet};
use scenarios::sight as script;

static MAP: Map = include_map!("schoolyard");
static KID: Sheet = include_sheet!("kid");

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, script::RESERVE).unwrap();
    let mut stage = dimetric::stage!(&MAP, sprites: 8, cells: (16, 16), highlights: 64).unwrap();
    let mut actors = alloc::vec::Vec::new();
    for number in 0..script::FRAMES {
        script::play(&mut stage, number, &KID, &mut actors).unwrap();
        stopwatch::time("commit", || screen.commit(&mut stage, graphics.frame()));
        stopwatch::report("recut", stage.stats().recut.into());
    }
    stopwatch::finish()
}
