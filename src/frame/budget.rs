//! How the sprite hardware is shared with the game, and what a frame used of it.

use super::tile_pool::TileSet;
use crate::Error;
use crate::sprites::sprite::Lack;
use core::ops::Range;

/// What a game keeps for its own agb objects. The engine's sprites fit in the rest.
///
/// ```
/// use dimetric::Reserve;
///
/// // Room for a 32×32 affine portrait and a few icons.
/// const HUD: Reserve = Reserve::NONE.objects(8).sprite_bytes(1024).scanline_cycles(160).palettes(2);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reserve {
    objects: u16,
    sprite_bytes: u16,
    scanline_cycles: u16,
    palettes: u16,
    hblank_dma: bool,
    highlights: bool,
}

impl Reserve {
    /// Nothing: the game shows no objects of its own.
    pub const NONE: Self = Self {
        objects: 0,
        sprite_bytes: 0,
        scanline_cycles: 0,
        palettes: 0,
        hblank_dma: false,
        highlights: false,
    };

    /// OAM entries, of 128.
    pub const fn objects(self, objects: u16) -> Self {
        Self { objects, ..self }
    }

    /// Bytes of sprite memory, of 32,768.
    pub const fn sprite_bytes(self, sprite_bytes: u16) -> Self {
        Self {
            sprite_bytes,
            ..self
        }
    }

    /// Cycles on each scanline, of 1,210. An object takes its width; an affine one, 10 more than
    /// twice its width.
    pub const fn scanline_cycles(self, scanline_cycles: u16) -> Self {
        Self {
            scanline_cycles,
            ..self
        }
    }

    /// Sprite palette banks, of 16.
    pub const fn palettes(self, palettes: u16) -> Self {
        Self { palettes, ..self }
    }

    /// A layer for [cell highlights](crate::Stage::highlight). That leaves the game two layers,
    /// and two screenblocks of 32×32.
    pub const fn highlights(self) -> Self {
        Self {
            highlights: true,
            ..self
        }
    }

    /// agb's `HBlankDma`. The sky gradient needs the same channel, so it becomes one colour.
    pub const fn hblank_dma(self) -> Self {
        Self {
            hblank_dma: true,
            ..self
        }
    }
}

/// The engine takes sprite memory in blocks of this many bytes.
pub(crate) const SPRITE_BLOCK: u16 = 512;

/// The engine's share of the hardware.
pub(crate) struct Limits {
    pub objects: u16,
    pub line_cycles: u16,
    #[cfg_attr(
        not(gba),
        expect(dead_code, reason = "only the console has to claim them")
    )]
    pub tiles: Range<u16>,
    /// Every tile outside `tiles`.
    pub foreign_tiles: TileSet,
    /// A bit for each palette bank.
    pub banks: u16,
    pub sky: bool,
    pub highlights: bool,
}

impl Limits {
    pub fn new(reserve: Reserve) -> Result<Self, Error> {
        let rest = |whole: u16, taken: u16, what| {
            whole.checked_sub(taken).ok_or(Error::Full {
                what,
                capacity: whole.into(),
            })
        };
        // agb never hands out the last byte.
        let bytes = rest(0x7FFF, reserve.sprite_bytes, "bytes of sprite memory")?;
        let tiles = 0..bytes / SPRITE_BLOCK * (SPRITE_BLOCK / 32);
        Ok(Self {
            objects: rest(128, reserve.objects, "objects")?,
            line_cycles: rest(1210, reserve.scanline_cycles, "cycles on a scanline")?,
            foreign_tiles: TileSet::all_but(tiles.clone()),
            tiles,
            banks: ((1_u32 << rest(16, reserve.palettes, "sprite palettes")?) - 1) as u16,
            sky: !reserve.hblank_dma,
            highlights: reserve.highlights,
        })
    }
}

/// What the last frame did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Sprites whose picture touches the screen, shadows included.
    pub in_sight: u16,
    /// Those that got an OAM entry, or one for each piece of a large picture. The rest were shed, or wholly behind scenery.
    pub drawn: u16,
    /// Sprites that got a fresh cut copy of their picture.
    pub recut: u16,
    /// Uncut pictures copied to sprite memory.
    pub uploaded: u16,
    /// Sprites that mask arbitration moved in the order.
    pub arbitrated: u16,
    /// Sprites left out for want of OAM entries.
    pub shed_for_objects: u16,
    /// Sprites left out for want of time on a scanline.
    pub shed_for_scanlines: u16,
    /// Sprites left out for want of sprite memory or a palette bank.
    pub shed_for_memory: u16,
    /// Background tiles written.
    pub background_tiles: u16,
    /// 8×8 tiles of the highlights that are left blank, because too many differ.
    pub highlight_tiles_dropped: u16,
    /// Flashes that are not shown, for want of a palette bank. Their actors look as usual.
    pub flashes_dropped: u16,
    /// Sprites that the frame had no time to cut. Each shows its last picture until its turn comes.
    pub put_off: u16,
    /// The most frames running for which one of those has been put off. It counts no further than 6.
    pub longest_wait: u16,
}

impl Stats {
    pub(crate) const fn count_shed(&mut self, lack: Lack, sprites: u16) {
        match lack {
            Lack::Objects => self.shed_for_objects += sprites,
            Lack::Scanline => self.shed_for_scanlines += sprites,
            Lack::Memory => self.shed_for_memory += sprites,
        }
    }

    /// Sprites left out for any reason.
    pub const fn shed(&self) -> u16 {
        self.shed_for_objects + self.shed_for_scanlines + self.shed_for_memory
    }
}
