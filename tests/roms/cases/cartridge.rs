//! What emulators forgive and cartridges do not, for every ROM that people play.

use super::assert_written_in_vblank;
use dimetric_emulator::{Gba, Keys, Region, Rom};

const ROMS: [&str; 6] = ["baseline", "hello", "viewer", "crowd", "stacks", "snowball"];

#[test]
fn headers_pass_the_boot_checks_and_images_are_padded() {
    for name in ROMS {
        let rom = Rom::named(name);
        let image = rom.image();
        // The CRC-32 of the logo that the BIOS compares.
        assert_eq!(crc32fast::hash(&image[4..0xA0]), 0xD0BE_B55E, "{name}");
        assert_eq!(
            image[0xA0..=0xBD]
                .iter()
                .fold(0x19_u8, |sum, byte| sum.wrapping_add(*byte)),
            0,
            "{name}"
        );
        assert!(
            image[0xB2] == 0x96 && image.len().is_power_of_two() && image.len() <= 32 << 20,
            "{name}"
        );

        // A flash cart picks the kind of save memory by these.
        let is_id = |word: &&[u8]| [&b"SRAM_"[..], b"FLASH", b"EEPRO"].contains(word);
        assert_eq!(
            image.windows(5).step_by(4).filter(is_id).count(),
            usize::from(name == "snowball"),
            "{name}"
        );
    }
}

/// Seeded buttons, a few at a time and each for a few frames.
fn keys_at(frame: usize) -> Keys {
    let random = (frame as u32 / 6 + 1).wrapping_mul(0x9E37_79B9);
    Keys::from_bits(random >> 8 & random >> 20 & if frame % 150 < 6 { 0x3FF } else { 0x3F2 })
}

#[test]
fn dirty_memory_changes_no_frame_and_random_play_breaks_no_rule() {
    for name in ROMS {
        let mut consoles = [0, 7].map(|seed| {
            let mut gba = Gba::boot(name);
            gba.dirty_ram(seed);
            gba
        });
        // Until the first commit the screen is forced blank.
        consoles
            .iter_mut()
            .for_each(|gba| _ = gba.run_until(60, |gba| gba.read_u16(0x0400_0000) & 0x80 == 0));
        for frame in 0..900 {
            // Set-up loads palettes while there is nothing to see.
            if frame == 20 {
                consoles[1].watch_writes();
            }
            let [_, shown] = consoles.each_mut().map(|gba| gba.step(keys_at(frame)));
            assert!(
                consoles[0].screen() == consoles[1].screen() && !shown.overloaded,
                "{name}, frame {frame}"
            );
        }
        let [_, gba] = &mut consoles;
        assert_written_in_vblank(&gba.take_writes());
        let margin = gba.stack_margin();
        println!("{name}: {margin} bytes of IWRAM are never used");
        assert!(margin >= 2048, "{name}: {margin}");
    }
}

fn deep_stack(keys: Keys) -> Gba {
    let mut gba = Gba::boot("deep_stack");
    gba.stop_drawing();
    (0..30).for_each(|_| _ = gba.step(keys));
    gba
}

#[test]
fn the_worst_searches_leave_the_stack_2_kb_with_sound_and_fit_with_the_best_sound() {
    let [usual, best] = [Keys::NONE, Keys::A].map(stack_margin_after_searches);
    // The faster mixer's buffers are 2,944 bytes larger.
    assert!(
        usual >= 2048 && (256..usual - 2900).contains(&best),
        "{usual}, {best}"
    );
}

#[test]
fn a_watched_stack_is_caught_when_it_reaches_the_mixer_and_no_sooner() {
    let mut gba = deep_stack(Keys::B);
    gba.allow_errors();
    gba.run_until(3000, |gba| gba.values_so_far("depth").len() > 1);
    assert!(gba.errors().is_empty() && gba.stack_margin() >= 2048);
    let mut margin = 0;
    while gba.errors().is_empty() {
        assert!(gba.frames_run() < 4000);
        let depths = gba.values("depth").len();
        gba.run(1);
        if gba.values("depth").len() > depths {
            margin = gba.stack_margin();
        }
    }
    assert!(margin < 128, "{margin}");
    assert!(
        gba.errors().concat().contains("the stack has run out"),
        "{:?}",
        gba.errors()
    );
}

fn stack_margin_after_searches(keys: Keys) -> usize {
    let mut gba = deep_stack(keys);
    gba.run_to_finish(2000);
    let found = gba.values("found");
    assert!(
        found.contains(&0)
            && found.contains(&1)
            && gba.values("recut").iter().any(|&cuts| cuts > 0)
    );
    // Both sound channels have their DMA running.
    assert!(
        [0x0400_00C6, 0x0400_00D2]
            .iter()
            .all(|&control| gba.read_u16(control) >> 15 == 1)
    );
    println!(
        "{} bytes of stack, {} never used",
        gba.stack_used(),
        gba.stack_margin()
    );
    gba.stack_margin()
}

#[test]
fn the_engine_takes_at_most_16_kb_of_iwram() {
    // The crowd has 128 sprites, and calls every routine that a game without boxes does.
    let rom = Rom::named("crowd");
    let bytes: u32 = ["dimetric", "DIMETRIC"]
        .iter()
        .map(|name| rom.symbols().bytes_named(Region::Iwram, name))
        .sum();
    println!("{bytes} bytes");
    assert!((12 * 1024..=16 * 1024).contains(&bytes), "{bytes}");
}
