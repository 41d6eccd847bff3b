//! One frame of a sprite, and the hardware's sprite sizes.

use crate::scene::Color;
use dimetric::internal::sheet::{MAX_PICTURE_SIDE, PIECE_GRAIN};

/// The twelve sizes, smallest first; of two with the same area the narrower, which costs a
/// scanline less.
pub(super) const SIZES: [[u32; 2]; 12] = [
    [8, 8],
    [8, 16],
    [16, 8],
    [8, 32],
    [16, 16],
    [32, 8],
    [16, 32],
    [32, 16],
    [32, 32],
    [32, 64],
    [64, 32],
    [64, 64],
];

/// The smallest size that holds so much: one of the hardware's, or else one of several pieces.
pub(super) fn size_to_hold(extent: [u32; 2]) -> Option<[u32; 2]> {
    let large = extent.map(|side| side.next_multiple_of(PIECE_GRAIN.into()));
    let large = Some(large).filter(|it| it[0].max(it[1]) <= u32::from(MAX_PICTURE_SIDE));
    let holds = |size: &[u32; 2]| size[0] >= extent[0] && size[1] >= extent[1];
    SIZES.into_iter().find(holds).or(large)
}

/// RGB555 colours, row by row; `None` is transparent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<Option<u16>>,
}

impl Picture {
    /// From 8-bit RGBA. The console has no translucent sprite pixels, so half alpha decides.
    pub fn from_rgba(size: [u32; 2], rgba: &[u8]) -> Self {
        let pixel = |p: &[u8; 4]| (p[3] >= 128).then(|| Color::from_rgb8([p[0], p[1], p[2]]).0);
        Self {
            size,
            pixels: rgba.as_chunks().0.iter().map(pixel).collect(),
        }
    }

    /// The part of `size` from `corner`; transparent where it passes the edge.
    pub fn window(&self, corner: [u32; 2], size: [u32; 2]) -> Self {
        let [width, height] = self.size;
        let pixel = |n: u32| {
            let (x, y) = (corner[0] + n % size[0], corner[1] + n / size[0]);
            (x < width && y < height)
                .then(|| self.pixels[(y * width + x) as usize])
                .flatten()
        };
        Self {
            size,
            pixels: (0..size[0] * size[1]).map(pixel).collect(),
        }
    }

    pub fn mirrored(&self) -> Self {
        let rows = self.pixels.chunks(self.size[0] as usize);
        Self {
            size: self.size,
            pixels: rows.flat_map(|row| row.iter().rev()).copied().collect(),
        }
    }

    /// The first column, first row, last column and last row that have opaque pixels.
    pub fn opaque(&self) -> Option<[u32; 4]> {
        let ends = |(y, row): (u32, &[Option<u16>])| {
            let first = row.iter().position(Option::is_some)?;
            let last = row.iter().rposition(Option::is_some)?;
            Some([first as u32, y, last as u32, y])
        };
        (0..)
            .zip(self.pixels.chunks(self.size[0].max(1) as usize))
            .filter_map(ends)
            .reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])
    }
}

/// The colour as an artist writes it.
pub(super) fn hex(colour: u16) -> String {
    let [red, green, blue] = Color(colour).channels().map(|five| five << 3);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
