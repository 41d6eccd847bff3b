//! Taking video memory from agb, which has no way to reserve any, and giving it back.
//!
//! This rests on agb 0.25's private layout. Each step checks what it assumes, so another layout,
//! or memory that the game is using, gives an error and not a corrupt picture.

use super::hardware::{self, PALETTES, VRAM};
use super::tiles::FreeTiles;
use crate::Error;
use crate::frame::{Limits, SPRITE_BLOCK};
use agb::ExternalAllocator;
use agb::display::object::{DynamicSprite16, PaletteVramSingle, Size, SpriteVram};
use agb::display::{Palette16, Rgb15};
use alloc::vec::Vec;

pub(super) const UNKNOWN_AGB: Error = Error::Invalid("agb's memory is not laid out as expected");
const TILES_IN_USE: Error = Error::Invalid("drop agb's backgrounds and tiles before Screen::new");
const SPRITES_IN_USE: Error = Error::Invalid("drop agb's sprites and palettes before Screen::new");

/// The engine's share of sprite memory and sprite palettes, which dropping this gives back, and the
/// way to its background tiles.
pub(super) struct Claim {
    pub tiles: FreeTiles,
    _palettes: Vec<PaletteVramSingle>,
    _blocks: Vec<SpriteVram>,
}

impl Claim {
    /// Checks that the background tiles are free, and takes the rest.
    pub fn new(limits: &Limits) -> Result<Self, Error> {
        let tiles = FreeTiles::find().ok_or(UNKNOWN_AGB)?;
        if !tiles.has_the_ring() {
            return Err(TILES_IN_USE);
        }
        let palettes = palettes(limits).ok_or(SPRITES_IN_USE)?;
        // With no palette the engine can show no sprite, and needs no memory for any.
        let blocks = palettes.first().map(|palette| blocks(limits, palette));
        Ok(Self {
            tiles,
            _blocks: blocks.unwrap_or(Some(Vec::new())).ok_or(SPRITES_IN_USE)?,
            _palettes: palettes,
        })
    }

    /// The same, after making agb let go of the sprites and palettes that only its cache holds.
    pub fn after_collecting(limits: &Limits) -> Result<Self, Error> {
        match Self::new(limits) {
            Err(SPRITES_IN_USE) => fill_sprite_memory(),
            result => return result,
        }
        Self::new(limits)
    }

    /// The last step, which cannot fail.
    pub fn take_tiles(&self) {
        self.tiles.take_the_ring();
        // Every empty place in a layer shows tile 0. agb takes it to be blank, which after a flash
        // cart's quick boot it may not be.
        for word in 0..16 {
            // SAFETY: an aligned write to a tile that agb never hands out.
            unsafe { VRAM.add(word).write_volatile(0) };
        }
    }
}

// agb does not say where it puts things, so each is marked with a value that its expected place does
// not hold yet, and looked for there.

fn palettes(limits: &Limits) -> Option<Vec<PaletteVramSingle>> {
    let take = |bank: usize| {
        let place = PALETTES.cast::<u16>().wrapping_add(256 + bank * 16);
        // SAFETY: an aligned read of palette memory.
        let read = || unsafe { place.read_volatile() } & 0x7FFF;
        let mark = read() ^ 1;
        let palette = PaletteVramSingle::try_allocate_new(&Palette16::new([Rgb15(mark); 16]));
        palette.ok().filter(|_| read() == mark)
    };
    (0..limits.banks.count_ones() as usize).map(take).collect()
}

fn blocks(limits: &Limits, palette: &PaletteVramSingle) -> Option<Vec<SpriteVram>> {
    let mut block = DynamicSprite16::try_new_in(Size::S32x32, ExternalAllocator).ok()?;
    let take = |tile: u16| {
        let place = hardware::SPRITE_VRAM.wrapping_add(usize::from(tile) * 8);
        // SAFETY: an aligned read of video memory.
        let read = || unsafe { place.read_volatile() };
        let mark = !read();
        block.data_mut()[..4].copy_from_slice(&mark.to_le_bytes());
        let sprite = block.try_to_vram(palette.clone());
        sprite.ok().filter(|_| read() == mark)
    };
    let tiles = limits.tiles.clone();
    (tiles.step_by(usize::from(SPRITE_BLOCK) / 32).map(take)).collect()
}

/// agb empties its cache only when sprite memory runs out. Having been full also joins up its pieces.
fn fill_sprite_memory() {
    let palette = PaletteVramSingle::try_allocate_new(&Palette16::new([Rgb15::BLACK; 16]));
    let block = DynamicSprite16::try_new_in(Size::S32x32, ExternalAllocator);
    if let (Ok(palette), Ok(block)) = (palette, block) {
        let blocks = core::iter::from_fn(|| block.try_to_vram(palette.clone()).ok());
        drop(Vec::from_iter(blocks));
    }
}
