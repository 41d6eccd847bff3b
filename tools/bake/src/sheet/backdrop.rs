//! Key colours: the flat backdrop that stands for transparency in an image that has none.

use super::picture::hex;
use crate::scene::Color;
use image::RgbaImage;

type Rgb = [u8; 3];

/// By custom this is transparent wherever it is.
const MAGENTA: Rgb = [255, 0, 255];
/// These are never art when they fill the corners.
const SCREENS: [Rgb; 2] = [[0, 255, 0], [0, 255, 255]];

/// What a sheet's `transparent` says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Key {
    #[default]
    Guess,
    None,
    /// As the console has it, so that it may be written as an editor or as a warning gives it.
    Colour(Color),
}

/// Makes the key colour clear in the frames of one file. Returns a warning if that was a guess, or
/// if a backdrop seems to be left. `may_be_key` is whether the format suggests a colour.
pub(super) fn clear(
    frames: &mut [RgbaImage],
    key: Key,
    may_be_key: impl Fn(Rgb) -> bool,
) -> Option<String> {
    let is_opaque = frames
        .iter()
        .flat_map(|it| it.as_chunks::<4>().0)
        .all(|it| it[3] == 255);
    let backdrop = frames.first().filter(|_| is_opaque).and_then(backdrop_of);
    let mut remove = |is_key: &dyn Fn(Rgb) -> bool| {
        let pixels = frames.iter_mut().flat_map(|it| it.as_chunks_mut::<4>().0);
        let keyed = pixels.filter(|it| is_key([it[0], it[1], it[2]]));
        keyed.map(|pixel| pixel[3] = 0).count() > 0
    };
    match key {
        Key::Colour(colour) if !remove(&|it| Color::from_rgb8(it) == colour) => {
            let colour = hex(colour.0);
            Some(format!("no pixel has the `transparent` colour {colour}"))
        }
        Key::Guess if is_opaque && !remove(&|it| it == MAGENTA) => backdrop.map(|colour| {
            let [red, green, blue] = colour;
            let hex = format!("#{red:02x}{green:02x}{blue:02x}");
            if SCREENS.contains(&colour) || may_be_key(colour) {
                remove(&|it| it == colour);
                format!("took the backdrop {hex} for transparent; `transparent = false` keeps it")
            } else {
                format!("no pixel is clear; if {hex} is a backdrop, set `transparent = \"{hex}\"`")
            }
        }),
        _ => None,
    }
}

/// The colour around a figure, as opposed to the outline of something that fills its picture.
fn backdrop_of(image: &RgbaImage) -> Option<Rgb> {
    let colour = *image.get_pixel_checked(0, 0)?;
    let (right, bottom) = (image.width() - 1, image.height() - 1);
    let corners = |[left, top, right, bottom]: [u32; 4]| {
        let places = [(left, top), (right, top), (left, bottom), (right, bottom)];
        places.iter().filter(|&&at| image[at] == colour).count()
    };
    let rows = image.as_chunks::<4>().0.chunks(image.width() as usize);
    let ends = |(y, row): (u32, &[[u8; 4]])| {
        let first = row.iter().position(|&it| it != colour.0)?;
        let last = row.iter().rposition(|&it| it != colour.0)?;
        Some([first as u32, y, last as u32, y])
    };
    let figure = ((0..).zip(rows).filter_map(ends))
        .reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])?;
    let rgb = [colour[0], colour[1], colour[2]];
    let is_around = corners([0, 0, right, bottom]) >= 3;
    // An outline is a pixel or two thick, and leaves a rectangle inside it.
    let is_wide = figure[0] > 2 || figure[1] > 2 || figure[2] + 2 < right || figure[3] + 2 < bottom;
    (is_around && (SCREENS.contains(&rgb) || is_wide || corners(figure) >= 2)).then_some(rgb)
}
