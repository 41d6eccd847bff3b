//! Finds the boxes whose outlines overlap one, without trying them all.
//!
//! A box is filed under the least corner of its hexagon's first two intervals, so it is in exactly
//! one leaf, and a search reaches back by the size of the largest. A crowded leaf splits in the
//! middle of what it holds, which keeps the tree shallow wherever on the map the boxes are. Nodes
//! come from a pool, four at a time; when that is empty, leaves just grow.

use super::{CAPACITY, Hexagon, SLOT};

/// A leaf with more boxes splits.
const CROWDED: u8 = 12;
/// Four leaves with no more than this between them join.
const SPARSE: u8 = 2;
const END: u8 = u8::MAX;

#[derive(Clone, Copy)]
#[repr(align(8))]
struct Node {
    /// Where its four children meet.
    middle: [i16; 2],
    /// The first of them, or 0 in a leaf.
    children: u8,
    parent: u8,
    /// A leaf's list of boxes.
    first: u8,
    count: u8,
}

impl Node {
    const LEAF: Self = Self {
        middle: [0; 2],
        children: 0,
        parent: 0,
        first: END,
        count: 0,
    };
}

#[derive(Clone, Copy)]
struct Entry {
    hexagon: Hexagon,
    leaf: u8,
    next: u8,
}

#[repr(C)]
pub(super) struct Quadtree {
    /// A bit for each four nodes that are not in use. The root has the first four to itself.
    free: u32,
    /// No hexagon is longer in its first two intervals.
    reach: [i32; 2],
    /// The nodes that a search has yet to visit.
    waiting: [u8; CAPACITY],
    found: [u8; CAPACITY],
    nodes: [Node; CAPACITY],
    entries: [Entry; CAPACITY],
}

impl Quadtree {
    pub const fn new() -> Self {
        Self {
            free: !1,
            reach: [0; 2],
            waiting: [0; _],
            found: [0; _],
            nodes: [Node::LEAF; _],
            entries: [Entry {
                hexagon: Hexagon::ZERO,
                leaf: 0,
                next: 0,
            }; _],
        }
    }

    pub fn hexagon(&self, slot: usize) -> &Hexagon {
        &self.entries[slot & SLOT].hexagon
    }

    /// Only for when every box is about to be shifted.
    pub fn forget_reach(&mut self) {
        self.reach = [0; 2];
    }

    pub fn insert(&mut self, slot: usize, hexagon: Hexagon) {
        self.store(slot, hexagon);
        self.file(slot);
    }

    /// Most moves stay within a leaf, and change nothing in the tree.
    #[inline]
    pub fn shift(&mut self, slot: usize, hexagon: Hexagon) {
        self.store(slot, hexagon);
        if self.leaf_for(&hexagon) != self.entries[slot & SLOT].leaf {
            self.remove(slot);
            self.file(slot);
        }
    }

    #[inline(never)]
    pub fn remove(&mut self, slot: usize) {
        let Entry { leaf, next, .. } = self.entries[slot & SLOT];
        let node = &mut self.nodes[usize::from(leaf) & SLOT];
        node.count -= 1;
        let mut link = &mut node.first;
        while usize::from(*link) != slot {
            let passed = usize::from(*link);
            link = &mut self.entries[passed & SLOT].next;
        }
        *link = next;
        let mut node = leaf;
        while node != 0 && self.node(node).count <= SPARSE && self.join(self.node(node).parent) {
            node = self.node(node).parent;
        }
    }

    /// The `index`th result of the last search.
    #[inline(always)]
    pub const fn found(&self, index: usize) -> usize {
        self.found[index & SLOT] as usize & SLOT
    }

    /// The same as [`Self::find`] for a box of the tree, which finds itself too.
    #[inline(always)]
    pub fn find_around(&mut self, slot: usize) -> usize {
        let Hexagon {
            low: [a, b, c],
            high: [d, e, f],
        } = self.entries[slot & SLOT].hexagon;
        self.find(&Hexagon {
            low: [a, b, c],
            high: [d, e, f],
        })
    }

    hot!(
        /// Finds the boxes that overlap `target`, and returns how many.
        pub fn find(&mut self, target: &Hexagon) -> usize {
            let from = [
                target.low[0] as i32 - self.reach[0],
                target.low[1] as i32 - self.reach[1],
            ];
            let (mut number, mut waiting, mut count) = (0, 0, 0);
            loop {
                let node = &self.nodes[number & SLOT];
                if node.children == 0 {
                    let mut slot = node.first as usize;
                    while slot < CAPACITY {
                        if self.entries[slot].hexagon.overlaps(target) {
                            self.found[count & SLOT] = slot as u8;
                            count += 1;
                        }
                        slot = self.entries[slot].next as usize;
                    }
                    if waiting == 0 {
                        return count;
                    }
                    waiting -= 1;
                    number = self.waiting[waiting & SLOT] as usize;
                    continue;
                }
                // The children to visit are a rectangle of the four: the first, and those after it.
                let (middle, mut spread) = ([node.middle[0] as i32, node.middle[1] as i32], 0);
                number = node.children as usize;
                if from[0] >= middle[0] {
                    number += 1;
                } else if target.high[0] as i32 > middle[0] {
                    spread = 1;
                }
                if from[1] >= middle[1] {
                    number += 2;
                } else if target.high[1] as i32 > middle[1] {
                    spread += 2;
                }
                let mut more = spread;
                while more != 0 {
                    self.waiting[waiting & SLOT] = (number + more) as u8;
                    waiting += 1;
                    more = (more - 1) & spread;
                }
            }
        }
    );

    #[inline(always)]
    fn node(&self, number: u8) -> &Node {
        &self.nodes[usize::from(number) & SLOT]
    }

    #[inline(always)]
    fn store(&mut self, slot: usize, hexagon: Hexagon) {
        self.entries[slot & SLOT].hexagon = hexagon;
        for axis in 0..2 {
            let length = i32::from(hexagon.high[axis]) - i32::from(hexagon.low[axis]);
            if length > self.reach[axis] {
                self.reach[axis] = length;
            }
        }
    }

    #[inline(always)]
    fn leaf_for(&self, hexagon: &Hexagon) -> u8 {
        let mut number = 0;
        loop {
            let node = self.node(number);
            if node.children == 0 {
                return number;
            }
            // A sign bit is quicker than a branch, from ROM.
            let short = |axis: usize| {
                (i32::from(hexagon.low[axis]) - i32::from(node.middle[axis])) as u32 >> 31
            };
            number = (u32::from(node.children) + 3 - short(0) - 2 * short(1)) as u8;
        }
    }

    #[inline(never)]
    fn file(&mut self, slot: usize) {
        let leaf = self.leaf_for(self.hexagon(slot));
        self.link(slot, leaf);
        if self.node(leaf).count > CROWDED && self.free != 0 {
            self.split(leaf);
        }
    }

    fn link(&mut self, slot: usize, leaf: u8) {
        let (node, entry) = (
            &mut self.nodes[usize::from(leaf) & SLOT],
            &mut self.entries[slot & SLOT],
        );
        (entry.leaf, entry.next) = (leaf, node.first);
        (node.first, node.count) = (slot as u8, node.count + 1);
    }

    /// Files each box of a list again, from the root.
    fn refile(&mut self, mut slot: u8) {
        while slot != END {
            let next = self.entries[usize::from(slot) & SLOT].next;
            self.link(slot.into(), self.leaf_for(self.hexagon(slot.into())));
            slot = next;
        }
    }

    fn split(&mut self, leaf: u8) {
        let Node { first, parent, .. } = *self.node(leaf);
        let (mut least, mut most, mut slot) = ([i16::MAX; 2], [i16::MIN; 2], first);
        while let Some(entry) = self.entries.get(usize::from(slot)) {
            for axis in 0..2 {
                least[axis] = least[axis].min(entry.hexagon.low[axis]);
                most[axis] = most[axis].max(entry.hexagon.low[axis]);
            }
            slot = entry.next;
        }
        if least == most {
            return;
        }
        let children = self.free.trailing_zeros() as u8 * 4;
        self.free &= self.free - 1;
        self.nodes[children.into()..][..4].fill(Node {
            parent: leaf,
            ..Node::LEAF
        });
        let middle =
            [0, 1].map(|axis| ((i32::from(least[axis]) + i32::from(most[axis]) + 1) >> 1) as i16);
        self.nodes[usize::from(leaf) & SLOT] = Node {
            middle,
            children,
            parent,
            ..Node::LEAF
        };
        self.refile(first);
    }

    /// Makes a node a leaf again, if its children are sparse leaves.
    fn join(&mut self, number: u8) -> bool {
        let children = self.node(number).children;
        let mut count = 0;
        for child in children..children + 4 {
            count += self.node(child).count;
            if self.node(child).children != 0 || count > SPARSE {
                return false;
            }
        }
        self.nodes[usize::from(number) & SLOT].children = 0;
        self.free |= 1 << (children / 4);
        for child in children..children + 4 {
            self.refile(self.node(child).first);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn searches_agree_with_trying_everything_and_nodes_return_to_the_pool() {
        let mut random = fastrand::Rng::with_seed(1);
        for spread in [1, 300, 20_000] {
            let mut hexagon = || {
                let low = [0; 3].map(|_| random.i16(-spread..spread));
                Hexagon {
                    low,
                    high: low.map(|at| at + random.i16(1..spread / 2 + 2)),
                }
            };
            let mut tree = Quadtree::new();
            (0..CAPACITY).for_each(|slot| tree.insert(slot, hexagon()));
            assert_ne!(tree.free, !1);
            for round in 0..3000 {
                tree.shift(round % CAPACITY, hexagon());
                let target = hexagon();
                let mut found: std::vec::Vec<_> = (0..tree.find(&target))
                    .map(|index| tree.found(index))
                    .collect();
                found.sort_unstable();
                let meets = |other: &Hexagon| {
                    (0..3).all(|n| {
                        other.low[n].max(target.low[n]) < other.high[n].min(target.high[n])
                    })
                };
                assert!(
                    found
                        .into_iter()
                        .eq((0..CAPACITY).filter(|&slot| meets(tree.hexagon(slot))))
                );
            }
            (0..CAPACITY).for_each(|slot| tree.remove(slot));
            assert_eq!(tree.free, !1);
        }
    }
}
