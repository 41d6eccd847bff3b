//! Values that change over time.

use dimetric::space::{Fx, WorldPos, WorldVec};

/// The whole of a tween, in the fractions that it counts in.
const WHOLE: i32 = 1 << 10;

/// How a [`Tween`] is paced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ease {
    /// Evenly.
    Linear,
    /// Slowly at first.
    In,
    /// Slowly at the end.
    Out,
    /// Slowly at both ends.
    InOut,
    /// There and back, like a ball that is thrown up.
    Arc,
}

/// An iterator from one `i32`, `Fx` or `WorldPos` to another, with an item for each tick.
///
/// ```
/// use dimetric_kit::{Ease, Tween};
///
/// assert!(Tween::new(0, 40, 4, Ease::Linear).eq([10, 20, 30, 40]));
/// assert!(Tween::new(0, 16, 4, Ease::Out).eq([7, 12, 15, 16]));
/// assert!(Tween::new(0, 16, 4, Ease::In).eq([1, 4, 9, 16]));
/// assert!(Tween::new(32, 0, 4, Ease::InOut).eq([27, 16, 5, 0]));
/// assert!(Tween::new(0, 16, 4, Ease::Arc).eq([12, 16, 12, 0]));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Tween<T> {
    from: T,
    to: T,
    ease: Ease,
    tick: u16,
    ticks: u16,
}

impl<T> Tween<T> {
    /// Its last item is exactly `to`, or for an arc `from`. It takes at least one tick.
    pub const fn new(from: T, to: T, ticks: u16, ease: Ease) -> Self {
        Self {
            from,
            to,
            ease,
            tick: 0,
            ticks: if ticks == 0 { 1 } else { ticks },
        }
    }

    /// How far it has come after one more tick.
    fn advance(&mut self) -> Option<i32> {
        self.tick = self
            .tick
            .checked_add(1)
            .filter(|&tick| tick <= self.ticks)?;
        let t = i32::from(self.tick) * WHOLE / i32::from(self.ticks);
        Some(match self.ease {
            Ease::Linear => t,
            Ease::In => t * t / WHOLE,
            Ease::Out => t * (2 * WHOLE - t) / WHOLE,
            Ease::InOut => t * t / WHOLE * (3 * WHOLE - 2 * t) / WHOLE,
            Ease::Arc => 4 * t * (WHOLE - t) / WHOLE,
        })
    }
}

fn between(from: i32, to: i32, share: i32) -> i32 {
    (i64::from(from) + (((i64::from(to) - i64::from(from)) * i64::from(share)) >> WHOLE.ilog2()))
        as i32
}

fn between_fixed(from: Fx, to: Fx, share: i32) -> Fx {
    Fx::from_bits(between(from.to_bits(), to.to_bits(), share))
}

impl Iterator for Tween<i32> {
    type Item = i32;

    fn next(&mut self) -> Option<i32> {
        self.advance()
            .map(|share| between(self.from, self.to, share))
    }
}

impl Iterator for Tween<Fx> {
    type Item = Fx;

    fn next(&mut self) -> Option<Fx> {
        self.advance()
            .map(|share| between_fixed(self.from, self.to, share))
    }
}

impl Iterator for Tween<WorldPos> {
    type Item = WorldPos;

    fn next(&mut self) -> Option<WorldPos> {
        let (share, whole) = (self.advance()?, self.to - self.from);
        let [x, y, z] =
            [whole.x, whole.y, whole.z].map(|part| between_fixed(Fx::ZERO, part, share));
        Some(self.from + WorldVec { x, y, z })
    }
}
