//! A lattice search's memory: the cost of each node reached, and the queue.
//!
//! Most of a map has one level, so nodes are kept in pages of 8×8 on one level, which are handed
//! out as the search reaches them. Everything is a `u16`, so that it can live in a window's arrays.

use crate::terrain::Level;

/// The cost of a node that has not been reached.
pub(super) const UNREACHED: u16 = u16::MAX;
/// Nodes in a page.
pub(crate) const PAGE: usize = 64;
/// No move raises the estimated total by as much, so that many stacks hold the queue in order.
pub(super) const BUCKETS: usize = 128;
/// In a bucket's head: it has dropped a node for want of room.
const DROPPED: u16 = 1 << 15;

/// A node's column and row in the lattice, and its level.
pub(super) type Key = (usize, usize, Level);

/// The sizes of a search's tables.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// Squares of 8×8 nodes along a side: 8 or 16.
    pub side: usize,
    pub pages: usize,
}

impl Shape {
    /// The length of `lists` that leaves the queue room for this many nodes.
    pub const fn lists(self, queued: usize) -> usize {
        self.queue_start() + 2 * queued
    }

    // The lists are: each square's first page; each page's square and level, and the square's next
    // page; each bucket's first entry; each entry's node, and the next entry. Links count from 1.
    const fn page_start(self) -> usize {
        self.side * self.side
    }

    const fn bucket_start(self) -> usize {
        self.page_start() + 2 * self.pages
    }

    const fn queue_start(self) -> usize {
        self.bucket_start() + BUCKETS
    }
}

/// How much of the tables is in use.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub pages: u16,
    /// Entries of the queue that have ever been used, and the first of those that is free again.
    entries: u16,
    free: u16,
    /// Entries in the queue, and buckets that have dropped one.
    pub waiting: u16,
}

impl Counts {
    pub const NONE: Self = Self {
        pages: 0,
        entries: 0,
        free: 0,
        waiting: 0,
    };
}

pub(crate) struct Tables<T> {
    pub shape: Shape,
    pub costs: T,
    pub lists: T,
}

impl<T: AsRef<[u16]>> Tables<T> {
    /// The first of the pages that hold a column and a row, plus one; 0 if there is none.
    #[inline(always)]
    fn first_page(&self, x: usize, y: usize) -> usize {
        self.lists.as_ref()[y / 8 * self.shape.side + x / 8].into()
    }

    /// A page's square and level, and the next page of that square plus one.
    #[inline(always)]
    fn page(&self, page: usize) -> (usize, usize) {
        let at = self.shape.page_start() + 2 * page;
        (
            self.lists.as_ref()[at].into(),
            self.lists.as_ref()[at + 1].into(),
        )
    }

    /// The index of a node in `costs`, if it has a page.
    #[inline(always)]
    pub(super) fn find(&self, (x, y, level): Key) -> Option<usize> {
        let mut link = self.first_page(x, y);
        while let Some(page) = link.checked_sub(1) {
            let (owner, next) = self.page(page);
            if owner & 7 == level.index() {
                return Some(page * PAGE + y % 8 * 8 + x % 8);
            }
            link = next;
        }
        None
    }

    /// The level and the cost of each node at a column and a row.
    pub(super) fn on_each_level(&self, x: usize, y: usize) -> impl Iterator<Item = (Level, u16)> {
        let pages = core::iter::successors(self.first_page(x, y).checked_sub(1), |&page| {
            self.page(page).1.checked_sub(1)
        });
        pages.map(move |page| {
            (
                Level::of_bits(self.page(page).0 as u32),
                self.cost(page * PAGE + y % 8 * 8 + x % 8),
            )
        })
    }

    #[inline(always)]
    pub(super) fn key(&self, index: usize) -> Key {
        let owner = self.page(index / PAGE).0;
        let (x, y) = (
            (owner >> 3 & 15) * 8 + index % 8,
            (owner >> 7) * 8 + index / 8 % 8,
        );
        (x, y, Level::of_bits(owner as u32))
    }

    #[inline(always)]
    pub(super) fn cost(&self, index: usize) -> u16 {
        self.costs.as_ref()[index]
    }
}

impl Tables<&mut [u16]> {
    pub(super) fn clear(&mut self) {
        let shape = self.shape;
        self.lists[..shape.page_start()].fill(0);
        self.lists[shape.bucket_start()..shape.queue_start()].fill(0);
    }

    /// Gives a node's square a page on its level, if one is left, and returns the node's index.
    #[inline(never)]
    pub(super) fn add_page(
        &mut self,
        counts: &mut Counts,
        key @ (x, y, level): Key,
    ) -> Option<usize> {
        let page = Some(usize::from(counts.pages)).filter(|&page| page < self.shape.pages)?;
        counts.pages += 1;
        self.costs[page * PAGE..][..PAGE].fill(UNREACHED);
        let next = core::mem::replace(
            &mut self.lists[y / 8 * self.shape.side + x / 8],
            counts.pages,
        );
        let owner = (y / 8) << 7 | (x / 8) << 3 | level.index();
        self.lists[self.shape.page_start() + 2 * page..][..2]
            .copy_from_slice(&[owner as u16, next]);
        self.find(key)
    }

    #[inline(always)]
    fn head(&mut self, total: u32) -> &mut u16 {
        &mut self.lists[self.shape.bucket_start() + total as usize % BUCKETS]
    }

    /// Queues a node whose estimated total is `total`, or notes that its bucket has dropped one.
    #[inline(always)]
    pub(super) fn push(&mut self, counts: &mut Counts, total: u32, index: usize) {
        let (start, head) = (self.shape.queue_start(), *self.head(total));
        let entry = if counts.free != 0 {
            counts.free
        } else {
            counts.entries + 1
        };
        let at = start + 2 * usize::from(entry - 1);
        let Some([node, next]) = self.lists.get_mut(at..at + 2) else {
            counts.waiting += u16::from(head & DROPPED == 0);
            *self.head(total) |= DROPPED;
            return;
        };
        match counts.free {
            0 => counts.entries = entry,
            _ => counts.free = *next,
        }
        (*node, *next) = (index as u16, head & !DROPPED);
        *self.head(total) = head & DROPPED | entry;
        counts.waiting += 1;
    }

    /// The newest node of a bucket.
    #[inline(always)]
    pub(super) fn pop(&mut self, counts: &mut Counts, total: u32) -> Option<usize> {
        let head = *self.head(total);
        let at = self.shape.queue_start() + 2 * usize::from(head & !DROPPED).checked_sub(1)?;
        let next = core::mem::replace(&mut self.lists[at + 1], counts.free);
        *self.head(total) = head & DROPPED | next;
        (counts.free, counts.waiting) = (head & !DROPPED, counts.waiting - 1);
        Some(self.lists[at].into())
    }

    /// Whether a bucket has dropped a node since this was last asked.
    pub(super) fn take_dropped(&mut self, counts: &mut Counts, total: u32) -> bool {
        let has_dropped = *self.head(total) & DROPPED != 0;
        *self.head(total) &= !DROPPED;
        counts.waiting -= u16::from(has_dropped);
        has_dropped
    }
}
