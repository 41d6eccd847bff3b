//! Boxes, their outlines on screen, and which of two covers the other.
//!
//! ```text
//!      /\       A box is seen as a hexagon with three pairs of parallel sides, so it is three
//!     |\/|      intervals. A ray towards the camera runs along (b, a, 1), with the projection's
//!     | ||      a and b. The intervals are of what stays the same along it:
//!      \/       x − z·b,  y − z·a  (the ray's foot on the ground)  and  x·a − y·b  (screen x).
//! ```

use crate::kernel::{max, min};
use crate::space::{Fx, Projection, WorldPos, WorldVec};

/// A box along the world's axes. It is sorted to a quarter of a unit, from −1,024 to 3,071.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The corner with the least x, y and z.
    pub min: WorldPos,
    /// The opposite corner.
    pub max: WorldPos,
}

impl Bounds {
    /// A box of `size` from its least corner.
    #[inline]
    pub fn new(min: WorldPos, size: WorldVec) -> Self {
        Self {
            min,
            max: min + size,
        }
    }
}

/// Bounds in quarters of a unit, mirrored so that every axis runs towards the camera.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(super) struct Extent {
    pub low: [i16; 3],
    pub high: [i16; 3],
}

/// A box's outline, in quarters of a unit.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(crate) struct Hexagon {
    pub low: [i16; 3],
    pub high: [i16; 3],
}

impl Extent {
    pub const ZERO: Self = Self {
        low: [0; 3],
        high: [0; 3],
    };

    /// A box that is flat or inside out gets the least thickness.
    #[inline(always)]
    pub fn new(bounds: &Bounds, projection: Projection) -> Self {
        // Within these limits, 16,384 apart, every interval of the hexagon fits in 16 bits.
        const LEAST: i32 = -1024 * 4;
        const SPAN: i32 = 0x3FFF;
        let Bounds { min: from, max: to } = bounds;
        let quarters = |at: Fx| at.to_bits() >> 6;
        let mut all = [
            quarters(from.x),
            quarters(from.y),
            quarters(from.z),
            quarters(to.x),
            quarters(to.y),
            quarters(to.z),
        ];
        if all.iter().fold(0, |bits, at| bits | (at - LEAST)) & !SPAN != 0 {
            core::hint::cold_path();
            all = all.map(|at| at.clamp(LEAST, LEAST + SPAN));
        }
        let high = |axis: usize| max(all[axis + 3], all[axis] + 1) as i16;
        Self {
            low: [all[0] as i16, all[1] as i16, all[2] as i16],
            high: [high(0), high(1), high(2)],
        }
        .mirrored(mirrors(projection))
    }

    /// Equality, without the call to `memcmp`.
    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.low[axis] == other.low[axis] && self.high[axis] == other.high[axis])
    }

    /// Mirrors it in x and in y, as asked.
    #[inline(always)]
    pub fn mirrored(mut self, axes: [bool; 2]) -> Self {
        for axis in (0..2).filter(|&axis| axes[axis]) {
            (self.low[axis], self.high[axis]) = (
                self.high[axis].wrapping_neg(),
                self.low[axis].wrapping_neg(),
            );
        }
        self
    }

    #[inline(always)]
    pub fn hexagon(&self, projection: Projection) -> Hexagon {
        let (a, b, less) = (projection.a.abs(), projection.b.abs(), i16::wrapping_sub);
        if a == 1 << 14 && b == 1 << 14 {
            // At a dock both are one.
            let ends = |[x, y, _]: [i16; 3], [_, far_y, far_z]: [i16; 3]| {
                [less(x, far_z), less(y, far_z), less(x, far_y)]
            };
            return Hexagon {
                low: ends(self.low, self.high),
                high: ends(self.high, self.low),
            };
        }
        let terms = |[x, y, z]: [i16; 3]| {
            [(z, b), (z, a), (x, a), (y, b)]
                .map(|(at, factor)| ((i32::from(at) * factor) >> 14) as i16)
        };
        let (low, high) = (terms(self.low), terms(self.high));
        Hexagon {
            low: [
                less(self.low[0], high[0]),
                less(self.low[1], high[1]),
                less(low[2], high[3]),
            ],
            high: [
                less(self.high[0], low[0]),
                less(self.high[1], low[1]),
                less(high[2], low[3]),
            ],
        }
    }

    /// How far this box would have to move away from the camera, along the best of the three
    /// axes, to be wholly behind `other`.
    ///
    /// Of two boxes that overlap on screen, the one with further to go is in front. If they are
    /// apart, the other's distance is not positive; if they intersect, it is the least penetration.
    #[inline(always)]
    pub const fn retreat(&self, other: &Self) -> i32 {
        let x = self.high[0] as i32 - other.low[0] as i32;
        let y = self.high[1] as i32 - other.low[1] as i32;
        min(min(x, y), self.high[2] as i32 - other.low[2] as i32)
    }
}

/// Whether x and y run away from the camera.
#[inline(always)]
pub(super) const fn mirrors(projection: Projection) -> [bool; 2] {
    [projection.b < 0, projection.a < 0]
}

impl Hexagon {
    pub const ZERO: Self = Self {
        low: [0; 3],
        high: [0; 3],
    };

    /// Hexagons that only touch do not overlap.
    #[inline(always)]
    pub const fn overlaps(&self, other: &Self) -> bool {
        self.low[2] < other.high[2]
            && other.low[2] < self.high[2]
            && self.low[0] < other.high[0]
            && other.low[0] < self.high[0]
            && self.low[1] < other.high[1]
            && other.low[1] < self.high[1]
    }

    /// A measure of the area that two overlapping hexagons share.
    pub fn shared(&self, other: &Self) -> u32 {
        let [first, second, third] = [0, 1, 2].map(|axis| {
            let from = self.low[axis].max(other.low[axis]);
            u32::from(self.high[axis].min(other.high[axis]).abs_diff(from))
        });
        // The least of the three parallelograms around it.
        (first * second).min(second * third).min(third * first)
    }
}
