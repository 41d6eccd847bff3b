//! Crowds at 60 frames a second. It starts on the benchmark's workload, with 128 actors.
//!
//! A switches to a town, with sound, and back. Up and Down change the count by 16, and Left and Right by one.
//! L and R turn, and SELECT shows statistics.
#![no_std]
#![no_main]

extern crate alloc;

mod assets;
mod bounce;
mod music;
mod town;

use agb::input::{Button, ButtonController, ButtonState};
use assets::{FIELD, TOWN};
use bounce::Bouncers;
use core::convert::Infallible;
use dimetric::gba::Screen;
use dimetric::space::{Dock, Turn};
use dimetric::{Error, Reserve, Stage, Stats};
use hud::Caption;
use town::Town;
use workload::{COUNT_STEP, MOST};

const TOWNSFOLK: usize = 96;

/// Where the benchmarks read the town's last frame: in sight, drawn, recut, uploaded, shed,
/// put off, and the longest wait.
#[unsafe(no_mangle)]
static mut CROWD_STATISTICS: [u16; 7] = [0; 7];

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let Err(error) = run(&mut gba);
    panic!("{error}");
}

fn run(gba: &mut agb::Gba) -> Result<Infallible, Error> {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, Reserve::NONE)?;
    let mut stage = dimetric::stage!(&FIELD, sprites: MOST)?;
    let (mut input, mut caption, mut bouncers) = (
        ButtonController::new(),
        Caption::new(&graphics),
        Bouncers::new(),
    );
    let (mut in_town, mut count, mut show_statistics) = (false, MOST, false);
    loop {
        stage.despawn_all();
        while stage.is_fading() {
            stage.tick();
            screen.commit(&mut stage, graphics.frame());
        }
        stage.set_dock(Dock::default());
        let mut town = in_town
            .then(|| Town::start(&mut stage, count))
            .transpose()?;
        if !in_town {
            bouncers.start(&mut stage, count)?;
        }

        let mut mixer = in_town.then(|| music::play(&mut gba.mixer));
        let scene = (in_town, count);
        while scene == (in_town, count) {
            match &mut town {
                Some(town) => town.advance(&mut stage)?,
                None => bouncers.advance(&mut stage),
            }
            stage.tick();
            let mut frame = graphics.frame();
            if show_statistics {
                if !caption.is_drawing() {
                    caption.set(&describe(stage.stats()));
                }
                caption.show(&mut frame);
            }
            screen.commit(&mut stage, frame);
            if let Some(mixer) = &mut mixer {
                publish(&stage);
                mixer.frame();
            }

            input.update();
            if !input.is_just_pressed(ButtonState::all()) {
                continue;
            }
            if input.is_just_pressed(Button::A) {
                in_town = !in_town;
                count = if in_town { TOWNSFOLK } else { MOST };
                stage.change_map(if in_town { &TOWN } else { &FIELD })?;
            } else if input.is_just_pressed(Button::Up) {
                count = MOST.min(count + COUNT_STEP);
            } else if input.is_just_pressed(Button::Down) {
                count = COUNT_STEP.max(count - COUNT_STEP);
            } else if input.is_just_pressed(Button::Right) {
                count = MOST.min(count + 1);
            } else if input.is_just_pressed(Button::Left) {
                count = COUNT_STEP.max(count - 1);
            } else if input.is_just_pressed(Button::Select) {
                show_statistics = !show_statistics;
            } else if input.is_just_pressed(Button::L) {
                stage.turn(Turn::Left);
            } else if input.is_just_pressed(Button::R) {
                stage.turn(Turn::Right);
            }
        }
    }
}

fn describe(stats: Stats) -> alloc::string::String {
    let Stats {
        drawn,
        in_sight,
        recut,
        put_off,
        ..
    } = stats;
    alloc::format!(
        "Drawn {drawn} of {in_sight}, shed {}\nRecut {recut}, put off {put_off}",
        stats.shed()
    )
}

fn publish(stage: &Stage) {
    let stats = stage.stats();
    // SAFETY: only this writes it, and only the emulator reads it.
    unsafe {
        (&raw mut CROWD_STATISTICS).write_volatile([
            stats.in_sight,
            stats.drawn,
            stats.recut,
            stats.uploaded,
            stats.shed(),
            stats.put_off,
            stats.longest_wait,
        ])
    };
}
