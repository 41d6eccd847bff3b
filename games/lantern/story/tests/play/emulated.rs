//! The ROM in mGBA, given the buttons that played the game on the host.

use crate::{PLAYTHROUGH, mash};
use dimetric_emulator::{Area, Gba, Keys, Rom, Screen, Write};
use dimetric_kit::Buttons;

fn keys(buttons: Buttons) -> Keys {
    Keys::from_bits(buttons.0.into())
}

fn is_black(screen: &Screen) -> bool {
    screen.pixels().iter().all(|&pixel| pixel == 0)
}

/// Whether a write changes what the beam is drawing. Tiles may be written ahead of it.
fn can_tear(gba: &Gba, write: &Write) -> bool {
    let is_bank_in_use = |bank: u32| {
        gba.objects()
            .iter()
            .any(|it| u32::from(it.attributes[2] >> 12) == bank)
    };
    !write.in_vblank()
        && match (write.area, write.address & 0x3FF) {
            // The sky is the backdrop's colour, changed on each line.
            (Area::Palette, 0) => write.length > 2,
            (Area::Palette, at @ 0x200..) => write.length > 32 || is_bank_in_use((at - 0x200) / 32),
            (area, _) => matches!(area, Area::DisplayRegisters | Area::Palette | Area::Oam),
        }
}

/// Set `SHOTS` to a folder for a picture of every second.
#[test]
fn the_story_is_played_to_its_end_with_sound_and_no_late_frame() {
    let (played, rom) = (&*PLAYTHROUGH, Rom::named("lantern"));
    assert!(rom.image().len() <= 16 << 20);
    let mut gba = Gba::new(&rom);
    let (counter, mut shots) = (gba.address_of("DIMETRIC_KIT_READS"), Vec::new());
    let (mut late, mut worst, mut heard) = (Vec::new(), 0, 0);
    let (mut dark, mut longest_dark, mut blacks) = (0, 0, Vec::new());
    // Until the ROM has cleared its memory, the counter means nothing.
    gba.run(12);
    gba.watch_writes();
    while let Some(&held) = played.tape.get(gba.read_u32(counter) as usize) {
        let (reads, frame) = (gba.read_u32(counter) as usize, gba.step(keys(held)));
        assert!(
            gba.frames_run() < played.frames as usize + 5000,
            "it has lost its way"
        );
        let visit = played.visits.iter().rposition(|it| it.reads <= reads);
        let is_changing = is_black(gba.screen());
        dark = if is_changing { dark + 1 } else { 0 };
        longest_dark = longest_dark.max(dark * usize::from(visit.is_some()));
        let tears = gba
            .take_writes()
            .into_iter()
            .find(|write| can_tear(&gba, write));
        blacks.extend(is_changing.then_some(gba.frames_run()));
        if !is_changing && gba.frames_run() > 20 {
            late.extend((tears.is_some() || frame.never_idle).then(|| {
                (
                    gba.frames_run(),
                    visit.map(|it| played.visits[it].map),
                    tears,
                )
            }));
            worst = worst.max(frame.busy);
        }
        // The mixer's DMA is running.
        heard += usize::from(gba.read_u16(0x0400_00C6) >> 15 == 1);
        shots.extend(
            gba.frames_run()
                .is_multiple_of(60)
                .then(|| gba.screen().clone()),
        );
    }
    if let Ok(folder) = std::env::var("SHOTS") {
        (0..)
            .zip(shots.chunks(36))
            .for_each(|(n, it)| Screen::save_sheet(it, 6, format!("{folder}/{n:02}.png")));
    }
    println!(
        "{} frames; the worst took {worst}; the longest black {longest_dark}; stack room {}",
        gba.frames_run(),
        gba.stack_margin()
    );
    assert!(
        gba.sram() == played.sram,
        "it has not played the host's game"
    );
    // A change of map begins with the frame that starts its fade.
    late.retain(|it| {
        !blacks
            .iter()
            .any(|black| (black.saturating_sub(14)..=black + 1).contains(&it.0))
    });
    assert!(late.is_empty(), "{} frames: {late:?}", late.len());
    // A change of map is two fades of 12 frames, and the black between them.
    assert!(gba.frames_run() >= 30_000 && 24 + longest_dark < 60);
    assert!(heard + 20 > gba.frames_run() && gba.stack_margin() >= 512);
}

/// The emulator's driver fails on a panic or a game error.
#[test]
fn mashing_for_a_hundred_thousand_frames_causes_no_fault() {
    let mut random = fastrand::Rng::with_seed(13);
    let starts = Vec::from_iter(PLAYTHROUGH.visits.iter().rev().step_by(4).take(10));
    for arrival in &starts {
        let (mut gba, mut held) = (Gba::boot("lantern"), Buttons::NONE);
        gba.stop_drawing();
        gba.sram().copy_from_slice(&arrival.sram);
        gba.run(80);
        gba.tap(Keys::A);
        for _ in 0..100_000_usize.div_ceil(starts.len()) {
            held = mash(&mut random, held);
            gba.step(keys(held));
        }
        let reads = gba.read_u32(gba.address_of("DIMETRIC_KIT_READS"));
        assert!(
            reads > 5000,
            "from {} it listened in only {reads} frames",
            arrival.map
        );
    }
}
