//! Windows that wait to be read.

use crate::assets::{art, sfx};
use crate::battle::hud;
use crate::console::{Console, Result};
use crate::telemetry::{self, Prompt};
use crate::ui::{Ink, Panel, Slot, THEME};
use dimetric_kit::Buttons;
use snowball_rules::{Battle, UnitId};

/// Somebody's words: up to three lines, each of about 36 letters.
pub struct Line {
    /// The speaker's place among the eight units.
    pub speaker: usize,
    pub words: &'static str,
}

/// Shows a line beside its speaker's face, and leaves it there. Returns `false` to skip the rest.
pub fn speak(console: &mut Console, battle: &Battle, line: &Line) -> Result<bool> {
    console.ui.hide(&[Slot::Unit, Slot::Hints]);
    let id = UnitId::ALL[line.speaker];
    let mut panel = THEME.framed(hud::window_of(id.team()), 232, 45);
    let name = hud::name_of(id);
    panel
        .fill(11, 8, 20, 18, Ink::PALE)
        .picture(13, 10, hud::face_of(battle, id));
    panel.text(21 - THEME.width(name) / 2, 29, Ink::EMPHASIS, name);
    panel.text(40, 7, Ink::TEXT, line.words);
    page(console, 113, panel)
}

/// Shows a message in the middle of the screen until it is dismissed.
pub fn tell(console: &mut Console, message: &'static str) -> Result {
    console.ui.hide(&[Slot::Hints]);
    let mut panel = THEME.message(message);
    // Room for the arrow that says to read on.
    panel.height += 4;
    page(console, 88 - panel.height / 2, panel)?;
    console.ui.hide(&[Slot::Dialogue]);
    Ok(())
}

/// Shows a panel, and leaves it there. Returns `true` for A, and `false` for B or START.
pub fn page(console: &mut Console, top: i32, panel: Panel) -> Result<bool> {
    let corner = (120 + panel.width / 2 - 14, top + panel.height - 7);
    console.ui.centre(Slot::Dialogue, top, panel);
    console
        .ui
        .put(Slot::Pointer, 0, 160, THEME.picture(&art::MORE));
    while console.ui.is_painting(Slot::Dialogue) {
        console.frame()?;
    }
    loop {
        console.ui.move_to(
            Slot::Pointer,
            corner.0,
            corner.1 + (console.clock >> 4 & 1) as i32,
        );
        telemetry::asking(console, Prompt::Page, 0)?;
        if console
            .pad
            .pressed(Buttons::A | Buttons::B | Buttons::START)
        {
            console.wants_pause = false;
            console.audio.play(&sfx::TICK);
            console.ui.hide(&[Slot::Pointer]);
            return Ok(console.pad.pressed(Buttons::A));
        }
    }
}
