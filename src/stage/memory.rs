//! Where a stage keeps its tables, sized at compile time and off the stack.

use super::actor::ActorState;
use super::events::Events;
use crate::frame::sprite::{Look, Sprite};
use crate::frame::{ColdTables, HotTables};

/// The tables that every frame reads: 1.5 KB, and 39 bytes a sprite. They belong in IWRAM.
#[doc(hidden)]
pub struct FastMemory<const SPRITES: usize, const DUE_WORDS: usize> {
    pub(super) sprites: [Sprite; SPRITES],
    pub(super) keys: [u32; SPRITES],
    pub(super) generations: [u16; SPRITES],
    pub(super) due: [u32; DUE_WORDS],
    pub(super) tables: HotTables,
}

impl<const SPRITES: usize, const DUE_WORDS: usize> FastMemory<SPRITES, DUE_WORDS> {
    #[expect(
        clippy::new_without_default,
        reason = "only the macro makes one, in a constant"
    )]
    pub const fn new() -> Self {
        const {
            assert!(SPRITES <= 256, "a stage holds at most 256 sprites");
            assert!(DUE_WORDS == SPRITES.div_ceil(4));
        }
        Self {
            sprites: [Sprite::EMPTY; _],
            keys: [0; _],
            generations: [0; _],
            due: [0; _],
            tables: HotTables::new(),
        }
    }
}

/// Everything else.
#[doc(hidden)]
pub struct SlowMemory<const SPRITES: usize, const TERRAIN_WORDS: usize> {
    pub(super) actors: [ActorState; SPRITES],
    pub(super) looks: [Look; SPRITES],
    pub(super) terrain: [u32; TERRAIN_WORDS],
    pub(super) tables: ColdTables,
    pub(super) events: Events,
}

impl<const SPRITES: usize, const TERRAIN_WORDS: usize> SlowMemory<SPRITES, TERRAIN_WORDS> {
    #[expect(
        clippy::new_without_default,
        reason = "only the macro makes one, in a constant"
    )]
    pub const fn new() -> Self {
        Self {
            actors: [const { ActorState::EMPTY }; _],
            looks: [Look::EMPTY; _],
            terrain: [0; _],
            tables: ColdTables::new(),
            events: Events::new(),
        }
    }
}

/// Makes a [`Stage`](crate::Stage) on a map, as `Result<Stage, Error>`.
///
/// - `sprites` is its capacity, at most 256. Each actor, shadow and attached sprite takes one.
/// - `cells` is the size of the largest map that it must hold; by default `(128, 128)`, for 32 KB.
/// - `highlights`, after those, is room for that many [highlighted](crate::Stage::highlight) cells,
///   at most 255. It takes 23 KB and 30 bytes a cell; without it there is no room, and no cost.
///
/// On the console the memory is static, with the hot part in IWRAM, so each use of the macro
/// gives one stage, once: keep it, and [`change_map`](crate::Stage::change_map). On the host the
/// memory is leaked.
///
/// ```no_run
/// # fn main() -> Result<(), dimetric::Error> {
/// # let map = dimetric::Map::from_bytes(&[])?;
/// let stage = dimetric::stage!(&map, sprites: 32, cells: (20, 20))?;
/// # Ok(()) }
/// ```
#[macro_export]
macro_rules! stage {
    ($map:expr, sprites: $sprites:expr $(,)?) => {
        $crate::stage!($map, sprites: $sprites, cells: (128, 128))
    };
    ($map:expr, sprites: $sprites:expr, $(cells: $cells:expr,)? highlights: $highlights:expr $(,)?) => {{
        type Highlights = $crate::internal::Highlights<[$crate::internal::Entry; $highlights]>;
        let stage = $crate::stage!($map, sprites: $sprites, $(cells: $cells)?);
        stage.map(|stage| stage.with_highlights($crate::memory_once!(DIMETRIC_HIGHLIGHTS: Highlights)))
    }};
    ($map:expr, sprites: $sprites:expr, cells: $cells:expr $(,)?) => {{
        type Fast = $crate::internal::FastMemory<{ $sprites }, { usize::div_ceil($sprites, 4) }>;
        type Slow = $crate::internal::SlowMemory<{ $sprites }, { $crate::terrain::Terrain::words($cells.0, $cells.1) }>;
        let fast = $crate::memory_once!(#[unsafe(link_section = ".iwram.dimetric.stage")] DIMETRIC_FAST_MEMORY: Fast);
        let slow = $crate::memory_once!(DIMETRIC_SLOW_MEMORY: Slow);
        $crate::Stage::in_memory($map, fast.zip(slow))
    }};
}

/// `Option<&'static mut T>` from `T::new()`: a static on the console, which is given only once.
#[cfg(gba)]
#[doc(hidden)]
#[macro_export]
macro_rules! memory_once {
    ($(#[$place:meta])? $name:ident: $memory:ty) => {{
        use $crate::internal::ConstStaticCell;
        $(#[$place])?
        static $name: ConstStaticCell<$memory> = ConstStaticCell::new(<$memory>::new());
        $name.try_take()
    }};
}

#[cfg(not(gba))]
#[doc(hidden)]
#[macro_export]
macro_rules! memory_once {
    ($(#[$place:meta])? $name:ident: $memory:ty) => {{
        // The caller may be a `no_std` crate of game rules.
        extern crate std as host;
        Some(host::boxed::Box::leak(host::boxed::Box::new(
            <$memory>::new(),
        )))
    }};
}
