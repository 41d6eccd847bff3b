//! Whole frames of the town in `benchmarks/crowd`.

use dimetric_emulator::{Frames, Gba, Keys};
use dimetric_rom_tests::{ON_TIME, town};

use crate::row::Row;

/// What the ROM says of a frame.
#[derive(Debug)]
struct Statistics {
    in_sight: u16,
    recut: u16,
    shed: u16,
    put_off: u16,
    longest_wait: u16,
}

fn run(gba: &mut Gba, frames: usize, keys: impl Fn(usize) -> Keys) -> (Frames, Vec<Statistics>) {
    let (start, address) = (gba.frames_run(), gba.address_of("CROWD_STATISTICS"));
    let step = |frame| {
        gba.step(keys(frame));
        let [in_sight, recut, shed, put_off, longest_wait] =
            [0, 2, 4, 5, 6].map(|field| gba.read_u16(address + 2 * field));
        Statistics {
            in_sight,
            recut,
            shed,
            put_off,
            longest_wait,
        }
    };
    let statistics = (0..frames).map(step).collect();
    (gba.frames_since(start), statistics)
}

/// `longest_wait` is the most frames for which any cut may be put off.
fn row(walkers: u16, is_turning: bool, longest_wait: u16) -> Row {
    let name = format!(
        "{walkers} walkers, {}",
        if is_turning { "turning" } else { "scrolling" }
    );
    let (frames, statistics) = match is_turning {
        true => run(&mut town(walkers), 96, |frame| {
            if frame % 16 < 2 && frame < 64 {
                Keys::R
            } else {
                Keys::NONE
            }
        }),
        false => run(&mut town(walkers), 600, |_| Keys::NONE),
    };
    let most = |figure: fn(&Statistics) -> u16| statistics.iter().map(figure).max().unwrap_or(0);
    let mean = |figure: fn(&Statistics) -> u16| {
        statistics
            .iter()
            .map(|it| f64::from(figure(it)))
            .sum::<f64>()
            / statistics.len() as f64
    };
    println!(
        "{name}: {:.1} cuts in a frame; {:.1} put off, and at most {}, for at most {} frames; at most {} shed",
        mean(|it| it.recut),
        mean(|it| it.put_off),
        most(|it| it.put_off),
        most(|it| it.longest_wait),
        most(|it| it.shed),
    );
    assert!(
        frames.worst() <= ON_TIME && frames.overloaded() == 0 && frames.changed() == frames.len(),
        "{name}: {frames}"
    );
    assert!(most(|it| it.longest_wait) <= longest_wait, "{name}");
    assert!(walkers > 96 || most(|it| it.shed) == 0, "{name}");
    // So that no change to the town makes it easy unnoticed.
    assert!(
        statistics.iter().all(|it| it.in_sight + 2 >= walkers),
        "{name}"
    );
    assert!(
        mean(|it| it.recut + it.put_off) > 0.65 * f64::from(walkers),
        "{name}"
    );
    Row {
        name,
        engine: Some((&frames).into()),
        ..Row::default()
    }
}

pub fn measure() -> Vec<Row> {
    vec![
        row(89, false, 0),
        row(96, false, 1),
        row(128, false, 2),
        row(45, true, 0),
        row(48, true, 1),
        row(80, true, 2),
        row(128, true, 4),
    ]
}
