//! A sheet of every picture that a map draws, each beside the solid that it was given.

use dimetric::space::{Dock, Projection};
use image::{Rgba, RgbaImage, imageops};
use rayon::prelude::*;

use super::art::{Stuff, color};
use super::bodies::Body;
use super::faces::moved;
use super::lettering::{self, LINE};
use super::skin::{Spares, dress};
use super::solved::Solved;
use crate::render::{Renderer, Style};
use crate::scene::{Face, Scene, WalkGrid, rgba};

const PAPER: Rgba<u8> = Rgba([0x50, 0x58, 0x70, 0xff]);
const INK: Rgba<u8> = Rgba([0xff, 0xff, 0xff, 0xff]);
const WARNING: Rgba<u8> = Rgba([0xff, 0xd0, 0x40, 0xff]);
const GAP: u32 = 6;
/// Entries fill a row up to about this width, before the sheet is enlarged.
const WIDTH: u32 = 720;
const ZOOM: u32 = 2;

impl Solved<'_> {
    pub fn gallery(&self) -> RgbaImage {
        let spares = Spares::new(&self.pictures.arts, &self.bodies.all, self.span);
        let mut kinds = self.kinds();
        kinds.sort_by_key(|it| !it.0.doubtful);
        let entries: Vec<_> = kinds.iter().map(|it| (it.0, self.caption(it.0))).collect();
        let arts = &self.pictures.arts;
        let entry =
            |(body, caption): &(&Body, [String; 3])| entry(body, &arts[body.art], caption, &spares);
        let entries: Vec<RgbaImage> = entries.par_iter().map(entry).collect();
        let (mut places, [mut x, mut y], [mut right, mut bottom]) =
            (Vec::new(), [GAP; 2], [GAP; 2]);
        for entry in &entries {
            if x > GAP && x + entry.width() > WIDTH {
                (x, y) = (GAP, bottom);
            }
            places.push((x, y));
            x += entry.width() + 2 * GAP;
            (right, bottom) = (right.max(x), bottom.max(y + entry.height() + 2 * GAP));
        }
        let mut sheet = RgbaImage::from_pixel(right, bottom, PAPER);
        for (entry, (x, y)) in entries.iter().zip(places) {
            imageops::overlay(&mut sheet, entry, x.into(), y.into());
        }
        RgbaImage::from_fn(right * ZOOM, bottom * ZOOM, |x, y| {
            *sheet.get_pixel(x / ZOOM, y / ZOOM)
        })
    }

    fn caption(&self, body: &Body) -> [String; 3] {
        let (name, place) = self.name_of(body);
        let up = body.shape.uphill().map(|side| format!(" up {side:?}"));
        let joined = self.pictures.stamps[body.stamp].art != body.art && body.shape.size().z > 0.0;
        let remarks =
            [(joined, ", joined"), (body.doubtful, " ?")].map(|it| if it.0 { it.1 } else { "" });
        let (kind, height) = (self.kind_of(body).name(), body.shape.size().z);
        [
            name.to_owned(),
            place,
            format!(
                "{kind}{}, {height} px{}",
                up.unwrap_or_default(),
                remarks.concat()
            ),
        ]
    }
}

/// A caption over the picture, its bare solid from dock 0, and its solid from the other docks.
fn entry(body: &Body, art: &super::art::Art, caption: &[String; 3], spares: &Spares) -> RgbaImage {
    let size = art.rect.size().as_uvec2();
    let picture = RgbaImage::from_fn(size.x, size.y, |x, y| {
        let index = (y * size.x + x) as usize;
        rgba((art.stuff[index] == Stuff::Matter).then(|| color(art.frames[0][index])))
    });
    let mut scene = Scene::new("", WalkGrid::new(1, 1));
    scene.light.shadows = false;
    let patches = dress(&mut scene, art, &body.shape, spares);
    let rise = glam::DVec3::Z * -body.shape.min.z;
    let faces = patches.iter().map(|it| Face {
        texture: it.filled.unwrap_or(it.face.texture),
        ..moved(&it.face, rise)
    });
    scene.add_piece("", faces);
    let renderer = Renderer::new(&scene);
    let views = Dock::ALL.map(|dock| {
        let style = if dock.index() == 0 {
            Style::White
        } else {
            Style::Lit
        };
        renderer
            .render(Projection::dock(dock), style)
            .flattened()
            .to_image()
    });
    let parts: Vec<RgbaImage> = [picture].into_iter().chain(views).map(trimmed).collect();
    let text_width = caption
        .iter()
        .map(|it| lettering::width(it))
        .max()
        .unwrap_or(0);
    let width = parts
        .iter()
        .map(|it| it.width() + GAP / 2)
        .sum::<u32>()
        .max(text_width);
    let height = 3 * LINE + 2 + parts.iter().map(RgbaImage::height).max().unwrap_or(0);
    let mut entry = RgbaImage::new(width, height);
    for (line, text) in (0..).zip(caption) {
        lettering::write(
            &mut entry,
            line * LINE,
            text,
            if body.doubtful { WARNING } else { INK },
        );
    }
    let mut x = 0;
    for part in &parts {
        imageops::overlay(&mut entry, part, x.into(), (height - part.height()).into());
        x += part.width() + GAP / 2;
    }
    entry
}

fn trimmed(image: RgbaImage) -> RgbaImage {
    let drawn = image.enumerate_pixels().filter(|it| it.2[3] > 0);
    let rect = super::rect::Rect::around(drawn.map(|(x, y, _)| glam::UVec2::new(x, y).as_ivec2()));
    let (corner, size) = (rect.min.as_uvec2(), rect.size().as_uvec2());
    imageops::crop_imm(&image, corner.x, corner.y, size.x, size.y).to_image()
}
