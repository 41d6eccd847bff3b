//! Everything round a dimetric map: windows and dialogue, doors between maps, cutscenes, sound and saves.
//!
//! A game is straight-line code over a [`Console`]: a menu, a conversation or a whole cutscene is a
//! function that shows frames until it is done. The same code runs in tests, where a closure holds the
//! buttons. A game with a loop of its own can take the parts alone: [`ui`], [`Pad`], [`Saves`] and, on the
//! console, `Audio`.
//!
//! The crate `dimetric-kit-bake` makes the fonts, pictures and sounds in a game's `build.rs`, and
//! [`include_kit!`] declares them. `docs/kit.md` in dimetric's repository is the manual.
#![no_std]

extern crate alloc;

mod assets;
mod console;
mod cutscene;
mod dialogue;
#[cfg(target_os = "none")]
mod gba;
#[cfg(not(target_os = "none"))]
pub mod host;
mod pad;
mod progress;
mod saves;
mod tween;
pub mod ui;
mod world;

pub use assets::{Backdrop, Sound};
pub use console::{Clicks, Console, Prompt, Result, Stop};
pub use dialogue::Speaker;
#[cfg(target_os = "none")]
pub use gba::{Audio, Machine};
#[cfg(not(target_os = "none"))]
pub use host::Machine;
pub use pad::{Buttons, Pad};
pub use progress::{Key, Progress};
pub use saves::{Found, Saves};
pub use tween::{Ease, Tween};
pub use world::Door;
