//! What happens in every vblank, even one that the game misses: counting it, setting the
//! [`deadline`], and restarting the DMA that changes the backdrop on each scanline to make the sky.

use super::deadline;
use super::hardware::PALETTES;
use crate::kernel::copy_words;
use crate::map::format::SKY_LEN;
use agb::interrupt::{Interrupt, VBlank, add_interrupt_handler};

const DMA0: *mut u32 = 0x0400_00B0 as *mut u32;
/// One halfword to a fixed address, after every visible line.
const EACH_HBLANK: u32 = 1 << 31 | 2 << 28 | 1 << 25 | 2 << 21 | 1;

static mut COUNT: u32 = 0;
static mut IS_INSTALLED: bool = false;
static mut SKY_IS_ON: bool = false;
/// The DMA reads one colour past the last line.
static mut SKY: [u32; SKY_LEN / 2 + 1] = [0; _];

/// Starts the handlers, for good, unless that has been done.
pub(super) fn install() {
    // SAFETY: no interrupt uses it.
    if unsafe { (&raw mut IS_INSTALLED).replace(true) } {
        return;
    }
    deadline::install();
    // SAFETY: the handler does not allocate. Only it writes COUNT, and it cannot interrupt itself.
    core::mem::forget(unsafe {
        add_interrupt_handler(Interrupt::VBlank, |_| {
            (&raw mut COUNT).write_volatile(count().wrapping_add(1));
            if (&raw const SKY_IS_ON).read_volatile() {
                restart_sky();
            }
            deadline::start();
        })
    });
}

/// Vblanks since [`install`].
pub(super) fn count() -> u32 {
    // SAFETY: an aligned word is read in one instruction.
    unsafe { (&raw const COUNT).read_volatile() }
}

/// Sleeps until the next vblank starts.
pub(super) fn wait() {
    let before = count();
    // A fresh one has missed nothing, so it always waits.
    let vblank = VBlank::get();
    if count() == before {
        vblank.wait_for_vblank();
    }
}

/// Before agb's `commit`: waits for vblank if agb would not, because more than `on_time_until` have
/// passed. Returns that number for the next time.
#[inline(always)]
pub(super) fn wait_if_after(on_time_until: u32) -> u32 {
    let mut now = count();
    if now.wrapping_sub(on_time_until) as i32 > 0 {
        wait();
        now = count();
    }
    now.wrapping_add(1)
}

/// Changes the sky, or with `None` leaves the backdrop alone. Call it early in vblank.
pub(super) fn set_sky(lines: Option<&[u32; SKY_LEN / 2]>) {
    // SAFETY: in vblank the handler has run and the DMA is idle, so nothing else uses these. DMA 0
    // is stopped only if it was ours.
    unsafe {
        let was_on = (&raw mut SKY_IS_ON).replace(lines.is_some());
        if let Some(lines) = lines {
            copy_words(
                lines,
                core::slice::from_raw_parts_mut((&raw mut SKY).cast(), lines.len()),
            );
            restart_sky();
        } else if was_on {
            DMA0.add(2).write_volatile(0);
        }
    }
}

fn restart_sky() {
    let lines = (&raw const SKY).cast::<u16>();
    // SAFETY: the game has not reserved DMA 0, and the table outlasts the frame's 160 transfers.
    unsafe {
        DMA0.add(2).write_volatile(0);
        PALETTES.cast::<u16>().write_volatile(lines.read_volatile());
        DMA0.write_volatile(lines.add(1).expose_provenance() as u32);
        DMA0.add(1).write_volatile(PALETTES.addr() as u32);
        DMA0.add(2).write_volatile(EACH_HBLANK);
    }
}
