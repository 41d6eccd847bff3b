//! Runs seeded streams through the BIOS and seeded searches through the assembly, and reports
//! what came out. `tests/roms/cases/path_twins.rs` runs the same trials on the host.
#![no_std]
#![no_main]

extern crate alloc;

use scenarios::trials;

use dimetric::path::PathFinder;
use static_cell::ConstStaticCell;

static FINDER: ConstStaticCell<PathFinder> = ConstStaticCell::new(PathFinder::new());

#[agb::entry]
fn main(_gba: agb::Gba) -> ! {
    trials::streams(&mut |digest| stopwatch::report("stream", digest));
    trials::searches(
        FINDER.take(),
        &mut |finder, terrain, budget| {
            stopwatch::report("budget", budget);
            stopwatch::time("resume", || finder.resume(terrain, budget))
        },
        &mut |digest| stopwatch::report("search", digest),
    );
    stopwatch::finish()
}
