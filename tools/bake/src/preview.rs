//! Pictures of a map. Those of a baked map are decoded from its bytes by the engine's own code.

use crate::output::write_file;
use crate::render::{Renderer, Style};
use crate::scene::{Color, Scene, rgba};
use crate::{BakedMap, Error, Result};
use dimetric::Map;
use dimetric::internal::View;
use dimetric::internal::format::GLOWS;
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Projection, ViewPos};
use image::RgbaImage;
use std::path::Path;

/// Every entry that a pixel can name. Entry 0 is transparent.
pub fn palette(map: Map<'_>) -> [Color; 256] {
    let entries: &[u16] = map.header().palette.get(map.as_bytes()).unwrap_or(&[]);
    std::array::from_fn(|entry| Color(entries.get(entry).map_or(0, |it| it & !GLOWS)))
}

/// The palette indices of a rectangle of a view, row by row.
pub fn indices(
    map: Map<'_>,
    view: &View<'_>,
    corner: ViewPos,
    (width, height): (u32, u32),
) -> Vec<u8> {
    let scenery = map.first_state();
    let places = (0..height as i32).flat_map(|y| (0..width as i32).map(move |x| (x, y)));
    places
        .map(|(x, y)| view.colour_at(ViewPos::new(corner.x + x, corner.y + y), &scenery))
        .collect()
}

/// The whole map from a dock at 1:1, as the console shows it, transparent around it.
pub fn dock_picture(baked: &BakedMap, dock: Dock) -> RgbaImage {
    let map = baked.map();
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
