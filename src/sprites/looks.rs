//! Flashes and translucency. A sprite's *look* is one byte, which goes along into its OAM entries.

use super::sprite::Sprite;
use crate::Colour;

/// The bits of a look that hold 0, or 1 + the number of its flash.
pub(crate) const FLASH: u8 = 15;
pub(crate) const TRANSLUCENT: u8 = 16;
/// Where the look is in an entry's second word. The hardware reads that half only for matrices.
pub(crate) const LOOK_SHIFT: u32 = 24;
/// Flashes that can run at once. Sprites share one if it has the same colour and end.
pub(crate) const FLASHES: usize = 8;

/// The flashes under way.
pub(crate) struct Flashes {
    colours: [Colour; FLASHES],
    /// The ticks that each will still outlast.
    ticks_left: [u8; FLASHES],
    /// A bit for each that is running.
    running: u8,
}

impl Flashes {
    pub const NONE: Self = Self {
        colours: [Colour::BLACK; _],
        ticks_left: [0; _],
        running: 0,
    };

    pub fn colour_of(&self, look: u8) -> Option<Colour> {
        let number = usize::from(look & FLASH).checked_sub(1)?;
        self.colours.get(number).copied()
    }

    /// The [`FLASH`] bits of such a flash. If all are running, that nearest its end ends now.
    pub(super) fn start(&mut self, colour: Colour, ticks: u8, sprites: &mut [Sprite]) -> u8 {
        let is_running = |number: usize| self.running >> number & 1 != 0;
        let same = (0..FLASHES).find(|&it| {
            is_running(it) && (self.colours[it], self.ticks_left[it]) == (colour, ticks)
        });
        if let Some(number) = same {
            return number as u8 + 1;
        }
        let spare = (0..FLASHES).min_by_key(|&it| (is_running(it), self.ticks_left[it]));
        let number = spare.unwrap_or(0);
        if is_running(number) {
            self.end(number, sprites);
        }
        (self.colours[number], self.ticks_left[number]) = (colour, ticks);
        self.running |= 1 << number;
        number as u8 + 1
    }

    /// Returns whether any is still running.
    pub(super) fn tick(&mut self, sprites: &mut [Sprite]) -> bool {
        for number in 0..FLASHES {
            match self.ticks_left[number].checked_sub(1) {
                Some(left) => self.ticks_left[number] = left,
                None if self.running >> number & 1 != 0 => self.end(number, sprites),
                None => {}
            }
        }
        self.running != 0
    }

    fn end(&mut self, number: usize, sprites: &mut [Sprite]) {
        self.running &= !(1 << number);
        for sprite in sprites {
            if sprite.look & FLASH == number as u8 + 1 {
                sprite.look &= !FLASH;
            }
        }
    }
}
