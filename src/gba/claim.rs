//! Taking video memory from agb, which has no way to reserve any.
//!
//! This rests on agb 0.25's private layout. Each step checks what it assumes, so another layout,
//! or memory that the game has already used, gives an error and not a corrupt picture.

use super::hardware::{self, PALETTES, VRAM};
use crate::Error;
use crate::frame::{Limits, SPRITE_BLOCK};
use agb::display::object::{DynamicSprite16, PaletteVramSingle, Size};
use agb::display::{Palette16, Rgb15};
use core::ops::Range;

pub(super) const TOO_LATE: Error =
    Error::Invalid("make one Screen, before any of agb's sprites, palettes, tiles or backgrounds");

/// The ends of agb's two regions of 8bpp tiles, as in `Layout::new`.
const TILES: [Range<usize>; 2] = [96..256, 288..512];

/// Takes the background tiles for the map's ring.
///
/// agb keeps its free tiles in lists threaded through the tiles themselves, and this cuts the
/// tails off. Holding 384 `DynamicTile`s would do too, but agb's records of them fill the heap.
pub(super) fn background_tiles() -> Result<(), Error> {
    let link = |tile: usize| VRAM.wrapping_add(tile * 16);
    for tiles in TILES {
        // From the last of the game's tiles, which must be free too.
        for tile in tiles.start - 1..tiles.end {
            let expected = if tile + 1 == tiles.end {
                0
            } else {
                link(tile + 1).addr()
            };
            // SAFETY: an aligned read of video memory.
            if unsafe { link(tile).read_volatile() } as usize != expected {
                return Err(TOO_LATE);
            }
        }
    }
    for tiles in TILES {
        // SAFETY: the tile is free, and a null link is how agb ends a list.
        unsafe { link(tiles.start - 1).write_volatile(0) };
    }
    // Every empty place in a layer shows tile 0. agb takes it to be blank, which after a flash
    // cart's quick boot it may not be.
    for word in 0..16 {
        // SAFETY: an aligned write to a tile that agb never hands out.
        unsafe { VRAM.add(word).write_volatile(0) };
    }
    Ok(())
}

/// Takes the palette banks and sprite memory of `limits`, for good.
///
/// agb does not say where it puts things, so each is marked with a value that its expected place
/// does not hold yet, and looked for there.
pub(super) fn sprites(limits: &Limits) -> Result<(), Error> {
    let mut last = None;
    for bank in 0..limits.banks.count_ones() as usize {
        let place = PALETTES.cast::<u16>().wrapping_add(256 + bank * 16);
        // SAFETY: an aligned read of palette memory.
        let read = || unsafe { place.read_volatile() } & 0x7FFF;
        let mark = read() ^ 1;
        let palette = PaletteVramSingle::try_allocate_new(&Palette16::new([Rgb15(mark); 16]))
            .map_err(|_| TOO_LATE)?;
        if read() != mark {
            return Err(TOO_LATE);
        }
        core::mem::forget(last.replace(palette));
    }
    // With no palette the engine can show no sprite, and needs no memory for any.
    let Some(palette) = last else { return Ok(()) };
    let mut block =
        DynamicSprite16::try_new(Size::S32x32).map_err(|_| Error::Invalid("IWRAM is full"))?;
    for tile in limits.tiles.clone().step_by(usize::from(SPRITE_BLOCK) / 32) {
        let place = hardware::SPRITE_VRAM.wrapping_add(usize::from(tile) * 8);
        // SAFETY: an aligned read of video memory.
        let read = || unsafe { place.read_volatile() };
        let mark = !read();
        block.data_mut()[..4].copy_from_slice(&mark.to_le_bytes());
        core::mem::forget(block.try_to_vram(palette.clone()).map_err(|_| TOO_LATE)?);
        if read() != mark {
            return Err(TOO_LATE);
        }
    }
    core::mem::forget(palette);
    Ok(())
}
