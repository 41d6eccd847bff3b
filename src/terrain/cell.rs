//! What a cell holds: as games and the baker see it, and as it is stored.

use bytemuck::{Pod, Zeroable};

/// The highest floor, in pixels.
pub const MAX_Z: i32 = 1023;
/// The most that a ramp can rise across one cell, in pixels.
pub const MAX_RISE: u8 = 127;

/// A cell in RAM is `h | p << 8`. These are the bits of that number.
pub(crate) mod bits {
    /// The ground's height in steps; 0 is no ground.
    pub const HEIGHT: u32 = 0xFF;
    pub const BLOCKED: u32 = 1 << 8;
    pub const WATER: u32 = 1 << 9;
    pub const FENCE_EAST: u32 = 1 << 10;
    pub const FENCE_SOUTH: u32 = 1 << 11;
    /// The cell's shape is in the table of details.
    pub const DETAIL: u32 = 1 << 12;
    pub const OCCUPIED: u32 = 1 << 13;
    pub const DECK_BLOCKED: u32 = 1 << 14;
    pub const DECK_OCCUPIED: u32 = 1 << 15;
    /// Only among the flags of a floor: it stands for a hole.
    pub const GAP: u32 = 1 << 4;

    /// The marks on a cell's first deck, moved to where the ground has its own.
    #[inline(always)]
    pub const fn deck_marks(raw: u32) -> u32 {
        (raw & DECK_BLOCKED) >> 6 | (raw & DECK_OCCUPIED) >> 2
    }

    /// The bit that remembers that the game, and not only a switch, has blocked the ground. A cell
    /// with details does not need its height's top bit, and one without has no deck.
    pub const fn game_block(raw: u32) -> u32 {
        if raw & DETAIL != 0 {
            1 << 7
        } else {
            DECK_BLOCKED
        }
    }
}

/// One of the surfaces of a cell, counted up from the ground.
///
/// Each cell counts its own. Over a stairwell, which lacks a floor, the storeys above have a level
/// one less than they have beside it. A deck that a switch has taken away keeps its level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// The ground, under a bridge or not.
    #[default]
    Ground,
    /// The first floor above it: a bridge's deck, or an upper storey.
    Deck,
    /// The second.
    Deck2,
    /// The third.
    Deck3,
    /// The fourth.
    Deck4,
    /// The fifth.
    Deck5,
    /// The sixth.
    Deck6,
    /// The seventh.
    Deck7,
}

impl Level {
    /// The levels, from the ground up.
    pub const ALL: [Self; 8] = [
        Self::Ground,
        Self::Deck,
        Self::Deck2,
        Self::Deck3,
        Self::Deck4,
        Self::Deck5,
        Self::Deck6,
        Self::Deck7,
    ];

    /// Its place in [`Self::ALL`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The level in the low three bits of a number.
    #[inline(always)]
    pub(crate) const fn of_bits(bits: u32) -> Self {
        Self::ALL[bits as usize & 7]
    }
}

/// A side of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Towards −y.
    North,
    /// Towards +x.
    East,
    /// Towards +y.
    South,
    /// Towards −x.
    West,
}

impl Side {
    /// The sides, in the order of [`Surface::fences`].
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The side that is reached by going along x (axis 0) or y, with this sign.
    #[inline(always)]
    pub(crate) const fn towards(axis: usize, sign: i32) -> Self {
        match (axis, sign > 0) {
            (0, true) => Self::East,
            (0, false) => Self::West,
            (_, true) => Self::South,
            (_, false) => Self::North,
        }
    }

    #[inline(always)]
    pub(crate) const fn opposite(self) -> Self {
        match self {
            Self::North => Self::South,
            Self::East => Self::West,
            Self::South => Self::North,
            Self::West => Self::East,
        }
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// A slope across a whole cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ramp {
    /// The high side.
    pub uphill: Side,
    /// How much higher that side is, in pixels: at most 127.
    pub rise: u8,
}

/// Something to stand on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Surface {
    /// The height in pixels; for a ramp, of its low side.
    pub z: i32,
    /// Its slope, if it has one.
    pub ramp: Option<Ramp>,
    /// Nobody may enter.
    pub blocked: bool,
    /// The game has marked it as taken. Never baked.
    pub occupied: bool,
    /// Which edges are fenced, indexed by `Side as usize`.
    pub fences: [bool; 4],
}

impl Surface {
    /// An open, level surface at height `z`.
    pub(crate) const fn flat(z: i32) -> Self {
        Self {
            z,
            ramp: None,
            blocked: false,
            occupied: false,
            fences: [false; 4],
        }
    }
}

/// A bridge over a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Deck {
    /// Its top.
    pub surface: Surface,
    /// The height of the lowest point of its underside, in pixels.
    pub underside: i32,
}

/// Everything known about a cell. The default is a hole in the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CellInfo {
    /// The ground, unless there is none.
    pub ground: Option<Surface>,
    /// The ground is water.
    pub water: bool,
    /// The first deck above it.
    pub deck: Option<Deck>,
    /// One bit for each of the map's tags.
    pub tags: u16,
}

impl CellInfo {
    /// The surface on one of those two levels. [`Terrain::surface`](super::Terrain::surface) has the
    /// higher ones too.
    pub fn surface(&self, level: Level) -> Option<Surface> {
        match level {
            Level::Ground => self.ground,
            Level::Deck => self.deck.map(|deck| deck.surface),
            _ => None,
        }
    }

    /// The cell's `(h, p)` bytes, and its entry in the table of details if it needs one.
    ///
    /// Heights must be within [`MAX_Z`] and [`MAX_RISE`]. Of the ground's fences only the east
    /// and south ones are kept: the others belong to the neighbours.
    pub(crate) fn pack(&self, step_height: u8) -> ([u8; 2], Option<CellDetail>) {
        self.pack_stacked(step_height, None)
    }

    /// The same for a cell whose decks may be in the table of stacks, from entry `stack` on.
    #[inline(never)]
    pub(crate) fn pack_stacked(
        &self,
        step_height: u8,
        stack: Option<u16>,
    ) -> ([u8; 2], Option<CellDetail>) {
        let flag = |set: bool, bit: u32| if set { bit } else { 0 };
        let step = i32::from(step_height.max(1));
        let mut detail = CellDetail {
            tags: self.tags,
            ..CellDetail::default()
        };
        let mut raw = 0;
        if let Some(ground) = self.ground {
            let h = (ground.z / step).clamp(1, 255);
            detail.ground = Slope::of(ground);
            raw = h as u32
                | flag(ground.blocked, bits::BLOCKED)
                | flag(self.water, bits::WATER)
                | flag(ground.fences[Side::East as usize], bits::FENCE_EAST)
                | flag(ground.fences[Side::South as usize], bits::FENCE_SOUTH)
                | flag(ground.ramp.is_some() || h * step != ground.z, bits::DETAIL);
        }
        if let Some(Deck { surface, underside }) = self.deck {
            raw |= bits::DETAIL | flag(surface.blocked, bits::DECK_BLOCKED);
            let fences = Side::ALL.map(|side| flag(surface.fences[side as usize], side.bit()));
            detail.deck = Slope::of(surface);
            // A deck always has some thickness, so that nothing is both on it and under it.
            detail.deck_bits = CellDetail::HAS_DECK
                | (fences.iter().sum::<u32>() as u16) << CellDetail::FENCES_SHIFT
                | underside.min(surface.z - 1).clamp(0, MAX_Z) as u16;
        }
        if let Some(first) = stack {
            raw |= bits::DETAIL;
            detail.deck = Slope {
                z: first,
                ..Slope::default()
            };
            detail.deck_bits = CellDetail::STACKED;
        }
        let needed = raw & bits::DETAIL != 0 || self.tags != 0;
        ((raw as u16).to_le_bytes(), needed.then_some(detail))
    }
}

/// A plane: its height at the cell's north-west corner, and its rise to the east and the south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Slope {
    pub z: u16,
    pub east: i8,
    pub south: i8,
}

impl Slope {
    pub(super) fn of(surface: Surface) -> Self {
        let (east, south) = surface.ramp.map_or((0, 0), |ramp| {
            let rise = ramp.rise.min(MAX_RISE) as i8;
            match ramp.uphill {
                Side::North => (0, -rise),
                Side::East => (rise, 0),
                Side::South => (0, rise),
                Side::West => (-rise, 0),
            }
        });
        let z = surface.z.clamp(0, MAX_Z) - i32::from(east.min(0) + south.min(0));
        Self {
            z: z as u16,
            east,
            south,
        }
    }
}

/// What two bytes cannot say about a cell: its exact height, ramp, bridge and tags. Stays in ROM.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct CellDetail {
    pub(crate) ground: Slope,
    /// In a stacked cell, its `z` is the number of the cell's first `StackEntry`.
    pub(crate) deck: Slope,
    /// The underside's height, four bits of fences, and whether there is a stack or one deck.
    pub(crate) deck_bits: u16,
    pub(crate) tags: u16,
}

impl CellDetail {
    pub(crate) const HAS_DECK: u16 = 1 << 15;
    const STACKED: u16 = 1 << 14;
    const FENCES_SHIFT: u32 = 10;

    /// Where its entries start, if it is stacked.
    #[inline(always)]
    pub(crate) const fn stack(&self) -> Option<usize> {
        if self.deck_bits & Self::STACKED != 0 {
            Some(self.deck.z as usize)
        } else {
            None
        }
    }

    #[inline(always)]
    pub(crate) const fn has_deck(&self) -> bool {
        self.deck_bits & Self::HAS_DECK != 0
    }

    #[inline(always)]
    pub(crate) const fn underside(&self) -> i32 {
        self.deck_bits as i32 & MAX_Z
    }

    /// A bit for each fenced [`Side`] of the deck.
    #[inline(always)]
    pub(crate) const fn deck_fences(&self) -> u32 {
        (self.deck_bits as u32 >> Self::FENCES_SHIFT) & 15
    }
}
