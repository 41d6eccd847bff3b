//! Times the box sorter on 64 crates, of which 8 move, and reports each order for the host to check.
#![no_std]
#![no_main]

extern crate alloc;

use dimetric::internal::prelude::*;
use scenarios::warehouse;

use alloc::boxed::Box;
use dimetric::boxes::{BoxId, Sorter};
use dimetric::space::Projection;
use warehouse::{BOXES, FRAMES, MOVING, bounds};

#[agb::entry]
fn main(_gba: agb::Gba) -> ! {
    let mut sorter = Box::new(Sorter::new());
    let ids: [BoxId; BOXES] =
        core::array::from_fn(|number| sorter.insert(bounds(number, 0)).unwrap());
    sorter.sort();
    for frame in 1..=FRAMES {
        let moved: [_; MOVING] =
            core::hint::black_box(core::array::from_fn(|number| bounds(number, frame)));
        let work = stopwatch::time("moving", || {
            for (&id, &bounds) in ids.iter().zip(&moved) {
                sorter.set(id, bounds);
            }
            sorter.sort()
        });
        stopwatch::report("relinked", work.relinked.into());
        stopwatch::report("compared", work.compared.into());
        stopwatch::report("order", warehouse::digest(&sorter));
        stopwatch::time("still", || sorter.sort());
    }
    for step in 1..=48 {
        let projection = core::hint::black_box(Projection::at_step(step, 12));
        stopwatch::time("turning", || {
            sorter.set_projection(projection);
            sorter.sort()
        });
        stopwatch::report("order", warehouse::digest(&sorter));
    }
    stopwatch::finish()
}
