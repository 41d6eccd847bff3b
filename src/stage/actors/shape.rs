//! The room that an actor takes, and the places that its animation reaches.

use super::table::Actors;
use crate::space::{WorldPos, WorldVec, whole};
use crate::tactics::Hitbox;

impl Actors {
    /// An actor's radius and height, round its foot.
    #[inline]
    pub fn hitbox(&self, number: usize) -> Hitbox {
        let walker = self.states[number].motion.body.walker();
        Hitbox::new(self.sprites[number].position, walker.radius, walker.height)
    }

    /// Whether it stops other solid actors just now. A corpse does not.
    #[inline(always)]
    pub fn is_solid(&self, number: usize) -> bool {
        self.states[number].is_solid()
    }

    /// Whether one actor, if it were at `position`, would overlap another. Both are cylinders.
    pub fn would_overlap(&self, number: usize, position: WorldPos, other: usize) -> bool {
        let (own, theirs) = (
            Hitbox {
                foot: position,
                ..self.hitbox(number)
            },
            self.hitbox(other),
        );
        // Two that only touch do not overlap.
        let (apart, reach) = (
            position - theirs.foot,
            (i64::from(own.radius) + i64::from(theirs.radius)) << 8,
        );
        let [x, y] = [apart.x, apart.y].map(|part| i64::from(part.to_bits()).pow(2));
        own.is_level_with(&theirs) && x < reach * reach - y
    }

    /// What the present step of its animation strikes.
    pub fn hit_volume(&self, number: usize) -> Option<Hitbox> {
        let (playing, blob) = (&self.states[number].playing, self.sheet(number).blob);
        let hit = playing
            .find(playing.animation, blob)?
            .hit(blob, playing.index)?;
        let height = (hit.top - hit.bottom).min(255) as u8;
        Some(Hitbox::new(
            self.beside(number, [hit.forward, hit.right, hit.bottom]),
            hit.radius as u8,
            height,
        ))
    }

    /// Where the present step of its animation holds things.
    pub fn attachment_point(&self, number: usize) -> Option<WorldPos> {
        let (playing, blob) = (&self.states[number].playing, self.sheet(number).blob);
        let point = playing
            .find(playing.animation, blob)?
            .point(blob, playing.index)?;
        Some(self.beside(number, [point.forward, point.right, point.up]))
    }

    /// The point so far ahead of an actor's foot, to its right, and above it.
    fn beside(&self, number: usize, [forward, right, up]: [i16; 3]) -> WorldPos {
        let facing = self.states[number].facing;
        self.sprites[number].position
            + facing.vector(whole(forward.into()))
            + facing.rotated(2).vector(whole(right.into()))
            + WorldVec::new(0, 0, up.into())
    }
}
