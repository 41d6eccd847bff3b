//! A description of what a window holds. Making one is cheap; it is painted later, in spare time.

use super::canvas::{Ink, Picture};
use super::text::{self, LINE, Pen};
use crate::assets::art;
use alloc::borrow::Cow;
use alloc::vec::Vec;

/// From a window's edge to its text.
pub const MARGIN: i32 = 7;

pub type Text = Cow<'static, str>;

pub(super) enum Mark {
    Text(Pen, Text),
    Picture(i32, i32, &'static Picture),
    Strip(i32, i32, &'static [u32]),
    Fill([i32; 4], Ink),
}

pub struct Panel {
    pub width: i32,
    pub height: i32,
    pub(super) window: Option<&'static Picture>,
    pub(super) marks: Vec<Mark>,
}

impl Panel {
    /// A transparent panel.
    pub fn clear(width: i32, height: i32) -> Self {
        Self {
            width,
            height,
            window: None,
            marks: Vec::with_capacity(12),
        }
    }

    /// An empty window, at least 16 pixels a side. The width is rounded up to whole tiles.
    pub fn window(style: &'static Picture, width: i32, height: i32) -> Self {
        Self {
            window: Some(style),
            ..Self::clear((width + 7) & !7, height)
        }
    }

    /// A window with room for some lines of text.
    pub fn for_lines(width: i32, lines: usize) -> Self {
        Self::window(&art::WINDOW, width, lines as i32 * LINE + 2 * MARGIN - 2)
    }

    /// A window that fits `message`.
    pub fn message(message: impl Into<Text>) -> Self {
        let message = message.into();
        let (widest, lines) = message.split('\n').fold((0, 0), |(widest, lines), line| {
            (text::width(line).max(widest), lines + 1)
        });
        let mut panel = Self::for_lines(widest + 2 * MARGIN, lines);
        panel.text((panel.width - widest) / 2, MARGIN, Ink::White, message);
        panel
    }

    /// One line of text on a dark strip.
    pub fn label(ink: Ink, line: impl Into<Text>) -> Self {
        let line = line.into();
        let width = text::width(&line) + 8;
        let mut panel = Self::clear(width, 12);
        panel
            .fill(1, 0, width - 2, 12, Ink::Navy)
            .fill(0, 1, width, 10, Ink::Navy)
            .text(4, 2, ink, line);
        panel
    }

    /// A number below 100, in large digits.
    pub fn number(number: u8) -> Self {
        let digits = &[number / 10 % 10, number % 10][usize::from(number < 10)..];
        let mut panel = Self::clear(7 * digits.len() as i32 + 1, art::DIGITS.height);
        let marks = (0..)
            .zip(digits)
            .map(|(place, &digit)| Mark::Strip(7 * place, 0, art::DIGITS.strip(digit.into())));
        panel.marks.extend(marks);
        panel
    }

    pub fn of(picture: &'static Picture) -> Self {
        let mut panel = Self::clear(picture.width, picture.height);
        panel.picture(0, 0, picture);
        panel
    }

    /// Adds text, which may have several lines.
    pub fn text(&mut self, x: i32, y: i32, ink: Ink, text: impl Into<Text>) -> &mut Self {
        let pen = Pen {
            x,
            y,
            ink,

            emphasis: false,
        };
        self.marks.push(Mark::Text(pen, text.into()));
        self
    }

    /// Adds a line that ends at `right`.
    pub fn text_before(
        &mut self,
        right: i32,
        y: i32,
        ink: Ink,
        line: impl Into<Text>,
    ) -> &mut Self {
        let line = line.into();
        self.text(right - text::width(&line), y, ink, line)
    }

    pub fn picture(&mut self, x: i32, y: i32, picture: &'static Picture) -> &mut Self {
        self.marks.push(Mark::Picture(x, y, picture));
        self
    }

    pub fn fill(&mut self, x: i32, y: i32, width: i32, height: i32, ink: Ink) -> &mut Self {
        self.marks.push(Mark::Fill([x, y, width, height], ink));
        self
    }
}
