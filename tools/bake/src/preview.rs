//! Pictures of a map. Those of a baked map are decoded from its bytes by the engine's own code.

use crate::render::{Renderer, Style};
use crate::scene::{Color, Scene, rgba};
use crate::{BakedMap, Error, Result, write_file};
use dimetric::Map;
use dimetric::map::View;
use dimetric::space::{CELL_UNITS, Dock, Projection, ViewPos, WorldPos};
use image::RgbaImage;
use std::path::Path;

/// Hundredths of a second that a turntable takes from one dock to the next, and rests there.
const QUARTER_TIME: u16 = 72;
const REST_TIME: u16 = 60;

fn palette(map: Map<'_>) -> [Color; 256] {
    let entries: &[u16] = map.header().palette.get(map.as_bytes()).unwrap_or(&[]);
    std::array::from_fn(|entry| Color(entries.get(entry).copied().unwrap_or(0)))
}

/// The palette indices of a rectangle of a view, row by row.
fn indices(map: Map<'_>, view: &View<'_>, corner: ViewPos, (width, height): (u32, u32)) -> Vec<u8> {
    let scenery = map.scenery();
    let places = (0..height as i32).flat_map(|y| (0..width as i32).map(move |x| (x, y)));
    places
        .map(|(x, y)| view.colour_at(ViewPos::new(corner.x + x, corner.y + y), &scenery))
        .collect()
}

impl BakedMap {
    /// The whole map from a dock at 1:1, as the console shows it, transparent around it.
    pub fn preview(&self, dock: Dock) -> RgbaImage {
        let map = self.map();
        let index = usize::from(dock.index()) * usize::from(map.header().turn_steps);
        let view = map.view(index).expect("a sound map has its docks");
        let (palette, (width, height)) = (palette(map), view.size());
        // An image file cannot be empty.
        let size = (width.max(1), height.max(1));
        let indices = indices(map, &view, view.origin(), size);
        RgbaImage::from_fn(size.0, size.1, |x, y| {
            let entry = indices[(y * size.0 + x) as usize];
            rgba((entry != 0).then(|| palette[usize::from(entry)]))
        })
    }

    /// Writes a GIF of a full turn about the map's middle, with every baked angle.
    pub fn write_turntable(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let gif = turntable(self.map());
        write_file(
            path,
            &gif.map_err(|cause| Error::new(path, format!("cannot encode it: {cause}")))?,
        )
    }
}

fn turntable(map: Map<'_>) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let [x, y] = <[u16; 2]>::from(map.size()).map(|cells| i32::from(cells) * CELL_UNITS / 2);
    let pivot = |view: &View<'_>| view.projection().project(WorldPos::new(x, y, 0));
    let views: Vec<View<'_>> = (0..).map_while(|index| map.view(index)).collect();
    // The canvas holds every view, measured from the pivot.
    let [mut left, mut top, mut right, mut bottom] = [0, 0, 1, 1];
    for view in &views {
        let (x, y) = (
            view.origin().x - pivot(view).x,
            view.origin().y - pivot(view).y,
        );
        let (width, height) = view.size();
        (left, top) = (left.min(x), top.min(y));
        (right, bottom) = (right.max(x + width as i32), bottom.max(y + height as i32));
    }
    let (width, height) = (u16::try_from(right - left)?, u16::try_from(bottom - top)?);

    let colours = palette(map).map(Color::to_rgb8);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, colours.as_flattened())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let steps = u16::from(map.header().turn_steps);
    for (step, view) in (0..).zip(&views) {
        let corner = ViewPos::new(pivot(view).x + left, pivot(view).y + top);
        encoder.write_frame(&gif::Frame {
            width,
            height,
            delay: QUARTER_TIME / steps + if step % steps == 0 { REST_TIME } else { 0 },
            dispose: gif::DisposalMethod::Background,
            transparent: Some(0),
            buffer: indices(map, view, corner, (width.into(), height.into())).into(),
            ..gif::Frame::default()
        })?;
    }
    Ok(encoder.into_inner()?)
}

/// Where each pixel of a dock came from: painted is green, filled yellow, donor blue and patch red.
pub fn origin_picture(scene: &Scene, dock: Dock) -> RgbaImage {
    let view = Renderer::new(scene).render(Projection::dock(dock), Style::Origin);
    view.flattened().to_image()
}

/// Writes an image as a PNG, all of it or nothing.
pub fn write_png(path: impl AsRef<Path>, image: &RgbaImage) -> Result<()> {
    let (path, mut png) = (path.as_ref(), std::io::Cursor::new(Vec::new()));
    let encoded = image.write_to(&mut png, image::ImageOutputFormat::Png);
    encoded.map_err(|cause| Error::new(path, format!("cannot encode it: {cause}")))?;
    write_file(path, png.get_ref())
}
