//! Bodies: actors that are solid to each other, that notice a touch, or that watch regions.
//!
//! ```text
//!   before_move   whoever met someone lately is steered round them, or gives way     avoid.rs, stride.rs
//!   (the terrain and the boxes move everyone)
//!   after_move    each move is accepted in turn, unless it ends in another body      contact.rs
//!                 and those who watch regions are told of them                       regions.rs
//! ```
//!
//! A move that would overlap is taken back whole, so no two bodies ever come to overlap, and each can
//! always leave the way that it came. Nearly all moves meet nobody, and `grid/` accepts those.

mod avoid;
mod contact;
mod grid;
mod regions;
mod stride;

use super::actors::{Actors, traits};
use super::extensions::Extension;
use crate::terrain::Terrain;
use crate::{Error, Map};
use grid::{Grid, Member};

/// Room for up to 255 `BODIES`: 400 bytes, and 52 each. See
/// [`Stage::enable_bodies`](crate::Stage::enable_bodies).
pub struct BodyMemory<const BODIES: usize>(Grid<[Member; BODIES]>);

impl<const BODIES: usize> BodyMemory<BODIES> {
    /// With no body in it.
    pub const fn new() -> Self {
        const { assert!(BODIES <= 255, "a stage holds at most 255 bodies") };
        Self(Grid::new([Member::NOBODY; _]))
    }

    fn with<'a>(&'a mut self, actors: &'a mut Actors, terrain: &'a Terrain<'static>) -> Bodies<'a> {
        Bodies {
            grid: &mut self.0,
            actors,
            terrain,
        }
    }
}

impl<const BODIES: usize> Default for BodyMemory<BODIES> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const BODIES: usize> Extension for BodyMemory<BODIES> {
    fn before_move(&mut self, actors: &mut Actors, terrain: &Terrain<'static>) {
        self.with(actors, terrain).before_move();
    }

    fn after_move(&mut self, actors: &mut Actors, terrain: &Terrain<'static>, map: &Map<'static>) {
        let mut bodies = self.with(actors, terrain);
        bodies.after_move();
        if bodies.grid.has_watchers {
            bodies.watch_regions(map);
        }
    }

    fn admit(&mut self, actors: &mut Actors, number: usize) -> Result<(), Error> {
        let grid: &mut Grid = &mut self.0;
        match actors.states[number].is(traits::BODY) {
            true => grid.admit(actors, number),
            false => {
                grid.remove(actors, number);
                Ok(())
            }
        }
    }

    fn forget(&mut self, actors: &mut Actors, _: &Terrain<'static>, number: usize) {
        Grid::remove(&mut self.0, actors, number);
    }

    fn forget_map(&mut self) {
        self.0
            .members
            .iter_mut()
            .for_each(|member| member.watched = None);
    }

    fn support_of(&self, _: &Actors, number: usize) -> Option<usize> {
        let grid: &Grid = &self.0;
        let under = grid.members[grid.slot_of(number)?].carrier.slot()?;
        Some(grid.members[under].number.into())
    }
}

/// The bodies' tables, with the rest of what their work needs.
struct Bodies<'a> {
    grid: &'a mut Grid,
    actors: &'a mut Actors,
    terrain: &'a Terrain<'static>,
}

impl Bodies<'_> {
    fn number(&self, slot: usize) -> usize {
        self.grid.members[slot].number.into()
    }

    /// Whether a member stops others just now.
    #[inline(always)]
    fn is_solid(&self, slot: usize) -> bool {
        self.actors.is_solid(self.number(slot))
    }

    fn before_move(&mut self) {
        let mut slot = 0;
        loop {
            slot =
                self.grid
                    .next_to_prepare(self.actors.sprites.all(), &mut self.actors.states, slot);
            let Some(member) = self.grid.members[..self.grid.end.into()].get(slot) else {
                return;
            };
            if member.is_new || member.at != self.actors.sprites[member.number.into()].position {
                self.was_put(slot);
            }
            if self.grid.members[slot].is_busy {
                self.prepare(slot);
            }
            slot += 1;
        }
    }

    fn after_move(&mut self) {
        let mut slot = 0;
        loop {
            slot = self.grid.accept_free_moves(self.actors.sprites.all(), slot);
            if slot >= usize::from(self.grid.end) {
                return self.forget_parted();
            }
            self.judge_move(slot);
            slot += 1;
        }
    }
}
