//! A caption for the example ROMs, in agb's font and layout, on an agb background.
#![no_std]

extern crate alloc;

mod letters;

use agb::display::font::{Font, Layout, LayoutSettings};
use agb::display::tiled::{RegularBackground, RegularBackgroundSize, TileFormat};
use agb::display::{Graphics, GraphicsFrame, Palette16, Priority, Rgb15};
use letters::Letters;

static FONT: Font = agb::include_font!("../../gfx/font.json", "../../gfx/font.png");

/// The palette bank of the caption: the last of the three that the engine leaves.
pub const BANK: u8 = 15;

/// The colours of [`BANK`].
#[derive(Clone, Copy)]
pub enum Ink {
    Dark = 2,
    White,
    Red,
    Gold,
    Cyan,
}

/// Text in the top-left corner of the screen.
///
/// agb's text is slow, so new text is drawn out of sight, a few letters in each frame.
pub struct Caption {
    shown: Option<RegularBackground>,
    drawing: Option<(Layout, Letters, RegularBackground)>,
    /// Text that has been replaced or removed, and whether a frame has been made without it since.
    /// agb writes in a dropped layer's tile map, so it is kept until it is off the screen.
    retired: Option<(RegularBackground, bool)>,
}

impl Caption {
    /// No text yet. Make it after the engine's `Screen`.
    pub fn new(graphics: &Graphics) -> Self {
        let mut palette = Palette16::new([Rgb15::BLACK; 16]);
        let inks = [
            (Ink::White, 0x7FFF),
            (Ink::Dark, 0x2865),
            (Ink::Red, 0x295F),
            (Ink::Gold, 0x1F7F),
            (Ink::Cyan, 0x7F48),
        ];
        for (ink, colour) in inks {
            palette.update_colour(ink as usize, Rgb15::new(colour));
        }
        graphics.set_background_palette(BANK, &palette);
        Self {
            shown: None,
            drawing: None,
            retired: None,
        }
    }

    /// Starts drawing `text`, which replaces the old text once it is whole.
    pub fn set(&mut self, text: &str) {
        let settings = LayoutSettings::new()
            .with_palette_index(1)
            .with_max_chars_per_group(2);
        self.drawing = Some((
            Layout::new(text, &FONT, &settings),
            Letters::new(),
            RegularBackground::new(
                Priority::P0,
                RegularBackgroundSize::Background32x32,
                TileFormat::FourBpp,
            ),
        ));
    }

    /// Removes the text at once.
    pub fn clear(&mut self) {
        self.drawing = None;
        self.replace(None);
    }

    /// Whether the last text is not yet whole.
    pub fn is_drawing(&self) -> bool {
        self.drawing.is_some()
    }

    /// Draws a little more, and adds the caption to `frame`.
    #[inline]
    pub fn show(&mut self, frame: &mut GraphicsFrame) {
        self.retired.take_if(|(_, is_gone)| *is_gone);
        if let Some((layout, renderer, layer)) = &mut self.drawing {
            match layout.next() {
                Some(letters) => renderer.draw(layer, &letters),
                None => {
                    let whole = self.drawing.take().map(|(.., layer)| layer);
                    self.replace(whole);
                }
            }
        }
        self.show_as_it_is(frame);
    }

    /// Adds the caption to a frame that has no time for more letters.
    #[inline]
    pub fn show_as_it_is(&mut self, frame: &mut GraphicsFrame) {
        if let Some((_, is_gone)) = &mut self.retired {
            *is_gone = true;
        }
        if let Some(layer) = &self.shown {
            layer.show(frame);
        }
    }

    fn replace(&mut self, layer: Option<RegularBackground>) {
        if let Some(old) = core::mem::replace(&mut self.shown, layer) {
            self.retired = Some((old, false));
        }
    }
}
