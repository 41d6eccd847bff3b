//! Walk with the D-pad, jump with A, and turn the world with L and R.
#![no_std]
#![no_main]

use agb::input::{Button, ButtonController};
use dimetric::{Error, Map, Reserve, Sheet, gba::Screen, space::Turn};

static GLEN: Map = dimetric::include_map!("glen");
static KID: Sheet = dimetric::include_sheet!("kid");
static SHADOW: Sheet = dimetric::include_sheet!("shadow");

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let Err(error) = play(&mut gba);
    panic!("{error}");
}

fn play(gba: &mut agb::Gba) -> Result<core::convert::Infallible, Error> {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, Reserve::NONE)?;
    let mut stage = dimetric::stage!(&GLEN, sprites: 8)?;
    let kid = stage.spawn(&KID, GLEN.marker("start")?)?;
    stage.actor(kid)?.set_shadow(Some(&SHADOW))?;
    stage.follow(kid);

    let mut input = ButtonController::new();
    loop {
        input.update();
        let pad = input.vector::<i32>();
        stage.actor(kid)?.steer(pad.x, pad.y);
        if input.is_just_pressed(Button::A) {
            stage.actor(kid)?.jump(12);
        }
        for (button, turn) in [(Button::L, Turn::Left), (Button::R, Turn::Right)] {
            if input.is_just_pressed(button) {
                stage.turn(turn);
            }
        }
        stage.tick();
        screen.commit(&mut stage, graphics.frame());
    }
}
