//! Who has a body, and a grid that finds the few who are near a point.
//!
//! The grid has squares of 32 world units, and wraps round every 16. Each square has a list of the
//! members whose feet are in it, so the work for one member does not grow with their number.

use super::avoid::slide;
use super::contact::{clearance, squared};
use crate::Error;
use crate::space::WorldPos;
use crate::sprites::sprite::Sprite;
use crate::stage::actors::{ActorState, Actors, Command, traits};

/// From the bits of an `Fx` to squares.
const SQUARE_SHIFT: u32 = 13;
/// Bodies touch when they are less than this far apart, in the bits of an `Fx`.
pub(super) const TOUCH: i32 = 1 << 8;
/// Two that are less than this far apart may still be sliding round each other.
const PRESSING: i32 = 3 << 8;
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
    /// The last of those that it is touching.
    pub touched: Link,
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
        touched: Link::NONE,
        avoidance: super::avoid::Avoidance::NONE,
        watched: None,
    };
}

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
    first: [Link; 256],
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
            if member.touched == gone {
                member.touched = Link::NONE;
            }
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
        for (own, other) in [(a, b), (b, a)] {
            let touched = &mut self.members[usize::from(own)].touched;
            if *touched == Link(other) {
                *touched = Link::NONE;
            }
        }
    }

    #[inline(always)]
    fn list(&mut self, slot: usize) {
        if slot < self.members.len() && self.members[slot].radius != 0 {
            let (square, member) = (square_of(&self.members[slot].at), &mut self.members[slot]);
            (member.next, self.first[square]) = (self.first[square], Link::to(slot));
        }
    }

    #[inline(always)]
    fn unlist(&mut self, slot: usize) {
        let Some(member @ Member { radius: 1.., .. }) = at!(self.members, slot) else {
            return;
        };
        let (square, next) = (square_of(&member.at), member.next);
        let mut before = self.first[square].0 as usize;
        if before == slot {
            self.first[square] = next;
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

    hot!(
        fn change_square(&mut self, slot: usize, to: &WorldPos) {
            self.unlist(slot);
            if slot < self.members.len() {
                let at = &mut self.members[slot].at;
                (at.x, at.y, at.z) = (to.x, to.y, to.z);
            }
            self.list(slot);
        }
    );

    /// The `index`th member that the last look round found.
    #[inline(always)]
    pub fn near(&self, index: usize) -> Option<usize> {
        (index < usize::from(self.near_count)).then(|| self.near[index % MOST_NEAR].into())
    }

    /// Finds the others that a member would touch at `at`, or be close above or below. Returns whether
    /// there are any. The last that it has touched counts only if they would overlap.
    #[inline(always)]
    fn find_near(&mut self, slot: usize, at: &WorldPos) -> bool {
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
            let mut link = self.first[(column & 15 | (row & 15) << 4) as usize].0 as usize;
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
                        - if link == own.touched.0 as usize {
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

    /// The same from ROM, for all but the usual case.
    #[inline(never)]
    pub fn look_round(&mut self, slot: usize, at: &WorldPos) -> bool {
        self.find_near(slot, at)
    }

    hot!(
        /// The first member from `slot` on that is new or busy, or that something has moved since the
        /// last tick; or else `end`. It deals with the usual kind of busy one itself: one that is
        /// steered past another on level ground.
        pub fn next_to_prepare(
            &mut self,
            sprites: &[Sprite],
            states: &mut [ActorState],
            mut slot: usize,
        ) -> usize {
            while slot < self.end as usize
                && let Some(member) = at!(self.members, slot)
            {
                let number = member.number as usize;
                if member.radius != 0
                    && let Some(sprite) = at!(sprites, number)
                {
                    if member.is_new || differs(&sprite.position, &member.at) {
                        break;
                    } else if member.is_busy {
                        let Some(other) = at!(self.members, member.against.0 as usize) else {
                            break;
                        };
                        if number >= states.len()
                            || !matches!(states[number].motion.command(), Command::Step(_))
                            || member.carrier.0 != Link::NONE.0
                            || member.at.z.to_bits() != other.at.z.to_bits()
                            || squared(&member.at, &other.at)
                                >= (clearance(member, other) + PRESSING)
                                    * (clearance(member, other) + PRESSING)
                            || !states[number].is_solid()
                            || !matches!(at!(states, other.number as usize), Some(it) if it.is_solid())
                        {
                            break;
                        }
                        slide(member, other, &mut states[number].motion);
                    }
                }
                slot += 1;
            }
            slot
        }
    );

    hot!(
        /// Accepts the moves that meet nobody, from `slot` on. Returns the first member whose move does,
        /// with those that it meets found; or else `end`.
        pub fn accept_free_moves(&mut self, sprites: &[Sprite], mut slot: usize) -> usize {
            while slot < self.end as usize && slot < self.members.len() {
                let member = &self.members[slot];
                if member.radius != 0
                    && let Some(Sprite { position: to, .. }) = at!(sprites, member.number as usize)
                    && differs(to, &member.at)
                {
                    let changes_square = square_of(to) != square_of(&member.at);
                    if self.find_near(slot, to) || slot >= self.members.len() {
                        break;
                    }
                    if changes_square {
                        self.change_square(slot, to);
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
