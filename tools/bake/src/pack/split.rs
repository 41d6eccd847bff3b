//! Splits a pattern of heights into near pixels and far ones, which spares the console most of a trace.

use dimetric::internal::format::{Pattern, Split};

/// How many of the commonest patterns get a split: of the exact views, and of the packed ones. They
/// serve about two in three uneven tiles, for under 6 KB.
pub(super) const EXACT_SPLITS: usize = 224;
pub(super) const PACKED_SPLITS: usize = 256;

/// Depths that differ by less than this are of one surface.
const LEAST_GAP: u8 = 4;

#[derive(Clone, Copy)]
struct Pixel {
    x: usize,
    y: usize,
    height: u8,
    depth: u8,
}

/// The splits of the first `count` patterns. None of those is half of a tall tile.
pub(super) fn splits(patterns: &[Pattern], count: usize) -> Vec<Split> {
    patterns.iter().take(count).map(split).collect()
}

fn split(pattern: &Pattern) -> Split {
    let mut pixels: [Pixel; 64] = std::array::from_fn(|n| {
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
    let gaps = pixels
        .windows(2)
        .map(|pair| (pair[1].depth - pair[0].depth, pair[1].depth));
    let (gap, from) = gaps.max().unwrap_or_default();
    let lowest = pixels.iter().filter(|it| it.height == 0).count();
    let (near, far): (Vec<Pixel>, Vec<Pixel>) = pixels.iter().partition(|it| match gap {
        LEAST_GAP.. => it.depth >= from,
        // The foot of a wall, or else nothing but its face.
        _ => it.height > 0 || lowest < 4,
    });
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
