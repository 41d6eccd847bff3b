//! Boxes, actors and scenery together, through the host renderer.

use crate::rays::{Block, Camera, intersect};
use crate::support::{map_from_toml, plain_sheet};
use crate::{block, stage_on};
use dimetric::host::Renderer;
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Turn, WorldPos, WorldVec};
use dimetric::{Layer, Push, Reserve, Stage};
use fastrand::Rng;
use scenarios::warehouse;
use std::collections::HashMap;

const KINDS: [([i32; 3], &str); 6] = [
    ([16, 16, 16], "#f80000"),
    ([32, 8, 6], "#00f800"),
    ([8, 28, 10], "#f8f800"),
    ([8, 8, 40], "#f800f8"),
    ([24, 24, 4], "#00f8f8"),
    ([12, 20, 10], "#f87800"),
];
const ACTOR: usize = KINDS.len();
const BLUE: u16 = 0x7C00;
const SCENERY: [Block; 5] = [
    ([0, 0, 0], [96, 96, 8]),
    ([32, 16, 8], [8, 48, 20]),
    ([64, 64, 8], [16, 16, 140]),
    // A roof, which hides the tops of boxes whose fronts are nearer than it.
    ([48, 8, 28], [40, 32, 4]),
    ([8, 72, 8], [24, 4, 12]),
];

fn yard() -> Stage {
    let mut text = format!(
        "turn_steps = 4\nturn_quality = 'exact'\nstep = 8\n[grid]\nmaterial = '#808080'\nheights = '''\n{}'''\n",
        "1 1 1 1 1 1\n".repeat(6)
    );
    for (number, (min, size)) in SCENERY.iter().enumerate().skip(1) {
        let cells = |of: &[i32; 3]| [of[0], of[1]].map(|units| f64::from(units) / 16.0);
        let (at, sides, z, height) = (cells(min), cells(size), min[2], size[2]);
        text += &format!(
            "[[solid]]\nshape = 'box'\nat = {at:?}\nsize = {sides:?}\nz = {z}\nheight = {height}\nmaterial = '#808080'\nwalk = 'through'\n"
        );
        if number == 4 {
            text += "switch = 'gate'\nstate = 'shut'\n[[switch]]\nname = 'gate'\nstates = ['shut', 'open']\n";
        }
    }
    stage_on(&map_from_toml(&text))
}

fn foot((min, size): &Block) -> [i32; 3] {
    [min[0] + size[0] / 2, min[1] + size[1] / 2, min[2]]
}

fn position([x, y, z]: [i32; 3]) -> WorldPos {
    WorldPos::new(x, y, z)
}

/// The height at which a pixel's ray meets a box, or an actor's card.
fn meets(camera: Camera, (kind, block): &(usize, Block), pixel: [i32; 2]) -> Option<f64> {
    if *kind != ACTOR {
        return camera.hit(pixel, block, 0.0);
    }
    let [x, y] = camera.project(foot(block)).map(|at| at.round() as i32);
    let on_card = (x - 8..x + 8).contains(&pixel[0]) && (y - 32..y).contains(&pixel[1]);
    on_card.then(|| f64::from(block.0[2] + y - pixel[1]) - 0.5)
}

/// The kind that a depth buffer has at a pixel of the view; none for scenery and sky.
/// Scenery must be `margin` px in front to count.
fn nearest(
    camera: Camera,
    things: &[(usize, Block)],
    pixel: [i32; 2],
    margin: f64,
) -> Option<usize> {
    let scenery = SCENERY
        .iter()
        .filter_map(|block| Some((camera.hit(pixel, block, 0.0)? - margin, None)));
    let things = things
        .iter()
        .filter_map(|thing| Some((meets(camera, thing, pixel)?, Some(thing.0))));
    scenery.chain(things).max_by(|a, b| a.0.total_cmp(&b.0))?.1
}

#[test]
fn the_picture_is_a_depth_buffers_at_every_angle() {
    let (mut stage, mut renderer) = (yard(), Box::new(Renderer::new(Reserve::NONE).unwrap()));
    let (sheets, card) = (
        KINDS.map(|(size, colour)| block(size, colour)),
        plain_sheet([16, 32], BLUE),
    );
    // A kind is known by the colours that it has on its own, high above the map.
    let mut kinds = HashMap::from([(BLUE, ACTOR)]);
    for (kind, sheet) in sheets.iter().enumerate() {
        for dock in Dock::ALL {
            stage.set_dock(dock);
            stage.look_at(WorldPos::new(48, 48, 40));
            stage.snap_camera();
            let empty = *renderer.draw(&mut stage);
            let (view, corner) = stage.view();
            let middle = dimetric::space::ViewPos::new(corner.x + 120, corner.y + 80);
            let high = view.projection().unproject(middle, 200_i16.into());
            stage.spawn_box(sheet, high, Push::Never).unwrap();
            for (&colour, _) in renderer
                .draw(&mut stage)
                .iter()
                .zip(empty)
                .filter(|(now, before)| *now != before)
            {
                assert_eq!(*kinds.entry(colour).or_insert(kind), kind);
            }
            stage.despawn_all();
        }
    }

    let (mut docks, mut between, mut cuts) = (0, 0, 0);
    for seed in 0..32 {
        let (mut random, mut things) = (Rng::with_seed(seed), Vec::<(usize, Block)>::new());
        stage.despawn_all();
        while things.len() < 16 {
            let kind = random.usize(..KINDS.len() + 2).min(ACTOR);
            let size = KINDS.get(kind).map_or([12, 12, 32], |kind| kind.0);
            let [x, y] = [0, 1].map(|axis| random.i32(0..=(96 - size[axis]) / 2) * 2);
            let block = ([x, y, 8 + random.i32(-20..28).max(0)], size);
            if !SCENERY
                .iter()
                .chain(things.iter().map(|it| &it.1))
                .any(|other| intersect(other, &block))
            {
                // Put elsewhere and drawn first, so that it has to move.
                let id = match sheets.get(kind) {
                    Some(sheet) => stage.spawn_box(sheet, position([y, x, 8]), Push::Never),
                    None => stage.spawn(&card, position([y, x, 8])),
                };
                renderer.commit(&mut stage);
                stage
                    .actor(id.unwrap())
                    .unwrap()
                    .set_position(position(foot(&block)));
                things.push((kind, block));
            }
        }
        let dock = seed as u8 % 4;
        stage.set_dock(Dock::new(dock));
        stage.turn(Turn::Right);
        for step in u32::from(dock) * 4..u32::from(dock) * 4 + 4 {
            while stage.view().0.projection() != dimetric::space::Projection::at_step(step, 4) {
                stage.tick();
            }
            let pixels = *renderer.draw(&mut stage);
            cuts += stage.stats().recut;
            assert_eq!(stage.stats().shed(), 0, "{:?}", stage.stats());
            if stage.box_work().broken > 0 {
                continue;
            }
            let (camera, corner, at_dock) = (
                Camera::after(f64::from(step) / 4.0),
                stage.view().1,
                step.is_multiple_of(4),
            );
            let mut wrong = Vec::new();
            for (colour, n) in pixels.iter().zip(0..) {
                let shown = kinds.get(colour).copied();
                // The relief holds whole pixels, so scenery under half a pixel in front may not count.
                let pixel = [corner.x + n % 240, corner.y + n / 240];
                let agrees = |margin| nearest(camera, &things, pixel, margin) == shown;
                // Between docks a sprite is snapped to a pixel, so an outline may be one off.
                let on_outline = |thing| {
                    let around =
                        (0..9).map(|near| [pixel[0] + near % 3 - 1, pixel[1] + near / 3 - 1]);
                    (1..9).contains(
                        &around
                            .filter(|&near| meets(camera, &thing, near).is_some())
                            .count(),
                    )
                };
                if !(agrees(0.0)
                    || agrees(0.49)
                    || !at_dock
                        && things
                            .iter()
                            .copied()
                            .chain(SCENERY.map(|block| (0, block)))
                            .any(on_outline))
                {
                    wrong.push((n % 240, n / 240, shown));
                }
            }
            assert!(wrong.is_empty(), "seed {seed}, step {step}: {wrong:?}");
            *if at_dock { &mut docks } else { &mut between } += 1;
        }
    }
    assert!(
        docks >= 16 && between >= 48 && cuts > 400,
        "{docks} {between} {cuts}"
    );
}

#[test]
fn a_still_scene_does_no_sorting_and_no_cutting() {
    let (mut stage, mut renderer) = (yard(), Box::new(Renderer::new(Reserve::NONE).unwrap()));
    let cube = block([16; 3], "#f80000");
    let [_, _, last] = [8, 24, 40].map(|z| {
        stage
            .spawn_box(&cube, WorldPos::new(16, 40, z), Push::ByCell)
            .unwrap()
    });
    stage
        .spawn(&plain_sheet([16, 32], BLUE), WorldPos::new(16, 56, 8))
        .unwrap();
    let first = *renderer.draw(&mut stage);
    assert!(stage.box_work().relinked == 4 && stage.stats().recut > 0);
    for _ in 0..3 {
        stage.tick();
        assert!(*renderer.draw(&mut stage) == first);
        assert_eq!(
            (stage.box_work(), stage.stats().recut),
            (Default::default(), 0)
        );
    }
    stage
        .actor(last)
        .unwrap()
        .set_position(WorldPos::new(17, 40, 40));
    renderer.commit(&mut stage);
    assert_eq!(stage.box_work().relinked, 1);
}

#[test]
fn a_shadow_lies_on_a_box_and_a_hat_stays_with_its_owner() {
    let (mut stage, mut renderer) = (yard(), Box::new(Renderer::new(Reserve::NONE).unwrap()));
    stage
        .spawn_box(
            &block([28, 28, 4], "#f80000"),
            WorldPos::new(16, 40, 50),
            Push::Never,
        )
        .unwrap();
    let rider = stage
        .spawn(&plain_sheet([8, 8], BLUE), WorldPos::new(5, 29, 60))
        .unwrap();
    let mut actor = stage.actor(rider).unwrap();
    actor
        .set_shadow(Some(&plain_sheet([16, 8], 1)))
        .unwrap()
        .let_fall();
    actor
        .attach(&plain_sheet([8, 8], 2), [0, -4], Layer::InFront)
        .unwrap();
    stage.follow(rider);
    (0..30).for_each(|_| stage.tick());
    let pixels = renderer.draw(&mut stage);
    let counts = [BLUE, 1, 2].map(|colour| pixels.iter().filter(|&&it| it == colour).count());
    assert_eq!(counts, [32, 64, 64]);
}

#[test]
fn many_boxes_lag_in_a_turn_by_little_and_catch_up_after_it() {
    let map = map_from_toml(&format!(
        "[grid]\nheights = \"\"\"\n{}\"\"\"\n",
        "1 1 1 1 1 1 1 1 1\n".repeat(9)
    ));
    let sheet = crate::support::project_sheet("crate");
    let [mut turned, mut jumped] = [(); 2].map(|()| {
        let mut stage = stage_on(&map);
        for number in 0..warehouse::BOXES {
            let foot = warehouse::bounds(number, 0).min + WorldVec::new(8, 8, 6);
            stage.spawn_box(&sheet, foot, Push::Never).unwrap();
        }
        stage.look_at(WorldPos::new(72, 72, 6));
        stage.snap_camera();
        (stage, Box::new(Renderer::new(Reserve::NONE).unwrap()))
    });
    turned.1.draw(&mut turned.0);
    turned.0.turn(Turn::Right);
    let mut relinked = Vec::new();
    for _ in 0..24 + 8 {
        turned.0.tick();
        turned.1.draw(&mut turned.0);
        relinked.push(turned.0.box_work().relinked);
    }
    // No frame looks up all 64, and all are looked up at every second of the 12 steps.
    assert!(relinked.iter().all(|&boxes| boxes <= 42), "{relinked:?}");
    assert!(
        relinked.iter().map(|&boxes| u32::from(boxes)).sum::<u32>() >= 6 * 64,
        "{relinked:?}"
    );
    jumped.0.set_dock(turned.0.dock());
    jumped.0.snap_camera();
    assert!(turned.1.draw(&mut turned.0) == jumped.1.draw(&mut jumped.0));
}
