//! Filling what the cut has taken from a picture with a plain, outlined shape.
//!
//! The console runs `fill.s`; the host runs the readable twin here, and a ROM test compares the two.

#[cfg(gba)]
mod asm;

#[cfg(gba)]
use asm::fill;

use super::Stencil;

/// Where the console works on silhouettes. It must be on the stack, which is in IWRAM.
pub(crate) struct Workshop {
    /// The routine, and a grid for the largest picture.
    room: [u32; 116 + 10 * 17],
    /// The shape of picture that the last silhouette has left it ready for.
    ready_for: Option<Shape>,
}

impl Workshop {
    pub const fn new() -> Self {
        Self {
            room: [0; _],
            ready_for: None,
        }
    }

    /// As [`Stencil::cut`], but the hidden pixels stay as a plain shape. `inks` has the palette entry
    /// of its inside in the low four bits, and that of its outline in the high four. With no stencil,
    /// all of it is hidden.
    #[inline(always)]
    pub fn silhouette(
        &mut self,
        stencil: Option<&Stencil>,
        picture: &[u32],
        width: usize,
        inks: u8,
        out: &mut [u32],
    ) {
        if let Some(stencil) = stencil {
            stencil.cut(picture, width, out);
        }
        self.fill(picture, width, inks, stencil.is_none(), out);
    }

    /// The same where `out` has been cut already, or else all of it `is_hidden`.
    #[inline(always)]
    pub fn fill(
        &mut self,
        picture: &[u32],
        width: usize,
        inks: u8,
        is_hidden: bool,
        out: &mut [u32],
    ) {
        fill(
            picture,
            width >> 3,
            inks,
            is_hidden,
            out,
            &mut self.room,
            &mut self.ready_for,
        );
    }
}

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
fn fill(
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
