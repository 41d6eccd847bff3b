//! A description of what a window holds. Making one is cheap; it is painted later, in spare time.

use super::theme::{Ink, LINE, Pen, Picture, Theme};
use alloc::borrow::Cow;
use alloc::vec::Vec;

/// From a window's edge to its text.
pub const MARGIN: i32 = 7;

/// Text that is in ROM, or has been put together.
pub type Text = Cow<'static, str>;

pub(super) enum Mark {
    Text(Pen, Text),
    Picture(i32, i32, &'static Picture),
    Strip(i32, i32, &'static [u32]),
    Fill([i32; 4], Ink),
}

/// A window or a label, to [put](super::Ui::put) on screen. A [`Theme`] makes it. What is outside it, or
/// past the screen's size, is not drawn.
pub struct Panel {
    /// In pixels.
    pub width: i32,
    /// In pixels.
    pub height: i32,
    pub(super) theme: &'static Theme,
    pub(super) frame: Option<&'static Picture>,
    pub(super) palette: Option<&'static [u16; 16]>,
    pub(super) marks: Vec<Mark>,
    pub(super) typed: Option<(Pen, Text)>,
}

impl Theme {
    /// A transparent panel.
    pub fn clear(&'static self, width: i32, height: i32) -> Panel {
        Panel {
            width,
            height,
            theme: self,
            frame: None,
            palette: None,
            marks: Vec::with_capacity(12),
            typed: None,
        }
    }

    /// An empty window, at least 16 pixels a side. The width is rounded up to whole tiles.
    pub fn window(&'static self, width: i32, height: i32) -> Panel {
        self.framed(self.frame, width, height)
    }

    /// The same in another frame.
    pub fn framed(&'static self, frame: &'static Picture, width: i32, height: i32) -> Panel {
        Panel {
            frame: Some(frame),
            ..self.clear((width.max(16) + 7) & !7, height.max(16))
        }
    }

    /// A window with room for some lines of text.
    pub fn for_lines(&'static self, width: i32, lines: usize) -> Panel {
        self.window(width, lines as i32 * LINE + 2 * MARGIN - 2)
    }

    /// A window that fits a message. One that is wider than the screen is wrapped.
    pub fn message(&'static self, message: impl Into<Text>) -> Panel {
        const WIDEST: i32 = 240 - 2 * MARGIN;
        let measure = |text: &str| {
            text.split('\n').fold((0, 0), |(widest, lines), line| {
                (self.width(line).max(widest), lines + 1)
            })
        };
        let mut message = message.into();
        let (mut widest, mut lines) = measure(&message);
        if widest > WIDEST {
            message = self.wrap(&message, WIDEST).into();
            (widest, lines) = measure(&message);
        }
        let mut panel = self.for_lines(widest + 2 * MARGIN, lines);
        panel.text((panel.width - widest) / 2, MARGIN, Ink::TEXT, message);
        panel
    }

    /// One line of text on a dark strip. With an icon and a number, it is a counter.
    pub fn label(&'static self, ink: Ink, line: impl Into<Text>) -> Panel {
        let line = line.into();
        let width = self.width(&line) + 8;
        let mut panel = self.clear(width, 12);
        panel
            .fill(1, 0, width - 2, 12, Ink::FILL)
            .fill(0, 1, width, 10, Ink::FILL)
            .text(4, 2, ink, line);
        panel
    }

    /// A picture alone, in its own colours if it has any.
    pub fn picture(&'static self, picture: &'static Picture) -> Panel {
        let mut panel = Panel {
            palette: picture.palette,
            ..self.clear(picture.width, picture.height)
        };
        panel.picture(0, 0, picture);
        panel
    }
}

impl Panel {
    /// Adds text, which may have several lines. `y` is the top of the first line's capitals.
    pub fn text(&mut self, x: i32, y: i32, ink: Ink, text: impl Into<Text>) -> &mut Self {
        self.marks
            .push(Mark::Text(Pen::new(x, y, ink), text.into()));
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
        self.text(right - self.theme.width(&line), y, ink, line)
    }

    /// Gives it a text that appears as [`Ui::type_up_to`](super::Ui::type_up_to) says.
    pub fn typed(&mut self, x: i32, y: i32, ink: Ink, text: impl Into<Text>) -> &mut Self {
        self.typed = Some((Pen::new(x, y, ink), text.into()));
        self
    }

    /// Adds a picture that is in the theme's colours.
    pub fn picture(&mut self, x: i32, y: i32, picture: &'static Picture) -> &mut Self {
        self.marks.push(Mark::Picture(x, y, picture));
        self
    }

    /// Adds one [strip](Picture::strip) of such a picture: a digit of a row of them, say.
    pub fn strip(&mut self, x: i32, y: i32, strip: &'static [u32]) -> &mut Self {
        self.marks.push(Mark::Strip(x, y, strip));
        self
    }

    /// Adds a rectangle.
    pub fn fill(&mut self, x: i32, y: i32, width: i32, height: i32, ink: Ink) -> &mut Self {
        self.marks.push(Mark::Fill([x, y, width, height], ink));
        self
    }

    /// Adds a bar, 4 pixels high, that is `value` out of `most` full. Only a value of 0 shows as empty.
    pub fn bar(
        &mut self,
        x: i32,
        y: i32,
        width: i32,
        [value, most]: [i32; 2],
        ink: Ink,
    ) -> &mut Self {
        let most = i64::from(most.max(1));
        let full = (i64::from(width) * i64::from(value).clamp(0, most) + most - 1) / most;
        self.fill(x, y, width, 4, Ink::GREY)
            .fill(x, y, full as i32, 4, ink)
    }
}
