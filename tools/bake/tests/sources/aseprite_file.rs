//! Writes Aseprite files, as the editor's file specification lays them out.

use std::io::Write;

pub const RED: [u8; 4] = [248, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 248, 255];

/// Kinds of layer, and bits of its flags.
pub const GROUP: u16 = 1;
pub const TILEMAP: u16 = 2;
pub const VISIBLE: u16 = 1;
pub const BACKGROUND: u16 = 8;

pub fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|it| it.to_le_bytes()).collect()
}

pub fn longs(longs: &[u32]) -> Vec<u8> {
    longs.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [words(&[text.len() as u16]), text.into()].concat()
}

fn sized(body: &[u8]) -> Vec<u8> {
    [&longs(&[body.len() as u32 + 4]), body].concat()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A square file of `depth` bits a pixel, from the chunks of each frame. A frame lasts 100 ms.
pub fn file(side: u16, depth: u16, flags: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut file = words(&[
        0xA5E0,
        frames.len() as u16,
        side,
        side,
        depth,
        flags,
        0,
        100,
    ]);
    file.resize(124, 0);
    for chunks in frames {
        let count = chunks.len() as u16;
        let chunks = chunks.iter().flat_map(|chunk| sized(chunk)).collect();
        file.extend(sized(
            &[words(&[0xF1FA, count, 100, 0, count, 0]), chunks].concat(),
        ));
    }
    sized(&file)
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub flags: u16,
    pub kind: u16,
    pub level: u16,
    pub blend: u16,
    pub opacity: u16,
}

pub const LAYER: Layer = Layer {
    flags: VISIBLE,
    kind: 0,
    level: 0,
    blend: 0,
    opacity: 255,
};

impl Layer {
    /// A layer of tiles uses tileset 0.
    pub fn named(self, name: &str) -> Vec<u8> {
        let Self {
            flags,
            kind,
            level,
            blend,
            opacity,
        } = self;
        let tileset = if kind == TILEMAP {
            vec![0; 4]
        } else {
            Vec::new()
        };
        [
            words(&[0x2004, flags, kind, level, 0, 0, blend, opacity, 0]),
            text(name),
            tileset,
        ]
        .concat()
    }
}

fn cel_head(layer: u16, [x, y]: [i16; 2], kind: u16, z: i16) -> Vec<u8> {
    let place = words(&[0x2005, layer, x as u16, y as u16]);
    [place, vec![255], words(&[kind, z as u16]), vec![0; 5]].concat()
}

pub fn cel(layer: u16, at: [i16; 2], size: [u16; 2], pixels: &[u8]) -> Vec<u8> {
    [cel_head(layer, at, 2, 0), words(&size), zlib(pixels)].concat()
}

/// A cel of one pixel.
pub fn dot(layer: u16, at: [i16; 2], pixel: &[u8]) -> Vec<u8> {
    cel(layer, at, [1, 1], pixel)
}

pub fn linked(layer: u16, frame: u16, z: i16) -> Vec<u8> {
    [cel_head(layer, [0; 2], 1, z), words(&[frame])].concat()
}

/// A row of tiles, whose top three bits flip them along x, along y and diagonally.
pub fn tiles(layer: u16, row: &[u32]) -> Vec<u8> {
    let masks = longs(&[0x1FFF_FFFF, 1 << 31, 1 << 30, 1 << 29]);
    let size = words(&[row.len() as u16, 1, 32]);
    [
        cel_head(layer, [0; 2], 3, 0),
        size,
        masks,
        vec![0; 10],
        zlib(&longs(row)),
    ]
    .concat()
}

pub fn tileset(count: u32, side: u16, pixels: &[u8]) -> Vec<u8> {
    let head = [
        words(&[0x2023]),
        longs(&[0, 6, count]),
        words(&[side, side, 1]),
        vec![0; 14],
    ];
    let data = zlib(pixels);
    [
        head.concat(),
        text("tiles"),
        longs(&[data.len() as u32]),
        data,
    ]
    .concat()
}

/// Changes the entries from `first` on, of a palette of `size`.
pub fn palette(size: u32, first: u32, colours: &[[u8; 4]]) -> Vec<u8> {
    let head = longs(&[size, first, first + colours.len() as u32 - 1, 0, 0]);
    let entries = colours.iter().flat_map(|it| [&[0, 0][..], it].concat());
    [words(&[0x2019]), head, entries.collect()].concat()
}

/// Each tag's name, first and last frame, direction and repeats.
pub fn tags(tags: &[(&str, u16, u16, u8, u16)]) -> Vec<u8> {
    let mut chunk = words(&[0x2018, tags.len() as u16, 0, 0, 0, 0]);
    for &(name, from, to, direction, repeats) in tags {
        let rest = words(&[repeats, 0, 0, 0, 0, 0]);
        chunk.extend([words(&[from, to]), vec![direction], rest, text(name)].concat());
    }
    chunk
}

/// An ICC profile of a screen with sRGB's primaries and one gamma, in 256ths.
pub fn icc(gamma: u16) -> Vec<u8> {
    let big = |longs: &[u32]| Vec::from_iter(longs.iter().flat_map(|it| it.to_be_bytes()));
    let xyz = |xyz: [u32; 3]| [b"XYZ \0\0\0\0".to_vec(), big(&xyz)].concat();
    let curve = [
        b"curv\0\0\0\0".to_vec(),
        big(&[1, u32::from(gamma) << 16, 0]),
    ]
    .concat();
    let parts = [
        (b"rXYZ", xyz([0x6FA2, 0x38F5, 0x0390])),
        (b"gXYZ", xyz([0x6299, 0xB785, 0x18DA])),
        (b"bXYZ", xyz([0x24A0, 0x0F84, 0xB6CF])),
        (b"rTRC", curve.clone()),
        (b"gTRC", curve.clone()),
        (b"bTRC", curve),
    ];
    let start = 132 + 12 * 6;
    let mut profile = [
        big(&[start + 6 * 20, 0, 0x0210_0000]),
        b"mntrRGB XYZ ".to_vec(),
    ]
    .concat();
    profile.resize(36, 0);
    profile.extend(b"acsp");
    profile.resize(128, 0);
    profile.extend(big(&[6]));
    for (number, (name, _)) in (0..).zip(&parts) {
        profile.extend([name.to_vec(), big(&[start + 20 * number, 20])].concat());
    }
    profile.extend(parts.into_iter().flat_map(|it| it.1));
    let length = longs(&[0, 0, 0, profile.len() as u32]);
    [words(&[0x2007, 2, 0]), length, profile].concat()
}

/// A fixed gamma, in 65,536ths.
pub fn gamma(gamma: u32) -> Vec<u8> {
    [words(&[0x2007, 1, 1]), longs(&[gamma, 0, 0])].concat()
}
