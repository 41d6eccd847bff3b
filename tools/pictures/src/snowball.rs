//! Snowball's demo battles, each at a moment when somebody aims.

use dimetric_emulator::{Gba, Keys, Screen};
use std::path::Path;

/// Frames from the title to a demo that is under way.
const TO_A_DEMO: usize = 800;
/// The objects' priority that the dots of an arc have.
const DOT: u16 = 1;

pub fn draw(folder: &Path) -> anyhow::Result<()> {
    let (mut gba, mut shots) = (Gba::boot("snowball"), Vec::new());
    for _ in 0..6 {
        gba.run(TO_A_DEMO);
        let mut aiming = 0;
        gba.run_until(5000, |gba| {
            let objects = gba.objects().into_iter();
            let dots = objects.filter(|it| it.attributes[2] >> 10 & 3 == DOT);
            aiming = if dots.count() > 5 { aiming + 1 } else { 0 };
            aiming == 30
        });
        shots.push(gba.screen().clone());
        gba.tap(Keys::START);
    }
    shots[0].save_png(folder.join("snowball.png"));
    Screen::save_sheet(&shots[2..], 2, folder.join("snowball-battles.png"));
    Ok(())
}
