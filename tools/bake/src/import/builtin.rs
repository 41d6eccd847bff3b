//! The materials that every map may use without a file: each a short ramp of colours and a pattern.

use super::material::{Art, hash};
use crate::scene::{Color, Texture};

/// The names that [`material`] knows.
pub(super) const MATERIALS: [&str; 13] = [
    "grass", "dirt", "sand", "snow", "rock", "paving", "water", "wood", "brick", "plaster",
    "tiles", "bark", "leaves",
];

/// The built-in kinds of prop, in the scene file's own format.
pub(super) const PROPS: &str = include_str!("props.toml");

/// Darkest, dark, plain, light.
type Tones = [u32; 4];

const GRASS: Tones = [0x408048, 0x60a048, 0x70b050, 0x88c058];
const EARTH: Tones = [0x785048, 0x986848, 0xb08058, 0xc89868];
const DIRT: Tones = [0x986848, 0xb89060, 0xc8a070, 0xd8b880];
const SAND: Tones = [0xc8a070, 0xd8c088, 0xe8d098, 0xf0e0b0];
const SNOW: Tones = [0xb0c0e0, 0xd8e0f0, 0xe8f0f8, 0xf8f8f8];
const STONE: Tones = [0x686878, 0x888890, 0xa0a0a0, 0xb8b8b0];
const WATER: Tones = [0x3868b0, 0x4078c0, 0x4888d0, 0x88c0e8];
const WOOD: Tones = [0x785048, 0xa87048, 0xc08850, 0xd0a060];
const BRICK: Tones = [0xc8b098, 0xa85048, 0xc06050, 0xd07858];
const PLASTER: Tones = [0xc8b098, 0xe0d0b0, 0xf0e0c0, 0xf8e8d0];
const TILES: Tones = [0x803840, 0xa85048, 0xc06050, 0xd07858];
const BARK: Tones = [0x583838, 0x785048, 0x986848, 0x986848];
const LEAVES: Tones = [0x307048, 0x408048, 0x509848, 0x70b050];

fn tone(tones: Tones, index: usize) -> Option<Color> {
    let [_, rgb @ ..] = tones[index].to_be_bytes();
    Some(Color::from_rgb8(rgb))
}

fn pattern(tones: Tones, [width, height]: [u32; 2], at: impl Fn(i32, i32) -> usize) -> Texture {
    Texture::from_fn(width, height, |x, y| tone(tones, at(x, y)))
}

/// Soft patches of the dark and light tones, kept off the edges so that any variants may meet.
fn mottled(tones: Tones, variants: i32) -> Vec<Texture> {
    let variant = |seed: i32| {
        pattern(tones, [16, 16], |x, y| {
            let patch = (0..6).find(|&patch| {
                let roll = hash(seed, patch) as i32 & 0xffff;
                let (dx, dy) = (x - 2 - roll % 12, y - 2 - roll / 12 % 12);
                // Long across the screen at the even docks, like tufts and ripples.
                (dx + dy).pow(2) * 3 + (dx - dy).pow(2) <= [3, 9, 4, 16, 5, 3][patch as usize]
            });
            patch.map_or(2, |patch| [3, 1][patch as usize % 2])
        })
    };
    (0..variants).map(variant).collect()
}

/// Wavering beds of rock or earth, with a crack here and there.
fn strata(tones: Tones) -> Vec<Texture> {
    const BEDS: &[u8; 24] = b"322221103222221103222110";
    const WAVE: &[u8; 32] = b"00001111122211110000011111110000";
    vec![pattern(tones, [32, 24], |x, y| {
        let row = (y as usize + usize::from(WAVE[x as usize] - b'0')) % BEDS.len();
        let bed = BEDS[..row].iter().filter(|&&tone| tone == b'0').count() as i32;
        match (usize::from(BEDS[row] - b'0'), (x + bed * 11 + y / 3) % 16) {
            (tone @ 1.., 0) => tone - 1,
            (0, 5..=8) => 1,
            (tone, _) => tone,
        }
    })]
}

/// A ragged overhang, with a line of shade under it.
fn lip(tones: Tones) -> Vec<Texture> {
    let hang = |depths: &[u8; 16]| {
        Texture::from_fn(16, 5, |x, y| {
            match i32::from(depths[x as usize] - b'0') - y {
                1.. => tone(tones, 1),
                0 => tone(tones, 0),
                _ => None,
            }
        })
    };
    vec![hang(b"2233322112334322"), hang(b"2112233443221122")]
}

/// Blocks in courses, each course shifted by half a block; joints take the first tone.
fn courses(tones: Tones, [width, height]: [i32; 2], joint: i32) -> Vec<Texture> {
    vec![pattern(tones, [16, 16], |x, y| {
        let x = (x + y / height % 2 * width / 2) % 16;
        match (x % width < joint, y % height >= height - joint) {
            (false, false) => [2, 3, 2, 1, 2][hash(x / width, y / height) % 5],
            _ => 0,
        }
    })]
}

fn planks() -> Vec<Texture> {
    vec![pattern(WOOD, [16, 16], |x, y| match (y % 4, y / 4) {
        (3, _) => 1,
        (_, plank) if x == [3, 11, 7, 14][plank as usize] => 1,
        (_, plank) => 2 + plank as usize % 2,
    })]
}

fn roof_tiles() -> Vec<Texture> {
    vec![pattern(TILES, [16, 16], |x, y| {
        match ((x + y / 4 * 2) % 4, y % 4) {
            (_, 0) => 1,
            (0, _) => 1,
            (2, 3) => 3,
            _ => 2,
        }
    })]
}

fn leaves() -> Vec<Texture> {
    vec![pattern(LEAVES, [16, 16], |x, y| {
        match ((x + y / 4 * 3) % 8, y % 4) {
            (1..=2, 1) => 3,
            (4..=6, 3) | (7, 2) => 1,
            _ => 2,
        }
    })]
}

fn water() -> Vec<Texture> {
    let ripples = |seed: i32| {
        Texture::animated(16, 16, 4, |x, y, frame| {
            let ripple = (0..3).find_map(|ripple| {
                let roll = hash(seed, ripple) as i32 & 0xffff;
                let (dx, dy) = (x - 3 - roll % 10, y - 1 - ripple * 5 - roll / 10 % 4);
                let reach = [1, 3, 4, 2][(frame + ripple as usize + seed as usize) % 4];
                let shine = if ripple == 0 { 3 } else { 1 };
                (dy == 0 && dx.abs() < reach).then_some(shine)
            });
            tone(WATER, ripple.unwrap_or(2))
        })
    };
    (0..2).map(ripples).collect()
}

/// The built-in material of this name.
pub(super) fn material(name: &str) -> Option<Art> {
    let grain = |x: i32, y: i32| [2, 2, 1, 2, 0, 1][(x + y / 5) as usize % 6];
    let falls = |_: i32, y: i32| usize::from(y % 8 < 5);
    let (top, side, lip) = match name {
        "grass" => (mottled(GRASS, 4), strata(EARTH), lip(GRASS)),
        "dirt" => (mottled(DIRT, 3), strata(EARTH), vec![]),
        "sand" => (mottled(SAND, 3), strata(DIRT), lip(SAND)),
        "snow" => (mottled(SNOW, 3), strata(STONE), lip(SNOW)),
        "rock" => (mottled(STONE, 3), strata(STONE), vec![]),
        "paving" => {
            let tones = [STONE[1], STONE[2], STONE[3], STONE[3]];
            (courses(tones, [8, 8], 1), courses(STONE, [8, 4], 1), vec![])
        }
        "water" => (water(), vec![pattern(WATER, [1, 8], falls)], vec![]),
        "wood" => (planks(), planks(), vec![]),
        "brick" => (mottled(STONE, 1), courses(BRICK, [8, 4], 1), vec![]),
        "plaster" => (mottled(PLASTER, 1), mottled(PLASTER, 1), vec![]),
        "tiles" => (roof_tiles(), planks(), vec![]),
        "bark" => (
            mottled(WOOD, 1),
            vec![pattern(BARK, [6, 30], grain)],
            vec![],
        ),
        "leaves" => (leaves(), leaves(), vec![]),
        _ => return None,
    };
    Some(Art {
        top,
        side,
        lip,
        border: name != "water",
    })
}

/// Posts and two rails.
pub(super) fn fence() -> Texture {
    Texture::from_fn(16, 12, |x, y| match (x % 8, y) {
        (0, 0) | (7, 0) => tone(SAND, 1),
        (7, _) => tone(WOOD, 3),
        (0, _) => tone(WOOD, 2),
        (_, 2 | 7) => tone(WOOD, 3),
        (_, 3 | 8) => tone(WOOD, 1),
        _ => None,
    })
}
