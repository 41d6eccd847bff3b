//! What goes into a battle and what comes out.

use crate::battle::Item;
use crate::forecast::{Attack, Flank, Push};
use crate::unit::{Team, UnitId};
use dimetric::space::{Facing, WorldPos};
use dimetric::tactics::{Flight, Spot, Way};

/// An order to the unit whose turn it is. It may move once and act once, in either order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Walk there, and pick up what lies there.
    Move(Spot),
    /// Take back the move, if nothing has been done since.
    Undo,
    /// Act: attack that spot.
    Attack(Attack, Spot),
    /// Act: fill the pockets with snowballs.
    Scoop,
    /// Face north, east, south or west, and end the turn.
    End(Facing),
}

/// Why a command was refused. The battle is as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each has its message")]
pub enum Illegal {
    BattleOver,
    AlreadyMoved,
    AlreadyActed,
    NothingToUndo,
    Unreachable,
    OutOfRange,
    NoTarget,
    TooFewSnowballs,
    PocketsFull,
    NoSnow,
    DiagonalFacing,
}

impl Illegal {
    /// What to tell the player.
    pub const fn message(self) -> &'static str {
        match self {
            Self::BattleOver => "The fight is over.",
            Self::AlreadyMoved => "Already moved.",
            Self::AlreadyActed => "Already acted.",
            Self::NothingToUndo => "No move to take back.",
            Self::Unreachable => "Can't get there.",
            Self::OutOfRange => "Out of range.",
            Self::NoTarget => "No rival there.",
            Self::TooFewSnowballs => "Not enough snowballs.",
            Self::PocketsFull => "Pockets are full.",
            Self::NoSnow => "No snow on a bridge.",
            Self::DiagonalFacing => "Face along the grid.",
        }
    }
}

impl core::fmt::Display for Illegal {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(self.message())
    }
}

impl core::error::Error for Illegal {}

/// What took a unit's warmth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// An attack, from this side.
    Snow(Flank),
    /// The end of a push.
    Landing,
    /// The cold after dusk.
    Cold,
}

/// Something to show. Events come in the order in which to play them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are described with their events")]
pub enum Event {
    /// The unit walks through the spots of `way`, and ends facing along its last step.
    Walked { unit: UnitId, way: Way },
    /// A move is taken back: the unit is at once where it was.
    Returned {
        unit: UnitId,
        spot: Spot,
        facing: Facing,
    },
    /// The unit turns on the spot.
    Faced { unit: UnitId, facing: Facing },
    /// The unit takes the item in `slot` of [`crate::Battle::items`]. `gain` is the snowballs or
    /// the warmth that it got.
    PickedUp {
        unit: UnitId,
        slot: u8,
        item: Item,
        gain: u8,
    },
    /// An item appears in `slot`: dropped, or put back by an undo.
    Dropped { slot: u8, item: Item },
    /// The unit makes `gain` snowballs.
    Scooped { unit: UnitId, gain: u8 },
    /// The unit attacks. The snow follows `flight.at(time)` from time 0 to `until`.
    Threw {
        unit: UnitId,
        attack: Attack,
        flight: Flight,
        until: u16,
    },
    /// The snow bursts on scenery or, for a lob, on its target.
    Burst { position: WorldPos },
    /// The throw misses the unit.
    Dodged { unit: UnitId },
    /// The unit loses `damage`, and has `warmth` left.
    Hurt {
        unit: UnitId,
        damage: u8,
        warmth: u8,
        harm: Harm,
    },
    /// The unit's next turn is put back.
    Delayed { unit: UnitId },
    /// The unit is knocked back, without turning.
    Pushed { unit: UnitId, push: Push },
    /// The unit falls, and lies where it is for the rest of the battle.
    KnockedOut { unit: UnitId },
    /// The drawbridge in the row of `bank` rises, and the other comes down. Whoever and whatever lay
    /// on it is now on `bank`.
    BridgeRose { bank: Spot },
    /// From now on every turn ends with a loss of warmth.
    DuskFell,
    /// It is this unit's turn.
    TurnBegan { unit: UnitId },
    /// The battle is over.
    Won { team: Team },
}

/// The events of one command. The longest list is a lob's that knocks out five.
pub type Events = heapless::Vec<Event, 20>;

pub(crate) fn tell(events: &mut Events, event: Event) {
    let told = events.push(event);
    debug_assert!(told.is_ok(), "too many events for one command");
}
