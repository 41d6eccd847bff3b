//! Filling what the cut has taken from a picture with a plain, outlined shape.
//!
//! The console runs `fill.s`; the host runs the readable twin here, and a ROM test compares the two.

#[cfg(gba)]
mod asm;

#[cfg(gba)]
pub(super) use asm::fill;

/// The size of a picture: in words, in tiles across, and in half tiles down.
#[derive(Clone, Copy)]
#[cfg_attr(not(gba), expect(dead_code, reason = "the twin prepares nothing"))]
pub(super) struct Shape {
    words: usize,
    across: usize,
    halves: usize,
}

/// Gives an ink to each pixel that `picture` has and its cut copy `out` lacks. If it `is_hidden`, that is
/// every pixel, whatever `out` holds. The picture is `across` tiles wide; the console works in `_room`.
#[cfg(not(gba))]
pub(super) fn fill(
    picture: &[u32],
    across: usize,
    inks: u8,
    is_hidden: bool,
    out: &mut [u32],
    _room: &mut [u32],
    _ready_for: &mut Option<Shape>,
) {
    if is_hidden {
        out.fill(0);
    }
    let word = |x: usize, y: usize| (y / 8 * across + x / 8) * 8 + y % 8;
    let has = |pixels: &[u32], x: usize, y: usize| {
        let row = (x < 8 * across && y < 64).then(|| pixels.get(word(x, y)));
        row.flatten()
            .is_some_and(|row| row >> (x % 8 * 4) & 15 != 0)
    };
    for (x, y) in
        (0..picture.len() / across.max(1)).flat_map(|y| (0..8 * across).map(move |x| (x, y)))
    {
        if has(picture, x, y) && !has(out, x, y) {
            let around = [
                (x.wrapping_sub(1), y),
                (x + 1, y),
                (x, y.wrapping_sub(1)),
                (x, y + 1),
            ];
            let is_inside = around.iter().all(|&(x, y)| has(picture, x, y));
            let ink = if is_inside { inks & 15 } else { inks >> 4 };
            if let Some(row) = out.get_mut(word(x, y)) {
                *row |= u32::from(ink) << (x % 8 * 4);
            }
        }
    }
}
