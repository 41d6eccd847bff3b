//! A map's two drawbridges, of which one is always up. They change places once a round.

use crate::battle::{Battle, UNITS};
use crate::command::{Event, Events, tell};
use crate::field::Field;
use dimetric::tactics::Spot;
use dimetric::terrain::Level;

/// The decks in one row of a map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    row: i16,
}

impl Span {
    const NONE: Self = Self { row: -1 };

    #[inline(always)]
    pub fn holds(self, spot: Spot) -> bool {
        spot.cell.y == self.row && spot.level != Level::Ground
    }
}

impl Battle {
    /// Which drawbridge is up, 0 or 1, if the field has them.
    pub fn raised_bridge(&self, field: &Field<'_>) -> Option<usize> {
        field.banks.map(|_| self.raised.into())
    }

    /// The decks that are not there, though the field has them.
    #[inline]
    pub(crate) fn gap(&self, field: &Field<'_>) -> Span {
        field.banks.as_ref().map_or(Span::NONE, |banks| Span {
            row: banks[usize::from(self.raised)].cell.y,
        })
    }

    /// At the start of a round, swaps the bridges unless somebody stands on the one that is down.
    pub(crate) fn work_bridges(&mut self, field: &Field<'_>, events: &mut Events) {
        let Some(banks) = field.banks.filter(|_| usize::from(self.turn) % UNITS == 1) else {
            return;
        };
        let bank = banks[usize::from(!self.raised)];
        let span = Span { row: bank.cell.y };
        if (self.units.iter()).any(|unit| unit.is_standing() && span.holds(unit.spot)) {
            return;
        }
        self.raised = !self.raised;
        let units = self.units.iter_mut().map(|unit| &mut unit.spot);
        for spot in units.chain(self.items.iter_mut().map(|item| &mut item.spot)) {
            if span.holds(*spot) {
                *spot = bank;
            }
        }
        tell(events, Event::BridgeRose { bank });
    }
}
