//! Connects the game to the console.

use dimetric_kit::Machine;

#[agb::entry]
fn main(gba: agb::Gba) -> ! {
    Machine::launch(gba, rules::NAME, rules::console, rules::run)
}
