//! The town of `benchmarks/crowd`.

use dimetric_emulator::{Gba, Keys};

/// The town with so many walkers, once they have all set off.
pub fn town(walkers: u16) -> Gba {
    let mut gba = Gba::boot("crowd");
    gba.run(40);
    let (sixteens, ones) = (walkers / 16, walkers % 16);
    let presses = [
        (Keys::A, 1),
        (Keys::DOWN, 6_u16.saturating_sub(sixteens)),
        (Keys::UP, sixteens.saturating_sub(6)),
        (Keys::RIGHT, ones),
    ];
    for (key, times) in presses {
        for _ in 0..times {
            gba.tap(key);
            gba.run(30);
            // It takes a while to find their routes.
            gba.run_until(3000, |gba| {
                let last = gba.frames_since(gba.frames_run() - 20);
                last.iter().all(|it| !it.never_idle && it.objects > 0)
            });
        }
    }
    gba.run(120);
    gba
}
