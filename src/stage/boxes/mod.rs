//! Boxes on a stage: actors with volume, ordered by the box sorter and solid to walkers.
//!
//! The game lends the memory, and the stage calls in here only through a pointer that comes with
//! it. So a game without boxes links none of this.

mod marks;
mod members;
mod order;
mod physics;
mod push;

pub use push::Push;

use super::{Actor, ActorId, Stage};
use crate::boxes::{BoxId, CAPACITY, Set, Sorter, Work};
use crate::frame::sprite::flag;
use crate::motion::Walker;
use crate::space::WorldPos;
use crate::{Error, Sheet};
use marks::Marks;
use members::{Member, Record};

/// The tables of a stage's boxes. Make them with [`box_memory!`](crate::box_memory!).
#[doc(hidden)]
#[repr(C)] // The small fields come first, where short offsets reach them.
pub struct BoxMemory {
    /// Something has changed since the order was last worked out.
    changed: bool,
    work: Work,
    boxes: Set,
    /// The members that are ordinary actors.
    actors: Set,
    /// The boxes that have been pushed and are still going.
    sliding: Set,
    marks: Marks,
    sorter: Sorter,
    members: [Member; CAPACITY],
    /// For each of the stage's sprites.
    records: [Record; 256],
}

impl BoxMemory {
    #[expect(
        clippy::new_without_default,
        reason = "only the macro makes one, in a constant"
    )]
    pub const fn new() -> Self {
        Self {
            changed: false,
            work: Work::NONE,
            boxes: Set::EMPTY,
            actors: Set::EMPTY,
            sliding: Set::EMPTY,
            marks: Marks::NONE,
            sorter: Sorter::new(),
            members: [Member::EMPTY; _],
            records: [Record::UNSEEN; _],
        }
    }
}

/// The memory for [`Stage::enable_boxes`](crate::Stage::enable_boxes): 21 KB of EWRAM.
///
/// As with [`stage!`](crate::stage!), each use gives it once on the console, and leaks it on the host.
#[macro_export]
macro_rules! box_memory {
    () => {
        $crate::memory_once!(DIMETRIC_BOX_MEMORY: $crate::internal::BoxMemory)
    };
}

/// What the rest of the stage asks of its boxes.
#[derive(Clone, Copy)]
pub(super) enum Call {
    /// Instead of [`Stage::tick_movement`].
    Move,
    /// Just before a frame is composed.
    Order,
    /// This sprite is being removed.
    Forget(u8),
}

/// The lent memory, and the way to the code.
pub(super) struct Lent {
    memory: &'static mut BoxMemory,
    answer: fn(&mut Scene, Call),
}

/// A stage with its boxes' tables at hand.
struct Scene<'a> {
    stage: &'a mut Stage,
    memory: &'a mut BoxMemory,
}

impl Stage {
    /// Makes room for 128 boxes, less the actors that are near one.
    ///
    /// ```no_run
    /// # use dimetric::{Error, Push, Sheet, Stage, space::Cell};
    /// # fn example(stage: &mut Stage, crate_sheet: &Sheet<'static>) -> Result<(), Error> {
    /// stage.enable_boxes(dimetric::box_memory!())?;
    /// stage.spawn_box(crate_sheet, Cell::new(3, 4).centre(6), Push::ByCell)?;
    /// # Ok(()) }
    /// ```
    pub fn enable_boxes(&mut self, memory: Option<&'static mut BoxMemory>) -> Result<(), Error> {
        if self.lent.is_some() {
            return Err(Error::Invalid("boxes are enabled already"));
        }
        let memory = memory.ok_or(Error::Invalid(
            "each use of box_memory! gives its memory once",
        ))?;
        let answer = |scene: &mut Scene, call| match call {
            Call::Move => scene.tick(),
            Call::Order => scene.order(),
            Call::Forget(number) => scene.forget(number.into()),
        };
        self.lent = Some(Lent { memory, answer });
        self.frame.trace_box = Some(order::trace);
        Ok(())
    }

    /// Adds a box from a box sheet, with the middle of its underside at `position`. It is an actor
    /// like any other: `set_position` moves it, with whatever stands on it.
    pub fn spawn_box(
        &mut self,
        sheet: &Sheet<'static>,
        position: impl Into<WorldPos>,
        push: Push,
    ) -> Result<ActorId, Error> {
        let size = sheet.open()?.0.box_size;
        if !size
            .iter()
            .all(|side| (1..=crate::sheet::format::MAX_BOX_SIDE).contains(side))
        {
            return Err(Error::Invalid("this sheet has no `box`"));
        }
        let position = position.into();
        let spawned = self.with_boxes(|scene| scene.spawn(sheet, size, position, push));
        spawned.unwrap_or(Err(Error::Invalid("call enable_boxes before spawn_box")))
    }

    /// What the box sorter did for the last frame.
    pub fn box_work(&self) -> Work {
        self.lent
            .as_ref()
            .map_or(Work::NONE, |lent| lent.memory.work)
    }

    /// Returns false if boxes are not enabled.
    #[inline(always)]
    pub(super) fn call_boxes(&mut self, call: Call) -> bool {
        match &self.lent {
            Some(lent) => {
                self.call_through(lent.answer, call);
                true
            }
            None => false,
        }
    }

    #[inline(never)]
    fn call_through(&mut self, answer: fn(&mut Scene, Call), call: Call) {
        self.with_boxes(|scene| answer(scene, call));
    }

    fn with_boxes<T>(&mut self, work: impl FnOnce(&mut Scene) -> T) -> Option<T> {
        let lent = self.lent.take()?;
        let result = work(&mut Scene {
            stage: self,
            memory: lent.memory,
        });
        self.lent = Some(lent);
        Some(result)
    }
}

impl Scene<'_> {
    fn spawn(
        &mut self,
        sheet: &Sheet<'static>,
        size: [u8; 3],
        position: WorldPos,
        push: Push,
    ) -> Result<ActorId, Error> {
        if self.memory.boxes.first_absent().is_none() {
            return Err(Error::Full {
                what: "boxes",
                capacity: CAPACITY,
            });
        }
        let id = self.stage.spawn_at(sheet, position)?;
        let number = id.number();
        self.stage.boxes.insert(number as u8);
        self.stage.frame.sprites[number].flags |= flag::BOX;
        let radius = size[0].max(size[1]) / 2;
        let walker = Walker {
            radius,
            climb: 0,
            drop: u8::MAX,
            height: size[2],
            swims: true,
        };
        Actor {
            stage: self.stage,
            number,
        }
        .set_walker(walker);

        // Boxes come before actors.
        if self.memory.sorter.is_full()
            && let Some(actor) = self.memory.actors.pop()
        {
            self.leave(actor);
            self.memory.marks.grew = true;
        }
        let BoxId(slot) = self.join(number, Some((size, push)))?;
        self.wake(slot.into());
        Ok(id)
    }
}

impl Actor<'_> {
    /// The box that it has walked or fallen onto, and rides with.
    pub fn standing_on(&self) -> Option<ActorId> {
        let memory = &self.stage.lent.as_ref()?.memory;
        let member = memory.member(memory.records[self.number].slot()?);
        let under = memory.member(member.support?.into());
        let number = usize::from(under.number);
        let top =
            self.stage.frame.sprites[number].position.z + crate::space::whole(under.size[2].into());
        (top == self.position().z).then(|| self.stage.id_of(number))
    }
}
