//! A puzzle of crates, a cart and a lift: get up to the balloon.
//!
//! The D-pad walks and pushes, A jumps, L and R turn, and START begins again.
#![no_std]
#![no_main]

use agb::input::{Button, ButtonController};
use core::convert::Infallible;
use dimetric::{Error, Map, Reserve, gba::Screen, include_map, include_sheet, space::Turn};
use hud::Caption;
use room::{Controls, Progress, Room, Sheets};

static WHARF: Map = include_map!("wharf");
static SHEETS: Sheets = Sheets {
    kid: include_sheet!("kid"),
    shadow: include_sheet!("shadow"),
    effects: include_sheet!("effects"),
    crates: include_sheet!("crate"),
    cart: include_sheet!("cart"),
    lift: include_sheet!("lift"),
};

/// How many times the buttons have been read, for the test that plays the room.
#[unsafe(no_mangle)]
static mut STACKS_TICKS: u32 = 0;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let Err(error) = play(&mut gba);
    panic!("{error}");
}

fn play(gba: &mut agb::Gba) -> Result<Infallible, Error> {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, Reserve::NONE)?;
    let mut stage = dimetric::stage!(&WHARF, sprites: 8, cells: (12, 12))?;
    stage.enable_boxes(dimetric::box_memory!())?;
    let mut room = Room::start(&mut stage, &SHEETS)?;
    stage.snap_camera();

    let (mut input, mut caption) = (ButtonController::new(), Caption::new(&graphics));
    let (mut described, mut ticks) = (None, 0_u32);
    loop {
        input.update();
        ticks = ticks.wrapping_add(1);
        // SAFETY: only this writes it, and only the emulator reads it.
        unsafe { (&raw mut STACKS_TICKS).write_volatile(ticks) };
        if input.is_just_pressed(Button::Start) {
            room = Room::start(&mut stage, &SHEETS)?;
        }
        room.tick(&mut stage, controls(&input))?;
        if described.replace(room.progress) != Some(room.progress) {
            caption.set(describe(room.progress));
        }
        let mut frame = graphics.frame();
        caption.show(&mut frame);
        screen.commit(&mut stage, frame);
    }
}

fn controls(input: &ButtonController) -> Controls {
    let pad = input.vector::<i32>();
    let mut turns = [(Button::L, Turn::Left), (Button::R, Turn::Right)].into_iter();
    Controls {
        pad: [pad.x, pad.y],
        jump: input.is_just_pressed(Button::A),
        turn: turns
            .find(|&(button, _)| input.is_just_pressed(button))
            .map(|(_, turn)| turn),
    }
}

fn describe(progress: Progress) -> &'static str {
    match progress {
        Progress::Unpowered => {
            "Roll the cart onto the plate.\nPad: push  A: jump  L R: turn  START: reset"
        }
        Progress::Powered => {
            "The lift runs! Get to the balloon.\nPad: push  A: jump  L R: turn  START: reset"
        }
        Progress::Solved => "You did it!\nSTART: play again",
    }
}
