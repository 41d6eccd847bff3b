//! The path of a missile: a straight line with a parabola on top.
//!
//! ```text
//!            . - ' ' - .
//!        . '     | lift  ' .  to         time runs from 0 to `Flight::END`
//!      '    _____|___-----''
//!   from
//! ```

use crate::space::{Fx, WorldPos};

const TIME_BITS: u32 = 12;
pub(super) const END: i32 = 1 << TIME_BITS;
/// Lengths here are in sixteenths of a world unit or a pixel, so that products fit in 32 bits.
pub(super) const FINE_BITS: u32 = 4;

/// A point in sixteenths, brought to within 16 cells of the largest map.
#[inline(always)]
pub(super) fn fine(point: WorldPos) -> [i32; 3] {
    let fit =
        |value: Fx| (value.to_bits() >> FINE_BITS).clamp(-256 << FINE_BITS, 2304 << FINE_BITS);
    [fit(point.x), fit(point.y), fit(point.z)]
}

/// A missile's path, or a line of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flight {
    pub(super) from: [i32; 2],
    pub(super) span: [i32; 2],
    pub(super) height: Parabola,
}

impl Flight {
    /// The time at which a flight arrives. It leaves at 0.
    pub const END: u16 = END as u16;

    /// A straight line.
    #[inline]
    pub fn line(from: WorldPos, to: WorldPos) -> Self {
        Self::arc(from, to, 0)
    }

    /// An arc whose middle is `lift` pixels above the straight line.
    #[inline]
    pub fn arc(from: WorldPos, to: WorldPos, lift: u8) -> Self {
        let ([x, y, z], to) = (fine(from), fine(to));
        Self {
            from: [x, y],
            span: [to[0] - x, to[1] - y],
            height: Parabola {
                start: z,
                rise: to[2] - z,
                lift: lift.into(),
            },
        }
    }

    /// Where the missile is at `time`; after [`Self::END`], where it arrived.
    pub fn at(&self, time: u16) -> WorldPos {
        let time = i32::from(time).min(END);
        let along = |axis: usize| self.from[axis] + ((self.span[axis] * time) >> TIME_BITS);
        let [x, y, z] =
            [along(0), along(1), self.height.at(time)].map(|fine| Fx::from_bits(fine << FINE_BITS));
        WorldPos { x, y, z }
    }
}

/// A height against time. It never curves upward, so on any stretch it is lowest at an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Parabola {
    pub start: i32,
    pub rise: i32,
    /// In whole pixels.
    pub lift: i32,
}

impl Parabola {
    #[inline(always)]
    pub const fn at(&self, time: i32) -> i32 {
        // 4·t·(1 − t) is 1 in the middle.
        let bulge = (self.lift * time * (END - time)) >> (2 * TIME_BITS - 2 - FINE_BITS);
        self.start + ((self.rise * time) >> TIME_BITS) + bulge
    }

    /// How far it can rise above the higher end of a stretch, rounding included.
    #[inline(always)]
    pub const fn most_bulge(&self, first: i32, last: i32) -> i32 {
        let squared = (((last - first) * (last - first)) >> 8) + 1;
        ((self.lift * squared) >> (2 * TIME_BITS - FINE_BITS - 8)) + 3
    }

    /// The first time from `first` to `last` at which it is strictly between two heights, or has
    /// passed through them.
    pub fn enters(&self, first: i32, last: i32, low: i32, high: i32) -> Option<i32> {
        let start = self.at(first);
        if start >= high {
            (self.at(last) < high).then(|| self.crossing(first, last, |z| z < high))
        } else if start > low {
            Some(first)
        } else if start.max(self.at(last)) + self.most_bulge(first, last) <= low {
            // Far below, as under a ceiling. This saves a division.
            None
        } else {
            let peak = match self.lift {
                0 => last,
                lift => (END / 2 + self.rise * (END >> (3 + FINE_BITS)) / lift).clamp(first, last),
            };
            (self.at(peak) > low).then(|| self.crossing(first, peak, |z| z > low))
        }
    }

    /// The first time that `past` holds, given that it does at `after` and not at `before`.
    #[inline(always)]
    fn crossing(&self, mut before: i32, mut after: i32, past: impl Fn(i32) -> bool) -> i32 {
        while after - before > 1 {
            let middle = (before + after) >> 1;
            if past(self.at(middle)) {
                after = middle;
            } else {
                before = middle;
            }
        }
        after
    }
}
