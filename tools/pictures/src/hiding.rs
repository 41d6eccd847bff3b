//! The pictures of a walker behind a wall: the cut's three panels, and the glossary's six.

use dimetric::host::Renderer;
use dimetric::internal::prelude::*;
use dimetric::space::{Cell, Dock, ScreenPos, Turn, ViewPos, WorldVec};
use dimetric::{Reserve, terrain::Level};
use dimetric_bake::Options;
use dimetric_emulator::{HEIGHT, Screen, WIDTH};
use dimetric_toolchain::Checkout;
use std::path::Path;

const RED: u16 = 0x295F;
const YELLOW: u16 = 0x13FF;
const WHITE: u16 = 0x7FFF;

pub fn draw(folder: &Path) -> anyhow::Result<()> {
    let root = Checkout::root();
    let map = dimetric_bake::bake_map(root.join("maps/town.toml"), &Options::default())?.leak();
    let kid = dimetric_bake::bake_sheet(root.join("gfx/kid.toml"))?.leak();
    let mut stage = dimetric::stage!(&map, sprites: 1)?;
    let mut foot = Cell::new(8, 3).centre(0);
    foot.z = (stage.terrain().floor_at(foot, Level::Ground)).unwrap_or_default();
    stage.set_dock(Dock::new(0));
    stage.look_at(foot);
    stage.snap_camera();

    let mut renderer = Box::new(Renderer::new(Reserve::NONE)?);
    let empty = *renderer.draw(&mut stage);
    let actor = stage.spawn(&kid, foot)?;
    let shown = *renderer.draw(&mut stage);
    // Further along its ray, it is drawn in the same place but in front of everything.
    (stage.actor(actor)?).set_position(foot + WorldVec::new(200, 200, 200));
    let whole = *renderer.draw(&mut stage);
    stage.actor(actor)?.set_position(foot);

    let (view, corner) = stage.view();
    let place = |at: usize| ScreenPos::new((at % WIDTH) as i32, (at / WIDTH) as i32);
    let in_view = |at| ViewPos::new(corner.x + place(at).x, corner.y + place(at).y);
    let relief = picture(|at| {
        let height = view.height_at(in_view(at), &map.first_state());
        (height / 2).clamp(0, 31) as u16 * 0x421
    });
    let cut = picture(|at| match whole[at] {
        colour if colour != shown[at] => RED,
        colour if colour != empty[at] => colour,
        _ => relief[at],
    });
    let masks = picture(|at| {
        let (square, masks) = view.masks_at(in_view(at));
        let (x, y) = (in_view(at).x - square.x, in_view(at).y - square.y);
        let mut above_the_walker = masks.iter().filter(|it| it.top() > foot.z.to_num::<i32>());
        let is_edge = above_the_walker.any(|mask| {
            let ([left, right], [top, bottom]) = (mask.columns(), mask.rows());
            (left..=right).contains(&x)
                && (top..=bottom).contains(&y)
                && (x == left || x == right || y == top || y == bottom)
        });
        if is_edge { YELLOW } else { relief[at] }
    });
    let middle = stage.to_screen(foot + WorldVec::new(0, -16, 0));
    let cell = picture(|at| {
        let distance = (place(at).x - middle.x).abs() + 2 * (place(at).y - middle.y).abs();
        if (15..=16).contains(&distance) {
            RED
        } else {
            shown[at]
        }
    });

    stage.turn(Turn::Right);
    (0..11).for_each(|_| stage.tick());
    let turning = *renderer.draw(&mut stage);
    (0..60).for_each(|_| stage.tick());
    let next_dock = *renderer.draw(&mut stage);

    panels(&[&shown, &relief, &cut], 2).save_png(folder.join("cut.png"));
    let glossary: [&[u16]; 6] = [&cell, &next_dock, &turning, &relief, &masks, &cut];
    panels(&glossary, 1).save_png(folder.join("glossary.png"));
    Ok(())
}

fn picture(pixel: impl Fn(usize) -> u16) -> Vec<u16> {
    (0..WIDTH * HEIGHT).map(pixel).collect()
}

/// The middle of each picture, enlarged `scale` times, in rows of three.
fn panels(pictures: &[&[u16]], scale: usize) -> Screen {
    let (width, height) = (WIDTH / 3 / scale, HEIGHT / 2);
    Screen::from_pixels(&picture(|at| {
        let (column, row) = (at % WIDTH / scale, at / WIDTH / scale);
        let (x, y) = (column % width, row % height);
        match (x == 0 && column > 0) || (y == 0 && row > 0) {
            true => WHITE,
            false => {
                let from = (84 - height / 2 + y) * WIDTH + 120 - width / 2 + x;
                pictures[row / height * 3 + column / width][from]
            }
        }
    }))
}
