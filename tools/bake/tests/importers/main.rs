//! Maps and models from other programs, made up here in each form that they come in.

mod damage;
mod ffta;
mod kit;
mod obj;
mod tiled_cases;
mod tiled_files;
mod tiled_meaning;
mod tiled_overrides;
mod tiled_picture;
mod tiled_ragged;
mod tiled_shapes;
mod tiled_solid;
mod tiled_towns;
mod vox;

use std::collections::BTreeMap;
use std::path::PathBuf;

use dimetric::space::{Dock, Projection};
use dimetric_bake::internal::import::load;
use dimetric_bake::internal::render::{Picture, Renderer, Style};
use dimetric_bake::internal::scene::{Color, Scene};
use image::RgbaImage;

/// A folder of files that lasts as long as a test. It starts with the kit's tiles.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.image("kit.png", &kit::sheet(1));
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    fn image(&self, name: &str, image: &RgbaImage) {
        image.save(self.write(name, [])).unwrap();
    }

    fn load(&self, name: &str, bytes: impl AsRef<[u8]>) -> Scene {
        load(self.write(name, bytes)).unwrap()
    }

    fn refusal(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let Err(error) = load(self.write(name, bytes)) else {
            panic!("{name} was accepted");
        };
        error.to_string()
    }
}

/// Colours by `(x, y)`, moved so that the least of each is 0.
type Pixels = BTreeMap<(i32, i32), Color>;

fn cropped(pixels: Pixels) -> Pixels {
    let left = pixels.keys().map(|at| at.0).min().unwrap();
    let top = pixels.keys().map(|at| at.1).min().unwrap();
    (pixels
        .into_iter()
        .map(|((x, y), color)| ((x - left, y - top), color)))
    .collect()
}

fn view(scene: &Scene, dock: usize) -> Picture {
    Renderer::new(scene)
        .render(Projection::dock(Dock::ALL[dock]), Style::Lit)
        .flattened()
}

fn pixels(scene: &Scene, dock: usize) -> Pixels {
    cropped(
        view(scene, dock)
            .pixels()
            .map(|(at, pixel)| ((at.x, at.y), pixel.color))
            .collect(),
    )
}

/// How many pixels of pure red each dock shows.
fn red_pixels(scene: &Scene) -> [usize; 4] {
    [0, 1, 2, 3].map(|dock| {
        pixels(scene, dock)
            .values()
            .filter(|it| it.channels() == [31, 0, 0])
            .count()
    })
}

fn differences(a: &Pixels, b: &Pixels) -> usize {
    let only_in_b = b.keys().filter(|at| !a.contains_key(at)).count();
    a.iter()
        .filter(|(at, color)| b.get(at) != Some(color))
        .count()
        + only_in_b
}

/// The walk grid in words: each ground's height, `/N` for a ramp up to the north, `#` if it is
/// blocked, `~` for water, `|` and `_` for fences, and `^` before a deck's height.
fn plan(scene: &Scene) -> Vec<String> {
    let word = |cell: &dimetric_bake::internal::scene::WalkCell| {
        let Some(floor) = cell.ground else {
            return ".".to_owned();
        };
        let ramp = floor
            .ramp
            .map(|it| format!("/{:.1}{}", format!("{:?}", it.uphill), it.rise));
        let marks = [
            (floor.blocked, '#'),
            (cell.water, '~'),
            (floor.fence_x, '|'),
            (floor.fence_y, '_'),
        ];
        let marks: String = marks.iter().filter(|it| it.0).map(|it| it.1).collect();
        let deck = cell.deck.map(|deck| format!("^{}", deck.floor.z));
        format!(
            "{}{}{marks}{}",
            floor.z,
            ramp.unwrap_or_default(),
            deck.unwrap_or_default()
        )
    };
    let rows = scene.grid.cells().chunks(scene.grid.width());
    rows.map(|row| row.iter().map(word).collect::<Vec<_>>().join(" "))
        .collect()
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in: {text}");
}
