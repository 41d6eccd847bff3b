//! What is kept on the cartridge, as bytes. Numbers are little-endian.
//!
//! ```text
//!   "SNOW"  version: u16  length: u16  the body, of that length  CRC-32 of all before it: u32
//! ```
//!
//! Every version keeps this envelope: it is how a newer save is told from a damaged one. Version 1
//! had three maps, and no scores, dock or drawbridges.

use crate::battle::{Battle, BeforeMove, ITEMS, Item, ItemKind, UNITS};
use crate::field::Field;
use crate::opponent::Skill;
use crate::order::FULL_CHARGE;
use crate::random::Random;
use crate::unit::{COMPASS, Kind, Unit, UnitId};
use dimetric::space::{Cell, Dock};
use dimetric::tactics::Spot;
use dimetric::terrain::Level;

/// The battles of the game, each on its own map.
pub const MAPS: usize = MAP_NAMES.len();
/// Their files in `maps/`, in the order that a save has them.
pub const MAP_NAMES: [&str; 6] = [
    "schoolyard",
    "millpond",
    "hilltop",
    "icehouse",
    "lock",
    "keep",
];
/// Those that version 1 had. They are still the first.
const FIRST_MAPS: usize = 3;

const MAGIC: &[u8; 4] = b"SNOW";
const HEADER: usize = 8;
static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

/// Who gives a team its commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// Somebody at the console.
    Human,
    /// The opponent.
    Computer(Skill),
}

const PLAYERS: [Player; 4] = [
    Player::Human,
    Player::Computer(Skill::Easy),
    Player::Computer(Skill::Normal),
    Player::Computer(Skill::Hard),
];
const RECORDS: [Option<Skill>; 4] = [
    None,
    Some(Skill::Easy),
    Some(Skill::Normal),
    Some(Skill::Hard),
];

/// How far the player has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// For each map, the strongest opponent beaten there.
    pub beaten: [Option<Skill>; MAPS],
    /// For each map, the best score; 0 if there is none.
    pub scores: [u16; MAPS],
    /// The opponent last chosen.
    pub skill: Skill,
    /// Bits for the game to use as it likes: lessons shown, options.
    pub flags: u16,
}

/// A battle put aside. It may be at any point of a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suspended {
    /// The number of its map, below [`MAPS`].
    pub map: u8,
    /// Who plays blue, and who red.
    pub players: [Player; 2],
    /// Where the camera was.
    pub dock: Dock,
    /// The battle. Check [`Battle::fits`] before going on with it.
    pub battle: Battle,
}

/// Everything that is saved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Save {
    /// How far the player has come.
    pub progress: Progress,
    /// The battle to go on with.
    pub suspended: Option<Suspended>,
}

/// Why bytes are not a save that this version can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveError {
    /// Nothing was ever written: no bytes, all `00` or all `FF`.
    Blank,
    /// They are cut short, altered or impossible.
    Damaged,
    /// They are intact, and of this later version. Do not overwrite them unasked.
    Newer(u16),
}

impl core::fmt::Display for SaveError {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Blank => f.write_str("there is no save"),
            Self::Damaged => f.write_str("the save is damaged"),
            Self::Newer(version) => write!(
                f,
                "the save is of version {version}; this game reads version {}",
                Save::VERSION
            ),
        }
    }
}

impl core::error::Error for SaveError {}

type Bytes = heapless::Vec<u8, { Save::MAX_BYTES }>;

impl Save {
    /// The version that [`Self::encode`] writes.
    pub const VERSION: u16 = 2;
    /// The most bytes that it writes.
    pub const MAX_BYTES: usize = 192;

    /// The save as bytes.
    pub fn encode(&self) -> heapless::Vec<u8, { Self::MAX_BYTES }> {
        let mut out = Writer(Bytes::new());
        out.bytes(MAGIC);
        out.bytes(&Self::VERSION.to_le_bytes());
        out.bytes(&[0, 0]);
        for record in self.progress.beaten {
            out.choice(&RECORDS, record);
        }
        for score in self.progress.scores {
            out.bytes(&score.to_le_bytes());
        }
        out.choice(&Skill::ALL, self.progress.skill);
        out.bytes(&self.progress.flags.to_le_bytes());
        out.bytes(&[self.suspended.is_some().into()]);
        if let Some(suspended) = &self.suspended {
            out.bytes(&[suspended.map]);
            for player in suspended.players {
                out.choice(&PLAYERS, player);
            }
            out.bytes(&[suspended.dock.index()]);
            out.battle(&suspended.battle);
        }
        let length = (out.0.len() - HEADER) as u16;
        out.0[HEADER - 2..HEADER].copy_from_slice(&length.to_le_bytes());
        out.bytes(&CRC.checksum(&out.0).to_le_bytes());
        out.0
    }

    /// Reads the save at the start of `bytes`. More may follow it.
    pub fn decode(bytes: &[u8]) -> Result<Self, SaveError> {
        if [0x00, 0xFF]
            .iter()
            .any(|fill| bytes.iter().all(|byte| byte == fill))
        {
            return Err(SaveError::Blank);
        }
        match open_envelope(bytes) {
            Some((version @ 1..=Self::VERSION, body)) => {
                Reader(body).save(version).ok_or(SaveError::Damaged)
            }
            Some((version, _)) if version > Self::VERSION => Err(SaveError::Newer(version)),
            _ => Err(SaveError::Damaged),
        }
    }
}

/// The version and the body, if the envelope is intact.
fn open_envelope(bytes: &[u8]) -> Option<(u16, &[u8])> {
    let mut reader = Reader(bytes.strip_prefix(MAGIC)?);
    let (version, length) = (reader.number()?, reader.number()?);
    let (sealed, rest) = bytes.split_at_checked(HEADER + usize::from(length))?;
    rest.starts_with(&CRC.checksum(sealed).to_le_bytes())
        .then(|| (version, &sealed[HEADER..]))
}

impl Battle {
    /// A checksum of the whole state, the same on every machine.
    pub fn hash(&self) -> u32 {
        let mut out = Writer(Bytes::new());
        out.battle(self);
        CRC.checksum(&out.0)
    }

    /// Whether every unit and item is where one can be on this field.
    pub fn fits(&self, field: &Field<'_>) -> bool {
        let units = self
            .units
            .iter()
            .chain(self.before_move.as_ref().map(|before| &before.unit));
        units
            .map(|unit| unit.spot)
            .chain(self.items().map(|(_, item)| item.spot))
            .all(|spot| field.is_open(spot) && !self.gap(field).holds(spot))
    }

    /// What the rules take for granted, beyond each number being in its range.
    fn is_consistent(&self) -> bool {
        let alone = UnitId::ALL.into_iter().all(|id| {
            !self.unit(id).is_standing() || self.standing_on(self.unit(id).spot) == Some(id)
        });
        let undoable = self.before_move.is_none_or(|BeforeMove { unit, taken }| {
            self.moved
                && unit.is_standing()
                && unit.kind == self.unit(self.active).kind
                && self.standing_on(unit.spot).is_none()
                && taken >> ITEMS == 0
        });
        let playable = self.unit(self.active).is_standing() || self.winner().is_some();
        alone && undoable && playable && self.lying >> ITEMS == 0
    }
}

struct Writer(Bytes);

impl Writer {
    fn bytes(&mut self, bytes: &[u8]) {
        let written = self.0.extend_from_slice(bytes);
        debug_assert!(written.is_ok(), "a save has outgrown Save::MAX_BYTES");
    }

    fn choice<T: PartialEq>(&mut self, all: &[T], chosen: T) {
        self.bytes(&[all.iter().position(|each| *each == chosen).unwrap_or(0) as u8]);
    }

    fn spot(&mut self, spot: Spot) {
        self.bytes(&[spot.cell.x as u8, spot.cell.y as u8, spot.level as u8]);
    }

    fn unit(&mut self, unit: &Unit) {
        self.choice(&Kind::ALL, unit.kind);
        self.spot(unit.spot);
        self.choice(&COMPASS, unit.facing);
        self.bytes(&[
            unit.warmth,
            unit.snowballs,
            unit.charge,
            unit.mitten.into(),
            unit.lantern.into(),
        ]);
    }

    fn battle(&mut self, battle: &Battle) {
        battle.units.iter().for_each(|unit| self.unit(unit));
        for item in &battle.items {
            self.choice(&ItemKind::ALL, item.kind);
            self.spot(item.spot);
        }
        self.bytes(&battle.lying.to_le_bytes());
        self.bytes(&battle.dice.0.to_le_bytes());
        self.bytes(&battle.turn.to_le_bytes());
        self.bytes(&[
            battle.active.0,
            battle.moved.into(),
            battle.acted.into(),
            battle.can_undo().into(),
        ]);
        if let Some(before) = &battle.before_move {
            self.unit(&before.unit);
            self.bytes(&before.taken.to_le_bytes());
        }
        self.bytes(&[battle.raised.into()]);
    }
}

/// Each method gives `None` for a value that is missing or out of range.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn bytes<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    fn number(&mut self) -> Option<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    fn up_to(&mut self, most: u8) -> Option<u8> {
        self.bytes().map(|[byte]| byte).filter(|&byte| byte <= most)
    }

    fn choice<T: Copy>(&mut self, all: &[T]) -> Option<T> {
        all.get(usize::from(self.up_to(u8::MAX)?)).copied()
    }

    fn flag(&mut self) -> Option<bool> {
        self.choice(&[false, true])
    }

    fn several<T, const N: usize>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<[T; N]> {
        let mut all = heapless::Vec::<T, N>::new();
        while !all.is_full() {
            all.push(read(self)?).ok()?;
        }
        all.into_array().ok()
    }

    fn spot(&mut self) -> Option<Spot> {
        let [x, y] = self.several(|this| this.up_to(Field::MAX_SIDE as u8 - 1).map(i16::from))?;
        let level = self.choice(&Level::ALL[..Field::LEVELS])?;
        Some(Spot {
            cell: Cell::new(x, y),
            level,
        })
    }

    fn unit(&mut self) -> Option<Unit> {
        let kind = self.choice(&Kind::ALL)?;
        Some(Unit {
            kind,
            spot: self.spot()?,
            facing: self.choice(&COMPASS)?,
            warmth: self.up_to(kind.stats().warmth)?,
            snowballs: self.up_to(kind.stats().pockets)?,
            charge: self.up_to(FULL_CHARGE + kind.stats().speed)?,
            mitten: self.flag()?,
            lantern: self.flag()?,
        })
    }

    fn battle(&mut self, version: u16) -> Option<Battle> {
        let battle = Battle {
            units: self.several(Self::unit)?,
            items: self.several(|this| {
                Some(Item {
                    kind: this.choice(&ItemKind::ALL)?,
                    spot: this.spot()?,
                })
            })?,
            lying: self.number()?,
            dice: Random(u32::from_le_bytes(self.bytes()?)),
            turn: self.number()?,
            active: UnitId(self.up_to(UNITS as u8 - 1)?),
            moved: self.flag()?,
            acted: self.flag()?,
            before_move: match self.flag()? {
                true => Some(BeforeMove {
                    unit: self.unit()?,
                    taken: self.number()?,
                }),
                false => None,
            },
            raised: version > 1 && self.flag()?,
        };
        battle.is_consistent().then_some(battle)
    }

    fn save(mut self, version: u16) -> Option<Save> {
        let maps = if version > 1 { MAPS } else { FIRST_MAPS };
        let mut beaten = [None; MAPS];
        for record in &mut beaten[..maps] {
            *record = self.choice(&RECORDS)?;
        }
        let progress = Progress {
            beaten,
            scores: if version > 1 {
                self.several(Self::number)?
            } else {
                [0; MAPS]
            },
            skill: self.choice(&Skill::ALL)?,
            flags: self.number()?,
        };
        let suspended = match self.flag()? {
            true => Some(Suspended {
                map: self.up_to(maps as u8 - 1)?,
                players: self.several(|this| this.choice(&PLAYERS))?,
                dock: Dock::new(if version > 1 { self.up_to(3)? } else { 0 }),
                battle: self.battle(version)?,
            }),
            false => None,
        };
        self.0.is_empty().then_some(Save {
            progress,
            suspended,
        })
    }
}
