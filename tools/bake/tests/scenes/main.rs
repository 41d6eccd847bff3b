//! From map files to pictures: importing, rendering, painting and exporting.

mod bad_input;
mod export;
mod input;
mod lamps;
mod painting;
mod rendering;
mod walking;

use dimetric::internal::prelude::*;
use std::path::PathBuf;

use dimetric::space::Projection;
use dimetric_bake::internal::import::load;
use dimetric_bake::internal::render::{Picture, Pixel, Renderer, Style};
use dimetric_bake::internal::scene::{Color, Scene};
use image::{Rgba, RgbaImage};

/// A folder of files that lasts as long as a test.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    fn image(&self, name: &str, [width, height]: [u32; 2], at: impl Fn(i32, i32) -> Option<Color>) {
        let image = RgbaImage::from_fn(width, height, |x, y| match at(x as i32, y as i32) {
            Some(color) => {
                let [r, g, b] = color.to_rgb8();
                Rgba([r, g, b, 255])
            }
            None => Rgba([0; 4]),
        });
        image.save(self.write(name, [])).unwrap();
    }

    fn scene(&self, toml: &str) -> Scene {
        load(self.write("map.toml", toml)).unwrap()
    }
}

/// The `[grid]` of a level map.
fn level(width: usize, depth: usize, height: u16) -> String {
    let rows = (format!("{height} ").repeat(width) + "\n").repeat(depth);
    format!("[grid]\nheights = \"\"\"\n{rows}\"\"\"\n")
}

fn scene(toml: &str) -> Scene {
    Folder::new().scene(toml)
}

fn hex(text: &str) -> Color {
    Color::from_hex(text).unwrap()
}

/// The view `step` twelfths of a quarter turn round from dock 0.
fn view(renderer: &Renderer, step: u32) -> Picture {
    let projection = Projection::at_step(step, 12);
    renderer.render(projection, Style::Lit).flattened()
}

fn piece<'a>(scene: &'a Scene, pixel: &Pixel) -> &'a str {
    &scene.pieces[scene.faces[pixel.face as usize].piece].name
}
