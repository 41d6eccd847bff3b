//! Walk about a map and see how the engine treats it.
//!
//! The D-pad walks, L and R turn, A jumps. B raises a cursor, and A then walks there. SELECT
//! cycles the overlays, and START goes to the next map.
#![no_std]
#![no_main]

extern crate alloc;

mod canvas;
mod compass;
mod maps;
mod overlay;

use agb::input::{Button, ButtonController};
use compass::Compass;
use core::convert::Infallible;
use dimetric::gba::Screen;
use dimetric::{Error, include_sheet};
use overlay::Overlays;
use tour::{Cast, Tour};

static CAST: Cast = Cast {
    people: [
        include_sheet!("kid"),
        include_sheet!("scout"),
        include_sheet!("bruiser"),
    ],
    shadow: include_sheet!("shadow"),
    items: include_sheet!("items"),
    effects: include_sheet!("effects"),
    cursor: include_sheet!("cursor"),
};

/// In the order of the bits that [`Tour::update`] takes, which is the hardware's.
const BUTTONS: [Button; 10] = [
    Button::A,
    Button::B,
    Button::Select,
    Button::Start,
    Button::Right,
    Button::Left,
    Button::Up,
    Button::Down,
    Button::R,
    Button::L,
];

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let Err(error) = run(&mut gba);
    panic!("{error}");
}

fn run(gba: &mut agb::Gba) -> Result<Infallible, Error> {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, tour::RESERVE)?;
    let mut tour = Tour::new(maps::all()?, &CAST)?;
    let mut overlays = Overlays::new(&graphics);
    let compass = Compass::new();
    let mut input = ButtonController::new();
    loop {
        input.update();
        tour.update(BUTTONS.iter().rfold(0, |held, &button| {
            held << 1 | u16::from(input.is_pressed(button))
        }))?;

        let mut frame = graphics.frame();
        screen.show(&mut frame);
        compass.show(&tour.stage, &mut frame);
        overlays.show(&tour, &mut frame);
        screen.commit(&mut tour.stage, frame);
        overlays.after_commit();
    }
}
