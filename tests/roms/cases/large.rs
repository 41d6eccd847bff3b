//! Sprites over 64 px, on the console and the host at once.

use super::stress::{compare, rough_map};
use dimetric_bake::internal::SheetDraft;
use dimetric_rom_tests::{Scenario, sheets_of_every_size};
use scenarios::stress::Script;

/// A speckled sheet of two steps, with a view that is mirrored.
fn speckled([width, height]: [u32; 2]) -> Vec<u8> {
    let pixel = |frame: u32, n: u32| {
        let (x, y) = (n % width, n / width);
        let shade = (x * x + 3 * y + x * y + frame) % 7;
        (shade > 0).then_some((shade * 4 + width * 97 + height) as u16)
    };
    let frame = |frame| (0..width * height).map(|n| pixel(frame, n)).collect();
    let draft = SheetDraft {
        size: [width, height],
        anchor: [width as i32 / 2 - 1, height as i32 - 2],
        frames: (0..2).map(frame).collect(),
        toml: "animations.idle = { side = [0, 1], ticks = 5 }".into(),
    };
    draft.bake().unwrap().bytes().to_vec()
}

#[test]
fn large_sprites_look_the_same_on_the_console_and_the_host() {
    let large = [[128, 128], [90, 70], [30, 65], [128, 20], [64, 128]].map(speckled);
    let maps = [rough_map(9, 6), rough_map(24, 0)];
    let blobs = [&maps[..], &sheets_of_every_size()[..3], &large].concat();
    let (gba, stats) = compare(&Scenario::new(Script::Chaos, &blobs), 250);
    assert!(stats.iter().any(|it| it.shed_for_memory > 0));
    assert!(gba.frames_since(0).most(|frame| frame.scanline_load) <= 1210 - 780);

    // Here every sprite is large, so every cut is of one.
    let blobs = [maps[0].clone(), large[1].clone()];
    let (gba, stats) = compare(&Scenario::new(Script::Swarm, &blobs), 40);
    assert!(stats.iter().map(|it| it.recut).sum::<u16>() > 80);
    // Twelve are far more than sprite memory holds, and looking for room must not stall the game.
    assert!(gba.frames_run() < 160, "{}", gba.frames_run());
}
