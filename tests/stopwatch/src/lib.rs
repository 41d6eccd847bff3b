//! Lets a test ROM time code and hand numbers to `dimetric-emulator`.
//!
//! The emulator watches writes to one static, so a measurement needs no timer, costs a few cycles,
//! and is harmless in any other emulator.
#![no_std]

use core::arch::asm;
use core::hint::black_box;

/// The words of the mailbox. `tools/emulator/src/mailbox.rs` reads them.
#[derive(Clone, Copy)]
enum Word {
    NameAddress,
    NameLength,
    Start,
    Stop,
    Value,
    Finish,
}

#[unsafe(no_mangle)]
#[unsafe(link_section = ".iwram.stopwatch")]
static mut STOPWATCH_MAILBOX: [u32; 6] = [0; 6];

/// Keeps work on its side of a post. On this CPU, `compiler_fence` would be a function call.
#[inline(always)]
fn barrier() {
    // SAFETY: it is empty.
    unsafe { asm!("", options(nostack, preserves_flags)) }
}

#[inline(always)]
fn post(word: Word, value: u32) {
    barrier();
    // SAFETY: `word` is within the mailbox, which no reference ever points to.
    unsafe { (&raw mut STOPWATCH_MAILBOX[word as usize]).write_volatile(value) };
    barrier();
}

#[inline(always)]
fn post_name(name: &str) {
    post(Word::NameAddress, name.as_ptr() as u32);
    post(Word::NameLength, name.len() as u32);
}

/// Runs `work` and records its cycles under `name`, for `Gba::spans`. Spans may nest.
///
/// Interrupts and DMA count, and time spent halted does not. Pass inputs through
/// [`core::hint::black_box`], or the compiler may do the work beforehand.
#[inline(always)]
pub fn time<T>(name: &str, work: impl FnOnce() -> T) -> T {
    post_name(name);
    post(Word::Start, 1);
    let result = work();
    black_box(&result);
    post(Word::Stop, 1);
    result
}

/// Records `value` under `name`, for `Gba::values`.
#[inline(always)]
pub fn report(name: &str, value: u32) {
    post_name(name);
    post(Word::Value, value);
}

/// Stands for work that takes so long.
pub fn spend_scanlines(lines: u32) {
    // SAFETY: the scanline counter can always be read.
    let line = || unsafe { (0x0400_0006 as *const u16).read_volatile() };
    for _ in 0..lines {
        let now = line();
        while line() == now {}
    }
}

/// Ends `Gba::run_to_finish`, and sleeps for ever.
pub fn finish() -> ! {
    post(Word::Finish, 1);
    loop {
        agb::halt();
    }
}
