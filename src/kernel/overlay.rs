//! Code that borrows IWRAM only while it runs.
//!
//! The stack is in IWRAM, and must have room for the engine's deepest call. Where it is shallow, as
//! it is in vblank, that room is idle, so a routine can be copied there and run at full speed.

use super::copy::transfer;
use core::mem::MaybeUninit;

/// Room on the stack for `WORDS` of ARM code.
pub(crate) struct Overlay<const WORDS: usize>(MaybeUninit<[u32; WORDS]>);

#[expect(unsafe_code, reason = "runs code that it has copied")]
impl<const WORDS: usize> Overlay<WORDS> {
    pub const EMPTY: Self = Self(MaybeUninit::uninit());

    /// Copies a routine in, for about five cycles a word.
    #[inline(always)]
    pub fn load(&mut self, code: &[u32; WORDS]) {
        // SAFETY: both have `WORDS` aligned words.
        unsafe { transfer(code.as_ptr(), self.0.as_mut_ptr().cast(), WORDS, 0) };
    }

    /// # Safety
    ///
    /// What has been loaded is a C function in ARM code that works at any address, and `argument`
    /// is what it expects.
    #[inline(always)]
    pub unsafe fn call<T>(&self, argument: &mut T) {
        // SAFETY: by the contract. The console has no cache to flush, and any memory can be run.
        unsafe {
            let routine: unsafe extern "C" fn(&mut T) = core::mem::transmute(self.0.as_ptr());
            routine(argument);
        }
    }

    /// The same for one that takes two arguments, and has a result.
    ///
    /// # Safety
    ///
    /// As for [`Self::call`].
    #[inline(always)]
    pub unsafe fn call_with<A, B>(&self, first: &A, second: &mut B) -> i32 {
        // SAFETY: as above.
        unsafe {
            let routine: unsafe extern "C" fn(&A, &mut B) -> i32 =
                core::mem::transmute(self.0.as_ptr());
            routine(first, second)
        }
    }
}
