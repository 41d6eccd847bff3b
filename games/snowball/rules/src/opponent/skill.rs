//! How well the opponent plays.

/// How well the opponent plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Skill {
    /// Ignores danger and height, often takes a poor shot, and mostly forgets its special move.
    Easy,
    /// Uses height, cover and flanks, with some slips.
    #[default]
    Normal,
    /// The same, with no slips.
    Hard,
}

impl Skill {
    /// From the weakest to the strongest.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// How far it may misjudge a spot or an action, in the units of [`worth`].
    pub const fn blur(self) -> u16 {
        [3000, 800, 0][self as usize]
    }
}
