//! What the public macros expand to.

#[cfg(heap)]
use crate::BoxMemory;
use crate::{Error, Map, Sheet, Stage};
#[cfg(gba)]
use crate::{FastMemory, SlowMemory};

pub use crate::{
    __new_box_memory as new_box_memory, __new_stage as new_stage, __terrain_words as terrain_words,
    __with_bodies as with_bodies, __with_highlights as with_highlights,
    __with_routes as with_routes,
};
#[cfg(gba)]
pub use {
    crate::__take_static as take_static, crate::gba::stack_guard::watch_stack,
    static_cell::ConstStaticCell,
};

/// Gives included bytes the alignment that maps and sheets need.
#[repr(C, align(4))]
pub struct Aligned<T: ?Sized>(pub T);

/// What `include_assets!` gives for an identifier that two names share, such as `a-b` and `a b`.
pub struct SeveralNamesAreSpeltLikeThis;

/// A map that has not been checked. A stage checks it when it opens it.
pub const fn included_map(blob: &[u8]) -> Map<'_> {
    Map { blob }
}

/// The same for a sheet.
pub const fn included_sheet(blob: &[u8]) -> Sheet<'_> {
    Sheet { blob }
}

/// A stage in statics, unless they have been taken before.
#[cfg(gba)]
#[inline(always)]
pub fn stage_in<const SPRITES: usize, const TERRAIN_WORDS: usize>(
    map: &Map<'static>,
    fast: Option<&'static mut FastMemory<SPRITES>>,
    slow: Option<&'static mut SlowMemory<SPRITES, TERRAIN_WORDS>>,
) -> Result<Stage, Error> {
    let memory = fast.zip(slow);
    let (fast, slow) = memory.ok_or(Error::Invalid("each use of stage! gives one stage, once"))?;
    Stage::new(map, fast, slow)
}

/// A stage that frees its memory when it is dropped.
#[cfg(heap)]
pub fn stage_on_heap<const SPRITES: usize, const TERRAIN_WORDS: usize>(
    map: &Map<'static>,
) -> Result<Stage, Error> {
    Stage::on_heap::<SPRITES, TERRAIN_WORDS>(map)
}

/// The same with room for highlights.
#[cfg(heap)]
pub fn with_highlights_on_heap<const CELLS: usize>(mut stage: Stage) -> Stage {
    stage.enable_highlights_on_heap::<CELLS>();
    stage
}

/// The same with room for bodies.
#[cfg(heap)]
pub fn with_bodies_on_heap<const BODIES: usize>(mut stage: Stage) -> Result<Stage, Error> {
    stage.enable_bodies_on_heap::<BODIES>().map(|()| stage)
}

/// The same with room for routes.
#[cfg(heap)]
pub fn with_routes_on_heap<const WALKERS: usize, const LONG: usize>(
    mut stage: Stage,
) -> Result<Stage, Error> {
    stage
        .enable_routes_on_heap::<WALKERS, LONG>()
        .map(|()| stage)
}

/// The length of a stage's buffer for its terrain, from its `cells` and `levels`.
#[doc(hidden)]
#[macro_export]
macro_rules! __terrain_words {
    () => {
        $crate::terrain::Terrain::words(128, 128)
    };
    ($cells:expr) => {
        $crate::terrain::Terrain::words_with_sub_cells($cells.0, $cells.1)
    };
    ($cells:expr, $levels:expr) => {
        $crate::terrain::Terrain::words_with_levels($cells.0, $cells.1, $levels)
    };
}

/// Memory for boxes that the stage which is given it frees.
#[cfg(heap)]
pub fn box_memory_on_heap() -> Option<&'static mut BoxMemory> {
    Some(BoxMemory::on_heap())
}

#[cfg(gba)]
mod console {
    /// `Option<&'static mut T>` from a static `T::new()`, which is given only once.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __take_static {
        ($(#[$place:meta])? $name:ident: $memory:ty) => {{
            use $crate::internal::ConstStaticCell;
            $(#[$place])?
            static $name: ConstStaticCell<$memory> = ConstStaticCell::new(<$memory>::new());
            $name.try_take()
        }};
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __new_stage {
        ($map:expr, $sprites:expr, $words:expr) => {{
                        // This is the game's own setting, since a macro expands there.
            if cfg!(debug_assertions) {
                $crate::internal::watch_stack();
            }
type Fast = $crate::FastMemory<{ $sprites }>;
            type Slow = $crate::SlowMemory<{ $sprites }, { $words }>;
            let fast = $crate::internal::take_static!(#[unsafe(link_section = ".iwram.dimetric.stage")] DIMETRIC_FAST_MEMORY: Fast);
            let slow = $crate::internal::take_static!(DIMETRIC_SLOW_MEMORY: Slow);
            $crate::internal::stage_in($map, fast, slow)
        }};
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __with_highlights {
        ($stage:expr, $cells:expr) => {{
            type Memory = $crate::HighlightMemory<{ $cells }>;
            let mut stage: $crate::Stage = $stage;
            if let Some(memory) = $crate::internal::take_static!(DIMETRIC_HIGHLIGHTS: Memory) {
                stage.enable_highlights(memory);
            }
            stage
        }};
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __with_bodies {
        ($stage:expr, $bodies:expr) => {{
            type Memory = $crate::BodyMemory<{ $bodies }>;
            let mut stage: $crate::Stage = $stage;
            let memory = $crate::internal::take_static!(#[unsafe(link_section = ".iwram.dimetric.bodies")] DIMETRIC_BODIES: Memory);
            memory.map_or(Ok(()), |memory| stage.enable_bodies(memory)).map(|()| stage)
        }};
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __with_routes {
        ($stage:expr, $walkers:expr, $long:expr) => {{
            type Memory = $crate::RouteMemory<{ $walkers }, { $long }>;
            let mut stage: $crate::Stage = $stage;
            let memory = $crate::internal::take_static!(DIMETRIC_ROUTES: Memory);
            memory.map_or(Ok(()), |memory| stage.enable_routes(memory)).map(|()| stage)
        }};
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __new_box_memory {
        () => {
            $crate::internal::take_static!(DIMETRIC_BOX_MEMORY: $crate::BoxMemory)
        };
    }
}

#[cfg(not(gba))]
mod host {
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __new_stage {
        ($map:expr, $sprites:expr, $words:expr) => {
            $crate::internal::stage_on_heap::<{ $sprites }, { $words }>($map)
        };
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __with_highlights {
        ($stage:expr, $cells:expr) => {
            $crate::internal::with_highlights_on_heap::<{ $cells }>($stage)
        };
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __with_bodies {
        ($stage:expr, $bodies:expr) => {
            $crate::internal::with_bodies_on_heap::<{ $bodies }>($stage)
        };
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __with_routes {
        ($stage:expr, $walkers:expr, $long:expr) => {
            $crate::internal::with_routes_on_heap::<{ $walkers }, { $long }>($stage)
        };
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __new_box_memory {
        () => {
            $crate::internal::box_memory_on_heap()
        };
    }
}
