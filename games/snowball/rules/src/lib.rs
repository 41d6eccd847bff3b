//! The rules of Snowball: a four-a-side snowball fight in charge-time turns.
//!
//! A [`Battle`] is plain data, played on a [`Field`]. [`Battle::apply`] is the only way to change
//! it: it takes a [`Command`], from a player or the [`Opponent`], and returns the [`Event`]s to
//! animate. The same seed and commands give the same battle on the console and on the host.
#![no_std]

mod aim;
mod attack;
mod battle;
mod command;
mod drawbridges;
mod field;
mod forecast;
mod opponent;
mod order;
mod random;
mod save;
mod score;
mod situation;
mod turn;
mod unit;

pub use battle::{Battle, DUSK_TURN, ITEMS, Item, ItemKind, Lineup, UNITS};
pub use command::{Command, Event, Events, Harm, Illegal};
pub use field::{Field, FieldError};
pub use forecast::{Attack, Blow, Flank, Forecast, Landing, Obstruction, Push};
pub use opponent::{Opponent, Skill};
pub use order::FULL_CHARGE;
pub use random::Random;
pub use save::{MAP_NAMES, MAPS, Player, Progress, Save, SaveError, Suspended};
pub use score::Score;
pub use unit::{Kind, Special, Stats, Team, Unit, UnitId};
