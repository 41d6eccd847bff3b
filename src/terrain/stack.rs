//! Stacked cells: those with more than one deck, or with a floor or a fence that is switched.
//!
//! ```text
//!   CellDetail ──► entries, from the highest level down
//!                    fence   level 2, while the gate is shut   ┐ a barrier comes before
//!                    floor   level 2                           ┘ the floor that it is on
//!                    floor   level 1, while the bridge is down
//! ```
//!
//! The entries stay in ROM, and each look-up passes over those that the switches have taken away.
//! So a switch and the game's own marks never overwrite each other.

use super::cell::{Slope, bits};
use super::marks::upper;
use super::{CellDetail, Deck, Floor, Level, MAX_Z, SKY, Side, Terrain};
use crate::space::Cell;
use bytemuck::{Pod, Zeroable};

/// A deck of a stacked cell, or a barrier on one of its levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct StackEntry {
    slope: Slope,
    underside: u16,
    /// For a floor above level 1, the place of its byte among the game's marks.
    pub(super) mark: u16,
    pub(crate) cell: [u8; 2],
    pub(super) level: u8,
    /// A [`Side::bit`] for each fence, [`Self::BLOCKED`] and [`Self::FLOOR`].
    pub(super) flags: u8,
    /// 0, or 1 + the switch that it belongs to; and the state in which it is there.
    pub(crate) owner: u8,
    state: u8,
}

impl StackEntry {
    const FENCES: u8 = 15;
    pub(super) const BLOCKED: u8 = 16;
    const FLOOR: u8 = 32;

    /// Fences on some sides of a level, indexed by [`Side`], or a block on all of it.
    pub fn barrier(cell: [u8; 2], level: Level, fences: [bool; 4], blocked: bool) -> Self {
        let fences = Side::ALL.map(|side| u8::from(fences[side as usize]) << side as u8);
        Self {
            cell,
            level: level as u8,
            flags: fences.iter().sum::<u8>() | if blocked { Self::BLOCKED } else { 0 },
            ..Self::default()
        }
    }

    /// A deck. `mark` counts the map's earlier floors above level 1.
    pub fn floor(cell: [u8; 2], level: Level, deck: Deck, mark: u16) -> Self {
        let Deck { surface, underside } = deck;
        let barrier = Self::barrier(cell, level, surface.fences, surface.blocked);
        Self {
            slope: Slope::of(surface),
            underside: underside.min(surface.z - 1).clamp(0, MAX_Z) as u16,
            mark,
            flags: barrier.flags | Self::FLOOR,
            ..barrier
        }
    }

    /// The same, there in only one state of a switch.
    #[must_use]
    pub const fn switched(self, switch: u8, state: u8) -> Self {
        Self {
            owner: switch + 1,
            state,
            ..self
        }
    }

    pub(crate) const fn is_floor(&self) -> bool {
        self.flags & Self::FLOOR != 0
    }

    /// Whether it is a floor for whose marks a cell's own bits have no room.
    pub(super) const fn is_upper_floor(&self) -> bool {
        self.is_floor() && self.level > 1
    }
}

/// A map's stacked cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stacks<'a> {
    pub entries: &'a [StackEntry],
    /// The floors above level 1.
    pub upper_floors: u16,
    /// The first and the last column and row that have any of those.
    tall: [[u8; 2]; 2],
    pub has_switches: bool,
}

impl<'a> Stacks<'a> {
    pub const NONE: Self = Self {
        entries: &[],
        upper_floors: 0,
        tall: [[u8::MAX; 2], [0; 2]],
        has_switches: false,
    };

    pub fn new(entries: &'a [StackEntry]) -> Self {
        let mut stacks = Self {
            entries,
            ..Self::NONE
        };
        for entry in entries {
            stacks.has_switches |= entry.owner != 0;
            if entry.is_upper_floor() {
                stacks.upper_floors = stacks.upper_floors.saturating_add(1);
                let [first, last] = &mut stacks.tall;
                for axis in 0..2 {
                    first[axis] = first[axis].min(entry.cell[axis]);
                    last[axis] = last[axis].max(entry.cell[axis]);
                }
            }
        }
        stacks
    }

    /// Whether a square of `side` cells may hold a floor above level 1.
    #[inline(always)]
    pub fn may_be_tall(&self, corner: [i32; 2], side: i32) -> bool {
        let [first, last] = self.tall;
        let meets = |axis: usize| {
            corner[axis] <= i32::from(last[axis]) && corner[axis] + side > i32::from(first[axis])
        };
        self.upper_floors != 0 && meets(0) && meets(1)
    }

    /// The first and the last cell of the rectangle round all that belongs to a switch.
    pub fn extent_of(&self, switch: usize) -> Option<[Cell; 2]> {
        let own = self
            .entries
            .iter()
            .filter(|entry| usize::from(entry.owner) == switch + 1);
        let cells = own.map(|entry| [Cell::new(entry.cell[0].into(), entry.cell[1].into()); 2]);
        cells.reduce(|[first, last], [cell, _]| {
            [
                Cell::new(first.x.min(cell.x), first.y.min(cell.y)),
                Cell::new(last.x.max(cell.x), last.y.max(cell.y)),
            ]
        })
    }

    /// The entries of a cell, whatever the switches say.
    #[inline(always)]
    pub fn of(&self, detail: &CellDetail) -> impl Iterator<Item = &'a StackEntry> + use<'a> {
        let rest = detail.stack().and_then(|first| self.entries.get(first..));
        let rest = rest.unwrap_or(&[]);
        rest.iter().take_while(|entry| entry.cell == rest[0].cell)
    }
}

impl Terrain<'_> {
    /// The highest deck of a stacked cell that `wants_deck` agrees to. If there is none, `ground`
    /// gets its ceiling and its barriers.
    #[inline(always)]
    pub(super) fn stacked_deck(
        &self,
        raw: u32,
        detail: &CellDetail,
        ground: &mut Floor,
        wants_deck: &mut dyn FnMut(&Floor, i32) -> bool,
    ) -> Option<Floor> {
        let (mut ceiling, mut barred, mut barred_level) = (SKY, 0, 0);
        for entry in self.stacks.of(detail) {
            if !self.switches.shows(entry.owner.into(), entry.state) {
                continue;
            }
            if entry.level != barred_level {
                (barred, barred_level) = (0, entry.level);
            }
            barred |= u32::from(entry.flags & StackEntry::FENCES);
            let blocked = u32::from(entry.flags & StackEntry::BLOCKED != 0) * bits::BLOCKED;
            if !entry.is_floor() {
                barred |= blocked;
                continue;
            }
            let marks = match entry.level {
                ..=1 => bits::deck_marks(raw),
                _ => self.upper_mark(entry).map_or(blocked, upper::flags),
            };
            let level = Level::of_bits(entry.level.into());
            let deck = Floor::on(entry.slope, ceiling, barred | marks, level);
            if wants_deck(&deck, entry.underside.into()) {
                return Some(deck);
            }
            ceiling = entry.underside.into();
        }
        ground.ceiling = ceiling;
        ground.flags |= if barred_level == 0 { barred } else { 0 };
        None
    }
}
