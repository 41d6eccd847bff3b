//! Reads OAM, and works out how much it asks of each scanline.

use crate::HEIGHT;

/// An enabled OAM entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Object {
    /// Its place in OAM; lower is in front.
    pub index: usize,
    /// Its left edge, negative past the screen's.
    pub x: i32,
    /// Its top edge, negative past the screen's.
    pub y: i32,
    /// The width that it covers, which a double-size affine sprite doubles.
    pub width: u32,
    /// The height that it covers.
    pub height: u32,
    /// Whether it has a matrix.
    pub affine: bool,
    /// Its three attributes as they are.
    pub attributes: [u16; 3],
}

pub(crate) fn enabled(oam: &[u8]) -> Vec<Object> {
    let entries = oam.chunks_exact(8).enumerate();
    entries.filter_map(decode).collect()
}

fn decode((index, entry): (usize, &[u8])) -> Option<Object> {
    let attributes = [0, 2, 4].map(|at| u16::from_le_bytes([entry[at], entry[at + 1]]));
    let [first, second, _] = attributes;
    let (affine, hidden_or_doubled) = (first & 0x100 != 0, first & 0x200 != 0);
    let size = usize::from(second >> 14);
    let (long, short) = [(16, 8), (32, 8), (32, 16), (64, 32)][size];
    let (width, height) = match first >> 14 {
        0 => (8 << size, 8 << size),
        1 => (long, short),
        2 => (short, long),
        _ => return None,
    };
    let scale = match (affine, hidden_or_doubled) {
        (false, true) => return None,
        (true, true) => 2,
        (_, false) => 1,
    };
    let (x, y) = (i32::from(second & 0x1ff), i32::from(first & 0xff));
    let wraps = y + (height * scale) as i32 > 256;
    Some(Object {
        index,
        x: if x >= 256 { x - 512 } else { x },
        y: if wraps { y - 256 } else { y },
        width: width * scale,
        height: height * scale,
        affine,
        attributes,
    })
}

/// The sprite cycles of the fullest scanline. A sprite off the side of the screen counts in full.
pub(crate) fn scanline_load(objects: &[Object]) -> u32 {
    let load = |line: i32| {
        let crossing = objects
            .iter()
            .filter(|object| (object.y..object.y + object.height as i32).contains(&line));
        crossing
            .map(|object| match object.affine {
                true => 10 + 2 * object.width,
                false => object.width,
            })
            .sum()
    };
    (0..HEIGHT as i32).map(load).max().unwrap_or(0)
}
