//! Actors: spawning them, and changing how they look.

use super::animation::{Mode, Playing, Role};
use super::attachment::Link;
use super::movement::Motion;
use super::{ActorId, Stage};
use crate::frame::Importance;
use crate::frame::sprite::{Look, Sprite, flag};
use crate::order::Bucket;
use crate::sheet::format::Palette;
use crate::space::{Facing, WorldPos};
use crate::{Error, Sheet};

/// What a stage keeps of an actor, beside its sprite.
pub(super) struct ActorState {
    pub playing: Playing,
    pub facing: Facing,
    /// The animation that suits how it is moving.
    pub gait: Role,
    pub bucket: Bucket,
    pub link: Link,
    pub motion: Motion,
}

impl ActorState {
    pub const EMPTY: Self = Self {
        playing: Playing::EMPTY,
        facing: Facing::South,
        gait: Role::Idle,
        bucket: Bucket::Standing,
        link: Link::None,
        motion: Motion::STILL,
    };
}

/// An actor on a stage, borrowed by [`Stage::actor`].
///
/// ```no_run
/// # use dimetric::{Error, Sheet, Stage, space::{Facing, WorldPos}};
/// # fn example(stage: &mut Stage, kid: &Sheet<'static>, shadow: &Sheet<'static>) -> Result<(), Error> {
/// let rival = stage.spawn(kid, WorldPos::new(40, 24, 6))?;
/// stage.actor(rival)?.set_palette("red")?.set_shadow(Some(shadow))?.set_facing(Facing::West).play("cheer")?;
/// # Ok(()) }
/// ```
pub struct Actor<'a> {
    pub(super) stage: &'a mut Stage,
    pub(super) number: usize,
}

impl Stage {
    /// Adds an actor, standing and facing south, in its sheet's `idle` or first animation.
    ///
    /// It stays exactly where it is put, even in the air, until it is told to move.
    pub fn spawn(
        &mut self,
        sheet: &Sheet<'static>,
        position: impl Into<WorldPos>,
    ) -> Result<ActorId, Error> {
        self.spawn_at(sheet, position.into())
    }

    pub(super) fn spawn_at(
        &mut self,
        sheet: &Sheet<'static>,
        position: WorldPos,
    ) -> Result<ActorId, Error> {
        let (header, words, palette) = sheet.open()?;
        // Take the slot that has been used least, so that generations wrap as late as they can.
        let free = self
            .generations
            .iter()
            .enumerate()
            .filter(|(_, generation)| *generation & 1 == 0);
        let least_used = free.min_by_key(|(_, generation)| **generation);
        let (number, _) = least_used.ok_or(Error::Full {
            what: "sprites",
            capacity: self.actors.len(),
        })?;
        self.generations[number] = self.generations[number].wrapping_add(1);
        self.actors[number] = ActorState {
            playing: Playing {
                header,
                ..Playing::EMPTY
            },
            ..ActorState::EMPTY
        };
        let radius = self.actors[number].motion.radius();
        self.frame.looks[number] = Look {
            sheet: words,
            palette,
            radius,
            ..Look::EMPTY
        };
        self.frame.sprites[number] = Sprite {
            position,
            rank: Importance::Normal as u8,
            ..Sprite::EMPTY
        };
        self.frame.add(number as u8);
        self.live.insert(number as u8);
        self.put_in_bucket(number, Bucket::Standing);
        self.start_animation(
            number,
            self.actors[number].playing.role(Role::Idle).unwrap_or(0),
        );
        Ok(self.id_of(number))
    }

    /// Removes an actor, with its shadow and whatever is attached. It is no error if it is gone.
    pub fn despawn(&mut self, actor: ActorId) {
        if let Some(number) = self.number_of(actor) {
            self.remove(number as u8);
        }
    }

    /// Removes every actor.
    pub fn despawn_all(&mut self) {
        let live = self.live;
        live.for_each(|number| {
            // An attached sprite may have gone with its owner.
            if self.live.contains(number) {
                self.remove(number);
            }
        });
    }

    pub(super) fn remove(&mut self, number: u8) {
        self.for_each_attached(number, Self::remove);
        self.call_boxes(super::boxes::Call::Forget(number));
        let slot = usize::from(number);
        self.generations[slot] = self.generations[slot].wrapping_add(1);
        self.actors[slot].playing.still = true;
        self.actors[slot].motion = Motion::STILL;
        self.frame.remove(number);
        for set in [
            &mut self.live,
            &mut self.moving,
            &mut self.attached,
            &mut self.boxes,
        ] {
            set.remove(number);
        }
    }

    /// Borrows an actor, to change it or ask about it.
    #[inline(always)]
    pub fn actor(&mut self, actor: ActorId) -> Result<Actor<'_>, Error> {
        match self.number_of(actor) {
            Some(number) => Ok(Actor {
                stage: self,
                number,
            }),
            None => Err(Error::NoSuchActor),
        }
    }

    /// Where an actor's foot is, or `None` if it has been despawned.
    #[inline(always)]
    pub fn position(&self, actor: ActorId) -> Option<WorldPos> {
        Some(self.frame.sprites[self.number_of(actor)?].position)
    }

    #[inline(always)]
    pub(super) fn number_of(&self, actor: ActorId) -> Option<usize> {
        let number = actor.number();
        if number < self.generations.len() && self.generations[number] == actor.generation() {
            Some(number)
        } else {
            None
        }
    }

    pub(super) fn id_of(&self, number: usize) -> ActorId {
        ActorId::new(number, self.generations[number])
    }

    /// Whatever is attached goes along, to stay next to its owner in the order.
    pub(super) fn put_in_bucket(&mut self, number: usize, bucket: Bucket) {
        self.actors[number].bucket = bucket;
        self.frame.sprites[number].set_bucket(
            bucket,
            number as u8,
            self.actors[number].link.nudge(),
        );
        self.for_each_attached(number as u8, |stage, other| {
            if let Link::Attached(..) = stage.actors[usize::from(other)].link {
                stage.put_in_bucket(other.into(), bucket);
            }
        });
    }
}

impl Actor<'_> {
    /// Its id.
    pub fn id(&self) -> ActorId {
        self.stage.id_of(self.number)
    }

    /// Starts an animation. When one that does not loop ends, [`Event::Finished`] is raised, and
    /// the actor goes back to `idle` and `walk` if its sheet has them.
    ///
    /// [`Event::Finished`]: super::Event::Finished
    pub fn play(&mut self, animation: &str) -> Result<&mut Self, Error> {
        let found = self
            .sheet()
            .find_animation(animation)
            .ok_or_else(|| Error::not_found("animation", animation))?;
        self.set_mode(Mode::Chosen);
        self.stage.start_animation(self.number, found);
        Ok(self)
    }

    /// Leaves the animation to the engine again: `idle`, `walk` or `jump`, as the actor moves.
    /// This also brings a corpse back to its feet.
    pub fn play_automatically(&mut self) -> &mut Self {
        self.set_mode(Mode::Automatic);
        self.stage.play_automatically(self.number);
        self
    }

    fn set_mode(&mut self, mode: Mode) {
        if core::mem::replace(&mut self.stage.actors[self.number].playing.mode, mode) == Mode::Dead
        {
            self.stage.put_in_bucket(self.number, Bucket::Standing);
        }
    }

    /// The name of the animation that is playing.
    pub fn animation(&self) -> &'static str {
        let playing = &self.stage.actors[self.number].playing;
        self.sheet()
            .animations()
            .nth(playing.animation.into())
            .unwrap_or("")
    }

    /// Stops, plays `fall` among the living, and only then lies as `down` among the corpses.
    pub fn die(&mut self) -> &mut Self {
        if !matches!(
            self.stage.actors[self.number].playing.mode,
            Mode::Dying | Mode::Dead
        ) {
            self.stop();
            self.stage.start_dying(self.number);
        }
        self
    }

    /// Becomes a corpse at once, without falling.
    pub fn lie_down(&mut self) -> &mut Self {
        self.stop();
        self.stage.lie_down(self.number);
        self
    }

    /// The direction that it faces in the world.
    pub fn facing(&self) -> Facing {
        self.stage.actors[self.number].facing
    }

    /// Turns it. Walking does this too.
    pub fn set_facing(&mut self, facing: Facing) -> &mut Self {
        self.stage.face(self.number, facing);
        self
    }

    /// Changes to another of its sheet's palettes.
    pub fn set_palette(&mut self, palette: &str) -> Result<&mut Self, Error> {
        let sheet = self.sheet();
        let mut palettes = sheet.list::<Palette>(|header| header.palettes).iter();
        let found = palettes.find(|found| found.name.get(sheet.blob) == Some(palette.as_bytes()));
        self.stage.frame.looks[self.number].palette = &found
            .ok_or_else(|| Error::not_found("palette", palette))?
            .colours;
        self.sprite().flags |= flag::STALE;
        Ok(self)
    }

    /// Its drawing layer.
    pub fn bucket(&self) -> Bucket {
        self.stage.actors[self.number].bucket
    }

    /// Moves it to another drawing layer.
    pub fn set_bucket(&mut self, bucket: Bucket) -> &mut Self {
        self.stage.put_in_bucket(self.number, bucket);
        self
    }

    /// Says how soon it is shed when the hardware cannot show everything.
    pub fn set_importance(&mut self, importance: Importance) -> &mut Self {
        self.sprite().rank = importance as u8;
        self
    }

    /// Shows or hides it, with its shadow and whatever is attached.
    pub fn set_visible(&mut self, visible: bool) -> &mut Self {
        self.stage.actors[self.number].link.set_shown(visible);
        self.sprite().set_flag(flag::INVISIBLE, !visible);
        self
    }

    /// Whether the parts that scenery hides show as a silhouette, in its palette's lightest colour.
    pub fn set_silhouette(&mut self, silhouette: bool) -> &mut Self {
        let look = &mut self.stage.frame.looks[self.number];
        let light = |index: &u8| {
            [(0, 3), (5, 6), (10, 1)]
                .map(|(at, weight)| (look.palette[usize::from(*index)] >> at & 31) * weight)
                .iter()
                .sum::<u16>()
        };
        look.silhouette = (1..16)
            .max_by_key(light)
            .filter(|_| silhouette)
            .unwrap_or(0);
        self.sprite().flags |= flag::STALE;
        self
    }

    /// Turns the silhouette on, in the colour of its present palette that is nearest to this RGB555.
    pub fn set_silhouette_colour(&mut self, colour: u16) -> &mut Self {
        let look = &mut self.stage.frame.looks[self.number];
        let distance = |index: &u8| {
            let found = look.palette[usize::from(*index)];
            let apart = |at: u16| (found >> at & 31).abs_diff(colour >> at & 31);
            apart(0) + apart(5) + apart(10)
        };
        look.silhouette = (1..16).min_by_key(distance).unwrap_or(0);
        self.sprite().flags |= flag::STALE;
        self
    }

    #[inline(always)]
    pub(super) fn sprite(&mut self) -> &mut Sprite {
        &mut self.stage.frame.sprites[self.number]
    }

    fn sheet(&self) -> Sheet<'static> {
        Sheet::from_words(self.stage.frame.looks[self.number].sheet)
    }
}
