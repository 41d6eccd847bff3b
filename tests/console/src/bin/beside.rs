//! A stage beside agb's own layers and objects. A test writes an [`Order`] to `ORDER` in each frame.
#![no_std]
#![no_main]

extern crate alloc;

use agb::display::object::{DynamicSprite16, Object, PaletteVramSingle, Size};
use agb::display::tiled::{
    DynamicTile16, RegularBackground, RegularBackgroundSize, TileEffect, TileFormat,
};
use agb::display::{Graphics, Palette16, Priority, Rgb15};
use agb::sound::mixer::Frequency;
use alloc::vec::Vec;
use dimetric::gba::{Art, Screen};
use dimetric::{Colour, Error, Map, Sheet, include_map, include_sheet};
use scenarios::beside::{BOX_ROWS, Order, Play, RESERVE, Script};

static MAP: Map = include_map!("dusk");
static KID: Sheet = include_sheet!("kid");

agb::include_background_gfx!(mod title, PICTURE => 256 deduplicate "art/title.png");
agb::include_background_gfx!(mod panel, PICTURE => deduplicate "art/panel.png");
agb::include_background_gfx!(mod portrait, PICTURE => 256 "art/portrait.png");
agb::include_background_gfx!(mod opaque, PICTURE => 256 "art/badge.png");
agb::include_aseprite!(mod badge, "art/badge.png");

#[unsafe(no_mangle)]
static mut ORDER: u8 = 0;

/// What the game has of its own.
#[derive(Default)]
struct Own {
    layers: Vec<RegularBackground>,
    objects: Vec<Object>,
}

impl Own {
    fn add_layer(&mut self, format: TileFormat) -> &mut RegularBackground {
        let size = RegularBackgroundSize::Background32x32;
        self.layers
            .push_mut(RegularBackground::new(Priority::P0, size, format))
    }

    /// Does the orders that concern only agb.
    fn obey(&mut self, order: Order, graphics: &mut Graphics) -> Result<(), Error> {
        match order {
            Order::ShowTitle => {
                graphics.set_background_palettes(title::PALETTES);
                for _ in 0..2 {
                    self.add_layer(TileFormat::EightBpp)
                        .fill_with(&title::PICTURE);
                }
            }
            Order::ShowBadge => {
                let mut object = Object::new(badge::BADGE.sprite(0));
                object.set_pos((200, 40));
                self.objects.push(object);
            }
            Order::FillSpriteMemory => {
                for _ in 0..16 {
                    let palette = PaletteVramSingle::try_allocate_new(&plain(0x1234)).unwrap();
                    let mut object =
                        Object::new(DynamicSprite16::new(Size::S32x64).to_vram(palette));
                    object.set_pos((0, 160));
                    self.objects.push(object);
                }
            }
            Order::AddLayer => _ = self.add_layer(TileFormat::FourBpp),
            Order::OpenBox => {
                let layer = self.add_layer(TileFormat::FourBpp);
                for (x, y) in BOX_ROWS.flat_map(|y| (0..30).map(move |x| (x, y))) {
                    let tile = DynamicTile16::new().fill_with(1);
                    layer.set_tile_dynamic16((x, y), &tile, TileEffect::default().palette(15));
                }
            }
            Order::SetUsualPalettes => graphics.set_background_palettes(panel::PALETTES),
            Order::SetOneOfTheMapsBanks => graphics.set_background_palette(2, &plain(0x7C1F)),
            Order::SetLastBank => graphics.set_background_palette(15, &plain(0x03E0)),
            Order::DrawPanel => {
                let layer = self.add_layer(TileFormat::FourBpp);
                Art::new(&panel::PICTURE, panel::PALETTES, 14)?.draw(graphics, layer, (2, 3))?;
            }
            Order::DrawPortrait => {
                let art = Art::new(&portrait::PICTURE, portrait::PALETTES, 13)?;
                let layer = self.add_layer(TileFormat::EightBpp);
                // The second time, its tiles are in video memory already.
                art.draw(graphics, layer, (2, 3))?;
                art.draw(graphics, layer, (2, 3))?;
            }
            Order::DrawOpaque => {
                let art = Art::new(&opaque::PICTURE, opaque::PALETTES, 15)?.opaque();
                art.draw(graphics, self.add_layer(TileFormat::EightBpp), (2, 3))?;
            }
            Order::DrawTooMuch => {
                let refusals = [
                    Art::new(&panel::PICTURE, panel::PALETTES, 12),
                    Art::new(&panel::PICTURE, panel::PALETTES, 15),
                    Art::new(&panel::PICTURE, &[], 13),
                    Art::new(&portrait::PICTURE, portrait::PALETTES, 14),
                    Art::new(&title::PICTURE, title::PALETTES, 13),
                ];
                let art = Art::new(&panel::PICTURE, panel::PALETTES, 13)?;
                let _nearly_all = Vec::from_iter((0..252).map(|_| DynamicTile16::new()));
                let drawn = art.draw(graphics, self.add_layer(TileFormat::FourBpp), (0, 0));
                for refused in refusals
                    .map(|it| it.is_err())
                    .into_iter()
                    .chain([drawn.is_err()])
                {
                    stopwatch::report("refused", refused.into());
                }
            }
            Order::MissAFrame => (0..3).for_each(|_| agb::display::busy_wait_for_vblank()),
            _ => {}
        }
        Ok(())
    }
}

fn plain(colour: u16) -> Palette16 {
    Palette16::new([Rgb15(colour); 16])
}

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let mut stage = dimetric::stage!(&MAP, sprites: 8, cells: (10, 10), highlights: 4).unwrap();
    let mut play = Play::new(&mut stage, &KID).unwrap();
    let (mut screen, mut own) = (None::<Screen>, Own::default());
    let mut leaving = Own::default();
    let (mut mixers, mut mixer) = (Some(&mut gba.mixer), None);
    loop {
        // SAFETY: only the emulator writes it besides, between frames.
        let order = Order::ALL[usize::from(unsafe { (&raw const ORDER).read_volatile() })];
        // SAFETY: as above.
        unsafe { (&raw mut ORDER).write_volatile(0) };
        drop(core::mem::take(&mut leaving));
        own.obey(order, &mut graphics).unwrap();
        match order {
            Order::Open | Order::OpenWithHighlights => {
                let reserve = match order {
                    Order::Open => RESERVE,
                    _ => RESERVE.highlights(),
                };
                let opened = Screen::new(&mut graphics, reserve).map(|new| screen = Some(new));
                stopwatch::report("opened", opened.is_ok().into());
            }
            Order::PutAside => screen.take().unwrap().put_aside(&mut graphics),
            // With no screen it is dropped as it stands, and `Screen::new` must collect it.
            Order::DropAll if screen.is_none() => {
                own = Own::default();
                // SAFETY: as above.
                unsafe { (&raw mut ORDER).write_volatile(Order::OpenWithHighlights as u8) };
                continue;
            }
            Order::DropAll => leaving = core::mem::take(&mut own),
            Order::FadeEverything => screen.as_mut().unwrap().set_fades_everything(true),
            Order::FadeToBlue => stage.fade_to(Colour::from(Rgb15(0x7C00)), 8),
            Order::FadeIn => stage.fade_in(8),
            Order::PlayColours => play.script = Script::Colours,
            Order::PlaySound => mixer = mixers.take().map(|it| it.mixer(Frequency::Hz18157)),
            _ => {}
        }

        if screen.is_some() {
            play.step(&mut stage, &MAP).unwrap();
        }
        let mut frame = graphics.frame();
        if order == Order::SetLastBankInFrame {
            // Well down the picture, where the sky has another colour.
            while screen.as_ref().is_some_and(|it| it.cycles_left() > 100_000) {}
            frame.set_background_palette(15, &plain(0x001F));
        }
        own.layers.iter().for_each(|it| _ = it.show(&mut frame));
        own.objects.iter().for_each(|it| it.show(&mut frame));
        match &mut screen {
            Some(screen) => {
                stopwatch::time("commit", || screen.commit(&mut stage, frame));
                stopwatch::report("cycles left", screen.cycles_left());
            }
            None => frame.commit(),
        }
        if let Some(mixer) = &mut mixer {
            mixer.frame();
        }
        stopwatch::report("obeyed", order as u32);
    }
}
