//! Height: following the floor, easing over steps, falling and jumping.
//!
//! Heights and distances here are the bits of an [`Fx`], except in a [`Floor`].

use super::{Body, Edge, Fall, NOT_RESTING, Stance, marks};
use crate::space::{Fx, WorldPos};
use crate::terrain::{
    ABYSS, CELL, CELL_SHIFT, Floor, Level, SKY, Side, Terrain, bits, limit, offset,
};

/// The upward speed that is left of a jump that is cut short.
const RELEASED_SPEED: i16 = 192;
const TERMINAL_SPEED: i32 = 8 << 8;
/// The least that a body catches up with its floor in a tick, after a step.
const EASE: i32 = 384;
/// Heights are kept within this, so that no sum overflows.
const FAR: i32 = 1 << 28;

#[inline(always)]
pub(super) const fn cell_key(pos: &WorldPos) -> u32 {
    ((pos.x.to_bits() >> CELL_SHIFT) << 16 ^ pos.y.to_bits() >> CELL_SHIFT) as u32
}

impl Body {
    /// Applies a tick of gravity, or keeps the feet on the floor. Returns whether it has landed.
    ///
    /// On a flat floor this is two comparisons.
    #[inline(always)]
    pub fn tick(&mut self, pos: &mut WorldPos, terrain: &Terrain<'_>) -> bool {
        !self.is_resting(pos) && self.settle(pos, terrain)
    }

    /// Whether [`Self::tick`] has nothing to do.
    #[inline(always)]
    pub(crate) const fn is_resting(&self, pos: &WorldPos) -> bool {
        cell_key(pos) == self.resting_in && pos.z.to_bits() == self.z
    }

    /// Puts it on the floor below `pos` at once. Call this after a change of map, too.
    pub fn place(&mut self, pos: &mut WorldPos, terrain: &Terrain<'_>) {
        if self.platform == i32::MIN {
            self.stance = Stance::Unplaced;
        }
        self.find_floor(*pos, limit(pos.z.to_bits(), -FAR, FAR), terrain);
        self.speed = 0;
        self.leave_at(pos, self.floor);
    }

    /// Leaps a little over `height` pixels, enough to land on a ledge that high.
    /// Returns false, and does nothing, if it is in the air or out of the world.
    pub fn jump(&mut self, height: u8) -> bool {
        if self.is_airborne() || self.floor == ABYSS << 8 {
            return false;
        }
        self.speed = (2 * u32::from(self.gravity) * (u32::from(height) << 8)).isqrt() as i16;
        self.stance = Stance::Jumping;
        self.resting_in = NOT_RESTING;
        true
    }

    /// Ends the rise of a jump early. Call it whenever the button is up, and a jump's height follows
    /// how long that was held.
    pub fn release_jump(&mut self) {
        self.speed = self.speed.min(RELEASED_SPEED);
    }

    /// Ends a rise or a fall at once, against something that it cannot stand on.
    pub(crate) fn bump(&mut self) {
        self.speed = 0;
    }

    /// The least and the greatest height that its feet could fly to from `pos`.
    pub(crate) fn room_at(mut self, pos: WorldPos, terrain: &Terrain<'_>) -> [Fx; 2] {
        let z = limit(pos.z.to_bits(), -FAR, FAR);
        let ceiling = self.find_floor(pos, z, terrain) - i32::from(self.walker.height);
        [self.floor, (ceiling << 8).max(z)].map(Fx::from_bits)
    }

    /// Its move has been taken back to `pos`, where it may have less to stand on than it had found.
    #[inline(always)]
    pub(crate) fn take_back(&mut self, pos: &mut WorldPos, terrain: &Terrain<'_>) {
        let cell = pos.cell();
        if self.stance == Stance::Perched
            || self.stance == Stance::Standing && [cell.x, cell.y] != self.cell
        {
            self.find_footing(pos, terrain);
        }
    }

    #[inline(never)]
    fn find_footing(&mut self, pos: &mut WorldPos, terrain: &Terrain<'_>) {
        let cell = pos.cell();
        if self.stance == Stance::Standing
            && self.slope[0] | self.slope[1] == 0
            && [pos.z.to_bits(), self.z] == [self.floor; 2]
            && terrain.plain_height(cell.x.into(), cell.y.into()) == Some(self.base.into())
        {
            (self.cell, self.level) = ([cell.x, cell.y], Level::Ground);
            return self.leave_at(pos, self.z);
        }
        // As one that is standing, it would take a hole for a place where the game has put it.
        let mut there = Self {
            stance: Stance::Perched,
            ..*self
        };
        there.find_floor(*pos, self.floor.max(self.z), terrain);
        let below = self.floor - EASE;
        if there.floor < below - (self.walker.max_climb() << 8) {
            // Level with the ledge, it would land on it again in every tick.
            (self.stance, self.speed) = (Stance::Falling, 0);
            self.leave_at(pos, below.min(pos.z.to_bits()).max(there.floor));
        } else {
            // It may have begun to ease down a step that it has not taken.
            let z = if there.floor > self.floor {
                there.floor
            } else {
                pos.z.to_bits()
            };
            *self = there;
            self.leave_at(pos, z);
        }
    }

    /// Whether it has come to rest in water that it cannot swim in, or out of the world.
    pub fn fall(&self, terrain: &Terrain<'_>) -> Option<Fall> {
        let [x, y] = self.cell.map(i32::from);
        let is_in_water = self.level == Level::Ground && terrain.raw(x, y) & bits::WATER != 0;
        match self.stance {
            Stance::Standing if self.floor == ABYSS << 8 => Some(Fall::OutOfWorld),
            Stance::Standing if is_in_water && !self.walker.swims => Some(Fall::InWater),
            _ => None,
        }
    }

    /// How far its feet may be below its floor. However fast it goes, they come up two pixels for
    /// each unit that it is past the edge of a step.
    fn deepest_sink(&self, pos: WorldPos) -> i32 {
        let (across, down) = offset(pos, self.cell[0].into(), self.cell[1].into());
        let rise = i32::from(self.marks >> marks::STEP_SHIFT);
        let past = match (Side::ALL[usize::from(self.marks & marks::STEP_SIDE)], rise) {
            (_, 0) => return FAR,
            (Side::East, _) => across,
            (Side::West, _) => CELL - across,
            (Side::South, _) => down,
            (Side::North, _) => CELL - down,
        };
        ((rise << 8) - 2 * past).max(0)
    }

    #[inline(never)]
    fn settle(&mut self, pos: &mut WorldPos, terrain: &Terrain<'_>) -> bool {
        if self.is_airborne() {
            return self.fly(pos, terrain);
        }
        self.follow_floor(pos, terrain);
        let lag = self.z - self.floor;
        if lag != 0 && !self.is_airborne() {
            let ease = EASE.max(lag.abs() >> 2);
            let z = (self.z - limit(lag, -ease, ease)).max(self.floor - self.deepest_sink(*pos));
            self.leave_at(pos, z);
        }
        false
    }

    /// Finds the floor again after a move. A slope is followed exactly, and a step is left as a
    /// lag between the body and its floor.
    #[inline(always)]
    pub(super) fn follow_floor(&mut self, pos: &mut WorldPos, terrain: &Terrain<'_>) {
        if self.stance == Stance::Standing && pos.z.to_bits() == self.z {
            let (x, y) = (pos.x.to_bits() >> CELL_SHIFT, pos.y.to_bits() >> CELL_SHIFT);
            let lag = self.z - self.floor;
            if x == i32::from(self.cell[0]) && y == i32::from(self.cell[1]) {
                self.floor = self.slope_height(*pos);
                return self.leave_at(pos, self.floor + lag);
            }
            // Most new cells are plain and level with the last.
            if self.slope[0] | self.slope[1] == 0
                && terrain.plain_height(x, y) == Some(self.base.into())
            {
                (self.cell, self.level) = ([x as i16, y as i16], Level::Ground);
                return self.leave_at(pos, self.z);
            }
        }
        self.change_floor(pos, terrain);
    }

    #[inline(never)]
    fn change_floor(&mut self, pos: &mut WorldPos, terrain: &Terrain<'_>) {
        let before = *self;
        let z = limit(pos.z.to_bits(), -FAR, FAR);
        let moved_by_game = before.stance == Stance::Unplaced || z != before.z;
        // From a ramp, what counts is the height of the edge that it left by.
        let from = match before.stance {
            Stance::Standing if !moved_by_game => before.slope_height(*pos),
            _ => self.standing_height(*pos),
        };
        self.find_floor(*pos, from, terrain);
        let step = if moved_by_game {
            self.floor - z
        } else if (before.stance, self.stance) == (Stance::Standing, Stance::Standing) {
            // Both floors are measured where they meet, so that a slope is no step.
            let inside = |at: Fx, cell: i16| {
                let low = i32::from(cell) << CELL_SHIFT;
                Fx::from_bits(limit(at.to_bits(), low, low + CELL))
            };
            let seam = WorldPos {
                x: inside(pos.x, before.cell[0]),
                y: inside(pos.y, before.cell[1]),
                z: pos.z,
            };
            self.slope_height(seam) - before.slope_height(seam)
        } else {
            self.floor - before.floor
        };
        let lag = if moved_by_game { 0 } else { z - before.floor };
        let stride = (self.walker.max_climb() << 8).max(EASE);
        let riding = before.stance == Stance::Perched && self.floor == self.platform;
        if step < -stride {
            (self.stance, self.speed) = (Stance::Falling, 0);
            self.leave_at(pos, z);
        } else if moved_by_game || riding || step > 2 * stride {
            self.leave_at(pos, self.floor);
        } else {
            if step > 0 {
                // A diagonal can take two steps at once, and the feet sink no deeper than for one.

                let last_step = match [0, 1]
                    .into_iter()
                    .find(|&axis| self.cell[axis] != before.cell[axis])
                {
                    Some(axis) => {
                        let side =
                            Side::towards(axis, (self.cell[axis] - before.cell[axis]).into());
                        side as u8
                            | (((step.min(stride) + 255) >> 8).min(31) as u8) << marks::STEP_SHIFT
                    }
                    None => 0,
                };
                self.marks = self.marks & marks::RIDES | last_step;
            }
            // On a flight of steps, lags would add up.
            self.leave_at(pos, self.floor + (lag - step).min(stride));
        }
    }

    #[inline(never)]
    fn fly(&mut self, pos: &mut WorldPos, terrain: &Terrain<'_>) -> bool {
        let (stance, speed) = (self.stance, i32::from(self.speed));
        let from = limit(pos.z.to_bits(), -FAR, FAR);
        let ceiling = self.find_floor(*pos, from, terrain);
        let highest = (ceiling - i32::from(self.walker.height)) << 8;
        let mut to = from + speed;
        self.speed = (speed - i32::from(self.gravity)).max(-TERMINAL_SPEED) as i16;
        if speed > 0 && to > highest {
            (to, self.speed) = (highest.max(from), 0);
        }
        let landed = speed <= 0 && to <= self.floor;
        if landed {
            self.speed = 0;
        } else {
            self.stance = stance;
        }
        self.leave_at(pos, to.max(self.floor));
        landed
    }

    #[inline(always)]
    fn leave_at(&mut self, pos: &mut WorldPos, z: i32) {
        self.z = z;
        pos.z = Fx::from_bits(z);
        let flat = self.slope[0] | self.slope[1] == 0;
        self.resting_in = if flat && z == self.floor && self.stance == Stance::Standing {
            cell_key(pos)
        } else {
            NOT_RESTING
        };
    }

    /// The height of the remembered cell's floor, at the point nearest to `pos`.
    #[inline(always)]
    pub(super) fn slope_height(&self, pos: WorldPos) -> i32 {
        let (across, down) = offset(pos, self.cell[0].into(), self.cell[1].into());
        Floor::open([self.base.into(), self.slope[0].into(), self.slope[1].into()])
            .height(across, down)
    }

    /// The height that decides what it is over and what it is under: easing does not count.
    #[inline(always)]
    pub(crate) fn standing_height(&self, pos: WorldPos) -> i32 {
        let z = pos.z.to_bits();
        match self.stance {
            Stance::Standing | Stance::Perched if z == self.z => self.floor,
            _ => limit(z, -FAR, FAR),
        }
    }

    /// The surface of cell `x`, `y` that it is on or over, when at height `z`. It may be a gap.
    #[inline(never)]
    pub(crate) fn floor_of(
        &self,
        [x, y]: [i32; 2],
        z: i32,
        terrain: &Terrain<'_>,
    ) -> Option<Floor> {
        terrain.floor_or_gap(x, y, |deck, underside| {
            z + (i32::from(self.walker.height) << 8) > underside << 8
                && (deck.bottom() - self.walker.max_climb()) << 8 <= z
        })
    }

    /// The surface of a nearby cell that its footprint lies on. Ramps may lie between, so a
    /// standing body follows the floor there, edge by edge.
    pub(crate) fn floor_beside(
        &self,
        cell: [i32; 2],
        z: i32,
        terrain: &Terrain<'_>,
    ) -> Option<Floor> {
        let mut at = self.cell.map(i32::from);
        let is_near = (at[0] - cell[0]).abs() + (at[1] - cell[1]).abs() <= 6;
        let follow = || {
            let mut floor = terrain.floor_on(at[0], at[1], self.level)?;
            while at != cell {
                let axis = usize::from(at[0] == cell[0]);
                let sign = (cell[axis] - at[axis]).signum();
                at[axis] += sign;
                let ends = floor.edge(Side::towards(axis, sign));
                let head = ends.0.max(ends.1) + i32::from(self.walker.height);
                floor = terrain.floor_where(at[0], at[1], |_, underside| head > underside)?;
            }
            Some(floor)
        };
        let may_have_deck = terrain.raw(cell[0], cell[1]) & bits::DETAIL != 0;
        let followed =
            (may_have_deck && is_near && self.stance == Stance::Standing && z == self.floor)
                .then(follow);
        followed
            .flatten()
            .or_else(|| self.floor_of(cell, z, terrain))
            .filter(|floor| floor.flags & bits::GAP == 0)
    }

    /// Stands it on the highest thing that can hold it up from height `z`, without moving it.
    /// Returns the lowest ceiling over its footprint, in pixels.
    fn find_floor(&mut self, pos: WorldPos, z: i32, terrain: &Terrain<'_>) -> i32 {
        let (x, y) = (pos.x.to_bits() >> CELL_SHIFT, pos.y.to_bits() >> CELL_SHIFT);
        let was_standing = matches!(self.stance, Stance::Standing | Stance::Unplaced);
        let own = match self.floor_of([x, y], z, terrain) {
            Some(own) if own.flags & bits::GAP == 0 || !was_standing || self.rides() => own,
            // What the game has put over nothing keeps its height.
            _ => Floor::open([limit(z >> 8, -SKY, SKY), 0, 0]),
        };
        let (across, down) = offset(pos, x, y);
        self.cell = [x as i16, y as i16];
        (self.base, self.slope) = (own.z as i16, [own.east as i8, own.south as i8]);
        self.floor = own.height(across, down);
        (self.level, self.stance) = (own.level, Stance::Standing);

        // Only something above the floor can be on a ledge, or meet a ceiling.
        let mut ceiling = own.ceiling;
        if z > self.floor || self.speed > 0 || self.would_sink(&own, was_standing) {
            ceiling = ceiling.min(self.find_ledge(&own, was_standing, pos, z, terrain));
        }
        if self.platform != i32::MIN {
            self.floor = self.floor.max(self.platform.min(FAR));
            self.stance = Stance::Perched;
        }
        ceiling
    }

    /// Whether it is coming down on water that it cannot swim in.
    #[inline(always)]
    fn would_sink(&self, own: &Floor, was_standing: bool) -> bool {
        !was_standing && own.flags & bits::WATER != 0 && !self.walker.swims
    }

    /// Perches it on the highest ledge under its footprint, if any. Returns the lowest ceiling.
    #[inline(never)]
    fn find_ledge(
        &mut self,
        own: &Floor,
        was_standing: bool,
        pos: WorldPos,
        z: i32,
        terrain: &Terrain<'_>,
    ) -> i32 {
        let (x, y) = (pos.x.to_bits() >> CELL_SHIFT, pos.y.to_bits() >> CELL_SHIFT);
        let (reach, climb) = (self.walker.reach(), self.walker.max_climb());
        let (across, down) = offset(pos, x, y);
        let span = |at: i32| ((at - reach) >> CELL_SHIFT)..((at + reach - 1) >> CELL_SHIFT) + 1;
        let would_sink = self.would_sink(own, was_standing);
        let plain = (own.is_flat() && !would_sink).then_some(own.z);
        let mut ceiling = SKY;
        for dy in span(down) {
            for dx in span(across) {
                if dx | dy == 0 || plain.is_some() && terrain.plain_height(x + dx, y + dy) == plain
                {
                    continue;
                }
                let floor = |dx, dy| self.floor_of([x + dx, y + dy], z, terrain);
                let Some(other) = floor(dx, dy) else { continue };
                ceiling = ceiling.min(other.ceiling);
                let height = other.height(across - dx * CELL, down - dy * CELL);
                // A leap that gets a toe on the bank is good, however low the bank is.
                let is_bank = would_sink && other.flags & (bits::WATER | bits::BLOCKED) == 0;
                if height + i32::from(is_bank) <= self.floor || height > z + (climb << 8) {
                    continue;
                }
                let (sideways, lengthways) = (Side::towards(0, dx), Side::towards(1, dy));

                let climbs =
                    |from: &Floor, side, to: &Floor| Edge::new(from, side, to).rise <= climb;
                let by_way_of = |middle: Option<Floor>, first, second| {
                    middle.is_some_and(|it| climbs(own, first, &it) && climbs(&it, second, &other))
                };
                let is_step = match (dx, dy) {
                    _ if is_bank => false,
                    // A wide body stays on a ledge that it has stepped from, however far.
                    _ if dx.abs() | dy.abs() > 1 => was_standing || height > z,
                    (_, 0) => climbs(own, sideways, &other),
                    (0, _) => climbs(own, lengthways, &other),
                    _ => {
                        by_way_of(floor(dx, 0), sideways, lengthways)
                            || by_way_of(floor(0, dy), lengthways, sideways)
                    }
                };
                if !is_step {
                    (self.floor, self.stance) = (height, Stance::Perched);
                }
            }
        }
        ceiling
    }
}
