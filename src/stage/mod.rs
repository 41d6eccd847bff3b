//! The stage: a map, a camera and actors, advanced one tick at a time.
//!
//! ```text
//! Stage ─┬─ Actors ──── SpriteTable     who is there, and what each does
//!        ├─ Solids                      boxes, through one hook in movement
//!        ├─ Camera, Turning             where it looks, and from which view
//!        ├─ Scenery                     the map, its terrain and switches, and fades
//!        └─ Compositor                  from all of those to a frame
//! ```

mod actor;
mod actors;
mod angle;
mod boxes;
mod camera;
mod front;
mod macros;
mod memory;
mod pick;
mod scenery;
mod solids;
mod turning;

pub use actor::Actor;
pub use actors::{ActorId, Event, Layer};
pub use boxes::{BoxMemory, Push};
pub use front::Stage;
pub use memory::{FastMemory, HighlightMemory, SlowMemory};
pub use pick::Pick;
