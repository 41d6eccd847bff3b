//! The ROMs in mGBA, against the same code on the host and against the hardware's rules.

mod beside;
mod cartridge;
mod instruments;
mod large;
mod path_twins;
mod sight;
mod snowball;
mod stacks;
mod steps;
mod stress;
mod tactics;
mod town;
mod viewer;
mod world;

use dimetric_emulator::{Area, Screen, Write};

/// Panics, and leaves both pictures in `target/`, unless they are equal where `counts` says.
#[track_caller]
fn assert_same(console: &Screen, host: &Screen, when: &str, counts: impl Fn(usize, usize) -> bool) {
    let wrong: Vec<_> = console
        .differences(host)
        .into_iter()
        .filter(|&(x, y)| counts(x, y))
        .collect();
    if let Some(first) = wrong.first() {
        let folder = env!("CARGO_TARGET_TMPDIR");
        console.save_png(format!("{folder}/console.png"));
        host.save_png(format!("{folder}/host.png"));
        panic!(
            "{when}: {} pixels differ, from {first:?}; see console.png and host.png in {folder}",
            wrong.len()
        );
    }
}

/// Registers, palettes and OAM change only in vblank, but for the backdrop that makes the sky.
/// Tiles may be written while the picture is drawn: had the beam overtaken them, it would show.
#[track_caller]
fn assert_written_in_vblank(writes: &[Write]) {
    let is_sky = |write: &Write| (write.address, write.length) == (0x0500_0000, 2);
    let timed = |write: &&Write| {
        matches!(
            write.area,
            Area::DisplayRegisters | Area::Palette | Area::Oam
        )
    };
    assert!(writes.iter().any(|write| write.area == Area::Oam));
    assert_eq!(
        writes
            .iter()
            .filter(timed)
            .find(|write| !write.in_vblank() && !is_sky(write)),
        None
    );
}
