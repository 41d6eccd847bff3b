//! The one recipe for building Game Boy Advance ROMs. The `./run` recipes, the ROM tests and the
//! `dimetric` tool all go through it.
//!
//! ```text
//! Toolchain::find ──▶ Toolchain::build ──▶ ELF ──▶ Cartridge ──▶ NAME.gba ──▶ Player
//! ```

mod cartridge;
mod checkout;
mod compiler;
mod files;
mod player;

pub use cartridge::Cartridge;
pub use checkout::{BuiltRom, Checkout};
pub use compiler::{Program, RUST_VERSION, Toolchain};
pub use files::{cache_folder, lock_folder, write_atomically};
pub use player::{Player, has_display};
