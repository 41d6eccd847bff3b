//! The pieces of windows, as agb's objects.

use crate::ui::canvas::Canvas;
use crate::ui::{Theme, Ui};
use agb::ExternalAllocator;
use agb::display::object::{DynamicSprite16, Object, PaletteVramSingle, Size};
use agb::display::{GraphicsFrame, Palette16, Priority, Rgb15};

pub type Bank = PaletteVramSingle;

pub struct Sprite(Object);

impl Sprite {
    pub fn set_position(&mut self, position: (i32, i32)) {
        self.0.set_pos(position);
    }
}

pub struct Uploader {
    /// The theme's palette, once it has been needed.
    shared: Option<Bank>,
    /// Where a piece is put together: for 32×8, 32×16 and 32×32 pixels.
    staging: [DynamicSprite16<ExternalAllocator>; 3],
}

impl Uploader {
    pub fn new() -> Self {
        let sizes = [Size::S32x8, Size::S32x16, Size::S32x32];
        Self {
            shared: None,
            staging: sizes.map(|size| DynamicSprite16::new_in(size, ExternalAllocator)),
        }
    }

    /// A sprite palette with a panel's `own` colours, or else the theme's.
    pub fn bank(&mut self, theme: &Theme, own: Option<&[u16; 16]>) -> Option<Bank> {
        let allocate =
            |colours: &[u16; 16]| Bank::try_allocate_new(&Palette16::new(colours.map(Rgb15))).ok();
        if own.is_none() && self.shared.is_none() {
            self.shared = allocate(theme.palette);
        }
        own.map_or_else(|| self.shared.clone(), allocate)
    }

    /// Makes a sprite of the canvas at `x`, `y`, unless sprite memory is full.
    pub fn upload(
        &mut self,
        canvas: &mut Canvas,
        (x, y): (i32, i32),
        rows_left: i32,
        bank: &Bank,
    ) -> Option<Sprite> {
        let sprite = &mut self.staging[usize::from(rows_left > 8) + usize::from(rows_left > 16)];
        let tile_rows: &mut [[[u32; 8]; 4]] = bytemuck::cast_slice_mut(sprite.data_mut());
        for column in 0..4 {
            let strip = canvas.strip(x as usize / 8 + column);
            let mut tiles = strip
                .get(y as usize..)
                .unwrap_or_default()
                .as_chunks()
                .0
                .iter();
            for row in tile_rows.iter_mut() {
                row[column] = *tiles.next().unwrap_or(&[0; 8]);
            }
        }
        let mut object = Object::new(sprite.try_to_vram(bank.clone()).ok()?);
        object.set_priority(Priority::P0);
        Some(Sprite(object))
    }
}

impl Ui {
    /// Adds the panels to a frame.
    pub fn show(&self, frame: &mut GraphicsFrame<'_>) {
        self.sprites().for_each(|sprite| sprite.0.show(frame));
    }

    /// The sprite palette that has the theme's colours, for a game's own objects to share.
    pub fn palette(&mut self) -> Option<PaletteVramSingle> {
        let theme = self.theme();
        self.uploader().bank(theme, None)
    }

    /// Empties it, and gives back all of the sprite hardware that it holds.
    pub(crate) fn release(&mut self) {
        self.hide_all();
        self.uploader().shared = None;
    }
}
