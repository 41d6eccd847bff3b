//! The console's buttons.

use std::ops::BitOr;
use std::str::FromStr;

/// A set of buttons, joined with `|`, or parsed from text such as `RIGHT+A`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(pub(crate) u16);

/// In the order of their bits.
const NAMES: [&str; 10] = [
    "A", "B", "SELECT", "START", "RIGHT", "LEFT", "UP", "DOWN", "R", "L",
];

#[allow(missing_docs)]
impl Keys {
    pub const NONE: Self = Self(0);
    pub const A: Self = Self(1 << 0);
    pub const B: Self = Self(1 << 1);
    pub const SELECT: Self = Self(1 << 2);
    pub const START: Self = Self(1 << 3);
    pub const RIGHT: Self = Self(1 << 4);
    pub const LEFT: Self = Self(1 << 5);
    pub const UP: Self = Self(1 << 6);
    pub const DOWN: Self = Self(1 << 7);
    pub const R: Self = Self(1 << 8);
    pub const L: Self = Self(1 << 9);

    /// A bit for each button, in the hardware's order.
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// The buttons of the low ten bits, for random input.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits as u16 & 0x3ff)
    }
}

impl BitOr for Keys {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromStr for Keys {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        text.split('+').try_fold(Self::NONE, |keys, name| {
            match NAMES.iter().position(|key| key.eq_ignore_ascii_case(name)) {
                Some(bit) => Ok(keys | Self(1 << bit)),
                None => anyhow::bail!("no key is called `{name}`; there are {}", NAMES.join(" ")),
            }
        })
    }
}
