//! Falling snow: two background layers of flakes, which scroll at different speeds.

use crate::assets::art;
use agb::display::tiled::{
    DynamicTile16, RegularBackground, RegularBackgroundSize, TileEffect, TileFormat,
};
use agb::display::{Graphics, GraphicsFrame, Priority};
use agb::rng::RandomNumberGenerator;
use dimetric::Stage;
use dimetric::space::{ScreenPos, WorldPos};

/// One of the three background palettes that the engine leaves to the game.
const BANK: u8 = 15;
/// A layer has one flake in each square of this many tiles a side, so they never clump.
const SPACING: [usize; 2] = [5, 8];
/// Sideways drift, in sixteenths of a pixel a frame, as the wind rises and drops.
const GUSTS: [i32; 8] = [1, 3, 5, 4, 2, 0, -2, -1];

pub struct Snow {
    /// The far layer, then the near one.
    layers: [RegularBackground; 2],
    /// How far the far layer has moved, in sixteenths of a pixel.
    drift: [i32; 2],
    /// Where the world's origin was on screen in the last frame.
    origin: ScreenPos,
    age: usize,
}

impl Snow {
    pub fn new(graphics: &Graphics) -> Self {
        graphics.set_background_palette(
            BANK,
            &agb::display::Palette16::new(crate::ui::THEME.palette.map(agb::display::Rgb15)),
        );
        let mut random = RandomNumberGenerator::new();
        let mut below = |limit: usize| random.next_i32().unsigned_abs() as usize % limit;
        let flakes: [DynamicTile16; 4] = core::array::from_fn(|index| {
            let mut tile = DynamicTile16::new();
            tile.data_mut().copy_from_slice(art::FLAKES.strip(index));
            tile
        });
        let layers = [0, 1].map(|layer| {
            let mut background = RegularBackground::new(
                Priority::P1,
                RegularBackgroundSize::Background32x32,
                TileFormat::FourBpp,
            );
            let spacing = SPACING[layer];
            for (x, y) in (0..32 / spacing).flat_map(|x| (0..32 / spacing).map(move |y| (x, y))) {
                let [x, y] = [x, y].map(|square| (square * spacing + below(spacing)) as i32);
                background.set_tile_dynamic16(
                    (x, y),
                    &flakes[2 * layer + below(2)],
                    TileEffect::default().palette(BANK),
                );
            }
            background
        });
        Self {
            layers,
            drift: [0; 2],
            origin: ScreenPos::default(),
            age: 0,
        }
    }

    /// Lets it fall for a frame. `spin` is the way that the camera last turned: 1 or −1.
    pub fn show(&mut self, stage: &Stage, spin: i32, frame: &mut GraphicsFrame) {
        let origin = stage.to_screen(WorldPos::default());
        let before = core::mem::replace(&mut self.origin, origin);
        if stage.is_fading() {
            return;
        }
        self.age = self.age.wrapping_add(1);
        let carried = match stage.is_turning() {
            true => [spin * 40, 0],
            false => [(origin.x - before.x) * 12, (origin.y - before.y) * 12],
        };
        self.drift[0] = (self.drift[0] + carried[0] + GUSTS[self.age >> 5 & 7]) & 0xFFFF;
        self.drift[1] = (self.drift[1] + carried[1] + 5) & 0xFFFF;
        for (layer, shift) in self.layers.iter_mut().zip([4, 3]) {
            layer
                .set_scroll_pos((-(self.drift[0] >> shift), -(self.drift[1] >> shift)))
                .show(frame);
        }
    }
}
