//! Maps and sheets for the scripts of `scenarios::stress`, and a cartridge and a host stage that run them.

mod town;

pub use town::town;

use dimetric::host::Renderer;
use dimetric::internal::prelude::*;
use dimetric::space::ViewPos;
use dimetric::{Reserve, Stage};
use dimetric_bake::Options;
use dimetric_bake::internal::SheetDraft;
use dimetric_emulator::{Gba, Rom, Screen};
use dimetric_toolchain::Checkout;
use scenarios::stress::{ASSETS_OFFSET, Assets, Run, Script};
use std::collections::HashSet;
use std::fs;

/// The most cycles that a frame may take. It has 280,896, but a stricter emulator counts up to 4% more.
pub const ON_TIME: u32 = 266_000;

/// A script with its baked maps and sheets.
pub struct Scenario(&'static [u8]);

impl Scenario {
    /// The script starts on the first of the maps in `blobs`, and its walkers use the first sheet.
    pub fn new(script: Script, blobs: &[Vec<u8>]) -> Self {
        let mut bytes = (script as u32).to_le_bytes().to_vec();
        for blob in blobs {
            bytes.extend((blob.len() as u32).to_le_bytes());
            bytes.extend(blob);
        }
        bytes.extend([0; 4]);
        Self(bytemuck::cast_slice(
            bytemuck::pod_collect_to_vec::<u8, u32>(&bytes).leak(),
        ))
    }

    /// A console that is about to run it.
    pub fn console(&self) -> Gba {
        Gba::new(&Rom::named("stress").with_data(ASSETS_OFFSET, self.0))
    }

    /// The same on the host.
    pub fn host(&self) -> HostRun {
        let assets = Assets::open(self.0).expect("sound assets");
        let reserve = if assets.script == Script::Chaos {
            scenarios::stress::RESERVE
        } else {
            Reserve::NONE
        };
        let mut stage = dimetric::stage!(&assets.maps[0], sprites: scenarios::stress::SPRITES)
            .expect("a sound map");
        let run = Run::new(assets, &mut stage).expect("room for the walkers");
        HostRun {
            stage,
            run,
            renderer: Box::new(Renderer::new(reserve).expect("a possible reserve")),
        }
    }
}

/// A course being run on the host.
pub struct HostRun {
    /// Its stage.
    pub stage: Stage,
    run: Run,
    renderer: Box<Renderer>,
}

impl HostRun {
    /// Runs a frame, and returns its picture.
    pub fn step(&mut self) -> Screen {
        self.run.step(&mut self.stage).expect("a script that works");
        Screen::from_pixels(self.renderer.draw(&mut self.stage))
    }
}

/// Bakes a scene, with `noise.png` beside it: `noise_side` pixels square, and no two tiles alike.
pub fn scene(toml: &str, noise_side: u32) -> Vec<u8> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut random = 1_u32;
    let pixels = (0..noise_side * noise_side).flat_map(|_| {
        random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        [24, 26, 28].map(|bit| (random >> bit & 3) as u8 * 64)
    });
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, noise_side, noise_side);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels.collect::<Vec<_>>()));
    written.expect("a picture in memory");
    fs::write(folder.path().join("noise.png"), png)
        .and_then(|()| fs::write(folder.path().join("scene.toml"), toml))
        .expect("a writable folder");
    dimetric_bake::bake_map(folder.path().join("scene.toml"), &Options::default())
        .expect("a sound scene")
        .bytes()
        .to_vec()
}

/// The `[grid]` of a square map, from each cell's text.
pub fn grid(side: usize, cell: impl Fn(usize, usize) -> String) -> String {
    let row = |y| (0..side).map(|x| cell(x, y)).collect::<Vec<_>>().join(" ");
    format!(
        "[grid]\nheights = \"\"\"\n{}\n\"\"\"\n",
        (0..side).map(row).collect::<Vec<_>>().join("\n")
    )
}

/// A flat map under a carpet of noise, with only its docks. It checks that no tile repeats.
pub fn unique_map(side: usize) -> Vec<u8> {
    let carpet = format!(
        "[[solid]]\nshape = \"box\"\nat = [0, 0]\nsize = [{side}, {side}]\nz = 0\nheight = 7\nwalk = \"top\"\nimage = \"noise.png\"\n"
    );
    let toml = format!(
        "turn_steps = 0\n[light]\nshadows = false\n{}{carpet}",
        grid(side, |_, _| "1".into())
    );
    let blob = scene(&toml, side as u32 * 8);
    let words = bytemuck::pod_collect_to_vec::<u8, u32>(&blob);
    let map = dimetric::Map::from_bytes(bytemuck::cast_slice(&words)).expect("a sound map");
    let (view, scenery) = (map.view(0).expect("its first dock"), map.first_state());
    let (origin, (width, height)) = (view.origin(), view.size());
    let tile = |n: u32| -> [u8; 64] {
        let (x, y) = ((n % (width / 8) * 8) as i32, (n / (width / 8) * 8) as i32);
        let at = |n: i32| ViewPos::new(origin.x + x + n % 8, origin.y + y + n / 8);
        std::array::from_fn(|n| view.colour_at(at(n as i32), &scenery))
    };
    let tiles: HashSet<_> = (0..width * height / 64).map(tile).collect();
    // A cell is four tiles' worth of pixels.
    assert!(tiles.len() >= 4 * side * side, "some tiles repeat");
    blob
}

/// The docks of one of the project's maps.
pub fn project_map(name: &str) -> Vec<u8> {
    let baked = dimetric_bake::bake_map(
        Checkout::root().join(format!("maps/{name}.toml")),
        &Options::default().turn_steps(0),
    );
    baked.expect("a sound scene").bytes().to_vec()
}

/// One of the project's sheets.
pub fn project_sheet(name: &str) -> Vec<u8> {
    let baked = dimetric_bake::bake_sheet(Checkout::root().join(format!("gfx/{name}.toml")));
    baked.expect("a sound sheet").bytes().to_vec()
}

/// A speckled, animated sheet of each of the hardware's sizes, each with colours of its own.
pub fn sheets_of_every_size() -> Vec<Vec<u8>> {
    let sizes = [
        [16, 32],
        [16, 8],
        [8, 8],
        [16, 16],
        [32, 32],
        [64, 64],
        [32, 8],
        [32, 16],
        [64, 32],
        [8, 16],
        [8, 32],
        [32, 64],
    ];
    let bake = |(index, [width, height]): (u32, [u32; 2])| {
        let pixel = |frame: u32, n: u32| {
            let (x, y) = (n % width, n / width);
            let shade = (x * x + 3 * y + x * y + frame) % 7;
            (shade > 0 && x >= frame && y >= index % 4)
                .then_some((shade * 4 + index * 2565) as u16 & 0x7FFF)
        };
        let frames = (0..4)
            .map(|frame| (0..width * height).map(|n| pixel(frame, n)).collect())
            .collect();
        let toml = format!(
            "[animations.idle]\nfront = [0, 1]\nback = [2, 3]\nticks = {}",
            3 + index
        );
        let draft = SheetDraft {
            size: [width, height],
            anchor: [width as i32 / 2 - 1, height as i32 - 2],
            frames,
            toml,
        };
        draft.bake().expect("a sound sheet").bytes().to_vec()
    };
    (0..).zip(sizes).map(bake).collect()
}
