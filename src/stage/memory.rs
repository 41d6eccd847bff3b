//! Where a stage keeps its tables, sized at compile time and off the stack.

use super::actors::{ActorState, Actors, Events};
use crate::frame::{ColdTables, Compositor, HotTables};
use crate::highlight::{Entry, Highlights};
use crate::kernel::Held;
use crate::sprites::SpriteTable;
use crate::sprites::looks::Flashes;
use crate::sprites::sprite::{Appearance, Sprite};
#[cfg(heap)]
use alloc::boxed::Box;

/// A slot is a byte.
const MAX_SPRITES: usize = 256;

/// The tables that every frame reads, for up to 256 `SPRITES`: 1.8 KB, and 38 bytes a sprite.
/// On the console they belong in IWRAM. See [`Stage::new`](crate::Stage::new).
pub struct FastMemory<const SPRITES: usize> {
    sprites: [Sprite; SPRITES],
    keys: [u32; SPRITES],
    generations: [u16; SPRITES],
    due: [u32; MAX_SPRITES / 4],
    tables: HotTables,
}

impl<const SPRITES: usize> FastMemory<SPRITES> {
    /// Empty tables.
    pub const fn new() -> Self {
        const { assert!(SPRITES <= MAX_SPRITES, "a stage holds at most 256 sprites") };
        Self {
            sprites: [Sprite::EMPTY; _],
            keys: [0; _],
            generations: [0; _],
            due: [0; _],
            tables: HotTables::new(),
        }
    }
}

impl<const SPRITES: usize> Default for FastMemory<SPRITES> {
    fn default() -> Self {
        Self::new()
    }
}

/// The rest of a stage's tables. `TERRAIN_WORDS` is what [`Terrain::words`] gives for the largest map
/// that it must hold. See [`Stage::new`](crate::Stage::new).
///
/// [`Terrain::words`]: crate::terrain::Terrain::words
pub struct SlowMemory<const SPRITES: usize, const TERRAIN_WORDS: usize> {
    actors: [ActorState; SPRITES],
    appearances: [Appearance; SPRITES],
    terrain: [u32; TERRAIN_WORDS],
    tables: ColdTables,
    events: Events,
    flashes: Flashes,
}

impl<const SPRITES: usize, const TERRAIN_WORDS: usize> SlowMemory<SPRITES, TERRAIN_WORDS> {
    /// Empty tables.
    pub const fn new() -> Self {
        Self {
            actors: [const { ActorState::EMPTY }; _],
            appearances: [Appearance::EMPTY; _],
            terrain: [0; _],
            tables: ColdTables::new(),
            events: Events::new(),
            flashes: Flashes::NONE,
        }
    }
}

impl<const SPRITES: usize, const TERRAIN_WORDS: usize> Default
    for SlowMemory<SPRITES, TERRAIN_WORDS>
{
    fn default() -> Self {
        Self::new()
    }
}

/// Room for up to 255 highlighted `CELLS`: 28 KB, and 40 bytes a cell.
/// See [`Stage::enable_highlights`](crate::Stage::enable_highlights).
pub struct HighlightMemory<const CELLS: usize>(pub(super) Highlights<[Entry; CELLS]>);

impl<const CELLS: usize> HighlightMemory<CELLS> {
    /// With no cell highlighted.
    pub const fn new() -> Self {
        Self(Highlights::new())
    }
}

impl<const CELLS: usize> Default for HighlightMemory<CELLS> {
    fn default() -> Self {
        Self::new()
    }
}

/// The parts of a stage that live in its memory, and the buffer for its terrain.
pub(super) type Parts = (Actors, Compositor, Held<'static, [u16]>);

#[inline(always)]
pub(super) fn borrowed<const SPRITES: usize, const TERRAIN_WORDS: usize>(
    fast: &'static mut FastMemory<SPRITES>,
    slow: &'static mut SlowMemory<SPRITES, TERRAIN_WORDS>,
) -> Parts {
    use Held::Borrowed;
    let sprites = SpriteTable::new(
        Borrowed(&mut fast.sprites),
        Borrowed(&mut slow.appearances),
        Borrowed(&mut fast.keys),
        Borrowed(&mut slow.flashes),
    );
    let actors = Actors::new(
        sprites,
        Borrowed(&mut slow.actors),
        Borrowed(&mut fast.generations),
        Borrowed(&mut fast.due[..SPRITES.div_ceil(4)]),
        Borrowed(&mut slow.events),
    );
    let compositor = Compositor::new(Borrowed(&mut fast.tables), Borrowed(&mut slow.tables));
    (
        actors,
        compositor,
        Borrowed(bytemuck::cast_slice_mut(&mut slow.terrain)),
    )
}

#[cfg(heap)]
pub(super) fn on_heap<const SPRITES: usize, const TERRAIN_WORDS: usize>() -> Parts {
    use Held::Owned;
    let (fast, slow) = (
        FastMemory::<SPRITES>::new(),
        SlowMemory::<SPRITES, 0>::new(),
    );
    let sprites = SpriteTable::new(
        Owned(Box::new(fast.sprites)),
        Owned(Box::new(slow.appearances)),
        Owned(Box::new(fast.keys)),
        Owned(Box::new(slow.flashes)),
    );
    let actors = Actors::new(
        sprites,
        Owned(Box::new(slow.actors)),
        Owned(Box::new(fast.generations)),
        Owned(fast.due[..SPRITES.div_ceil(4)].into()),
        Owned(Box::new(slow.events)),
    );
    let compositor = Compositor::new(Owned(Box::new(fast.tables)), Owned(Box::new(slow.tables)));
    (
        actors,
        compositor,
        Owned(alloc::vec![0; 2 * TERRAIN_WORDS].into()),
    )
}
