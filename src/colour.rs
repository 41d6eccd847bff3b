//! The console's colours.

/// One of the console's 32,768 colours. As a `u16` it is RGB555, with red lowest.
///
/// ```
/// use dimetric::Colour;
///
/// const DUSK: Colour = Colour::rgb(0xd0, 0x98, 0xb0);
/// assert_eq!(u16::from(Colour::rgb(255, 0, 0)), 0x001F);
/// assert_eq!(Colour::from(0x7FFF), Colour::WHITE);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Colour(u16);

impl Colour {
    /// No light.
    pub const BLACK: Self = Self(0);
    /// Full light. As a tint it changes nothing.
    pub const WHITE: Self = Self(0x7FFF);

    /// From channels of 0 to 255, of which the console keeps the top five bits.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self(r as u16 >> 3 | (g as u16 >> 3) << 5 | (b as u16 >> 3) << 10)
    }

    /// Red, green and blue, from 0 to 31.
    pub(crate) const fn channels(self) -> [u8; 3] {
        [
            self.0 as u8 & 31,
            (self.0 >> 5) as u8 & 31,
            (self.0 >> 10) as u8,
        ]
    }
}

/// The top bit is ignored, as it is by the hardware.
impl From<u16> for Colour {
    fn from(rgb555: u16) -> Self {
        Self(rgb555 & 0x7FFF)
    }
}

impl From<Colour> for u16 {
    fn from(colour: Colour) -> Self {
        colour.0
    }
}

#[cfg(gba)]
impl From<agb::display::Rgb15> for Colour {
    fn from(colour: agb::display::Rgb15) -> Self {
        colour.0.into()
    }
}

#[cfg(gba)]
impl From<Colour> for agb::display::Rgb15 {
    fn from(colour: Colour) -> Self {
        Self(colour.0)
    }
}
