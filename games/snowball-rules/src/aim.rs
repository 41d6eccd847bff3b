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
use crate::scene::Scene;
use crate::unit::{Kind, Special, Unit, UnitId};
use dimetric::space::{Cell, Facing};
use dimetric::tactics::{Flight, Spot};
use dimetric::terrain::Level;

/// A height, in pixels, that is worth a cell of reach. A burst and an arm reach as far up or down.
pub(crate) const LEDGE: i32 = 12;
/// The most reach that height adds.
const HEIGHT_REACH: u8 = 2;

/// A way to attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    /// One snowball at one rival.
    Throw,
    /// The unit's [`Special`].
    Special,
}

impl Attack {
    /// The special move that this is for a kind of unit, if it is one.
    #[inline]
    pub const fn special(self, kind: Kind) -> Option<Special> {
        match self {
            Self::Throw => None,
            Self::Special => Some(kind.stats().special),
        }
    }

    /// The snowballs that it takes.
    #[inline]
    pub const fn cost(self, kind: Kind) -> u8 {
        match self.special(kind) {
            None => 1,
            Some(special) => special.cost(),
        }
    }
}

/// The side of its victim that a blow comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "see the module's diagram")]
pub enum Flank {
    Front,
    Side,
    Back,
}

impl Flank {
    /// The side that a unit on `spot` shows to `attacker`.
    pub fn of(spot: Spot, facing: Facing, attacker: Spot) -> Self {
        let (east, south) = (
            i32::from(attacker.cell.x) - i32::from(spot.cell.x),
            i32::from(attacker.cell.y) - i32::from(spot.cell.y),
        );
        let (ahead, aside) = match facing {
            Facing::North => (-south, east),
            Facing::East => (east, south),
            Facing::West => (-east, south),
            _ => (south, east),
        };
        if ahead >= aside.abs() {
            Self::Front
        } else if -ahead > aside.abs() {
            Self::Back
        } else {
            Self::Side
        }
    }
}

/// What an attack does to one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blow {
    /// Who is hit. It may be a friend, or somebody in the way.
    pub unit: UnitId,
    /// The chance of a hit, out of 100.
    pub chance: u8,
    /// The warmth that a hit takes.
    pub damage: u8,
    /// The charge that a hit takes.
    pub delay: u8,
    /// The side that it comes from.
    pub flank: Flank,
    /// Low scenery shields the victim, which has lowered the chance.
    pub cover: bool,
}

/// What is in an attack's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstruction {
    /// The snow is wasted.
    Scenery,
    /// This unit gets it instead.
    Body(UnitId),
}

/// How a push ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    /// On the next spot, with a fall if that is well below.
    Slide(Spot),
    /// In the water there. The unit scrambles back to where it stood.
    Splash(Spot),
    /// Against a wall, a fence, a unit or the map's edge. The unit stays where it is.
    Bump,
}

/// A boulder's knock-back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Push {
    /// Which way.
    pub direction: Facing,
    /// How it ends.
    pub landing: Landing,
    /// The further warmth that this takes.
    pub damage: u8,
}

impl Push {
    /// Where a unit that is pushed from `spot` ends up.
    pub const fn rests_on(&self, spot: Spot) -> Spot {
        match self.landing {
            Landing::Slide(next) => next,
            Landing::Splash(_) | Landing::Bump => spot,
        }
    }
}

/// What an attack would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forecast {
    /// The snow's path.
    pub flight: Flight,
    /// The time at which it stops, out of [`Flight::END`].
    pub until: u16,
    /// What stops it early.
    pub obstruction: Option<Obstruction>,
    /// Everybody that it would hit: nobody if scenery is in the way, several for a lob.
    pub blows: heapless::Vec<Blow, 5>,
    /// What then happens to a boulder's victim.
    pub push: Option<Push>,
}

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
        let (unit, board) = (*self.unit(self.active), field.board());
        let (z, Cell { x, y }) = (field.height(unit.spot), unit.spot.cell);
        let most = i16::from(match attack.special(unit.kind) {
            None | Some(Special::Lob) => unit.reach() + HEIGHT_REACH,
            Some(Special::Sneak | Special::Boulder) => 2,
        });
        let cells = (-most..=most).flat_map(move |south| {
            let width = most - south.abs();
            (-width..=width).map(move |east| Cell::new(x + east, y + south))
        });
        cells
            .flat_map(|cell| [Level::Ground, Level::Deck].map(|level| Spot { cell, level }))
            .filter(move |&spot| {
                board
                    .open_height(spot)
                    .is_some_and(|there| unit.reaches(attack, unit.spot.distance(spot), z - there))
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
            .map(|there| field.height(unit.spot) - there);
        if !above.is_some_and(|above| unit.reaches(attack, unit.spot.distance(target), above)) {
            return Err(Illegal::OutOfRange);
        }
        Scene::new(self, field).forecast(field, self.active, attack, target)
    }
}
