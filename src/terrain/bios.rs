//! The BIOS's LZ77 call, which agb does not wrap.
#![expect(unsafe_code, reason = "calls the BIOS")]

use super::lz77::Stream;

/// Unpacks `stream` to the start of `out` with SWI 0x11. Returns false, with nothing written, if
/// `out` is too short or the BIOS cannot take the stream: it must be aligned to 4 and not empty.
pub(super) fn unpack_lz77(stream: Stream<'_>, out: &mut [u8]) -> bool {
    let source = stream.bytes().as_ptr();
    if !source.addr().is_multiple_of(4) || stream.size() == 0 || out.len() < stream.size() {
        return false;
    }
    lz77_to_work_ram(Checked { source, out });
    true
}

/// An aligned [`Stream`]'s first byte, and room for all that it unpacks to.
struct Checked<'a> {
    source: *const u8,
    out: &'a mut [u8],
}

// The call's number is encoded differently in ARM code, so the instruction set is fixed.
#[instruction_set(arm::t32)]
#[inline(never)]
fn lz77_to_work_ram(call: Checked<'_>) {
    // SAFETY: a `Stream` has been checked to read only its own bytes and earlier output, and to
    // write exactly its size, which `out` holds. The BIOS changes only the C ABI's scratch registers.
    unsafe {
        core::arch::asm!(
            "swi 0x11",
            in("r0") call.source,
            in("r1") call.out.as_mut_ptr(),
            clobber_abi("C"),
        );
    }
}
