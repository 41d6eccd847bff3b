//! The console's `place` and `emit`, which call `sprites.s`.
#![allow(unsafe_code, reason = "calls into assembly")]

use super::lists::{Camera, Changed};
use super::lists::{Entries, Tally};
use crate::space::ViewPos;
use crate::sprites::sprite::{Sprite, flag};
use core::mem::offset_of;

/// A flag as it stands in the word that starts with a sprite's number.
const fn in_word(flag: u8) -> usize {
    (flag as usize) << (8 * (Sprite::FLAGS_OFFSET - offset_of!(Sprite, number)))
}

assembly!(
    "sprites.s",
    DIMETRIC_STALE = in_word(flag::STALE),
    DIMETRIC_MASKED = in_word(flag::MASKED),
    DIMETRIC_INVISIBLE = in_word(flag::INVISIBLE),
    DIMETRIC_ABSENT = in_word(flag::ABSENT),
    DIMETRIC_CUT = in_word(flag::CUT),
    SPRITE_SIZE = offset_of!(Sprite, size),
    SPRITE_NUMBER = offset_of!(Sprite, number),
    SPRITE_PLACED = offset_of!(Sprite, placed),
    SPRITE_SHAPE = offset_of!(Sprite, shape),
    PLACE_PROJECTION = offset_of!(PlaceJob, projection),
    PLACE_CHANGED = offset_of!(PlaceJob, changed),
    CHANGED_NUMBERS = offset_of!(Changed, numbers),
);

// What the routines load from the start of a struct with one instruction, or take from a word.
const _: () = {
    assert!(
        words_at!(Sprite: position.x, position.y, position.z, size, number, placed, shape, tiles)
            == 0
    );
    assert!(offset_of!(Sprite, corner_y) == 14 && offset_of!(Sprite, corner_x) == 15);
    assert!(offset_of!(Sprite, first_depth) == 18 && size_of::<Sprite>() == 32);
    assert!(words_at!(PlaceJob: sprites, keys, count, projection) == 0);
    assert!(offset_of!(PlaceJob, corner) == 20 && offset_of!(PlaceJob, top) == 28);
    assert!(words_at!(EmitJob: sprites, first_key, keys_end, entries, camera, bands) == 0);
    assert!(words_at!(Tally: count, heights, bands) == 0 && offset_of!(Changed, count) == 0);
};

#[repr(C)]
struct PlaceJob<'a> {
    sprites: *mut Sprite,
    keys: *mut u32,
    count: usize,
    projection: [i32; 2],
    corner: [i32; 2],
    top: i32,
    changed: &'a mut Changed,
}

#[repr(C)]
struct EmitJob {
    sprites: *const Sprite,
    first_key: usize,
    keys_end: usize,
    entries: *mut [u32; 2],
    camera: u32,
    bands: *mut u32,
}

unsafe extern "C" {
    fn dimetric_place(job: *const u8);
    /// Returns the address past the last entry.
    fn dimetric_emit(job: *const u8) -> usize;
}

/// See the twin in `place.rs`.
#[inline(always)]
pub(crate) fn place(
    sprites: &mut [Sprite],
    keys: &mut [u32],
    camera: &Camera,
    changed: &mut Changed,
) {
    changed.count = 0;
    if keys.is_empty() {
        return;
    }
    let job = PlaceJob {
        sprites: sprites.as_mut_ptr(),
        count: keys.len(),
        keys: keys.as_mut_ptr(),
        projection: camera.projection.coefficients(),
        corner: [camera.corner.x, camera.corner.y],
        top: camera.top,
        changed,
    };
    // SAFETY: the compositor keeps at most 256 keys, each with the number of a different sprite
    // in its low byte, and each such sprite holds its own number. So `changed` has room.
    unsafe { dimetric_place((&raw const job).cast()) };
}

/// See the twin in `objects.rs`.
#[inline(always)]
pub(crate) fn emit(
    sprites: &[Sprite],
    keys: &[u32],
    camera: ViewPos,
    entries: &mut Entries,
    tally: &mut Tally,
) {
    if keys.is_empty() {
        return;
    }
    let (first, start) = (keys.as_ptr().expose_provenance(), entries.as_mut_ptr());
    let tally = &raw mut *tally;
    let job = EmitJob {
        sprites: sprites.as_ptr(),
        first_key: first,
        keys_end: first + size_of_val(keys),
        entries: start,
        // The extra 256 keeps a top row above the screen from borrowing from x.
        camera: (camera.x << 16).wrapping_add(camera.y - 256) as u32,
        bands: tally.cast::<u32>().wrapping_add(2),
    };
    // SAFETY: the keys are as for `place`, and the caller leaves no more sprites present than there
    // are entries. The routine writes the tally's bands and, just before them, its heights.
    unsafe { (*tally).count = (dimetric_emit((&raw const job).cast()) - start.addr()) / 8 };
}
