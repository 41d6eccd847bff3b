//! The children: their teams, their kinds and what each kind can do.

use dimetric::space::Facing;
use dimetric::tactics::Spot;

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    /// Units 0 to 3, on the markers `blue-1` to `blue-4`.
    Blue,
    /// Units 4 to 7, on the markers `red-1` to `red-4`.
    Red,
}

impl Team {
    /// The other side.
    pub const fn other(self) -> Self {
        match self {
            Self::Blue => Self::Red,
            Self::Red => Self::Blue,
        }
    }

    /// The team's four units.
    pub const fn members(self) -> [UnitId; 4] {
        let first = self as u8 * 4;
        [
            UnitId(first),
            UnitId(first + 1),
            UnitId(first + 2),
            UnitId(first + 3),
        ]
    }
}

/// One of the eight units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UnitId(pub(crate) u8);

impl UnitId {
    /// Blue's units, then red's.
    pub const ALL: [Self; 8] = [
        Self(0),
        Self(1),
        Self(2),
        Self(3),
        Self(4),
        Self(5),
        Self(6),
        Self(7),
    ];

    /// 0 to 7.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize & 7
    }

    /// Its side.
    #[inline]
    pub const fn team(self) -> Team {
        if self.0 < 4 { Team::Blue } else { Team::Red }
    }
}

/// A kind of unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Throws farthest, and can lob.
    Kid,
    /// Quick, nimble and easily chilled.
    Scout,
    /// Slow, warm and strong.
    Bruiser,
}

/// A kind's own move. None of them misses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    /// A high throw at any spot two or more cells away. It clears cover, and bursts over that
    /// spot and the four beside it, on friend and foe.
    Lob,
    /// Snow down a neighbour's collar. It hurts most from behind, and puts the victim's turn back.
    Sneak,
    /// A huge snowball, thrown up to two cells. It knocks the victim back a cell: off a ledge,
    /// into water or against whatever is there.
    Boulder,
}

impl Special {
    /// Its name in a menu.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lob => "Lob",
            Self::Sneak => "Sneak",
            Self::Boulder => "Boulder",
        }
    }

    /// The snowballs that it takes.
    pub const fn cost(self) -> u8 {
        match self {
            Self::Lob | Self::Boulder => 2,
            Self::Sneak => 1,
        }
    }
}

/// What a kind of unit is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stats {
    /// The kind's name.
    pub name: &'static str,
    /// Its warmth at the start, and the most that it can have.
    pub warmth: u8,
    /// The charge that it gains in each tick of the clock.
    pub speed: u8,
    /// Cells in a move.
    pub steps: u8,
    /// The highest ledge that it gets up, in the map's steps of height.
    pub climb: u8,
    /// The highest ledge that it gets down, likewise.
    pub drop: u8,
    /// Cells that it throws on the level.
    pub reach: u8,
    /// The warmth that its snowball takes.
    pub power: u8,
    /// The most snowballs that it carries.
    pub pockets: u8,
    /// Its own move.
    pub special: Special,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Kid, Self::Scout, Self::Bruiser];

    /// What it is like.
    #[inline]
    pub const fn stats(self) -> &'static Stats {
        const STATS: [Stats; 3] = [
            Stats {
                name: "Kid",
                warmth: 30,
                speed: 10,
                steps: 4,
                climb: 2,
                drop: 3,
                reach: 4,
                power: 11,
                pockets: 4,
                special: Special::Lob,
            },
            Stats {
                name: "Scout",
                warmth: 26,
                speed: 12,
                steps: 5,
                climb: 3,
                drop: 5,
                reach: 3,
                power: 9,
                pockets: 3,
                special: Special::Sneak,
            },
            Stats {
                name: "Bruiser",
                warmth: 42,
                speed: 8,
                steps: 3,
                climb: 2,
                drop: 2,
                reach: 3,
                power: 14,
                pockets: 4,
                special: Special::Boulder,
            },
        ];
        &STATS[self as usize]
    }
}

/// One unit's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    /// Its kind.
    pub kind: Kind,
    /// Where it stands or lies.
    pub spot: Spot,
    /// North, east, south or west.
    pub facing: Facing,
    /// With none left it is knocked out.
    pub warmth: u8,
    /// Its ammunition.
    pub snowballs: u8,
    /// Its turn comes at [`crate::FULL_CHARGE`].
    pub charge: u8,
    /// It has found a mitten, and hits harder.
    pub mitten: bool,
    /// It has found a lantern, and throws a cell farther.
    pub lantern: bool,
}

impl Unit {
    /// Whether it is still in the fight.
    #[inline]
    pub const fn is_standing(&self) -> bool {
        self.warmth > 0
    }

    /// The warmth that its snowball takes.
    #[inline]
    pub const fn power(&self) -> u8 {
        self.kind.stats().power + if self.mitten { 3 } else { 0 }
    }

    /// Cells that it throws on the level.
    #[inline]
    pub const fn reach(&self) -> u8 {
        self.kind.stats().reach + self.lantern as u8
    }
}

/// The four ways that a unit can face.
pub(crate) const COMPASS: [Facing; 4] = [Facing::North, Facing::East, Facing::South, Facing::West];

/// The way to face from one spot to look at another. On a diagonal, east or west.
pub(crate) fn towards(from: Spot, to: Spot) -> Facing {
    let (east, south) = (
        i32::from(to.cell.x) - i32::from(from.cell.x),
        i32::from(to.cell.y) - i32::from(from.cell.y),
    );
    match (east.abs() >= south.abs(), east > 0, south > 0) {
        (true, true, _) => Facing::East,
        (true, false, _) => Facing::West,
        (false, _, true) => Facing::South,
        (false, _, false) => Facing::North,
    }
}
