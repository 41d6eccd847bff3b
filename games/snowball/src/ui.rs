//! What Snowball adds to the kit's windows: its slots, its colours and its share of the hardware.

use crate::assets::art;
use dimetric::Reserve;
use snowball_rules::Skill;

pub use crate::assets::THEME;
pub use dimetric_kit::ui::{Ink, MARGIN, Panel, Picture, Text, Ui};

/// The interface's share of the sprite hardware: enough for the largest page and its successor.
pub const RESERVE: Reserve = Reserve::NONE
    .objects(64)
    .sprite_bytes(21 * 1024)
    .scanline_cycles(480)
    .palettes(1);

/// The colours of the palette that the kit has no name for.
pub mod ink {
    use super::Ink;
    pub const SKY: Ink = Ink(5);
    pub const BLUE: Ink = Ink(6);
    pub const CORAL: Ink = Ink(8);
}

/// A place for one panel. Earlier slots cover later ones, and are painted first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Pointer = dimetric_kit::ui::slot::POINTER as isize,
    Menu = dimetric_kit::ui::slot::MENU as isize,
    Dialogue,
    Banner,
    Note,
    Unit,
    Target,
    Order,
    Hints,
    Number1,
    Number2,
    Number3,
    Number4,
    Number5,
}

impl From<Slot> for usize {
    fn from(slot: Slot) -> Self {
        slot as Self
    }
}

/// The height of the four plates in the screen's corners. The rows between them are the play's.
pub const PLATE_HEIGHT: i32 = 24;
pub const PLATE_WIDTH: i32 = 120;
pub const BOTTOM_PLATES: i32 = 160 - PLATE_HEIGHT;

/// A plate with two short lines on it.
pub fn plate(text: impl Into<Text>) -> Panel {
    let mut panel = THEME.framed(&art::PLATE, PLATE_WIDTH, PLATE_HEIGHT);
    panel.text(4, 3, Ink::TEXT, text);
    panel
}

pub const SKILLS: [&str; 3] = ["Easy", "Normal", "Hard"];

/// The stars for beating an opponent.
pub const fn stars(skill: Skill) -> &'static str {
    ["★☆☆", "★★☆", "★★★"][skill as usize]
}

/// A number below 100, in large digits.
pub fn number(number: u8) -> Panel {
    let digits = &[number / 10 % 10, number % 10][usize::from(number < 10)..];
    let mut panel = THEME.clear(7 * digits.len() as i32 + 1, art::DIGITS.height);
    for (place, &digit) in (0..).zip(digits) {
        panel.strip(7 * place, 0, art::DIGITS.strip(digit.into()));
    }
    panel
}
