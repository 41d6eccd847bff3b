//! Connects the game to the console's buttons and screen.

use core::convert::Infallible;

use agb::input::{Button, ButtonController};
use dimetric::{Error, Reserve, gba::Screen, space::Turn};
use rules::{Controls, Game};

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let Err(error) = play(&mut gba);
    panic!("{error}");
}

fn play(gba: &mut agb::Gba) -> Result<Infallible, Error> {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, Reserve::NONE)?;
    let mut input = ButtonController::new();
    let mut game = Game::new()?;
    loop {
        input.update();
        game.tick(controls(&input))?;
        // Your own agb text and objects can be shown in this frame.
        let frame = graphics.frame();
        screen.commit(&mut game.stage, frame);
    }
}

fn controls(input: &ButtonController) -> Controls {
    let pad = input.vector::<i32>();
    let left = input.is_just_pressed(Button::L).then_some(Turn::Left);
    let right = input.is_just_pressed(Button::R).then_some(Turn::Right);
    Controls {
        walk: (pad.x, pad.y),
        jump: input.is_just_pressed(Button::A),
        turn: left.or(right),
    }
}
