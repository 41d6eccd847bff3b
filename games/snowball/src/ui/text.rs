//! Measuring and drawing text. agb's own layout takes too long for a menu in the middle of a turn.
//!
//! Words between asterisks are gold, and the characters of [`icon`] are pictures.

use super::canvas::{Canvas, Ink, Picture};
use crate::assets::art;

/// From one line to the next, in pixels.
pub const LINE: i32 = 11;

struct Glyph {
    width: i32,
    top: i32,
    /// A mask of four bits for each pixel.
    rows: &'static [u32],
}

static FONT: [Glyph; 95] = include!(concat!(env!("OUT_DIR"), "/font.rs"));

fn glyph(letter: char) -> &'static Glyph {
    FONT.get((letter as usize).wrapping_sub(32))
        .unwrap_or(&FONT[0])
}

#[inline(always)]
fn icon(letter: char) -> Option<&'static Picture> {
    Some(match letter {
        ..='~' => return None,
        'Ⓐ' => &art::A,
        'Ⓑ' => &art::B,
        'Ⓛ' => &art::L,
        'Ⓡ' => &art::R,
        'Ⓢ' => &art::START,
        '✚' => &art::PAD,
        '♥' => &art::HEART,
        '●' => &art::BALL,
        '○' => &art::NO_BALL,
        '★' => &art::STAR,
        _ => return None,
    })
}

#[inline(always)]
fn advance(letter: char) -> i32 {
    match icon(letter) {
        Some(icon) => icon.width + 1,
        None if letter == '*' => 0,
        None => glyph(letter).width + 1,
    }
}

/// The width of one line, in pixels.
pub fn width(line: &str) -> i32 {
    line.chars().map(advance).sum::<i32>() - 1
}

/// Where the next letter goes.
#[derive(Clone, Copy)]
pub struct Pen {
    pub x: i32,
    pub y: i32,
    pub ink: Ink,
    pub emphasis: bool,
}

impl Pen {
    pub fn draw(&mut self, canvas: &mut Canvas, letter: char) {
        if letter == '*' {
            self.emphasis = !self.emphasis;
        } else if let Some(icon) = icon(letter) {
            for index in 0..(icon.width as usize).div_ceil(8) {
                canvas.stamp(
                    self.x + 8 * index as i32,
                    self.y - (icon.height - 7) / 2,
                    icon.strip(index),
                );
            }
        } else if letter != ' ' {
            let glyph = glyph(letter);
            canvas.stencil(
                self.x,
                self.y + glyph.top,
                glyph.rows,
                if self.emphasis { Ink::Gold } else { self.ink },
            );
        }
        self.x += advance(letter);
    }
}
