//! What happens when a move meets another body. Distances here are the bits of an `Fx`.

use super::Bodies;
use super::grid::{Link, Member, TOUCH};
use crate::Event;
use crate::motion::Stance;
use crate::space::{Fx, WorldPos};

/// Two that have touched have parted once they are this far apart.
const PARTED: i32 = 4 << 8;

/// The square of the distance between two points, or the most that there is if they are 64 units apart.
#[inline(always)]
pub(super) const fn squared(a: &WorldPos, b: &WorldPos) -> i32 {
    let (x, y) = (
        a.x.to_bits().wrapping_sub(b.x.to_bits()),
        a.y.to_bits().wrapping_sub(b.y.to_bits()),
    );
    if (x.wrapping_add(0x4000) | y.wrapping_add(0x4000)) >> 15 != 0 {
        i32::MAX
    } else {
        x * x + y * y
    }
}

/// How near two members' feet can come.
#[inline(always)]
pub(super) const fn clearance(a: &Member, b: &Member) -> i32 {
    (a.radius as i32 + b.radius as i32) << 8
}

/// The heights of a member's feet and head, if its feet were at `z`.
#[inline(always)]
pub(super) fn heights(member: &Member, z: Fx) -> [i32; 2] {
    [
        z.to_bits(),
        z.to_bits().saturating_add(i32::from(member.height) << 8),
    ]
}

/// Whether two ranges of heights come within `margin` of each other.
#[inline(always)]
pub(super) fn meet(a: [i32; 2], b: [i32; 2], margin: i32) -> bool {
    a[0] < b[1].saturating_add(margin) && b[0] < a[1].saturating_add(margin)
}

/// What a move comes to.
enum Verdict {
    Allowed,
    /// It may keep its new height, but not its new place.
    Sideways,
    /// It has come down on a head at this height.
    Lands(i32),
    /// It has come up under someone.
    Bumps,
}

impl Bodies<'_> {
    /// The game or a box has put a member somewhere. That stands, even inside another body.
    #[inline(never)]
    pub(super) fn was_put(&mut self, slot: usize) {
        let at = self.actors.sprites[self.number(slot)].position;
        self.grid.accept(slot, at);
        self.grid.members[slot].is_new = false;
        let number = self.number(slot);
        self.actors.states[number].motion.stop_coasting();
        self.grid.look_round(slot, &at);
        let mut index = 0;
        while let Some(other) = self.grid.near(index) {
            self.judge(slot, other, &at);
            index += 1;
        }
    }

    /// Accepts as much of a member's move as meets nobody. Those near its end have been found.
    #[inline(never)]
    pub(super) fn judge_move(&mut self, slot: usize) {
        let (number, from) = (self.number(slot), self.grid.members[slot].at);
        let (mut to, mut index) = (self.actors.sprites[number].position, 0);
        while let Some(other) = self.grid.near(index) {
            index += 1;
            let verdict = self.judge(slot, other, &to);
            if matches!(verdict, Verdict::Allowed) {
                continue;
            }
            let (motion, tried) = (&mut self.actors.states[number].motion, to);
            match verdict {
                Verdict::Lands(head) => {
                    to.z = Fx::from_bits(head);
                    motion.body.set_platform(Some(to.z));
                    (
                        self.grid.members[slot].carrier,
                        self.grid.members[slot].is_busy,
                    ) = (Link::to(other), true);
                }
                Verdict::Sideways if motion.body.is_airborne() => {
                    // It goes on rising or falling, between the floor and the ceiling of where it was.
                    let [lowest, highest] = motion.body.room_at(from, self.terrain);
                    to = WorldPos {
                        z: to.z.min(highest).max(lowest),
                        ..from
                    };
                }
                _ => {
                    if matches!(verdict, Verdict::Bumps) && to.z > from.z {
                        motion.body.bump();
                    }

                    to = from;
                    motion.body.take_back(&mut to, self.terrain);
                }
            }
            motion.stray();
            self.actors.moving.insert(number as u8);
            self.actors.sprites[number].position = to;
            if to == from {
                return;
            } else if to == tried {
                continue;
            }
            self.grid.look_round(slot, &to);
            index = 0;
        }
        self.grid.accept(slot, to);
    }

    /// Judges a member's move to `to` against one other, and notes that they have met.
    #[inline(always)]
    fn judge(&mut self, slot: usize, other: usize, to: &WorldPos) -> Verdict {
        let (own, theirs) = (&self.grid.members[slot], &self.grid.members[other]);
        let (now, before, them) = (
            heights(own, to.z),
            heights(own, own.at.z),
            heights(theirs, theirs.at.z),
        );
        let reach = clearance(own, theirs).pow(2);
        let (is_inside, was_inside) = (
            squared(to, &theirs.at) < reach,
            squared(&own.at, &theirs.at) < reach,
        );
        if meet(now, them, TOUCH) {
            self.touch(slot, other);
        }
        if !is_inside || !self.is_solid(slot) || !self.is_solid(other) {
            return Verdict::Allowed;
        }
        let will_meet = meet(self.soon(slot, now), self.soon(other, them), 0);
        let verdict = match was_inside {
            false if will_meet => Verdict::Sideways,
            false => return Verdict::Allowed,
            // They were put inside each other, and either may leave.
            true if meet(before, them, 0) => Verdict::Allowed,
            true if before[0] >= them[1] && now[0] < them[1] => return Verdict::Lands(them[1]),
            true if before[0] < them[0] && self.soon(slot, now)[1] > them[0] => {
                return Verdict::Bumps;
            }
            true => return Verdict::Allowed,
        };
        let own = &mut self.grid.members[slot];
        (own.against, own.is_busy) = (Link::to(other), true);
        verdict
    }

    /// A member's heights, and those that it is about to have as it eases over a step.
    #[inline(always)]
    fn soon(&self, slot: usize, [feet, head]: [i32; 2]) -> [i32; 2] {
        let member = &self.grid.members[slot];
        let body = &self.actors.states[usize::from(member.number)].motion.body;
        let is_easing = matches!(body.stance, Stance::Standing | Stance::Perched)
            && self.actors.moving.contains(member.number);
        let lag = if is_easing {
            body.floor().to_bits().saturating_sub(feet)
        } else {
            0
        };
        [
            feet.saturating_add(lag.min(0)),
            head.saturating_add(lag.max(0)),
        ]
    }

    fn touch(&mut self, slot: usize, other: usize) {
        if !self.grid.members[slot].note_touch(Link::to(other)) {
            return;
        }
        self.grid.members[other].note_touch(Link::to(slot));
        let pair = [slot.min(other) as u8, slot.max(other) as u8];
        if self
            .grid
            .touching
            .iter()
            .any(|known| known[0] == pair[0] && known[1] == pair[1])
        {
            return;
        }
        let [first, second] = [slot, other].map(|slot| self.actors.id_of(self.number(slot)));
        match self.grid.touching.push(pair) {
            Ok(()) => self.actors.events.push(Event::Touched(first, second)),
            Err(_) => {
                self.grid.forget_touch(pair);
                self.actors.events.lose_one();
            }
        }
    }

    /// Parting takes a while, so this looks only in every fourth tick.
    pub(super) fn forget_parted(&mut self) {
        self.grid.ticks = self.grid.ticks.wrapping_add(1);
        let mut index = if self.grid.ticks.is_multiple_of(4) {
            0
        } else {
            usize::MAX
        };
        while let Some(&pair) = self.grid.touching.get(index) {
            let [a, b] = pair.map(|slot| &self.grid.members[usize::from(slot)]);
            let is_near = squared(&a.at, &b.at) < (clearance(a, b) + PARTED).pow(2);
            if is_near && meet(heights(a, a.at.z), heights(b, b.at.z), PARTED) {
                index += 1;
            } else {
                self.grid.touching.swap_remove(index);
                self.grid.forget_touch(pair);
            }
        }
    }
}
