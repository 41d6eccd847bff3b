//! Moving over the ground, one axis at a time, so that a wall stops only the part against it.
//!
//! Only cells that the footprint newly enters are tested. So a walker that is already in a
//! blocked or occupied cell can leave it. Distances here are the bits of an [`Fx`].

use core::ops::Range;

use super::{Body, Edge, Stance};
use crate::space::{Fx, SubCell, WorldPos, WorldVec};
use crate::terrain::{
    CELL, CELL_SHIFT, Floor, Level, SUB_CELL_SHIFT, Side, Terrain, bits, limit, offset, swept_cells,
};

/// The longest piece of a move: it crosses at most one sub-cell's edge.
const PIECE: i32 = 1 << SUB_CELL_SHIFT;
/// The longest move: across the largest map.
const LONGEST: i32 = 128 * CELL;

impl Body {
    /// Moves along the ground by the x and y of `by`, sliding along walls and slipping round
    /// corners. Returns whether something was in the way.
    #[inline(always)]
    pub fn walk(&mut self, pos: &mut WorldPos, by: WorldVec, terrain: &Terrain<'_>) -> bool {
        !self.walks_within_cells(pos, by, terrain) && self.walk_over_edges(pos, by, terrain)
    }

    /// The same, keeping off any ledge that it could not get back up.
    #[inline(always)]
    pub(crate) fn walk_level(&mut self, pos: &mut WorldPos, by: WorldVec, terrain: &Terrain<'_>) {
        if !self.walks_within_cells(pos, by, terrain) {
            let drop = self.walker.drop;
            self.walker.drop = drop.min(self.walker.climb);
            self.walk_over_edges(pos, by, terrain);
            self.walker.drop = drop;
        }
    }

    /// Whether it stands on bare, level ground, and has nothing else under its footprint anywhere on
    /// a straight move. Then it can make that without a look at the terrain.
    #[inline(never)]
    pub(crate) fn has_level_way(
        &self,
        pos: &WorldPos,
        [across, down]: [i32; 2],
        terrain: &Terrain<'_>,
    ) -> bool {
        let reach = self.walker.reach();
        let cells = |at: Fx, by: i32| swept_cells(at.to_bits(), at.to_bits() + by, reach);
        self.stance == Stance::Standing
            && pos.z.to_bits() == self.floor
            && terrain.is_bare_at(cells(pos.x, across), cells(pos.y, down), self.floor >> 8, 0)
    }

    /// Makes a move that crosses no edge, and returns whether it was one.
    #[inline(always)]
    fn walks_within_cells(&self, pos: &mut WorldPos, by: WorldVec, terrain: &Terrain<'_>) -> bool {
        let reach = self.walker.reach();
        let crossed = changes(pos.x.to_bits(), by.x.to_bits(), reach)
            | changes(pos.y.to_bits(), by.y.to_bits(), reach);
        if crossed >> (CELL_SHIFT - terrain.has_sub_cells as u32) != 0 {
            return false;
        }
        *pos = *pos + WorldVec { z: Fx::ZERO, ..by };
        true
    }

    #[inline(never)]
    fn walk_over_edges(&mut self, pos: &mut WorldPos, by: WorldVec, terrain: &Terrain<'_>) -> bool {
        let near_map = |at: Fx| (-LONGEST..2 * LONGEST).contains(&at.to_bits());
        if !near_map(pos.x) || !near_map(pos.y) {
            return true;
        }
        let whole = [by.x, by.y].map(|part| limit(part.to_bits(), -LONGEST, LONGEST));
        let mut halvings = 0;
        while whole[0].abs().max(whole[1].abs()) > PIECE << halvings {
            halvings += 1;
        }
        let mut blocked = false;
        for done in 0..1 << halvings {
            if done != 0 && !self.is_airborne() {
                self.follow_floor(pos, terrain);
            }
            let piece = whole.map(|it| ((it * (done + 1)) >> halvings) - ((it * done) >> halvings));
            let mut mover = Mover {
                body: self,
                terrain,
                at: [pos.x.to_bits(), pos.y.to_bits()],
                z: self.standing_height(*pos),
            };
            for axis in 0..2 {
                let refused = mover.advance(axis, piece[axis]);
                blocked |= refused != 0;
                if refused != 0 && piece[1 - axis].abs() * 2 <= piece[axis].abs() {
                    mover.slip(axis, refused, piece[1 - axis]);
                }
            }
            [pos.x, pos.y] = mover.at.map(Fx::from_bits);
        }
        blocked
    }
}

/// A body in the middle of a move.
#[derive(Clone, Copy)]
struct Mover<'a> {
    body: &'a Body,
    terrain: &'a Terrain<'a>,
    at: [i32; 2],
    z: i32,
}

/// The footprint's leading edge, for a move along one axis.
#[inline(always)]
const fn front(foot: i32, distance: i32, reach: i32) -> i32 {
    foot.wrapping_add(if distance > 0 { reach - 1 } else { -reach })
}

/// The bits that a move changes in the foot's coordinate or its front's.
#[inline(always)]
const fn changes(foot: i32, distance: i32, reach: i32) -> u32 {
    let front = front(foot, distance, reach);
    (front ^ front.wrapping_add(distance) | foot ^ foot.wrapping_add(distance)) as u32
}

/// A pair given along and across `axis`, as x and y.
const fn oriented(axis: usize, along: i32, across: i32) -> [i32; 2] {
    if axis == 0 {
        [along, across]
    } else {
        [across, along]
    }
}

impl Mover<'_> {
    /// Moves up to `distance` along `axis`, and returns the part that was refused.
    #[inline(always)]
    fn advance(&mut self, axis: usize, distance: i32) -> i32 {
        let foot = self.at[axis];
        let reach = self.body.walker.reach();
        let crossed = changes(foot, distance, reach);
        let mut allowed = distance;
        if crossed >> (CELL_SHIFT - u32::from(self.terrain.has_sub_cells)) != 0 {
            allowed = self.allowance(axis, front(foot, distance, reach), distance);
        }
        self.at[axis] += allowed;
        distance - allowed
    }

    #[inline(never)]
    fn allowance(&self, axis: usize, front: i32, mut distance: i32) -> i32 {
        let (foot, sign) = (self.at[axis], distance.signum());
        let up_to_edge = |at: i32| {
            if sign > 0 {
                !at & (PIECE - 1)
            } else {
                -(at & (PIECE - 1))
            }
        };
        if (front ^ (front + distance)) >> SUB_CELL_SHIFT != 0 && !self.is_open(axis, front, sign) {
            distance = up_to_edge(front);
        }
        // The footprint can be over a cell that it could not have entered, if that closed later.
        if (foot ^ (foot + distance)) >> CELL_SHIFT != 0 {
            let row = self.at[1 - axis] >> CELL_SHIFT;
            let line = foot >> CELL_SHIFT;
            let glance = self.glance(axis, line, row..row + 1, sign);
            if !glance.unwrap_or_else(|| self.enter(axis, line, row, sign).is_some()) {
                distance = up_to_edge(foot);
            }
        }
        distance
    }

    /// Whether the footprint's front can pass into the next line of sub-cells.
    fn is_open(&self, axis: usize, front: i32, sign: i32) -> bool {
        let (middle, reach) = (self.at[1 - axis], self.body.walker.reach());
        let span = |shift: u32| ((middle - reach) >> shift)..((middle + reach - 1) >> shift) + 1;
        let ahead = front + sign * PIECE;
        let glance = match (front ^ ahead) >> CELL_SHIFT {
            0 => Some(true),
            _ => self.glance(axis, front >> CELL_SHIFT, span(CELL_SHIFT), sign),
        };
        if glance == Some(false) {
            return false;
        }
        if glance.is_none() {
            let mut last: Option<Floor> = None;
            for row in span(CELL_SHIFT) {
                let Some(floor) = self.enter(axis, front >> CELL_SHIFT, row, sign) else {
                    return false;
                };
                if last
                    .is_some_and(|last| !self.straddles(&last, Side::towards(1 - axis, 1), &floor))
                {
                    return false;
                }
                last = Some(floor);
            }
        }
        !self.terrain.has_sub_cells
            || span(SUB_CELL_SHIFT).all(|row| {
                let [x, y] = oriented(axis, ahead >> SUB_CELL_SHIFT, row);
                let level = self
                    .floor([x >> 1, y >> 1])
                    .map_or(Level::Ground, |it| it.level);
                !self
                    .terrain
                    .is_sub_cell_blocked(SubCell::new(x as i16, y as i16), level)
            })
    }

    /// Settles the usual cases of leaving a line of cells: level open ground, and a plain wall.
    #[inline(always)]
    fn glance(&self, axis: usize, line: i32, rows: Range<i32>, sign: i32) -> Option<bool> {
        let raw = |line, row| {
            let [x, y] = oriented(axis, line, row);
            self.terrain.raw(x, y)
        };
        if self.body.spans_gaps() {
            return None;
        }
        let (walker, sample) = (&self.body.walker, raw(line, rows.start));
        let mut level = (1..=bits::HEIGHT).contains(&sample);
        for row in rows {
            let (from, to) = (raw(line, row), raw(line + sign, row));
            if to & bits::DETAIL == 0 && (to & walker.barred_by() != 0 || to & bits::HEIGHT == 0) {
                return Some(false);
            }
            if from != to
                && (from | to) & bits::DETAIL == 0
                && from & bits::HEIGHT != 0
                && !self.is_aloft()
            {
                let rise = ((to & bits::HEIGHT) as i32 - (from & bits::HEIGHT) as i32)
                    * self.terrain.step_height;
                if rise > walker.max_climb() || -rise > i32::from(walker.drop) {
                    return Some(false);
                }
            }
            level &= from == sample && to == sample;
        }
        level.then_some(true)
    }

    fn pos(&self) -> WorldPos {
        let [x, y, z] = [self.at[0], self.at[1], self.z].map(Fx::from_bits);
        WorldPos { x, y, z }
    }

    fn floor(&self, cell: [i32; 2]) -> Option<Floor> {
        self.body.floor_beside(cell, self.z, self.terrain)
    }

    /// What it leaves a cell by that has no floor for it: its own height, and any fence there.
    #[inline(never)]
    fn over_nothing(&self, cell: [i32; 2]) -> Floor {
        let gap = self.body.floor_of(cell, self.z, self.terrain);
        Floor {
            z: self.z >> 8,
            ..gap.unwrap_or(Floor::open([0; 3]))
        }
    }

    /// Whether something other than the floor under its foot decides its height.
    fn is_aloft(&self) -> bool {
        !matches!(self.body.stance, Stance::Standing | Stance::Unplaced)
    }

    /// The floor that it reaches by leaving a cell along `axis`, if it may.
    fn enter(&self, axis: usize, line: i32, row: i32, sign: i32) -> Option<Floor> {
        let (walker, z) = (&self.body.walker, (self.z + 255) >> 8);
        let side = Side::towards(axis, sign);
        let from = self.floor(oriented(axis, line, row));
        let from = from.unwrap_or_else(|| self.over_nothing(oriented(axis, line, row)));
        let ends = from.edge(side);
        let feet = ends.0.max(ends.1).max(if self.is_aloft() { z } else { 0 });
        let [x, y] = oriented(axis, line + sign, row);
        let head = feet + i32::from(walker.height);
        let mut to = self
            .terrain
            .floor_or_gap(x, y, |_, underside| head > underside)?;
        if self.body.spans_gaps() {
            // A hole is then like more of the floor that it leaves.
            to.z = if to.flags & bits::GAP != 0 {
                ends.0.min(ends.1)
            } else {
                to.z
            };
            to.flags &= !bits::WATER;
        } else if to.flags & bits::GAP != 0 {
            return None;
        }
        let edge = Edge::new(&from, side, &to);
        let passable = if self.is_aloft() {
            let (across, down) = offset(self.pos(), x, y);
            // A platform that is no higher than the floor under its foot gives it no longer a stride.
            let stride = if self.body.is_airborne() || self.z <= self.body.slope_height(self.pos())
            {
                0
            } else {
                walker.max_climb() << 8
            };
            let reached =
                edge.rise <= walker.max_climb() || to.height(across, down) <= self.z + stride;
            let dared = self.body.is_airborne() || edge.fall <= i32::from(walker.drop);
            walker.passes(&edge) && reached && dared
        } else {
            walker.crosses(&edge)
        };
        (passable && walker.may_stand_on(&to)).then_some(to)
    }

    /// Whether the footprint may lie across the edge between two floors.
    fn straddles(&self, first: &Floor, side: Side, second: &Floor) -> bool {
        let walker = &self.body.walker;
        let edge = Edge::new(first, side, second);
        let (there, back) = (walker.crosses(&edge), walker.crosses(&edge.reversed()));
        let from_above = edge.top <= (self.z >> 8) + walker.max_climb();
        there && back || from_above && (there || back || self.is_aloft() && walker.passes(&edge))
    }

    /// Turns a refused move into a sidestep, if only the footprint's corner is caught.
    #[inline(never)]
    fn slip(&mut self, axis: usize, refused: i32, drift: i32) {
        let (middle, reach) = (self.at[1 - axis], self.body.walker.reach());
        let front = front(self.at[axis], refused, reach);
        let grid = CELL >> u32::from(self.terrain.has_sub_cells);
        for shift in [
            (reach - middle) & (grid - 1),
            -((middle + reach) & (grid - 1)),
        ] {
            if shift == 0 || shift.abs() > reach.min(PIECE) || shift * drift < 0 {
                continue;
            }
            let mut aside = *self;
            aside.at[1 - axis] += shift;
            if aside.is_open(axis, front, refused.signum()) {
                self.advance(1 - axis, limit(shift, -refused.abs(), refused.abs()));
                return;
            }
        }
    }
}
