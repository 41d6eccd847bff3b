//! Names that the compiler checks.

/// Declares the modules `maps` and `sheets`, with all that `build.rs` baked and every name in it.
///
/// | path | is |
/// | --- | --- |
/// | `maps::YARD` | the [`Map`](crate::Map) |
/// | `maps::yard::markers::START` | `"start"`; `regions` and `tags` are alike |
/// | `maps::yard::switches::GATE` | `"gate"` |
/// | `maps::yard::switches::gate::OPEN` | `"open"`, one of that switch's states |
/// | `sheets::KID` | the [`Sheet`](crate::Sheet) |
/// | `sheets::kid::animations::WALK` | `"walk"`; `palettes` and `events` are alike |
///
/// Each constant is the name as a string, so it goes wherever a string does. `front door`,
/// `front-door` and `frontDoor` all become `FRONT_DOOR`; if a list has two of them, use the strings.
/// `2nd` becomes `_2ND`.
///
/// A map or sheet that the game never uses is left out of the ROM. One that it uses from here and
/// also with [`include_map!`](crate::include_map) may be in the ROM twice.
#[macro_export]
macro_rules! include_assets {
    () => {
        include!(concat!(env!("OUT_DIR"), "/dimetric-assets.rs"));
    };
}
