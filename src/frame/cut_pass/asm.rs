//! The console's stage 1 and its loop over the queue, which call `pass.s`.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::queue::{Queue, SPARE_TILES, Stop};
use super::update::{Tools, floor_under};
use super::waiting::{FURTHEST_LAG, Rest};
use super::{Changes, CutPass};
use crate::frame::allocator::SpriteAllocator;
use crate::frame::lists::{Changed, Due};
use crate::frame::pace::{Clock, FEWEST_CUTS, LINES};
use crate::frame::tile_pool::{LATE_WORDS, LateUploads, SharedPictures};
use crate::kernel::Overlay;
use crate::map::View;
use crate::map::grid::{Grid, Trace};
use crate::occlusion::{Coverage, Stencil, Workshop};
use crate::sheet::format::Step;
use crate::sprites::sprite::{
    Appearance, Importance, Lack, MOST_WAITS, Shown, Sprite, flag, spare,
};
use crate::terrain::Terrain;
use core::mem::{MaybeUninit, offset_of};

assembly!(
    "pass.s",
    PASS_STALE = flag::STALE,
    PASS_MASKED = flag::MASKED,
    PASS_ABSENT = flag::ABSENT,
    PASS_LYING = flag::LYING | flag::BOX,
    PASS_BEHIND_ALL = crate::occlusion::LYING,
    PASS_PUT_OFF_BYTES = PUT_OFF_WORDS * 4,
    JOB_WORKSHOP = words_at!(Job: workshop, fill),
    PASS_CUT = flag::CUT,
    PASS_UNUSUAL = flag::BOX | flag::LARGE,
    PASS_URGENCY = spare::URGENCY,
    PASS_HURRIED = spare::HURRIED,
    PASS_HURRIED_URGENCY = Sprite::HURRIED_URGENCY,
    PASS_IMPORTANT = Importance::High as u8,
    PASS_LARGE = flag::LARGE,
    PASS_MOST_WAITS = MOST_WAITS * spare::A_WAIT,
    PASS_A_WAIT = spare::A_WAIT,
    PASS_FURTHEST_LAG = FURTHEST_LAG,
    PASS_TAKEN = Due::TAKEN,
    PASS_SCATTER = SharedPictures::SCATTER,
    PASS_FIND_MASK = offset_of!(Grid, find_mask),
    PASS_FEWEST_CUTS = FEWEST_CUTS,
    PASS_LINES = LINES,
    PASS_LATE_WORDS = LATE_WORDS,
    PASS_CUTS = offset_of!(Queue, cuts),
    PASS_TOP_FOR_TILES = offset_of!(Queue, top_for_tiles),
    PASS_TOP_FOR_EARLY = offset_of!(Queue, top_for_early),
    PASS_KEEPS_COPIES = offset_of!(Queue, keeps_copies),
    PASS_SPARE_TILES = SPARE_TILES,
    PASS_SIZE = offset_of!(Sprite, size),
    PASS_CORNER_Y = offset_of!(Sprite, corner_y),
    PASS_FLAGS = Sprite::FLAGS_OFFSET,
    PASS_PLACED = offset_of!(Sprite, placed),
    PASS_SHAPE = offset_of!(Sprite, shape),
    PASS_TILES = offset_of!(Sprite, tiles),
    PASS_RANK = offset_of!(Sprite, rank),
    PASS_PALETTE = offset_of!(Appearance, palette),
    PASS_SHOWN = offset_of!(Appearance, shown),
    PASS_STEP = words_at!(Appearance: step, spot, radius),
    PASS_OPAQUE = offset_of!(Step, opaque),
    PASS_TIMING = offset_of!(Step, ticks),
    PASS_BANKS = offset_of!(SpriteAllocator, banks),
    JOB_GRID = words_at!(Job: grid, stencil, trace),
    JOB_STENCIL = offset_of!(Job, stencil),
    JOB_SHARED = offset_of!(Job, shared),
    JOB_BANKS = offset_of!(Job, banks),
    JOB_FOLLOWED = offset_of!(MasksJob, followed),
    JOB_HELD = offset_of!(MasksJob, held),
    JOB_TERRAIN = words_at!(Job: terrain, floor_under),
    JOB_TAKE = offset_of!(Job, take),
    JOB_MEMORY = offset_of!(Job, memory),
    JOB_LATE = offset_of!(Job, late),
    JOB_RECUT = offset_of!(Job, recut),
);

// What the routine loads with one instruction, or from the start of a struct, or takes from a word.
const _: () = {
    assert!(words_at!(Job: sprites, appearances, urgencies, clock) == 0);
    assert!(words_at!(MasksJob: sprites, appearances) == 0 && words_at!(Changed: count, list) == 0);
    assert!(words_at!(MasksJob: shared, banks, grid) == words_at!(Job: shared, banks, grid));
    assert!(words_at!(RestJob: sprites, appearances, list, end, highest_low) == 0);
    assert!(words_at!(Rest: place, count, longest, has_turned) == 0);
    assert!(offset_of!(Due, urgency) == 1 && size_of::<Due>() == 2);
    assert!(words_at!(Appearance: palette, step) == 8 && offset_of!(Step, flipped) == 14);
    assert!(words_at!(Queue: first, end, urgency, top_for_order, deadline) == 0);
    assert!(words_at!(LateUploads: used, words) == 0 && offset_of!(SpriteAllocator, free) == 0);
    assert!(words_at!(Shown: placed, outline) == 0);
    assert!(size_of::<Appearance>() == 32 && offset_of!(Appearance, sheet) == 0);
    assert!(offset_of!(Appearance, silhouette) == offset_of!(Appearance, radius) + 1);
    assert!(offset_of!(Step, pixels) == 0 && spare::A_WAIT == 2 * spare::HURRIED);
    // SAFETY: a slice is two words. If its length were not the second, this would not compile.
    let length = unsafe {
        core::mem::transmute::<&[u32], [MaybeUninit<usize>; 2]>(&[0; 3])[1].assume_init()
    };
    assert!(length == 3);
};

#[repr(C)]
struct MasksJob<'a> {
    sprites: *mut Sprite,
    appearances: *mut Appearance,
    followed: *const Sprite,
    /// Ten bits for each [`Lack`], which count the sprites that stay shed for it.
    held: u32,
    shared: &'a SharedPictures,
    banks: *const (),
    grid: &'a Grid,
}

#[repr(C)]
struct RestJob<'a> {
    sprites: *mut Sprite,
    appearances: *mut Appearance,
    list: &'a [Due; 256],
    end: usize,
    highest_low: i32,
}

#[repr(C)]
struct Job<'a> {
    sprites: *mut Sprite,
    appearances: *mut Appearance,
    /// The first in the list of changed sprites.
    urgencies: *mut u8,
    clock: *const u16,
    shared: &'a SharedPictures,
    /// Within the allocator, all of which it may change.
    banks: *mut (),
    grid: &'a Grid,
    stencil: &'a mut Stencil,
    trace: Trace,
    terrain: &'a Terrain<'static>,
    floor_under: extern "C" fn(&Sprite, &mut Appearance, &Terrain) -> i32,
    take: extern "C" fn(&mut SpriteAllocator, u32) -> i32,
    memory: *mut u32,
    late: &'a mut LateUploads,
    recut: u32,
    workshop: Option<&'a mut Workshop>,
    fill: unsafe extern "C" fn(&mut Workshop, &Appearance, *mut u32),
}

/// Gives a copy that has just been cut its silhouette, if it is to have one.
///
/// # Safety
///
/// `copy` is as large as the picture, and nothing else refers to it.
unsafe extern "C" fn fill(workshop: &mut Workshop, appearance: &Appearance, copy: *mut u32) {
    if let inks @ 1.. = appearance.silhouette
        && let Some(picture) = appearance.picture(true)
    {
        // SAFETY: by the contract.
        let copy = unsafe { core::slice::from_raw_parts_mut(copy, picture.len()) };
        workshop.fill(picture, appearance.step.size[0].into(), inks, false, copy);
    }
}

const PUT_OFF_WORDS: usize = 76;

unsafe extern "C" {
    /// Takes a job and a [`Rest`]. Returns the number of a sprite that cannot wait, or −1.
    safe static dimetric_put_off: [u32; PUT_OFF_WORDS];
    fn dimetric_find_masks(job: *mut (), changed: &mut Changed, highest_low: i32) -> u32;
    /// Returns why it has stopped, above eight bits of the sprite's number.
    fn dimetric_cut_queue(job: *mut (), queue: *mut ()) -> usize;
}

/// See the twin. The list is not empty.
#[inline(always)]
pub(crate) fn find_masks(changes: Changes) -> u32 {
    let sprites = changes.sprites.as_mut_ptr();
    let mut job = MasksJob {
        sprites,
        appearances: changes.appearances.as_mut_ptr(),
        followed: sprites.wrapping_add(changes.followed.unwrap_or(usize::MAX)),
        held: 0,
        shared: changes.shared,
        banks: changes.allocator.banks.as_ptr().cast(),
        grid: &changes.view.grid,
    };
    // SAFETY: each number in the list is a sprite's, and there is at least one.
    let urgencies = unsafe {
        dimetric_find_masks(
            (&raw mut job).cast(),
            changes.changed,
            highest_low(changes.view),
        )
    };
    if job.held != 0 {
        for lack in Lack::ALL {
            changes
                .stats
                .count_shed(lack, (job.held >> (10 * lack as u32)) as u16 & 0x3FF);
        }
    }
    urgencies
}

/// The bits of the greatest height of a foot that scenery can hide.
#[inline(always)]
const fn highest_low(view: &View) -> i32 {
    (view.top << 8) - 129
}

/// See the twin.
#[inline(never)]
pub(super) fn put_off(pass: &mut CutPass, rest: &mut Rest) -> Option<usize> {
    let job = RestJob {
        sprites: pass.sprites.as_mut_ptr(),
        appearances: pass.appearances.as_mut_ptr(),
        list: &pass.changed.list,
        end: pass.changed.count,
        highest_low: highest_low(pass.view),
    };
    let mut routine = Overlay::EMPTY;
    routine.load(&dimetric_put_off);
    // SAFETY: those are the routine's arguments, and each number in the list is a sprite's.
    unsafe { routine.call_with(&job, rest) }.try_into().ok()
}

/// See the twins, `Queue::next` and `Work::update`.
#[inline(always)]
pub(super) fn cut_queue(pass: &mut CutPass, queue: &mut Queue, tools: &mut Tools) -> Stop {
    let (clock, queue) = (queue.clock, &raw mut *queue);
    let mut job = Job {
        sprites: pass.sprites.as_mut_ptr(),
        appearances: pass.appearances.as_mut_ptr(),
        urgencies: (&raw mut pass.changed.list).cast::<u8>().wrapping_add(1),
        clock: match clock {
            Clock::Beam => crate::kernel::SCANLINE,
            Clock::Cuts => queue.wrapping_byte_add(offset_of!(Queue, cuts)).cast(),
        },
        grid: &pass.view.grid,
        stencil: tools.stencil,
        trace: pass.view.grid.trace,
        shared: pass.shared,
        banks: (&raw mut *pass.allocator)
            .wrapping_byte_add(offset_of!(SpriteAllocator, banks))
            .cast(),
        terrain: pass.terrain,
        floor_under,
        take: SpriteAllocator::take,
        memory: pass.memory.as_mut_ptr(),
        late: pass.late,
        recut: 0,
        workshop: tools.workshop.as_deref_mut(),
        fill,
    };
    // SAFETY: each number in the list is a sprite's. Unless a sheet is large, its pictures are within it
    // and of the hardware's sizes, which is what the allocator's blocks are. The routine checks the room
    // for late uploads.
    let stop = unsafe { dimetric_cut_queue((&raw mut job).cast(), queue.cast()) };
    pass.stats.recut += job.recut as u16;
    let traced = match stop >> 8 {
        0 => return Stop::Empty,
        1 => return Stop::OutOfTime,
        2 => None,
        3 => Some(Coverage::Clear),
        _ => Some(Coverage::Partial),
    };
    Stop::At(stop & 255, traced)
}
