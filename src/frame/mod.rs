//! From sprites and a view to what the hardware needs: OAM entries, sprite pixels, tiles and
//! colours. The console and the host renderer take the same data from here.
//!
//! ```text
//! place (project, cull, bucket, sort) → cut (masks, tiles, palettes) → arbitrate → fit OAM
//! ```
//!
//! [`Compositor::compose`] does all that while the last frame is still on screen, and
//! [`Compositor::finish`] the little that must wait for vblank.

mod allocator;
mod arbitrate;
#[cfg(gba)]
mod asm;
mod background;
mod budget;
mod colours;
mod compositor;
mod cut_pass;
mod filter;
mod large_objects;
mod lists;
mod looks;
mod objects;
mod pace;
mod place;
mod tile_pool;
mod tile_runs;

pub(crate) use background::Layout;
pub(crate) use budget::Limits;
#[cfg(gba)]
pub(crate) use budget::SPRITE_BLOCK;
pub use budget::{Reserve, Stats};
#[cfg(gba)]
pub(crate) use colours::Colours;
pub(crate) use compositor::{ColdTables, Compositor, Display, HotTables, Setting};
pub(crate) use filter::{BRIGHT, Filter, Wash};
#[cfg(not(gba))]
pub(crate) use looks::BLENDED;
pub(crate) use pace::{Change, is_before};
#[cfg(gba)]
pub(crate) use pace::{LAST_LINE, Longest, MARGIN, lines_since};
#[cfg(not(gba))]
pub(crate) use place::place_one;
