//! The graph of which box covers which, and the walk that orders it.
//!
//! Three boxes can cover each other in a ring, and then no order is right. The walk gives up the
//! pair of the ring that overlaps least. Only the boxes' places decide which that is, so the
//! picture is the same wherever the walk enters the ring.

use super::{NO_KEY, SLOT, Set, Sorter};

impl Sorter {
    /// Puts back the pairs that were given up: their cycles may be gone.
    pub(super) fn mend(&mut self) {
        for item in &mut self.items[..self.used] {
            for (covers, broken) in item.covers.0.iter_mut().zip(&mut item.broken.0) {
                *covers |= core::mem::take(broken);
            }
        }
        self.work.broken = 0;
    }

    hot!(
        /// Finds the edges of the dirty boxes again, until only `left` are dirty. Their own rows are empty already.
        pub(super) fn relink(&mut self, left: usize) {
            let (mut word, used) = (0, self.used);
            while word < self.words() {
                let dirty = self.dirty.0[word & 3];
                let mut rows = if dirty == 0 { 0 } else { (used + 3) & !3 };
                // Four at a time, since the loop costs as much as a row.
                while rows > 0 {
                    rows -= 4;
                    let first = rows & (SLOT - 3);
                    self.items[first].covers.0[word & 3] &= !dirty;
                    self.items[first + 1].covers.0[word & 3] &= !dirty;
                    self.items[first + 2].covers.0[word & 3] &= !dirty;
                    self.items[first + 3].covers.0[word & 3] &= !dirty;
                }
                word += 1;
            }
            let [a, b, c, d] = self.dirty.0;
            let (mut waiting, mut compared) = (Set([a, b, c, d]), 0);
            while self.changed > left {
                self.changed -= 1;
                let slot = self.changes[self.changed & SLOT] as usize & SLOT;
                if self.live.contains(slot) {
                    self.work.relinked += 1;
                    let mut count = self.tree.find_around(slot);
                    while count > 0 {
                        count -= 1;
                        let other = self.tree.found(count);
                        // A pair of dirty boxes is compared at the turn of the second.
                        if !waiting.contains(other) {
                            self.compare(slot, other);
                            compared += 1;
                        }
                    }
                }
                waiting.remove(slot);
            }
            let [a, b, c, d] = waiting.0;
            (self.dirty, self.work.compared) = (Set([a, b, c, d]), compared);
        }
    );

    #[inline(always)]
    fn compare(&mut self, first: usize, second: usize) {
        let (a, b) = (&self.items[first & SLOT], &self.items[second & SLOT]);
        let (mut ahead, mut behind) = (a.key, b.key);
        if ahead == NO_KEY || behind == NO_KEY {
            (ahead, behind) = (a.extent.retreat(&b.extent), b.extent.retreat(&a.extent));
            // Side by side: only rounding made their outlines overlap.
            if ahead <= 0 && behind <= 0 {
                return;
            }
        }
        let first_covers = ahead > behind || ahead == behind && first > second;
        let (front, back) = if first_covers {
            (first, second)
        } else {
            (second, first)
        };
        self.items[front & SLOT].covers.insert(back);
    }

    hot!(
        /// Depth first, without recursion: a box is placed once all that it covers have been.
        pub(super) fn walk(&mut self) {
            let [a, b, c, d] = self.live.0;
            let (mut unplaced, mut on_path) = (Set([a, b, c, d]), Set::EMPTY);
            let (used, words) = (self.used, self.words());
            let (mut root, mut depth, mut placed) = (0, 0, 0);
            while root < used {
                let mut top = root;
                root += 1;
                if !unplaced.contains(top) {
                    continue;
                }
                loop {
                    let (covers, mut word) = (&self.items[top & SLOT].covers, words);
                    let bits = loop {
                        word -= 1;
                        let bits = covers.0[word & 3] & unplaced.0[word & 3];
                        if bits != 0 || word == 0 {
                            break bits;
                        }
                    };
                    if bits != 0 {
                        // It stays in `on_path` once placed, since only the unplaced are looked up.
                        on_path.insert(top);
                        self.path[depth & SLOT] = top as u8;
                        depth += 1;
                        top = word * 32 + bits.trailing_zeros() as usize;
                        if !on_path.contains(top) {
                            continue;
                        }
                        depth = self.break_cycle(top, depth, &mut on_path);
                    } else {
                        unplaced.remove(top);
                        self.order[placed & SLOT] = top as u8;
                        placed += 1;
                        if depth == 0 {
                            break;
                        }
                    }
                    depth -= 1;
                    top = self.path[depth & SLOT] as usize;
                }
            }
            self.sorted = placed;
        }
    );

    /// The path has come back to `start`. Takes out the cycle's weakest edge, and returns the
    /// depth at which the path now ends.
    #[cold]
    #[inline(never)]
    fn break_cycle(&mut self, start: usize, depth: usize, on_path: &mut Set) -> usize {
        let (mut back, mut weakest) = (start, None);
        for index in (0..depth).rev() {
            let front = usize::from(self.path[index & SLOT]);
            let shared = self.tree.hexagon(front).shared(self.tree.hexagon(back));
            let place = |slot: usize| self.items[slot & SLOT].extent.low;
            let edge = (shared, place(front), place(back), front, back, index);
            weakest = Some(weakest.map_or(edge, |weakest| edge.min(weakest)));
            if front == start {
                break;
            }
            back = front;
        }
        let Some((.., front, back, index)) = weakest else {
            return depth;
        };
        self.items[front & SLOT].covers.remove(back);
        self.items[front & SLOT].broken.insert(back);
        self.work.broken += 1;
        for &slot in &self.path[index + 1..depth] {
            on_path.remove(slot.into());
        }
        index + 1
    }
}
