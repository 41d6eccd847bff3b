//! The console's loop over the queue, which calls `queue.s`.
#![expect(unsafe_code, reason = "calls into assembly")]

use super::queue::{Queue, Stop};
use super::update::floor_under;
use super::{CutPass, share};
use crate::frame::allocator::SpriteAllocator;
use crate::frame::pace::{Clock, FEWEST_CUTS, LINES};
use crate::frame::tile_pool::{LATE_WORDS, LateUploads, SharedPictures};
use crate::map::grid::{Grid, Trace};
use crate::occlusion::{Coverage, Stencil};
use crate::sheet::format::Step;
use crate::sprites::sprite::{Appearance, Shown, Sprite, flag, spare};
use crate::terrain::Terrain;
use core::mem::{MaybeUninit, offset_of};

assembly!(
    "queue.s",
    QUEUE_STALE = flag::STALE,
    QUEUE_MASKED = flag::MASKED,
    QUEUE_ABSENT = flag::ABSENT,
    QUEUE_LYING = flag::LYING,
    QUEUE_CUT = flag::CUT,
    QUEUE_UNUSUAL = flag::BOX | flag::LARGE,
    QUEUE_URGENCY = spare::URGENCY,
    QUEUE_HURRIED = Sprite::HURRIED_URGENCY,
    QUEUE_FEWEST_CUTS = FEWEST_CUTS,
    QUEUE_LINES = LINES,
    QUEUE_LATE_WORDS = LATE_WORDS,
    QUEUE_DEADLINE = offset_of!(Queue, deadline),
    QUEUE_CUTS = offset_of!(Queue, cuts),
    QUEUE_TOP_FOR_TILES = offset_of!(Queue, top_for_tiles),
    QUEUE_SPARE = offset_of!(Queue, spare),
    QUEUE_SIZE = offset_of!(Sprite, size),
    QUEUE_CORNER_Y = offset_of!(Sprite, corner_y),
    QUEUE_FLAGS = Sprite::FLAGS_OFFSET,
    QUEUE_PLACED = offset_of!(Sprite, placed),
    QUEUE_SHAPE = offset_of!(Sprite, shape),
    QUEUE_TILES = offset_of!(Sprite, tiles),
    QUEUE_RANK = offset_of!(Sprite, rank),
    QUEUE_PALETTE = offset_of!(Appearance, palette),
    QUEUE_SHOWN = offset_of!(Appearance, shown),
    QUEUE_STEP = words_at!(Appearance: step, spot, radius),
    QUEUE_OPAQUE = offset_of!(Step, opaque),
    QUEUE_TIMING = offset_of!(Step, ticks),
    QUEUE_BANKS = offset_of!(SpriteAllocator, banks),
    JOB_GRID = words_at!(Job: grid, stencil, trace),
    JOB_STENCIL = offset_of!(Job, stencil),
    JOB_SHARED = words_at!(Job: shared, allocator, share),
    JOB_ALLOCATOR = offset_of!(Job, allocator),
    JOB_TERRAIN = words_at!(Job: terrain, floor_under),
    JOB_TAKE = offset_of!(Job, take),
    JOB_MEMORY = offset_of!(Job, memory),
    JOB_LATE = offset_of!(Job, late),
    JOB_RECUT = offset_of!(Job, recut),
);

// What the routine loads with one instruction, or from the start of a struct, or takes from a word.
const _: () = {
    assert!(words_at!(Job: sprites, appearances, numbers, clock) == 0);
    assert!(words_at!(Queue: first, end, urgency, top_for_order) == 0);
    assert!(words_at!(LateUploads: used, words) == 0 && offset_of!(SpriteAllocator, free) == 0);
    assert!(words_at!(Shown: placed, size) == 0 && offset_of!(Shown, corner_x) == 7);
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
struct Job<'a> {
    sprites: *mut Sprite,
    appearances: *mut Appearance,
    numbers: &'a [u8; 256],
    clock: *const u16,
    grid: &'a Grid,
    stencil: &'a mut Stencil,
    trace: Trace,
    shared: &'a SharedPictures,
    allocator: &'a mut SpriteAllocator,
    share: extern "C" fn(&mut Sprite, &Appearance, &SharedPictures, &SpriteAllocator) -> bool,
    terrain: &'a Terrain<'static>,
    floor_under: extern "C" fn(&Sprite, &mut Appearance, &Terrain) -> i32,
    take: extern "C" fn(&mut SpriteAllocator, u32) -> i32,
    memory: *mut u32,
    late: &'a mut LateUploads,
    recut: u32,
}

unsafe extern "C" {
    /// Returns why it has stopped, above eight bits of the sprite's number.
    fn dimetric_cut_queue(job: *mut (), queue: *mut ()) -> usize;
}

/// See the twins, `Queue::next` and `Work::update`.
#[inline(always)]
pub(super) fn cut_queue(pass: &mut CutPass, queue: &mut Queue, stencil: &mut Stencil) -> Stop {
    let (clock, queue) = (queue.clock, &raw mut *queue);
    let mut job = Job {
        sprites: pass.sprites.as_mut_ptr(),
        appearances: pass.appearances.as_mut_ptr(),
        numbers: &pass.changed.numbers,
        clock: match clock {
            Clock::Beam => crate::kernel::SCANLINE,
            Clock::Cuts => queue.wrapping_byte_add(offset_of!(Queue, cuts)).cast(),
        },
        grid: &pass.view.grid,
        stencil,
        trace: pass.view.grid.trace,
        shared: pass.shared,
        allocator: pass.allocator,
        share,
        terrain: pass.terrain,
        floor_under,
        take: SpriteAllocator::take,
        memory: pass.memory.as_mut_ptr(),
        late: pass.late,
        recut: 0,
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
        4 => Some(Coverage::Partial),
        _ => Some(Coverage::Hidden),
    };
    Stop::At(stop & 255, traced)
}
