//! What a search runs on: a terrain, and the things on it that the terrain does not know.

use super::area::Area;
use crate::motion::Walker;
use crate::terrain::{Floor, Terrain};

/// Something that stands in the way of one search: a box, or a solid actor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstruction {
    /// Its first and its last sub-cell.
    first: [u8; 2],
    last: [u8; 2],
    /// In pixels.
    bottom: i16,
    top: i16,
}

impl Obstruction {
    /// One that reaches `half` each way from `centre`, all in the bits of an `Fx`, for a walker.
    pub fn new(centre: [i32; 3], half: [i32; 2], height: u8, walker: Walker) -> Self {
        // A walker's block is wider than the walker, by as much as may overlap this.
        let slack = -walker.reach() & 0x3FF;
        let [x, y] =
            [0, 1].map(|axis| Area::around([centre[axis]; 2], (half[axis] - slack).max(1)));
        let sub_cell = |at: i32| at.clamp(0, 255) as u8;
        let bottom = (centre[2] >> 8).clamp(-1024, 2048) as i16;
        Self {
            first: [x.first[0], y.first[0]].map(sub_cell),
            last: [x.last[0], y.last[0]].map(sub_cell),
            bottom,
            top: bottom + i16::from(height),
        }
    }

    pub(super) fn area(&self) -> Area {
        Area {
            first: self.first.map(i32::from),
            last: self.last.map(i32::from),
        }
    }

    /// Whether it is too high to step onto from a floor, and too low to pass under.
    pub(super) fn bars(&self, floor: &Floor, walker: &Walker) -> bool {
        i32::from(self.top) > floor.bottom() + walker.max_climb()
            && i32::from(self.bottom) < floor.top() + i32::from(walker.height)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub terrain: &'a Terrain<'a>,
    pub obstructions: &'a [Obstruction],
}

impl<'a> Site<'a> {
    /// A terrain with nothing on it.
    #[inline(always)]
    pub const fn bare(terrain: &'a Terrain<'a>) -> Self {
        Self {
            terrain,
            obstructions: &[],
        }
    }

    /// A bit for each quarter of a floor that an obstruction closes, in reading order.
    #[inline(never)]
    pub(super) fn obstructed(&self, [x, y]: [i32; 2], floor: &Floor, walker: &Walker) -> u32 {
        let mut quarters = 0;
        for obstruction in self.obstructions {
            let area = obstruction.area();
            if area.cells().contains(x, y) && obstruction.bars(floor, walker) {
                for quarter in 0..4 {
                    quarters |=
                        u32::from(area.contains(2 * x + (quarter & 1), 2 * y + (quarter >> 1)))
                            << quarter;
                }
            }
        }
        quarters
    }
}
