//! Asking about actors without changing them: one by its id, all of them, or those in some place.

use super::actors::{ActorId, Actors, traits};
use super::front::Stage;
use crate::motion::Walker;
use crate::space::{Facing, WorldPos};
use crate::sprites::sprite::Sprite;
use crate::tactics::Hitbox;
use crate::terrain::{Level, Terrain};

/// An actor on a stage, to read.
///
/// ```
/// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
/// # let kid = dimetric_bake::bake_sheet("gfx/kid.toml")?.leak();
/// # let mut stage = dimetric::stage!(&yard, sprites: 4)?;
/// const ENEMY: u16 = 1;
/// let start = yard.marker("start")?.position;
/// let rival = stage.spawn(&kid, start)?;
/// stage.actor(rival)?.set_tag(ENEMY);
///
/// let enemy = stage.actors_near(start, 32).find(|actor| actor.tag() == ENEMY);
/// assert_eq!(enemy.map(|actor| actor.id()), Some(rival));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct ActorRef<'a> {
    pub(super) actors: &'a Actors,
    pub(super) terrain: &'a Terrain<'static>,
    pub(super) number: usize,
}

impl ActorRef<'_> {
    /// Its id.
    #[inline]
    pub fn id(&self) -> ActorId {
        self.actors.id_of(self.number)
    }

    /// The number that [`set_tag`](crate::Actor::set_tag) gave it.
    #[inline]
    pub fn tag(&self) -> u16 {
        self.actors.states[self.number].tag
    }

    /// Where its foot is.
    #[inline]
    pub fn position(&self) -> WorldPos {
        self.actors.sprites[self.number].position
    }

    /// The level that it is on or over.
    pub fn level(&self) -> Level {
        self.terrain.level_at(self.position())
    }

    /// The direction that it faces in the world.
    pub fn facing(&self) -> Facing {
        self.actors.states[self.number].facing
    }

    /// The name of the animation that is playing.
    pub fn animation(&self) -> &'static str {
        let playing = &self.actors.states[self.number].playing;
        self.actors
            .sheet(self.number)
            .animations()
            .nth(playing.animation.into())
            .unwrap_or("")
    }

    /// Where it can go.
    pub fn walker(&self) -> Walker {
        self.actors.states[self.number].motion.body.walker()
    }

    /// Whether it is walking, on its way somewhere or in the air.
    pub fn is_moving(&self) -> bool {
        self.actors.moving.contains(self.number as u8)
    }

    /// Whether it is jumping or falling.
    pub fn is_airborne(&self) -> bool {
        self.actors.is_airborne(self.number as u8)
    }

    /// Whether it is still being [knocked back](crate::Actor::knock_back).
    pub fn is_knocked_back(&self) -> bool {
        self.actors.states[self.number].motion.is_knocked_back()
    }

    /// Whether the game has [made it solid](crate::Actor::set_solid).
    pub fn is_solid(&self) -> bool {
        self.actors.states[self.number].is(traits::SOLID)
    }

    /// The room that it takes: its walker's radius and height, round its foot.
    #[inline]
    pub fn hitbox(&self) -> Hitbox {
        self.actors.hitbox(self.number)
    }

    /// The room that the present step of its animation strikes, if the sheet gives that step any.
    pub fn hit_volume(&self) -> Option<Hitbox> {
        self.actors.hit_volume(self.number)
    }

    /// Where the present step of its animation holds things, if the sheet gives that step a point.
    pub fn attachment_point(&self) -> Option<WorldPos> {
        self.actors.attachment_point(self.number)
    }
}

impl core::fmt::Debug for ActorRef<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("ActorRef")
            .field("id", &self.id())
            .field("position", &self.position())
            .finish_non_exhaustive()
    }
}

/// # Asking about actors
///
/// Shadows and attached sprites are left out of every search. To change what one finds, collect the
/// ids first, or use [`Stage::for_each_actor`].
impl Stage {
    /// An actor to read, or `None` if it has been despawned.
    #[inline]
    pub fn get(&self, actor: ActorId) -> Option<ActorRef<'_>> {
        Some(self.read(self.actors.number_of(actor)?))
    }

    /// Every actor.
    pub fn actors(&self) -> impl Iterator<Item = ActorRef<'_>> {
        let numbers = 0..self.actors.states.len();
        numbers
            .filter(|&number| self.actors.is_free_standing(number))
            .map(|number| self.read(number))
    }

    /// Lends each actor in turn, to change it.
    pub fn for_each_actor(&mut self, mut visit: impl FnMut(super::Actor<'_>)) {
        for number in 0..self.actors.states.len() {
            if self.actors.is_free_standing(number)
                && let Ok(actor) = self.actor(self.actors.id_of(number))
            {
                visit(actor);
            }
        }
    }

    /// The actors whose feet are within `range` world units of a point along the ground, and who
    /// are on its storey: at most 24 pixels above or below it.
    pub fn actors_near(&self, point: WorldPos, range: u16) -> impl Iterator<Item = ActorRef<'_>> {
        self.actors_in_square(point, range.into())
            .filter(move |actor| {
                let at = actor.position();
                at.z.to_bits().abs_diff(point.z.to_bits()) <= 24 << 8 && at.is_within(point, range)
            })
    }

    /// The actors whose [hitboxes](ActorRef::hitbox) overlap a volume, such as a
    /// [sword's](ActorRef::hit_volume).
    pub fn actors_in(&self, volume: Hitbox) -> impl Iterator<Item = ActorRef<'_>> {
        let reach = u32::from(volume.radius) + u32::from(self.actors.widest);
        self.actors_in_square(volume.foot, reach)
            .filter(move |actor| actor.hitbox().overlaps(&volume))
    }

    /// The nearest actor in front of another: level with it, within 45° of the way that it faces, and
    /// with at most `reach` world units between their bodies. Scenery between them does not count;
    /// [`Board::sees`](crate::tactics::Board::sees) tells of that.
    pub fn actor_in_front(&self, actor: ActorId, reach: u8) -> Option<ActorRef<'_>> {
        let looker = self.get(actor)?;
        let (own, (x, y)) = (looker.hitbox(), looker.facing().step());
        let (x, y, reach) = (
            i32::from(x),
            i32::from(y),
            u16::from(own.radius) + u16::from(reach),
        );
        let others =
            self.actors_in_square(own.foot, (reach + u16::from(self.actors.widest)).into());
        let mut nearest = (i32::MAX, None);
        for other in others {
            let to = other.position() - own.foot;
            let (dx, dy) = (to.x.to_bits() >> 4, to.y.to_bits() >> 4);
            // The cheap tests come first: most are behind it, or to one side.
            if dx * x + dy * y < (dx * y - dy * x).abs() || other.number == looker.number {
                continue;
            }
            let (theirs, distance) = (other.hitbox(), dx * dx + dy * dy);
            if distance < nearest.0
                && distance <= ((i32::from(reach) + i32::from(theirs.radius)) << 4).pow(2)
                && own.is_level_with(&theirs)
            {
                nearest = (distance, Some(other));
            }
        }
        nearest.1
    }

    #[inline(always)]
    fn read(&self, number: usize) -> ActorRef<'_> {
        ActorRef {
            actors: &self.actors,
            terrain: &self.scenery.terrain,
            number,
        }
    }

    /// Those whose feet are within `reach` world units of a point along both axes.
    #[inline(always)]
    fn actors_in_square(&self, centre: WorldPos, reach: u32) -> impl Iterator<Item = ActorRef<'_>> {
        let reach = (reach << 8) as i32;
        let square = [
            centre.x.to_bits().wrapping_sub(reach),
            centre.y.to_bits().wrapping_sub(reach),
            2 * reach,
        ];
        let (sprites, mut from) = (self.actors.sprites.all(), 0);
        let found = core::iter::from_fn(move || {
            from = next_in_square(sprites, from, &square) + 1;
            (from <= sprites.len()).then(|| from - 1)
        });
        found
            .filter(|&number| self.actors.is_free_standing(number))
            .map(|number| self.read(number))
    }
}

hot!(
    /// The first slot from `number` on whose position is in a square, or else at least the count.
    fn next_in_square(sprites: &[Sprite], mut number: usize, square: &[i32; 3]) -> usize {
        let [left, top, side] = *square;
        while number < sprites.len() {
            let at = &sprites[number].position;
            if at.x.to_bits().wrapping_sub(left) as u32 <= side as u32
                && at.y.to_bits().wrapping_sub(top) as u32 <= side as u32
            {
                break;
            }
            number += 1;
        }
        number
    }
);
