//! The maps on show: the viewer's own, or the one that `dimetric rom` has appended to the ROM.

use alloc::{vec, vec::Vec};
use dimetric::Error;
use tour::Exhibit;

#[cfg(not(feature = "appended"))]
pub fn all() -> Result<Vec<Exhibit>, Error> {
    use dimetric::include_map;
    Ok(vec![
        Exhibit {
            map: include_map!("schoolyard"),
            white: Some(include_map!("schoolyard-white")),
        },
        Exhibit {
            map: include_map!("glen"),
            white: Some(include_map!("glen-white")),
        },
    ])
}

/// The map starts at the first multiple of 256 bytes after the program, and its white model, if
/// there is one, at the first after that.
#[cfg(feature = "appended")]
pub fn all() -> Result<Vec<Exhibit>, Error> {
    use dimetric::Map;
    const CARTRIDGE_END: usize = 0x0A00_0000;
    // agb's linker script gives these as addresses. The image of EWRAM ends the program.
    unsafe extern "C" {
        static __ewram_rom_start: u8;
        static __ewram_rom_length_halfwords: u8;
    }
    let end = (&raw const __ewram_rom_start).addr()
        + (&raw const __ewram_rom_length_halfwords).addr() * 2;
    let start = end.next_multiple_of(256);
    // SAFETY: all of the cartridge's address space can be read, and none of it changes.
    let rest = unsafe { core::slice::from_raw_parts(start as *const u8, CARTRIDGE_END - start) };
    let map = Map::from_bytes(rest)?;
    let white = rest
        .get(map.as_bytes().len().next_multiple_of(256)..)
        .and_then(|rest| Map::from_bytes(rest).ok());
    Ok(vec![Exhibit { map, white }])
}
