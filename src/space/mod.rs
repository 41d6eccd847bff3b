//! Coordinates, each space with a type of its own, and the projection between them.
//!
//! ```text
//!            (0,0)             A cell is 16 world units a side and a 32×16 px diamond.
//!      north  /\               Heights are in pixels. From dock 0:
//!   (−y) ↗   /  \ ↘ +x east
//!     +y ↙   \  /                  sx = x − y
//!             \/                   sy = (x + y) / 2 − z
//! ```
//!
//! Pixels are sampled at their centres, and positions round to the nearest pixel, halves up.

mod facing;
mod projection;

pub use facing::{Dock, Facing, Turn};
pub use projection::Projection;

/// The engine's number: 24 bits of whole units and 8 of fraction.
pub type Fx = fixed::types::I24F8;

/// World units along a cell's side.
pub const CELL_UNITS: i32 = 16;
/// World units along a sub-cell's side.
pub const SUB_CELL_UNITS: i32 = 8;
/// The console's screen, in pixels.
pub const SCREEN_WIDTH: i32 = 240;
/// The console's screen, in pixels.
pub const SCREEN_HEIGHT: i32 = 160;

/// Rounds to the nearest whole number, halves up, so that a shift across zero changes nothing.
#[inline(always)]
pub(crate) const fn round(value: Fx) -> i32 {
    value.to_bits().wrapping_add(128) >> 8
}

/// The length of a vector on the ground, to within 4%, with no multiplication or root.
#[inline(always)]
pub(crate) const fn approximate_length(x: i32, y: i32) -> i32 {
    let (x, y) = (x.abs(), y.abs());
    let (long, short) = if x > y { (x, y) } else { (y, x) };
    let diagonal = long - (long >> 3) + (short >> 1);
    if diagonal > long { diagonal } else { long }
}

/// A whole number as an [`Fx`]. Unlike `Fx::from_num` it never panics.
#[inline(always)]
pub(crate) const fn whole(value: i32) -> Fx {
    Fx::from_bits(value << 8)
}

/// A point in the world: `x` and `y` in world units, `z` in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct WorldPos {
    /// Eastward.
    pub x: Fx,
    /// Southward.
    pub y: Fx,
    /// Upward.
    pub z: Fx,
}

impl WorldPos {
    /// A point at whole coordinates.
    #[inline(always)]
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self {
            x: whole(x),
            y: whole(y),
            z: whole(z),
        }
    }

    /// The cell that holds this point.
    #[inline(always)]
    pub const fn cell(self) -> Cell {
        Cell::new(
            (self.x.to_bits() >> 12) as i16,
            (self.y.to_bits() >> 12) as i16,
        )
    }

    /// How far it is to `other` along the ground, in world units. Heights do not count.
    pub const fn distance(self, other: Self) -> Fx {
        let length = self.squared_distance(other).isqrt();
        Fx::from_bits(if length > i32::MAX as u64 {
            i32::MAX
        } else {
            length as i32
        })
    }

    /// Whether `other` is at most `range` world units away along the ground. This is much quicker
    /// than [`Self::distance`].
    #[inline]
    pub const fn is_within(self, other: Self, range: u16) -> bool {
        let range = (range as u32) << 8;
        let (x, y) = (
            self.x.to_bits().abs_diff(other.x.to_bits()),
            self.y.to_bits().abs_diff(other.y.to_bits()),
        );
        if x > range || y > range {
            false
        } else if range < 1 << 15 {
            x * x + y * y <= range * range
        } else {
            self.squared_distance(other) <= range as u64 * range as u64
        }
    }

    const fn squared_distance(self, other: Self) -> u64 {
        let x = self.x.to_bits().abs_diff(other.x.to_bits()) as u64;
        let y = self.y.to_bits().abs_diff(other.y.to_bits()) as u64;
        (x * x).saturating_add(y * y)
    }

    /// The sub-cell that holds this point.
    #[inline(always)]
    pub const fn sub_cell(self) -> SubCell {
        SubCell::new(
            (self.x.to_bits() >> 11) as i16,
            (self.y.to_bits() >> 11) as i16,
        )
    }
}

/// A movement or an offset in the world, in the units of [`WorldPos`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WorldVec {
    /// Eastward.
    pub x: Fx,
    /// Southward.
    pub y: Fx,
    /// Upward.
    pub z: Fx,
}

impl WorldVec {
    /// No movement.
    pub const ZERO: Self = Self::new(0, 0, 0);

    /// A vector with whole coordinates.
    #[inline(always)]
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self {
            x: whole(x),
            y: whole(y),
            z: whole(z),
        }
    }
}

impl core::ops::Add<WorldVec> for WorldPos {
    type Output = Self;

    #[inline(always)]
    fn add(self, by: WorldVec) -> Self {
        Self {
            x: Fx::from_bits(self.x.to_bits().wrapping_add(by.x.to_bits())),
            y: Fx::from_bits(self.y.to_bits().wrapping_add(by.y.to_bits())),
            z: Fx::from_bits(self.z.to_bits().wrapping_add(by.z.to_bits())),
        }
    }
}

impl core::ops::Sub for WorldPos {
    type Output = WorldVec;

    #[inline(always)]
    fn sub(self, from: Self) -> WorldVec {
        WorldVec {
            x: Fx::from_bits(self.x.to_bits().wrapping_sub(from.x.to_bits())),
            y: Fx::from_bits(self.y.to_bits().wrapping_sub(from.y.to_bits())),
            z: Fx::from_bits(self.z.to_bits().wrapping_sub(from.z.to_bits())),
        }
    }
}

/// One square of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column.
    pub x: i16,
    /// The row.
    pub y: i16,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    #[inline(always)]
    pub const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }

    /// The cell's centre, at height `z`.
    #[inline(always)]
    pub const fn centre(self, z: i32) -> WorldPos {
        WorldPos::new(
            self.x as i32 * CELL_UNITS + 8,
            self.y as i32 * CELL_UNITS + 8,
            z,
        )
    }
}

/// A quarter of a cell, 16×8 px on screen: the unit of pathfinding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SubCell {
    /// The column.
    pub x: i16,
    /// The row.
    pub y: i16,
}

impl SubCell {
    /// The sub-cell in column `x` and row `y`.
    #[inline(always)]
    pub const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }

    /// The cell that this is a quarter of.
    #[inline(always)]
    pub const fn cell(self) -> Cell {
        Cell::new(self.x >> 1, self.y >> 1)
    }

    /// The sub-cell's centre, at height `z`.
    #[inline(always)]
    pub const fn centre(self, z: i32) -> WorldPos {
        WorldPos::new(
            self.x as i32 * SUB_CELL_UNITS + 4,
            self.y as i32 * SUB_CELL_UNITS + 4,
            z,
        )
    }
}

/// A pixel of a view. The origin is where the world's origin is drawn, at every angle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ViewPos {
    /// Rightward.
    pub x: i32,
    /// Downward.
    pub y: i32,
}

impl ViewPos {
    /// The pixel at `x`, `y`.
    #[inline(always)]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

/// A pixel of the screen, from its top-left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ScreenPos {
    /// Rightward.
    pub x: i32,
    /// Downward.
    pub y: i32,
}

impl ScreenPos {
    /// The pixel at `x`, `y`.
    #[inline(always)]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}
