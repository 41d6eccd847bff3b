//! The stage: a map, a camera and actors, advanced one tick at a time.
//!
//! ```text
//! Stage ─┬─ Actors ──── SpriteTable     who is there, and what each does
//!        ├─ Extensions                  boxes, routes and bodies, through one hook in movement
//!        ├─ Camera, Turning             where it looks, and from which view
//!        ├─ Scenery                     the map, its terrain and switches, and fades
//!        └─ Compositor                  from all of those to a frame
//! ```

mod actor;
mod actors;
mod angle;
mod bodies;
mod boxes;
mod camera;
mod colour;
mod extensions;
mod front;
mod macros;
mod memory;
mod pick;
mod queries;
mod rooms;
mod routes;
mod scenery;
mod turning;

pub use actor::Actor;
pub use actors::{ActorId, Event, Layer};
pub use bodies::BodyMemory;
pub use boxes::{BoxMemory, Push};
pub use camera::CameraBounds;
pub use front::Stage;
pub use memory::{FastMemory, HighlightMemory, SlowMemory};
pub use pick::Pick;
pub use queries::ActorRef;
pub use rooms::Room;
pub use routes::RouteMemory;
