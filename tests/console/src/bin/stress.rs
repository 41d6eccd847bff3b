//! Runs the script that a test has put in the cartridge, and reports each frame that it shows.
#![no_std]
#![no_main]

extern crate alloc;

use agb::display::object::{DynamicSprite16, Object, PaletteVramSingle, Size};
use agb::display::tiled::{DynamicTile16, RegularBackground, RegularBackgroundSize, TileFormat};
use agb::display::{Graphics, Palette16, Priority, Rgb15};
use alloc::vec::Vec;
use core::convert::Infallible;
use dimetric::gba::Screen;
use dimetric::internal::occlusion::{CutJob, Stencil};
use dimetric::path::PathFinder;
use dimetric::{ActorId, Error, Reserve, Stage};
use scenarios::stress::{ASSETS_OFFSET, Assets, Run, Script};
use static_cell::ConstStaticCell;

/// Nothing searches. It is here for the test that measures a whole game's share of EWRAM.
static FINDER: ConstStaticCell<PathFinder> = ConstStaticCell::new(PathFinder::new());

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let Err(error) = run(&mut gba);
    panic!("{error}");
}

fn run(gba: &mut agb::Gba) -> Result<Infallible, Error> {
    // SAFETY: all of the cartridge's address space can be read, and none of it changes.
    let assets = Assets::open(unsafe {
        core::slice::from_raw_parts(
            (0x0800_0000 + ASSETS_OFFSET) as *const u8,
            (32 << 20) - ASSETS_OFFSET,
        )
    })?;
    let script = assets.script;

    let mut graphics = gba.graphics.get();

    let mut screen = Screen::new(
        &mut graphics,
        if script == Script::Chaos {
            scenarios::stress::RESERVE
        } else {
            Reserve::NONE
        },
    )?;

    assert!(
        Screen::new(&mut graphics, Reserve::NONE).is_err(),
        "the share was taken twice"
    );
    let objects = if script == Script::Chaos {
        take_the_games_share(&mut graphics)
    } else {
        Vec::new()
    };
    if script == Script::Greedy {
        for taken in 1.. {
            core::mem::forget(empty_layer());
            stopwatch::report("screenblocks", taken);
        }
    }
    let mut stage = dimetric::stage!(&assets.maps[0], sprites: scenarios::stress::SPRITES)?;
    let mut run = Run::new(assets, &mut stage)?;
    if script == Script::Scroll {
        core::hint::black_box(FINDER.take());
    }

    loop {
        run.step(&mut stage)?;
        // Alone, twice running, and with one frame between.
        if script == Script::Late && matches!(run.frames % 13, 0 | 4 | 5 | 8 | 10) {
            stopwatch::spend_scanlines(296);
        }
        let mut frame = graphics.frame();
        objects.iter().for_each(|object| object.show(&mut frame));
        screen.commit(&mut stage, frame);
        stopwatch::report("shown", run.frames);
        if !matches!(script, Script::Scroll | Script::Pace) {
            stopwatch::report("recut", stage.stats().recut.into());
            stopwatch::report("put off", stage.stats().put_off.into());
        }
        if script == Script::Scatter {
            time_the_cuts(&stage, run.actors());
        }
    }
}

/// Makes the frame's cuts again, one by one, into the last tiles of sprite memory.
#[inline(never)]
fn time_the_cuts(stage: &Stage, actors: &[ActorId]) {
    // SAFETY: it is video memory, which twelve sprites come nowhere near filling.
    let out = unsafe { core::slice::from_raw_parts_mut(0x0601_7F00 as *mut u32, 64) };
    let mut stencil = Stencil::new();
    stopwatch::report("caller", call_the_routines as *const () as u32);

    for job in actors.iter().filter_map(|&actor| CutJob::of(stage, actor)) {
        let is_cut = stopwatch::time("trace", || call_the_routines(&job, &mut stencil, out));
        stopwatch::report("is cut", is_cut.into());
    }
}

/// A frame's pass calls them from assembly, so the benchmark takes this function's own cycles off.
#[inline(never)]
fn call_the_routines(job: &CutJob, stencil: &mut Stencil, out: &mut [u32]) -> bool {
    job.run(stencil, out)
}

fn empty_layer() -> RegularBackground {
    RegularBackground::new(
        Priority::P0,
        RegularBackgroundSize::Background32x32,
        TileFormat::FourBpp,
    )
}

/// Fills all that `docs/budgets.md` and the reserve promise the game. Returns its objects, which
/// are below the screen.
fn take_the_games_share(graphics: &mut Graphics) -> Vec<Object> {
    let tiles: Vec<_> = (0..254)
        .map(|_| DynamicTile16::new().fill_with(9))
        .collect();
    for _ in 0..6 {
        // agb writes a layer's screenblock when it first shows it.
        let (layer, mut frame) = (empty_layer(), graphics.frame());
        layer.show(&mut frame);
        frame.commit();
        core::mem::forget(layer);
    }
    core::mem::forget(tiles);
    let junk = Palette16::new([Rgb15::new(0x7C1F); 16]);
    (13..16).for_each(|bank| graphics.set_background_palette(bank, &junk));
    let palettes: Vec<_> = (0..6)
        .map(|_| PaletteVramSingle::try_allocate_new(&junk).expect("a reserved palette"))
        .collect();
    let mut picture = DynamicSprite16::new(Size::S32x32);
    picture.clear(9);
    let pictures: Vec<_> = (0..8192 / 512)
        .map(|index| picture.to_vram(palettes[index % 6].clone()))
        .collect();
    let object = |index: usize| {
        Object::new(pictures[index % pictures.len()].clone())
            .set_pos((0, 170))
            .clone()
    };
    (0..48).map(object).collect()
}
