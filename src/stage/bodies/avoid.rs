//! Getting past another body: sliding round it, sliding off its head, and giving way to it.
//!
//! ```text
//!     ──►o  O        o╮ O           ▓▓▓▓▓ o▓▓▓▓      where there is no room to slide, one backs
//!                     ╰──►          ──►O  ↑          off until there is room to stand aside
//!                                   ▓▓▓▓▓▓▓▓▓▓▓
//! ```
//!
//! Distances here are the bits of an `Fx`.

use super::Bodies;
use super::contact::{clearance, heights, meet, squared};
use super::grid::{Grid, Link, Member};
use super::stride::Stride;
use crate::kernel::max;
use crate::path::{Follower, Progress};
use crate::space::{Facing, Fx, WorldPos, WorldVec, approximate_length};
use crate::sprites::sprite::Sprite;
use crate::stage::actors::{ActorState, Command, Motion, Role};

pub(super) const UNIT: i32 = 1 << 8;
/// Two that are less than this far apart may still be sliding round each other.
const PRESSING: i32 = 3 * UNIT;
/// Ticks of not moving after which a follower looks for any free way, and how long it then takes it.
const JAMMED: u8 = 4;
const DODGE: u8 = 10;
/// Ticks of getting no further after which one of two followers gives way, and after which either
/// does.
const GIVE_WAY: u8 = 20;
const EITHER_GIVES_WAY: u8 = 56;
/// The ticks for which it keeps to a step while it dodges or gives way on open ground.
const A_WHILE: u8 = 4;
/// The most ticks that it gives way for.
const LONGEST_RETREAT: u16 = 900;

/// How a follower is getting past someone.
#[derive(Clone, Copy)]
pub(super) struct Avoidance {
    /// 1 or −1 once it has chosen a way round, which it keeps to so as to get round a group.
    pub side: i8,
    /// Ticks in a row without moving, and the low bits of where it has been meanwhile.
    stuck: u8,
    last: u16,
    manner: Manner,
    /// It has tried to give way and found nowhere to go, so it does not try again.
    is_cornered: bool,
    /// Ticks spent giving way, which it may spend coming back.
    retreated: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Manner {
    Pressing,
    GivingWay,
    /// It goes this way for so many more ticks, to get out of a jam.
    Dodging(Facing, u8),
}

impl Avoidance {
    pub const NONE: Self = Self {
        side: 0,
        stuck: 0,
        last: 0,
        manner: Manner::Pressing,
        is_cornered: false,
        retreated: 0,
    };

    /// Whether it is getting on, and is not in a tight place.
    #[inline(always)]
    pub fn is_calm(&self) -> bool {
        self.manner == Manner::Pressing && !self.is_cornered && self.stuck < 3
    }

    #[inline(always)]
    pub fn is_giving_way(&self) -> bool {
        self.manner == Manner::GivingWay
    }
}

pub(super) type Vector = [i32; 2];

#[inline(always)]
pub(super) fn flat(vector: WorldVec) -> Vector {
    [vector.x.to_bits(), vector.y.to_bits()]
}

#[inline(always)]
pub(super) fn world([x, y]: Vector) -> WorldVec {
    WorldVec {
        x: Fx::from_bits(x),
        y: Fx::from_bits(y),
        z: Fx::ZERO,
    }
}

/// 2¹⁶ over each of 33 to 64.
static RECIPROCALS: [u16; 32] = {
    let (mut table, mut index) = ([0; 32], 0);
    while index < 32 {
        table[index] = (0x10000 / (index + 33)) as u16;
        index += 1;
    }
    table
};

hot!(
    /// A vector of at most 64 units, made about `length` long and never much longer. It does not divide.
    pub(super) fn scaled(vector: Vector, length: i32) -> Vector {
        let ([x, y], mut shift) = (vector, 0);
        let long = approximate_length(x, y) << 5;
        while long >> shift >= 64 {
            shift += 1;
        }
        let share = (length * RECIPROCALS[(long >> shift) as usize & 31] as i32) >> 7;
        [(x * share) >> (shift + 4), (y * share) >> (shift + 4)]
    }
);

impl Grid {
    hot!(
        /// As [`Self::next_due`], but it deals with the usual kind of busy member itself: one that is
        /// steered past another on level ground.
        pub fn next_to_prepare(
            &mut self,
            sprites: &[Sprite],
            states: &mut [ActorState],
            mut slot: usize,
        ) -> usize {
            loop {
                slot = self.next_due(sprites, states, slot);
                let Some(own) = at!(self.members, slot) else {
                    return slot;
                };
                let number = own.number as usize;
                let (Some(other), Some(Sprite { position, .. })) =
                    (at!(self.members, own.against.index()), at!(sprites, number))
                else {
                    return slot;
                };
                let pressing = clearance(own, other) + PRESSING;
                if number >= states.len()
                    || !matches!(states[number].motion.command(), Command::Step(_))
                    || own.is_new
                    || own.carrier.index() != Link::NONE.index()
                    || position.x.to_bits() != own.at.x.to_bits()
                    || position.y.to_bits() != own.at.y.to_bits()
                    || position.z.to_bits() != own.at.z.to_bits()
                    || own.at.z.to_bits() != other.at.z.to_bits()
                    || squared(&own.at, &other.at) >= pressing * pressing
                    || !states[number].is_solid()
                    || !matches!(at!(states, other.number as usize), Some(it) if it.is_solid())
                {
                    return slot;
                }
                slide(own, other, &mut states[number].motion);
                slot += 1;
            }
        }
    );
}

hot!(
    /// Turns a steered step that would go into another member along that one's side. Head on it is
    /// slow, so that a player can stop in front of someone to talk.
    fn slide(own: &Member, theirs: &Member, motion: &mut Motion) {
        let &Command::Step(wanted) = motion.command() else {
            return;
        };
        let (step, reach) = (
            [wanted[0].to_bits(), wanted[1].to_bits()],
            clearance(own, theirs),
        );
        let outward = [
            own.at.x.to_bits() - theirs.at.x.to_bits(),
            own.at.y.to_bits() - theirs.at.y.to_bits(),
        ];
        let (speed, end) = (
            approximate_length(step[0], step[1]),
            [
                outward[0].wrapping_add(step[0]),
                outward[1].wrapping_add(step[1]),
            ],
        );
        if speed <= 8 * UNIT && dot(end, end) < reach * reach && dot(outward, step) < 0 {
            let along = scaled(turned(outward, 1), UNIT);
            let length = match dot(step, along) >> 8 {
                sideways @ 1.. => max(sideways, speed >> 2),
                sideways => -max(-sideways, speed >> 2),
            };
            motion.slide(
                [
                    Fx::from_bits((along[0] * length) >> 8),
                    Fx::from_bits((along[1] * length) >> 8),
                ],
                wanted,
            );
        }
    }
);

/// A quarter turn clockwise on the map, or with a `side` of −1 the other way.
#[inline(always)]
pub(super) const fn turned([x, y]: Vector, side: i32) -> Vector {
    [-y * side, x * side]
}

#[inline(always)]
pub(super) const fn dot(a: Vector, b: Vector) -> i32 {
    a[0] * b[0] + a[1] * b[1]
}

impl Bodies<'_> {
    /// Makes this tick's move for a member that is in the way of another, or on top of one.
    #[inline(never)]
    pub(super) fn prepare(&mut self, slot: usize) {
        let number = self.number(slot);
        if self.grid.members[slot].carrier != Link::NONE {
            self.ride(slot);
        }
        let other = self.grid.members[slot]
            .against
            .slot()
            .filter(|&other| self.is_in_the_way(slot, other));
        self.grid.members[slot].against = other.map_or(Link::NONE, Link::to);
        let mut is_busy = other.is_some() || self.grid.members[slot].carrier != Link::NONE;
        match (self.actors.states[number].motion.command(), other) {
            (Command::Route(follower), _) if follower.is_steering() => {
                // What it has learnt holds until it is back on its route.
                is_busy = self.lead_follower(slot, other);
            }
            (Command::Step(_), Some(other)) => {
                let (own, theirs) = (&self.grid.members[slot], &self.grid.members[other]);
                if meet(heights(own, own.at.z), heights(theirs, theirs.at.z), 0) {
                    slide(own, theirs, &mut self.actors.states[number].motion);
                }
            }
            (Command::None | Command::Waiting(_), _) => self.drift_clear(slot, other),
            _ => {}
        }
        let member = &mut self.grid.members[slot];
        if !is_busy {
            (member.is_busy, member.avoidance) = (false, Avoidance::NONE);
        }
    }

    /// Whether the member that one last walked into is still close enough to matter.
    #[inline(always)]
    fn is_in_the_way(&self, slot: usize, other: usize) -> bool {
        let (own, theirs) = (&self.grid.members[slot], &self.grid.members[other]);
        let motion = &self.actors.states[usize::from(own.number)].motion;
        let speed = motion.speed().to_bits().clamp(0, 8 * UNIT);
        let margin = match motion.command() {
            _ if own.avoidance.is_giving_way() => 24 * UNIT,
            Command::Route(_) => 2 * speed + 5 * UNIT,
            _ => 2 * speed + UNIT,
        };
        squared(&own.at, &theirs.at) < (clearance(own, theirs) + margin).pow(2)
            && meet(
                heights(own, own.at.z),
                heights(theirs, theirs.at.z),
                8 * UNIT,
            )
            && own.carrier != Link::to(other)
            && theirs.carrier != Link::to(slot)
            && self.is_solid(slot)
            && self.is_solid(other)
    }

    /// Keeps a member on the head that it has landed on, for as long as that is under it.
    #[inline(never)]
    fn ride(&mut self, slot: usize) {
        let own = &self.grid.members[slot];
        let head = own.carrier.slot().and_then(|under| {
            let theirs = &self.grid.members[under];
            let head = heights(theirs, theirs.at.z)[1];
            let is_under = squared(&own.at, &theirs.at) < clearance(own, theirs).pow(2)
                && own.at.z.to_bits().abs_diff(head) <= 8 << 8;
            (is_under && self.is_solid(slot) && self.is_solid(under)).then_some(Fx::from_bits(head))
        });
        self.actors.moving.insert(own.number);
        self.actors.states[usize::from(own.number)]
            .motion
            .body
            .set_platform(head);
        if head.is_none() {
            self.grid.members[slot].carrier = Link::NONE;
        }
    }

    /// One who is idle slips off a head, and out of a body that the game has put it in.
    fn drift_clear(&mut self, slot: usize, other: Option<usize>) {
        let own = &self.grid.members[slot];
        let is_inside = |&other: &usize| {
            let theirs = &self.grid.members[other];
            squared(&own.at, &theirs.at) < clearance(own, theirs).pow(2)
                && meet(heights(own, own.at.z), heights(theirs, theirs.at.z), 0)
        };
        let Some(other) = own.carrier.slot().or(other.filter(is_inside)) else {
            self.grid.members[slot].against = Link::NONE;
            return;
        };
        let away = match flat(own.at - self.grid.members[other].at) {
            [0, 0] => flat(Facing::ALL[(slot * 3) % 8].vector(Fx::ONE)),
            away => away,
        };
        let number = self.number(slot);
        if self.actors.set_moving(number).is_some() {
            self.walk(slot, scaled(away, UNIT / 2), false);
        }
    }

    /// Walks a member along the terrain. Unless it `may_drop`, it keeps off any ledge that it could
    /// not get back up.
    #[inline(always)]
    fn walk(&mut self, slot: usize, by: Vector, may_drop: bool) {
        let number = self.number(slot);
        let (body, position) = (
            &mut self.actors.states[number].motion.body,
            &mut self.actors.sprites[number].position,
        );
        match may_drop {
            true => _ = body.walk(position, world(by), self.terrain),
            false => body.walk_level(position, world(by), self.terrain),
        }
    }

    /// Has a follower take a step, and go on so for a few ticks if the ground allows. Returns how many.
    #[inline(never)]
    fn walk_a_while(&mut self, slot: usize, step: Vector) -> u8 {
        let (number, at) = (self.number(slot), self.grid.members[slot].at);
        let actor = &mut self.actors.states[number];
        let whole = step.map(|part| part * i32::from(A_WHILE));
        if actor.gait == Role::Walk
            && actor.motion.speed() <= Fx::ONE
            && actor.motion.body.has_level_way(&at, whole, self.terrain)
        {
            (actor.motion.body).tick(&mut self.actors.sprites[number].position, self.terrain);
            actor.motion.stride(step, A_WHILE);
            return A_WHILE;
        }
        (actor.motion.follower().into_iter()).for_each(Follower::has_moved);
        self.walk(slot, step, false);
        1
    }

    /// From another member to this one, if `step` would take this one into it.
    #[inline(always)]
    fn runs_into(&self, slot: usize, other: usize, step: Vector) -> Option<Vector> {
        let (own, theirs) = (&self.grid.members[slot], &self.grid.members[other]);
        let (outward, reach) = (flat(own.at - theirs.at), clearance(own, theirs));
        let is_inside = squared(&(own.at + world(step)), &theirs.at) < reach * reach;
        (is_inside
            && dot(outward, step) < 0
            && meet(heights(own, own.at.z), heights(theirs, theirs.at.z), 0))
        .then_some(outward)
    }

    /// Makes the move of a follower that is off its route. Returns whether it still is.
    #[inline(always)]
    fn lead_follower(&mut self, slot: usize, other: Option<usize>) -> bool {
        let member = &mut self.grid.members[slot];
        let (at, avoidance) = (member.at, &mut member.avoidance);
        let place = (at.x.to_bits() >> 5 ^ at.y.to_bits() << 3) as u16;
        avoidance.stuck = if core::mem::replace(&mut avoidance.last, place) == place {
            avoidance.stuck.saturating_add(1)
        } else {
            0
        };
        // One who is cornered soon gives up, so this one must find out quickly that it has to give way.
        if avoidance.is_calm()
            && other.is_none_or(|other| !self.grid.members[other].avoidance.is_cornered)
        {
            match self.stride(slot, other) {
                Some(Stride::Aside) => return true,
                Some(Stride::BackToRoute) => return false,
                None => {}
            }
        }
        self.step(slot, other);
        true
    }

    /// Makes one tick of that move by all the rules, as it must in a tight place.
    #[inline(never)]
    fn step(&mut self, slot: usize, other: Option<usize>) {
        let (number, member) = (self.number(slot), &mut self.grid.members[slot]);
        let (at, avoidance) = (member.at, &mut member.avoidance);
        let (speed, is_giving_way) = (
            self.actors.states[number].motion.speed(),
            avoidance.manner == Manner::GivingWay,
        );
        if is_giving_way && other.is_none() {
            avoidance.manner = Manner::Pressing;
        }
        if let Manner::Dodging(way, ticks) = avoidance.manner {
            let step = flat(way.vector(speed.min(Fx::from_num(2))));
            let taken = self.walk_a_while(slot, step);
            self.grid.members[slot].avoidance.manner = match ticks.checked_sub(taken) {
                Some(left) => Manner::Dodging(way, left),
                None => Manner::Pressing,
            };
            let follower = self.actors.states[number].motion.follower_and_body();
            return follower.into_iter().for_each(|(it, _)| it.step_aside());
        }
        let Some(other) = other else {
            avoidance.side = 0;
            if let Some(follower) = self.actors.states[number]
                .motion
                .follower()
                .filter(|_| avoidance.retreated != 0)
            {
                follower.forgive();
                // It may have backed off faster than it walks.
                avoidance.retreated -= self.actors.clock as u16 & 1;
            }
            return;
        };
        if avoidance.manner == Manner::GivingWay && self.give_way(slot, other) {
            return;
        }
        let (theirs, reach) = (
            self.grid.members[other].at,
            clearance(&self.grid.members[slot], &self.grid.members[other]),
        );
        let is_passing = self.actors.states[self.number(other)]
            .motion
            .is_on_its_way();
        let Some((follower, body)) = self.actors.states[number].motion.follower_and_body() else {
            return;
        };
        let route = follower.route();
        let is_on_the_goal =
            !is_passing && !route.is_partial() && squared(&route.goal(), &theirs) < reach * reach;
        // Its place on the route goes on through the other, and draws it round.
        let wanted = match is_on_the_goal {
            true => Err(Progress::Arrived),
            false => follower.wanted_step(at, reach + 4 * UNIT, body, self.terrain),
        };
        let step = match wanted {
            Ok(step) => flat(step),
            Err(end) => return self.actors.end_route(number, end),
        };
        follower.has_moved();
        let stalled = follower.stalled();
        let they_give_way = self.grid.members[other].avoidance.is_giving_way();
        if they_give_way {
            follower.forgive();
        }
        let Some(outward) = self.runs_into(slot, other, step) else {
            return self.walk(slot, step, true);
        };
        let own = &mut self.grid.members[slot].avoidance;
        let patience = if slot > other {
            GIVE_WAY
        } else {
            EITHER_GIVES_WAY
        };
        if is_passing && !they_give_way && !own.is_cornered && stalled >= patience {
            (own.manner, own.stuck) = (Manner::GivingWay, 0);
            return;
        }
        if own.side == 0 {
            own.side = if dot(step, turned(outward, 1)) > 0 {
                1
            } else {
                -1
            };
        } else if own.stuck >= JAMMED + (slot % 4) as u8 {
            // Each waits a little differently, so that two do not dodge in step.
            return self.dodge(slot, step);
        }
        let along_side = turned(outward, own.side.into());
        self.walk(
            slot,
            scaled(along_side, approximate_length(step[0], step[1])),
            false,
        );
    }

    /// Takes the free way that is nearest to the `wanted` one. All try the same hand first, so that a
    /// crowd turns into a ring and goes round.
    #[inline(never)]
    fn dodge(&mut self, slot: usize, wanted: Vector) {
        let (number, at) = (self.number(slot), self.grid.members[slot].at);
        let ahead = Facing::along(world(wanted)).unwrap_or_default();
        let turn = [1, 2, -1, -2, 3, -3, 4].into_iter().find(|&turn| {
            let way = flat(ahead.rotated(turn).vector(Fx::from_num(4)));
            let to = at + world(way);
            self.grid.look_round(slot, &to);
            let mut near = (0..).map_while(|index| self.grid.near(index));
            near.all(|other| !self.is_solid(other) || self.runs_into(slot, other, way).is_none())
                && self.has_room(number, at, way, 4 * UNIT)
        });
        let own = &mut self.grid.members[slot].avoidance;
        own.stuck = 0;
        if let Some(turn) = turn {
            (own.manner, own.side) = (Manner::Dodging(ahead.rotated(turn), DODGE), 0);
        }
    }

    /// Steps out of another's line, or backs away along it. Returns false once that is over.
    #[inline(never)]
    fn give_way(&mut self, slot: usize, other: usize) -> bool {
        let (own, theirs) = (self.grid.members[slot], self.grid.members[other]);
        let (number, them) = (self.number(slot), &self.actors.states[self.number(other)]);
        let (heading, outward) = (flat(them.facing.vector(Fx::ONE)), flat(own.at - theirs.at));
        let (ahead, aside) = (
            dot(outward, heading) >> 8,
            dot(outward, turned(heading, 1)) >> 8,
        );
        let reach = clearance(&own, &theirs) + UNIT / 4;
        let is_cornered =
            aside.abs() < reach && ahead < reach + 2 * UNIT && own.avoidance.stuck > 12;
        if !them.motion.is_on_its_way()
            || ahead < -reach / 2
            || is_cornered
            || own.avoidance.retreated >= LONGEST_RETREAT
        {
            let own = &mut self.grid.members[slot].avoidance;
            (own.manner, own.is_cornered) = (
                Manner::Pressing,
                is_cornered || own.retreated >= LONGEST_RETREAT,
            );
            return false;
        }

        let speed = self.actors.states[number]
            .motion
            .speed()
            .to_bits()
            .clamp(0, 8 * UNIT);
        let first = if aside < 0 { -1 } else { 1 };
        let step = match [first, -first].into_iter().find(|&side| {
            self.has_room(number, own.at, turned(heading, side), reach - side * aside)
        }) {
            _ if aside.abs() >= reach => [0; 2],
            // Crossing in front of the other needs a little room first.
            Some(side) if side == first || ahead > reach => scaled(turned(heading, side), speed),
            _ if ahead > reach + 6 * UNIT => [0; 2],
            _ => scaled(heading, speed + speed / 4),
        };
        self.grid.members[slot].avoidance.retreated += u16::from(self.walk_a_while(slot, step));
        if let Some((follower, _)) = self.actors.states[number].motion.follower_and_body() {
            follower.forgive();
        }
        true
    }

    /// Whether an actor could walk `distance` from `at` in a direction, and come back.
    fn has_room(&self, number: usize, mut at: WorldPos, direction: Vector, distance: i32) -> bool {
        let mut body = self.actors.states[number].motion.body;
        body.set_walker(body.walker().with_drop(body.walker().climb));
        distance <= 0 || !body.walk(&mut at, world(scaled(direction, distance)), self.terrain)
    }
}
