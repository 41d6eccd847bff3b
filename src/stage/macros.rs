//! The short ways to a stage's memory: statics on the console, and the heap on the host.

/// Makes a [`Stage`](crate::Stage) on a map, as `Result<Stage, Error>`.
///
/// - `sprites` is its capacity, at most 256. Each actor, shadow and attached sprite takes one.
/// - `cells` is the size of the largest map that it must hold; by default `(128, 128)`, for 32 KB.
/// - `highlights`, after those, is room for that many [highlighted](crate::Stage::highlight) cells,
///   at most 255. It takes 23 KB and 30 bytes a cell; without it there is no room, and no cost.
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
    ($map:expr, sprites: $sprites:expr $(,)?) => {
        $crate::stage!($map, sprites: $sprites, cells: (128, 128))
    };
    ($map:expr, sprites: $sprites:expr, $(cells: $cells:expr,)? highlights: $highlights:expr $(,)?) => {{
        let stage = $crate::stage!($map, sprites: $sprites, $(cells: $cells)?);
        stage.map(|stage| $crate::internal::with_highlights!(stage, $highlights))
    }};
    ($map:expr, sprites: $sprites:expr, cells: $cells:expr $(,)?) => {
        $crate::internal::new_stage!($map, $sprites, $crate::terrain::Terrain::words($cells.0, $cells.1))
    };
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
