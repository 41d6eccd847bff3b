//! Catches the stack as it runs into agb's heap in IWRAM, where the mixer keeps its buffers.
//!
//! ```text
//! | code and tables | heap ─▶ | canary |      free      ◀─ stack |
//! ```
//!
//! Only a debug build turns it on, and other builds have none of its code.

use agb::InternalAllocator;
use alloc::boxed::Box;

const PATTERN: u32 = 0xD1AE_781C;
/// Long enough that a stack frame with unwritten parts is unlikely to step over it.
type Canary = [u32; 16];

struct Guard {
    canary: Option<Box<Canary, InternalAllocator>>,
    had_sound: bool,
}

static mut CHECK: Option<fn()> = None;
static mut GUARD: Guard = Guard {
    canary: None,
    had_sound: false,
};

/// Has every commit from now on check the stack, and panic if it has overflowed.
pub fn watch_stack() {
    // SAFETY: no interrupt uses it.
    unsafe { CHECK = Some(check) };
}

#[inline(always)]
pub(super) fn check_if_watched() {
    // SAFETY: as above.
    if let Some(check) = unsafe { CHECK } {
        check();
    }
}

fn check() {
    let guard = &raw mut GUARD;
    // SAFETY: only this function uses it, and DMA 1's control can always be read.
    let (guard, control) = unsafe { (&mut *guard, (0x0400_00C6 as *const u16).read_volatile()) };
    let has_sound = control >> 15 == 1;
    let address = |canary: &Canary| canary.as_ptr().addr();
    let is_whole = guard.canary.as_deref().is_none_or(|canary| {
        // SAFETY: it is a reference. The compiler does not know that the stack may have written there.
        address(canary) + size_of::<Canary>() < (&raw const has_sound).addr()
            && unsafe { (&raw const *canary).read_volatile() } == [PATTERN; _]
    });
    assert!(
        is_whole,
        "the stack has run out of IWRAM: box large values, or lower `sprites` or the mixer's rate"
    );
    // A new mixer's buffers may lie above the canary.
    if guard.canary.is_none() || has_sound && !guard.had_sound {
        let new = Box::new_in([PATTERN; _], InternalAllocator);
        if guard
            .canary
            .as_deref()
            .is_none_or(|old| address(old) < address(&new))
        {
            guard.canary = Some(new);
        }
    }
    guard.had_sound = has_sound;
}
