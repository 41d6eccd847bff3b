//! Plays the game on this computer, with no emulator.

use dimetric::Error;
use rules::{Controls, Game};

#[test]
fn walking_over_an_apple_collects_it() -> Result<(), Error> {
    let mut game = Game::new()?;
    let before = game.apples_left();
    let right = Controls {
        walk: (1, 0),
        ..Controls::default()
    };
    for _ in 0..90 {
        game.tick(right)?;
    }
    assert_eq!(game.apples_left(), before - 1);
    Ok(())
}
