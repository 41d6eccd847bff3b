//! Who has a body, and a grid that finds the few who are near a point.
//!
//! The grid has squares of 32 world units, and wraps round every 16. Each square has a list of the
//! members whose feet are in it, so the work for one member does not grow with their number.

#[cfg(gba)]
mod asm;
#[cfg(not(gba))]
mod scans;

use crate::Error;
use crate::space::WorldPos;
use crate::stage::actors::{Actors, traits};

/// From the bits of an `Fx` to squares.
const SQUARE_SHIFT: u32 = 13;
/// Bodies touch when they are less than this far apart, in the bits of an `Fx`.
pub(super) const TOUCH: i32 = 1 << 8;
/// The most others that one move is checked against. Only bodies that the game has put on top of
/// each other, or tiny ones round a giant, are ever more.
const MOST_NEAR: usize = 32;

/// A member's slot, or none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Link(u8);

impl Link {
    pub const NONE: Self = Self(u8::MAX);

    #[inline(always)]
    pub const fn to(slot: usize) -> Self {
        Self(slot as u8)
    }

    /// The slot, or one that no member has.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub const fn slot(self) -> Option<usize> {
        if self.0 == u8::MAX {
            None
        } else {
            Some(self.0 as usize)
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Member {
    /// Where its last accepted move ended.
    pub at: WorldPos,
    /// Its actor's slot.
    pub number: u8,
    /// 0 unless it is solid or touchable. Only then is it in the grid.
    pub radius: u8,
    pub height: u8,
    /// The next in its square.
    next: Link,
    /// It has yet to be looked at where it is.
    pub is_new: bool,
    /// It needs [`prepare`](super::Bodies::prepare) before the next move.
    pub is_busy: bool,
    is_used: bool,
    pub watches: bool,
    /// Whom it last walked into, and on whose head it stands.
    pub against: Link,
    pub carrier: Link,
    /// The last two of those that it is touching.
    touched: [Link; 2],
    pub avoidance: super::avoid::Avoidance,
    /// Where it was when its regions were last looked at.
    pub watched: Option<WorldPos>,
}

impl Member {
    pub const NOBODY: Self = Self {
        at: WorldPos::new(0, 0, 0),
        number: 0,
        radius: 0,
        height: 0,
        next: Link::NONE,
        is_new: false,
        is_busy: false,
        is_used: false,
        watches: false,
        against: Link::NONE,
        carrier: Link::NONE,
        touched: [Link::NONE; 2],
        avoidance: super::avoid::Avoidance::NONE,
        watched: None,
    };

    /// Notes that it touches another, and returns whether that is news to it.
    #[inline(always)]
    pub fn note_touch(&mut self, other: Link) -> bool {
        let is_news = self.touched[0] != other && self.touched[1] != other;
        if is_news {
            self.touched = [
                other,
                self.touched[usize::from(self.touched[0] == Link::NONE)],
            ];
        }
        is_news
    }

    fn forget_touch(&mut self, other: Link) {
        for touched in &mut self.touched {
            if *touched == other {
                *touched = Link::NONE;
            }
        }
    }
}

/// The first member in each square.
#[repr(align(4))]
struct Lists([Link; 256]);

#[repr(C)] // The small fields come first, where short offsets reach them.
pub(super) struct Grid<Members: ?Sized = [Member]> {
    /// No member has had a greater radius.
    widest: u8,
    pub has_watchers: bool,
    pub ticks: u8,
    /// No slot from this one on is in use.
    pub end: u8,
    /// The members that the last look round found.
    near_count: u8,
    near: [u8; MOST_NEAR],
    /// The pairs of members that are touching, the lesser slot first.
    pub touching: heapless::Vec<[u8; 2], 48, u8>,
    first: Lists,
    pub members: Members,
}

impl<Members> Grid<Members> {
    pub const fn new(members: Members) -> Self {
        Self {
            widest: 0,
            has_watchers: false,
            ticks: 0,
            end: 0,
            near_count: 0,
            near: [0; _],
            touching: heapless::Vec::new(),
            first: Lists([Link::NONE; _]),
            members,
        }
    }
}

#[inline(always)]
const fn square_of(at: &WorldPos) -> usize {
    (at.x.to_bits() >> SQUARE_SHIFT & 15 | (at.y.to_bits() >> SQUARE_SHIFT & 15) << 4) as usize
}

impl Grid {
    pub fn slot_of(&self, number: usize) -> Option<usize> {
        self.members
            .iter()
            .position(|it| it.is_used && usize::from(it.number) == number)
    }

    /// Adds an actor, or brings its size and its traits up to date.
    pub fn admit(&mut self, actors: &Actors, number: usize) -> Result<(), Error> {
        let free = || self.members.iter().position(|it| !it.is_used);
        let full = Error::Full {
            what: "bodies",
            capacity: self.members.len(),
        };
        let slot = self.slot_of(number).or_else(free).ok_or(full)?;
        self.unlist(slot);
        let (actor, member) = (&actors.states[number], &mut self.members[slot]);
        let (walker, is_tangible) = (
            actor.motion.body.walker(),
            actor.is(traits::SOLID | traits::TOUCHABLE),
        );
        *member = Member {
            at: actors.sprites[number].position,
            number: number as u8,
            radius: if is_tangible {
                (walker.reach() >> 8) as u8
            } else {
                0
            },
            height: walker.height,
            is_new: is_tangible,
            is_used: true,
            watches: actor.is(traits::WATCHES_REGIONS),
            watched: member.watched.filter(|_| actor.is(traits::WATCHES_REGIONS)),
            ..*member
        };
        self.widest = self.widest.max(member.radius);
        self.end = self.end.max(slot as u8 + 1);
        self.has_watchers |= actor.is(traits::WATCHES_REGIONS);
        self.list(slot);
        Ok(())
    }

    pub fn remove(&mut self, actors: &mut Actors, number: usize) {
        let Some(slot) = self.slot_of(number) else {
            return;
        };
        self.unlist(slot);
        self.touching.retain(|pair| !pair.contains(&(slot as u8)));
        let (gone, rode) = (Link::to(slot), self.members[slot].carrier != Link::NONE);
        for (other, member) in self.members.iter_mut().enumerate() {
            member.forget_touch(gone);
            if member.against == gone {
                member.against = Link::NONE;
            }
            if member.carrier == gone || other == slot && rode {
                member.carrier = Link::NONE;
                actors.states[usize::from(member.number)]
                    .motion
                    .body
                    .set_platform(None);
                actors.moving.insert(member.number);
            }
        }
        self.members[slot] = Member::NOBODY;
        while self.end > 0 && !self.members[usize::from(self.end) - 1].is_used {
            self.end -= 1;
        }
    }

    pub fn forget_touch(&mut self, [a, b]: [u8; 2]) {
        self.members[usize::from(a)].forget_touch(Link(b));
        self.members[usize::from(b)].forget_touch(Link(a));
    }

    #[inline(always)]
    fn list(&mut self, slot: usize) {
        if slot < self.members.len() && self.members[slot].radius != 0 {
            let (square, member) = (square_of(&self.members[slot].at), &mut self.members[slot]);
            (member.next, self.first.0[square]) = (self.first.0[square], Link::to(slot));
        }
    }

    #[inline(always)]
    fn unlist(&mut self, slot: usize) {
        let Some(member @ Member { radius: 1.., .. }) = at!(self.members, slot) else {
            return;
        };
        let (square, next) = (square_of(&member.at), member.next);
        let mut before = self.first.0[square].0 as usize;
        if before == slot {
            self.first.0[square] = next;
            return;
        }
        while before < self.members.len() {
            let link = &mut self.members[before].next;
            before = link.0 as usize;
            if before == slot {
                *link = next;
                return;
            }
        }
    }

    /// Accepts a member's move.
    #[inline(always)]
    pub fn accept(&mut self, slot: usize, to: WorldPos) {
        if square_of(&to) == square_of(&self.members[slot].at) {
            self.members[slot].at = to;
        } else {
            self.change_square(slot, &to);
        }
    }

    #[inline(never)]
    fn change_square(&mut self, slot: usize, to: &WorldPos) {
        self.unlist(slot);
        self.members[slot].at = *to;
        self.list(slot);
    }

    /// The `index`th member that the last look round found.
    #[inline(always)]
    pub fn near(&self, index: usize) -> Option<usize> {
        (index < usize::from(self.near_count)).then(|| self.near[index % MOST_NEAR].into())
    }

    /// Finds the others that a member would touch at `at`, or be close above or below. Returns whether
    /// there are any. The last that it has touched count only if they would overlap.
    #[inline(never)]
    pub fn look_round(&mut self, slot: usize, at: &WorldPos) -> bool {
        let Some(own) = at!(self.members, slot) else {
            return false;
        };
        let (x, y, radius) = (
            at.x.to_bits(),
            at.y.to_bits(),
            ((own.radius as i32) << 8) + TOUCH,
        );
        let reach = radius + ((self.widest as i32) << 8);
        let (left, right) = (
            x.wrapping_sub(reach) >> SQUARE_SHIFT,
            x.wrapping_add(reach) >> SQUARE_SHIFT,
        );
        let (mut row, bottom) = (
            y.wrapping_sub(reach) >> SQUARE_SHIFT,
            y.wrapping_add(reach) >> SQUARE_SHIFT,
        );
        let (mut column, mut count) = (left, 0);
        loop {
            let mut link = self.first.0[(column & 15 | (row & 15) << 4) as usize].0 as usize;
            while let Some(other) = at!(self.members, link) {
                let (dx, dy) = (
                    other.at.x.to_bits().wrapping_sub(x),
                    other.at.y.to_bits().wrapping_sub(y),
                );
                if (dx.wrapping_add(reach) as u32) < 2 * reach as u32
                    && (dy.wrapping_add(reach) as u32) < 2 * reach as u32
                    && link != slot
                {
                    let apart = radius + ((other.radius as i32) << 8)
                        - if own.touched.iter().any(|it| it.index() == link) {
                            TOUCH
                        } else {
                            0
                        };
                    if dx * dx + dy * dy < apart * apart && count < MOST_NEAR {
                        self.near[count] = link as u8;
                        count += 1;
                    }
                }
                link = other.next.0 as usize;
            }
            if column < right {
                column += 1;
            } else if row < bottom {
                (column, row) = (left, row + 1);
            } else {
                self.near_count = count as u8;
                return count != 0;
            }
        }
    }
}
