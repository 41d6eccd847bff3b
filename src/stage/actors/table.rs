//! Spawning and removing actors, and finding them by their ids.

use super::events::{Event, Events};
use super::slots::{ActorId, SlotSet};
use super::state::{ActorState, Link, Motion, Playing, Role, traits};
use crate::kernel::Held;
use crate::motion::Walker;
use crate::order::Bucket;
use crate::space::{Dock, WorldPos};
use crate::sprites::SpriteTable;
use crate::stage::angle::Angle;
use crate::{Error, Sheet};

/// Every actor of a stage, by slot.
pub(in crate::stage) struct Actors {
    pub sprites: SpriteTable,
    pub states: Held<'static, [ActorState]>,
    /// See [`ActorId::new`].
    generations: Held<'static, [u16]>,
    /// For each slot, a byte: the tick at which its animation's next step is due.
    pub(super) due: Held<'static, [u32]>,
    /// The stage's queue. Nearly all of its events are the actors'.
    pub events: Held<'static, Events>,
    /// Ticks since the stage was made.
    pub clock: u32,
    /// The tick of the last change to the terrain.
    pub(super) terrain_changed_at: u32,
    /// Where they are seen from.
    pub(super) angle: Angle,
    /// Those that are walking or in the air.
    pub moving: SlotSet,
    /// Shadows and attached sprites.
    pub attached: SlotSet,
    pub live: SlotSet,
    /// Those that have a picture for every angle of a turn.
    pub boxes: SlotSet,
    /// No actor has had a greater radius.
    pub widest: u8,
}

impl Actors {
    /// `due` has a word for every four slots, and the others an entry for each.
    pub fn new(
        sprites: SpriteTable,
        states: Held<'static, [ActorState]>,
        generations: Held<'static, [u16]>,
        due: Held<'static, [u32]>,
        events: Held<'static, Events>,
    ) -> Self {
        let none = SlotSet::default();
        Self {
            sprites,
            states,
            generations,
            due,
            events,
            clock: 0,
            terrain_changed_at: u32::MAX / 2,
            angle: Angle::default(),
            moving: none,
            attached: none,
            live: none,
            boxes: none,
            widest: Walker::DEFAULT.radius,
        }
    }

    pub fn spawn(&mut self, sheet: &Sheet<'static>, position: WorldPos) -> Result<ActorId, Error> {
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
            capacity: self.states.len(),
        })?;
        self.generations[number] = self.generations[number].wrapping_add(1);
        self.states[number] = ActorState {
            playing: Playing {
                header,
                ..Playing::EMPTY
            },
            ..ActorState::EMPTY
        };
        self.sprites.add(number, position, words, palette);
        self.live.insert(number as u8);
        self.put_in_bucket(number, Bucket::Standing);
        self.start_animation(
            number,
            self.states[number].playing.role(Role::Idle).unwrap_or(0),
        );
        Ok(self.id_of(number))
    }

    /// Removes an actor and what is attached to it. `forget` hears of each while it is still there.
    pub fn remove(&mut self, number: u8, forget: &mut dyn FnMut(&mut Self, u8)) {
        self.for_each_attached(number, |actors, other| actors.remove(other, forget));
        forget(self, number);
        let slot = usize::from(number);
        self.generations[slot] = self.generations[slot].wrapping_add(1);
        self.states[slot].playing.still = true;
        self.states[slot].motion = Motion::STILL;
        self.sprites.remove(number);
        for set in [
            &mut self.live,
            &mut self.moving,
            &mut self.attached,
            &mut self.boxes,
        ] {
            set.remove(number);
        }
    }

    #[inline(always)]
    pub fn position(&self, actor: ActorId) -> Option<WorldPos> {
        Some(self.sprites[self.number_of(actor)?].position)
    }

    #[inline(always)]
    pub fn position_mut(&mut self, actor: ActorId) -> Option<&mut WorldPos> {
        let (number, sprites) = (actor.number(), self.sprites.all_mut());
        // One bound for both, which a caller's loop works out once.
        let count = if sprites.len() < self.generations.len() {
            sprites.len()
        } else {
            self.generations.len()
        };
        if number < count && self.generations[number] == actor.generation() {
            Some(&mut sprites[number].position)
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn number_of(&self, actor: ActorId) -> Option<usize> {
        let number = actor.number();
        if number < self.generations.len() && self.generations[number] == actor.generation() {
            Some(number)
        } else {
            None
        }
    }

    /// Whether a slot holds an actor that is neither a shadow nor attached.
    #[inline(always)]
    pub fn is_free_standing(&self, number: usize) -> bool {
        self.live.contains(number as u8) && !self.attached.contains(number as u8)
    }

    pub fn id_of(&self, number: usize) -> ActorId {
        ActorId::new(number, self.generations[number])
    }

    /// Whatever is attached goes along, to stay next to its owner in the order.
    pub fn put_in_bucket(&mut self, number: usize, bucket: Bucket) {
        self.states[number].bucket = bucket;
        self.sprites
            .set_bucket(number, bucket, self.states[number].link.nudge());
        self.for_each_attached(number as u8, |actors, other| {
            if let Link::Attached(..) = actors.states[usize::from(other)].link {
                actors.put_in_bucket(other.into(), bucket);
            }
        });
    }

    /// Gives an actor a reason not to be drawn, or takes one away. See [`traits`].
    pub fn hide(&mut self, number: usize, reason: u8, hidden: bool) {
        let actor = &mut self.states[number];
        actor.set(reason, hidden);
        self.sprites
            .set_visible(number, !actor.is(traits::HIDDEN | traits::UPSTAIRS));
    }

    /// Queues an event about an actor.
    #[inline(never)]
    pub fn report(&mut self, number: usize, event: fn(ActorId) -> Event) {
        let id = self.id_of(number);
        self.events.push(event(id));
    }

    /// The dock nearest to where they are seen from.
    pub fn dock(&self) -> Dock {
        self.angle.nearest_dock
    }

    /// The sheet that an actor was spawned from.
    pub fn sheet(&self, number: usize) -> Sheet<'static> {
        Sheet::from_words(self.sprites.appearance(number).sheet)
    }
}
