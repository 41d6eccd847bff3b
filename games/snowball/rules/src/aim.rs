//! What an attack would do. The player is shown this, the opponent weighs it, and the attack
//! itself carries it out, so the three cannot disagree.
//!
//! ```text
//!         F F F         The side that a blow comes from, for a unit that faces up.
//!       S F F F S       Diagonals count for the victim.
//!       S S ↑ S S
//!       S S B S S
//!         B B B
//! ```

use crate::battle::Battle;
use crate::command::Illegal;
use crate::field::Field;
use crate::forecast::LEDGE;
use crate::forecast::{Attack, Forecast};
use crate::situation::Situation;
use crate::unit::{Special, Unit};
use dimetric::space::Cell;
use dimetric::tactics::Spot;
use dimetric::terrain::Level;

/// The most reach that height adds.
const HEIGHT_REACH: u8 = 2;

impl Unit {
    /// Whether an attack carries `distance` cells, from `above` pixels higher than its target.
    #[inline]
    pub(crate) fn reaches(&self, attack: Attack, distance: u32, above: i32) -> bool {
        let farthest =
            u32::from(self.reach()) + u32::from(above >= LEDGE) + u32::from(above >= 2 * LEDGE);
        match attack.special(self.kind) {
            None => (1..=farthest).contains(&distance),
            Some(Special::Lob) => (2..=farthest).contains(&distance),
            Some(Special::Sneak) => distance == 1 && above.abs() <= LEDGE,
            Some(Special::Boulder) => (1..=2).contains(&distance) && above >= -LEDGE,
        }
    }
}

impl Battle {
    /// Whether the active unit may attack in this way, or why not.
    pub fn can_attack(&self, attack: Attack) -> Result<(), Illegal> {
        let unit = self.unit(self.active);
        if self.acted {
            Err(Illegal::AlreadyActed)
        } else if unit.snowballs < attack.cost(unit.kind) {
            Err(Illegal::TooFewSnowballs)
        } else {
            Ok(())
        }
    }

    /// The spots within range of the active unit's attack, whoever is on them.
    pub fn targets<'a>(
        &self,
        field: &'a Field<'_>,
        attack: Attack,
    ) -> impl Iterator<Item = Spot> + use<'a> {
        let (unit, board, gap) = (*self.unit(self.active), field.board(), self.gap(field));
        let (z, Cell { x, y }) = (field.height(unit.spot), unit.spot.cell);
        let most = i16::from(match attack.special(unit.kind) {
            None | Some(Special::Lob) => unit.reach() + HEIGHT_REACH,
            Some(Special::Sneak | Special::Boulder) => 2,
        });
        let cells = (-most..=most).flat_map(move |south| {
            let width = most - south.abs();
            (-width..=width).map(move |east| Cell::new(x + east, y + south))
        });
        let levels = &Level::ALL[..field.levels];
        cells
            .flat_map(move |cell| levels.iter().map(move |&level| Spot { cell, level }))
            .filter(move |&spot| {
                board.open_height(spot).is_some_and(|there| {
                    !gap.holds(spot) && unit.reaches(attack, unit.spot.distance(spot), z - there)
                })
            })
    }

    /// What an attack by the active unit would do, or why it cannot be made. One that something
    /// is in the way of is still allowed.
    pub fn forecast(
        &self,
        field: &Field<'_>,
        attack: Attack,
        target: Spot,
    ) -> Result<Forecast, Illegal> {
        self.can_attack(attack)?;
        let unit = self.unit(self.active);
        let above = field
            .board()
            .open_height(target)
            .filter(|_| !self.gap(field).holds(target))
            .map(|there| field.height(unit.spot) - there);
        if !above.is_some_and(|above| unit.reaches(attack, unit.spot.distance(target), above)) {
            return Err(Illegal::OutOfRange);
        }
        Situation::new(self, field).forecast(field, self.active, attack, target)
    }
}
