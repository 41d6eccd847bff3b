//! A coarse map of where on screen an actor must take part in the box sorter.

use crate::boxes::Hexagon;

/// A square's side is 32 units, and a hexagon's intervals are in quarters.
const SHIFT: u32 = 7;
/// Moving boxes leave trails, which are swept when this many squares have been added.
const TRAIL: u16 = 24;

/// A bit for each square of 32×32, over a hexagon's first two intervals. It wraps round, and may
/// say "near" where nothing is any more; both only cost time.
pub(super) struct Marks {
    rows: [u32; 32],
    added: u16,
    /// A square has been marked since the actors were last asked.
    pub grew: bool,
}

impl Marks {
    pub const NONE: Self = Self {
        rows: [0; 32],
        added: 0,
        grew: false,
    };

    pub fn mark(&mut self, hexagon: &Hexagon) {
        let (rows, columns) = squares(hexagon, 0);
        for row in rows {
            let row = &mut self.rows[row as usize & 31];
            if *row & columns != columns {
                *row |= columns;
                (self.added, self.grew) = (self.added + 1, true);
            }
        }
    }

    /// Whether a marked square is within `margin` units.
    pub fn is_near(&self, hexagon: &Hexagon, margin: i32) -> bool {
        let (mut rows, columns) = squares(hexagon, margin * 4);
        rows.any(|row| self.rows[row as usize & 31] & columns != 0)
    }

    pub fn has_trails(&self) -> bool {
        self.added > TRAIL
    }

    /// Clears everything, and marks these.
    pub fn restart<'a>(&mut self, hexagons: impl Iterator<Item = &'a Hexagon>) {
        self.rows = [0; 32];
        hexagons.for_each(|hexagon| self.mark(hexagon));
        (self.added, self.grew) = (0, true);
    }
}

#[inline(always)]
fn squares(hexagon: &Hexagon, margin: i32) -> (core::ops::Range<i32>, u32) {
    let span = |axis: usize| {
        (i32::from(hexagon.low[axis]) - margin) >> SHIFT
            ..((i32::from(hexagon.high[axis]) + margin) >> SHIFT) + 1
    };
    let columns = span(0);
    let run = u32::MAX >> (32 - (columns.end - columns.start).clamp(1, 32));
    (span(1), run.rotate_left(columns.start as u32))
}
