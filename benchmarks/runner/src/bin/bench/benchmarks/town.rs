//! Whole frames of the town in `benchmarks/crowd`.

use dimetric_emulator::{Frames, Gba, Keys};

use crate::row::Row;

/// What the ROM says of a frame.
#[derive(Debug)]
struct Statistics {
    drawn: u16,
    recut: u16,
    shed: u16,
}

fn run(gba: &mut Gba, frames: usize, keys: impl Fn(usize) -> Keys) -> (Frames, Vec<Statistics>) {
    let (start, address) = (gba.frames_run(), gba.address_of("CROWD_STATISTICS"));
    let step = |frame| {
        gba.step(keys(frame));
        let [drawn, recut, shed] = [1, 2, 4].map(|field| gba.read_u16(address + 2 * field));
        Statistics { drawn, recut, shed }
    };
    let statistics = (0..frames).map(step).collect();
    (gba.frames_since(start), statistics)
}

/// Waits for the ROM to find its walkers' routes, and for them to spread out.
fn settle(gba: &mut Gba) {
    gba.run_until(1000, |gba| {
        gba.frames_since(gba.frames_run() - 30)
            .iter()
            .all(|frame| frame.changed && frame.objects > 0)
    });
    gba.run(120);
}

fn row(name: &str, frames: &Frames) -> Row {
    assert!(
        frames.never_idle() + frames.overloaded() == 0 && frames.changed() == frames.len(),
        "{name}: {frames}"
    );
    Row {
        name: name.into(),
        engine: Some(frames.into()),
        ..Row::default()
    }
}

pub fn measure() -> Vec<Row> {
    let mut gba = Gba::boot("crowd");
    gba.run(40);
    gba.tap(Keys::A);
    gba.run(30);
    settle(&mut gba);
    let (scrolling, statistics) = run(&mut gba, 600, |_| Keys::NONE);
    let recut = || statistics.iter().map(|frame| frame.recut);
    println!(
        "town: {} to {} recut in a frame",
        recut().min().unwrap_or(0),
        recut().max().unwrap_or(0)
    );
    let short = statistics
        .iter()
        .find(|frame| frame.drawn < 90 || frame.recut < 40 || frame.shed > 0);
    assert!(
        short.is_none(),
        "the town is too easy, or sheds: {short:?}; {scrolling}"
    );

    for _ in 0..3 {
        gba.tap(Keys::DOWN);
        gba.run(10);
        settle(&mut gba);
    }
    // A whole circle, with the next press queued before each turn ends.
    let (turning, statistics) = run(&mut gba, 84, |frame| {
        if frame % 16 == 0 && frame < 64 {
            Keys::R
        } else {
            Keys::NONE
        }
    });
    assert!(
        statistics
            .iter()
            .all(|frame| frame.shed == 0 && (40..=48).contains(&frame.drawn)),
        "{statistics:?}"
    );
    vec![
        row("96 walkers, scrolling", &scrolling),
        row("48 walkers, turning", &turning),
    ]
}
