//! The hook for whatever is solid besides the terrain.
//!
//! The terrain's physics moves every actor. Just before it, each [`Solid`] may prepare those that
//! it is near, for instance by giving them a platform; just after it, it takes back whatever part
//! of a move went into it. A game that enables none links none of their code.

use super::actors::Actors;
use crate::kernel::Held;
use crate::space::Projection;
use crate::terrain::Terrain;
use core::any::Any;
use core::panic::RefUnwindSafe;

/// The kinds of solid that a stage can have at once.
const KINDS: usize = 2;

/// Something that stops, holds up or carries actors. The bounds are those that `Stage` promises.
pub(super) trait Solid: Any + Send + Sync + RefUnwindSafe {
    fn before_move(&mut self, actors: &mut Actors, terrain: &Terrain<'static>);

    fn after_move(&mut self, actors: &mut Actors, terrain: &Terrain<'static>);

    /// A frame is about to be drawn, and nothing else will move before it.
    fn before_frame(&mut self, actors: &mut Actors, terrain: &Terrain<'static>, view: Projection);

    /// The actor in slot `number` is about to be removed.
    fn forget(&mut self, actors: &mut Actors, terrain: &Terrain<'static>, number: usize);

    /// The slot of the actor that the one in slot `number` stands on.
    fn support_of(&self, actors: &Actors, number: usize) -> Option<usize>;
}

/// The solids that a game has enabled, in that order.
#[derive(Default)]
pub(super) struct Solids(heapless::Vec<Held<'static, dyn Solid>, KINDS>);

impl Solids {
    /// A stage has at most one of each kind.
    pub fn add(&mut self, solid: Held<'static, dyn Solid>) {
        let _ = self.0.push(solid);
    }

    pub fn get<T: Solid>(&self) -> Option<&T> {
        self.0
            .iter()
            .find_map(|solid| (&**solid as &dyn Any).downcast_ref())
    }

    pub fn get_mut<T: Solid>(&mut self) -> Option<&mut T> {
        self.0
            .iter_mut()
            .find_map(|solid| (&mut **solid as &mut dyn Any).downcast_mut())
    }

    /// Moves every actor for one tick.
    #[inline(always)]
    pub fn move_actors(&mut self, actors: &mut Actors, terrain: &Terrain<'static>) {
        if self.0.is_empty() {
            return actors.tick_movement(terrain);
        }
        self.0
            .iter_mut()
            .for_each(|it| it.before_move(actors, terrain));
        actors.tick_movement(terrain);
        self.0
            .iter_mut()
            .for_each(|it| it.after_move(actors, terrain));
    }

    #[inline(always)]
    pub fn before_frame(
        &mut self,
        actors: &mut Actors,
        terrain: &Terrain<'static>,
        view: &Projection,
    ) {
        self.0
            .iter_mut()
            .for_each(|it| it.before_frame(actors, terrain, *view));
    }

    /// Removes an actor, with what is attached to it.
    pub fn remove(&mut self, actors: &mut Actors, terrain: &Terrain<'static>, number: u8) {
        actors.remove(number, &mut |actors, number| {
            self.0
                .iter_mut()
                .for_each(|it| it.forget(actors, terrain, number.into()));
        });
    }

    pub fn support_of(&self, actors: &Actors, number: usize) -> Option<usize> {
        self.0.iter().find_map(|it| it.support_of(actors, number))
    }
}
