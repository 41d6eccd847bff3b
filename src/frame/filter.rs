//! What stands between the baked colours and the screen.
//!
//! ```text
//! baked colour → × tint, unless it glows → the fade of a change of map → the game's own fade
//! ```
//!
//! Each step is linear, so together they are one gain and one offset for each channel: a [`Wash`].

use crate::Colour;
use crate::map::format::GLOWS;

/// Full brightness.
pub(crate) const BRIGHT: u8 = 16;
/// A channel's greatest level, with eight bits of fraction.
const FULL: u32 = 31 << 8;

/// Levels from 0 to 31 on their way to others, in even steps.
struct Glide<const N: usize> {
    /// With eight bits of fraction.
    now: [u16; N],
    target: [u8; N],
    ticks_left: u8,
}

impl<const N: usize> Glide<N> {
    const fn at(level: u8) -> Self {
        Self {
            now: [(level as u16) << 8; N],
            target: [level; N],
            ticks_left: 0,
        }
    }

    fn start(&mut self, target: [u8; N], ticks: u8) {
        (self.target, self.ticks_left) = (target, ticks);
        if ticks == 0 {
            self.now = target.map(|level| u16::from(level) << 8);
        }
    }

    /// Returns whether [`Self::level`] has changed.
    fn tick(&mut self) -> bool {
        if self.ticks_left == 0 {
            return false;
        }
        let mut changes = 0;
        for (now, target) in self.now.iter_mut().zip(self.target) {
            let step = ((i32::from(target) << 8) - i32::from(*now)) / i32::from(self.ticks_left);
            let next = now.wrapping_add(step as u16);
            changes |= core::mem::replace(now, next) ^ next;
        }
        self.ticks_left -= 1;
        changes >> 7 != 0
    }

    /// In half levels, so that a slow glide leaves the palettes alone in most ticks.
    fn level(&self, index: usize) -> u32 {
        u32::from(self.now[index]) & !0x7F
    }
}

/// The tint and the fades of a stage.
pub(crate) struct Filter {
    tint: Glide<3>,
    /// The game's fade: the red, green and blue that it adds, and how much of the picture it hides.
    veil: Glide<4>,
    /// What a change of map fades to.
    pub fade_colour: Colour,
}

impl Filter {
    pub const NONE: Self = Self {
        tint: Glide::at(31),
        veil: Glide::at(0),
        fade_colour: Colour::BLACK,
    };

    pub fn tint_to(&mut self, colour: Colour, ticks: u8) {
        self.tint.start(colour.channels(), ticks);
    }

    /// With `None` it fades in.
    pub fn fade_to(&mut self, colour: Option<Colour>, ticks: u8) {
        let [red, green, blue] = colour.unwrap_or_default().channels();
        let cover = colour.map_or(0, |_| 31);
        self.veil.start([red, green, blue, cover], ticks);
    }

    /// Returns whether the picture changes.
    pub fn tick(&mut self) -> bool {
        self.tint.tick() | self.veil.tick()
    }

    pub fn is_fading(&self) -> bool {
        self.veil.ticks_left > 0
    }

    pub fn is_gliding(&self) -> bool {
        self.is_fading() || self.tint.ticks_left > 0
    }

    /// Whether the game's fade hides the whole picture.
    pub fn is_opaque(&self) -> bool {
        self.veil.level(3) == FULL
    }

    /// All of it, at a brightness of the fade between maps.
    pub fn wash(&self, brightness: u8) -> Wash {
        let is_plain = self.tint.now == [FULL as u16; 3]
            && self.veil.now[3] == 0
            && (brightness == BRIGHT || self.fade_colour == Colour::BLACK);
        if is_plain {
            return Wash::Dim(brightness);
        }
        let (shown, brightness) = ((FULL - self.veil.level(3)) / 31, u32::from(brightness));
        let (gain, fade) = (shown * brightness / 16, self.fade_colour.channels());
        let offset = |channel: usize| {
            let faded = u32::from(fade[channel]) * shown * (16 - brightness) / 16;
            (faded + self.veil.level(channel) + 0x80) * 0x1_0001
        };
        Wash::Mix {
            tinted: [0, 1, 2].map(|channel| gain * self.tint.level(channel) / FULL),
            gain,
            offsets: [0, 1, 2].map(offset),
        }
    }
}

/// A change of every colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wash {
    /// Multiplies each channel by so many sixteenths, rounding down. It is the quicker.
    Dim(u8),
    /// Takes each channel to `(level × gain + offset) / 256`.
    Mix {
        /// The gains of a colour that does not glow.
        tinted: [u32; 3],
        /// The gain of one that does.
        gain: u32,
        /// Each is in both halves of its word.
        offsets: [u32; 3],
    },
}

impl Wash {
    #[cfg(gba)]
    pub const NONE: Self = Self::Dim(BRIGHT);

    /// The fades alone.
    pub fn without_tint(mut self) -> Self {
        if let Self::Mix { tinted, gain, .. } = &mut self {
            *tinted = [*gain; 3];
        }
        self
    }

    /// Writes the changed colours, two in a word, without their top bits.
    #[inline(never)]
    pub fn apply(&self, colours: &[u16], words: &mut [u32]) {
        let pairs = colours.as_chunks().0.iter();
        let pairs = pairs.map(|&[first, second]| u32::from(first) | u32::from(second) << 16);
        match self {
            &Self::Dim(level) => {
                for (pair, word) in pairs.zip(words) {
                    *word = dim(pair, level.into());
                }
            }
            Self::Mix {
                tinted,
                gain,
                offsets,
            } => {
                for (pair, word) in pairs.zip(words) {
                    *word = mix(pair, tinted, offsets);
                    let glowing = pair & (u32::from(GLOWS) * 0x1_0001);
                    if glowing != 0 {
                        let mask = glowing - (glowing >> 15);
                        *word = *word & !mask | mix(pair, &[*gain; 3], offsets) & mask;
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn dim(pair: u32, level: u32) -> u32 {
    // Alternate channels of the pair, so that each has four spare bits above it.
    const OUTER: u32 = 0x03E0_7C1F;
    const INNER: u32 = 0x7C1F_03E0 >> 5;
    ((pair & OUTER) * level) >> 4 & OUTER | (((pair >> 5 & INNER) * level) >> 4 & INNER) << 5
}

#[inline(always)]
fn mix(pair: u32, gains: &[u32; 3], offsets: &[u32; 3]) -> u32 {
    const CHANNEL: u32 = 0x001F_001F;
    let channel = |n: usize| {
        let sum = (pair >> (5 * n) & CHANNEL) * gains[n] + offsets[n];
        (sum >> 8 & CHANNEL) << (5 * n)
    };
    channel(0) | channel(1) | channel(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_colour_darkens_channel_by_channel() {
        for level in 0..=16 {
            for colour in 0..0x8000_u16 {
                let scaled = |colour: u16| {
                    [0, 5, 10]
                        .map(|at| (u32::from(colour >> at & 31) * level / 16) << at)
                        .iter()
                        .sum::<u32>()
                };
                let (other, mut word) = (colour ^ 0x5AD3, [0]);
                Wash::Dim(level as u8).apply(&[colour, other | GLOWS], &mut word);
                assert_eq!(word[0], scaled(colour) | scaled(other) << 16);
            }
        }
    }

    #[test]
    fn white_stays_white_whatever_white_fades_interrupt_each_other() {
        let (mut filter, mut random) = (Filter::NONE, fastrand::Rng::with_seed(1));
        filter.fade_colour = Colour::WHITE;
        for _ in 0..2000 {
            filter.fade_to(random.bool().then_some(Colour::WHITE), random.u8(..));
            for _ in 0..random.u8(..40) {
                filter.tick();
                let mut word = [0];
                (filter.wash(random.u8(..=BRIGHT))).apply(&[0x7FFF, 0xFFFF], &mut word);
                assert_eq!(word, [0x7FFF_7FFF]);
            }
        }
    }
}
