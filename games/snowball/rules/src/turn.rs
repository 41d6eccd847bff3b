//! Carrying out commands: moving, picking up, scooping and ending a turn.

use crate::battle::{Battle, BeforeMove, DUSK_TURN, ItemKind};
use crate::command::{Command, Event, Events, Harm, Illegal, tell};
use crate::field::Field;
use crate::unit::{COMPASS, Unit, towards};
use dimetric::space::Facing;
use dimetric::tactics::{Range, Spot};

/// The warmth that an apple gives back.
const APPLE: u8 = 12;

impl Unit {
    /// Uses an item, and returns the snowballs or the warmth gained.
    pub(crate) fn take(&mut self, item: ItemKind) -> u8 {
        let stats = self.kind.stats();
        let (amount, new) = match item {
            ItemKind::Snowballs => (&mut self.snowballs, stats.pockets),
            ItemKind::Apple => {
                let warmed = (self.warmth + APPLE).min(stats.warmth);
                (&mut self.warmth, warmed)
            }
            ItemKind::Mitten | ItemKind::Lantern => {
                self.mitten |= item == ItemKind::Mitten;
                self.lantern |= item == ItemKind::Lantern;
                return 0;
            }
        };
        new - core::mem::replace(amount, new)
    }
}

impl Battle {
    /// Carries out a command for the active unit, and says what happened.
    pub fn apply(&mut self, field: &Field<'_>, command: Command) -> Result<Events, Illegal> {
        if self.winner().is_some() {
            return Err(Illegal::BattleOver);
        }
        let mut events = Events::new();
        match command {
            Command::Move(spot) => self.search_and_walk(field, spot, &mut events)?,
            Command::Undo => self.undo(&mut events)?,
            Command::Attack(attack, target) => self.attack(field, attack, target, &mut events)?,
            Command::Scoop => {
                self.can_scoop(field)?;
                let gain = self.units[self.active.index()].take(ItemKind::Snowballs);
                (self.acted, self.before_move) = (true, None);
                tell(
                    &mut events,
                    Event::Scooped {
                        unit: self.active,
                        gain,
                    },
                );
            }
            Command::End(facing) => self.end_turn(field, facing, &mut events)?,
        }
        if let Some(team) = self.winner() {
            tell(&mut events, Event::Won { team });
        }
        Ok(events)
    }

    /// Whether the active unit may scoop, or why not.
    pub fn can_scoop(&self, field: &Field<'_>) -> Result<(), Illegal> {
        let unit = self.unit(self.active);
        if self.acted {
            Err(Illegal::AlreadyActed)
        } else if unit.snowballs >= unit.kind.stats().pockets {
            Err(Illegal::PocketsFull)
        } else if !field.has_snow(unit.spot) {
            Err(Illegal::NoSnow)
        } else {
            Ok(())
        }
    }

    /// As [`Command::Move`], for a caller who has the active unit's [`Self::movement`] already. On
    /// storeys, searching it again can take a whole frame.
    pub fn move_within(&mut self, range: &Range, to: Spot) -> Result<Events, Illegal> {
        let mut events = Events::new();
        self.walk(range, to, &mut events).map(|()| events)
    }

    #[inline(never)]
    fn search_and_walk(
        &mut self,
        field: &Field<'_>,
        to: Spot,
        events: &mut Events,
    ) -> Result<(), Illegal> {
        let mut range = Range::new();
        self.movement(field, self.active, &mut range);
        self.walk(&range, to, events)
    }

    fn walk(&mut self, range: &Range, to: Spot, events: &mut Events) -> Result<(), Illegal> {
        if self.winner().is_some() {
            return Err(Illegal::BattleOver);
        } else if self.moved {
            return Err(Illegal::AlreadyMoved);
        }
        let (id, before) = (self.active, *self.unit(self.active));
        let way = range
            .way_to(to)
            .filter(|way| way.len() > 0)
            .ok_or(Illegal::Unreachable)?;
        let last_but_one = way
            .clone()
            .take(way.len() - 1)
            .last()
            .unwrap_or(before.spot);
        tell(events, Event::Walked { unit: id, way });

        let unit = &mut self.units[id.index()];
        (unit.spot, unit.facing) = (to, towards(last_but_one, to));
        let mut taken = 0;
        for (slot, &item) in (0..).zip(&self.items) {
            if self.lying >> slot & 1 != 0 && item.spot == to {
                taken |= 1 << slot;
                tell(
                    events,
                    Event::PickedUp {
                        unit: id,
                        slot,
                        item,
                        gain: unit.take(item.kind),
                    },
                );
            }
        }
        self.lying &= !taken;
        (self.moved, self.before_move) = (
            true,
            Some(BeforeMove {
                unit: before,
                taken,
            }),
        );
        Ok(())
    }

    fn undo(&mut self, events: &mut Events) -> Result<(), Illegal> {
        let BeforeMove { unit, taken } = self.before_move.take().ok_or(Illegal::NothingToUndo)?;
        self.units[self.active.index()] = unit;
        self.lying |= taken;
        self.moved = false;
        tell(
            events,
            Event::Returned {
                unit: self.active,
                spot: unit.spot,
                facing: unit.facing,
            },
        );
        for (slot, item) in self.items().filter(|(slot, _)| taken >> slot & 1 != 0) {
            tell(events, Event::Dropped { slot, item });
        }
        Ok(())
    }

    /// The warmth that the active unit will lose to the cold when its turn ends.
    pub const fn cold(&self) -> u8 {
        match self.turn.checked_sub(DUSK_TURN) {
            None => 0,
            Some(late @ ..64) => 2 + (late >> 2) as u8,
            Some(_) => 18,
        }
    }

    fn end_turn(
        &mut self,
        field: &Field<'_>,
        facing: Facing,
        events: &mut Events,
    ) -> Result<(), Illegal> {
        if !COMPASS.contains(&facing) {
            return Err(Illegal::DiagonalFacing);
        }
        let (id, cost) = (self.active, self.turn_cost());
        let unit = &mut self.units[id.index()];
        (unit.facing, unit.charge) = (facing, unit.charge.saturating_sub(cost));
        self.before_move = None;
        tell(events, Event::Faced { unit: id, facing });
        if self.cold() > 0 {
            self.hurt(id, self.cold(), Harm::Cold, events);
            self.settle(id, events);
        }
        if self.winner().is_none() {
            self.begin_turn();
            self.work_bridges(field, events);
            if self.turn == DUSK_TURN {
                tell(events, Event::DuskFell);
            }
            tell(events, Event::TurnBegan { unit: self.active });
        }
        Ok(())
    }
}
