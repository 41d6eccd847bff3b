//! The lesson of the first battle: each thing is explained when the player first meets it.

use super::{Fight, hud};
use crate::chapters::{otto, pip, wren};
use crate::console::Result;
use crate::dialogue::{self, Line};
use crate::ui::Slot;
use snowball_rules::UnitId;

/// Each is taught while what it names is on screen.
#[derive(Clone, Copy)]
pub enum Topic {
    Goal,
    Orders,
    Move,
    Item,
    Undo,
    Aim,
    Blocked,
    Facing,
    Scoop,
}

static LINES: [&[Line]; 9] = [
    &[wren(
        "That's Rufus, and his warmth is at the\ntop. Chill all the Reds to *0* ♥ to win.\nⒶ reads on; Ⓑ skips my lesson.",
    )],
    &[
        wren(
            "Pick from this menu. *Move* once and\n*act* once, in either order. The faces\nat the top show who goes next.",
        ),
        wren("Can't see behind something?\nⓁ and Ⓡ *turn the map*. Try it now!"),
    ],
    &[pip("Pick a *blue* cell to walk to.")],
    &[pip(
        "Stop on this to *take* it.\nThe note at the top says what it does.",
    )],
    &[otto(
        "Wrong spot? Until you act,\n*Undo move* takes you back.",
    )],
    &[pip(
        "The dots show the arc, and the note\nat the top your chance. Hits from\nthe *side* and *behind* are likelier.",
    )],
    &[pip(
        "The *cross* is where this throw would\nstop. Try from somewhere else.",
    )],
    &[otto(
        "Last, pick an *arrow* to face that way.\nNever show a Red your back.",
    )],
    &[otto(
        "Empty pockets? *Scoop* fills them,\nbut that's your action for the turn.",
    )],
];

impl Fight<'_> {
    const fn is_untaught(&self, topic: Topic) -> bool {
        self.untaught >> topic as u8 & 1 != 0
    }

    /// Explains a topic, if it has still to be explained. Returns whether that took the lower plates
    /// and the menu's pointer away.
    pub(super) fn teach(&mut self, topic: Topic) -> Result<bool> {
        let is_new = self.is_untaught(topic);
        if is_new {
            self.untaught &= !(1 << topic as u8);
            self.console.make_room()?;
            self.make_way_for_dialogue(true);
            for line in LINES[topic as usize] {
                if !dialogue::speak(self.console, &self.battle, line)? {
                    self.untaught = 0;
                    break;
                }
            }
            self.console.ui.hide(&[Slot::Dialogue]);
            self.view.lacks_plates = true;
            self.make_way_for_dialogue(false);
            self.console.pad.consume();
            self.console.make_room()?;
        }
        Ok(is_new)
    }

    /// The first topic, with the camera on a rival.
    pub(super) fn teach_the_goal(&mut self) -> Result {
        if self.is_untaught(Topic::Goal) {
            let rufus = UnitId::ALL[4];
            let unit = *self.battle.unit(rufus);
            self.look_at(self.position(rufus))?;
            self.cast
                .show_cursor(&mut self.console.stage, self.field, &self.battle, unit.spot)?;
            hud::target(&mut self.console.ui, &self.battle, rufus, unit.warmth, 0);
            self.teach(Topic::Goal)?;
        }
        Ok(())
    }
}
