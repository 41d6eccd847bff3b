//! Lantern: an action-adventure on dimetric and its kit. docs/lantern.md is its manual, and the game itself
//! is the crate in `story/`, which tests play on the host.
#![no_std]
#![no_main]

use dimetric_kit::Machine;

#[agb::entry]
fn main(gba: agb::Gba) -> ! {
    let machine = Machine::new(gba, lantern_story::NAME);
    let Err(stop) = lantern_story::console(machine).and_then(|mut it| lantern_story::run(&mut it));
    panic!("{stop:?}");
}
