//! The short ways to a stage's memory: statics on the console, and the heap on the host.

/// Makes a [`Stage`](crate::Stage) on a map, as `Result<Stage, Error>`.
///
/// The keys come in this order, and all but the first may be left out. What a game leaves out costs
/// it nothing.
///
/// | key | room for | memory |
/// | --- | --- | --- |
/// | `sprites` | so many actors, shadows and attached sprites: at most 256 | |
/// | `cells` | a map of this size, and any of its sub-cells blocked | 3 bytes a cell |
/// | `levels` | marks on every floor of such a map, where cells have this many levels | a byte a cell for each above two |
/// | `highlights` | [highlighted](crate::Stage::highlight) cells: at most 255 | 28 KB, and 40 bytes each |
/// | `bodies` | actors that are [solid](crate::Actor::set_solid) or touchable, or watch regions: at most 255 | of IWRAM: 400 bytes, and 52 each |
/// | `routes` | actors that [`walk_to`](crate::Actor::walk_to) somewhere at once | 22 KB, and 44 bytes each |
/// | `long_routes` | the same in its place, across a whole map | 69 KB, and 190 bytes each |
///
/// Without `cells` the terrain has 32 KB. That holds any map, and the marks of one up to 104×104.
///
/// On the console the memory is static, with the hot part in IWRAM, so each use of the macro
/// gives one stage, once: keep it, and [`change_map`](crate::Stage::change_map). On the host the
/// memory is freed with the stage. To place it yourself, use [`Stage::new`](crate::Stage::new).
///
/// ```no_run
/// # fn main() -> Result<(), dimetric::Error> {
/// # let map = dimetric::Map::from_bytes(&[])?;
/// let stage = dimetric::stage!(&map, sprites: 32, cells: (20, 20))?;
/// # Ok(()) }
/// ```
#[macro_export]
macro_rules! stage {
    (
        $map:expr, sprites: $sprites:expr
        $(, cells: $cells:expr $(, levels: $levels:expr)?)?
        $(, highlights: $highlights:expr)?
        $(, bodies: $bodies:expr)?
        $(, routes: $routes:expr)?
        $(, long_routes: $long_routes:expr)?
        $(,)?
    ) => {{
        let stage = $crate::internal::new_stage!(
            $map,
            $sprites,
            $crate::internal::terrain_words!($($cells $(, $levels)?)?)
        );
        $(let stage = stage.map(|stage| $crate::internal::with_highlights!(stage, $highlights));)?
        $(let stage = stage.and_then(|stage| $crate::internal::with_bodies!(stage, $bodies));)?
        $(let stage = stage.and_then(|stage| $crate::internal::with_routes!(stage, $routes, 0));)?
        $(let stage = stage.and_then(|stage| $crate::internal::with_routes!(stage, $long_routes, 1));)?
        stage
    }};
}

/// The memory for [`Stage::enable_boxes`](crate::Stage::enable_boxes): 21 KB of EWRAM.
///
/// As with [`stage!`](crate::stage!), each use gives it once on the console, and on the host it is
/// freed with the stage.
#[macro_export]
macro_rules! box_memory {
    () => {
        $crate::internal::new_box_memory!()
    };
}
