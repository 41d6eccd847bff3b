//! A stage's actors. Each has a slot, which is also that of its sprite.

mod animation;
#[cfg(gba)]
mod asm;
mod attachment;

mod events;
mod movement;
mod shape;
mod slots;
mod state;
mod table;

pub use events::Event;
pub(super) use events::Events;
pub use slots::ActorId;
pub(super) use slots::SlotSet;
pub use state::Layer;
pub(super) use state::{ActorState, Command, Goal, Link, Mode, Motion, Role, traits};
pub(super) use table::Actors;
