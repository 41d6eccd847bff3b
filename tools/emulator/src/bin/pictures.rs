//! Makes the pictures in `docs/images` that show the engine at work.

use dimetric::host::Renderer;
use dimetric::space::{Cell, Dock, Turn, ViewPos};
use dimetric::{Reserve, terrain::Level};
use dimetric_bake::{Options, TurnQuality};
use dimetric_emulator::{Gba, HEIGHT, Keys, Screen, WIDTH};
use dimetric_toolchain::Checkout;
use std::path::Path;

fn main() -> anyhow::Result<()> {
    let folder = Checkout::root().join("docs/images");
    turn(&folder);
    town(&folder);
    packed(&folder)?;
    cut(&folder)
}

/// The viewer in mGBA, through four turns, without its caption.
fn turn(folder: &Path) {
    let mut gba = Gba::boot("viewer");
    gba.hide_background(1);
    gba.run(90);
    gba.start_recording(2);
    for _ in 0..4 {
        gba.run(44);
        gba.tap(Keys::R);
        gba.run(20);
    }
    gba.take_recording().save_gif(folder.join("turn.gif"), 2);
}

fn town(folder: &Path) {
    let mut gba = Gba::boot("crowd");
    gba.run(40);
    gba.tap(Keys::A);
    gba.run(400);
    gba.screen().save_png(folder.join("town.png"));
}

/// One angle of the schoolyard: exact on the left, and as it is by default on the right.
fn packed(folder: &Path) -> anyhow::Result<()> {
    let draw = |quality| -> anyhow::Result<Vec<u16>> {
        let source = Checkout::root().join("maps/schoolyard.toml");
        let map = dimetric_bake::bake_map(source, &Options::default().turn_quality(quality))?;
        let mut stage = dimetric::stage!(&map.leak(), sprites: 1)?;
        stage.look_at(Cell::new(6, 4).centre(30));
        stage.snap_camera();
        stage.turn(Turn::Right);
        (0..7).for_each(|_| stage.tick());
        Ok(Box::new(Renderer::new(Reserve::NONE)?)
            .draw(&mut stage)
            .to_vec())
    };
    let halves = [draw(TurnQuality::Exact)?, draw(TurnQuality::Normal)?];
    let pixel = |n: usize| match (n / WIDTH, n % WIDTH) {
        (_, column) if column == WIDTH / 2 => 0x7FFF,
        (row, column) => halves[column * 2 / WIDTH][row * WIDTH + WIDTH / 4 + column % (WIDTH / 2)],
    };
    Screen::from_pixels(&Vec::from_iter((0..WIDTH * HEIGHT).map(pixel)))
        .save_png(folder.join("packed.png"));
    Ok(())
}

/// Three panels: a walker behind a wall, the relief there, and the pixels that the cut removes.
fn cut(folder: &Path) -> anyhow::Result<()> {
    const PANEL: [usize; 2] = [WIDTH / 3 / 2, HEIGHT / 2];
    let map = dimetric_bake::bake_map(
        Checkout::root().join("maps/town.toml"),
        &Options::default().turn_steps(0),
    )?
    .leak();
    let kid = dimetric_bake::bake_sheet(Checkout::root().join("gfx/kid.toml"))?.leak();
    let mut stage = dimetric::stage!(&map, sprites: 1)?;
    let mut foot = Cell::new(8, 3).centre(0);
    foot.z = stage
        .terrain()
        .floor_at(foot, Level::Ground)
        .unwrap_or_default();
    stage.set_dock(Dock::new(0));
    stage.look_at(foot);
    stage.snap_camera();

    let mut renderer = Box::new(Renderer::new(Reserve::NONE)?);
    let empty = *renderer.draw(&mut stage);
    let actor = stage.spawn(&kid, foot)?;
    let shown = *renderer.draw(&mut stage);
    // Further along its ray, it is drawn in the same place but in front of everything.
    stage
        .actor(actor)?
        .set_position(foot + dimetric::space::WorldVec::new(200, 200, 200));
    let whole = *renderer.draw(&mut stage);

    let (view, corner) = stage.view();
    let pixel = |index: usize| {
        let (column, row) = (index % WIDTH / 2, index / WIDTH / 2);
        let (x, y) = (
            120 - PANEL[0] / 2 + column % PANEL[0],
            84 - PANEL[1] / 2 + row,
        );
        let at = y * WIDTH + x;
        let height = view.height_at(
            ViewPos::new(corner.x + x as i32, corner.y + y as i32),
            &map.scenery(),
        );
        let grey = (height / 2).clamp(0, 31) as u16 * 0x421;
        match column / PANEL[0] {
            _ if column % PANEL[0] == 0 && column > 0 => 0x7FFF,
            0 => shown[at],
            1 => grey,
            _ if whole[at] != shown[at] => 0x295F,
            _ if whole[at] != empty[at] => whole[at],
            _ => grey,
        }
    };
    Screen::from_pixels(&(0..WIDTH * HEIGHT).map(pixel).collect::<Vec<_>>())
        .save_png(folder.join("cut.png"));
    Ok(())
}
