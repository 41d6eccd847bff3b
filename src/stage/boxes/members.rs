//! Who is in the box sorter: every box, and each standing actor near one, as a thin box.
//!
//! Nothing tells this module that a sprite has moved. It compares each with what it last saw, so
//! that moving an actor costs a game without boxes nothing.

use super::memory::{BoxMemory, Boxes, Member, Push, Record};
use crate::Error;
use crate::boxes::{Bounds, BoxId, SLOT};
use crate::order::Bucket;
use crate::space::{Fx, Projection, WorldPos, WorldVec, round};
use crate::sprites::sprite::Sprite;
use crate::stage::actors::Link;

/// An actor joins this long before it can touch a box, in units beyond its radius.
const MARGIN: i32 = 8;

/// A box that stands on `foot`, from its sides and its height.
#[inline(always)]
pub(super) fn standing(foot: WorldPos, sides: [i32; 2], height: i32) -> Bounds {
    let corner = |sign: i32, z: i32| {
        let [x, y] = sides.map(|side| Fx::from_bits(sign * (side << 7)));
        foot + WorldVec {
            x,
            y,
            z: Fx::from_bits(z << 8),
        }
    };
    Bounds {
        min: corner(-1, 0),
        max: corner(1, height),
    }
}

/// The depth in a sprite's key. At a dock it needs no long multiplication, which is slow in ROM.
fn depth_of(projection: Projection, position: WorldPos) -> i32 {
    let Projection { a, b } = projection;
    let twice = if a.abs() == 1 << 14 && b.abs() == 1 << 14 {
        position
            .x
            .wrapping_mul_int(b >> 14)
            .wrapping_add(position.y.wrapping_mul_int(a >> 14))
    } else {
        projection.rotate(position).1
    };
    twice.to_bits() >> 8
}

impl BoxMemory {
    #[inline(always)]
    pub(super) const fn member(&self, slot: usize) -> &Member {
        &self.members[slot & SLOT]
    }

    #[inline(always)]
    pub(super) const fn member_mut(&mut self, slot: usize) -> &mut Member {
        &mut self.members[slot & SLOT]
    }

    hot!(
        /// The first sprite from `number` on that is not as it was last seen, or the count.
        fn next_changed(&self, sprites: &[Sprite], mut number: usize) -> usize {
            while number < sprites.len() {
                let (sprite, record) = (&sprites[number], &self.records[number & 255]);
                let (now, then) = (&sprite.position, &record.position);
                let moved = now.x.to_bits() ^ then.x.to_bits()
                    | now.y.to_bits() ^ then.y.to_bits()
                    | now.z.to_bits() ^ then.z.to_bits();
                if moved != 0
                    || sprite.first_depth != record.first_depth
                    || (sprite.size[0] ^ record.outline[0])
                        | (sprite.corner_y as u8 ^ record.outline[1])
                        != 0
                {
                    break;
                }
                number += 1;
            }
            number
        }
    );
}

impl Boxes<'_> {
    /// Takes in whatever the game has changed.
    pub(super) fn catch_up(&mut self) {
        let mut number = 0;
        loop {
            number = self.memory.next_changed(self.actors.sprites.all(), number);
            if number >= self.actors.sprites.all().len() {
                return;
            }
            match self.memory.records[number & 255].slot() {
                Some(slot) if self.memory.member(slot).is_box => {
                    let (sprite, record) = (
                        &self.actors.sprites[number],
                        &mut self.memory.records[number & 255],
                    );
                    // Each step of a turn changes its picture, and nothing else.
                    record.outline = [sprite.size[0], sprite.corner_y as u8];
                    if sprite.position != record.position
                        || sprite.first_depth != record.first_depth
                    {
                        self.box_was_put(slot);
                    }
                }
                _ => self.see(number),
            }
            number += 1;
        }
    }

    /// Lets in the actors that a new mark is near. Returns whether there was such a mark.
    pub(super) fn admit(&mut self) -> bool {
        let grew = core::mem::take(&mut self.memory.marks.grew);
        if grew {
            self.memory.work.left_out = 0;
            let live = self.actors.live;
            live.for_each(|number| {
                if self.memory.records[usize::from(number)].member == 0 {
                    self.see(number.into());
                }
            });
        }
        grew
    }

    /// Brings the tables up to date with one sprite.
    #[inline(never)]
    pub(super) fn see(&mut self, number: usize) {
        let (sprite, record) = (
            &self.actors.sprites[number],
            &mut self.memory.records[number & 255],
        );
        let was_put = record.member == 0
            || record.position.z != sprite.position.z
            || !record.position.is_within(sprite.position, 8);
        (record.position, record.first_depth) = (sprite.position, sprite.first_depth);
        record.outline = [sprite.size[0], sprite.corner_y as u8];
        let slot = record.slot();
        if let Some(slot) = slot.filter(|&slot| self.memory.member(slot).is_box) {
            return self.place(slot);
        }
        match (slot, self.is_near_a_box(number)) {
            (Some(slot), true) => self.place(slot),
            (Some(slot), false) => self.leave(slot),
            (None, true) if self.join(number, None).is_err() => {
                self.memory.work.left_out = self.memory.work.left_out.saturating_add(1);
            }
            (None, _) => {}
        }
        if was_put
            && !self.actors.moving.contains(number as u8)
            && let Some(slot) = self.memory.records[number & 255].slot()
        {
            self.board(slot);
        }
    }

    /// An actor that the game has put exactly on a box rides it. One that it has put anywhere else
    /// stays there, even in the air.
    #[inline(never)]
    fn board(&mut self, slot: usize) {
        self.find_support(slot);
        if self.body(slot).platform() != Some(self.position(slot).z) {
            self.set_support(slot, None);
            self.body(slot).set_platform(None);
        }
    }

    fn is_near_a_box(&self, number: usize) -> bool {
        let actor = &self.actors.states[number];
        actor.link == Link::None
            && actor.bucket == Bucket::Standing
            && self.actors.live.contains(number as u8)
            && self.memory.marks.is_near(
                &self.memory.sorter.hexagon_of(&self.thin_box(number)),
                MARGIN + i32::from(actor.motion.radius()),
            )
    }

    /// The least box whose outline holds an actor's picture from every angle.
    fn thin_box(&self, number: usize) -> Bounds {
        let sprite = &self.actors.sprites[number];
        let side = i32::from(sprite.size[0]) * 3 / 4;
        standing(sprite.position, [side; 2], -i32::from(sprite.corner_y))
    }

    pub(super) fn join(
        &mut self,
        number: usize,
        as_box: Option<([u8; 3], Push)>,
    ) -> Result<BoxId, Error> {
        let bounds = self.thin_box(number);
        let id = self.memory.sorter.insert(bounds)?;
        let (size, push) = as_box.unwrap_or(([0; 3], Push::Never));
        let is_box = as_box.is_some();
        *self.memory.member_mut(id.index()) = Member {
            number: number as u8,
            is_box,
            size,
            push,
            ..Member::EMPTY
        };
        let record = &mut self.memory.records[number & 255];
        (record.member, record.position) = (id.0 + 1, self.actors.sprites[number].position);
        let set = if is_box {
            &mut self.memory.boxes
        } else {
            &mut self.memory.actors
        };
        set.insert(id.index());
        self.place(id.index());
        Ok(id)
    }

    /// Tells the sorter where a member is, and works out its depths.
    pub(super) fn place(&mut self, slot: usize) {
        let Member {
            number,
            is_box,
            size,
            ..
        } = *self.memory.member(slot);
        let (id, position) = (
            BoxId(slot as u8),
            self.actors.sprites[usize::from(number)].position,
        );
        if is_box {
            let [x, y, z] = size.map(i32::from);
            self.memory.sorter.set(id, standing(position, [x, y], z));
            self.memory.marks.mark(self.memory.sorter.hexagon(slot));
        } else {
            let bounds = self.thin_box(number.into());
            self.memory.sorter.set(id, bounds);
        }
        let own = self.find_depths(slot, self.memory.sorter.projection());
        if !is_box {
            let key = own << 18 | round(position.z).clamp(0, 0x3FF) << 8 | i32::from(number);
            self.memory.sorter.set_key(id, key);
        }
        self.memory.changed = true;
    }

    /// Works out a member's depths from an angle, and returns its own.
    #[inline(never)]
    pub(super) fn find_depths(&mut self, slot: usize, projection: Projection) -> i32 {
        let member = self.memory.member_mut(slot);
        let own = depth_of(
            projection,
            self.actors.sprites[member.number.into()].position,
        );
        // From its furthest corner, a box seldom has to move an actor on to be under it.
        let [x, y, _] = member.size.map(i32::from);
        let least = own.wrapping_sub((x * projection.b.abs() + y * projection.a.abs()) >> 15);
        (member.own, member.least) = (own as i16, least as i16);
        own
    }

    pub(super) fn leave(&mut self, slot: usize) {
        self.set_support(slot, None);
        for rider in self.memory.member(slot).riders.iter() {
            self.set_support(rider, None);
            self.wake(rider);
        }
        let (number, memory) = (
            usize::from(self.memory.member(slot).number),
            &mut *self.memory,
        );
        memory.sorter.remove(BoxId(slot as u8));
        for set in [&mut memory.boxes, &mut memory.actors, &mut memory.sliding] {
            set.remove(slot);
        }
        memory.changed = true;
        let (actor, sprite) = (
            &mut self.actors.states[number],
            &mut self.actors.sprites[number],
        );
        actor.motion.body.set_platform(None);
        sprite.first_depth = super::memory::first_depth(actor.bucket, 0);
        let record = &mut memory.records[number];
        (record.member, record.first_depth) = (0, sprite.first_depth);
    }

    pub(super) fn forget(&mut self, number: usize) {
        if let Some(slot) = self.memory.records[number & 255].slot() {
            self.leave(slot);
        }
        self.memory.records[number & 255] = Record::UNSEEN;
    }
}
