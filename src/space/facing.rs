//! Directions: where the camera rests, and where an actor looks.

use super::{Fx, WorldVec};

/// A quarter turn of the camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// To the previous dock.
    Left,
    /// To the next dock.
    Right,
}

/// One of the four resting directions of the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dock(u8);

impl Dock {
    /// The docks in order.
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    /// Dock `index`, modulo 4.
    #[inline(always)]
    pub const fn new(index: u8) -> Self {
        Self(index & 3)
    }

    /// 0 to 3.
    #[inline(always)]
    pub const fn index(self) -> u8 {
        self.0
    }

    /// The dock that a quarter turn leads to.
    pub const fn turned(self, turn: Turn) -> Self {
        match turn {
            Turn::Left => Self::new(self.0 + 3),
            Turn::Right => Self::new(self.0 + 1),
        }
    }
}

/// A direction on the ground. North is −y and east is +x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "compass points")]
pub enum Facing {
    North,
    NorthEast,
    East,
    SouthEast,
    #[default]
    South,
    SouthWest,
    West,
    NorthWest,
}

impl Facing {
    /// The eight directions, clockwise from north.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    /// The direction nearest to a movement, or `None` if it has none on the ground.
    #[inline(always)]
    pub const fn along(movement: WorldVec) -> Option<Self> {
        let (x, y) = (movement.x.to_bits(), movement.y.to_bits());
        let (mut across, mut down) = (x.unsigned_abs(), y.unsigned_abs());
        // Multiplying in 64 bits is slow on the console.
        if (across | down) >> 28 != 0 {
            (across, down) = (across >> 4, down >> 4);
        }
        // 5/12 is close to tan 22.5°.
        Some(if x == 0 && y == 0 {
            return None;
        } else if down * 12 < across * 5 {
            if x > 0 { Self::East } else { Self::West }
        } else if across * 12 < down * 5 {
            if y > 0 { Self::South } else { Self::North }
        } else {
            match (x > 0, y > 0) {
                (true, false) => Self::NorthEast,
                (true, true) => Self::SouthEast,
                (false, true) => Self::SouthWest,
                (false, false) => Self::NorthWest,
            }
        })
    }

    /// The direction that goes right by `x` and down by `y` on screen, from `dock`. Only their
    /// signs matter, so a diagonal is along a row or a column of cells.
    pub const fn on_screen(x: i32, y: i32, dock: Dock) -> Option<Self> {
        let (x, y) = (x.signum(), y.signum());
        match Self::along(WorldVec::new(y + x, y - x, 0)) {
            Some(seen) => Some(seen.rotated(2 * dock.0 as i32)),
            None => None,
        }
    }

    /// The change in a grid's column and row for one step this way.
    pub const fn step(self) -> (i16, i16) {
        [
            (0, -1),
            (1, -1),
            (1, 0),
            (1, 1),
            (0, 1),
            (-1, 1),
            (-1, 0),
            (-1, -1),
        ][self as usize]
    }

    /// A movement of `length` world units this way.
    pub const fn vector(self, length: Fx) -> WorldVec {
        let (x, y) = self.step();
        // 181/256 is 1/√2.
        let each = if x != 0 && y != 0 {
            // Clamping is much quicker on the console than a saturating product.
            const MOST: i32 = i32::MAX / 181;
            match length.to_bits() {
                MOST.. => i32::MAX >> 8,
                bits if bits <= -MOST => i32::MIN >> 8,
                bits => (bits * 181) >> 8,
            }
        } else {
            length.to_bits()
        };
        WorldVec {
            x: Fx::from_bits(each.wrapping_mul(x as i32)),
            y: Fx::from_bits(each.wrapping_mul(y as i32)),
            z: Fx::ZERO,
        }
    }

    /// This direction turned clockwise by eighths of a circle.
    pub const fn rotated(self, eighths: i32) -> Self {
        Self::ALL[((self as i32).wrapping_add(eighths) & 7) as usize]
    }

    /// The direction that looks, from dock 0, as this one does from `dock`.
    pub const fn seen_from(self, dock: Dock) -> Self {
        self.rotated(-2 * dock.0 as i32)
    }
}
