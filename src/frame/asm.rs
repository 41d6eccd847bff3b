//! The console's `place` and `emit`, which call `sprites.s`.
#![allow(unsafe_code, reason = "calls into assembly")]

use super::lists::{Bands, Entries};
use super::lists::{Camera, Changed};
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
    PLACE_CHANGED = offset_of!(PlaceJob, changed),
    CHANGED_LIST = offset_of!(Changed, list),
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
    assert!(offset_of!(Changed, count) == 0 && offset_of!(Bands, sizes) == 128);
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
    if keys.is_empty() {
        changed.count = 0;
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
    bands: Option<&mut Bands>,
) -> usize {
    if keys.is_empty() {
        return 0;
    }
    let (first, start) = (keys.as_ptr().expose_provenance(), entries.as_mut_ptr());
    let mut unwanted = core::mem::MaybeUninit::<Bands>::uninit();
    let job = EmitJob {
        sprites: sprites.as_ptr(),
        first_key: first,
        keys_end: first + size_of_val(keys),
        entries: start,
        // The extra 256 keeps a top row above the screen from borrowing from x.
        camera: (camera.x << 16).wrapping_add(camera.y - 256) as u32,
        bands: bands.map_or(unwanted.as_mut_ptr(), |bands| bands).cast(),
    };
    // SAFETY: the keys are as for `place`, and the caller leaves no more sprites present than there
    // are entries. The routine only adds to the bands.
    unsafe { (dimetric_emit((&raw const job).cast()) - start.addr()) / 8 }
}
