//! Doing the engine's part of vblank in time, however long agb's `commit` takes.
//!
//! The engine must write after agb, which hides every object that is not its own. But `commit` ends
//! by collecting dropped tiles, and after a text box closes that outlasts vblank. So if it has not
//! returned by a certain scanline, an interrupt does the engine's part in the middle of it.
//!
//! ```text
//!            160       172   176                   0
//! usually     | agb | engine …                     |
//! otherwise   | agb | collecting | engine … | collecting …
//! ```

use super::hardware::BLEND_WEIGHTS;
use crate::kernel::SCANLINE;
use agb::display::GraphicsFrame;
use agb::interrupt::{Interrupt, add_interrupt_handler, interruptable};

const STATUS: *mut u16 = 0x0400_0004 as *mut u16;
/// Weights that agb never writes. Once they are gone, it has done its objects and its layers.
const UNWRITTEN: u16 = 0x1F1F;
/// The bit of the status register that asks for an interrupt at a scanline.
const ALARM: u16 = 1 << 5;

const FIRST_LOOK: u16 = 172;
/// Long enough for what agb writes after the weights: its windows and its palettes.
const LINES_BETWEEN_LOOKS: u16 = 4;
const LAST_LOOK: u16 = 220;

/// It lives on the stack of [`commit_then`].
struct Job<'a> {
    work: Option<&'a mut dyn FnMut()>,
    /// Whether agb had written the weights at the last look.
    is_written: bool,
    /// What they were before.
    weights: u16,
}

static mut JOB: *mut Job = core::ptr::null_mut();

/// Starts the handler, for good.
pub(super) fn install() {
    // SAFETY: neither the handler nor any job allocates.
    core::mem::forget(unsafe { add_interrupt_handler(Interrupt::VCounter, |_| look()) });
}

/// Calls `wait`, commits `frame`, and runs `work` once agb has written the hardware.
/// `work` may run in an interrupt, so it must not allocate or call agb.
#[inline(always)]
pub(super) fn commit_then(frame: GraphicsFrame<'_>, wait: impl FnOnce(), mut work: impl FnMut()) {
    let mut job = Job {
        work: Some(&mut work),
        is_written: false,
        weights: 0,
    };
    let job = &raw mut job;
    // SAFETY: only the handlers use the job between the two writes, and it outlives the second.
    // The empty blocks keep the compiler from moving other uses of its memory in between.
    let is_done = unsafe {
        core::arch::asm!("", options(nostack, preserves_flags));
        (&raw mut JOB).write_volatile(job.cast());
        wait();
        frame.commit();
        (&raw mut JOB).write_volatile(core::ptr::null_mut());
        core::arch::asm!("", options(nostack, preserves_flags));
        clear_alarm();
        (*job).work.is_none()
    };
    if !is_done {
        work();
    }
}

/// Called as vblank starts.
#[inline(always)]
pub(super) fn start() {
    // SAFETY: a job is there only while `commit_then` leaves it to the handlers. These are the
    // display's registers, and in vblank the weights draw nothing.
    unsafe {
        if let Some(job) = (&raw const JOB).read_volatile().as_mut() {
            job.weights = BLEND_WEIGHTS.read_volatile();
            BLEND_WEIGHTS.write_volatile(UNWRITTEN);
            set_alarm(FIRST_LOOK);
        }
    }
}

fn look() {
    // SAFETY: as in `start`. The job is withdrawn before its work lets other interrupts in.
    unsafe {
        let Some(job) = (&raw const JOB).read_volatile().as_mut() else {
            return;
        };
        let line = SCANLINE.read_volatile();
        let is_written = BLEND_WEIGHTS.read_volatile() != UNWRITTEN;
        if core::mem::replace(&mut job.is_written, is_written) {
            clear_alarm();
            (&raw mut JOB).write_volatile(core::ptr::null_mut());
            if let Some(work) = job.work.take() {
                // The mixer's interrupt cannot wait for as long as a whole view takes.
                interruptable(work);
            }
        } else if (160..=LAST_LOOK).contains(&line) {
            set_alarm(line + LINES_BETWEEN_LOOKS);
        } else {
            // The commit just missed this vblank, and is waiting for the next.
            clear_alarm();
            job.is_written = false;
            if !is_written {
                BLEND_WEIGHTS.write_volatile(job.weights);
            }
        }
    }
}

#[inline(always)]
fn set_alarm(line: u16) {
    // SAFETY: the display's status register.
    unsafe { STATUS.write_volatile(STATUS.read_volatile() & 0xFF | line << 8 | ALARM) };
}

#[inline(always)]
fn clear_alarm() {
    // SAFETY: the display's status register.
    unsafe { STATUS.write_volatile(STATUS.read_volatile() & !ALARM) };
}
