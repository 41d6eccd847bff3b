//! The benchmark's town with more walkers than a frame can cut, where the beam sets the pace.

use super::assert_written_in_vblank;
use dimetric_emulator::{Area, Keys};
use dimetric_rom_tests::town;

/// Sprite memory is short here, so copies are written over while they are on screen.
#[test]
fn no_sprite_is_written_over_under_the_beam_nor_ahead_of_it_at_a_dock() {
    let mut gba = town(128);
    gba.stop_drawing();
    gba.watch_writes();
    let mut behind_the_beam = 0;
    for frame in 0..400 {
        let is_turning = frame > 200 && frame % 30 < 2;
        let shown = gba.step(if is_turning { Keys::R } else { Keys::NONE });
        assert!(!shown.never_idle && shown.objects > 100, "frame {frame}");
        let (writes, objects) = (gba.take_writes(), gba.objects());
        assert_written_in_vblank(&writes);
        for write in writes
            .iter()
            .filter(|it| it.area == Area::SpriteMemory && !it.in_vblank())
        {
            for object in &objects {
                let start = 0x0601_0000 + 32 * u32::from(object.attributes[2] & 0x3FF);
                let end = start + object.width * object.height / 2;
                if write.address < end && start < write.address + write.length {
                    // The hardware draws sprites a line early.
                    let line = i32::from(write.scanline);
                    let is_ahead = frame > 200 && object.y > line + 1;
                    assert!(
                        object.y + object.height as i32 <= line || is_ahead,
                        "frame {frame}: {write:?} tears {object:?}"
                    );
                    behind_the_beam += 1;
                }
            }
        }
    }
    assert!(behind_the_beam > 1000, "{behind_the_beam}");
}
