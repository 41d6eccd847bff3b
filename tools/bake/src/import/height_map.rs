//! A grey picture as a map's heights: a pixel is a cell, and the lighter it is the higher.

use std::path::Path;

use image::{Rgba, RgbaImage};

use crate::files::Files;
use crate::scene::{Floor, MAX_CELLS, MAX_Z, WalkGrid};
use crate::{Error, Place, Result};

/// The most steps from the darkest grey to the lightest.
const MOST_STEPS: u16 = 16;
/// A JPEG's greys are not quite grey.
const TINT: u8 = 8;

/// Whether a file's name is that of a still image.
pub(crate) fn is_image(path: &Path) -> bool {
    matches!(&*Files::extension(path), "png" | "bmp" | "jpg" | "jpeg")
}

/// Whether an image could hardly be a sprite: it is all grey, and nothing in it is clear.
pub(crate) fn is_plainly_one(image: &RgbaImage) -> bool {
    let mut pixels = image.as_chunks().0.iter();
    pixels.all(|&it| it[3] == 255 && is_grey(&Rgba(it)))
}

fn is_grey(&Rgba([red, green, blue, _]): &Rgba<u8>) -> bool {
    red.max(green).max(blue) - red.min(green).min(blue) <= TINT
}

/// Its heights in steps of `step` pixels, and what was done to make them fit.
pub(super) fn read(path: &Path, files: &mut Files, step: u8) -> Result<(WalkGrid, Vec<String>)> {
    let image = files.image(path)?;
    let is_tinted = |pixel: &Rgba<u8>| pixel[3] >= 128 && !is_grey(pixel);
    if let Some((x, y, _)) = image.enumerate_pixels().find(|it| is_tinted(it.2)) {
        let cause = "this kind of map is a grey picture of heights, and this pixel has a colour";
        let error = Error::new(path, cause).at(Place::Pixel { x, y });
        return Err(error.with_help("save it as greyscale; a sprite belongs in a sheet"));
    }
    let (width, height) = (image.width() as usize, image.height() as usize);
    let shrink = width.max(height).div_ceil(MAX_CELLS).max(1);
    let mut grid = WalkGrid::new(width.div_ceil(shrink), height.div_ceil(shrink));
    let mut warnings = Vec::new();
    if shrink > 1 {
        warnings.push(format!(
            "made a cell of each {shrink}×{shrink} px, since a map's side may have {MAX_CELLS} cells"
        ));
    }

    // For each cell, the sum and the number of its opaque pixels.
    let mut sums = vec![(0_u32, 0_u32); grid.cells().len()];
    let mut is_used = [false; 256];
    for (y, row) in image.as_raw().chunks((4 * width).max(1)).enumerate() {
        let cells = sums[y / shrink * grid.width()..].iter_mut();
        for (cell, pixels) in cells.zip(row.as_chunks::<4>().0.chunks(shrink)) {
            for &[_, grey, ..] in pixels.iter().filter(|pixel| pixel[3] >= 128) {
                *cell = (cell.0 + u32::from(grey), cell.1 + 1);
                is_used[usize::from(grey)] = true;
            }
        }
    }
    let greys: Vec<u8> = (0..=255).filter(|&it| is_used[usize::from(it)]).collect();
    let (Some(&darkest), Some(&lightest)) = (greys.first(), greys.last()) else {
        return Err(Error::new(
            path,
            "there are no heights here: every pixel is clear",
        ));
    };
    // Terraces get a step for each least difference between them. A smooth slope has too many.
    let range = f64::from(lightest - darkest).max(1.0);
    let least = greys.windows(2).map(|pair| pair[1] - pair[0]).min();
    let wanted = (range / f64::from(least.unwrap_or(1))).round() as u16;
    let steps = wanted.min(MOST_STEPS).min(MAX_Z / u16::from(step) - 1);
    if steps < wanted {
        let greys = format!("the greys from {darkest} to {lightest}");
        warnings.push(format!("spread {greys} over {steps} steps of {step} px"));
    }
    let across = grid.width();
    for (index, &(sum, count)) in sums.iter().enumerate().filter(|it| it.1.1 > 0) {
        let share = (f64::from(sum) / f64::from(count) - f64::from(darkest)) / range;
        let z = (1 + (share * f64::from(steps)).round() as u16) * u16::from(step);
        if let Some(cell) = grid.get_mut((index % across) as i32, (index / across) as i32) {
            cell.ground = Some(Floor {
                z,
                ..Floor::default()
            });
        }
    }
    Ok((grid, warnings))
}
