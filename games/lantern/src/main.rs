//! Lantern: an action-adventure on dimetric and its kit. docs/lantern.md is its manual, and the game itself
//! is the crate in `story/`, which tests play on the host.
#![no_std]
#![no_main]

use dimetric_kit::Machine;

#[agb::entry]
fn main(gba: agb::Gba) -> ! {
    Machine::launch(
        gba,
        lantern_story::NAME,
        lantern_story::console,
        lantern_story::run,
    )
}
