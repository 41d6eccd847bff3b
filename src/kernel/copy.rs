//! Copies that are safe for video memory, which ignores or doubles byte writes.
//!
//! The console uses DMA 3. Keep each under about 2 KB: interrupts wait until it ends.

use bytemuck::Pod;

/// Copies as much of `source` as fits in `target`. `T` is made of words.
#[inline(always)]
pub(crate) fn copy_words<T: Pod>(source: &[T], target: &mut [T]) {
    const { assert!(align_of::<T>() == 4) };
    let count = if source.len() < target.len() {
        source.len()
    } else {
        target.len()
    };
    #[cfg(gba)]
    // SAFETY: both slices have `count` aligned elements, and any bits are a valid `T`.
    #[expect(unsafe_code)]
    unsafe {
        transfer(
            source.as_ptr().cast(),
            target.as_mut_ptr().cast(),
            count * (size_of::<T>() / 4),
            0,
        );
    }
    #[cfg(not(gba))]
    target[..count].copy_from_slice(&source[..count]);
}

/// Fills `target` with zeros. `T` is made of words.
#[inline(always)]
pub(crate) fn clear_words<T: Pod>(target: &mut [T]) {
    const { assert!(align_of::<T>() == 4) };
    #[cfg(gba)]
    {
        const FIXED_SOURCE: u32 = 2 << 23;
        // On the stack, because DMA cannot hold a source address in ROM still.
        let mut zero = 0_u32;
        // SAFETY: the source is one word that is read again and again, the target has that many
        // aligned words, and any bits are a valid `T`. The volatile write keeps it out of ROM.
        #[expect(unsafe_code)]
        unsafe {
            (&raw mut zero).write_volatile(0);
            transfer(
                &raw const zero,
                target.as_mut_ptr().cast(),
                target.len() * (size_of::<T>() / 4),
                FIXED_SOURCE,
            );
        }
    }
    #[cfg(not(gba))]
    target.fill(T::zeroed());
}

/// # Safety
///
/// `source` and `target` are valid for the transfer, which is of fewer than 65,536 words.
#[cfg(gba)]
#[expect(unsafe_code)]
#[inline(always)]
pub(super) unsafe fn transfer(source: *const u32, target: *mut u32, words: usize, mode: u32) {
    const START_IN_WORDS: u32 = 1 << 31 | 1 << 26;
    // A count of zero would mean 65,536.
    if words == 0 {
        return;
    }
    // SAFETY: these are DMA 3's registers, which nothing may use between the three stores. agb uses
    // them for saves and in the mixer's `frame`, but in none of its interrupts; a game must not
    // call either from one. The engine's own interrupt breaks only into agb's `commit`, which does
    // not use them. The block also tells the compiler that memory is read and written. The CPU
    // stops two cycles after the last store; the load spends them.
    unsafe {
        core::arch::asm!(
            "str {source}, [{dma}]",
            "str {target}, [{dma}, #4]",
            "str {control}, [{dma}, #8]",
            "ldr {control}, [{dma}, #8]",
            dma = in(reg) 0x0400_00D4,
            source = in(reg) source,
            target = in(reg) target,
            control = inout(reg) START_IN_WORDS | mode | words as u32 & 0xFFFF => _,
            options(nostack, preserves_flags),
        );
    }
}
