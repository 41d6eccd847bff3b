//! Merges the box sorter's order with the keys that order all other sprites.
//!
//! Each member's key is made just deep enough to come after all that it covers. The compositor
//! then sorts by key as ever, so while nothing moves there is nothing to do. An actor that had to
//! be made deeper may now be wrong against its neighbours, so those join the sorter too.

use super::memory::{BoxMemory, Boxes, first_depth};
use crate::Sheet;
use crate::boxes::Work;
use crate::kernel::max;
use crate::map::{MapState, View};
use crate::occlusion::{Coverage, Solid, Stencil};
use crate::order::Bucket;
use crate::space::{Projection, round};
use crate::sprites::sprite::{Appearance, Sprite};
use crate::stage::actors::Link;

/// Depths between a member and one that it covers: room for a shadow and attached sprites.
const GAP: i32 = 4;

/// Stage 2 of the cut, for a sprite that is a box.
pub(in crate::stage) fn trace(
    stencil: &mut Stencil,
    view: &View,
    scenery: &MapState,
    sprite: &Sprite,
    appearance: &Appearance,
) -> Coverage {
    let [x, y, z] = Sheet::from_words(appearance.sheet)
        .header()
        .map_or([0; 3], |header| header.box_size);
    let solid = Solid {
        card: sprite.card(appearance.step.opaque),
        foot: sprite.foot(),
        top: round(sprite.position.z) + i32::from(z),
        sides: [x, y],
    };
    stencil.trace_solid(view, scenery, &solid, sprite.top_left())
}

impl Boxes<'_> {
    /// `is_a_step` says that a turn has just come to this angle.
    pub(super) fn order(&mut self, projection: Projection, is_a_step: bool) {
        let memory = &mut *self.memory;
        (memory.work.relinked, memory.work.compared) = (0, 0);
        if let Some(lag) = memory.lag.take().or_else(|| self.lag_for(is_a_step)) {
            self.follow_the_turn(projection, lag, is_a_step);
        }
        if self.memory.lag.is_none() {
            if projection != self.memory.sorter.projection() {
                self.turn_sorter(projection);
                self.find_all_depths(projection);
            }
            self.take_in_changes();
            self.sort();
        }
        let attached = self.actors.attached;
        attached.for_each(|number| self.follow_owner(number.into()));
    }

    pub(super) fn turn_sorter(&mut self, projection: Projection) {
        self.memory.sorter.set_projection(projection);
        for slot in self.memory.actors.iter() {
            self.place(slot);
        }
        self.memory.mark_afresh();
    }

    pub(super) fn find_all_depths(&mut self, projection: Projection) {
        for slot in self.memory.boxes.iter().chain(self.memory.actors.iter()) {
            self.find_depths(slot, projection);
        }
    }

    pub(super) fn take_in_changes(&mut self) {
        if self.memory.lag.is_none() && self.memory.marks.has_trails() {
            self.memory.mark_afresh();
        }
        self.catch_up();
        self.admit();
    }

    pub(super) fn sort(&mut self) {
        while core::mem::take(&mut self.memory.changed) {
            let memory = &mut *self.memory;
            let done = memory.sorter.sort();
            memory.count(done);
            memory.deepen(self.actors.sprites.all_mut());
            for slot in memory.actors.iter() {
                if memory.member(slot).nudge != 0 {
                    memory.marks.mark(memory.sorter.hexagon(slot));
                }
            }
            self.admit();
        }
    }

    /// Keeps an attached sprite next to its owner in the order, and lays a shadow on a box.
    #[inline(never)]
    fn follow_owner(&mut self, number: usize) {
        let link = self.actors.states[number].link;
        let (Link::Shadow(owner) | Link::Attached(owner, ..)) = link else {
            return;
        };
        let mut first = first_depth(self.actors.states[number].bucket, link.nudge());
        if let Some(slot) = self.memory.records[usize::from(owner)].slot() {
            let member = self.memory.member(slot);
            let beside = |nudge| first_depth(Bucket::Standing, i32::from(member.nudge) + nudge);
            if link != Link::Shadow(owner) {
                first = beside(link.nudge());
            } else if let Some(top) = member.support.map(|under| self.top_of(under.into()))
                && top >= self.actors.sprites[number].position.z
            {
                self.actors.sprites[number].position.z = top;
                first = beside(-2);
            }
        }
        let (sprite, record) = (
            &mut self.actors.sprites[number],
            &mut self.memory.records[number & 255],
        );
        (sprite.first_depth, record.first_depth) = (first, first);
    }
}

impl BoxMemory {
    fn mark_afresh(&mut self) {
        self.marks
            .restart(self.boxes.iter().map(|slot| self.sorter.hexagon(slot)));
        self.changed = true;
    }

    pub(super) fn count(&mut self, done: Work) {
        self.work.relinked += done.relinked;
        self.work.compared = self.work.compared.saturating_add(done.compared);
        self.work.broken = done.broken;
    }

    hot!(
        /// Gives each member its depth.
        fn deepen(&mut self, sprites: &mut [Sprite]) {
            let mut index = 0;
            while let Some((slot, covers)) = self.sorter.nth(index) {
                let member = self.member(slot);
                let (mut depth, kind, mut word) =
                    (member.least as i32, member.is_box as usize, covers.0.len());
                loop {
                    word -= 1;
                    let mut bits = covers.0[word & 3];
                    while bits != 0 {
                        let under = self.member(word * 32 + bits.trailing_zeros() as usize);
                        depth = max(depth, under.demands[kind] as i32);
                        bits &= bits - 1;
                    }
                    if word == 0 {
                        break;
                    }
                }
                let member = self.member_mut(slot);
                let nudge = depth - member.own as i32;
                let demand = (depth + GAP) as i16;
                // Two actors at their own depths are in order already.
                let of_actors = if kind as i32 | nudge == 0 {
                    i16::MIN
                } else {
                    demand
                };
                (member.nudge, member.demands) = (nudge as i16, [of_actors, demand]);
                let (number, first) =
                    (member.number as usize, first_depth(Bucket::Standing, nudge));
                if number < sprites.len() {
                    (
                        sprites[number].first_depth,
                        self.records[number].first_depth,
                    ) = (first, first);
                }
                index += 1;
            }
        }
    );
}
