//! Boxes are solid: they stop walkers, hold them up and carry them.
//!
//! The terrain's own physics moves everyone. Before it, each mover near a box is told which top
//! is under it; after it, the part of its move that went into a box is taken back.
//! Distances here are the bits of an [`Fx`].

use super::members::standing;
use super::memory::{Boxes, Push};

use crate::boxes::{Bounds, Set};
use crate::motion::{Body, Walker};
use crate::space::{Fx, WorldPos, WorldVec, whole};
use crate::stage::actors::Actors;
use crate::terrain::bits;

pub(super) const UNIT: i32 = 1 << 8;
/// A box that goes further in one move has been put there, and leaves its riders behind.
const LONGEST_RIDE: u32 = 8 << 8;
/// Even what cannot climb is picked up by a lift that rises this much in a tick.
const LEAST_STEP: i32 = 4 * UNIT;
/// The most boxes of a pile that ride on its lowest in the same tick.
const TALLEST_PILE: u8 = 12;

pub(super) fn along(position: WorldPos, axis: usize) -> i32 {
    [position.x, position.y][axis & 1].to_bits()
}

fn vector(axis: usize, distance: i32) -> WorldVec {
    let [x, y] = if axis == 0 {
        [distance, 0]
    } else {
        [0, distance]
    }
    .map(Fx::from_bits);
    WorldVec { x, y, z: Fx::ZERO }
}

/// How far two boxes are apart along an axis; negative if they overlap on it.
fn gap(a: &Bounds, b: &Bounds, axis: usize) -> i32 {
    let ahead = along(b.min, axis).wrapping_sub(along(a.max, axis));
    ahead.max(along(a.min, axis).wrapping_sub(along(b.max, axis)))
}

impl Boxes<'_> {
    /// Slides the boxes that have been pushed, and gives each mover its platform.
    pub(super) fn before_move(&mut self) {
        self.catch_up();
        self.admit();
        for slot in self.memory.sliding.iter() {
            self.slide_on(slot);
        }
        let (moving, mut movers) = (self.actors.moving, Set::EMPTY);
        moving.for_each(|number| {
            if let Some(slot) = self.memory.records[usize::from(number)].slot() {
                movers.insert(slot);
                match self.body(slot).is_airborne() {
                    true => self.memory.airborne.insert(slot),
                    false => self.memory.airborne.remove(slot),
                }
                self.actors.states[usize::from(number)]
                    .motion
                    .stop_coasting();
                // The terrain would keep it from a deep pit, a hole or water, not knowing that a box
                // is there.
                if self.find_support(slot) {
                    self.body(slot).set_rides(true);
                    let walker = self.body(slot).walker();
                    self.memory.member_mut(slot).own_drop = Some(walker.drop);
                    self.body(slot).set_walker(Walker {
                        drop: u8::MAX,
                        ..walker
                    });
                }
            }
        });
        self.memory.movers = movers;
    }

    /// Takes back what went into a box, and carries riders along.
    pub(super) fn after_move(&mut self) {
        let movers = self.memory.movers;
        for slot in movers.iter() {
            if let Some(drop) = self.memory.member_mut(slot).own_drop.take() {
                let body = self.body(slot);
                body.set_walker(Walker {
                    drop,
                    ..body.walker()
                });
            }
            self.take_back(slot);
            self.body(slot).set_rides(false);
        }
        for slot in movers.iter() {
            if self.memory.boxes.contains(slot) {
                self.box_moved(slot, 0);
            }
        }
        for slot in self.memory.sliding.iter() {
            self.wake(slot);
        }
    }

    /// The game has changed a box.
    pub(super) fn box_was_put(&mut self, slot: usize) {
        if self.position(slot) != self.last_seen(slot) {
            self.memory.sliding.remove(slot);
            self.wake(slot);
            self.box_moved(slot, 0);
        } else {
            self.see(self.number(slot));
        }
    }

    /// Has gravity look at a member again.
    pub(super) fn wake(&mut self, slot: usize) {
        let member = self.memory.member(slot);
        if !member.is_box || member.push != Push::Never {
            self.actors.moving.insert(member.number);
        }
    }

    pub(super) fn set_support(&mut self, slot: usize, support: Option<usize>) {
        let new = support.map(|under| under as u8);
        if let Some(old) = core::mem::replace(&mut self.memory.member_mut(slot).support, new) {
            self.memory.member_mut(old.into()).riders.remove(slot);
        }
        if let Some(under) = support {
            self.memory.member_mut(under).riders.insert(slot);
        }
    }

    pub(super) fn top_of(&self, slot: usize) -> Fx {
        self.position(slot)
            .z
            .wrapping_add(whole(self.memory.member(slot).size[2].into()))
    }

    fn number(&self, slot: usize) -> usize {
        self.memory.member(slot).number.into()
    }

    pub(super) fn position(&self, slot: usize) -> WorldPos {
        self.actors.sprites[self.number(slot)].position
    }

    fn last_seen(&self, slot: usize) -> WorldPos {
        self.memory.records[self.number(slot)].position
    }

    pub(super) fn body(&mut self, slot: usize) -> &mut Body {
        let number = self.number(slot);
        &mut self.actors.states[number].motion.body
    }

    /// The room that a member would take at `position`, and `margin` units more all round.
    #[inline(never)]
    fn room(&self, slot: usize, position: WorldPos, margin: i32) -> Bounds {
        let member = self.memory.member(slot);
        let [x, y, z] = if member.is_box {
            member.size.map(i32::from)
        } else {
            let walker = self.actors.states[usize::from(member.number)]
                .motion
                .body
                .walker();
            [
                walker.reach() >> 7,
                walker.reach() >> 7,
                walker.height.into(),
            ]
        };
        standing(
            position + WorldVec::new(0, 0, -margin),
            [x + 2 * margin, y + 2 * margin],
            z + 2 * margin,
        )
    }

    /// The members that may be within `margin` units of one at `position`.
    fn neighbours(&mut self, slot: usize, position: WorldPos, margin: i32) -> Set {
        let room = self.room(slot, position, margin);
        let mut near = self.memory.sorter.near(&room);
        near.remove(slot);
        near
    }

    /// Gives a member the highest top under it as its platform. Returns whether it is on a top
    /// or about to step onto one.
    #[inline(never)]
    pub(super) fn find_support(&mut self, slot: usize) -> bool {
        let (position, walker) = (self.position(slot), self.body(slot).walker());
        let (own, step) = (
            self.room(slot, position, 0),
            (walker.max_climb() << 8).max(LEAST_STEP),
        );
        // Look down the whole of a jump, for the shadow's sake.
        let mut below = self.room(slot, position, 2);
        if self.body(slot).is_airborne() {
            below.min.z = below.min.z.wrapping_sub(whole(48));
        } else {
            below.min.z = below
                .min
                .z
                .wrapping_sub(whole(walker.drop.clamp(8, 16).into()));
        }
        below.max.z = position.z.wrapping_add(whole(1));
        let (mut highest, mut beside) = (None, false);
        for other in self
            .memory
            .sorter
            .near(&below)
            .within(&self.memory.boxes)
            .iter()
        {
            let top = self.top_of(other);
            let rise = top.wrapping_sub(position.z).to_bits();
            if other == slot
                || rise > step
                || self.position(other).z >= position.z && self.memory.member(slot).is_box
            {
                continue;
            }
            let theirs = self.room(other, self.position(other), 0);
            let apart = gap(&own, &theirs, 0).max(gap(&own, &theirs, 1));
            beside |= apart < 2 * UNIT && rise >= -(i32::from(walker.drop) << 8);
            if apart < 0 && highest.is_none_or(|(best, _)| top > best) {
                highest = Some((top, other));
            }
        }
        self.set_support(slot, highest.map(|(_, under)| under));
        self.body(slot).set_platform(highest.map(|(top, _)| top));
        beside
    }

    /// How much of `distance` along `axis` a member can go from `from`, and what stops it.
    #[inline(never)]
    fn sweep(
        &mut self,
        slot: usize,
        from: WorldPos,
        axis: usize,
        distance: i32,
    ) -> (i32, Option<usize>) {
        let (own, body) = (self.room(slot, from, 0), self.body(slot));
        let step = if body.is_airborne() {
            0
        } else {
            body.walker().max_climb()
        };
        let mut near = self.neighbours(slot, from, (distance.abs() >> 8) + 2);
        // Whether actors pass through each other is for their bodies to say.
        if !self.memory.member(slot).is_box {
            near = near.within(&self.memory.boxes);
        }
        let (mut free, mut obstacle) = (distance.abs(), None);
        for other in near.iter() {
            let position = self.position(other);
            let theirs = self.room(other, position, 0);
            let level = theirs.max.z > from.z.wrapping_add(whole(step)) && theirs.min.z < own.max.z;
            let ahead = (along(position, axis) > along(from, axis)) == (distance > 0);
            if level
                && ahead
                && gap(&own, &theirs, 1 - axis) < 0
                && (0..free).contains(&gap(&own, &theirs, axis))
            {
                (free, obstacle) = (gap(&own, &theirs, axis), Some(other));
            }
        }
        (free * distance.signum(), obstacle)
    }

    /// Takes back the part of a member's walk that went into a box, and leans on that box.
    #[inline(never)]
    fn take_back(&mut self, slot: usize) {
        let (to, from) = (self.position(slot), self.last_seen(slot));
        let (mut at, number) = (WorldPos { z: to.z, ..from }, self.number(slot));
        let wanted = [0, 1].map(|axis| along(to, axis).wrapping_sub(along(from, axis)));
        let (is_airborne, rides) = (self.body(slot).is_airborne(), self.body(slot).rides());
        let may_slip = !self.memory.member(slot).is_box;
        for axis in (0..2).filter(|&axis| wanted[axis] != 0) {
            let (distance, obstacle) = self.sweep(slot, at, axis, wanted[axis]);
            // The terrain allowed the part along y only after the whole part along x.
            let next = match axis == 1 && at.x != to.x {
                true => self.walked(slot, at, axis, distance),
                false => at + vector(axis, distance),
            };
            if !rides
                || self.was_airborne(slot)
                || self.has_footing(slot, next)
                || !self.has_footing(slot, at)
            {
                at = next;
            }
            // Rounding makes the two parts of a diagonal differ a little.
            let head_on = wanted[axis].abs() + 2 >= wanted[1 - axis].abs();
            if let Some(other) = obstacle.filter(|_| head_on && !is_airborne) {
                self.lean(other, at, axis, wanted[axis]);
            }
            if let Some(other) =
                obstacle.filter(|_| wanted[1 - axis].abs() * 2 <= wanted[axis].abs() && may_slip)
            {
                at = self.slip(
                    slot,
                    at,
                    other,
                    axis,
                    [wanted[axis] - distance, wanted[1 - axis]],
                );
            }
        }
        if at != to {
            self.actors.hold_back(number);
            let terrain = self.terrain;
            self.body(slot).take_back(&mut at, terrain);
        }
        if is_airborne {
            at.z = self.flown(slot, at, from.z);
        }
        self.actors.sprites[number].position = at;
        if !self.memory.member(slot).is_box && at != from {
            self.see(number);
        }
    }

    /// The height that a member in the air comes to, on its way from height `from` to `to`. A box
    /// stops a head that rises, and the head of a solid actor stops a box that falls.
    #[inline(never)]
    fn flown(&mut self, slot: usize, to: WorldPos, from: Fx) -> Fx {
        let (own, mut z, terrain) = (self.room(slot, to, 0), to.z, self.terrain);
        let (is_box, height) = (
            self.memory.member(slot).is_box,
            own.max.z.wrapping_sub(own.min.z),
        );
        if is_box != (z <= from) {
            return z;
        }
        for other in self.neighbours(slot, to, 1).iter() {
            let theirs = self.room(other, self.position(other), 0);
            if gap(&own, &theirs, 0).max(gap(&own, &theirs, 1)) >= 0
                || self.memory.member(other).is_box == is_box
            {
                continue;
            }
            // Both may have moved, so it is where they were that says which is on top.
            let rise = self.position(other).z.wrapping_sub(self.last_seen(other).z);
            let under = theirs.min.z.wrapping_sub(height);
            if !is_box && from <= under.wrapping_sub(rise) {
                z = z.min(under.max(from));
            } else if is_box
                && theirs.max.z.wrapping_sub(rise).wrapping_sub(from).to_bits() <= LEAST_STEP
                && self.actors.is_solid(self.number(other))
            {
                // One who goes up a slope takes the box along, as far as the ceiling.
                let [_, highest] = self.body(slot).room_at(WorldPos { z: from, ..to }, terrain);
                z = z.max(theirs.max.z.min(highest));
            }
        }
        if z != to.z {
            self.body(slot).bump();
        }
        z
    }

    /// Turns a move that a box has refused into a sidestep, if only the footprint's corner is caught
    /// and the way beside the box is open. `moves` are the part refused, and the drift across it.
    #[inline(never)]
    fn slip(
        &mut self,
        slot: usize,
        at: WorldPos,
        obstacle: usize,
        axis: usize,
        moves: [i32; 2],
    ) -> WorldPos {
        let ([refused, drift], across, centre) = (moves, 1 - axis, self.position(obstacle));
        let overlap = -gap(
            &self.room(slot, at, 0),
            &self.room(obstacle, centre, 0),
            across,
        );
        let sign = if along(at, across) < along(centre, across) {
            -1
        } else {
            1
        };
        if overlap >= self.body(slot).walker().reach() || sign * drift < 0 {
            return at;
        }
        let beside = self.walked(slot, at, across, sign * overlap);
        let is_open = beside == at + vector(across, sign * overlap)
            && self.walked(slot, beside, axis, refused) == beside + vector(axis, refused);
        match is_open {
            true => at + vector(across, sign * overlap.min(refused.abs())),
            false => at,
        }
    }

    /// Whether a member's move began in the air.
    fn was_airborne(&self, slot: usize) -> bool {
        self.memory.airborne.contains(slot)
    }

    /// Whether a walker at `position` has its foot over a floor that it can stand on, or some of its
    /// footprint on a box.
    #[inline(never)]
    fn has_footing(&mut self, slot: usize, position: WorldPos) -> bool {
        let (body, cell) = (*self.body(slot), position.cell());
        let z = self.last_seen(slot).z;
        let floor = body.floor_of([cell.x.into(), cell.y.into()], z.to_bits(), self.terrain);
        let barred = bits::GAP | if body.walker().swims { 0 } else { bits::WATER };
        if floor.is_some_and(|floor| floor.flags & barred == 0) {
            return true;
        }
        let mut below = self.room(slot, WorldPos { z, ..position }, 0);
        below.min.z = z.wrapping_sub(whole(48));
        let boxes = self.memory.sorter.near(&below).within(&self.memory.boxes);
        boxes.iter().any(|other| {
            let theirs = self.room(other, self.position(other), 0);
            let is_below = theirs.max.z <= z.wrapping_add(whole(body.walker().max_climb()))
                && theirs.max.z >= below.min.z;
            other != slot
                && is_below
                && gap(&below, &theirs, 0).max(gap(&below, &theirs, 1)) <= -UNIT
        })
    }

    /// Where a member comes to from `from`, going along one axis as far as boxes and the terrain
    /// let it.
    fn walked(&mut self, slot: usize, from: WorldPos, axis: usize, distance: i32) -> WorldPos {
        let (free, _) = self.sweep(slot, from, axis, distance);
        let (mut to, mut body) = (from, *self.body(slot));
        body.walk(&mut to, vector(axis, free), self.terrain);
        // A walk may slip round a corner, but this keeps to its line.
        from + vector(axis, along(to, axis) - along(from, axis))
    }

    /// Whether a solid actor would come to overlap another by going to `to`.
    fn meets_a_body(&mut self, slot: usize, to: WorldPos) -> bool {
        let (number, from) = (self.number(slot), self.position(slot));
        self.actors.is_solid(number)
            && self
                .neighbours(slot, to, 1)
                .within(&self.memory.actors)
                .iter()
                .any(|other| {
                    let other = self.number(other);
                    let overlaps = |at| self.actors.would_overlap(number, at, other);
                    self.actors.is_solid(other) && overlaps(to) && !overlaps(from)
                })
    }

    /// Moves a member along one axis as far as boxes and the terrain let it. Returns whether that
    /// was the whole way.
    pub(super) fn shove(&mut self, slot: usize, axis: usize, distance: i32) -> bool {
        let (from, number) = (self.position(slot), self.number(slot));
        let to = self.walked(slot, from, axis, distance);
        if self.meets_a_body(slot, to) {
            return false;
        }
        self.actors.sprites[number].position = to;
        to == from + vector(axis, distance)
    }

    /// Takes a box's riders along from where it was last seen.
    pub(super) fn box_moved(&mut self, slot: usize, pile: u8) {
        let (from, by) = (
            self.last_seen(slot),
            self.position(slot) - self.last_seen(slot),
        );
        if by == WorldVec::ZERO {
            return;
        }
        self.see(self.number(slot));
        let is_ride = [by.x, by.y, by.z]
            .iter()
            .all(|part| part.to_bits().unsigned_abs() <= LONGEST_RIDE);
        for rider in self.memory.member(slot).riders.iter() {
            self.wake(rider);
            let (was, at) = (self.room(slot, from, 0), self.position(rider));
            let theirs = self.room(rider, at, 0);
            let aboard =
                at.z == was.max.z && gap(&was, &theirs, 0) < 0 && gap(&was, &theirs, 1) < 0;
            if !is_ride || !aboard || pile == TALLEST_PILE {
                continue;
            }
            let number = self.number(rider);
            self.actors.states[number].motion.stray();
            let rode = self.body(rider).rides();
            self.body(rider).set_rides(true);
            for (axis, distance) in [by.x, by.y].into_iter().enumerate() {
                if distance != 0 {
                    self.shove(rider, axis, distance.to_bits());
                }
            }
            self.body(rider).set_rides(rode);
            if by.z > 0 {
                self.actors.sprites[number].position.z = self.top_of(slot);
            } else if by.z < 0 && !self.body(rider).is_airborne() {
                // On the way down, a ledge or another box may hold it.
                self.find_support(rider);
                let Actors {
                    states, sprites, ..
                } = self.actors;
                states[number]
                    .motion
                    .body
                    .place(&mut sprites[number].position, self.terrain);
            }
            if self.memory.member(rider).is_box {
                self.box_moved(rider, pile + 1);
            } else {
                self.see(number);
            }
        }
    }
}
