//! A cell's surface, unpacked for arithmetic, and the heights that follow from it.

use super::cell::CellDetail;
use super::cell::{Slope, bits};
use super::{Level, Ramp, Side, Surface, Terrain};
use crate::kernel::{max, min};
use crate::space::{Fx, WorldPos, round};

/// A cell's side, in the bits of an [`Fx`].
pub(crate) const CELL: i32 = 1 << CELL_SHIFT;
/// From the bits of an [`Fx`] to cells.
pub(crate) const CELL_SHIFT: u32 = 12;
/// From the bits of an [`Fx`] to sub-cells.
pub(crate) const SUB_CELL_SHIFT: u32 = 11;
/// The ceiling of a surface with no bridge over it, in pixels.
pub(crate) const SKY: i32 = 0x3FFF;
/// How far down a body falls through a hole, in pixels: enough to take a sprite below any map.
pub(crate) const ABYSS: i32 = -64;

/// `value`, kept within `low..=high`. Unlike `Ord::clamp` it is inlined in ARM code.
#[inline(always)]
pub(crate) const fn limit(value: i32, low: i32, high: i32) -> i32 {
    if value < low {
        low
    } else if value > high {
        high
    } else {
        value
    }
}

/// One surface of one cell. Heights are in pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    /// The height at the north-west corner.
    pub z: i32,
    /// The rise across the cell, eastward.
    pub east: i32,
    /// The rise across the cell, southward.
    pub south: i32,
    /// The underside of the bridge above, or [`SKY`].
    pub ceiling: i32,
    /// `BLOCKED`, `OCCUPIED`, `WATER` and `GAP`, and a [`Side::bit`] for each fence stored in this cell.
    pub flags: u32,
    pub level: Level,
}

#[inline(always)]
const fn ground_flags(raw: u32) -> u32 {
    // The shift turns the east and south fence bits into those of their sides.
    raw & (bits::BLOCKED | bits::OCCUPIED | bits::WATER) | (raw >> 9) & 6
}

impl Floor {
    /// A cell's ground, if it has one; or `with_gaps`, the bottom of the hole that it has instead.
    #[inline(always)]
    fn unless_a_gap(self, raw: u32, with_gaps: bool) -> Option<Self> {
        if raw & bits::HEIGHT != 0 {
            return Some(self);
        }
        with_gaps.then_some(Self {
            z: ABYSS,
            flags: self.flags | bits::GAP,
            ..self
        })
    }
    #[inline(always)]
    pub(super) const fn on(slope: Slope, ceiling: i32, flags: u32, level: Level) -> Self {
        Self {
            z: slope.z as i32,
            east: slope.east as i32,
            south: slope.south as i32,
            ceiling,
            flags,
            level,
        }
    }

    /// Open ground, from its `z`, `east` and `south`.
    #[inline(always)]
    pub const fn open([z, east, south]: [i32; 3]) -> Self {
        Self {
            z,
            east,
            south,
            ceiling: SKY,
            flags: 0,
            level: Level::Ground,
        }
    }

    /// The height over a point, given from the cell's corner; both in the bits of an [`Fx`].
    /// A point outside the cell gets the height of the nearest one inside.
    #[inline(always)]
    pub const fn height(&self, x: i32, y: i32) -> i32 {
        if self.is_flat() {
            return self.z << 8;
        }
        (self.z << 8) + ((self.east * limit(x, 0, CELL) + self.south * limit(y, 0, CELL)) >> 4)
    }

    #[inline(always)]
    pub const fn is_flat(&self) -> bool {
        self.east | self.south == 0
    }

    #[inline(always)]
    pub const fn is_under_deck(&self) -> bool {
        self.ceiling != SKY
    }

    /// The height of the highest corner.
    #[inline(always)]
    pub const fn top(&self) -> i32 {
        self.z + limit(self.east, 0, SKY) + limit(self.south, 0, SKY)
    }

    /// The height of the lowest corner.
    #[inline(always)]
    pub const fn bottom(&self) -> i32 {
        self.z + limit(self.east, -SKY, 0) + limit(self.south, -SKY, 0)
    }

    /// The heights of an edge's two ends, the north or west one first.
    #[inline(always)]
    pub const fn edge(&self, side: Side) -> (i32, i32) {
        let Self { z, east, south, .. } = *self;
        match side {
            Side::North => (z, z + east),
            Side::East => (z + east, z + east + south),
            Side::South => (z + south, z + east + south),
            Side::West => (z, z + south),
        }
    }

    pub(super) fn surface(&self) -> Surface {
        let (uphill, rise) = match (self.east, self.south) {
            (1.., _) => (Side::East, self.east),
            (..=-1, _) => (Side::West, -self.east),
            (_, 1..) => (Side::South, self.south),
            _ => (Side::North, -self.south),
        };
        Surface {
            z: self.bottom(),
            ramp: (rise != 0).then_some(Ramp {
                uphill,
                rise: rise as u8,
            }),
            blocked: self.flags & bits::BLOCKED != 0,
            occupied: self.flags & bits::OCCUPIED != 0,
            fences: Side::ALL.map(|side| self.flags & side.bit() != 0),
        }
    }
}

impl Terrain<'_> {
    /// The height of a cell that is flat ground and nothing else.
    #[inline(always)]
    pub(crate) const fn plain_height(&self, x: i32, y: i32) -> Option<i32> {
        match self.raw(x, y) & (bits::HEIGHT | bits::DETAIL) {
            h @ 1..=bits::HEIGHT => Some(h as i32 * self.step_height),
            _ => None,
        }
    }

    /// The highest of a cell's decks that `wants_deck` agrees to, else its ground. That is given
    /// each deck with its underside, from the top down.
    #[inline(always)]
    pub(crate) fn floor_where(
        &self,
        x: i32,
        y: i32,
        wants_deck: impl FnMut(&Floor, i32) -> bool,
    ) -> Option<Floor> {
        self.look_up(x, y, false, wants_deck)
    }

    /// The same, but a hole in the map is a floor at [`ABYSS`], flagged as a `GAP`.
    #[inline(always)]
    pub(crate) fn floor_or_gap(
        &self,
        x: i32,
        y: i32,
        wants_deck: impl FnMut(&Floor, i32) -> bool,
    ) -> Option<Floor> {
        self.look_up(x, y, true, wants_deck)
    }

    #[inline(always)]
    fn look_up(
        &self,
        x: i32,
        y: i32,
        with_gaps: bool,
        mut wants_deck: impl FnMut(&Floor, i32) -> bool,
    ) -> Option<Floor> {
        let index = self.index(x, y)?;
        let raw = u32::from(self.buffer[index]);
        let flags = ground_flags(raw);
        let mut ground = Floor::on(Slope::default(), SKY, flags, Level::Ground);
        ground.z = (raw & bits::HEIGHT) as i32 * self.step_height;
        if raw & bits::DETAIL != 0
            && let Some(detail) = self.details.get(index)
        {
            ground = Floor::on(detail.ground, SKY, flags, Level::Ground);
            if detail.has_deck() {
                let flags = bits::deck_marks(raw) | detail.deck_fences();
                let deck = Floor::on(detail.deck, SKY, flags, Level::Deck);
                if wants_deck(&deck, detail.underside()) {
                    return Some(deck);
                }
                ground.ceiling = detail.underside();
            } else if detail.stack().is_some() {
                // By value and as the last act, so that the usual paths keep everything in registers.
                return self.look_up_stack(raw, detail, with_gaps, &mut { wants_deck });
            }
        }
        ground.unless_a_gap(raw, with_gaps)
    }

    #[inline(never)]
    fn look_up_stack(
        &self,
        raw: u32,
        detail: &CellDetail,
        with_gaps: bool,
        wants_deck: &mut dyn FnMut(&Floor, i32) -> bool,
    ) -> Option<Floor> {
        let mut ground = Floor::on(detail.ground, SKY, ground_flags(raw), Level::Ground);
        self.stacked_deck(raw, detail, &mut ground, wants_deck)
            .or_else(|| ground.unless_a_gap(raw, with_gaps))
    }

    /// The surface on one level of a cell.
    #[inline(never)]
    pub(crate) fn floor_on(&self, x: i32, y: i32, level: Level) -> Option<Floor> {
        self.floor_where(x, y, |deck, _| deck.level == level)
            .filter(|floor| floor.level == level)
    }

    /// The surface of a cell that a walker meets whose head is at this height: the highest that it
    /// cannot pass under.
    #[inline(never)]
    pub(crate) fn floor_below(&self, x: i32, y: i32, head: i32) -> Option<Floor> {
        self.floor_where(x, y, move |_, underside| head > underside)
    }

    /// A cell's ground, or with `top` its highest surface.
    #[inline(never)]
    pub(crate) fn floor(&self, x: i32, y: i32, top: bool) -> Option<Floor> {
        self.floor_where(x, y, move |_, _| top)
    }

    /// The surface of a cell that something at `pos` is on or over.
    #[inline(never)]
    pub(crate) fn floor_near(&self, x: i32, y: i32, pos: WorldPos) -> Option<Floor> {
        let reach = pos.z.to_bits().saturating_add(self.step_height << 8);
        self.floor_where(x, y, |deck, _| {
            let (across, down) = offset(pos, x, y);
            deck.height(across, down) <= reach
        })
    }

    /// Whether the floor under either of two nearby points has a fence on its side towards the other.
    pub(crate) fn is_fenced_between(&self, a: WorldPos, b: WorldPos) -> bool {
        [(a, b), (b, a)].into_iter().any(|(from, to)| {
            let (own, other) = (from.cell(), to.cell());
            let side = |axis, by: i16| {
                if by == 0 {
                    0
                } else {
                    Side::towards(axis, by.into()).bit()
                }
            };
            let sides = side(0, other.x.wrapping_sub(own.x)) | side(1, other.y.wrapping_sub(own.y));
            self.floor_near(own.x.into(), own.y.into(), from)
                .is_some_and(|floor| floor.flags & sides != 0)
        })
    }

    /// The level that something at `pos` is on or over: a deck counts from one step below its top.
    pub fn level_at(&self, pos: WorldPos) -> Level {
        let cell = pos.cell();
        self.floor_near(cell.x.into(), cell.y.into(), pos)
            .map_or(Level::Ground, |floor| floor.level)
    }

    /// The height of `level` at the x and y of `pos`, or `None` where there is no such surface.
    pub fn floor_at(&self, pos: WorldPos, level: Level) -> Option<Fx> {
        let (x, y) = (pos.x.to_bits(), pos.y.to_bits());
        let floor = self.floor_on(x >> CELL_SHIFT, y >> CELL_SHIFT, level)?;
        Some(Fx::from_bits(floor.height(x % CELL, y % CELL)))
    }

    /// The height, in pixels, up to which scenery cannot hide something whose foot is at `pos`.
    ///
    /// That is the foot's own height, or the highest walkable surface within `radius` of it
    /// along both axes. A surface more than a step above the foot is a ledge, and does not count.
    pub(crate) fn z_occ(&self, pos: WorldPos, radius: u8) -> i32 {
        self.z_occ_remembering(&pos, radius, &mut { LevelSpot::NONE })
    }

    /// As [`Self::z_occ`], but quick while the footprint stays on the level cells in `spot`.
    #[inline(always)]
    pub(crate) fn z_occ_remembering(
        &self,
        pos: &WorldPos,
        radius: u8,
        spot: &mut LevelSpot,
    ) -> i32 {
        let reach = max((radius as i32) << 8, 1);
        let foot = round(pos.z);
        let here = LevelSpot(foot << 22 | span(pos.x, reach) << 11 | span(pos.y, reach));
        if here.0 == spot.0 {
            foot
        } else {
            self.highest_near(pos, reach, here, spot)
        }
    }

    hot!(
        fn highest_near(
            &self,
            pos: &WorldPos,
            reach: i32,
            here: LevelSpot,
            spot: &mut LevelSpot,
        ) -> i32 {
            let (x, y) = (pos.x.to_bits(), pos.y.to_bits());
            let left = max(x.wrapping_sub(reach) >> CELL_SHIFT, 0);
            let right = min(x.wrapping_add(reach - 1) >> CELL_SHIFT, self.width - 1);
            let mut row = max(y.wrapping_sub(reach) >> CELL_SHIFT, 0);
            let bottom = min(y.wrapping_add(reach - 1) >> CELL_SHIFT, self.height - 1);
            let mut highest = round(pos.z);
            let ledge = highest + self.step_height;
            while row <= bottom {
                let mut column = left;
                while column <= right {
                    let Some(&raw) = at!(*self.buffer, (row * self.width + column) as usize) else {
                        break;
                    };
                    if raw as u32 & bits::DETAIL != 0 {
                        return self.z_occ_with_details(pos, reach, spot);
                    }
                    let z = (raw as u32 & bits::HEIGHT) as i32 * self.step_height;
                    if z > highest && z <= ledge && raw as u32 & bits::BLOCKED == 0 {
                        highest = z;
                    }
                    column += 1;
                }
                row += 1;
            }
            if highest == ledge - self.step_height {
                *spot = here;
            }
            highest
        }
    );

    #[inline(never)]
    fn z_occ_with_details(&self, &pos: &WorldPos, reach: i32, spot: &mut LevelSpot) -> i32 {
        let here = LevelSpot::exactly(pos, reach);
        if here.0 == spot.0 {
            return round(pos.z);
        }
        let span = |at: Fx| {
            (at.to_bits() - reach) >> CELL_SHIFT..((at.to_bits() + reach - 1) >> CELL_SHIFT) + 1
        };
        let mut highest = round(pos.z);
        for y in span(pos.y) {
            for x in span(pos.x) {
                if self.may_rise_above(
                    x,
                    y,
                    highest,
                    round(pos.z).saturating_add(self.step_height + 1),
                ) {
                    highest = highest.max(self.highest_joined(x, y, pos, reach));
                }
            }
        }
        if highest == round(pos.z) && !self.stacks.has_switches {
            *spot = here;
        }
        highest
    }

    /// A quick test for a cell with any surface above `z`. A flat deck above `reach` does not count.
    #[inline(always)]
    fn may_rise_above(&self, x: i32, y: i32, z: i32, reach: i32) -> bool {
        let Some(index) = self.index(x, y) else {
            return false;
        };
        let raw = u32::from(self.buffer[index]);
        let rises = |slope: &Slope, most: i32| {
            slope.east | slope.south != 0 || (z + 1..=most).contains(&i32::from(slope.z))
        };
        match self.details.get(index) {
            Some(detail) if raw & bits::DETAIL != 0 => {
                rises(&detail.ground, SKY) || rises(&detail.deck, reach) || detail.stack().is_some()
            }
            _ => (raw & bits::HEIGHT) as i32 * self.step_height > z,
        }
    }

    /// The highest point of a cell within `reach` of `pos`, if a step or a ramp leads there.
    #[inline(always)]
    fn highest_joined(&self, x: i32, y: i32, pos: WorldPos, reach: i32) -> i32 {
        let floor = match self.floor_near(x, y, pos) {
            Some(floor) if floor.flags & bits::BLOCKED == 0 => floor,
            _ => return i32::MIN,
        };
        let (across, down) = offset(pos, x, y);
        let above = floor.height(across, down).saturating_sub(pos.z.to_bits());
        if above > self.step_height << 8 {
            // A steep ramp underfoot may make up the difference on the way there.
            let (own_x, own_y) = (pos.x.to_bits() >> CELL_SHIFT, pos.y.to_bits() >> CELL_SHIFT);
            let gain = self.floor_near(own_x, own_y, pos).map_or(0, |own| {
                let (u, v) = offset(pos, own_x, own_y);
                own.height(u + (x - own_x) * CELL, v + (y - own_y) * CELL) - own.height(u, v)
            });
            if above.saturating_sub(gain) > self.step_height << 8 {
                return i32::MIN;
            }
        }
        let uphill = |at: i32, rise: i32| at + if rise > 0 { reach } else { -reach };
        (floor.height(uphill(across, floor.east), uphill(down, floor.south)) + 255) >> 8
    }
}

/// Along one axis: the first and last cells that a footprint covers on its way, in the bits of an [`Fx`].
#[inline(always)]
pub(crate) const fn swept_cells(from: i32, to: i32, reach: i32) -> [i32; 2] {
    let (low, high) = if from < to { (from, to) } else { (to, from) };
    [
        low.wrapping_sub(reach) >> CELL_SHIFT,
        high.wrapping_add(reach - 1) >> CELL_SHIFT,
    ]
}

/// Along one axis: a footprint's first cell, and the low bits of its last.
#[inline(always)]
const fn span(at: Fx, reach: i32) -> i32 {
    let at = at.to_bits();
    (at.wrapping_sub(reach) >> CELL_SHIFT & 0xFF) << 3
        | at.wrapping_add(reach - 1) >> CELL_SHIFT & 7
}

/// A footprint's cells and height, where no floor was found to be higher than its foot.
#[derive(Clone, Copy)]
pub(crate) struct LevelSpot(i32);

impl LevelSpot {
    /// No footprint ends in the cell before its first.
    pub const NONE: Self = Self(7);
    /// Among slopes and decks the answer holds only while the foot stays where it is. This has 22 bits
    /// of a hash of that; if two should collide, the cost is a few pixels of a shoe.
    #[inline(always)]
    const fn exactly(pos: WorldPos, reach: i32) -> Self {
        const fn mix(hash: i32, word: i32) -> i32 {
            (hash ^ word).wrapping_mul(0x2C92_77B5).rotate_left(13)
        }
        let hash = mix(
            mix(mix(reach, pos.x.to_bits()), pos.y.to_bits()),
            pos.z.to_bits(),
        );
        Self(round(pos.z) << 22 | hash & 0x3F_FFFF)
    }
}

/// `pos`, from the north-west corner of a cell, in the bits of an [`Fx`].
#[inline(always)]
pub(crate) const fn offset(pos: WorldPos, x: i32, y: i32) -> (i32, i32) {
    (
        pos.x.to_bits().wrapping_sub(x << CELL_SHIFT),
        pos.y.to_bits().wrapping_sub(y << CELL_SHIFT),
    )
}
