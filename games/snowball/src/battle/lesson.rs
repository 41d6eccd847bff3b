//! The lesson of the first battle: each thing is explained when the player first meets it.

use super::Fight;
use crate::chapters::{otto, pip, wren};
use crate::console::Result;
use crate::dialogue::{self, Line};
use crate::ui::Slot;

#[derive(Clone, Copy)]
pub enum Topic {
    Turn,
    Move,
    Aim,
    Facing,
    Scoop,
}

static LINES: [&[Line]; 5] = [
    &[
        wren(
            "New to this? Chill all four Reds to\n*0* ♥ and we win. Ⓐ reads on;\nⒷ skips my whole lesson.",
        ),
        wren(
            "On your turn, *move* once and *act*\nonce, in either order. The faces at\nthe top show who goes next.",
        ),
        wren("Can't see behind something?\nⓁ and Ⓡ *turn the map*. Try it now!"),
    ],
    &[pip(
        "Pick a *blue* cell. Stop on an item to\ntake it. Until you act, you can\n*undo* the move.",
    )],
    &[
        pip(
            "The dots show the arc, and the note\nat the top your chance. Hits from\nthe *side* and *behind* are likelier.",
        ),
        pip("Walls and people block a throw.\nFrom *high ground* it goes farther."),
    ],
    &[otto(
        "Last, pick a way to *face*.\nNever show a Red your back.",
    )],
    &[otto(
        "Empty pockets? *Scoop* fills them,\nbut that's your action for the turn.",
    )],
];

impl Fight<'_> {
    /// Explains a topic, if it has still to be explained. Returns whether that took the panels away.
    pub(super) fn teach(&mut self, topic: Topic) -> Result<bool> {
        let is_new = self.untaught >> topic as u8 & 1 != 0;
        if is_new {
            self.untaught &= !(1 << topic as u8);
            for line in LINES[topic as usize] {
                if !dialogue::speak(self.console, &self.battle, line)? {
                    self.untaught = 0;
                    break;
                }
            }
            self.console.ui.hide(&[Slot::Dialogue]);
        }
        Ok(is_new)
    }
}
