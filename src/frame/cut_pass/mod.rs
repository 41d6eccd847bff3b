//! The second pass: tiles and a palette for each sprite that has changed.
//!
//! A sprite with no mask in front shares its picture with others. Otherwise it gets a cut copy.
//!
//! ```text
//! changed ─▶ find_masks ─▶ those that need more ─▶ queue ─▶ update, by the deadline ─▶ the rest wait
//! ```

#[cfg(gba)]
mod asm;
mod large;
mod masks;
mod memory;
mod queue;
mod update;
mod waiting;

use super::allocator::SpriteAllocator;
use super::budget::{Limits, Stats};
use super::lists::Changed;
use super::pace::Pace;
use super::tile_pool::{LateUploads, SharedPictures, TileSet};
use crate::map::{MapState, View};
use crate::occlusion::{Coverage, Stencil};
use crate::sprites::sprite::{Appearance, Sprite};
use crate::terrain::Terrain;

#[cfg(gba)]
pub(crate) use asm::find_masks;
pub(crate) use masks::Changes;
#[cfg(not(gba))]
pub(crate) use masks::find_masks;

/// Stage 2 of the cut for a box. Only enabling boxes supplies it.
pub(crate) type TraceBox = fn(&mut Stencil, &View, &MapState, &Sprite, &Appearance) -> Coverage;

/// One frame's work on the sprites that [`find_masks`] has left.
pub(crate) struct CutPass<'a> {
    pub sprites: &'a mut [Sprite],
    pub appearances: &'a mut [Appearance],
    /// The sprites in sight.
    pub keys: &'a [u32],
    pub changed: &'a mut Changed,
    pub allocator: &'a mut SpriteAllocator,
    pub shared: &'a mut SharedPictures,
    pub late: &'a mut LateUploads,
    /// All 32 KB of sprite memory.
    pub memory: &'a mut [u32],
    /// The last frame's OAM entries.
    pub shown: &'a [[u32; 2]],
    pub limits: &'a Limits,
    pub view: &'a View<'static>,
    pub state: &'a MapState,
    pub terrain: &'a Terrain<'static>,
    pub trace_box: Option<TraceBox>,
    pub stats: &'a mut Stats,
    pub pace: &'a mut Pace,
    /// The slot of the actor that the camera follows.
    pub followed: Option<usize>,
    pub has_silhouettes: bool,
}

/// What one pass changes as it goes, beside the sprites.
struct Work<'a, 'pass> {
    pass: &'a mut CutPass<'pass>,
    queue: queue::Queue,
    waiting: waiting::Waiting,
    /// Once memory has run short: the tiles that this frame's sprites use.
    kept: Option<TileSet>,
}
