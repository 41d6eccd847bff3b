//! "How to play", from the title and the pause menu.

use crate::console::{Console, Result};
use crate::dialogue;
use crate::ui::{Ink, MARGIN, Slot, THEME, ink};
use alloc::format;

const PAGES: [(&str, &str); 5] = [
    (
        "A turn",
        "Chill all four rivals to *0* ♥ to win.\n\
         *Move* and *act* in either order, then\n\
         choose a way to face. Do less, and\n\
         your next turn comes sooner.\n\
         The faces at the top show who is next.",
    ),
    (
        "Throwing",
        "A throw hits most often from *behind*,\n\
         and next from the *side*. High ground\n\
         adds range. Walls, trees and friends\n\
         get in the way, so watch the arc.\n\
         Out of ●? *Scoop* up some more.",
    ),
    (
        "Special moves never miss",
        "A kid's *Lob* clears cover and bursts\n\
         over five cells. A scout's *Sneak* delays\n\
         a neighbour, and hurts from behind.\n\
         A bruiser's *Boulder* knocks rivals back,\n\
         off ledges or into water.",
    ),
    (
        "End a move on an item to take it",
        "*Snowballs* fill your pockets.\n\
         An *apple* gives back ♥.\n\
         A *mitten* makes you hit harder.\n\
         A *lantern* makes you throw farther.\n\
         After *dusk*, every turn costs ♥.",
    ),
    (
        "Buttons",
        "✚ Move the cursor    Ⓐ Choose\n\
         Ⓑ Go back, or look round the map\n\
         ⓁⓇ Turn the map, at any time\n\
         Ⓢ Pause, or suspend the battle\n\
         *SELECT* Go to another floor",
    ),
];

pub fn show(console: &mut Console) -> Result {
    console.ui.hide_all();
    for (number, (heading, body)) in (1..).zip(PAGES) {
        let mut panel = THEME.for_lines(200, 7);
        panel.text(MARGIN + 2, 9, Ink::EMPHASIS, heading).fill(
            MARGIN,
            21,
            200 - 2 * MARGIN,
            1,
            ink::BLUE,
        );
        panel.text_before(
            198 - MARGIN,
            9,
            Ink::PALE,
            format!("{number}/{}", PAGES.len()),
        );
        panel.text(MARGIN + 2, 27, Ink::TEXT, body);
        // Two of these would not fit in sprite memory beside each other.
        console.ui.hide(&[Slot::Dialogue]);
        if !dialogue::page(console, 35, panel)? {
            break;
        }
    }
    console.ui.hide_all();
    Ok(())
}
