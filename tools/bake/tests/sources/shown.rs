//! What the engine draws of a sheet, read off the host's screen.

use crate::rgb;
use dimetric::host::Renderer;
use dimetric::space::{Dock, Facing, WorldPos};
use dimetric::{Map, Reserve};
use dimetric_bake::{BakedSheet, Options, bake_map};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// `0xrrggbb` by place from the anchor.
pub type Pixels = BTreeMap<(i32, i32), u32>;

/// The headings on screen, clockwise from up and right.
pub const HEADINGS: [(i32, i32); 8] = [
    (1, -1),
    (1, 0),
    (1, 1),
    (0, 1),
    (-1, 1),
    (-1, 0),
    (-1, -1),
    (0, -1),
];

/// A sky that no test's sprite has a colour of.
static SKY: LazyLock<Map<'static>> = LazyLock::new(|| {
    let toml = b"sky = ['#182838', '#182838']\ngrid.heights = '1'";
    let bake = |path| bake_map(path, &Options::default().turn_steps(0));
    crate::with_files(&[("a.toml", toml)], bake).unwrap().leak()
});

/// The picture at each of some ticks, in rising order, after an animation starts.
pub fn at_ticks(sheet: &BakedSheet, name: &str, (x, y): (i32, i32), ticks: &[u32]) -> Vec<Pixels> {
    let mut stage = dimetric::stage!(&SKY, sprites: 1).unwrap();
    let mut renderer = Box::new(Renderer::new(Reserve::NONE).unwrap());
    let foot = WorldPos::new(8, 8, 400);
    stage.look_at(WorldPos::new(8, 8, 440));
    stage.snap_camera();
    let empty = renderer.draw(&mut stage).to_vec();
    let id = stage.spawn(&sheet.clone().leak(), foot).unwrap();
    let facing = Facing::on_screen(x, y, Dock::ALL[0]).unwrap();
    stage
        .actor(id)
        .unwrap()
        .set_facing(facing)
        .play(name)
        .unwrap();
    let (anchor, mut now) = (stage.to_screen(foot), 0);
    let picture = |&tick: &u32| {
        (std::mem::replace(&mut now, tick)..tick).for_each(|_| stage.tick());
        let changed = (0..).zip(renderer.draw(&mut stage).iter().zip(&empty));
        let changed = changed.filter(|(_, (new, old))| new != old);
        let place = |n: i32| (n % 240 - anchor.x, n / 240 - anchor.y);
        changed.map(|(n, (&new, _))| (place(n), rgb(new))).collect()
    };
    ticks.iter().map(picture).collect()
}

/// The first picture of `idle`.
pub fn still(sheet: &BakedSheet) -> Pixels {
    at_ticks(sheet, "idle", (0, 1), &[0]).remove(0)
}

/// The first picture of an animation at each of [`HEADINGS`].
pub fn all_round(sheet: &BakedSheet, name: &str) -> [Pixels; 8] {
    HEADINGS.map(|heading| at_ticks(sheet, name, heading, &[0]).remove(0))
}

/// Each colour, in rising order, and its number of pixels.
pub fn counts(pixels: &Pixels) -> Vec<(u32, usize)> {
    let mut counts = BTreeMap::new();
    pixels
        .values()
        .for_each(|&it| *counts.entry(it).or_default() += 1);
    counts.into_iter().collect()
}

pub fn mirrored(pixels: &Pixels) -> Pixels {
    pixels
        .iter()
        .map(|(&(x, y), &colour)| ((-1 - x, y), colour))
        .collect()
}

/// The opaque pixels of a part of an image: its left, top, width and height.
pub fn of_image(
    image: &image::RgbaImage,
    [left, top, width, height]: [i32; 4],
    anchor: (i32, i32),
) -> Pixels {
    let pixel = |(x, y): (i32, i32)| {
        let [red, green, blue, alpha] = image[((left + x) as u32, (top + y) as u32)].0;
        let colour = u32::from_be_bytes([0, red, green, blue]) & 0xF8F8F8;
        (alpha > 127).then_some(((x - anchor.0, y - anchor.1), colour))
    };
    (0..width * height)
        .map(|n| (n % width, n / width))
        .filter_map(pixel)
        .collect()
}

/// Moved so that its least x and y are 0.
pub fn cropped(pixels: &Pixels) -> Pixels {
    let left = pixels.keys().map(|at| at.0).min().unwrap();
    let top = pixels.keys().map(|at| at.1).min().unwrap();
    pixels
        .iter()
        .map(|(&(x, y), &it)| ((x - left, y - top), it))
        .collect()
}

pub fn names(sheet: &BakedSheet) -> Vec<&'static str> {
    sheet.clone().leak().animations().collect()
}
