//! The crowd benchmark's workload, shared so that the engine and plain agb do the same work.
//!
//! Sprites of 16×32 bounce about a flat square of 9×9 cells, each at its own speed and height.
//! They are sorted by depth, and show four animation frames in turn. Lengths are in 256ths of a
//! world unit (16 units to a cell), the bits of the engine's `Fx`.
#![no_std]

/// The side of the square, in cells.
pub const CELLS: i32 = 9;
/// The most sprites, and the number that a ROM starts with.
pub const MOST: usize = 128;
/// How many sprites Up adds and Down removes. Either starts the workload afresh.
pub const COUNT_STEP: usize = 16;
/// The frames of the animation.
pub const FRAMES: usize = 4;
/// How long each lasts, in 60ths of a second.
pub const TICKS_A_FRAME: usize = 8;

const CELL: i32 = 16 << 8;
const SIDE: i32 = CELLS * CELL;
/// One step of height: 6 pixels.
const STEP: i32 = 6 << 8;

/// One of the crowd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mover {
    pub x: i32,
    pub y: i32,
    /// From 0 to 2 steps, in 256ths of a pixel. It never changes.
    pub z: i32,
    /// From 1/64 to 1/16 of a cell a frame, either way.
    pub dx: i32,
    pub dy: i32,
}

impl Mover {
    /// Moves for one frame, turning back at the square's edges.
    #[inline(always)]
    pub fn advance(&mut self) {
        bounce(&mut self.x, &mut self.dx);
        bounce(&mut self.y, &mut self.dy);
    }
}

/// Moves along one axis.
#[inline(always)]
pub fn bounce(position: &mut i32, speed: &mut i32) {
    let next = *position + *speed;
    if (next as u32) < SIDE as u32 {
        *position = next;
    } else {
        *speed = -*speed;
    }
}

/// The crowd at the start: always the same, and endless, so `take` what is needed.
pub fn movers() -> impl Iterator<Item = Mover> {
    let mut random = Xorshift(0x2545_f491);
    core::iter::repeat_with(move || Mover {
        x: random.below(SIDE),
        y: random.below(SIDE),
        z: random.below(3) * STEP,
        dx: random.speed(),
        dy: random.speed(),
    })
}

/// Random numbers, from a seed that is not 0.
pub struct Xorshift(pub u32);

impl Xorshift {
    /// A number from 0 to `limit - 1`.
    pub fn below(&mut self, limit: i32) -> i32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (((self.0 >> 16) * limit as u32) >> 16) as i32
    }

    fn speed(&mut self) -> i32 {
        let (slowest, fastest) = (CELL / 64, CELL / 16);
        (slowest + self.below(fastest - slowest + 1)) * (self.below(2) * 2 - 1)
    }
}
