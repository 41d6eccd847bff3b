//! The engine's deepest calls with all eight of the mixer's channels playing: the longest searches, in
//! the spare time of frames that turn, cut and change map.
//!
//! It mixes at 18,157 Hz, or at 32,768 if A is held as it starts. With B, it watches the stack as a
//! debug build does, and once all is done calls deeper in each frame.
#![no_std]
#![no_main]

extern crate alloc;

use scenarios::grid;

use agb::input::{Button, ButtonController};
use agb::sound::mixer::{Frequency, SoundChannel, SoundData};
use alloc::vec;
use dimetric::motion::Walker;
use dimetric::path::{MIN_BUDGET, PathFinder, Search};
use dimetric::space::{Turn, WorldVec};
use dimetric::terrain::Terrain;
use dimetric::{Map, Reserve, Sheet, gba::Screen};
use grid::{Grid, Rng, cell};
use static_cell::ConstStaticCell;

static GLEN: Map = dimetric::include_map!("glen-docks");
static KID: Sheet = dimetric::include_sheet!("kid");
static FINDER: ConstStaticCell<PathFinder> = ConstStaticCell::new(PathFinder::new());
static SAMPLES: [u32; 1024] = [0x8080_7F7F; _];

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, Reserve::NONE).unwrap();
    let input = ButtonController::new();
    if input.is_pressed(Button::B) {
        dimetric::internal::watch_stack();
    }
    let rates = [Frequency::Hz18157, Frequency::Hz32768];
    let mut mixer = gba
        .mixer
        .mixer(rates[usize::from(input.is_pressed(Button::A))]);
    for _ in 0..8 {
        // SAFETY: words are aligned as the mixer needs.
        let mut channel =
            SoundChannel::new(unsafe { SoundData::new(bytemuck::must_cast_slice(&SAMPLES)) });
        channel.should_loop();
        mixer.play_sound(channel).unwrap();
    }
    let mut stage = dimetric::stage!(&GLEN, sprites: 128, cells: (32, 32)).unwrap();
    let start = GLEN.marker("start").unwrap().position;
    stage.look_at(start);
    for n in 0..12 {
        stage
            .spawn(
                &KID,
                start + WorldVec::new(n % 4 * 24 - 36, n / 4 * 24 - 24, 0),
            )
            .unwrap();
    }

    let (finder, mut rng) = (FINDER.take(), Rng::new(1));
    let mut buffer = vec![0; Terrain::words(32, 32)];
    let stored = Grid::seeded(&mut rng, 32, 32, 10).stored();
    let terrain = Terrain::new(stored.source(), &mut buffer).unwrap();
    for round in 0..40 {
        let walker = Walker::DEFAULT
            .with_radius([2, 6, 10][round % 3])
            .with_swims(true);
        let [from, to] =
            [0, 24].map(|corner| cell(corner + rng.below(8), corner + rng.below(8)).centre(60));
        let mut search = finder
            .start(&terrain, walker, from, to)
            .map(|()| Search::Pending);
        if search.is_err() {
            continue;
        }
        stage.turn(Turn::Right);
        stage.change_map(&GLEN).unwrap();
        while search == Ok(Search::Pending) {
            stage.tick();
            screen.commit_with(&mut stage, graphics.frame(), |_| {
                // Past the end of the frame, so that interrupts fall inside the search.
                search = finder.resume(&terrain, 16 * MIN_BUDGET);
                false
            });
            mixer.frame();
            stopwatch::report("recut", stage.stats().recut.into());
        }
        stopwatch::report("found", search.is_ok().into());
    }
    for depth in (0..).take_while(|_| input.is_pressed(Button::B)) {
        stopwatch::report("depth", descend(depth));
        screen.commit(&mut stage, graphics.frame());
    }
    stopwatch::finish()
}

#[inline(never)]
fn descend(depth: u32) -> u32 {
    let words = core::hint::black_box([depth; 8]);
    match depth {
        0 => 0,
        _ => descend(depth - 1) + 1 + core::hint::black_box(&words)[0] - depth,
    }
}
