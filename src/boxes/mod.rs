//! The second sorter, for things with volume. No single key orders boxes, so it keeps a graph of
//! which covers which, and draws each after everything that it covers.
//!
//! ```text
//! set → quadtree (neighbours on screen) → graph (only what moved) → topological order
//! ```
//!
//! A [`Stage`](crate::Stage) runs one for its boxes. It also works alone:
//!
//! ```
//! use dimetric::boxes::{Bounds, Sorter};
//! use dimetric::space::{WorldPos, WorldVec};
//!
//! let mut sorter = Sorter::new();
//! let cube = WorldVec::new(16, 16, 16);
//! let upper = sorter.insert(Bounds::new(WorldPos::new(0, 0, 16), cube))?;
//! let lower = sorter.insert(Bounds::new(WorldPos::new(0, 0, 0), cube))?;
//! sorter.sort();
//! assert!(sorter.order().eq([lower, upper]));
//! # Ok::<(), dimetric::Error>(())
//! ```

mod geometry;
mod graph;
mod quadtree;
mod set;

pub use geometry::Bounds;
pub(crate) use geometry::Hexagon;
pub use set::CAPACITY;
pub(crate) use set::{SLOT, Set};

use crate::Error;
use crate::space::{Dock, Projection};
use geometry::{Extent, mirrors};
use quadtree::Quadtree;

/// The [`Item::key`] of a true box.
const NO_KEY: i32 = i32::MIN;

/// Names a box of a [`Sorter`]. Once that box is removed, it may come to name another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoxId(pub(crate) u8);

impl BoxId {
    /// The least number below [`CAPACITY`] that was free when the box was inserted.
    pub const fn index(self) -> usize {
        self.0 as usize & SLOT
    }
}

/// What one sort did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Boxes whose neighbours were looked up again. With nothing changed, there is no sort.
    pub relinked: u16,
    /// Pairs that overlap on screen and were compared.
    pub compared: u16,
    /// Pairs that stand in the wrong order, to break cycles.
    pub broken: u16,
    /// On a stage: not zero if the sorter has had no room for an actor near a box. Such an actor
    /// is ordered by its key alone, and walks through boxes.
    pub left_out: u16,
}

impl Work {
    pub(crate) const NONE: Self = Self {
        relinked: 0,
        compared: 0,
        broken: 0,
        left_out: 0,
    };
}

#[derive(Clone, Copy)]
struct Item {
    /// The boxes that must be drawn before this one.
    covers: Set,
    /// Those taken out of `covers` to break cycles.
    broken: Set,
    extent: Extent,
    /// Two flat things that stand in as boxes keep the order of their keys.
    key: i32,
}

/// Orders up to [`CAPACITY`] boxes from back to front. It is about 9 KB: keep it off the stack.
#[repr(C)] // The small fields come first, where short offsets reach them.
pub struct Sorter {
    projection: Projection,
    live: Set,
    /// Inserted, moved or removed since the last sort.
    dirty: Set,
    /// One more than the greatest index ever used.
    used: usize,
    sorted: usize,
    work: Work,
    /// The graph has changed since the order was taken from it.
    is_unsorted: bool,
    /// The dirty boxes again, as a list.
    changed: usize,
    changes: [u8; CAPACITY],
    order: [u8; CAPACITY],
    /// The path of the depth-first walk.
    path: [u8; CAPACITY],
    tree: Quadtree,
    items: [Item; CAPACITY],
}

impl Default for Sorter {
    fn default() -> Self {
        Self::new()
    }
}

impl Sorter {
    /// No boxes, seen from dock 0.
    pub const fn new() -> Self {
        Self {
            projection: Projection::dock(Dock::new(0)),
            live: Set::EMPTY,
            dirty: Set::EMPTY,
            used: 0,
            sorted: 0,
            work: Work::NONE,
            is_unsorted: false,
            tree: Quadtree::new(),
            changed: 0,
            changes: [0; _],
            order: [0; _],
            path: [0; _],
            items: [Item {
                covers: Set::EMPTY,
                broken: Set::EMPTY,
                extent: Extent::ZERO,
                key: 0,
            }; _],
        }
    }

    /// Adds a box.
    pub fn insert(&mut self, bounds: Bounds) -> Result<BoxId, Error> {
        let Some(slot) = self.live.first_absent() else {
            return Err(Error::Full {
                what: "boxes",
                capacity: CAPACITY,
            });
        };
        let extent = Extent::new(&bounds, self.projection);
        (self.items[slot].extent, self.items[slot].key) = (extent, NO_KEY);
        self.live.insert(slot);
        self.used = self.used.max(slot + 1);
        self.tree.insert(slot, extent.hexagon(self.projection));
        self.touch(slot);
        Ok(BoxId(slot as u8))
    }

    /// Moves or resizes a box. It does nothing if the box is there already, or has been removed.
    pub fn set(&mut self, id: BoxId, bounds: Bounds) {
        let (slot, extent) = (id.index(), Extent::new(&bounds, self.projection));
        if self.live.contains(slot) && !extent.is(&self.items[slot].extent) {
            self.items[slot].extent = extent;
            self.tree.shift(slot, extent.hexagon(self.projection));
            self.touch(slot);
        }
    }

    /// Removes a box, if it is there.
    pub fn remove(&mut self, id: BoxId) {
        if self.live.contains(id.index()) {
            self.live.remove(id.index());
            self.tree.remove(id.index());
            self.touch(id.index());
        }
    }

    /// Changes the camera's angle, which is as if every box had moved.
    pub fn set_projection(&mut self, projection: Projection) {
        if projection != self.projection {
            let (before, now) = (mirrors(self.projection), mirrors(projection));
            self.projection = projection;
            self.tree.forget_reach();
            for slot in self.live.iter() {
                let extent = &mut self.items[slot & SLOT].extent;
                *extent = extent.mirrored([before[0] != now[0], before[1] != now[1]]);
                self.tree.shift(slot, extent.hexagon(projection));
                self.touch(slot);
            }
        }
    }

    /// Brings [`order`](Self::order) up to date. The result depends only on the boxes and their
    /// ids, never on how they came to be where they are.
    pub fn sort(&mut self) -> Work {
        self.relink_some(CAPACITY);
        if core::mem::take(&mut self.is_unsorted) {
            self.walk();
        }
        self.work
    }

    /// Does the part of a sort that finds the neighbours of so many boxes.
    #[inline(always)]
    pub(crate) fn relink_some(&mut self, most: usize) -> Work {
        (self.work.relinked, self.work.compared) = (0, 0);
        if self.changed > 0 {
            if self.work.broken > 0 {
                self.mend();
            }
            self.relink(self.changed.saturating_sub(most));
            self.is_unsorted = true;
        }
        self.work
    }

    /// How many boxes a sort would have to find the neighbours of.
    pub(crate) fn unlinked(&self) -> usize {
        self.changed
    }

    /// The boxes as of the last sort, furthest first.
    pub fn order(&self) -> impl DoubleEndedIterator<Item = BoxId> + ExactSizeIterator {
        self.order[..self.sorted].iter().map(|&slot| BoxId(slot))
    }

    /// The pairs that the last sort gave up to break cycles: the first should cover the second.
    pub fn broken(&self) -> impl Iterator<Item = (BoxId, BoxId)> {
        let pairs = |front: usize| {
            let pair = move |back| (BoxId(front as u8), BoxId(back as u8));
            self.items[front].broken.iter().map(pair)
        };
        self.live.iter().flat_map(pairs)
    }

    #[inline(always)]
    fn touch(&mut self, slot: usize) {
        if self.dirty.contains(slot) {
            return;
        }
        self.dirty.insert(slot);
        self.changes[self.changed & SLOT] = slot as u8;
        self.changed += 1;
        let item = &mut self.items[slot & SLOT];
        item.covers.clear();
        if self.work.broken > 0 {
            item.broken.clear();
        }
    }

    /// Marks a box as the stand-in for a flat thing, with this key among such things.
    pub(crate) fn set_key(&mut self, id: BoxId, key: i32) {
        if core::mem::replace(&mut self.items[id.index()].key, key) != key {
            self.touch(id.index());
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.live.first_absent().is_none()
    }

    pub(crate) fn projection(&self) -> Projection {
        self.projection
    }

    pub(crate) fn hexagon_of(&self, bounds: &Bounds) -> Hexagon {
        Extent::new(bounds, self.projection).hexagon(self.projection)
    }

    pub(crate) fn hexagon(&self, slot: usize) -> &Hexagon {
        self.tree.hexagon(slot)
    }

    /// The boxes that overlap `bounds` on screen, among which are all that intersect it.
    pub(crate) fn near(&mut self, bounds: &Bounds) -> Set {
        let mut found = Set::EMPTY;
        for index in 0..self.tree.find(&self.hexagon_of(bounds)) {
            found.insert(self.tree.found(index));
        }
        found
    }

    /// The box at `index` of the order, and those that it covers.
    #[inline(always)]
    pub(crate) const fn nth(&self, index: usize) -> Option<(usize, &Set)> {
        let slot = self.order[index & SLOT] as usize & SLOT;
        if index < self.sorted {
            Some((slot, &self.items[slot].covers))
        } else {
            None
        }
    }

    /// The words of a [`Set`] that can have a box in them.
    #[inline(always)]
    pub(crate) const fn words(&self) -> usize {
        (self.used + 31) >> 5
    }
}
