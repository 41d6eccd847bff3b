//! A battle's state, and what can be read from it.

use crate::field::Field;
use crate::random::Random;
use crate::unit::{Kind, Team, Unit, UnitId, towards};
use dimetric::tactics::{Passage, Range, Spot};

/// Units in a battle.
pub const UNITS: usize = 8;
/// Slots for items: the map's four, then one for what each unit drops.
pub const ITEMS: usize = 4 + UNITS;
/// From this turn on, every unit loses warmth at the end of its turn: so every battle ends.
pub const DUSK_TURN: u16 = 70;

/// Something to pick up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    /// Fills the pockets.
    Snowballs,
    /// Gives back warmth.
    Apple,
    /// Adds power for the rest of the battle.
    Mitten,
    /// Adds a cell of reach for the rest of the battle.
    Lantern,
}

impl ItemKind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Snowballs, Self::Apple, Self::Mitten, Self::Lantern];
}

/// An item on the ground. Whoever ends a move on it takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    /// What it is.
    pub kind: ItemKind,
    /// Where it lies.
    pub spot: Spot,
}

/// Who and what starts on each marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lineup {
    /// On `blue-1` to `blue-4`.
    pub blue: [Kind; 4],
    /// On `red-1` to `red-4`.
    pub red: [Kind; 4],
    /// On `item-1` to `item-4`.
    pub items: [ItemKind; 4],
}

impl Lineup {
    /// Two kids, a scout and a bruiser a side, and one item of each kind.
    pub const EVEN: Self = {
        let team = [Kind::Kid, Kind::Scout, Kind::Bruiser, Kind::Kid];
        Self {
            blue: team,
            red: team,
            items: ItemKind::ALL,
        }
    };
}

/// What an undo puts back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BeforeMove {
    pub unit: Unit,
    /// A bit for each slot whose item the move took.
    pub taken: u16,
}

/// Everything that changes in a battle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Battle {
    pub(crate) units: [Unit; UNITS],
    /// An item stays in its slot when it is taken, so that an undo can put it back.
    pub(crate) items: [Item; ITEMS],
    /// A bit for each slot whose item is on the ground.
    pub(crate) lying: u16,
    pub(crate) dice: Random,
    pub(crate) turn: u16,
    pub(crate) active: UnitId,
    pub(crate) moved: bool,
    pub(crate) acted: bool,
    pub(crate) before_move: Option<BeforeMove>,
    /// The second drawbridge is up, and not the first.
    pub(crate) raised: bool,
}

impl Battle {
    /// A battle at the start of its first turn.
    pub fn new(field: &Field<'_>, lineup: &Lineup, seed: u32) -> Self {
        let mut dice = Random::new(seed);
        let units = UnitId::ALL.map(|id| {
            let (index, spot) = (id.index(), field.places[id.index()]);
            let kind = [lineup.blue, lineup.red][index >> 2][index & 3];
            Unit {
                kind,
                spot,
                facing: towards(spot, field.places[index ^ 4]),
                warmth: kind.stats().warmth,
                snowballs: kind.stats().pockets,
                charge: dice.below(30) as u8,
                mitten: false,
                lantern: false,
            }
        });
        let items = core::array::from_fn(|slot| match lineup.items.get(slot) {
            Some(&kind) => Item {
                kind,
                spot: field.places[UNITS + slot],
            },
            None => Item {
                kind: ItemKind::Snowballs,
                spot: Spot::default(),
            },
        });
        let mut battle = Self {
            units,
            items,
            lying: 0b1111,
            dice,
            turn: 0,
            active: UnitId(0),
            moved: false,
            acted: false,
            before_move: None,
            raised: false,
        };
        battle.begin_turn();
        battle
    }

    /// One unit.
    #[inline]
    pub const fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.index()]
    }

    /// The unit whose turn it is.
    #[inline]
    pub const fn active(&self) -> UnitId {
        self.active
    }

    /// The number of this turn, from 1.
    pub const fn turn(&self) -> u16 {
        self.turn
    }

    /// The unit that stands on `spot`. The knocked-out do not count.
    pub fn standing_on(&self, spot: Spot) -> Option<UnitId> {
        let found = self
            .units
            .iter()
            .position(|unit| unit.spot == spot && unit.is_standing());
        found.map(|index| UnitId(index as u8))
    }

    /// The items on the ground, each with its slot: a number below [`ITEMS`].
    pub fn items(&self) -> impl Iterator<Item = (u8, Item)> + '_ {
        (0..)
            .zip(&self.items)
            .filter(|(slot, _)| self.lying >> slot & 1 != 0)
            .map(|(slot, item)| (slot, *item))
    }

    /// The team that has won, once the other has nobody standing.
    pub fn winner(&self) -> Option<Team> {
        let stands = |team: &[Unit]| team.iter().any(Unit::is_standing);
        match (stands(&self.units[..4]), stands(&self.units[4..])) {
            (true, true) => None,
            (true, false) => Some(Team::Blue),
            (false, _) => Some(Team::Red),
        }
    }

    /// Whether the active unit has moved in this turn.
    pub const fn has_moved(&self) -> bool {
        self.moved
    }

    /// Whether the active unit has acted in this turn.
    pub const fn has_acted(&self) -> bool {
        self.acted
    }

    /// Whether [`crate::Command::Undo`] is legal.
    pub const fn can_undo(&self) -> bool {
        self.before_move.is_some()
    }

    /// Fills `range` with where a unit could walk. It passes friends, but not rivals.
    pub fn movement(&self, field: &Field<'_>, id: UnitId, range: &mut Range) {
        let unit = self.unit(id);
        range.start(unit.spot, field.mobility(unit.kind));
        while self.widen(field, id, range) {}
    }

    /// One step of [`Self::movement`], after `range.start`. Returns `false` when it is complete.
    #[inline(never)]
    pub fn widen(&self, field: &Field<'_>, id: UnitId, range: &mut Range) -> bool {
        let gap = self.gap(field);
        range.advance(&field.board(), |spot| match self.standing_on(spot) {
            None if gap.holds(spot) || spot.level.index() >= Field::LEVELS => Passage::Closed,
            None => Passage::Open,
            Some(other) if other.team() == id.team() => Passage::Through,
            Some(_) => Passage::Closed,
        })
    }
}
