//! agb's lists of free background tiles, from which the engine takes the map's ring.
//!
//! agb threads each list through the free tiles' first words, and keeps its head in a private
//! static. Holding 384 `DynamicTile`s would do instead, but agb's records of them fill the heap,
//! and asking for one that is not there is a panic.

use super::hardware::VRAM;
use core::ops::Range;

/// agb's two regions of 8bpp tiles, and the end of each that is the engine's, as in `Layout::new`.
const REGIONS: [(Range<usize>, Range<usize>); 2] = [(1..256, 96..256), (256..512, 288..512)];

/// agb's `TileAllocatorInner`.
#[repr(C)]
struct Record {
    usage: usize,
    usage_length: usize,
    first_tile: usize,
    free_tiles: usize,
    free_halves: usize,
}

fn address_of(tile: usize) -> usize {
    VRAM.addr() + tile * 64
}

/// The heads of the lists, for each of [`REGIONS`].
pub(super) struct FreeTiles([*mut Record; 2]);

impl FreeTiles {
    /// Looks for agb's records among the program's statics, which they are near the end of.
    pub fn find() -> Option<Self> {
        unsafe extern "C" {
            static __ewram_data_start: u8;
            static __bss_start: u8;
        }
        let start = (&raw const __ewram_data_start).addr();
        let last = (&raw const __bss_start).addr() - size_of::<Record>();
        let find = |(tiles, _): &(Range<usize>, _)| {
            let places = (start / 4..=last / 4).rev();
            let mut places = places.map(|word| core::ptr::with_exposed_provenance_mut(word * 4));
            places.find(|&record: &*mut Record| {
                // SAFETY: aligned reads of the program's statics.
                unsafe {
                    (&raw const (*record).first_tile).read_volatile() == address_of(tiles.start)
                        && (&raw const (*record).usage_length).read_volatile() == 32
                }
            })
        };
        Some(Self([find(&REGIONS[0])?, find(&REGIONS[1])?]))
    }

    /// The 8bpp tiles that are free, and the 4bpp tiles that are free beside one in use.
    pub fn count(&self) -> [usize; 2] {
        let count = |head: fn(*mut Record) -> *mut usize| {
            let lengths = [0, 1].map(|region| list(head(self.0[region]), region).count());
            lengths[0] + lengths[1]
        };
        [count(free_tiles), count(free_halves)]
    }

    /// Whether all of the engine's tiles are free.
    pub fn has_the_ring(&self) -> bool {
        REGIONS.iter().enumerate().all(|(region, (_, ring))| {
            let free = list(free_tiles(self.0[region]), region);
            free.filter(|&tile| tile.addr() >= address_of(ring.start))
                .count()
                == ring.len()
        })
    }

    /// Takes the engine's tiles off the lists.
    pub fn take_the_ring(&self) {
        for (region, (_, ring)) in REGIONS.iter().enumerate() {
            let head = free_tiles(self.0[region]);
            let kept = list(head, region).filter(|tile| tile.addr() < address_of(ring.start));
            link(head, kept);
        }
    }

    /// Puts them back, after the game's own, which agb therefore hands out first.
    pub fn return_the_ring(&self) {
        for (region, (_, ring)) in REGIONS.into_iter().enumerate() {
            let head = free_tiles(self.0[region]);
            let last = list(head, region).last().unwrap_or(head);
            link(last, ring.map(|tile| VRAM.wrapping_add(tile * 16).cast()));
        }
    }
}

fn free_tiles(record: *mut Record) -> *mut usize {
    (record.wrapping_byte_add(core::mem::offset_of!(Record, free_tiles))).cast()
}

fn free_halves(record: *mut Record) -> *mut usize {
    (record.wrapping_byte_add(core::mem::offset_of!(Record, free_halves))).cast()
}

/// The first word of each tile on a list. It stops at a link that leaves the region.
fn list(head: *mut usize, region: usize) -> impl Iterator<Item = *mut usize> {
    let tiles = &REGIONS[region].0;
    let places = address_of(tiles.start)..address_of(tiles.end);
    let follow = move |link: &*mut usize| {
        // SAFETY: an aligned read of a head, or of video memory.
        let next = unsafe { link.read_volatile() };
        (places.contains(&next) && next.is_multiple_of(32)).then(|| VRAM.with_addr(next).cast())
    };
    core::iter::successors(follow(&head), follow).take(2 * tiles.len())
}

/// Makes `tiles` the rest of a list, after the link at `last`.
fn link(mut last: *mut usize, tiles: impl Iterator<Item = *mut usize>) {
    for tile in tiles.chain([core::ptr::null_mut()]) {
        // SAFETY: this is a head or a free tile, and agb is not running. Null ends a list.
        unsafe { last.write_volatile(tile.addr()) };
        last = tile;
    }
    // SAFETY: it is empty, and only tells the compiler that agb's memory may have changed.
    unsafe { core::arch::asm!("", options(nostack, preserves_flags)) };
}
