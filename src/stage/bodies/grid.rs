//! Who has a body, and a grid that finds the few who are near a point.
//!
//! The grid has squares of 32 world units, and wraps round every 16. Each square has a list of the
//! members whose feet are in it, so the work for one member does not grow with their number.

use crate::Error;
use crate::space::WorldPos;
use crate::sprites::sprite::Sprite;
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
        avoidance: super::avoid::Avoidance::NONE,
        watched: None,
    };
}

#[repr(C)] // The small fields come first, where short offsets reach them.
pub(super) struct Grid<Members: ?Sized = [Member]> {
    /// No member has had a greater radius.
    widest: u8,
    pub has_watchers: bool,
    /// The members that the last look round found.
    near_count: u8,
    near: [u8; MOST_NEAR],
    /// The pairs of members that are touching, the lesser slot first.
    pub touching: heapless::Vec<[u8; 2], 48, u8>,
    first: [Link; 256],
    pub members: Members,
}

impl<Members> Grid<Members> {
    pub const fn new(members: Members) -> Self {
        Self {
            widest: 0,
            has_watchers: false,
            near_count: 0,
            near: [0; _],
            touching: heapless::Vec::new(),
            first: [Link::NONE; _],
            members,
        }
    }
}

#[inline(always)]
const fn square_of(at: &WorldPos) -> usize {
    (at.x.to_bits() >> SQUARE_SHIFT & 15 | (at.y.to_bits() >> SQUARE_SHIFT & 15) << 4) as usize
}

#[inline(always)]
const fn differs(a: &WorldPos, b: &WorldPos) -> bool {
    a.x.to_bits() ^ b.x.to_bits() | a.y.to_bits() ^ b.y.to_bits() | a.z.to_bits() ^ b.z.to_bits()
        != 0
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
    }

    fn list(&mut self, slot: usize) {
        let member = &mut self.members[slot];
        if member.radius != 0 {
            member.next =
                core::mem::replace(&mut self.first[square_of(&member.at)], Link::to(slot));
        }
    }

    fn unlist(&mut self, slot: usize) {
        let Member {
            at,
            next,
            radius: 1..,
            ..
        } = self.members[slot]
        else {
            return;
        };
        let mut link = &mut self.first[square_of(&at)];
        while let Some(other) = link.slot().filter(|&other| other != slot) {
            link = &mut self.members[other].next;
        }
        *link = next;
    }

    /// Accepts a member's move.
    #[inline(always)]
    pub fn accept(&mut self, slot: usize, to: WorldPos) {
        if square_of(&to) == square_of(&self.members[slot].at) {
            self.members[slot].at = to;
        } else {
            self.change_square(slot, to);
        }
    }

    #[inline(never)]
    fn change_square(&mut self, slot: usize, to: WorldPos) {
        self.unlist(slot);
        self.members[slot].at = to;
        self.list(slot);
    }

    /// The `index`th member that the last look round found.
    #[inline(always)]
    pub fn near(&self, index: usize) -> Option<usize> {
        (index < usize::from(self.near_count)).then(|| self.near[index % MOST_NEAR].into())
    }

    hot!(
        /// Finds the others that a member would touch at `at`, or be close above or below. Returns
        /// whether there are any.
        pub fn look_round(&mut self, slot: usize, at: &WorldPos) -> bool {
            let Some(own) = at!(self.members, slot) else {
                return false;
            };
            let (x, y, radius) = (
                at.x.to_bits(),
                at.y.to_bits(),
                ((own.radius as i32) << 8) + TOUCH,
            );
            let (reach, mut count) = (radius + ((self.widest as i32) << 8), 0);
            let mut row = y.wrapping_sub(reach) >> SQUARE_SHIFT;
            while row <= y.wrapping_add(reach) >> SQUARE_SHIFT {
                let mut column = x.wrapping_sub(reach) >> SQUARE_SHIFT;
                while column <= x.wrapping_add(reach) >> SQUARE_SHIFT {
                    let mut link = self.first[(column & 15 | (row & 15) << 4) as usize].0 as usize;
                    while let Some(other) = at!(self.members, link) {
                        if link != slot {
                            let (dx, dy) = (
                                other.at.x.to_bits().wrapping_sub(x),
                                other.at.y.to_bits().wrapping_sub(y),
                            );
                            let apart = radius + ((other.radius as i32) << 8);
                            if (dx.wrapping_add(apart) as u32) < 2 * apart as u32
                                && (dy.wrapping_add(apart) as u32) < 2 * apart as u32
                                && dx * dx + dy * dy < apart * apart
                                && count < MOST_NEAR
                            {
                                self.near[count] = link as u8;
                                count += 1;
                            }
                        }
                        link = other.next.0 as usize;
                    }
                    column += 1;
                }
                row += 1;
            }
            self.near_count = count as u8;
            count != 0
        }
    );

    hot!(
        /// The first member from `slot` on that is new or busy, or that something has moved since the
        /// last tick; or else the count.
        pub fn next_to_prepare(&self, sprites: &[Sprite], mut slot: usize) -> usize {
            while let Some(member) = at!(self.members, slot) {
                if member.radius != 0
                    && let Some(sprite) = at!(sprites, member.number as usize)
                    && (member.is_new | member.is_busy || differs(&sprite.position, &member.at))
                {
                    break;
                }
                slot += 1;
            }
            slot
        }
    );

    hot!(
        /// Accepts the moves that meet nobody, from `slot` on. Returns the first member whose move does
        /// or that changes square, with those that it meets found; or else the count.
        pub fn accept_free_moves(&mut self, sprites: &[Sprite], mut slot: usize) -> usize {
            while slot < self.members.len() {
                let member = &self.members[slot];
                if member.radius != 0
                    && let Some(Sprite { position: to, .. }) = at!(sprites, member.number as usize)
                    && differs(to, &member.at)
                {
                    let changes_square = square_of(to) != square_of(&member.at);
                    if self.look_round(slot, to) || changes_square || slot >= self.members.len() {
                        break;
                    }
                    let at = &mut self.members[slot].at;
                    (at.x, at.y, at.z) = (to.x, to.y, to.z);
                }
                slot += 1;
            }
            slot
        }
    );
}
