//! The hook for the parts of a stage that a game must ask for: boxes, routes and bodies.
//!
//! The terrain's physics moves every actor. Just before it, each [`Extension`] may prepare those
//! that it has to do with, for instance by giving them a platform; just after it, it takes back
//! whatever part of a move it cannot allow. A game that enables none links none of their code.

use super::actors::{Actors, Goal};
use crate::frame::Change;
use crate::kernel::Held;
use crate::space::Projection;
use crate::terrain::Terrain;
use crate::{Error, Map};
use core::any::Any;
use core::panic::RefUnwindSafe;

/// The kinds of extension, in the order in which they are called. Bodies come last, because nothing
/// may move an actor after they have kept it out of the others.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Boxes,
    Routes,
    Bodies,
}

/// Something that stops, holds up, carries or leads actors. The bounds are those that `Stage`
/// promises.
#[expect(unused_variables, reason = "the defaults do nothing")]
pub(super) trait Extension: Any + Send + Sync + RefUnwindSafe {
    fn before_move(&mut self, actors: &mut Actors, terrain: &Terrain<'static>);

    fn after_move(&mut self, actors: &mut Actors, terrain: &Terrain<'static>, map: &Map<'static>) {}

    /// A frame is about to be drawn, and nothing else will move before it. `is_a_step` says that a turn has
    /// just come to this view.
    fn before_frame(
        &mut self,
        actors: &mut Actors,
        terrain: &Terrain<'static>,
        view: Projection,
        is_a_step: bool,
    ) {
    }

    /// The frame is ready, with `cycles` to spare. Returns whether it could use more.
    #[cfg(gba)]
    fn use_spare_time(
        &mut self,
        actors: &mut Actors,
        terrain: &Terrain<'static>,
        cycles: u32,
    ) -> bool {
        false
    }

    /// Takes in the traits and the walker that the actor in slot `number` now has.
    fn admit(&mut self, actors: &mut Actors, number: usize) -> Result<(), Error> {
        Ok(())
    }

    /// Sends the actor in slot `number` to a goal.
    fn send(&mut self, actors: &mut Actors, number: usize, goal: Goal) -> Result<(), Error> {
        Ok(())
    }

    /// The actor in slot `number` is about to be removed.
    fn forget(&mut self, actors: &mut Actors, terrain: &Terrain<'static>, number: usize);

    /// The stage has changed to another map.
    fn forget_map(&mut self) {}

    /// The slot of the actor that the one in slot `number` stands on.
    fn support_of(&self, actors: &Actors, number: usize) -> Option<usize> {
        None
    }

    /// Whether only the game moves the actor in slot `number`.
    fn is_fixed(&self, number: usize) -> bool {
        false
    }
}

/// The extensions that a game has enabled.
#[derive(Default)]
pub(super) struct Extensions {
    any: bool,
    all: [Option<Held<'static, dyn Extension>>; 3],
}

impl Extensions {
    /// Fails if the stage has one of that kind already.
    pub fn add(
        &mut self,
        kind: Kind,
        extension: Held<'static, dyn Extension>,
    ) -> Result<(), Error> {
        let slot = &mut self.all[kind as usize];
        if slot.is_some() {
            return Err(Error::Invalid(
                [
                    "boxes are enabled already",
                    "routes are enabled already",
                    "bodies are enabled already",
                ][kind as usize],
            ));
        }
        (*slot, self.any) = (Some(extension), true);
        Ok(())
    }

    pub fn boxes<T: Extension>(&self) -> Option<&T> {
        (self.all[Kind::Boxes as usize].as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn boxes_mut<T: Extension>(&mut self) -> Option<&mut T> {
        (self.all[Kind::Boxes as usize].as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    fn iter(&self) -> impl Iterator<Item = &dyn Extension> {
        self.all.iter().filter_map(Option::as_deref)
    }

    #[inline(always)]
    fn each(&mut self, mut call: impl FnMut(&mut dyn Extension)) {
        for extension in self.all.iter_mut().flatten() {
            call(&mut **extension);
        }
    }

    /// Moves every actor for one tick.
    #[inline(always)]
    pub fn move_actors(
        &mut self,
        actors: &mut Actors,
        terrain: &Terrain<'static>,
        map: &Map<'static>,
    ) {
        if !self.any {
            return actors.tick_movement(terrain);
        }
        self.each(|it| it.before_move(actors, terrain));
        actors.tick_movement(terrain);
        self.each(|it| it.after_move(actors, terrain, map));
    }

    #[inline(always)]
    pub fn before_frame(
        &mut self,
        actors: &mut Actors,
        terrain: &Terrain<'static>,
        view: &Projection,
        change: Change,
    ) {
        if self.any {
            self.each(|it| it.before_frame(actors, terrain, *view, change == Change::Turned));
        }
    }

    /// Gives the searches time, for as long as they can use what `cycles_left` says there is.
    #[cfg(gba)]
    #[inline(always)]
    pub fn use_spare_time(
        &mut self,
        actors: &mut Actors,
        terrain: &Terrain<'static>,
        cycles_left: impl Fn() -> u32,
    ) {
        if let Some(routes) = &mut self.all[Kind::Routes as usize] {
            while routes.use_spare_time(actors, terrain, cycles_left()) {}
        }
    }

    pub fn admit(&mut self, actors: &mut Actors, number: usize) -> Result<(), Error> {
        let bodies = self.all[Kind::Bodies as usize].as_deref_mut();
        bodies
            .ok_or(Error::Invalid("give stage! room for bodies"))?
            .admit(actors, number)
    }

    pub fn send(&mut self, actors: &mut Actors, number: usize, goal: Goal) -> Result<(), Error> {
        let routes = self.all[Kind::Routes as usize].as_deref_mut();
        routes
            .ok_or(Error::Invalid("give stage! room for routes"))?
            .send(actors, number, goal)
    }

    /// Removes an actor, with what is attached to it.
    pub fn remove(&mut self, actors: &mut Actors, terrain: &Terrain<'static>, number: u8) {
        actors.remove(number, &mut |actors, number| {
            self.each(|it| it.forget(actors, terrain, number.into()))
        });
    }

    pub fn forget_map(&mut self) {
        self.each(|it| it.forget_map());
    }

    pub fn support_of(&self, actors: &Actors, number: usize) -> Option<usize> {
        self.iter().find_map(|it| it.support_of(actors, number))
    }

    pub fn is_fixed(&self, number: usize) -> bool {
        self.iter().any(|it| it.is_fixed(number))
    }
}
