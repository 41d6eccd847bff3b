//! Lantern and the kit under it, played by their buttons: on the host, and in mGBA.

mod bot;
mod emulated;
mod kit;
mod moves;
mod story;

use bot::Bot;
use dimetric_kit::host::{Sight, Sram};
use dimetric_kit::{Buttons, Console, Machine, Prompt, Saves, Stop};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

/// Far more than the story takes.
const MOST_FRAMES: u32 = 120_000;

fn console(
    sram: &Sram,
    player: impl FnMut(&mut Sight) -> Option<Buttons> + 'static,
) -> Box<Console> {
    lantern_story::console(Machine::new(Saves::open(sram, lantern_story::NAME), player)).unwrap()
}

/// Plays from power-on until the player has had enough.
fn play(sram: &Sram, player: impl FnMut(&mut Sight) -> Option<Buttons> + 'static) -> Box<Console> {
    let mut console = console(sram, player);
    assert_eq!(lantern_story::run(&mut console), Err(Stop::PowerOff));
    console
}

/// What the bot presses, or `None` once it has read the last page.
fn finish(bot: &mut Bot, sight: &mut Sight) -> Option<Buttons> {
    let her = sight
        .stage
        .actors()
        .find(|it| it.tag() == lantern_story::tag::TILLY)
        .map(|it| it.position());
    assert!(
        sight.frames < MOST_FRAMES,
        "stuck in {} at {her:?}, on leg {}",
        sight.stage.map().name(),
        bot.leg
    );
    (!matches!(sight.prompt, Prompt::Page(page) if page.starts_with("*The end.")))
        .then(|| bot.press(sight))
}

/// The whole story, as the bot has played it on the host.
struct Playthrough {
    tape: Vec<Buttons>,
    pages: Vec<String>,
    frames: u32,
    progress: dimetric_kit::Progress,
    sram: Vec<u8>,
    visits: Vec<Arrival>,
}

#[derive(Clone)]
struct Arrival {
    map: &'static str,
    /// The save that was made on the way in, and the bot's place in its itinerary.
    sram: Vec<u8>,
    leg: usize,
    /// The times that the buttons had been read.
    reads: usize,
}

static PLAYTHROUGH: LazyLock<Playthrough> = LazyLock::new(|| {
    let (sram, visits, mut bot, mut reads) = (
        Sram::new(&[]),
        Rc::new(RefCell::new(Vec::<Arrival>::new())),
        Bot::new(0),
        0,
    );
    let (memory, log) = (sram.clone(), visits.clone());
    let console = play(&sram, move |sight| {
        let map = sight.stage.map().name();
        if sight.prompt == Prompt::Play && log.borrow().last().is_none_or(|it| it.map != map) {
            println!("frame {}: {map}", sight.frames);
            log.borrow_mut().push(Arrival {
                map,
                sram: memory.bytes(),
                leg: bot.leg,
                reads,
            });
        }
        reads += usize::from(sight.prompt != Prompt::Wait);
        finish(&mut bot, sight)
    });
    let Console {
        machine:
            Machine {
                tape,
                pages,
                frames,
                ..
            },
        progress,
        ..
    } = *console;
    Playthrough {
        tape,
        pages,
        frames,
        progress,
        sram: sram.bytes(),
        visits: visits.take(),
    }
});

/// Buttons as a child mashes them: each handful is held for a while. START is rare.
fn mash(random: &mut fastrand::Rng, held: Buttons) -> Buttons {
    let start = if random.u8(..40) == 0 { 0x3FF } else { 0x3F7 };
    match random.u8(..24) {
        0 => Buttons(random.u16(..) & start),
        1..6 => Buttons(held.0 ^ random.u16(..4)),
        _ => held,
    }
}
