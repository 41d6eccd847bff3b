//! Splits a pattern of heights into near pixels and far ones, which spares the console most of a trace.

use dimetric::internal::format::{Pattern, Split};

/// Depths that differ by less than this are of one surface.
const LEAST_GAP: u8 = 4;

#[derive(Clone, Copy)]
struct Pixel {
    x: usize,
    y: usize,
    height: u8,
    depth: u8,
}

/// The pixels of a pattern, from the furthest to the nearest.
fn pixels_of(pattern: &Pattern) -> [Pixel; 64] {
    let mut pixels = std::array::from_fn(|n| {
        let (x, y) = (n % 8, n / 8);
        let height = pattern[y * 2 + x % 2].to_le_bytes()[x / 2];
        let depth = height + y as u8;
        Pixel {
            x,
            y,
            height,
            depth,
        }
    });
    pixels.sort_by_key(|it| it.depth);
    pixels
}

/// The split that is likeliest to serve, where nothing is known of the sprites.
pub(super) fn at_widest_gap(pattern: &Pattern) -> Split {
    let pixels = pixels_of(pattern);
    let gaps = pixels
        .windows(2)
        .map(|pair| (pair[1].depth - pair[0].depth, pair[1].depth));
    let (gap, from) = gaps.max().unwrap_or_default();
    let lowest = pixels.iter().filter(|it| it.height == 0).count();
    split(&pixels, |it| match gap {
        LEAST_GAP.. => it.depth >= from,
        // The foot of a wall, or else nothing but its face.
        _ => it.height > 0 || lowest < 4,
    })
}

/// The split that is exact for a sprite with this floor and depth, if any is.
pub(super) fn for_sprite(pattern: &Pattern, floor: i32, depth: i32) -> Split {
    let is_hidden = |it: &Pixel| i32::from(it.height) > floor && i32::from(it.depth) > depth;
    split(&pixels_of(pattern), is_hidden)
}

fn split(pixels: &[Pixel; 64], is_near: impl Fn(&Pixel) -> bool) -> Split {
    let (near, far): (Vec<Pixel>, Vec<Pixel>) = pixels.iter().partition(|it| is_near(it));
    let mut bits = [0; 2];
    for Pixel { x, y, .. } in &near {
        bits[y / 4] |= 1 << (4 * x + y % 4);
    }
    let far_depth = far.last().map_or(0, |it| it.depth);
    Split {
        near: bits,
        far: far_depth << 1 | u8::from(far.iter().all(|it| it.height == 0)),
        near_height: near.iter().map(|it| it.height).min().unwrap_or(0),
        near_depth: near.first().map_or(0, |it| it.depth),
        nearest: pixels[63].depth,
    }
}
