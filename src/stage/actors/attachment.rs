//! Sprites that go wherever an actor goes: its shadow, and things that it wears or holds.

use super::slots::ActorId;
use super::state::{Layer, Link, traits};
use super::table::Actors;
use crate::order::Bucket;
use crate::sprites::sprite::flag;
use crate::terrain::Terrain;
use crate::{Error, Sheet};

impl Actors {
    /// Fails if nothing can be attached to this actor.
    pub fn check_owner(&self, number: usize) -> Result<(), Error> {
        match self.states[number].link {
            Link::None => Ok(()),
            _ => Err(Error::Invalid(
                "an attached sprite cannot have others attached to it",
            )),
        }
    }

    /// The slot of an actor's shadow.
    pub fn shadow_of(&self, owner: usize) -> Option<u8> {
        let mut found = None;
        self.attached.for_each(|number| {
            if self.states[usize::from(number)].link == Link::Shadow(owner as u8) {
                found = Some(number);
            }
        });
        found
    }

    pub fn add_shadow(
        &mut self,
        owner: usize,
        sheet: &Sheet<'static>,
        terrain: &Terrain,
    ) -> Result<(), Error> {
        let shadow = self
            .link(owner, sheet, Link::Shadow(owner as u8), Bucket::Shadow)?
            .number();
        self.sprites[shadow].rank = 0;
        self.drop_shadow(shadow, owner, terrain);
        Ok(())
    }

    pub fn attach(
        &mut self,
        owner: usize,
        sheet: &Sheet<'static>,
        offset: [i8; 2],
        layer: Layer,
    ) -> Result<ActorId, Error> {
        let (bucket, facing) = (self.states[owner].bucket, self.states[owner].facing);
        let id = self.link(
            owner,
            sheet,
            Link::Attached(owner as u8, layer, true),
            bucket,
        )?;
        let actor = &mut self.states[id.number()];
        (actor.playing.offset, actor.facing) = (offset, facing);
        let animation = actor.playing.animation;
        self.start_animation(id.number(), animation);
        self.sprites.copy_look(owner, id.number());
        Ok(id)
    }

    fn link(
        &mut self,
        owner: usize,
        sheet: &Sheet<'static>,
        link: Link,
        bucket: Bucket,
    ) -> Result<ActorId, Error> {
        let id = self.spawn(sheet, self.sprites[owner].position)?;
        let number = id.number();
        self.states[number].link = link;
        self.sprites
            .set_radius(number, self.sprites.appearance(owner).radius);
        self.put_in_bucket(number, bucket);
        self.attached.insert(number as u8);
        Ok(id)
    }

    pub fn for_each_attached(&mut self, owner: u8, mut visit: impl FnMut(&mut Self, u8)) {
        let attached = self.attached;
        attached.for_each(|number| {
            if matches!(self.states[usize::from(number)].link, Link::Shadow(found) | Link::Attached(found, ..) if found == owner) {
                visit(self, number);
            }
        });
    }

    /// Brings shadows and attached sprites to their owners. It comes last before drawing, so they
    /// never trail, whatever moved the owner.
    #[inline(never)]
    pub fn place_attached(&mut self, terrain: &Terrain) {
        let attached = self.attached;
        attached.for_each(|number| {
            let number = usize::from(number);
            let (owner, hidden) = match self.states[number].link {
                Link::None => return,
                Link::Shadow(owner) => {
                    let owner = usize::from(owner);
                    let (from, at) = (self.sprites[owner].position, self.sprites[number].position);
                    if from != at {
                        self.drop_shadow(number, owner, terrain);
                    }
                    (
                        owner,
                        self.sprites[owner].flags() & flag::LYING != 0
                            || self.sprites[number].position.z < 0,
                    )
                }
                Link::Attached(owner, _, shown) => {
                    let owner = usize::from(owner);
                    let place = match self.states[number].is(traits::HELD) {
                        true => self.attachment_point(owner),
                        false => Some(self.sprites[owner].position),
                    };
                    self.sprites[number].position = place.unwrap_or(self.sprites[owner].position);
                    self.face(number, self.states[owner].facing);
                    (owner, !shown || place.is_none())
                }
            };
            self.sprites.show_with(number, owner, !hidden);
        });
    }

    /// Puts a shadow on the floor under its owner, or at a height of −1 if there is none.
    fn drop_shadow(&mut self, shadow: usize, owner: usize, terrain: &Terrain) {
        let mut position = self.sprites[owner].position;
        position.z = self
            .floor_under(owner, terrain)
            .unwrap_or(crate::space::whole(-1));
        self.sprites[shadow].position = position;
    }
}
