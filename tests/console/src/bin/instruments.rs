//! Does things whose outcome is known beforehand, to test the emulator's instruments.
//!
//! It times a loop and shows three sprites on a plain backdrop. Then each key does one thing.
#![no_std]
#![no_main]

use core::arch::asm;
use core::hint::black_box;

use agb::input::{Button, ButtonController};
use agb::interrupt::VBlank;

const DISPLAY_CONTROL: usize = 0x0400_0000;
const SCANLINE: usize = 0x0400_0006;
const PALETTE: usize = 0x0500_0000;
const TILES: usize = 0x0600_0000;
const OAM: usize = 0x0700_0000;
const SRAM: usize = 0x0e00_0000;
const UNUSED_RAM: usize = 0x0203_f000;

fn poke<T>(address: usize, value: T) {
    // SAFETY: only called with hardware addresses, which no Rust value occupies.
    unsafe { (address as *mut T).write_volatile(value) }
}

fn peek<T>(address: usize) -> T {
    // SAFETY: as for `poke`; it is only used for integers.
    unsafe { (address as *const T).read_volatile() }
}

/// Takes four cycles a turn: one to subtract and three to branch.
#[inline(never)]
#[unsafe(link_section = ".iwram.spin")]
fn spin(turns: u32) {
    // SAFETY: changes only its own register and the flags.
    unsafe { asm!("2: subs {0}, #1", "bne 2b", inout(reg) turns => _) }
}

#[inline(never)]
fn use_stack() {
    black_box(&mut [1u8; 4000]);
}

fn show_sprites() {
    for entry in 0..128 {
        poke(OAM + entry * 8, 0x0200u16);
    }
    // Two of 16×32 that share lines 20 to 41, and an affine one of 8×8 among them.
    for (entry, attributes) in [0x8000_800a_u32, 0x8020_8014, 0x0040_011e]
        .iter()
        .enumerate()
    {
        poke(OAM + entry * 8, *attributes);
    }
    poke(DISPLAY_CONTROL, 0x1040u16);
}

#[agb::entry]
fn main(_gba: agb::Gba) -> ! {
    agb::println!("ready {}", black_box(7));
    stopwatch::report("unused ram", peek(UNUSED_RAM));
    stopwatch::time("nothing", || ());
    stopwatch::time("both", || {
        for &turns in black_box(&[1000, 2000][..]) {
            stopwatch::time("spin", || spin(turns));
        }
    });
    poke(PALETTE, 0x7c25u16);
    show_sprites();

    let vblank = VBlank::get();
    let mut input = ButtonController::new();
    loop {
        vblank.wait_for_vblank();
        input.update();
        if input.is_pressed(Button::A) {
            spin(10_000);
        }
        if input.is_just_pressed(Button::B) {
            spin(150_000);
        }
        if input.is_just_pressed(Button::Up) {
            while peek::<u16>(SCANLINE) != 80 {}
            poke(PALETTE, 0x03e0u16);
        }
        if input.is_just_pressed(Button::Down) {
            poke(TILES, 1u8);
        }
        if input.is_just_pressed(Button::Left) {
            poke(SRAM + 1, peek::<u8>(SRAM).wrapping_add(1));
        }
        if input.is_just_pressed(Button::Right) {
            use_stack();
        }
        if input.is_just_pressed(Button::L) {
            black_box(peek::<u32>(0x1000_0000));
        }
        assert!(!input.is_pressed(Button::R), "R was pressed");
        if input.is_pressed(Button::Start) {
            stopwatch::finish();
        }
    }
}
