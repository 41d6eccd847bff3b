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

use super::hardware::{BLEND_WEIGHTS, SCANLINE};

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

/// It lives on the stack of `commit_then!`.
pub(super) struct Job<'a> {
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
///
/// It is a macro because passing agb's frame on to a function, even an inlined one, copies it.
macro_rules! commit_then {
    ($frame:expr, $wait:expr, $work:expr) => {{
        let (wait, mut work) = ($wait, $work);
        let mut job = $crate::gba::deadline::Job::new(&mut work);
        // SAFETY: the job is taken back below, and not touched until then.
        let job = unsafe { job.hand_over() };
        $crate::gba::deadline::call(wait);
        $frame.commit();
        // SAFETY: it is the one that was handed over.
        if !unsafe { $crate::gba::deadline::take_back(job) } {
            work();
        }
    }};
}
pub(super) use commit_then;

impl<'a> Job<'a> {
    #[inline(always)]
    pub fn new(work: &'a mut dyn FnMut()) -> Self {
        Self {
            work: Some(work),
            is_written: false,
            weights: 0,
        }
    }

    /// # Safety
    ///
    /// The caller leaves it alone until [`take_back`], which it calls before the job is dropped.
    #[inline(always)]
    pub unsafe fn hand_over(&mut self) -> *mut Self {
        let job = &raw mut *self;
        // SAFETY: by the contract. The empty block keeps the compiler from moving uses of its memory past it.
        unsafe {
            core::arch::asm!("", options(nostack, preserves_flags));
            (&raw mut JOB).write_volatile(job.cast());
        }
        job
    }
}

#[inline(always)]
pub(super) fn call(wait: impl FnOnce()) {
    wait();
}

/// Returns whether the job's work has been done.
///
/// # Safety
///
/// `job` is from [`Job::hand_over`].
#[inline(always)]
pub(super) unsafe fn take_back(job: *mut Job) -> bool {
    // SAFETY: after the write no handler can reach it, and the empty block keeps the read after that.
    unsafe {
        (&raw mut JOB).write_volatile(core::ptr::null_mut());
        core::arch::asm!("", options(nostack, preserves_flags));
        clear_alarm();
        (*job).work.is_none()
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
