//! What a program leaves of the console's 32 KB of fast RAM, which the stack needs.

use anyhow::{Context, Result, ensure};
use elf::{ElfBytes, endian::LittleEndian};

/// The BIOS keeps the last 256 bytes.
const BYTES: u64 = 32 * 1024 - 256;
/// The stack that the engine and agb take in a frame. The game's own comes on top.
const LEAST_STACK: u64 = 4096;
/// Each rate of agb's mixer, and the bytes of the buffers that it then takes.
const MIXER: [(&str, u64); 3] = [("10,512", 2_100), ("18,157", 3_570), ("32,768", 6_520)];

/// What the linker has put there.
pub struct Iwram {
    used: u64,
    has_mixer: bool,
}

impl Iwram {
    pub fn of(linked: &[u8]) -> Result<Self> {
        let file = ElfBytes::<LittleEndian>::minimal_parse(linked)?;
        let section = file.section_header_by_name(".iwram")?;
        let section = section.context("it was not linked with agb's gba.ld")?;
        let has_mixer = file.symbol_table()?.is_some_and(|(symbols, names)| {
            let mut names = symbols.iter().flat_map(|it| names.get(it.st_name as usize));
            names.any(|name| name.starts_with("agb_rs__mixer"))
        });
        Ok(Self {
            used: section.sh_size,
            has_mixer,
        })
    }

    /// Says what is left, or refuses a program that cannot run. The mixer's rate is chosen as the game
    /// runs, so each is listed.
    pub fn room(&self, name: &str) -> Result<String> {
        let left = BYTES.saturating_sub(self.used);
        let least = LEAST_STACK + if self.has_mixer { MIXER[0].1 } else { 0 };
        ensure!(
            left >= least,
            "{name} leaves {left} bytes of IWRAM, and the stack{} at least {least}\n  \
             help: lower `sprites` in `stage!`, or keep less of your own in `.iwram`",
            if self.has_mixer {
                " and the mixer need"
            } else {
                " needs"
            }
        );
        let mut text = format!("IWRAM: {name} leaves {left} bytes for the stack");
        if self.has_mixer {
            let rates = MIXER.map(|(rate, buffers)| match left.saturating_sub(buffers) {
                ..LEAST_STACK => format!("too little at {rate} Hz"),
                room => format!("{room} at {rate} Hz"),
            });
            text += &format!("; with the mixer on, {}", rates.join(", "));
        }
        Ok(text + ".")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_with_no_room_for_the_stack_is_refused() {
        let room = |used, has_mixer| Iwram { used, has_mixer }.room("g");
        assert_eq!(
            room(28_416, false).unwrap(),
            "IWRAM: g leaves 4096 bytes for the stack."
        );
        assert!(room(28_417, false).is_err() && room(40_000, false).is_err());
        let refusal = room(27_000, true).unwrap_err().to_string();
        assert!(
            refusal.contains("5512 bytes of IWRAM, and the stack and the mixer need at least 6196")
        );
        let tight = room(24_000, true).unwrap();
        assert!(tight.ends_with("6412 at 10,512 Hz, 4942 at 18,157 Hz, too little at 32,768 Hz."));
    }
}
