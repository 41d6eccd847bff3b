//! One sprite: the part that every frame reads, and the rest.
//!
//! Its flags say what the next frame must do for it. Only the methods here write them, and the
//! console's assembly, which does what some of them do on the host.
//!
//! ```text
//!                  any change of picture, palette or scenery; a cull; being shed
//!          ┌──────────────────────────────────────────────────────────────────┐
//!          ▼                                                                  │
//!        STALE ──┬─ no mask in front ──────────▶ shared tiles ────────────────┤
//!                └─ MASKED ──┬─ nothing hidden ▶ shared tiles ────────────────┤
//!                            ├─ partly hidden ─▶ CUT: tiles of its own ───────┤
//!                            └─ wholly hidden ─▶ ABSENT: no OAM entry ────────┘
//! ```
//!
//! A `MASKED` sprite also goes stale whenever it moves, and stays so, with its old tiles, while its cut
//! is put off. One that is `ABSENT` and not `MASKED` was not in the last frame: it is new, culled or shed.
//! `INVISIBLE`, `LYING`, `BOX` and `LARGE` are the game's choices, and no frame changes them.

use crate::occlusion::Card;
use crate::order::Bucket;
use crate::sheet::format::Step;
use crate::space::{ViewPos, WorldPos, round};
use crate::terrain::LevelSpot;

/// Which sprites stay when the hardware cannot show them all, and which are cut first when a frame has
/// no time for all. Shadows go before any of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Importance {
    /// Decoration.
    Low = 1,
    /// Most things.
    #[default]
    Normal,
    /// The player, the cursor. Its cut is never put off.
    High,
}

/// The number of ranks: shadows, and each [`Importance`].
pub(crate) const RANKS: u8 = 4;

/// Bits of a sprite's flags.
pub(crate) mod flag {
    /// Its tiles must be found again before it is drawn.
    pub const STALE: u8 = 1;
    /// A mask is in front of it.
    pub const MASKED: u8 = 2;
    /// The game has hidden it.
    pub const INVISIBLE: u8 = 4;
    /// It has no OAM entry.
    pub const ABSENT: u8 = 8;
    /// It lies on the ground.
    pub const LYING: u8 = 16;
    /// Its tiles are a cut copy of its own, and are on screen.
    pub const CUT: u8 = 32;
    /// It is a box, which scenery cuts by its faces.
    pub const BOX: u8 = 64;
    /// Its sheet has pictures of several pieces.
    pub const LARGE: u8 = 128;
}

/// What a sprite keeps in the bits of its `shape` that the hardware ignores, or that no frame sends to it.
pub(crate) mod spare {
    /// Its cut cannot wait. It is set only during the cut pass.
    pub const HURRIED: u32 = 1 << 24;
    /// One more frame for which its cut has been put off.
    pub const A_WAIT: u32 = 1 << 25;
    /// Both of those. A sprite that is shed has all of these bits, and no shape.
    pub const URGENCY: u32 = 15 << 24;
    /// The frames for which it stays shed.
    #[cfg(not(gba))]
    pub const HOLD: u32 = 0xFF;
}

/// The count of a sprite's waits stops here.
pub(crate) const MOST_WAITS: u32 = 6;
/// The frames for which a sprite stays shed, so that one at the edge of a limit does not flicker.
const SHED_FRAMES: u32 = 30;

/// What the hardware lacked for a sprite.
#[derive(Clone, Copy)]
pub(crate) enum Lack {
    Objects,
    Scanline,
    Memory,
}

impl Lack {
    pub const ALL: [Self; 3] = [Self::Objects, Self::Scanline, Self::Memory];
}

/// The part of a sprite that every frame reads. It lives in IWRAM, and assembly knows its layout.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(4))]
pub(crate) struct Sprite {
    pub position: WorldPos,
    pub size: [u8; 2],
    /// The picture's top-left corner from the anchor.
    pub corner_y: i8,
    pub corner_x: i8,
    /// With no flags, this and the next two fields are the sprite's [`Bucket::base_key`].
    pub number: u8,
    flags: u8,
    pub first_depth: u16,
    /// The picture's top-left corner in the view when it was last placed: x × 65,536 + y.
    pub placed: i32,
    /// OAM attributes 0 and 1, without the position, and the [`spare`] bits.
    pub shape: u32,
    /// OAM attribute 2: tile, priority and palette bank.
    pub tiles: u16,
    /// 0 for a shadow, else its [`Importance`].
    pub rank: u8,
    /// Its flash and its translucency; see [`looks`](super::looks).
    pub look: u8,
}

const _: () = assert!(
    8 * (core::mem::offset_of!(Sprite, look) - core::mem::offset_of!(Sprite, tiles))
        == super::looks::LOOK_SHIFT as usize
);

/// All of the engine's sprites have priority 2: mixed priorities against OAM order make artefacts.
const PRIORITY: u16 = 2 << 10;

impl Sprite {
    pub const EMPTY: Self = Self {
        position: WorldPos::new(0, 0, 0),
        corner_x: 0,
        corner_y: 0,
        number: 0,
        first_depth: 0,
        look: 0,
        size: [8; 2],
        placed: 0,
        shape: 0,
        tiles: PRIORITY,
        flags: flag::STALE | flag::ABSENT,
        rank: 0,
    };

    pub fn set_bucket(&mut self, bucket: Bucket, number: u8, nudge: i32) {
        (self.number, self.first_depth) = (number, (bucket.base_key(number, nudge) >> 16) as u16);
        self.set_flag(flag::LYING, bucket.lies());
        self.invalidate();
    }

    /// Where the flags are, for the assembly.
    #[cfg(gba)]
    pub const FLAGS_OFFSET: usize = core::mem::offset_of!(Self, flags);

    #[inline(always)]
    pub const fn flags(&self) -> u8 {
        self.flags
    }

    #[inline(always)]
    const fn set_flag(&mut self, bit: u8, on: bool) {
        self.flags = self.flags & !bit | if on { bit } else { 0 };
    }

    /// Has its tiles found again before it is next drawn.
    #[inline(always)]
    pub const fn invalidate(&mut self) {
        self.flags |= flag::STALE;
    }

    /// A sprite that shows again has been culled meanwhile, and so is stale already.
    #[inline(always)]
    pub(super) const fn set_invisible(&mut self, invisible: bool) {
        self.set_flag(flag::INVISIBLE, invisible);
    }

    pub(super) const fn make_box(&mut self) {
        self.flags |= flag::BOX;
    }

    pub(super) const fn make_large(&mut self) {
        self.flags |= flag::LARGE;
    }

    /// Its own tiles are no longer on screen, and may go to others.
    #[inline(always)]
    pub(super) const fn forget_tiles(&mut self) {
        self.flags &= !flag::CUT;
    }

    /// It is off screen, or invisible.
    #[cfg(not(gba))]
    pub const fn cull(&mut self) {
        self.flags = self.flags & !(flag::CUT | flag::MASKED) | flag::STALE | flag::ABSENT;
        self.shape &= !spare::HOLD;
    }

    /// No mask is in front of it. If one was, its cut is out of date.
    #[cfg(not(gba))]
    pub const fn set_unmasked(&mut self) {
        if self.flags & flag::MASKED != 0 {
            self.flags = self.flags & !flag::MASKED | flag::STALE;
        }
    }

    /// A mask is in front of it, so it must be traced.
    #[cfg(not(gba))]
    pub const fn set_masked(&mut self) {
        self.flags |= flag::MASKED | flag::STALE;
    }

    /// Scenery hides all of it. It needs no tiles until something changes.
    #[inline(always)]
    pub const fn set_wholly_hidden(&mut self) {
        self.flags = self.flags & !(flag::STALE | flag::CUT) | flag::ABSENT;
        self.shape = 0;
    }

    /// The hardware has no room for it. It tries again after a while; the most important, at once.
    #[inline(always)]
    pub const fn shed(&mut self, lack: Lack) {
        self.flags = self.flags & !(flag::CUT | flag::MASKED) | flag::ABSENT | flag::STALE;
        let hold = if self.is_important() {
            0
        } else {
            SHED_FRAMES - 1
        };
        self.shape = spare::URGENCY | (lack as u32) << 8 | hold;
    }

    #[inline(always)]
    pub const fn is_important(&self) -> bool {
        self.rank == Importance::High as u8
    }

    #[inline(always)]
    pub const fn is_shed(&self) -> bool {
        self.shape & spare::URGENCY == spare::URGENCY
    }

    /// If it is to stay shed in this frame, counts that, and returns why it was shed.
    #[cfg(not(gba))]
    pub const fn stay_shed(&mut self) -> Option<Lack> {
        if self.shape & spare::HOLD == 0 {
            return None;
        }
        self.shape -= 1;
        Some(Lack::ALL[self.shape as usize >> 8 & 3])
    }

    /// It has come into sight, so it has no old picture to wait with.
    #[cfg(not(gba))]
    pub const fn enter(&mut self) {
        self.shape = spare::HURRIED;
    }

    /// Has it cut in this frame, however late that makes it.
    #[cfg(not(gba))]
    pub const fn hurry(&mut self) {
        self.shape |= spare::HURRIED;
    }

    /// The frames for which its cut has been put off.
    #[inline(always)]
    pub const fn waits(&self) -> u32 {
        (self.shape & spare::URGENCY) / spare::A_WAIT
    }

    /// Sprites are cut by falling urgency. A rank counts for as much as two frames of waiting, and
    /// the hurried start at [`Self::HURRIED_URGENCY`]. It is below 32.
    #[cfg(not(gba))]
    pub const fn urgency(&self) -> u32 {
        let hurried = (self.shape & spare::HURRIED) / spare::HURRIED;
        hurried * Self::HURRIED_URGENCY + self.waits() + 2 * self.rank as u32
    }

    pub const HURRIED_URGENCY: u32 = 16;

    /// It keeps its old tiles for another frame.
    #[cfg(not(gba))]
    pub const fn put_off(&mut self) {
        self.shape &= !spare::HURRIED;
        if self.waits() < MOST_WAITS {
            self.shape += spare::A_WAIT;
        }
    }

    /// Whether it has a cut copy on screen that one of this shape could replace.
    #[inline(always)]
    pub const fn has_copy_like(&self, shape: u32) -> bool {
        self.flags & flag::CUT != 0 && self.shape & !spare::URGENCY == shape
    }

    /// Its place and outline, to remember with the tiles that it is being given.
    #[inline(always)]
    pub const fn as_shown(&self) -> Shown {
        Shown {
            placed: self.placed,
            outline: self.outline(),
        }
    }

    #[inline(always)]
    pub const fn outline(&self) -> Outline {
        let [width, height] = self.size;
        Outline(u32::from_le_bytes([
            width,
            height,
            self.corner_y as u8,
            self.corner_x as u8,
        ]))
    }

    /// Points it at its new pixels. `cut` is [`flag::CUT`] or 0.
    #[inline(always)]
    pub const fn set_tiles(&mut self, shape: u32, tile: u32, cut: u8) {
        self.shape = shape;
        self.tiles = self.tiles & !0x3FF | tile as u16;
        self.flags = self.flags & !(flag::STALE | flag::ABSENT | flag::CUT) | cut;
    }

    /// The second word of its OAM entry. The assembly reads it in one, so there it has `rank` too.
    #[inline(always)]
    pub const fn second_word(&self) -> u32 {
        self.tiles as u32 | (self.look as u32) << super::looks::LOOK_SHIFT
    }

    #[inline(always)]
    pub const fn top_left(&self) -> ViewPos {
        ViewPos::new(
            self.placed.wrapping_add(0x8000) >> 16,
            self.placed as i16 as i32,
        )
    }

    /// The anchor's column and the card's depth.
    #[inline(always)]
    pub const fn foot(&self) -> [i32; 2] {
        let at = self.top_left();
        [
            at.x - self.corner_x as i32,
            at.y - self.corner_y as i32 + round(self.position.z),
        ]
    }

    /// The card for columns `area[0]..=area[2]` and rows `area[1]..=area[3]` of its picture.
    #[inline(always)]
    pub const fn card(&self, area: [u8; 4]) -> Card {
        let (at, z) = (self.top_left(), round(self.position.z));
        let card = Card {
            left: at.x + area[0] as i32,
            top: at.y + area[1] as i32,
            right: at.x + area[2] as i32,
            bottom: at.y + area[3] as i32,
            depth: self.foot()[1],
            floor: if z > 0 { z } else { 0 },
        };
        // Anything above its underside may cover a box.
        if self.flags & (flag::LYING | flag::BOX) != 0 {
            card.lying()
        } else {
            card
        }
    }

    #[inline(always)]
    pub const fn overlaps(&self, other: &Self) -> bool {
        let (a, b) = (self.top_left(), other.top_left());
        a.x < b.x + other.size[0] as i32
            && b.x < a.x + self.size[0] as i32
            && a.y < b.y + other.size[1] as i32
            && b.y < a.y + self.size[1] as i32
    }
}

/// A sprite's `size`, `corner_y` and `corner_x`, as the word that they make.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Outline(u32);

#[cfg(not(gba))]
impl Outline {
    /// Its corner, in the form of [`Sprite::placed`].
    #[inline(always)]
    pub const fn corner(self) -> i32 {
        (self.0 as i32 >> 24 << 16) + ((self.0 as i32) << 8 >> 24)
    }

    /// Whether it is no wider and no taller. Both are at most 64 pixels.
    #[inline(always)]
    pub const fn fits_in(self, other: Self) -> bool {
        other.0.wrapping_sub(self.0) & 0x8080 == 0
    }
}

/// Where a sprite's tiles are on screen.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Shown {
    pub placed: i32,
    pub outline: Outline,
}

/// The part of a sprite that is read only when its tiles change. The assembly knows its layout.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Appearance {
    /// The whole sheet, which `step` points into.
    pub sheet: &'static [u32],
    pub palette: &'static [u16; 16],
    pub step: &'static Step,
    /// Where the last cut found level ground.
    pub spot: LevelSpot,
    /// Half the side of the footprint whose floor must not hide its feet.
    pub radius: u8,
    /// The palette entries of its silhouette and, in the high four bits, of its outline; or 0 for none.
    pub silhouette: u8,
    /// It is kept up only while the sprite is low enough for scenery to hide it.
    pub shown: Shown,
}

impl Appearance {
    /// The step's pixels: as shown, or else unflipped.
    #[inline(always)]
    pub fn picture(&self, as_shown: bool) -> Option<&'static [u32]> {
        let [pixels, place, _, timing] = self.step.words();
        let words = ((place >> 16 & 0xFF) * (place >> 24)) as usize >> 3;
        let mirror = if as_shown && timing & 0xFF_0000 != 0 {
            words
        } else {
            0
        };
        crate::kernel::part(self.sheet, (pixels >> 2) as usize + mirror, words)
    }

    pub const EMPTY: Self = Self {
        sheet: &[],
        step: &bytemuck::zeroed(),
        palette: &[0; 16],
        shown: Sprite::EMPTY.as_shown(),
        spot: LevelSpot::NONE,
        radius: 0,
        silhouette: 0,
    };
}

/// The horizontal flip in attributes 0 and 1.
pub(crate) const FLIP: u32 = 1 << 28;

/// The tiles that attributes 0 and 1 take.
#[inline(always)]
pub(crate) const fn tiles_of_entry(attributes: u32) -> u32 {
    let powers = if attributes & 3 << 14 == 0 {
        0x6420
    } else {
        0x5321
    };
    1 << (powers >> (attributes >> 28 & 12) & 7)
}

/// The width and height that attributes 0 and 1 give.
#[cfg(not(gba))]
pub(crate) const fn size_of_entry(attributes: u32) -> [u32; 2] {
    let shift = (attributes >> 30) * 8;
    let (long, short) = (0x4020_2010 >> shift & 0xFF, 0x2010_0808 >> shift & 0xFF);
    match attributes >> 14 & 3 {
        0 => [8 << (attributes >> 30); 2],
        1 => [long, short],
        _ => [short, long],
    }
}
