//! Makes the pictures in `docs/images` that show the engine at work.

mod hiding;
mod snowball;

use dimetric::Reserve;
use dimetric::host::Renderer;
use dimetric::space::{Cell, Turn};
use dimetric_bake::{Options, TurnQuality};
use dimetric_emulator::{Gba, HEIGHT, Keys, Screen, WIDTH};
use dimetric_toolchain::Checkout;
use std::path::Path;

type Draw = fn(&Path) -> anyhow::Result<()>;

const SETS: [(&str, Draw); 8] = [
    ("turn", turn),
    ("town", town),
    ("packed", packed),
    ("rooms", rooms),
    ("snowball", snowball::draw),
    ("lantern", lantern),
    ("dusk", dusk),
    ("hiding", hiding::draw),
];

fn main() -> anyhow::Result<()> {
    let folder = Checkout::root().join("docs/images");
    let names = Vec::from_iter(std::env::args().skip(1));
    for name in &names {
        let known = SETS.map(|(name, _)| name);
        anyhow::ensure!(
            known.contains(&name.as_str()),
            "`{name}` is not one of {known:?}"
        );
    }
    SETS.iter()
        .filter(|(name, _)| names.is_empty() || names.iter().any(|it| it == name))
        .try_for_each(|(_, draw)| draw(&folder))
}

/// The viewer in mGBA, through four turns, without its caption.
fn turn(folder: &Path) -> anyhow::Result<()> {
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
    Ok(())
}

fn town(folder: &Path) -> anyhow::Result<()> {
    let mut gba = Gba::boot("crowd");
    gba.run(40);
    gba.tap(Keys::A);
    gba.run(400);
    gba.screen().save_png(folder.join("town.png"));
    Ok(())
}

fn dusk(folder: &Path) -> anyhow::Result<()> {
    let source = Checkout::root().join("tests/console/dusk.toml");
    let map = dimetric_bake::bake_map(source, &Options::default().turn_steps(0))?;
    let mut stage = dimetric::stage!(&map.leak(), sprites: 1)?;
    let mut renderer = Box::new(Renderer::new(Reserve::NONE)?);
    Screen::from_pixels(renderer.draw(&mut stage)).save_png(folder.join("dusk.png"));
    Ok(())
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
        let mut renderer = Box::new(Renderer::new(Reserve::NONE)?);
        Ok(renderer.draw(&mut stage).to_vec())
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

/// The hamlet's house from outside, from inside and in mid-turn, and the tower's second storey.
fn rooms(folder: &Path) -> anyhow::Result<()> {
    let root = Checkout::root();
    let kid = dimetric_bake::bake_sheet(root.join("gfx/kid.toml"))?.leak();
    let shots = [
        ("hamlet", [4, 6, 12], 0),
        ("hamlet", [4, 4, 12], 0),
        ("hamlet", [4, 4, 12], 7),
        ("tower", [3, 4, 54], 0),
    ];
    let mut pictures = Vec::new();
    for (name, [x, y, z], ticks) in shots {
        let map =
            dimetric_bake::bake_map(root.join(format!("maps/{name}.toml")), &Options::default())?;
        let mut stage = dimetric::stage!(&map.leak(), sprites: 1)?;
        let actor = stage.spawn(&kid, Cell::new(x, y).centre(z.into()))?;
        stage.follow(actor);
        stage.snap_camera();
        if ticks > 0 {
            stage.turn(Turn::Right);
        }
        (0..ticks).for_each(|_| stage.tick());
        pictures.push(Screen::from_pixels(
            Renderer::new(Reserve::NONE)?.draw(&mut stage),
        ));
    }
    Screen::save_sheet(&pictures, 2, folder.join("rooms.png"));
    Ok(())
}

/// Lantern: its title, its opening, its village, and its tower from a test's save.
fn lantern(folder: &Path) -> anyhow::Result<()> {
    let (mut gba, mut shots) = (Gba::boot("lantern"), Vec::new());
    for (keys, frames) in [(Keys::NONE, 90), (Keys::A, 260), (Keys::START, 200)] {
        gba.tap(keys);
        gba.run(frames);
        shots.push(gba.screen().clone());
    }
    shots[1].save_png(folder.join("lantern-village.png"));
    let mut gba = Gba::boot("lantern");
    let save =
        std::fs::read(Checkout::root().join("games/lantern/story/tests/play/version-1.sav"))?;
    gba.sram().copy_from_slice(&save);
    gba.run(90);
    gba.tap(Keys::A);
    gba.run(100);
    shots.push(gba.screen().clone());
    Screen::save_sheet(&shots, 2, folder.join("lantern.png"));
    Ok(())
}
