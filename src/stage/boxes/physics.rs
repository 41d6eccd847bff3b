//! Boxes are solid: they stop walkers, hold them up and carry them.
//!
//! The terrain's own physics moves everyone. Before it, each mover near a box is told which top
//! is under it; after it, the part of its move that went into a box is taken back.
//! Distances here are the bits of an [`Fx`].

use super::members::standing;
use super::memory::{Boxes, Push};
use crate::Event;
use crate::boxes::{Bounds, Set};
use crate::motion::{Body, Walker};
use crate::space::{Fx, WorldPos, WorldVec, whole};
use crate::stage::actors::Actors;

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
                self.actors.states[usize::from(number)]
                    .motion
                    .stop_coasting();
                // The terrain would keep it from a deep pit, not knowing that a box fills it.
                if self.find_support(slot) {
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
    fn find_support(&mut self, slot: usize) -> bool {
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
        // Actors pass through each other.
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
        for axis in (0..2).filter(|&axis| wanted[axis] != 0) {
            let (distance, obstacle) = self.sweep(slot, at, axis, wanted[axis]);
            at = at + vector(axis, distance);
            // Rounding makes the two parts of a diagonal differ a little.
            let head_on = wanted[axis].abs() + 2 >= wanted[1 - axis].abs();
            if let Some(other) = obstacle.filter(|_| head_on && !self.body(slot).is_airborne()) {
                self.lean(other, at, axis, wanted[axis]);
            }
        }
        if at != to && self.actors.states[number].motion.give_up_route() {
            self.actors.report(number, Event::Stopped);
        }
        self.actors.sprites[number].position = at;
        if !self.memory.member(slot).is_box && at != from {
            self.see(number);
        }
    }

    /// Moves a member along one axis as far as boxes and the terrain let it. Returns whether that
    /// was the whole way.
    pub(super) fn shove(&mut self, slot: usize, axis: usize, distance: i32) -> bool {
        let (from, number) = (self.position(slot), self.number(slot));
        let (free, _) = self.sweep(slot, from, axis, distance);
        let mut to = from;
        self.actors.states[number]
            .motion
            .body
            .walk(&mut to, vector(axis, free), self.terrain);
        // A walk may slip round a corner, but a box keeps to its line.
        let went = along(to, axis) - along(from, axis);
        self.actors.sprites[number].position = from + vector(axis, went);
        went == distance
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
            for (axis, distance) in [by.x, by.y].into_iter().enumerate() {
                if distance != 0 {
                    self.shove(rider, axis, distance.to_bits());
                }
            }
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
