//! Sprites that go wherever an actor goes: its shadow, and things that it wears or holds.

use super::{Actor, ActorId, Stage};
use crate::frame::sprite::flag;
use crate::order::Bucket;
use crate::{Error, Sheet};

/// Which side of its owner an attached sprite is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// Just under it.
    Behind = -1,
    /// Just over it.
    InFront = 1,
}

/// Whom a sprite follows, by number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    None,
    Shadow(u8),
    /// The flag is false if the game has hidden this sprite itself.
    Attached(u8, Layer, bool),
}

impl Link {
    pub fn nudge(self) -> i32 {
        if let Self::Attached(_, layer, _) = self {
            layer as i32
        } else {
            0
        }
    }

    pub fn set_shown(&mut self, visible: bool) {
        if let Self::Attached(_, _, shown) = self {
            *shown = visible;
        }
    }
}

impl Actor<'_> {
    /// Gives it a shadow on the floor below, or takes that away. A corpse casts none.
    pub fn set_shadow(&mut self, sheet: Option<&Sheet<'static>>) -> Result<&mut Self, Error> {
        let owner = self.as_owner()?;
        if let Some(sheet) = sheet {
            sheet.open()?;
        }
        self.stage.for_each_attached(owner, |stage, other| {
            if stage.actors[usize::from(other)].link == Link::Shadow(owner) {
                stage.remove(other);
            }
        });
        if let Some(sheet) = sheet {
            let shadow = self
                .link(sheet, Link::Shadow(owner), Bucket::Shadow)?
                .number();
            self.stage.frame.sprites[shadow].rank = 0;
            self.stage.drop_shadow(shadow, self.number);
        }
        Ok(self)
    }

    /// Spawns an actor that shares this one's place and facing, drawn `offset` pixels right and
    /// down from it. It is sorted next to this one, cut like it, and despawned with it.
    pub fn attach(
        &mut self,
        sheet: &Sheet<'static>,
        offset: [i8; 2],
        layer: Layer,
    ) -> Result<ActorId, Error> {
        if offset.iter().any(|pixels| pixels.unsigned_abs() > 63) {
            return Err(Error::Invalid(
                "an attached sprite is at most 63 px from its owner",
            ));
        }
        let id = self.link(
            sheet,
            Link::Attached(self.as_owner()?, layer, true),
            self.bucket(),
        )?;
        let (number, facing) = (id.number(), self.facing());
        let actor = &mut self.stage.actors[number];
        (actor.playing.offset, actor.facing) = (offset, facing);
        let animation = actor.playing.animation;
        self.stage.start_animation(number, animation);
        Ok(id)
    }

    fn as_owner(&self) -> Result<u8, Error> {
        match self.stage.actors[self.number].link {
            Link::None => Ok(self.number as u8),
            _ => Err(Error::Invalid(
                "an attached sprite cannot have others attached to it",
            )),
        }
    }

    fn link(
        &mut self,
        sheet: &Sheet<'static>,
        link: Link,
        bucket: Bucket,
    ) -> Result<ActorId, Error> {
        let id = self.stage.spawn_at(sheet, self.position())?;
        let number = id.number();
        self.stage.actors[number].link = link;
        self.stage.frame.looks[number].radius = self.stage.frame.looks[self.number].radius;
        self.stage.put_in_bucket(number, bucket);
        self.stage.attached.insert(number as u8);
        Ok(id)
    }
}

impl Stage {
    pub(super) fn for_each_attached(&mut self, owner: u8, mut visit: impl FnMut(&mut Self, u8)) {
        let attached = self.attached;
        attached.for_each(|number| {
            if matches!(self.actors[usize::from(number)].link, Link::Shadow(found) | Link::Attached(found, ..) if found == owner) {
                visit(self, number);
            }
        });
    }

    /// Brings shadows and attached sprites to their owners. It comes last before drawing, so they
    /// never trail, whatever moved the owner.
    #[inline(never)]
    pub(super) fn place_attached(&mut self) {
        let attached = self.attached;
        attached.for_each(|number| {
            let number = usize::from(number);
            let (owner, hidden) = match self.actors[number].link {
                Link::None => return,
                Link::Shadow(owner) => {
                    let owner = usize::from(owner);
                    let (from, at) = (
                        self.frame.sprites[owner].position,
                        self.frame.sprites[number].position,
                    );
                    if from != at {
                        self.drop_shadow(number, owner);
                    }
                    (
                        owner,
                        self.frame.sprites[owner].flags & flag::LYING != 0
                            || self.frame.sprites[number].position.z < 0,
                    )
                }
                Link::Attached(owner, _, shown) => {
                    let owner = usize::from(owner);
                    self.frame.sprites[number].position = self.frame.sprites[owner].position;
                    self.face(number, self.actors[owner].facing);
                    (owner, !shown)
                }
            };
            let invisible = self.frame.sprites[owner].flags & flag::INVISIBLE
                | if hidden { flag::INVISIBLE } else { 0 };
            let flags = &mut self.frame.sprites[number].flags;
            *flags = *flags & !flag::INVISIBLE | invisible;
        });
    }

    /// Puts a shadow on the floor under its owner, or at a height of −1 if there is none.
    fn drop_shadow(&mut self, shadow: usize, owner: usize) {
        let mut position = self.frame.sprites[owner].position;
        position.z = self.floor_under(owner).unwrap_or(crate::space::whole(-1));
        self.frame.sprites[shadow].position = position;
    }
}
