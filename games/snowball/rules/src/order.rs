//! Charge time. In each tick every standing unit gains its speed; at a full charge it has a turn,
//! which spends the less charge the less it does.

use crate::battle::{Battle, UNITS};
use crate::unit::UnitId;

/// The charge at which a unit's turn comes, and what a turn with a move and an action spends.
pub const FULL_CHARGE: u8 = 100;
/// What a turn saves by not moving, and again by not acting.
const REST: u8 = 20;

/// The counters alone, so that they can be run ahead.
struct Clock {
    charges: [u8; UNITS],
    /// 0 for the knocked-out.
    speeds: [u8; UNITS],
}

impl Clock {
    /// Runs until somebody is ready. The fullest goes first, and of equals the first in the list.
    fn next_ready(&mut self) -> Option<UnitId> {
        loop {
            let (mut fullest, mut most) = (None, 0);
            for index in 0..UNITS {
                if self.speeds[index] != 0 && (fullest.is_none() || self.charges[index] > most) {
                    (fullest, most) = (Some(UnitId(index as u8)), self.charges[index]);
                }
            }
            if fullest.is_none() || most >= FULL_CHARGE {
                return fullest;
            }
            for (charge, speed) in self.charges.iter_mut().zip(&self.speeds) {
                *charge += speed;
            }
        }
    }

    fn spend(&mut self, id: UnitId, cost: u8) {
        self.charges[id.index()] = self.charges[id.index()].saturating_sub(cost);
    }
}

impl Battle {
    fn clock(&self) -> Clock {
        let mut clock = Clock {
            charges: [0; UNITS],
            speeds: [0; UNITS],
        };
        for (index, unit) in self
            .units
            .iter()
            .enumerate()
            .filter(|(_, unit)| unit.is_standing())
        {
            (clock.charges[index], clock.speeds[index]) = (unit.charge, unit.kind.stats().speed);
        }
        clock
    }

    /// The charge that the active unit would spend if it ended its turn now.
    pub const fn turn_cost(&self) -> u8 {
        FULL_CHARGE - REST * (!self.moved as u8 + !self.acted as u8)
    }

    /// The turns after this one, without end: `take` what there is room to show. It supposes that
    /// this turn ends as it stands, and that every later one has a move and an action.
    pub fn coming_order(&self) -> impl Iterator<Item = UnitId> + use<> {
        let mut clock = self.clock();
        clock.spend(self.active, self.turn_cost());
        core::iter::from_fn(move || {
            clock
                .next_ready()
                .inspect(|&id| clock.spend(id, FULL_CHARGE))
        })
    }

    pub(crate) fn begin_turn(&mut self) {
        let mut clock = self.clock();
        self.active = clock.next_ready().unwrap_or(self.active);
        for (unit, charge) in self.units.iter_mut().zip(clock.charges) {
            unit.charge = charge;
        }
        self.turn = self.turn.saturating_add(1);
        (self.moved, self.acted, self.before_move) = (false, false, None);
    }
}
