//! Checks each of the emulator's instruments against a ROM whose behaviour is known beforehand.

use std::fs::File;
use std::io::BufReader;

use dimetric_emulator::{Area, FRAME_CYCLES, Gba, Keys, Region, Rom};

fn started() -> Gba {
    let mut gba = Gba::boot("instruments");
    gba.run(5);
    gba
}

#[test]
fn spans_count_exact_cycles_and_nest() {
    let gba = started();
    let &[short, long] = gba.spans("spin") else {
        panic!("expected two spans");
    };
    assert_eq!(long - short, 4000);
    // The call from ROM to IWRAM goes through a thunk, and takes about 100.
    assert!((4000..4150).contains(&short), "{short}");
    assert!(gba.spans("nothing")[0] < 20, "{:?}", gba.spans("nothing"));
    assert!((short + long..short + long + 400).contains(&gba.spans("both")[0]));
    assert_eq!(gba.log(), ["ready 7"]);
}

#[test]
fn busy_cycles_follow_the_work() {
    let mut gba = started();
    let resting = gba.run(10);
    let working = gba.hold(Keys::A, 10);
    assert!(resting.worst() < 2000, "{resting}");
    assert!(working.mean().abs_diff(resting.mean() + 40_000) < 100);
    assert_eq!(working.never_idle() + working.changed(), 0);

    // 600,000 cycles fill two frames and part of a third.
    let stalled = gba.hold(Keys::B, 4);
    assert_eq!(stalled.never_idle(), 2);
    assert!(stalled.worst().abs_diff(FRAME_CYCLES) < 20);
    assert!(gba.bios_calls(0x05) >= 20);
    assert_eq!(gba.bios_calls(0x11), 0);
}

#[test]
fn the_profile_accounts_for_every_cycle_and_changes_none() {
    let expected = started().hold(Keys::A, 10).mean();
    let mut gba = started();
    gba.start_profile();
    assert_eq!(gba.hold(Keys::A, 10).mean(), expected);
    let profile = gba.profile();
    assert!(profile.total().abs_diff(u64::from(expected) * 10) < 50);
    let (name, cycles) = &profile.functions()[0];
    assert_eq!(name, "instruments::spin");
    assert!(cycles.abs_diff(400_000) < 300, "{cycles}");
    let in_loop = profile.instructions("spin").into_iter();
    let in_loop: Vec<_> = in_loop.filter(|found| found.2 == 100_000).collect();
    assert_eq!([in_loop[0].1, in_loop[1].1], [100_000, 299_980]);
}

#[test]
fn sprites_are_counted_with_their_scanline_load() {
    let mut gba = started();
    let frame = gba.step(Keys::NONE);
    assert_eq!((frame.objects, frame.scanline_load), (3, 16 + 16 + 26));
    let second = gba.objects()[1];
    assert_eq!((second.x, second.y), (32, 20));
    assert_eq!((second.width, second.height), (16, 32));
}

#[test]
fn a_write_is_seen_on_its_scanline() {
    let mut gba = started();
    gba.watch_writes();
    assert!(gba.step(Keys::UP).changed);
    let mut writes = gba.take_writes();
    writes.retain(|write| write.area != Area::OtherRegisters);
    let [write] = writes[..] else {
        panic!("{writes:?}");
    };
    assert_eq!((write.area, write.scanline), (Area::Palette, 80));
    assert_eq!((write.address, write.length), (0x0500_0000, 2));
    assert!(!write.in_vblank());
    assert_eq!(gba.screen().pixel(239, 79), 0x7c25);
    assert_eq!(gba.screen().pixel(0, 81), 0x03e0);
    assert_eq!(gba.read_u16(write.address), 0x03e0);
}

#[test]
fn wrong_accesses_are_errors() {
    for (key, message) in [(Keys::DOWN, "byte write"), (Keys::L, "Bad memory")] {
        let mut gba = started();
        gba.allow_errors();
        gba.tap(key);
        assert!(gba.errors()[0].contains(message), "{:?}", gba.errors());
    }
}

#[test]
#[should_panic = "R was pressed"]
fn a_panic_in_the_rom_fails_the_test() {
    started().tap(Keys::R);
}

#[test]
#[should_panic = "still waiting after 3 frames"]
fn a_rom_that_never_finishes_fails_the_test() {
    let mut gba = started();
    gba.tap(Keys::START);
    assert!(gba.run_to_finish(3).is_empty());
    started().run_to_finish(3);
}

#[test]
fn save_memory_goes_in_and_out() {
    let mut gba = Gba::boot("instruments");
    gba.sram()[0] = 41;
    gba.run(5);
    gba.tap(Keys::LEFT);
    assert_eq!(gba.sram()[..3], [41, 42, 0xff]);
}

#[test]
fn ram_starts_dirty() {
    assert_ne!(started().values("unused ram"), [0]);
    let mut clean = Gba::boot("instruments");
    clean.dirty_ram(0);
    clean.run(5);
    assert_eq!(clean.values("unused ram"), [0]);
}

#[test]
fn the_stack_has_a_low_water_mark() {
    let mut gba = started();
    assert!(gba.stack_used() < 1000);
    let before = gba.stack_used() as usize + gba.stack_margin();
    gba.tap(Keys::RIGHT);
    assert!((4000..5000).contains(&gba.stack_used()));
    assert_eq!(gba.stack_used() as usize + gba.stack_margin(), before);
    // As if a heap had grown to here.
    let heap_top = 0x0300_7F00 - gba.stack_used() - 1000;
    gba.write(heap_top - 1, &[!gba.read(heap_top - 1, 1)[0]]);
    assert_eq!(gba.stack_margin(), 1000);
}

#[test]
fn symbols_tell_what_lies_where() {
    let rom = Rom::named("instruments");
    let symbols = rom.symbols();
    let spin = symbols.find("spin").unwrap();
    assert_eq!(Region::of(spin.address), Some(Region::Iwram));
    assert!(spin.is_thumb);
    assert_eq!(symbols.at(spin.address + 2).unwrap().name, spin.name);
    assert_eq!(symbols.bytes_named(Region::Iwram, "STOPWATCH"), 24);
    assert_eq!(
        symbols.section_size(".iwram"),
        Some(symbols.bytes_in(Region::Iwram))
    );
    assert_eq!(&rom.image()[0xa0..0xac], b"INSTRUMENTS\0");
}

#[test]
fn pictures_are_saved_as_seen() {
    let folder = tempfile::tempdir().unwrap();
    let (png, gif) = (folder.path().join("a.png"), folder.path().join("a.gif"));
    let mut gba = started();
    gba.screen().save_png(&png);
    gba.start_recording(3);
    gba.run(30);
    gba.hold(Keys::UP, 30);
    gba.take_recording().save_gif(&gif, 2);

    let decoder = png::Decoder::new(BufReader::new(File::open(png).unwrap()));
    let mut pixels = vec![0; 240 * 160 * 3];
    let mut reader = decoder.read_info().unwrap();
    reader.next_frame(&mut pixels).unwrap();
    assert_eq!(pixels[..3], [41, 8, 255]);

    let decoder = gif::Decoder::new(File::open(gif).unwrap()).unwrap();
    assert_eq!((decoder.width(), decoder.height()), (480, 320));
    let frames: Vec<_> = decoder.into_iter().map(Result::unwrap).collect();
    let delays: Vec<_> = frames.iter().map(|frame| frame.delay).collect();
    assert_eq!(delays, [50, 5, 45]);
    let last = &frames[2];
    let corner = usize::from(last.buffer[0]) * 3;
    assert_eq!(last.palette.as_ref().unwrap()[corner..][..3], [0, 255, 0]);
    assert_eq!(last.buffer.last(), last.transparent.as_ref());
}
