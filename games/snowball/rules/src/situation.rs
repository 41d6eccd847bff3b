//! Works out forecasts: flights, chances, damage and pushes.

use crate::battle::{Battle, UNITS};
use crate::command::Illegal;
use crate::drawbridges::Span;
use crate::field::Field;
use crate::forecast::{Attack, Blow, Flank, Forecast, LEDGE, Landing, Obstruction, Push};
use crate::unit::{COMPASS, Special, Unit, UnitId, towards};
use dimetric::space::Facing;
use dimetric::tactics::{Flight, Hitbox, Mobility, Spot, Struck};
use dimetric::terrain::Side;

/// Heights on a child, in pixels.
const SHINS: i32 = 4;
const CHEST: i32 = 13;
const HAND: i32 = 20;
const HEAD: u8 = 26;
/// Half a child's width, in world units.
const SHOULDER: u8 = 5;

/// The units as snowballs meet them. The opponent moves one about in here to try a spot.
#[derive(Clone, Debug)]
pub(crate) struct Situation {
    pub units: [Unit; UNITS],
    pub gap: Span,
    bodies: [Hitbox; UNITS],
}

impl Situation {
    pub fn new(battle: &Battle, field: &Field<'_>) -> Self {
        let mut situation = Self {
            units: battle.units,
            gap: battle.gap(field),
            bodies: [Hitbox::default(); UNITS],
        };
        for id in UnitId::ALL {
            situation.put(field, id, battle.unit(id));
        }
        situation
    }

    pub fn put(&mut self, field: &Field<'_>, id: UnitId, unit: &Unit) {
        self.units[id.index()] = *unit;
        let height = if unit.is_standing() { HEAD } else { 0 };
        self.bodies[id.index()] = Hitbox::new(field.position(unit.spot), SHOULDER, height);
    }

    /// The height of a unit's feet.
    #[inline]
    pub fn z(&self, id: UnitId) -> i32 {
        self.bodies[id.index()].foot.z.to_bits() >> 8
    }

    fn standing_on(&self, spot: Spot) -> Option<UnitId> {
        let found = self
            .units
            .iter()
            .position(|unit| unit.spot == spot && unit.is_standing());
        found.map(|index| UnitId(index as u8))
    }

    /// A throw or a boulder from one unit at another, whatever the range.
    pub fn throw(
        &mut self,
        field: &Field<'_>,
        from: UnitId,
        at: UnitId,
        boulder: bool,
    ) -> Forecast {
        let (thrower, target) = (self.units[from.index()], self.units[at.index()].spot);
        let hand = thrower.spot.cell.centre(self.z(from) + HAND);
        let lift = (2 * thrower.spot.distance(target)).min(16) as u8;
        let aim = |situation: &Self, id: UnitId, height| {
            Flight::arc(
                hand,
                situation.units[id.index()]
                    .spot
                    .cell
                    .centre(situation.z(id) + height),
                lift,
            )
        };
        let flight = aim(self, at, CHEST);

        let heights = [from, at].map(|id| core::mem::take(&mut self.bodies[id.index()].height));
        let hit = field.board().trace(&flight, &self.bodies);
        [
            self.bodies[from.index()].height,
            self.bodies[at.index()].height,
        ] = heights;
        let mut forecast = Forecast::along(flight, hit.map(|hit| hit.time));
        let id = match hit.map(|hit| hit.struck) {
            None => at,
            Some(Struck::Hitbox(index)) => {
                forecast.obstruction = Some(Obstruction::Body(UnitId(index as u8)));
                UnitId(index as u8)
            }
            Some(_) => return forecast,
        };

        let mut blow = self.blow(from, id, thrower.power());
        let above = self.z(from) - self.z(id);
        if boulder {
            forecast.push = Some(self.push(field, id, towards(thrower.spot, target)));
        } else {
            let distance = thrower.spot.distance(self.units[id.index()].spot) as i32;
            blow.cover = field.board().trace(&aim(self, id, SHINS), &[]).is_some();
            // 5 for each 6 px: 43/256 is a sixth.
            let height = 5 * above.signum() * ((above.abs().min(18) * 43) >> 8);
            let base = [70, 85, 100][blow.flank as usize];
            blow.chance = (base + height - 5 * (distance - 2).max(0) - 25 * i32::from(blow.cover))
                .clamp(10, 100) as u8;
            blow.damage += 2 * u8::from(above >= LEDGE) + 2 * u8::from(blow.flank == Flank::Back);
        }
        forecast.blows.extend([blow]);
        forecast
    }

    /// A blow that cannot miss.
    fn blow(&self, from: UnitId, at: UnitId, damage: u8) -> Blow {
        let victim = &self.units[at.index()];
        let flank = Flank::of(victim.spot, victim.facing, self.units[from.index()].spot);
        Blow {
            unit: at,
            chance: 100,
            damage,
            delay: 0,
            flank,
            cover: false,
        }
    }

    fn push(&self, field: &Field<'_>, id: UnitId, direction: Facing) -> Push {
        let mut tumbling = Mobility::new(1, 3, u16::MAX);
        tumbling.wades = true;
        let side = COMPASS
            .into_iter()
            .zip(Side::ALL)
            .find(|(facing, _)| *facing == direction)
            .map(|(_, side)| side);
        let mut next = None;
        // A deck comes after the ground under it, and catches the unit first.
        field
            .board()
            .neighbours(self.units[id.index()].spot, &tumbling, |spot, crossed| {
                if Some(crossed) == side && !self.gap.holds(spot) {
                    next = Some(spot);
                }
            });
        let (landing, damage) = match next.filter(|&spot| self.standing_on(spot).is_none()) {
            None => (Landing::Bump, 3),
            Some(spot) if !field.is_open(spot) => (Landing::Splash(spot), 8),
            Some(spot) => match self.z(id) - field.height(spot) {
                ..LEDGE => (Landing::Slide(spot), 0),
                fall => (Landing::Slide(spot), (fall >> 1).min(12) as u8),
            },
        };
        Push {
            direction,
            landing,
            damage,
        }
    }

    pub fn lob(&self, field: &Field<'_>, from: UnitId, target: Spot) -> Forecast {
        let (thrower, z) = (&self.units[from.index()], field.height(target));
        let flight = Flight::arc(
            thrower.spot.cell.centre(self.z(from) + HAND),
            target.cell.centre(z + SHINS),
            44,
        );
        let mut forecast = Forecast::along(
            flight,
            field.board().trace(&flight, &[]).map(|hit| hit.time),
        );
        if forecast.obstruction.is_none() {
            for (id, damage) in self.burst(from, target, z) {
                // Each of the five cells has room for one victim: a bridge leaves more headroom.
                let _ = forecast.blows.push(self.blow(from, id, damage));
            }
        }
        forecast
    }

    /// Who is under a lob that bursts on a spot at height `z`, and what each loses.
    pub fn burst(
        &self,
        from: UnitId,
        target: Spot,
        z: i32,
    ) -> impl Iterator<Item = (UnitId, u8)> + '_ {
        let power = self.units[from.index()].power();
        (0..)
            .map(UnitId)
            .zip(&self.units)
            .filter_map(move |(id, unit)| {
                let distance = unit.spot.distance(target);
                (distance <= 1
                    && unit.is_standing()
                    && id != from
                    && (self.z(id) - z).abs() <= LEDGE)
                    .then(|| (id, power - 4 - 2 * distance as u8))
            })
    }

    pub fn sneak(&self, field: &Field<'_>, from: UnitId, at: UnitId) -> Forecast {
        let hand = |id: UnitId| self.units[id.index()].spot.cell.centre(self.z(id) + HAND);
        let flight = Flight::line(hand(from), hand(at));
        let mut forecast = Forecast::along(
            flight,
            field.board().trace(&flight, &[]).map(|hit| hit.time),
        );
        if forecast.obstruction.is_none() {
            let mut blow = self.blow(from, at, self.units[from.index()].power());
            blow.damage = blow.damage + [0, 3, 8][blow.flank as usize] - 4;
            blow.delay = [10, 20, 30][blow.flank as usize];
            forecast.blows.extend([blow]);
        }
        forecast
    }

    /// Any attack on a spot that is in range.
    pub fn forecast(
        &mut self,
        field: &Field<'_>,
        from: UnitId,
        attack: Attack,
        target: Spot,
    ) -> Result<Forecast, Illegal> {
        let rival = self
            .standing_on(target)
            .filter(|id| id.team() != from.team())
            .ok_or(Illegal::NoTarget);
        Ok(match attack.special(self.units[from.index()].kind) {
            None => self.throw(field, from, rival?, false),
            Some(Special::Boulder) => self.throw(field, from, rival?, true),
            Some(Special::Sneak) => self.sneak(field, from, rival?),
            Some(Special::Lob) => self.lob(field, from, target),
        })
    }
}

impl Forecast {
    /// A flight that hits nobody, and that scenery may stop.
    fn along(flight: Flight, stopped: Option<u16>) -> Self {
        Self {
            flight,
            until: stopped.unwrap_or(Flight::END),
            obstruction: stopped.map(|_| Obstruction::Scenery),
            blows: heapless::Vec::new(),
            push: None,
        }
    }
}
