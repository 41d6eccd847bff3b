//! Carrying out an attack: exactly what its forecast says, with one roll of the dice.

use crate::battle::{Battle, Item, ItemKind};
use crate::command::{Event, Events, Harm, Illegal, tell};
use crate::field::Field;
use crate::forecast::{Attack, Obstruction};
use crate::unit::{Special, UnitId, towards};
use dimetric::tactics::Spot;

impl Battle {
    #[inline(never)]
    pub(crate) fn attack(
        &mut self,
        field: &Field<'_>,
        attack: Attack,
        target: Spot,
        events: &mut Events,
    ) -> Result<(), Illegal> {
        let forecast = self.forecast(field, attack, target)?;
        let id = self.active;
        let unit = &mut self.units[id.index()];
        let is_lob = attack.special(unit.kind) == Some(Special::Lob);
        unit.snowballs -= attack.cost(unit.kind);
        unit.facing = towards(unit.spot, target);
        (self.acted, self.before_move) = (true, None);
        tell(
            events,
            Event::Faced {
                unit: id,
                facing: unit.facing,
            },
        );
        tell(
            events,
            Event::Threw {
                unit: id,
                attack,
                flight: forecast.flight,
                until: forecast.until,
            },
        );
        if is_lob || forecast.obstruction == Some(Obstruction::Scenery) {
            tell(
                events,
                Event::Burst {
                    position: forecast.flight.at(forecast.until),
                },
            );
        }
        for blow in &forecast.blows {
            let unit = blow.unit;
            if blow.chance < 100 && self.dice.below(100) >= u16::from(blow.chance) {
                tell(events, Event::Dodged { unit });
                continue;
            }
            self.hurt(unit, blow.damage, Harm::Snow(blow.flank), events);
            let victim = &mut self.units[unit.index()];
            if blow.delay > 0 && victim.is_standing() {
                victim.charge = victim.charge.saturating_sub(blow.delay);
                tell(events, Event::Delayed { unit });
            }
            if let Some(push) = forecast.push {
                victim.spot = push.rests_on(victim.spot);
                tell(events, Event::Pushed { unit, push });
                if push.damage > 0 && victim.is_standing() {
                    self.hurt(unit, push.damage, Harm::Landing, events);
                }
            }
        }
        for blow in &forecast.blows {
            self.settle(blow.unit, events);
        }
        Ok(())
    }

    pub(crate) fn hurt(&mut self, id: UnitId, damage: u8, harm: Harm, events: &mut Events) {
        let unit = &mut self.units[id.index()];
        unit.warmth = unit.warmth.saturating_sub(damage);
        tell(
            events,
            Event::Hurt {
                unit: id,
                damage,
                warmth: unit.warmth,
                harm,
            },
        );
    }

    /// Knocks out a unit that has just lost the last of its warmth. It drops its snowballs.
    pub(crate) fn settle(&mut self, id: UnitId, events: &mut Events) {
        let unit = &mut self.units[id.index()];
        if unit.is_standing() {
            return;
        }
        unit.charge = 0;
        tell(events, Event::KnockedOut { unit: id });
        if core::mem::take(&mut unit.snowballs) > 0 {
            let (slot, item) = (
                4 + id.0,
                Item {
                    kind: ItemKind::Snowballs,
                    spot: unit.spot,
                },
            );
            self.items[usize::from(slot)] = item;
            self.lying |= 1 << slot;
            tell(events, Event::Dropped { slot, item });
        }
    }
}
