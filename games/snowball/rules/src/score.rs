//! How well a battle was won.

use crate::battle::{Battle, DUSK_TURN};
use crate::unit::Team;

/// What a team has to show at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    /// Its units that still stand.
    pub standing: u16,
    /// Their warmth.
    pub warmth: u16,
    /// The turns that were left before dusk.
    pub daylight: u16,
}

impl Score {
    /// The points for each of the three, in that order.
    pub const fn points(self) -> [u16; 3] {
        [100 * self.standing, 5 * self.warmth, 10 * self.daylight]
    }

    /// All of its points.
    pub fn total(self) -> u16 {
        self.points().iter().sum()
    }
}

impl Battle {
    /// A team's score as the battle stands.
    pub fn score(&self, team: Team) -> Score {
        let units = team.members().map(|id| self.unit(id));
        Score {
            standing: units.iter().filter(|unit| unit.is_standing()).count() as u16,
            warmth: units.iter().map(|unit| u16::from(unit.warmth)).sum(),
            daylight: DUSK_TURN.saturating_sub(self.turn),
        }
    }
}
