//! A picture of the console's screen.

use std::path::Path;

use dimetric_toolchain::write_atomically;

/// The screen's width in pixels.
pub const WIDTH: usize = 240;
/// The screen's height in pixels.
pub const HEIGHT: usize = 160;

/// 240×160 pixels in the console's colour format, `0bBBBBBGGGGGRRRRR`.
///
/// mGBA blends with eight bits a channel, so a blended pixel can be one step from the hardware's.
#[derive(Clone, PartialEq, Eq)]
pub struct Screen(Vec<u16>);

impl Screen {
    /// A picture from elsewhere, such as the host renderer, in rows from the top.
    pub fn from_pixels(pixels: &[u16]) -> Self {
        assert_eq!(pixels.len(), WIDTH * HEIGHT, "not a screenful of pixels");
        Self(pixels.iter().map(|pixel| pixel & 0x7fff).collect())
    }

    pub(crate) fn from_mgba(pixels: &[u32]) -> Self {
        let narrow = |p: &u32| (p >> 3 & 0x1f | p >> 6 & 0x3e0 | p >> 9 & 0x7c00) as u16;
        Self(pixels.iter().map(narrow).collect())
    }

    /// Every pixel, in rows from the top.
    pub fn pixels(&self) -> &[u16] {
        &self.0
    }

    /// One pixel.
    pub fn pixel(&self, x: usize, y: usize) -> u16 {
        self.0[y * WIDTH..][..WIDTH][x]
    }

    /// How many different colours it shows.
    pub fn colours(&self) -> usize {
        let distinct: std::collections::HashSet<_> = self.0.iter().collect();
        distinct.len()
    }

    /// The `(x, y)` of each pixel that differs.
    pub fn differences(&self, other: &Self) -> Vec<(usize, usize)> {
        let differing = (0..WIDTH * HEIGHT).filter(|&at| self.0[at] != other.0[at]);
        differing.map(|at| (at % WIDTH, at / WIDTH)).collect()
    }

    /// Writes a PNG, and any folders above it.
    pub fn save_png(&self, path: impl AsRef<Path>) {
        Self::save_sheet(std::slice::from_ref(self), 1, path);
    }

    /// The same for several screens, in rows of `columns`.
    pub fn save_sheet(screens: &[Self], columns: usize, path: impl AsRef<Path>) {
        let (width, height) = (WIDTH * columns, HEIGHT * screens.len().div_ceil(columns));
        let pixel = |at: usize| {
            let (x, y) = (at % width, at / width);
            screens
                .get(y / HEIGHT * columns + x / WIDTH)
                .map_or(0, |it| it.pixel(x % WIDTH, y % HEIGHT))
        };
        let save = || {
            let mut bytes = Vec::new();
            let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
            encoder.set_color(png::ColorType::Rgb);
            let rgb: Vec<u8> = (0..width * height).map(pixel).flat_map(rgb).collect();
            encoder.write_header()?.write_image_data(&rgb)?;
            write_atomically(path.as_ref(), &bytes)
        };
        crate::rom::or_fail(save());
    }
}

impl std::fmt::Debug for Screen {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "Screen of {} colours", self.colours())
    }
}

pub(crate) fn rgb(colour: u16) -> [u8; 3] {
    [0, 5, 10].map(|shift| {
        let channel = (colour >> shift & 31) as u8;
        channel << 3 | channel >> 2
    })
}
