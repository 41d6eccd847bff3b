//! A game's background art, moved to the palette banks that the engine leaves.

use super::claim::UNKNOWN_AGB;
use super::palettes::GAMES_BANK;
use super::tiles::FreeTiles;
use crate::Error;
use agb::display::tile_data::TileData;
use agb::display::tiled::{RegularBackground, TileEffect, TileFormat, TileSet, TileSetting};
use agb::display::{Graphics, Palette16};

/// A picture from agb's `include_background_gfx!`, for a layer beside the map.
///
/// agb numbers a picture's colours from bank 0, which is the map's. This moves them up to
/// `first_bank`, so the pictures of one use of the macro may together have three banks of 15
/// colours, or 47 colours if they are marked `256`.
///
/// ```ignore
/// agb::include_background_gfx!(mod gfx, PANEL => deduplicate "gfx/panel.png");
///
/// Art::new(&gfx::PANEL, gfx::PALETTES, 13)?.draw(&graphics, &mut layer, (0, 14))?;
/// ```
#[derive(Clone, Copy)]
pub struct Art<'a> {
    picture: &'a TileData,
    /// As far as the last that the picture uses.
    palettes: &'a [Palette16],
    first_bank: u8,
    /// Those that differ.
    tiles: u16,
    is_opaque: bool,
}

impl<'a> Art<'a> {
    /// Fails unless `first_bank` is 13, 14 or 15, and the picture's colours fit from there up.
    pub fn new(
        picture: &'a TileData,
        palettes: &'a [Palette16],
        first_bank: u8,
    ) -> Result<Self, Error> {
        if !(GAMES_BANK..16).contains(&usize::from(first_bank)) {
            return Err(Error::Invalid("a game's background banks are 13 to 15"));
        }
        let (mut tiles, mut last_bank) = (0, 0);
        for setting in picture.tile_settings.iter().filter(|it| !is_blank(**it)) {
            tiles = tiles.max(setting.tile_id() + 1);
            last_bank = last_bank.max(bank_of(*setting));
        }
        if picture.tiles.format() == TileFormat::EightBpp {
            let words = (0..tiles).flat_map(|tile| picture.tiles.get_tile_data(tile));
            let entries = words.flat_map(|word| word.to_le_bytes());
            last_bank = entries.max().unwrap_or(0) / 16;
        }
        let capacity = usize::from(16 - first_bank);
        if usize::from(last_bank) >= capacity {
            let what = "banks of the game's background colours";
            return Err(Error::Full { what, capacity });
        }
        let palettes = palettes.get(..=last_bank.into());
        Ok(Self {
            picture,
            palettes: palettes.ok_or(Error::Invalid("these are not that picture's palettes"))?,
            first_bank,
            tiles,
            is_opaque: false,
        })
    }

    /// For a `256` picture with no transparent pixel. If its module has nothing transparent and no
    /// 16-colour picture, agb gives one of its colours the transparent entry, which this undoes.
    #[must_use]
    pub const fn opaque(self) -> Self {
        Self {
            is_opaque: true,
            ..self
        }
    }

    /// Sets its banks, and puts it on `layer` with its top-left corner at a column and a row of
    /// tiles. The layer has the picture's `TileFormat`.
    ///
    /// Fails unless agb has room for all of its tiles, even those that are on show already.
    pub fn draw(
        &self,
        graphics: &Graphics<'_>,
        layer: &mut RegularBackground,
        (left, top): (i32, i32),
    ) -> Result<(), Error> {
        let TileData { tiles, width, .. } = self.picture;
        let is_deep = tiles.format() == TileFormat::EightBpp;
        let [whole, halves] = FreeTiles::find().ok_or(UNKNOWN_AGB)?.count();
        let capacity = if is_deep { whole } else { 2 * whole + halves };
        if usize::from(self.tiles) > capacity {
            let what = "more background tiles";
            return Err(Error::Full { what, capacity });
        }
        for (bank, palette) in (self.first_bank..).zip(self.palettes) {
            graphics.set_background_palette(bank, palette);
        }
        for (y, row) in (top..).zip(self.picture.tile_settings.chunks((*width).max(1))) {
            for (x, &setting) in (left..).zip(row) {
                let bank = if is_deep { 0 } else { self.first_bank };
                layer.set_tile((x, y), tiles, setting.palette(bank_of(setting) + bank));
            }
        }
        if is_deep {
            (0..self.tiles).for_each(|tile| self.renumber(graphics, tile));
        }
        Ok(())
    }

    /// A 256-colour tile has no bank, so its pixels are changed in video memory.
    fn renumber(&self, graphics: &Graphics<'_>, tile: u16) {
        const LOW_BITS: u32 = 0x7F7F_7F7F;
        let (tiles, mut moved) = (&self.picture.tiles, [0_u32; 16]);
        for (moved, &word) in moved.iter_mut().zip(tiles.get_tile_data(tile)) {
            // 1 in each byte that is not transparent. No entry is above 47.
            let opaque = match self.is_opaque {
                true => 0x0101_0101,
                false => ((word + LOW_BITS) & !LOW_BITS) >> 7,
            };
            *moved = word + opaque * u32::from(self.first_bank) * 16;
        }
        // SAFETY: it is aligned, and `replace_tile` copies from it and keeps no reference.
        let moved = unsafe {
            let bytes = core::slice::from_raw_parts(moved.as_ptr().cast(), 64);
            TileSet::new(bytes, TileFormat::EightBpp)
        };
        graphics.replace_tile(tiles, tile, &moved, 0);
    }
}

fn is_blank(setting: TileSetting) -> bool {
    setting.tile_id() == TileSetting::BLANK.tile_id()
}

fn bank_of(mut setting: TileSetting) -> u8 {
    // SAFETY: it is a transparent wrapper of the upper bits of a tile map's entry.
    (unsafe { core::mem::transmute::<TileEffect, u16>(*setting.tile_effect()) } >> 12) as u8
}
