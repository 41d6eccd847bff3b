//! The console's colours.

/// Five bits each of red, green and blue, red lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Color(pub u16);

impl Color {
    /// No light.
    pub(crate) const BLACK: Self = Self(0);
    /// Full light.
    pub const WHITE: Self = Self(0x7FFF);

    /// Keeps the top five bits of each channel.
    #[inline]
    pub const fn from_rgb8([r, g, b]: [u8; 3]) -> Self {
        Self(r as u16 >> 3 | (g as u16 >> 3) << 5 | (b as u16 >> 3) << 10)
    }

    /// Reads `#rrggbb` or `#rgb`.
    pub fn from_hex(text: &str) -> Option<Self> {
        let digits = text.trim().strip_prefix('#')?.chars();
        let digits: Option<Vec<u8>> = digits.map(|c| Some(c.to_digit(16)? as u8)).collect();
        match *digits? {
            [r, g, b] => Some(Self::from_rgb8([r * 17, g * 17, b * 17])),
            [r, rl, g, gl, b, bl] => Some(Self::from_rgb8([r * 16 + rl, g * 16 + gl, b * 16 + bl])),
            _ => None,
        }
    }

    /// Red, green and blue, from 0 to 31.
    pub fn channels(self) -> [u8; 3] {
        [0, 5, 10].map(|shift| (self.0 >> shift & 31) as u8)
    }

    /// Red, green and blue, stretched to reach 255.
    pub fn to_rgb8(self) -> [u8; 3] {
        self.channels().map(|five| five << 3 | five >> 2)
    }

    /// How unlike two colours look: a weighted square of their distance.
    pub fn difference(self, other: Self) -> u32 {
        let (a, b) = (self.channels(), other.channels());
        let square = |channel: usize| u32::from(a[channel].abs_diff(b[channel])).pow(2);
        3 * square(0) + 4 * square(1) + 2 * square(2)
    }
}
