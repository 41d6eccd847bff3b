//! Plays the game on this computer, with no emulator.

use dimetric_kit::host::{Sight, Sram};
use dimetric_kit::{Buttons, Console, Machine, Saves, Stop};

/// Switches on with this save memory, and plays until `player` gives `None`.
fn play(
    memory: &Sram,
    player: impl FnMut(&mut Sight) -> Option<Buttons> + 'static,
) -> Box<Console> {
    let machine = Machine::new(Saves::open(memory, rules::NAME), player);
    let mut console = rules::console(machine).unwrap();
    assert_eq!(rules::run(&mut console), Err(Stop::PowerOff));
    console
}

#[test]
fn the_rascal_is_chased_off_and_the_save_is_in_the_field() {
    let memory = Sram::new(&[]);
    let console = play(&memory, |sight| match sight.stage.map().name() {
        // From dock 0, that is east.
        "village" => Some(Buttons::DOWN | Buttons::RIGHT),
        _ => (sight.frames < 600).then(|| sight.tap(Buttons::A)),
    });
    assert_eq!(console.progress.count(rules::people::CHASED), 1);

    let console = play(&memory, |sight| {
        (sight.frames < 60).then_some(Buttons::NONE)
    });
    assert_eq!(console.stage.map().name(), "field");
}
