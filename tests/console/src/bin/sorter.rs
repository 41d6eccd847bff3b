//! Times the box sorter on 64 crates, of which 8 move, and reports each order for the host to check.
//! Then it turns a stage with those crates, on open ground and in the town.
#![no_std]
#![no_main]

extern crate alloc;

use dimetric::internal::prelude::*;
use scenarios::warehouse;

use alloc::boxed::Box;
use dimetric::boxes::{BoxId, Sorter};
use dimetric::space::{Projection, Turn, WorldPos};
use dimetric::{Error, Map, Push, Reserve, Sheet, gba::Screen};
use warehouse::{BOXES, CIRCLE_FRAMES, FRAMES, MOVING, bounds};

static MAPS: [Map; 2] = [
    dimetric::include_map!("field-turning"),
    dimetric::include_map!("town"),
];
static CRATE: Sheet = dimetric::include_sheet!("crate");

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    time_the_sorter();
    turn_stages(&mut gba).unwrap();
    stopwatch::finish()
}

#[inline(never)]
fn time_the_sorter() {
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
}

/// Reports on each frame of a circle, and on the one before.
#[inline(never)]
fn turn_stages(gba: &mut agb::Gba) -> Result<(), Error> {
    let mut graphics = gba.graphics.get();
    let mut screen = Screen::new(&mut graphics, Reserve::NONE)?;
    let mut stage = dimetric::stage!(&MAPS[0], sprites: BOXES, cells: (32, 32))?;
    stage.enable_boxes(dimetric::box_memory!())?;
    for map in &MAPS {
        stage.despawn_all();
        stage.change_map(map)?;
        while stage.is_fading() {
            stage.tick();
            screen.commit(&mut stage, graphics.frame());
        }
        let (width, height) = map.size();
        let middle = WorldPos::new(i32::from(width) * 8, i32::from(height) * 8, 6);
        let foot = |number, frame| middle + (bounds(number, frame).min - WorldPos::new(64, 64, 0));
        let mut ids = alloc::vec::Vec::new();
        for number in 0..BOXES {
            ids.push(stage.spawn_box(&CRATE, foot(number, 0), Push::Never)?);
        }
        stage.look_at(middle);
        stage.snap_camera();
        for frame in 0..10 + CIRCLE_FRAMES {
            if frame == 10 {
                (0..4).for_each(|_| stage.turn(Turn::Right));
            }
            for (number, &id) in ids.iter().enumerate().take(MOVING) {
                stage.actor(id)?.set_position(foot(number, frame));
            }
            stage.tick();
            screen.commit(&mut stage, graphics.frame());
            if frame >= 9 {
                let stats = stage.stats();
                stopwatch::report("in sight", stats.in_sight.into());
                stopwatch::report("shed", stats.shed().into());
                stopwatch::report("recut", stats.recut.into());
                stopwatch::report("put off", stats.put_off.into());
                stopwatch::report("longest wait", stats.longest_wait.into());
            }
        }
    }
    Ok(())
}
