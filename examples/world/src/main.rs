//! The world of an action game, in seven short scenes. Their code is in `scenes/src`.
//!
//! SELECT goes on to the next scene, and L and R turn.
#![no_std]
#![no_main]

use agb::input::{Button, ButtonController};
use core::convert::Infallible;
use dimetric::{Error, Reserve, gba::Screen, include_map, include_sheet, space::Turn};
use hud::Caption;
use world_scenes::{Assets, Pad, Tour};

static ASSETS: Assets = Assets {
    hamlet: include_map!("hamlet"),
    tower: include_map!("tower"),
    kid: include_sheet!("kid"),
    keeper: include_sheet!("keeper"),
    scout: include_sheet!("scout"),
    shadow: include_sheet!("shadow"),
    items: include_sheet!("items"),
    lift: include_sheet!("lift"),
};

/// How many times the buttons have been read, for the test that plays the scenes.
#[unsafe(no_mangle)]
static mut WORLD_TICKS: u32 = 0;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let Err(error) = play(&mut gba);
    panic!("{error}");
}

fn play(gba: &mut agb::Gba) -> Result<Infallible, Error> {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, Reserve::NONE)?;
    let mut stage =
        dimetric::stage!(&ASSETS.hamlet, sprites: 32, cells: (14, 14), bodies: 16, routes: 8)?;
    stage.enable_boxes(dimetric::box_memory!())?;
    let mut tour = Tour::start(&mut stage, &ASSETS)?;

    let (mut input, mut caption) = (ButtonController::new(), Caption::new(&graphics));
    let (mut shown, mut ticks) = ("", 0_u32);
    loop {
        input.update();
        ticks = ticks.wrapping_add(1);
        // SAFETY: only this writes it, and only the emulator reads it.
        unsafe { (&raw mut WORLD_TICKS).write_volatile(ticks) };
        tour.tick(&mut stage, &ASSETS, pad(&input))?;
        if shown != tour.caption {
            shown = tour.caption;
            caption.set(shown);
        }
        let mut frame = graphics.frame();
        caption.show(&mut frame);
        screen.commit(&mut stage, frame);
    }
}

fn pad(input: &ButtonController) -> Pad {
    let arrows = input.vector::<i32>();
    let mut turns = [(Button::L, Turn::Left), (Button::R, Turn::Right)].into_iter();
    Pad {
        x: arrows.x,
        y: arrows.y,
        a: input.is_just_pressed(Button::A),
        holds_a: input.is_pressed(Button::A),
        b: input.is_just_pressed(Button::B),
        next: input.is_just_pressed(Button::Select),
        turn: turns
            .find(|&(button, _)| input.is_just_pressed(button))
            .map(|(_, turn)| turn),
    }
}
