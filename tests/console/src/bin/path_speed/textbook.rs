//! A* as a textbook has it, on a grid of 64×64: the baseline.

use alloc::collections::BinaryHeap;
use alloc::{vec, vec::Vec};
use core::cmp::Reverse;

pub const SIDE: i32 = 64;

/// The cost of the cheapest way, and its nodes. Steps cost 2 and 3, and never cut a corner.
#[inline(never)]
pub fn find(solid: &[bool], from: (i32, i32), to: (i32, i32)) -> Option<(u16, Vec<u16>)> {
    let index = |(x, y): (i32, i32)| (y * SIDE + x) as usize;
    let is_open = |x, y| (0..SIDE).contains(&x) && (0..SIDE).contains(&y) && !solid[index((x, y))];
    let estimate = |(x, y): (i32, i32)| {
        let (across, down) = ((x - to.0).abs(), (y - to.1).abs());
        (across + down + across.max(down)) as u16
    };
    let mut costs = vec![u16::MAX; solid.len()];
    let mut parents = vec![0u16; solid.len()];
    let mut open = BinaryHeap::from([Reverse((estimate(from), index(from) as u16))]);
    costs[index(from)] = 0;
    while let Some(Reverse((total, node))) = open.pop() {
        let (x, y) = (i32::from(node) % SIDE, i32::from(node) / SIDE);
        let cost = costs[usize::from(node)];
        if total > cost + estimate((x, y)) {
            continue;
        }
        if (x, y) == to {
            let parent = |&node: &u16| {
                (usize::from(node) != index(from)).then(|| parents[usize::from(node)])
            };
            let mut way: Vec<_> = core::iter::successors(Some(node), parent).collect();
            way.reverse();
            return Some((cost, way));
        }
        for (dx, dy) in [
            (1, 0),
            (-1, 0),
            (0, 1),
            (0, -1),
            (1, 1),
            (1, -1),
            (-1, 1),
            (-1, -1),
        ] {
            let (next, diagonal) = ((x + dx, y + dy), dx != 0 && dy != 0);
            if !is_open(next.0, next.1) || diagonal && !(is_open(x + dx, y) && is_open(x, y + dy)) {
                continue;
            }
            let cost = cost + 2 + u16::from(diagonal);
            if cost < costs[index(next)] {
                (costs[index(next)], parents[index(next)]) = (cost, node);
                open.push(Reverse((cost + estimate(next), index(next) as u16)));
            }
        }
    }
    None
}
