//! A needle that points north: an ordinary agb affine object, beside the engine's sprites.

use agb::display::object::{
    AffineMatrixObject, AffineMode, DynamicSprite16, ObjectAffine, PaletteVramSingle, Size,
    SpriteVram,
};
use agb::display::{AffineMatrix, GraphicsFrame, Palette16, Rgb15};
use agb::fixnum::Num;
use dimetric::Stage;
use dimetric::space::WorldPos;

static PALETTE: Palette16 = {
    let mut palette = Palette16::new([Rgb15::new(0x2865); 16]);
    palette.update_colour(2, Rgb15::new(0x295F));
    palette.update_colour(3, Rgb15::new(0x7FFF));
    palette.update_colour(4, Rgb15::new(0x4D8B));
    palette
};

pub struct Compass(SpriteVram);

impl Compass {
    pub fn new() -> Self {
        let mut sprite = DynamicSprite16::new(Size::S16x16);
        for (x, y) in (0..16).flat_map(|x| (0..16).map(move |y| (x, y))) {
            // In half pixels from the centre.
            let (across, down) = (2 * x as i32 - 15, 2 * y as i32 - 15);
            let colour = match (
                across * across + down * down,
                5 * across.abs() + 2 * down.abs(),
            ) {
                (230.., _) => 0,
                (175.., _) => 1,
                (_, 30..) => 4,
                _ if down < 0 => 2,
                _ => 3,
            };
            sprite.set_pixel(x, y, colour);
        }
        Self(sprite.to_vram(PaletteVramSingle::new(&PALETTE)))
    }

    pub fn show(&self, stage: &Stage, frame: &mut GraphicsFrame) {
        // 181 units on the ground are 256 px across the screen, or 128 down it.
        let (from, to) = (
            stage.to_screen(WorldPos::default()),
            stage.to_screen(WorldPos::new(0, -181, 0)),
        );
        let (sin, cos) = (
            Num::<i32, 8>::from_raw(to.x - from.x),
            Num::from_raw((from.y - to.y) * 2),
        );
        let matrix = AffineMatrix {
            a: cos,
            b: sin,
            c: -sin,
            d: cos,
            x: 0.into(),
            y: 0.into(),
        };
        let matrix = AffineMatrixObject::new(matrix);
        ObjectAffine::new(self.0.clone(), matrix, AffineMode::Affine)
            .set_pos((220, 4))
            .show(frame);
    }
}
