//! The kinds of attack, and what one is foreseen to do.

use crate::unit::{Kind, Special, UnitId};
use dimetric::space::Facing;
use dimetric::tactics::{Flight, Spot};

/// A height, in pixels, that is worth a cell of reach. A burst and an arm reach as far up or down.
pub(crate) const LEDGE: i32 = 12;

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
