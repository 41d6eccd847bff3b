//! The passes over all members, as the host runs them. They are the readable twins of `grid.s`.

use super::Grid;
use crate::sprites::sprite::Sprite;
use crate::stage::actors::ActorState;

impl Grid {
    /// The first member from `slot` on that is new, or busy and not coasting, or that something has
    /// moved since the last tick; or else `end`.
    pub fn next_due(&mut self, sprites: &[Sprite], states: &[ActorState], slot: usize) -> usize {
        let is_due = |&slot: &usize| {
            let member = &self.members[slot];
            let number = usize::from(member.number);
            member.radius != 0
                && (member.is_new
                    || sprites[number].position != member.at
                    || member.is_busy && !states[number].motion.is_coasting())
        };
        (slot..self.end.into())
            .find(is_due)
            .unwrap_or(self.end.into())
    }

    /// Accepts the moves that meet nobody, from `slot` on. Returns the first member whose move does,
    /// with those that it meets found; or else `end`.
    pub fn accept_free_moves(&mut self, sprites: &[Sprite], slot: usize) -> usize {
        for slot in slot..self.end.into() {
            let member = &self.members[slot];
            let to = sprites[usize::from(member.number)].position;
            if member.radius != 0 && to != member.at {
                if self.look_round(slot, &to) {
                    return slot;
                }
                self.accept(slot, to);
            }
        }
        self.end.into()
    }
}
