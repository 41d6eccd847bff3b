//! A game's font, frame and icons, and measuring and wrapping text in them.
//!
//! agb's fonts cannot be read from outside it or on the host, and its layout takes too long for a menu in
//! the middle of a turn. So the kit has glyphs of its own.

use super::canvas::Canvas;
use alloc::string::String;
use alloc::vec::Vec;

/// From one line of text to the next, in pixels.
pub const LINE: i32 = 11;
/// The height of a capital letter.
const CAPITAL: i32 = 7;

/// A picture of up to 15 colours.
pub struct Picture {
    /// In pixels.
    pub width: i32,
    /// In pixels.
    pub height: i32,
    /// Strips 8 pixels wide, from the left. A word is one row of a strip.
    pub strips: &'static [u32],
    /// Its own colours, if they are not the theme's. It is then shown alone, by [`Theme::picture`].
    pub palette: Option<&'static [u16; 16]>,
}

impl Picture {
    /// One of its strips; empty if it has not so many.
    pub fn strip(&self, index: usize) -> &'static [u32] {
        let height = self.height as usize;
        self.strips
            .get(index * height..(index + 1) * height)
            .unwrap_or_default()
    }
}

/// One of the 16 colours of a theme's `palette.png`, by its place. 0 is transparent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ink(pub u8);

impl Ink {
    /// The inside of a window.
    pub const FILL: Self = Self(1);
    /// Ordinary text.
    pub const TEXT: Self = Self(2);
    /// Text of less weight.
    pub const PALE: Self = Self(3);
    /// What cannot be chosen, and the empty part of a bar.
    pub const GREY: Self = Self(4);
    /// Words between asterisks.
    pub const EMPHASIS: Self = Self(11);

    /// Eight pixels of it.
    pub(super) const fn word(self) -> u32 {
        (self.0 & 15) as u32 * 0x1111_1111
    }
}

#[doc(hidden)]
pub struct Glyph {
    pub letter: char,
    /// From it to the next.
    pub advance: i8,
    /// From the top of a capital down to its first row.
    pub top: i8,
    /// A mask of four bits for each pixel.
    pub rows: &'static [u32],
}

/// The look of a game's interface. `dimetric-kit-bake` makes it, and its methods make [panels](super::Panel).
///
/// In any text, words between asterisks are emphasised, and an icon's letter is that icon.
pub struct Theme {
    /// The colours of all that has none of its own.
    pub palette: &'static [u16; 16],
    /// A window of 3×3 tiles, whose middle is stretched.
    pub frame: &'static Picture,
    /// A menu's pointer.
    pub pointer: &'static Picture,
    /// The sign to read on.
    pub more: &'static Picture,
    /// By letter, from the space.
    #[doc(hidden)]
    pub glyphs: &'static [Glyph],
    #[doc(hidden)]
    pub icons: &'static [(char, &'static Picture)],
}

impl Theme {
    /// A letter that the font lacks can only come of text that is put together on the console. It is a
    /// question mark.
    #[inline(always)]
    fn glyph(&self, letter: char) -> Option<&'static Glyph> {
        let find = |letter| {
            self.glyphs
                .binary_search_by_key(&letter, |it| it.letter)
                .ok()
        };
        let guess = self.glyphs.get((letter as usize).wrapping_sub(32));
        guess
            .filter(|it| it.letter == letter)
            .or_else(|| self.glyphs.get(find(letter).or_else(|| find('?'))?))
    }

    #[inline(always)]
    fn icon(&self, letter: char) -> Option<&'static Picture> {
        (!letter.is_ascii())
            .then(|| self.icons.iter().find(|it| it.0 == letter))?
            .map(|it| it.1)
    }

    #[inline(always)]
    fn advance(&self, letter: char) -> i32 {
        match self.icon(letter) {
            Some(icon) => icon.width + 1,
            None if letter == '*' => 0,
            None => self.glyph(letter).map_or(0, |it| it.advance.into()),
        }
    }

    /// The width of one line, in pixels.
    pub fn width(&self, line: &str) -> i32 {
        line.chars().map(|letter| self.advance(letter)).sum::<i32>() - 1
    }

    /// Breaks text into lines of at most `width` pixels: at spaces, or inside a word that is wider.
    pub fn wrap(&self, text: &str, width: i32) -> String {
        let mut wrapped = String::with_capacity(text.len() + 4);
        // The line's width so far; and where its last space is, with the width up to the next word.
        let (mut x, mut space) = (0, None);
        for letter in text.chars() {
            let advance = self.advance(letter);
            if letter == '\n' {
                (x, space) = (-advance, None);
            } else if letter == ' ' {
                space = Some((wrapped.len(), x + advance));
            } else if x + advance - 1 > width {
                if let Some((at, before)) = space.take() {
                    wrapped.replace_range(at..=at, "\n");
                    x -= before;
                }
                if x > 0 && x + advance - 1 > width {
                    wrapped.push('\n');
                    x = 0;
                }
            }
            wrapped.push(letter);
            x += advance;
        }
        wrapped
    }

    /// Wraps text, and divides it into pages of so many lines. An empty line ends a page early.
    pub fn pages(&self, text: &str, width: i32, lines: usize) -> Vec<String> {
        let (mut pages, mut count, mut is_emphasised) = (Vec::<String>::new(), lines, false);
        for line in self.wrap(text, width).lines() {
            match pages.last_mut() {
                _ if line.is_empty() => count = lines,
                Some(page) if count < lines => {
                    page.extend(["\n", line]);
                    count += 1;
                }
                _ => {
                    pages.push([if is_emphasised { "*" } else { "" }, line].concat());
                    count = 1;
                }
            }
            is_emphasised ^= line.bytes().filter(|&byte| byte == b'*').count() % 2 == 1;
        }
        pages
    }
}

/// Where the next letter goes.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    left: i32,
    pub x: i32,
    pub y: i32,
    ink: Ink,
    is_emphasised: bool,
}

impl Pen {
    pub const fn new(x: i32, y: i32, ink: Ink) -> Self {
        Self {
            left: x,
            x,
            y,
            ink,
            is_emphasised: false,
        }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, theme: &Theme, letter: char) {
        if letter == '\n' {
            (self.x, self.y) = (self.left, self.y + LINE);
        } else if letter == '*' {
            self.is_emphasised = !self.is_emphasised;
        } else if let Some(icon) = theme.icon(letter) {
            for index in 0..(icon.width as usize).div_ceil(8) {
                canvas.stamp(
                    self.x + 8 * index as i32,
                    self.y - (icon.height - CAPITAL) / 2,
                    icon.strip(index),
                );
            }
            self.x += icon.width + 1;
        } else if let Some(glyph) = theme.glyph(letter) {
            let ink = if self.is_emphasised {
                Ink::EMPHASIS
            } else {
                self.ink
            };
            canvas.stencil(self.x, self.y + i32::from(glyph.top), glyph.rows, ink);
            self.x += i32::from(glyph.advance);
        }
    }
}
