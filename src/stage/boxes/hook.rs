//! What the rest of a stage asks of its boxes.

use super::memory::{BoxMemory, Boxes, Push};
use crate::boxes::{BoxId, CAPACITY, Work};
use crate::kernel::Held;
use crate::motion::Walker;
use crate::sheet::format::MAX_BOX_SIDE;
use crate::space::{Projection, WorldPos, whole};
use crate::stage::actors::{ActorId, Actors};
use crate::stage::extensions::{Extension, Extensions};
use crate::terrain::Terrain;
use crate::{Error, Map, Sheet};

impl Extension for BoxMemory {
    fn before_move(&mut self, actors: &mut Actors, terrain: &Terrain<'static>) {
        self.with(actors, terrain).before_move();
    }

    fn after_move(&mut self, actors: &mut Actors, terrain: &Terrain<'static>, _: &Map<'static>) {
        self.with(actors, terrain).after_move();
    }

    fn before_frame(
        &mut self,
        actors: &mut Actors,
        terrain: &Terrain<'static>,
        view: Projection,
        is_a_step: bool,
    ) {
        self.with(actors, terrain).order(view, is_a_step);
    }

    fn forget(&mut self, actors: &mut Actors, terrain: &Terrain<'static>, number: usize) {
        self.with(actors, terrain).forget(number);
    }

    fn is_fixed(&self, number: usize) -> bool {
        let member = self.records[number].slot().map(|slot| self.member(slot));
        member.is_some_and(|member| member.is_box && member.push == Push::Never)
    }

    fn support_of(&self, actors: &Actors, number: usize) -> Option<usize> {
        let member = self.member(self.records[number].slot()?);
        let under = self.member(member.support?.into());
        let top = actors.sprites[under.number.into()].position.z + whole(under.size[2].into());
        (top == actors.sprites[number].position.z).then_some(under.number.into())
    }
}

impl BoxMemory {
    fn with<'a>(&'a mut self, actors: &'a mut Actors, terrain: &'a Terrain<'static>) -> Boxes<'a> {
        Boxes {
            memory: self,
            actors,
            terrain,
        }
    }

    pub(in crate::stage) fn work(&self) -> Work {
        self.work
    }

    /// For `box_memory!` on the host. The stage that is given it frees it.
    #[cfg(heap)]
    pub(crate) fn on_heap() -> &'static mut Self {
        let memory = alloc::boxed::Box::leak(alloc::boxed::Box::new(Self::new()));
        memory.heap_address = (&raw const *memory).addr();
        memory
    }

    pub(in crate::stage) fn hold_as_extension(&'static mut self) -> Held<'static, dyn Extension> {
        #[cfg(heap)]
        if self.heap_address == (&raw const *self).addr() {
            // SAFETY: only `on_heap` notes an address, which is that of a box that it has leaked.
            // This is the one reference to that box, and is given up here.
            #[expect(unsafe_code)]
            return Held::Owned(unsafe { alloc::boxed::Box::<Self>::from_raw(self) });
        }
        Held::Borrowed(self)
    }
}

pub(in crate::stage) fn spawn(
    extensions: &mut Extensions,
    actors: &mut Actors,
    terrain: &Terrain<'static>,
    (sheet, position, push): (&Sheet<'static>, WorldPos, Push),
) -> Result<ActorId, Error> {
    let size = sheet.open()?.0.box_size;
    if !size.iter().all(|side| (1..=MAX_BOX_SIDE).contains(side)) {
        return Err(Error::Invalid("this sheet has no `box`"));
    }
    let memory = extensions.boxes_mut::<BoxMemory>();
    let memory = memory.ok_or(Error::Invalid("call enable_boxes before spawn_box"))?;
    memory
        .with(actors, terrain)
        .spawn(sheet, size, position, push)
}

impl Boxes<'_> {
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
        let id = self.actors.spawn(sheet, position)?;
        let number = id.number();
        self.actors.boxes.insert(number as u8);
        self.actors.sprites.make_box(number);
        let radius = size[0].max(size[1]) / 2;
        let walker = Walker {
            radius,
            climb: 0,
            drop: u8::MAX,
            height: size[2],
            swims: true,
            leaps: false,
        };
        self.actors.set_walker(number, walker);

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
