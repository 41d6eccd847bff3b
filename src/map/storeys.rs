//! What version 3 of the `.dmap` format adds: stacked floors, rooms, and more switches.
//!
//! A *cutaway* is the map as it looks from inside one storey of a building. It differs from the
//! whole map only where the building stands, so each view keeps just those tiles, as more rows
//! after its own. They are drawn and traced by the same routines as any other row.
//!
//! ```text
//!   the view's rows    ░░░░░░░░░░░░░░░░░░
//!                      ░░░░░░▒▒▒▒▒░░░░░░░ ◄─┐ from inside, these tiles
//!                      ░░░░▒▒▒▒▒▒▒▒▒░░░░░   │ give way to those below
//!                      ░░░░░░░░░░░░░░░░░░   │
//!   a cutaway's strip        █████ ─────────┘
//!                          █████████
//! ```

use super::format::Span;
use bytemuck::{Pod, Zeroable};

/// The third part of a map's header.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Storeys {
    /// The `StackEntry`s of the cells that have several decks, or anything switched.
    pub stacks: Span,
    /// [`Cutaway`]s.
    pub cutaways: Span,
    /// A [`RegionHeights`] for each region, or nothing if every region has all heights.
    pub region_heights: Span,
    /// `[u32; 2]`s with a bit for each switch, for the live tiles that have no room for theirs.
    pub switch_sets: Span,
}

/// The inside of one storey of one room. The rooms of a building share their `strips`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Cutaway {
    /// Its least corner, in world units and pixels.
    pub min: [i16; 3],
    /// Its greatest. What has its feet at this height, or higher, is on a storey above.
    pub max: [i16; 3],
    /// Its storey, from 0.
    pub storey: u16,
    /// The first of the map's cutaways that is the same storey of the same building. They are
    /// next to each other in the list.
    pub first: u16,
    /// Text: the building's name.
    pub name: Span,
    /// A [`Strip`] for each view.
    pub strips: Span,
}

/// The rows of one view that a cutaway changes. In each it replaces one stretch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Strip {
    /// The first row that it changes.
    pub first: u16,
    /// How many it changes.
    pub count: u16,
    /// The row of the view's arrays that has the first of them.
    pub stored: u16,
    /// So many of its first rows are replaced whole, by their stretch and the sky round that.
    pub whole: u16,
}

/// How far up and down a region reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct RegionHeights {
    /// The least height of a foot that is in it, in pixels.
    pub bottom: i16,
    /// The greatest.
    pub top: i16,
    /// 0, or 1 + the only level that it is on.
    pub level: u16,
}

impl RegionHeights {
    /// Every height, on every level.
    pub const ALL: Self = Self {
        bottom: i16::MIN,
        top: i16::MAX,
        level: 0,
    };
}
